//! Exact mode's use of memory. It has a binary of its own because it replaces the allocator.

use regionsim::sim::Options;
use regionsim::{scenario, study};

#[test]
fn a_row_takes_under_80_bytes_and_no_allocation() {
    const WRITES: u64 = 2_000_000;
    for split_at in [None, Some("cluster.split_at=12MiB".to_owned())] {
        let overrides: Vec<String> =
            split_at.into_iter().chain([format!("workload.writes={WRITES}")]).collect();
        let plans = [scenario::load("benches/salted.toml", &overrides).unwrap().plan];
        let used = allocation_counter::measure(|| {
            drop(study::run(&plans, 1, &Options::default()).unwrap())
        });
        assert!(used.bytes_max < 80 * WRITES, "{used:?}");
        assert!(used.count_total < WRITES / 20, "{used:?}");
    }
}
