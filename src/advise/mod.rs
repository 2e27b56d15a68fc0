//! Looks for a better key and pre-split than the user's own.
//!
//! The fields of the user's key are put in several orders, behind several prefixes. Each start of a
//! key is screened on a few bursts, of the run and of the years after it; those that spread are
//! ranked by what they cost the readers; and only the few that no other beats are simulated.

mod candidate;
mod identity;
mod java;
mod results;
mod screen;
mod search;
mod splits;
mod starts;
pub mod terminal;
mod write;

pub use results::{Advice, Conclusion, Entry, Recipe};
pub use write::scenario_text;

use self::candidate::Candidate;
use self::screen::{BusiestRow, Screen};
use self::search::Search;
use crate::base::text::percent;
use crate::base::{Diagnostic, Fault};
use crate::sim::{Design, Options, Plan};
use crate::study::{self, DesignResult, Verdict};

/// Candidates are simulated this many at a time, and at most twice, if the first are not even.
const FINALISTS: usize = 3;
const ROUNDS: usize = 2;
/// Uneven advice is worth giving if it takes the busiest server's share below this part of the user's.
const WORTHWHILE: f64 = 0.85;

/// A design with how it ran.
struct Trial {
    candidate: Candidate,
    result: DesignResult,
}

impl Trial {
    fn is_even(&self) -> bool {
        self.result.verdict == Some(Verdict::Even)
    }

    fn is_lasting(&self) -> bool {
        self.is_even() && self.candidate.spreads
    }

    /// Those that the choice of a key has not already weighed.
    fn problems(&self) -> usize {
        let findings = self.result.findings.iter();
        findings.filter(|it| it.is_problem() && it.code != "full-scan").count()
    }
}

/// Advice on one of the plan's designs, with `samples` keys by which to test the Java.
pub fn advise(
    plan: &Plan,
    design: &Design,
    samples: u64,
    options: &Options,
) -> Result<Advice, Diagnostic> {
    if design.cluster.servers < 2 || plan.workload.writes < 100 {
        let message = "designs cannot be told apart on one server, or by under 100 writes";
        return Err(Fault::new(
            message,
            "raise `servers` under [cluster], or `writes` under [workload]",
        )
        .into());
    }
    let screen = Screen::new(plan, design);
    let search = Search::new(
        plan,
        &screen,
        Design { expect: Vec::new(), ..design.clone() },
        options.threads,
    );
    let own = simulate(plan, vec![search.own()?], options)?.remove(0);
    let mut pool = search.candidates(&own.candidate)?;
    if own.is_lasting() {
        let may_mend = |it: &Candidate| own.problems() > 0 && it.ties_with(&own.candidate);
        pool.retain(|it| it.spreads && (it.is_cheaper_than(&own.candidate) || may_mend(it)));
    }
    let mut trials: Vec<Trial> = Vec::new();
    for _ in 0..ROUNDS {
        let taken = trials.iter().chain([&own]).map(|trial| trial.result.name.clone()).collect();
        trials.extend(simulate(plan, search::take_best(&mut pool, FINALISTS, taken), options)?);
        if trials.iter().any(Trial::is_lasting) || !pool.iter().any(|candidate| candidate.spreads) {
            break;
        }
    }
    let busiest = || screen.busiest_row(&search.row_identity()?);
    let (conclusion, summary) = conclude(&own, &mut trials, busiest)?;
    let chosen = trials.first().or((conclusion == Conclusion::AlreadyAsGood).then_some(&own));
    Ok(Advice {
        format: results::FORMAT,
        seed: plan.seed,
        conclusion,
        summary,
        own: Entry::of(&own.candidate, &own.result),
        advice: trials.iter().map(|trial| Entry::of(&trial.candidate, &trial.result)).collect(),
        recipes: chosen.map_or(Ok(Vec::new()), |it| {
            Recipe::all(&plan.workload, &it.candidate.design, samples)
        })?,
    })
}

fn simulate(
    plan: &Plan,
    candidates: Vec<Candidate>,
    options: &Options,
) -> Result<Vec<Trial>, Diagnostic> {
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let designs = candidates.iter().map(|candidate| candidate.design.clone()).collect();
    let results = study::run(&[Plan { designs, ..plan.clone() }], 1, options)?.results.designs;
    Ok(candidates
        .into_iter()
        .zip(results)
        .map(|(candidate, result)| Trial { candidate, result })
        .collect())
}

/// Leaves in `trials` those that are worth advising, the best first.
fn conclude(
    own: &Trial,
    trials: &mut Vec<Trial>,
    busiest_row: impl FnOnce() -> Result<BusiestRow, Diagnostic>,
) -> Result<(Conclusion, String), Diagnostic> {
    let is_cheaper = |trial: &Trial| trial.candidate.is_cheaper_than(&own.candidate);
    trials.retain(|it| !own.is_lasting() || is_cheaper(it) || it.problems() < own.problems());
    if trials.iter().any(Trial::is_lasting) {
        trials.retain(Trial::is_lasting);
        trials.sort_by_key(|trial| (trial.candidate.standing, trial.problems()));
        let gain = match (own.is_even(), own.candidate.spreads) {
            (false, _) => "spreads the writes evenly",
            (true, true) if is_cheaper(&trials[0]) => "is as even, and costs the readers less",
            (true, true) => "is as even, and has fewer problems",
            (true, false) => {
                "spreads the writes from the start, and long after the run. Yours is even in this \
                 run, but only narrowly, or not from the start, or not for long"
            }
        };
        return Ok((Conclusion::Better, format!("`{}` {gain}.", trials[0].result.name)));
    }
    if own.is_even() {
        trials.clear();
        let summary = format!(
            "`{}` is already as good: it is even, and no even design costs the readers much less.",
            own.result.name
        );
        return Ok((Conclusion::AlreadyAsGood, summary));
    }
    trials.retain(|trial| trial.result.hot_share < WORTHWHILE * own.result.hot_share);
    trials.sort_by(|a, b| a.result.hot_share.total_cmp(&b.result.hot_share));
    let row = busiest_row()?;
    let hot_row = format!(
        "one row, {}, takes {} of the writes, and a row lives on one server. Gather its writes in \
         the client, or add a field that makes several rows of it.",
        row.name,
        percent(row.share)
    );
    let cause = match row.is_warm {
        true => &hot_row,
        false => "not with these fields in the key, on this cluster and through its events.",
    };
    Ok(match trials.first() {
        _ if row.is_hot => (Conclusion::NoKeyCanHelp, format!("No key can help: {hot_row}")),
        Some(best) if best.is_even() && row.is_warm => {
            let summary = format!("`{}` is even, but only narrowly: {hot_row}", best.result.name);
            (Conclusion::Narrow, summary)
        }
        _ => (Conclusion::NoneEven, format!("No design that was tried is safely even: {cause}")),
    })
}
