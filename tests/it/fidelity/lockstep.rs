//! Runs in which HBase ended every flush, compaction and split before the next write.

use regionsim::base::units::Micros;
use regionsim::cluster::{EventKind, RegionId};
use regionsim::key::to_string_binary;
use regionsim::sim::{self, Options, Outcome, Plan};
use serde::Deserialize;

use super::{Region, Subject, error, plan, recording};

const SIZE_TOLERANCE: f64 = 0.001;

#[derive(Deserialize)]
struct Run {
    #[serde(flatten)]
    subject: Subject,
    flushes: Vec<Flush>,
    compactions: u64,
    splits: Vec<Split>,
    regions: Vec<Region>,
}

#[derive(Deserialize)]
struct Flush {
    after_writes: u64,
    bytes: u64,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Split {
    after_writes: u64,
    key: String,
}

fn flushes_and_splits(plan: &Plan, outcome: &Outcome) -> (Vec<Flush>, Vec<Split>) {
    let writes_by = |time: Micros| plan.workload.schedule.due_before(time + 1);
    let (mut flushes, mut splits) = (Vec::new(), Vec::new());
    for event in &outcome.events {
        let after_writes = writes_by(event.at);
        match event.kind {
            EventKind::Flushed { length, .. } => {
                flushes.push(Flush { after_writes, bytes: length })
            }
            EventKind::Split { daughters: [_, upper], .. } => {
                let key = to_string_binary(&outcome.history[upper].range.start);
                splits.push(Split { after_writes, key });
            }
            _ => {}
        }
    }
    (flushes, splits)
}

/// How many splits lie between a region and the one that the table was created with.
fn generation(outcome: &Outcome, region: RegionId) -> usize {
    std::iter::successors(Some(region), |&it| outcome.history[it].parents.first().copied()).count()
        - 1
}

/// Returns the number of generations and the largest error in a size.
fn compare(plan: &Plan, hbase: &Run) -> (usize, f64) {
    let name = &hbase.subject.design;
    let options = Options { routine_events: usize::MAX, ..Options::default() };
    let (outcome, _) = sim::run(plan, hbase.subject.in_plan(plan), &options).unwrap();
    let (flushes, splits) = flushes_and_splits(plan, &outcome);
    assert_eq!(splits, hbase.splits, "{name}");
    let times = |flushes: &[Flush]| flushes.iter().map(|it| it.after_writes).collect::<Vec<_>>();
    assert_eq!(times(&flushes), times(&hbase.flushes), "{name}");
    assert_eq!(outcome.counts.compactions, hbase.compactions, "{name}");
    let starts = outcome.regions.iter().map(|it| &outcome.history[it.id].range.start);
    let starts = starts.map(|start| to_string_binary(start));
    assert!(starts.eq(hbase.regions.iter().map(|it| it.start.clone())), "{name}");

    let files = flushes.iter().zip(&hbase.flushes).map(|(ours, it)| error(ours.bytes, it.bytes));
    let regions = outcome.regions.iter().zip(&hbase.regions);
    let sizes = files.chain(regions.map(|(ours, it)| error(ours.bytes, it.bytes)));
    let generations = outcome.regions.iter().map(|it| generation(&outcome, it.id)).max();
    (generations.unwrap(), sizes.fold(0.0, f64::max))
}

#[test]
fn every_flush_and_split_is_hbases() {
    let (plan, runs) = (plan("lockstep", &[]), recording::<Run>("lockstep"));
    assert_eq!(runs.len(), plan.designs.len());
    for hbase in runs {
        let (name, (generations, worst)) = (&hbase.subject.design, compare(&plan, &hbase));
        let (flushes, splits) = (hbase.flushes.len(), hbase.splits.len());
        let (compactions, percent) = (hbase.compactions, 100.0 * worst);
        println!(
            "| {name} | {flushes} | {compactions} | {splits} | {generations} | {percent:.3}% |"
        );
        assert!(worst <= SIZE_TOLERANCE, "{name}: {worst}");
        if name.ends_with("-stepping") || name.ends_with("-constant") {
            assert!(generations >= 3, "{name}");
        }
    }
}
