//! Where keys fall, and where regions split.

use std::ops::RangeInclusive;

use regionsim::sim::Mode;
use regionsim::study::Verdict::{self, Even, Hot, Skewed};

use super::{assert_near, result, study, writes};

/// The regions that were written, counted from 1, with their writes.
fn written(case: &str) -> Vec<(usize, u64)> {
    (1..).zip(writes(result(case))).filter(|&(_, writes)| writes > 0).collect()
}

#[track_caller]
fn assert_verdict(case: &str, verdict: Verdict) {
    assert_eq!((result(case).verdict, result(case).mode), (Some(verdict), Mode::Exact), "{case}");
}

#[track_caller]
fn assert_heat(case: &str, hot_share: f64, verdict: Verdict) {
    assert!(
        (result(case).hot_share - hot_share).abs() <= 0.02,
        "{case}: {}",
        result(case).hot_share
    );
    assert_verdict(case, verdict);
}

/// The table has this many regions, and the least and most written have these writes.
#[track_caller]
fn assert_each(case: &str, regions: usize, range: RangeInclusive<u64>) {
    let writes = writes(result(case));
    assert_eq!(
        (writes.len(), *writes.iter().min().unwrap()..=*writes.iter().max().unwrap()),
        (regions, range),
        "{case}"
    );
}

#[track_caller]
fn assert_even(case: &str, regions: usize, range: RangeInclusive<u64>) {
    assert_each(case, regions, range);
    assert_verdict(case, Even);
}

#[track_caller]
fn assert_all_in(case: &str, region: usize) {
    assert_eq!(written(case), [(region, 100_000)], "{case}");
    assert_verdict(case, Hot);
}

/// The totals are even, and yet one server at a time does the work.
#[track_caller]
fn assert_hot_in_turn(case: &str, regions: usize, each: u64) {
    assert_each(case, regions, each..=each);
    assert!(result(case).hot_share >= 0.9, "{case}");
    assert_verdict(case, Hot);
}

#[test]
fn hex_keys_on_a_byte_range() {
    assert_eq!(written("A1a"), [(2, 43_782), (3, 18_747), (9, 37_471)]);
    assert_heat("A1a", 0.44, Hot);
    assert_even("A1b", 10, 9_840..=10_230);
}

#[test]
fn digits_on_a_letter_range() {
    assert_all_in("A2a", 1);
    assert_all_in("A2b", 49);
    assert_even("A2c", 100, 1_000..=1_000);
}

#[test]
fn a_split_algorithm_hashes_nothing() {
    assert_eq!((writes(result("A3a")), result("A3a").verdict), (vec![0, 3, 3, 4], None));
    assert_eq!((writes(result("A3b")), result("A3b").verdict), (vec![10, 0, 0, 0], None));
    assert_hot_in_turn("A3c", 4, 25_000);
    assert!(result("A3c").servers.iter().all(|server| server.writes == 25_000));
}

#[test]
fn text_that_looks_like_bytes() {
    assert_eq!(result("A4a").regions.len(), 9);
    assert_all_in("A4a", 9);
    assert_all_in("A4b", 2);
}

#[test]
fn lowercase_escapes() {
    assert_eq!(result("A5a").regions[10].start, "x0a");
    assert_eq!(writes(result("A5a")), [&[6_250; 9][..], &[43_750], &[0; 6]].concat());
    assert_verdict("A5a", Hot);
    assert_even("A5b", 16, 6_250..=6_250);
    assert_even("A5c", 16, 6_250..=6_250);
}

#[test]
fn ycsb_keys() {
    let busiest = written("A6a").into_iter().max_by_key(|&(_, writes)| writes);
    assert_eq!((written("A6a").len(), busiest), (14, Some((56, 12_118))));
    assert_heat("A6a", 0.17, Skewed);
    assert_near(result("A6a").spread.unwrap(), 0.61, 0.02);
    assert_all_in("A6b", 100);
    assert_eq!((written("A6c").len(), writes(result("A6c")).into_iter().max()), (201, Some(571)));
    assert_verdict("A6c", Even);
}

#[test]
fn a_hash_without_a_pre_split() {
    assert_each("A7a", 1, 100_000..=100_000);
    assert_heat("A7a", 1.0, Hot);
    assert_eq!(writes(result("A7b")), [18_964, 18_677, 18_591, 24_828, 18_940]);
    assert_heat("A7b", 0.25, Skewed);
    assert_near(result("A7b").ideal_servers, 4.72, 0.01);
    assert_near(result("A7b").spread.unwrap(), 0.82, 0.02);
    assert_eq!(writes(result("A7c")), [20_208, 19_933, 19_846, 19_844, 20_169]);
    assert_verdict("A7c", Even);
}

#[test]
fn a_negative_remainder() {
    let writes = writes(result("A8a"));
    assert_eq!((writes[0], writes[7]), (12_499, 49_959));
    assert!(writes[1..7].iter().all(|writes| (6_173..=6_335).contains(writes)));
    assert_heat("A8a", 0.50, Hot);
    assert_even("A8b", 8, 12_402..=12_629);
}

#[test]
fn a_salt_made_from_the_period_alone() {
    assert_hot_in_turn("A9a", 4, 100_000);
    assert_even("A9b", 4, 99_999..=100_001);
}

#[test]
fn time_modulo_four() {
    assert_each("A10a", 4, 25_000..=25_000);
    assert_heat("A10a", 0.25, Hot);
    assert_near(result("A10a").spread.unwrap(), 0.24, 0.03);
    assert_all_in("A10b", 1);

    let grown = result("A10c");
    assert!((44..=84).contains(&grown.regions.len()), "{}", grown.regions.len());
    assert!(grown.effective_servers <= 4.1);
    let cold: Vec<_> = grown.regions.iter().filter(|region| region.end.len() > 1).collect();
    let mean = cold.iter().map(|region| region.bytes).sum::<u64>() as f64 / cold.len() as f64;
    assert!((0.30..=0.55).contains(&(mean / f64::from(4 << 20))), "{mean}");
}

#[test]
fn salts_that_work() {
    assert_even("A11", 100, 985..=1_010);
    assert_even("A12", 20, 49_980..=50_022);
    assert_eq!(result("A12").regions[0].writes, 49_991);
}

#[test]
fn a_daily_load() {
    assert_hot_in_turn("A13a", 3, 50_000);
    assert_even("A13b", 15, 9_788..=10_302);
    let sampled = &result("A13c").regions;
    assert!(sampled[1..].iter().all(|region| region.start.starts_with("20240101_")));
    assert!((0.71..=0.75).contains(&(sampled[4].writes as f64 / 150_000.0)));
    assert_verdict("A13c", Hot);
}

#[test]
fn a_reversed_timestamp() {
    assert_all_in("A14a", 8);
    assert!(result("A14b").counts.splits >= 6 && result("A14b").effective_servers < 1.2);
    assert_even("A14c", 16, 6_250..=6_250);
    assert_eq!(written("A14d"), [(1, 50_000), (2, 50_000)]);
    assert_verdict("A14d", Hot);
}

#[test]
fn a_split_follows_bytes_not_the_alphabet() {
    let [lower, upper] = &result("A15").regions[..] else { panic!("one split") };
    assert!(upper.start.starts_with("AC"), "{}", upper.start);
    assert_near(lower.rows as f64, 12_000.0, 0.1);
    assert_near(upper.rows as f64, 12_000.0, 0.1);
}

#[test]
fn a_prefix_policy_traps_a_tenant() {
    for (case, splits) in [("A16a", 0), ("A16b", 1)] {
        let [_, tenant] = &result(case).regions[..] else { panic!("two regions") };
        assert_eq!(
            (result(case).counts.splits, tenant.start.as_str(), tenant.rows),
            (splits, "acme", 30_000)
        );
        assert_near(tenant.bytes as f64, f64::from(30 << 20), 0.1);
    }
    assert!(written("A16c").len() >= 3);
}

#[test]
fn four_events_a_millisecond() {
    let counts = |case| (result(case).writes, result(case).rows, result(case).cells_lost);
    assert_eq!(counts("A17a"), (10_000, 2_500, 7_500));
    assert_eq!(counts("A17b"), (10_000, 10_000, 0));
    assert_eq!(counts("A17c"), (10_000, 2_500, 0));
}

#[test]
fn one_hot_row() {
    assert!((42_750..=44_750).contains(&result("A18a").regions[12].writes));
    assert_near(result("A18a").rows as f64, 60_000.0, 0.01);
    assert_heat("A18a", 0.475, Hot);
    assert_heat("A18b", 0.4375, Hot);
}

#[test]
fn even_counts_with_uneven_load() {
    let shared = result("A19a");
    assert!(shared.servers.iter().all(|server| server.regions == 4));
    assert!([4, 8, 12].iter().all(|&at| shared.regions[at].server == shared.regions[0].server));
    assert_heat("A19a", 0.85, Hot);
    assert_heat("A19b", 0.26, Even);
}

#[test]
fn a_pre_split_that_changes_nothing() {
    let designs = &study("A20").results.designs;
    assert_eq!(designs.len(), 2);
    for design in designs {
        assert!((design.hot_share - 0.26).abs() <= 0.02);
        assert_eq!((design.verdict, design.rank), (Some(Even), 1));
    }
}
