//! Findings: the right cause in the user's words, and a fix that works.

mod generated;
mod known_mistakes;
mod long_runs;
mod manual;
mod real_keys;

use regionsim::study::{DesignResult, Finding, Severity};

use crate::cases;

fn judge(settings: &str) -> DesignResult {
    cases::run(settings, None).results.designs.remove(0)
}

fn problems(result: &DesignResult) -> Vec<&str> {
    let problems = result.findings.iter().filter(|it| it.severity == Severity::Problem);
    problems.map(|finding| finding.code).collect()
}

/// The finding with this code, whose message must hold each of `words`.
#[track_caller]
fn finding<'a>(result: &'a DesignResult, code: &str, words: &[&str]) -> &'a Finding {
    let found = result.findings.iter().find(|finding| finding.code == code);
    let found =
        found.unwrap_or_else(|| panic!("{}: no {code} in {:#?}", result.key, result.findings));
    for word in words {
        assert!(found.message.contains(word), "no {word} in: {}", found.message);
    }
    found
}
