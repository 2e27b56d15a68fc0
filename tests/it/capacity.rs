//! The capacity model beside what queues must do.

use std::collections::VecDeque;

use regionsim::base::units::SECOND;
use regionsim::sim::{self, Mode};
use regionsim::study::DesignResult;
use regionsim::workload::KeyMaker;

use crate::cases::{assert_near, plan, run};

const MODES: [Mode; 2] = [Mode::Exact, Mode::Sampled];
const HASHED: &str = "key = '{md5(id)}'\nsplits = { algo = 'HexStringSplit', regions = 16 }";

fn result(settings: &str, mode: Mode) -> DesignResult {
    run(&format!("capacity = {{ writes = 1000 }}\n{settings}"), Some(mode))
        .results
        .designs
        .remove(0)
}

#[test]
fn more_servers_help_only_a_key_that_spreads() {
    for (servers, mode) in [2, 4, 16].into_iter().flat_map(|it| MODES.map(|mode| (it, mode))) {
        let backfill = format!("servers = {servers}\nwrites = 800_000\nrate = 'max'\n{HASHED}");
        let rising = result(&format!("{backfill}\nkey = '{{long(id)}}'"), mode);
        let hashed = result(&backfill, mode);
        for (design, rate) in [(rising, 1000.0), (hashed, 1000.0 * f64::from(servers))] {
            assert_near(design.max_writes_per_s.unwrap(), rate, 0.07);
            assert_near(design.writes as f64 / design.elapsed_s, rate, 0.07);
        }
    }
}

/// The latency in milliseconds of each request, sorted, from a queue at each server that is
/// stepped through tick by tick. A tick is 10 microseconds, and a request takes 100 of them.
fn queue_by_queue(settings: &str) -> Vec<f64> {
    let plan = plan(settings);
    let (design, workload) = (&plan.designs[0], &plan.workload);
    let placement = sim::start_placement(&plan, design, 0).unwrap();
    let keys =
        KeyMaker::new(workload).rowkeys_at(&design.tables[0].key, 0..workload.writes).unwrap();
    let mut queues = vec![(VecDeque::new(), 0); design.cluster.servers];
    let (mut next, mut latencies) = (0, Vec::new());
    for tick in 0.. {
        while next < keys.len() && workload.schedule.due(next as u64) <= tick * SECOND / 100_000 {
            let (_, server) =
                placement.iter().find(|(range, _)| range.contains(keys.get(next))).unwrap();
            queues[server[2..].parse::<usize>().unwrap() - 1].0.push_back(tick);
            next += 1;
        }
        for (queue, worked) in queues.iter_mut().filter(|(queue, _)| !queue.is_empty()) {
            *worked = (*worked + 1) % 100;
            if *worked == 0 {
                latencies.push((tick + 1 - queue.pop_front().unwrap()) as f64 / 100.0);
            }
        }
        if latencies.len() == keys.len() {
            break;
        }
    }
    latencies.sort_by(f64::total_cmp);
    latencies
}

#[test]
fn latency_below_saturation_is_that_of_plain_queues() {
    let hot_row = "key = '{md5(min(1, uniform(4)) * id)}'";
    for (servers, rate, key) in
        [(4, 1_200, ""), (4, 2_800, ""), (8, 6_800, ""), (16, 14_400, ""), (8, 2_300, hot_row)]
    {
        let settings =
            format!("servers = {servers}\nrate = {rate}\nwrites = 400_000\n{HASHED}\n{key}");
        let oracle = queue_by_queue(&settings);
        for mode in MODES {
            let latency = result(&settings, mode).latency_ms.unwrap();
            assert_near(latency.p50, oracle[oracle.len() / 2], 0.15);
            assert_near(latency.p99, oracle[oracle.len() * 99 / 100], 0.15);
        }
    }
}

#[test]
fn a_crash_stalls_the_writer_until_the_first_retry_after_recovery() {
    let crash = format!(
        "servers = 4\nrate = 500\nduration = '20m'\n{HASHED}\n[[event]]\nat = '1m'\ndo = \"crash 'rs2'\""
    );
    for mode in MODES {
        // Recovery takes some 91 s, and retries come at 88.1 s and 108.1 s.
        let design = result(&crash, mode);
        assert_eq!(
            (design.failed, design.backlog, design.servers[1].regions),
            (Some(0), Some(0), 0)
        );
        assert_near(design.latency_ms.unwrap().p999, 108_100.0, 0.02);
    }
}

#[test]
fn an_outage_that_outlasts_the_retries_fails_writes() {
    let slow = "config = { 'zookeeper.session.timeout' = '200000' }";
    let crash = format!(
        "servers = 4\nrate = 500\nduration = '20m'\n{slow}\n{HASHED}\n[[event]]\nat = '1m'\ndo = \"crash 'rs2'\""
    );
    for mode in MODES {
        // One batch of 4,000 gives up after 148.1 s, and a quarter of what is left of it was for rs2.
        let failed = result(&crash, mode).failed.unwrap();
        assert!((1..=1_200).contains(&failed), "{failed}");
    }
}

#[test]
fn slow_flushes_block_memstores_and_set_the_rate() {
    let settings = "servers = 1\nrate = 900\nduration = '30m'\nvalue_size = '1000B'\nkey = '{long(id)}'
        capacity = { writes = 1000, flush = '300KB' }
        create = \"create 't', 'f', MEMSTORE_FLUSHSIZE => '1MB', SPLIT_ENABLED => false, COMPACTION_ENABLED => false\"";
    for mode in MODES {
        let design = result(settings, mode);
        assert!(design.counts.blocked > 0);
        // No more than the disk's 300 KiB a second of 1,034-byte cells can get through.
        let rate = design.max_writes_per_s.unwrap();
        assert!((150.0..=300.0 * 1024.0 / 1034.0).contains(&rate), "{rate}");
    }
}
