//! Over generated designs, heat and its causes come together or not at all.

use regionsim::base::random::{below, draw};
use regionsim::sim::Mode;
use regionsim::study::Verdict;

use super::problems;
use crate::cases;

const CAUSES: &str = "monotonic-key rotating-salt too-few-buckets negative-salt hot-row hot-prefix \
                      cold-start split-mismatch uneven-regions hot-regions-share-server hot-index";
const FIELDS: &str = "ts = 'now_ms()'\nuser = 'zipf(500)'\nhost = 'uniform(40)'\n";
const PARTS: [&str; 16] = [
    "",
    "x",
    "{id}",
    "{md5(id)}",
    "{long(MAX_LONG - ts)}",
    "{user}",
    "{md5(user)[:2]}",
    "{host:02}",
    "{id % 4}",
    "{murmur3(id) % 8}",
    "{crc32(ts / 1000) % 16:x}",
    "{uniform(16):x}",
    "{uuid7()}",
    "{reverse(id)}",
    "{byte(id)}",
    "{date(ts, 'ss')}",
];
const TABLES: [&str; 7] = [
    "",
    "splits = ['1', '2', '3']",
    "splits = { algo = 'HexStringSplit', regions = 16 }",
    "splits = { algo = 'UniformSplit', regions = 50 }",
    "splits = { sample = 500, regions = 8 }",
    "phoenix_salt = 8",
    "split_at = '64KiB'\nrate = 2",
];
const EXTRAS: [&str; 8] = [
    "",
    "",
    "burst = 16",
    "column = '{id}'",
    "capacity = { writes = 500 }",
    "[[design.index]]\nname = 'i'\nkey = '{md5(host)}{id}'\nsplits = ['4', '8', 'c']",
    "[[event]]\nat = '1s'\ndo = 'add_servers 2'",
    "[[event]]\nat = '1s'\ndo = \"split 't'\"",
];

#[test]
fn every_hot_or_skewed_verdict_has_a_cause_and_no_other_has() {
    let mut verdicts = Vec::new();
    for case in 0..200 {
        let pick = |at, choices: &[&'static str]| {
            choices[below(draw(draw(6, case), at), choices.len() as u64) as usize]
        };
        let settings = format!(
            "{FIELDS}servers = {}\nwrites = {}\nkey = \"{}{}{}\"\n{}\n{}",
            pick(0, &["1", "2", "4", "8", "30"]),
            pick(1, &["1", "100", "700", "5_000", "5_000", "20_000"]),
            pick(2, &PARTS),
            pick(3, &PARTS),
            pick(4, &PARTS[1..]),
            pick(5, &TABLES),
            pick(6, &EXTRAS),
        );
        let mode = if case % 8 == 0 { Mode::Sampled } else { Mode::Exact };
        let result = cases::run(&settings, Some(mode)).results.designs.remove(0);
        let codes = problems(&result);
        let causes = codes.iter().filter(|code| CAUSES.contains(**code)).count();
        let is_hot = result.verdict > Some(Verdict::Even);
        let is_explained =
            if is_hot { causes > 0 || codes.contains(&"unsplittable") } else { causes == 0 };
        assert!(is_explained && causes <= 4, "{settings}\n{:?}: {codes:?}", result.verdict);
        assert!(result.findings.is_sorted_by_key(|finding| finding.severity));
        for finding in &result.findings {
            assert!(!finding.message.contains("NaN") && !finding.fix.is_empty(), "{finding:?}");
        }
        verdicts.push(result.verdict);
    }
    for verdict in [None, Some(Verdict::Even), Some(Verdict::Skewed), Some(Verdict::Hot)] {
        assert!(verdicts.iter().filter(|&&it| it == verdict).count() >= 10, "{verdict:?} is rare");
    }
}
