//! Flushers and compaction threads keep moving under odd settings.

use regionsim::cluster::EventKind;
use regionsim::sim::{self, Options, Outcome};

use crate::cases::plan;

/// One server with a slow disk, on which flushes and compactions queue up.
const SLOW_DISK: &str = "servers = 1\nsplit_at = '800KiB'\nwrites = 20_000\nrate = 1000
    capacity = { flush = '20KB' }\nkey = '{md5(id)}'\nsplits = ['4', '8', 'c']";

fn outcome(settings: &str) -> Outcome {
    let plan = plan(&format!("{SLOW_DISK}\n{settings}"));
    let options = Options { routine_events: 1_000, ..Options::default() };
    sim::run(&plan, &plan.designs[0], &options).unwrap().0
}

#[test]
fn a_table_has_no_say_in_its_servers_compaction_threads() {
    let run = |own: u32| {
        let threads = "'hbase.regionserver.thread.compaction.large'";
        outcome(&format!(
            "config = {{ {threads} = 2, 'hbase.regionserver.thread.compaction.throttle' = 1 }}
             writes = 100_000
             splits =
             create = \"create 't', 'f', SPLITS => ['4', '8', 'c'], CONFIGURATION => {{{threads} => {own}}}\""
        ))
    };
    let (one, two) = (run(1), run(2));
    assert!(two.counts.compactions > 2);
    assert_eq!((one.counts.compactions, one.elapsed), (two.counts.compactions, two.elapsed));
}

#[test]
fn a_flusher_that_a_manual_split_frees_takes_the_next_region() {
    // Each memstore is full after about 600 writes, and its flush takes over two seconds. The split
    // of the first region ends that region's flush, and finds a single row.
    let outcome = outcome(
        "config = { 'hbase.hstore.flusher.count' = 1 }\nwrites =\nduration = '5s'\nrate = 1000
         key = '{min(id / 800, 1)}'\ncolumn = '{id}'\nsplits = ['1']
         [[event]]\nat = '1700ms'\ndo = \"split '#1'\"",
    );
    let is_flush = |it: &&sim::NarratedEvent| matches!(it.kind, EventKind::Flushed { .. });
    let flushes: Vec<_> = outcome.events.iter().filter(is_flush).collect();
    assert_eq!((flushes[0].at, flushes[0].kind.subject().0), (1_700_000, Some(0)));
    assert_eq!(flushes.get(1).map(|it| it.kind.subject().0), Some(Some(1)));
}

#[test]
fn a_flush_put_off_for_some_microseconds_goes_ahead() {
    let outcome = outcome(
        "config = { 'hbase.hstore.blockingStoreFiles' = 1, 'hbase.hstore.blockingWaitTime' = '0.05ms' }",
    );
    assert_eq!((outcome.writes, outcome.failed), (20_000, 0));
}
