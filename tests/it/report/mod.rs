//! `regionsim run` and its reports. The page's script is tested in a browser, by `tests/browser`.

mod files;
mod heatmap;
mod terminal;

use serde_json::Value;

use crate::input::Folder;

const AWKWARD: &str = include_str!("../../browser/awkward.toml");

/// 40,000 writes in 400 seconds, which split the table and move some of its regions.
const SCENARIO: &str = r#"
[cluster]
servers = 4
split_at = "1MiB"

[workload]
writes = 40_000
rate = 100

[workload.fields]
id = "seq()"

[[design]]
name = "rising"
key = "{id:08}"

[[design]]
name = "salted"
key = "{uniform(4)}{id:08}"
splits = ["1", "2", "3"]
config = { "hbase.regionserver.region.split.policy" = "Disabled" }
"#;

fn folder() -> Folder {
    Folder::with(&[("s.toml", SCENARIO), ("awkward.toml", AWKWARD)])
}

fn json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.stdout(&format!("run s.toml --json {arguments}"))).unwrap()
}

#[test]
fn a_sweep_shows_that_more_servers_help_only_the_salted_key() {
    let results = json(&folder(), "--sweep cluster.servers=2,4");
    let designs = results["designs"].as_array().unwrap().iter();
    let found: Vec<_> = designs
        .map(|it| (it["name"].as_str().unwrap(), it["effective_servers"].as_f64().unwrap().round()))
        .collect();
    let expected = [
        ("rising (servers=2)", 1.0),
        ("rising (servers=4)", 1.0),
        ("salted (servers=2)", 2.0),
        ("salted (servers=4)", 4.0),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_swept_value_may_hold_commas() {
    let results =
        json(&folder(), r#"--design salted --sweep design.salted.splits=["1","2"],["2"]"#);
    let regions = |design: usize| results["designs"][design]["regions"].as_array().unwrap().len();
    assert_eq!([regions(0), regions(1)], [3, 2]);
}

#[test]
fn the_mode_can_be_chosen_and_the_log_added_to_the_json() {
    let folder = folder();
    assert_eq!(json(&folder, "--sampled")["designs"][0]["mode"], "sampled");
    let design = &json(&folder, "--exact --events")["designs"][0];
    let events = design["events"].as_array().unwrap();
    let count = |kind: &str| events.iter().filter(|event| event["kind"] == kind).count();
    assert_eq!(design["mode"], "exact");
    assert!(count("split") > 3);
    assert_eq!(design["counts"]["splits"], count("split"));
    assert_eq!(design["counts"]["flushes"], count("flush"));
}

#[test]
fn options_that_cannot_work_are_refused_with_their_cause() {
    let folder = folder();
    for (arguments, cause) in [
        ("s.toml --sweep cluster.servers", "has no `=`"),
        ("s.toml --sweep cluster.servers=4,,8", "has an empty value"),
        ("s.toml --sweep cluster.servers=4,8,4", "has `4` twice"),
        ("s.toml --sweep cluster.sevrers=4,8", "did you mean `servers`"),
        ("- --sweep cluster.servers=4,8", "save the scenario to a file"),
        ("s.toml --json --html -", "both go to standard output"),
        ("s.toml --html s.toml", "is an input of this run"),
        ("s.toml --out s.toml", "cannot write"),
        ("s.toml --exact --sampled", "cannot be used with"),
        ("s.toml --seeds 0", "1..=1000"),
        ("s.toml --threads 0", "1..=1024"),
    ] {
        let message = folder.refusal(&format!("run {arguments}"));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}
