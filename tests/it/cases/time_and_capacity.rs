//! What time and a server's limits do to a table.

use std::collections::BTreeSet;

use regionsim::base::units::{GIB, KIB, MIB};
use regionsim::cluster::FlushCause;
use regionsim::sim::Mode;
use regionsim::study::Verdict;

use super::{assert_near, result, study};

#[test]
fn a_cold_start() {
    assert_eq!((result("B1a").counts.flushes, result("B1a").regions.len()), (2, 1));
    let split = result("B1b");
    assert_eq!((split.counts.splits, split.counts.moves, split.hot_share), (1, 0, 1.0));
    assert_eq!(split.regions[0].server, split.regions[1].server);
    assert!(result("B1c").servers.iter().all(|server| server.regions > 0));
}

#[test]
fn a_rotating_salt_over_a_month() {
    let month = result("B2");
    assert_eq!((month.mode, month.verdict), (Mode::Sampled, Some(Verdict::Hot)));
    assert!(month.hot_share >= 0.95);
}

#[test]
fn a_load_that_outruns_one_region() {
    for case in ["B3a", "B3b"] {
        assert_near(result(case).max_writes_per_s.unwrap(), 10_000.0, 0.05);
        assert_near(result(case).backlog.unwrap() as f64, 900_000.0, 0.05);
    }
    assert_near(result("B3c").max_writes_per_s.unwrap(), 39_000.0, 0.05);
    assert!(result("B3c").backlog.unwrap() < 15_000);
}

#[test]
fn a_backfill() {
    assert_near(result("B4a").elapsed_s, 150.0, 0.1);
    assert_near(result("B4b").elapsed_s, 31.0, 0.1);
}

#[test]
fn twice_the_servers_for_one_hot_row() {
    assert_near(result("B5a").max_writes_per_s.unwrap(), 21_050.0, 0.05);
    assert_near(result("B5b").max_writes_per_s.unwrap(), 22_860.0, 0.05);
}

#[test]
fn a_ttl_leaves_empty_regions() {
    let (left, merged) = (result("B6a"), result("B6b"));
    let empty = left.regions.iter().filter(|region| region.bytes < MIB).count();
    assert!((55..=85).contains(&left.regions.len()), "{}", left.regions.len());
    assert!(4 * empty >= 3 * left.regions.len(), "{empty}");
    assert_eq!(left.counts.merges, 0);
    assert!(3 * merged.regions.len() < left.regions.len(), "{}", merged.regions.len());
    for bytes in [left.bytes, merged.bytes] {
        assert!((19 * GIB / 2..=21 * GIB).contains(&bytes), "{bytes}");
    }
}

#[test]
fn a_row_is_never_divided() {
    let [lower, upper] = &result("B7a").regions[..] else { panic!("one split") };
    assert!(upper.start.starts_with("A1"), "{}", upper.start);
    assert_near(lower.writes as f64, 12_000.0, 0.1);
    assert_eq!(result("B7b").counts.splits, 0);
}

#[test]
fn too_many_regions() {
    for (case, flushes, size) in [("B8a", 220_000.0, 84 * KIB), ("B8b", 22_000.0, 835 * KIB)] {
        let counts = &study(case).runs[0].outcome.counts;
        assert_near(counts.flushes() as f64, flushes, 0.1);
        assert_near((counts.flush_bytes / counts.flushes()) as f64, size as f64, 0.15);
        assert_eq!((counts.flushes_for(FlushCause::Age), counts.splits), (counts.flushes(), 0));
    }
}

#[test]
fn the_balancer_ignores_heat_unless_told() {
    assert_eq!(result("B9a").counts.moves, 0);
    assert!((result("B9a").hot_share - 0.85).abs() <= 0.02);
    let servers: BTreeSet<_> = [0, 4, 8, 12].map(|at| &result("B9b").regions[at].server).into();
    assert_eq!(servers.len(), 4);
}

#[test]
fn a_new_server() {
    assert!((9..=10).contains(&result("B10a").servers[100].regions));
    assert!(result("B10a").counts.moves <= 20);
    assert_eq!((result("B10b").counts.moves, result("B10b").servers[100].regions), (0, 0));
}
