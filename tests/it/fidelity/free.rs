//! Runs at a steady rate through HBase's real client, with the balancer on. Placement is random
//! there, so the simulator's median over seeds is held against several of HBase's runs.

use regionsim::base::random::{below, draw};
use regionsim::base::units::SECOND;
use regionsim::sim::{Mode, Options, Plan};
use regionsim::study::{self, Study, Verdict};
use serde::Deserialize;

use super::{Region, Runs, Subject, mean, plan, recording};

const SEEDS: u64 = 7;
const THRESHOLDS: [f64; 2] = [0.40, 0.85];
const FIGURES: [(&str, f64); 4] =
    [("effective servers", 0.10), ("regions", 0.15), ("flushes", 0.10), ("MB on disk", 0.05)];

#[derive(Deserialize)]
struct Run {
    #[serde(flatten)]
    subject: Subject,
    flushes: Vec<u64>,
    closing_flushes: Vec<u64>,
    split_keys: Vec<String>,
    regions_by_second: Vec<f64>,
    writes_by_burst_and_server: Vec<Vec<u64>>,
    regions: Vec<Region>,
}

/// The busiest server's share.
fn heat(burst: &[u64]) -> f64 {
    *burst.iter().max().unwrap() as f64 / burst.iter().sum::<u64>() as f64
}

/// The mean heat, and its deviation, of bursts like this one if each write chose a server at random.
fn chance(like: &[u64]) -> (f64, f64) {
    let random_heat = |trial| {
        let mut burst = vec![0; like.len()];
        let writes = 0..like.iter().sum();
        writes.for_each(|it| burst[below(draw(trial, it), like.len() as u64) as usize] += 1);
        heat(&burst)
    };
    let heats: Vec<f64> = (0..500).map(|trial| random_heat(draw(0, trial))).collect();
    let centre = mean(heats.iter().copied());
    (centre, mean(heats.iter().map(|heat| (heat - centre).powi(2))).sqrt())
}

fn verdict(spread: f64) -> Verdict {
    let passed = THRESHOLDS.iter().filter(|&&threshold| spread >= threshold).count();
    [Verdict::Hot, Verdict::Skewed, Verdict::Even][passed]
}

impl Run {
    /// The mean heat of the last so many tenths of the run, and their number of bursts.
    fn heat_of_last(&self, tenths: usize) -> (f64, f64) {
        let all = &self.writes_by_burst_and_server;
        let bursts = &all[all.len() * (10 - tenths) / 10..];
        (mean(bursts.iter().map(|burst| heat(burst))), bursts.len() as f64)
    }

    fn spread(&self, (chance, deviation): (f64, f64)) -> f64 {
        let spread = |(heat, bursts): (f64, f64)| {
            (1.0 / chance.max(heat - 2.0 * deviation / bursts.sqrt()) - 1.0) / (1.0 / chance - 1.0)
        };
        spread(self.heat_of_last(9)).min(spread(self.heat_of_last(1)))
    }

    /// In the order of [`FIGURES`]. Where splits take no time, no write reaches a parent between
    /// its last flush and its close, so that closing flush is left out.
    fn figures(&self, splits_take_time: bool) -> [f64; 4] {
        let left_out = if splits_take_time { 0 } else { self.split_keys.len() };
        [
            1.0 / self.heat_of_last(9).0,
            mean(self.regions_by_second.iter().copied()),
            (self.flushes.len() + self.closing_flushes.len() - left_out) as f64,
            self.regions.iter().map(|region| region.bytes).sum::<u64>() as f64 / 1e6,
        ]
    }
}

/// In the order of [`FIGURES`].
fn figures(study: &Study, seconds: usize) -> [f64; 4] {
    let (result, lives) = (&study.results.designs[0], &study.runs[0].outcome.history);
    let regions_at = |second: usize| {
        let time = second as i64 * SECOND;
        let born = lives.iter().filter(|life| life.created_at <= time);
        born.filter(|life| life.gone_at.is_none_or(|gone| gone > time)).count() as f64
    };
    let (flushes, bytes) = (result.counts.flushes as f64, result.bytes as f64);
    [result.effective_servers, mean((1..=seconds).map(regions_at)), flushes, bytes / 1e6]
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints a row of the table, and returns the figures that are out of tolerance.
fn compare(plan: &Plan, mode: Mode, hbase: &[&Run]) -> Vec<String> {
    let design = hbase[0].subject.in_plan(plan);
    let alone = Plan { designs: vec![design.clone()], ..plan.clone() };
    let options = Options { mode: Some(mode), ..Options::default() };
    let run = |seed| study::run(&[alone.with_seed(seed)], 1, &options).unwrap();
    let studies: Vec<Study> = (1..=SEEDS).map(run).collect();
    let (name, mut misses) = (&design.name, Vec::new());

    let ours = verdict(median(studies.iter().map(|it| it.results.designs[0].spread.unwrap())));
    let chance = chance(&hbase[0].writes_by_burst_and_server[0]);
    let spreads = Runs::of(hbase, |run| run.spread(chance));
    let verdicts: Vec<&str> = spreads.0.iter().map(|&spread| verdict(spread).name()).collect();
    if !verdicts.contains(&ours.name()) {
        misses.push(format!("{name}: verdict"));
    }
    let mut row = format!("| {name} | {} / {}", ours.name(), verdicts.join(", "));

    let seconds = hbase[0].regions_by_second.len();
    for (at, (figure, tolerance)) in FIGURES.into_iter().enumerate() {
        let ours = median(studies.iter().map(|study| figures(study, seconds)[at]));
        let theirs = Runs::of(hbase, |run| run.figures(design.cluster.capacity.is_some())[at]);
        let (least, most) = theirs.range().into_inner();
        row += &format!(" | {ours:.2} / {:.2} ({least:.2} to {most:.2})", theirs.mean());
        if !theirs.admit(ours, tolerance) {
            misses.push(format!("{name}: {figure}"));
        }
    }
    println!("{row} |");
    misses
}

/// Replays a recording, in which only the figures in `gaps` may be out of tolerance.
fn replay(name: &str, mode: Mode, has_capacity: bool, gaps: &[&str]) {
    let capacity = Vec::from_iter(has_capacity.then(|| "cluster.capacity.writes=20000".into()));
    let (plan, runs) = (plan(name, &capacity), recording::<Run>(name));
    let of = |name: &str| runs.iter().filter(|run| run.subject.design == name).collect::<Vec<_>>();
    let misses = plan.designs.iter().flat_map(|design| compare(&plan, mode, &of(&design.name)));
    let unknown: Vec<String> = misses.filter(|miss| !gaps.contains(&miss.as_str())).collect();
    assert!(unknown.is_empty(), "{unknown:?}");
}

/// HBase's two system regions, which are not modelled, tip its balancer into parting this design's
/// daughters. Where it balances by table they cannot, and the gap closes.
const SYSTEM_REGIONS: &str = "rotating-salt: effective servers";
/// HBase's memstores grow on until their flush starts, so it flushes a little less often.
const LATE_FLUSHES: &str = "rotating-salt: flushes";
/// This design splits every four seconds, so it shows when splits take no time.
const INSTANT_SPLITS: &str = "monotonic: regions";

#[test]
fn with_a_capacity() {
    replay("free", Mode::Exact, true, &[SYSTEM_REGIONS]);
}

#[test]
fn by_table() {
    replay("free-by-table", Mode::Exact, true, &[LATE_FLUSHES]);
}

#[test]
fn sampled() {
    replay("free", Mode::Sampled, true, &[SYSTEM_REGIONS]);
}

#[test]
fn without_a_capacity() {
    replay("free", Mode::Exact, false, &[SYSTEM_REGIONS, LATE_FLUSHES, INSTANT_SPLITS]);
}
