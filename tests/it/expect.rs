//! `expect` lines: limits that a team holds its schema to.

use regionsim::sim::Options;
use regionsim::study::{self, Expectation};

use crate::cases::{plan, scenario, settings};

const SMALL: &str = "servers = 4\nwrites = 4_000\nkey = '{md5(id)}'\n";

fn expecting(settings: &str, lines: &[&str]) -> String {
    format!("expect = {lines:?}\n{settings}")
}

fn judged(settings: &str, lines: &[&str], seeds: u64) -> Vec<Expectation> {
    let study = study::run(&[plan(&expecting(settings, lines))], seeds, &Options::default());
    study.unwrap_or_else(|error| panic!("{error}")).results.designs.remove(0).expectations
}

/// 4,000 writes of 10 bytes, in 2 seconds, to one region.
#[test]
fn each_kind_of_figure_is_compared_in_its_own_units() {
    let lines = [
        ("writes == 4_000", true),
        ("writes != 4000", false),
        ("rows<4000", false),
        ("rows <= 4e3", true),
        ("regions == 1", true),
        ("servers > 4", false),
        ("counts.splits >= 0", true),
        ("hot_share > 99%", true),
        ("hot_share < 0.5", false),
        ("verdict == 'hot'", true),
        ("verdict != HOT", false),
        ("mode == \"exact\"", true),
        ("bytes > 40KB", true),
        ("bytes > '1 MiB'", false),
        ("elapsed_s == 2000ms", true),
        ("elapsed_s > 1m", false),
        ("problems == 0", false),
        ("findings.cold-start == 1", true),
        ("findings.hot-row == 0", true),
    ];
    let results = judged(SMALL, &lines.map(|(line, _)| line), 1);
    let results: Vec<_> = results.iter().map(|it| (it.expect.as_str(), it.holds)).collect();
    assert_eq!(results, lines);
}

#[test]
fn a_latency_takes_a_duration() {
    let timed = format!("{SMALL}capacity = {{ writes = 1_000 }}");
    // Twice what the server can do: the median write is due after 1 second, and done after 2.
    let results = judged(&timed, &["latency_ms.p50 > 0.8s", "latency_ms.p50 < 1200"], 1);
    assert!(results.iter().all(|it| it.holds), "{results:?}");
}

#[test]
fn a_null_figure_fails_and_says_why() {
    let lines = ["backlog == 0", "latency_ms.p99 != 5", "verdict != 'hot'"];
    let results = judged(&format!("{SMALL}servers = 1"), &lines, 1);
    for (result, reason) in results.iter().zip(["`capacity`", "`capacity`", "2 servers"]) {
        assert!(!result.holds && result.actual.contains(reason), "{result:?}");
    }
}

#[test]
fn a_line_must_hold_for_every_seed() {
    let random = format!("{SMALL}key = '{{uniform(4000)}}'\n");
    let rows = |seed| judged(&format!("{random}seed = {seed}"), &["rows > 0"], 1).remove(0).actual;
    let line = format!("rows == {}", rows(1));
    let results = judged(&random, &[&line, "writes == 4000", "rank == 1"], 2);
    assert_eq!(results.iter().map(|it| it.holds).collect::<Vec<_>>(), [false, true, true]);
    assert_eq!(results[0].actual, format!("{} with seed 2", rows(2)));
}

#[test]
fn a_bad_line_is_refused_before_the_run_and_pointed_at() {
    let never = Options { progress: &|_| panic!("the run started"), ..Options::default() };
    for (line, culprit, hint) in [
        ("efective_servers >= 7", "efective_servers", "did you mean `effective_servers`?"),
        ("findings.hot_row == 0", "findings.hot_row", "`findings.hot-row`"),
        ("counts.x == 0", "counts.x", "counts."),
        ("rows => 7", "=>", ">="),
        ("rows = 7", "=", "=="),
        ("verdict < 'hot'", "<", "== !="),
        ("verdict == 'evn'", "'evn'", "`even`"),
        ("rows > 7MB", "7MB", "1_000_000"),
        ("rows > NaN", "NaN", "1_000_000"),
        ("bytes > big", "big", "64MiB"),
        ("hot_share < 20", "20", "20%"),
        ("1 < rows < 7", "1 < rows", "a line of its own"),
        ("é ≥ 7", "é ≥ 7", "effective_servers >= 7"),
    ] {
        let error = study::run(&[plan(&expecting(SMALL, &[line]))], 1, &never).err().unwrap();
        let place = error.place.unwrap();
        assert_eq!(place.text[place.span].trim_matches('"'), culprit);
        assert!(error.hint.contains(hint), "{line}: {}", error.hint);
    }
}

#[test]
fn a_failed_line_makes_the_exit_status_1() {
    let folder = tempfile::tempdir().unwrap();
    for (case, line, status) in [
        ("A1a", "effective_servers >= 7", 1),
        ("A1b", "effective_servers >= 7", 0),
        ("A1b", "effective >= 7", 2),
    ] {
        let path = folder.path().join("limits.toml");
        std::fs::write(&path, scenario(&expecting(&settings(case), &[line]))).unwrap();
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_regionsim"));
        command.arg("run").arg(path).assert().code(status);
    }
}
