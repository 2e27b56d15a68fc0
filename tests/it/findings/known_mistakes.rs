//! What each case of the catalogue must raise, and must not.

use regionsim::sim::Mode;
use regionsim::study::{Severity, Verdict};

use super::{finding, judge, problems};
use crate::cases::{self, result, settings};

#[track_caller]
fn check(code: &str, raised: &[(&str, &[&str])], never: &str) {
    for (names, words) in raised {
        names.split(' ').for_each(|name| _ = finding(result(name), code, words));
    }
    for name in never.split(' ') {
        let findings = &result(name).findings;
        assert!(findings.iter().all(|it| it.code != code), "{name}: {findings:#?}");
    }
}

#[test]
fn split_mismatch() {
    let raised: &[(&str, &[&str])] = &[
        ("A1a", &["3 of 10 "]),
        ("A2a A6b", &["1 of 100 "]),
        ("A4a A4b", &["1 of 9 "]),
        ("A5a", &["10 of 16 "]),
        ("A6a", &["14 of 100 "]),
        ("A14d", &["2 of 16 "]),
    ];
    check("split-mismatch", raised, "A3c A19a A19b");
}

#[test]
fn ddl_trap() {
    check("ddl-trap", &[("A5a", &[r"\x0a", "x0a"])], "A16a A16b A16c");
    assert_eq!(problems(result("A5a")), ["ddl-trap", "split-mismatch"]);
}

#[test]
fn monotonic_key() {
    let raised: &[(&str, &[&str])] = &[
        ("A2a A2b B6a", &["id", "rises"]),
        ("A3c", &["`month`", "rises"]),
        ("A13a A13c B4a", &["`day`", "rises"]),
        ("A14a A14b", &["MAX_LONG - ts", "falls"]),
    ];
    check("monotonic-key", raised, "A1a A1b A7a A7b A7c A18a A18b");
}

#[test]
fn cold_start() {
    check("cold-start", &[("A7a B1a B1b B3a B3b", &["starts with one region"])], "A7b");
}

#[test]
fn negative_salt() {
    check("negative-salt", &[("A8a", &["44%"])], "A10a A10b A10c");
    let by_time = "duration = '1h'\nrate = 1000\nts = 'now_ms()'\n\
                   key = '{short(hashcode(md5(id)) % 8)}{long(ts)}{id}'";
    let result = judge(&(settings("A8a") + by_time));
    assert_eq!(finding(&result, "negative-salt", &["44%"]).severity, Severity::Problem);
}

#[test]
fn rotating_salt() {
    check("rotating-salt", &[("A9a B2", &["crc32(period) % 4"])], "A10a");
}

#[test]
fn too_few_buckets() {
    let raised: &[(&str, &[&str])] =
        &[("A10a A10c", &["4 buckets for 16 servers"]), ("A10b", &["4 buckets", "1 in use"])];
    check("too-few-buckets", raised, "A8b");
}

#[test]
fn unsplittable() {
    check("unsplittable", &[("A16a A16b", &["'acme'", "KeyPrefixRegionSplitPolicy"])], "A15 A16c");
}

#[test]
fn overwrites() {
    check("overwrites", &[("A17a", &["7,500 of 10,000 writes", "`n`"])], "A17b A17c");
    assert!(problems(result("A17a")).contains(&"overwrites"));
}

#[test]
fn hot_row() {
    let words = ["`row` = 0", "cfcd208495d565ef66e7dff9f98764da", "40%"];
    check("hot-row", &[("A18a A18b B5a B5b", &words)], "A19a A19b");
}

#[test]
fn hot_regions_share_server() {
    check("hot-regions-share-server", &[("A19a B9a", &["#1, #5, #9 and #13"])], "A18a A18b");
    for result in ["A19a", "B9a"].map(result) {
        finding(result, "hot-regions-share-server", &[&result.regions[0].server]);
    }
}

#[test]
fn saturated() {
    check(
        "saturated",
        &[("B3a B3b", &["25,000 writes a second are offered", "about 10,000"])],
        "B3c",
    );
}

#[test]
fn empty_regions() {
    let empty = result("B6a").regions.iter().filter(|region| region.rows == 0).count();
    check("empty-regions", &[("B6a", &[&format!("{empty} of "), "TTL of 10d"])], "B8a B8b");
}

#[test]
fn small_flushes() {
    let raised: &[(&str, &[&str])] = &[
        ("B8a", &["KiB on average", " 2,000 regions a server"]),
        ("B8b", &[" 200 regions a server"]),
    ];
    check("small-flushes", raised, "B1a B1b B1c");
}

#[test]
fn a_sound_design_raises_nothing() {
    for name in "A1b A2c A5b A5c A6c A7c A8b A9b A11 A12 A14c A20 B3c".split(' ') {
        for design in &cases::study(name).results.designs {
            assert!(design.findings.is_empty(), "{name}: {:#?}", design.findings);
        }
    }
}

#[test]
fn four_busy_neighbours_are_apart_only_in_key_order() {
    let [found] = &result("A19b").findings[..] else { panic!("{:#?}", result("A19b").findings) };
    assert_eq!((found.code, found.is_problem()), ("lucky-placement", false));
}

#[test]
fn one_cause_gives_one_problem() {
    for name in "A1a A3c A6a A7a A7b A8a A9a A10a A10b A10c A13a A14d A16a A19a B2".split(' ') {
        assert_eq!(problems(result(name)).len(), 1, "{name}: {:#?}", result(name).findings);
    }
}

#[test]
fn a_sampled_run_has_the_exact_run_s_problems() {
    for name in "A1a A1b A2a A3c A6a A7a A8a A9a A10a A13c A14d A16a A17a A18a A19a".split(' ') {
        let sampled = cases::run(&settings(name), Some(Mode::Sampled));
        assert_eq!(problems(&sampled.results.designs[0]), problems(result(name)), "{name}");
    }
}

fn with_index(regions: u32) -> String {
    format!(
        "servers = 12\nkey = '{{md5(id)}}'\nsplits = {{ algo = 'HexStringSplit', regions = 12 }}\n\
         [[design.index]]\nname = 'side'\nkey = '{{sha1(id)}}'\n\
         splits = {{ algo = 'HexStringSplit', regions = {regions} }}"
    )
}

/// Four servers take 1/24 + 1/8 of the writes to both tables, and eight take 1/24.
#[test]
fn a_small_index_is_hot() {
    for mode in [Mode::Exact, Mode::Sampled] {
        let result = cases::run(&with_index(4), Some(mode)).results.designs.remove(0);
        let mut shares: Vec<f64> = result.servers.iter().map(|it| it.writes as f64 / 2e5).collect();
        shares.sort_by(f64::total_cmp);
        for (rank, share) in shares.iter().enumerate() {
            assert!((share - if rank < 8 { 0.042 } else { 0.167 }).abs() <= 0.005, "{shares:?}");
        }
        assert!((result.hot_share - 0.17).abs() <= 0.02);
        assert_eq!((result.verdict, problems(&result)), (Some(Verdict::Skewed), vec!["hot-index"]));
        let found = finding(&result, "hot-index", &["`side`", "4 regions for 12 servers"]);
        assert_eq!(found.at.as_ref().unwrap().table, "side");
    }
}

#[test]
fn an_index_with_a_region_a_server_is_even() {
    let result = judge(&with_index(12));
    assert!(result.servers.iter().all(|it| (it.writes as f64 / 2e5 - 0.083).abs() <= 0.005));
    assert_eq!((result.verdict, result.findings.len()), (Some(Verdict::Even), 0));
}
