//! The statements of `recordings/shell/`, which HBase's own shell has answered.

use std::sync::LazyLock;

use regex::bytes::Regex;
use regionsim::key::to_string_binary;
use regionsim::shell::Shell;
use regionsim::sim::Splits;
use serde::Deserialize;

use super::recording;

/// Each known difference, with the end of every statement that shows it.
const DIFFERENCES: &[(&str, &[&str])] = &[
    (
        "the recorded shell is 2.4's; later ones read units here, and print more",
        &["BLOCKSIZE => '16KB'}", "MAX_FILESIZE => '5GB'", "balancer"],
    ),
    (
        "not supported, and refused by name",
        &[
            "'a,b,c'.split(',')",
            "[:a, :b]",
            "PageFilter(1)\", STOPROW => 'b'",
            "'regexstring:^u[12]')\"",
            "compact 't', 'f'",
        ],
    ),
    (
        "refused as a mistake, where HBase does something that was not meant",
        &[
            "empty.txt'",
            "SPLIT_ENABLED => 'no'",
            "ROWPREFIXFILTER => 'b', STARTROW => 'b2'",
            "ROWPREFIXFILTER => 'b', REVERSED => true",
            "STARTROW: 'v', LIMIT => 1",
            "get_splits 'missing'",
            "'delete' => 'missing'",
            "alter 'users', SPLITS => ['m']",
        ],
    ),
    (
        "accepted with a note, where HBase refuses",
        &[
            "PRESPLIT_EVERYTHING => true",
            "'ROWPREFIX_FIXED_LENGTH'}",
            "policy' => 'DisabledRegionSplitPolicy'}",
            "filesize' => '10GB'}",
            "size' => '256MB'}",
            "majorcompaction' => '7d'}",
            "get 't', 'a', VERSIONS => 3",
        ],
    ),
    ("a file's byte order mark and last blank lines are let go", &["bom.txt'", "blank-end.txt'"]),
    ("a range of strings is taken for an array", &["SPLITS => ('a'..'d')"]),
    ("`describe` leaves out a switch that was set to its default", &["SPLIT_ENABLED => true"]),
    ("READONLY is not simulated", &["put 'users', 'a', 'f:q', 'v'"]),
    ("there is no `hbase:namespace`", &["list_namespace_tables 'hbase'"]),
    ("a merged region need not wait for the catalog janitor", &["'#1', '#2', false"]),
];

/// What must differ from one cluster to another, and what takes its place.
const MASKS: [(&str, &str); 10] = [
    ("timestamp=20(2[4-9]|[3-9][0-9])-[0-9T:.-]+", "timestamp=NOW"),
    ("(localhost|rs[0-9])(:[0-9]+|,[0-9]+,[0-9]+)", "SERVER"),
    ("([0-9]{13}[.])?[0-9a-f]{32}", "REGION"),
    // The columns of `list_regions` are as wide as the servers' names, and locality is left out.
    ("^ +(SERVER)", "$1"),
    ("^ -+ [|]", "- |"),
    (" +(0[.]0 )?[|]$", " |"),
    // The master's own entry in every descriptor.
    ("'hbase.store.file-tracker.impl' => 'DEFAULT'", ""),
    ("([{]), |, (, |[}])", "$1$2"),
    ("(, )?METADATA => [{][}]", ""),
    (", [{]TABLE_ATTRIBUTES => [{][}][}]", ""),
];

#[derive(Deserialize)]
struct Answer {
    statement: String,
    output: Vec<String>,
    refusal: Option<String>,
    /// After a `create` that stands alone: `get_splits` and `describe`.
    #[serde(default)]
    then: Vec<Answer>,
}

fn masked(line: &str) -> String {
    static PATTERNS: LazyLock<[Regex; MASKS.len()]> =
        LazyLock::new(|| MASKS.map(|mask| Regex::new(&format!("(?-u){}", mask.0)).unwrap()));
    let bytes = PATTERNS.iter().zip(MASKS).fold(Vec::from(line), |line, (pattern, mask)| {
        pattern.replace_all(&line, mask.1.as_bytes()).into()
    });
    String::from_utf8(bytes).unwrap()
}

/// How the simulator's answer differs from HBase's. Refusals and notices may have other words.
fn disagreement(shell: &mut Shell, hbase: &Answer) -> Option<String> {
    let mut output = String::new();
    match (shell.run(&hbase.statement, &mut output), &hbase.refusal) {
        (Err(_), Some(_)) => return None,
        (Err(error), None) => return Some(format!("only the simulator refuses: {error}")),
        (Ok(()), Some(reason)) => return Some(format!("only HBase refuses: {reason}")),
        (Ok(()), None) => {}
    }
    let is_notice = |line: &str| line.contains("argument ignored") || line.starts_with("Family '");
    if hbase.output.iter().any(|line| is_notice(line)) && !output.contains("note: ") {
        return Some("only HBase warns".into());
    }
    let theirs =
        hbase.output.iter().filter(|line| !is_notice(line) && *line != "Quota is disabled");
    let theirs: Vec<_> = theirs.filter(|line| !line.is_empty()).map(|line| masked(line)).collect();
    let mut is_note = false;
    let ours = output.lines().filter(|line| {
        is_note = line.starts_with("note: ") || is_note && line.starts_with("      ");
        !is_note && !line.is_empty()
    });
    let ours: Vec<_> = ours.map(masked).collect();
    if ours != theirs {
        return Some(format!("HBase:\n{}\nsimulator:\n{}", theirs.join("\n"), ours.join("\n")));
    }
    hbase.then.iter().find_map(|answer| disagreement(shell, answer))
}

fn known_difference(statement: &str) -> Option<&'static str> {
    let mut pieces = DIFFERENCES.iter().flat_map(|(_, pieces)| pieces.iter().copied());
    pieces.find(|piece| statement.ends_with(piece))
}

#[test]
fn statements_are_answered_as_by_hbases_shell() {
    let (mut surprises, mut seen) = (Vec::new(), Vec::new());
    for script in ["create", "create-printed", "rows", "changes", "admin"] {
        let (mut shell, mut alike, mut refused, mut unlike) = (Shell::default(), 0, 0, 0);
        for hbase in recording::<Answer>(&format!("shell/{script}")) {
            if script.starts_with("create") {
                shell = Shell::default();
            }
            if hbase.statement.starts_with("advance") {
                shell.run(&hbase.statement, &mut String::new()).unwrap();
            } else if let Some(how) = disagreement(&mut shell, &hbase) {
                unlike += 1;
                match known_difference(&hbase.statement) {
                    Some(piece) => seen.push(piece),
                    None => surprises.push(format!("> {}\n{how}", hbase.statement)),
                }
            } else {
                alike += 1;
                refused += usize::from(hbase.refusal.is_some());
            }
        }
        println!("shell/{script}: {alike} alike, of which {refused} refused; {unlike} differ");
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n\n"));
    for (reason, pieces) in DIFFERENCES {
        let stale = pieces.iter().find(|piece| !seen.contains(piece));
        assert_eq!(stale, None, "no longer differs: {reason}");
    }
}

#[test]
fn a_scenarios_create_makes_hbases_regions() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("create.toml");
    let all = ["shell/create", "shell/create-printed"].into_iter().flat_map(recording::<Answer>);
    let mut compared = 0;
    for Answer { statement, then, .. } in all {
        // A scenario finds its SPLITS_FILE beside itself.
        let is_apart = statement.contains("SPLITS_FILE") || known_difference(&statement).is_some();
        let Some(splits) = then.first().filter(|_| !is_apart) else { continue };
        let design = format!("[[design]]\nname = 'a'\nkey = 'k'\ncreate = '''\n{statement}\n'''");
        std::fs::write(&file, format!("[workload]\nwrites = 1\n{design}")).unwrap();
        let scenario = regionsim::scenario::load(&file, &[]).unwrap_or_else(|it| panic!("{it}"));
        let Splits::Keys(keys) = &scenario.plan.designs[0].tables[0].splits else { panic!() };
        let keys: Vec<_> = keys.iter().map(|key| to_string_binary(key)).collect();
        assert_eq!(keys, splits.output[1..], "{statement}");
        compared += 1;
    }
    println!("scenarios: {compared} `create` statements give the same regions");
    assert!(compared > 100);
}
