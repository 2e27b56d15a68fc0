//! The examples of `docs/findings.md` do what it says.

use regionsim::sim::Options;
use regionsim::study::{self, DesignResult, FINDING_CODES};

use super::finding;

const MANUAL: &str = include_str!("../../../docs/findings.md");

fn example(heading: &str) -> &'static str {
    let (_, section) = MANUAL.split_once(heading).unwrap_or_else(|| panic!("no {heading}"));
    section.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0
}

fn run(heading: &str) -> DesignResult {
    let start = if example(heading).starts_with("[[") { example("# Findings") } else { "" };
    let plan = regionsim::scenario::parse(&[start, example(heading)].concat());
    let study = plan.and_then(|plan| study::run(&[plan], 1, &Options::default()));
    study.unwrap_or_else(|error| panic!("{heading}: {error}")).results.designs.remove(0)
}

#[test]
fn each_code_has_an_example_that_raises_it() {
    for code in FINDING_CODES {
        finding(&run(&format!("### `{code}`")), code, &[]);
    }
}

#[test]
fn the_example_expectations_hold() {
    let lines = run("## `expect`").expectations;
    assert!(lines.len() > 1 && lines.iter().all(|line| line.holds), "{lines:#?}");
}
