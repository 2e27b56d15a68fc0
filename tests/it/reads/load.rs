//! Reads load the servers, and have heat of their own.

use regionsim::sim::read_positions;
use regionsim::study::Verdict;

use super::{read, run};
use crate::cases::{self, assert_near};

const HASHED: &str = "key = '{md5(id)}'\nsplits = { algo = 'HexStringSplit', regions = 10 }\n";
const RISING: &str = "servers = 4\nkey = '{id:06}'\nsplits = ['025000', '050000', '075000']\n";

#[test]
fn gets_of_hashed_rows_spread_and_add_up() {
    let result = run(HASHED, &["by = ['id']"]);
    assert_eq!(result.reads[0].verdict, Some(Verdict::Even));
    // 10 a second for 50 seconds.
    result.regions.iter().for_each(|region| assert_near(region.reads as f64, 50.0, 0.1));
    assert_near(result.servers.iter().map(|server| server.reads as f64).sum(), 500.0, 0.01);
}

#[test]
fn recent_rows_of_a_rising_key_are_on_one_server() {
    let result = run(RISING, &["by = ['id']; pick = 'recent'", "by = ['id']"]);
    assert_eq!(result.reads[0].verdict, Some(Verdict::Hot));
    assert!(result.reads[0].hot_share > result.reads[1].hot_share + 0.25, "{:?}", result.reads);
}

#[test]
fn a_popular_row_heats_its_server() {
    // The first of 100,000 ranks has 1 / 12.78 of the requests, and its server a hundredth of the rest.
    let design = "servers = 100\nkey = '{md5(id)}'\nsplits = { algo = 'HexStringSplit', regions = 100 }\nwrites = 100_000";
    let result = run(design, &["by = ['id']; pick = 'zipf'"]);
    assert_near(result.reads[0].hot_share, 0.0875, 0.15);
}

#[test]
fn reads_count_where_they_fell_though_regions_split() {
    let design = "split_at = '1MiB'\nrate = 100\nkey = '{id:06}'";
    let result = run(design, &["by = ['id']"]);
    assert!(result.regions.len() > 4);
    assert_near(result.regions.iter().map(|region| region.reads as f64).sum(), 10_000.0, 0.01);
    // A row is asked for from when it is written, so the older have had more requests.
    let per_row: Vec<_> =
        result.regions.iter().map(|it| it.reads as f64 / it.rows as f64).collect();
    assert!(per_row.is_sorted_by(|older, newer| older > newer), "{per_row:?}");
}

#[test]
fn reads_take_capacity_from_writes() {
    let design = "capacity = { writes = 10_000, reads = 20 }\nkey = '{md5(id)}'";
    assert_near(run(design, &[]).max_writes_per_s.unwrap(), 10_000.0, 0.01);
    assert_near(run(design, &["by = ['id']"]).max_writes_per_s.unwrap(), 5_000.0, 0.01);
}

#[test]
fn positions_follow_the_newest_rows() {
    let study =
        cases::run(&(RISING.to_owned() + &read("by = []; range = 'id'; last = '1s'")), None);
    let run = &study.runs[0];
    let found = read_positions(&run.plan, &run.design, &run.outcome, &[0, 60_000], 4).unwrap();
    assert!(found[0].is_empty());
    assert_eq!(found[1].iter().map(|position| position.rate).sum::<f64>(), 10.0);
    assert_eq!(found[1][0].range.to_string(), "['058000', '05999:')");
}
