//! Runs every design and seed side by side, and gathers the answer.

use parking_lot::Mutex;

use super::caveats::caveats;
use super::heat::{Judgement, ranks};
use super::results::FORMAT;
use super::{DesignResult, Results, expect, figures, findings, reads, summary};
use crate::base::{Diagnostic, parallel};
use crate::sim::{self, Design, Options, Outcome, Plan};

/// The results, with all that the reports need beyond them.
pub struct Study {
    pub results: Results,
    /// One for each of `results.designs`.
    pub runs: Vec<Run>,
}

/// One design as it ran, with the first seed.
pub struct Run {
    pub plan: Plan,
    pub design: Design,
    pub outcome: Outcome,
}

struct Trial {
    result: DesignResult,
    judgement: Judgement,
    /// Kept for the first seed only.
    run: Option<Run>,
}

/// Runs each design of each plan with `seeds` consecutive seeds. Several plans make a sweep; there
/// is at least one, and the first gives the title.
pub fn run(plans: &[Plan], seeds: u64, options: &Options) -> Result<Study, Diagnostic> {
    let designs =
        plans.iter().flat_map(|plan| plan.designs.iter().map(move |design| (plan, design)));
    // What will be refused is refused before anything runs.
    designs
        .clone()
        .try_for_each(|(plan, design)| sim::forecast(plan, design, options.mode).map(drop))?;
    let checks = designs.clone().map(|(plan, design)| expect::checks(plan, design));
    let checks = checks.collect::<Result<Vec<_>, _>>()?;
    let jobs: Vec<_> =
        designs.flat_map(|it| (0..seeds).map(move |seed| (it, seed))).enumerate().collect();
    let shares_done = Mutex::new(vec![0.0; jobs.len()]);
    // The last job may be left to run alone, so each has a helper if there is a second core.
    let threads = options.threads.div_ceil(jobs.len()).max(options.threads.min(2));
    let trials = parallel::map(options.threads, jobs, |(job, ((plan, design), seed))| {
        let progress = |share: f64| {
            let mut shares = shares_done.lock();
            shares[job] = share;
            (options.progress)(shares.iter().sum::<f64>() / shares.len() as f64);
        };
        let plan = plan.with_seed(plan.seed.wrapping_add(seed));
        try_design(plan, design, seed == 0, &Options { threads, progress: &progress, ..*options })
    });
    Ok(gather(&plans[0], trials.into_iter().collect::<Result<_, _>>()?, &checks))
}

fn try_design(
    plan: Plan,
    design: &Design,
    keeps_run: bool,
    options: &Options,
) -> Result<Trial, Diagnostic> {
    let (outcome, _) = sim::run(&plan, design, options)?;
    let judgement = Judgement::of(&outcome.bursts, outcome.sent());
    let mut result = summary::summarise(design, &outcome, &judgement);
    reads::add(&mut result, &plan.workload, design, &outcome);
    result.findings = findings::find(&plan, design, &outcome, &judgement)?;
    Ok(Trial {
        result,
        judgement,
        run: keeps_run.then(|| Run { plan, design: design.clone(), outcome }),
    })
}

/// `checks` has each design's `expect` lines, and `trials` each design's seeds in turn.
fn gather(plan: &Plan, mut trials: Vec<Trial>, checks: &[Vec<expect::Check>]) -> Study {
    let seeds = trials.len() / checks.len();
    for seed in 0..seeds {
        let heats: Vec<_> =
            trials[seed..].iter().step_by(seeds).map(|it| it.judgement.heat).collect();
        let of_seed = trials[seed..].iter_mut().step_by(seeds);
        of_seed.zip(ranks(&heats)).for_each(|(trial, rank)| trial.result.rank = rank);
    }
    for (of_design, checks) in trials.chunks_mut(seeds).zip(checks) {
        let results: Vec<&DesignResult> = of_design.iter().map(|trial| &trial.result).collect();
        let expectations = checks.iter().map(|check| check.judge(&results, plan.seed)).collect();
        of_design[0].result.seeds = (seeds > 1).then(|| figures::ranges(&results));
        of_design[0].result.expectations = expectations;
    }
    let (designs, runs): (Vec<_>, Vec<_>) =
        trials.into_iter().filter_map(|it| Some((it.result, it.run?))).unzip();
    let notes = plan.notes.iter().cloned().chain(caveats(&runs)).collect();
    Study {
        results: Results {
            format: FORMAT,
            title: plan.title.clone(),
            seed: plan.seed,
            notes,
            designs,
        },
        runs,
    }
}
