//! `keys`, `splits`, `examples`, `schema` and `completions`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use regionsim::scenario::EXAMPLES;

use super::Folder;

#[test]
fn keys_shows_fields_bytes_and_placement() {
    let folder = Folder::with(&[]);
    let table = folder.stdout("keys sha1-keys --design sha1 -n 1");
    let row =
        "0      101  dbc0f004854457f59fb16ab863a3a1722cef553f  #7 ['c0000000', 'e0000000')  rs";
    assert!(table.lines().last().unwrap().starts_with(row), "{table}");
    assert_eq!(folder.stdout("keys reversed-phone --design reversed --raw -n 1"), "36093337831\n");
    assert!(
        folder.stdout("keys reversed-date --design newest-first --raw").starts_with("79788888_")
    );
    assert_eq!(folder.stdout("keys flights --raw -n 999999").lines().count(), 18_226);
    assert_ne!(folder.stdout("keys hotspot --seed 2"), folder.stdout("keys hotspot"));
}

#[test]
fn splits_from_each_source_in_each_format() {
    let own = "[[design]]\nkey = 'a'\ncreate = \"create 't', 'f', 'g', SPLITS_FILE => 'old'\"";
    let folder = Folder::with(&[("keys", "d\nb\n\\x80\na\n"), ("own.toml", own), ("old", "5\n")]);
    let cases = [
        ("own.toml --format shell", "create 't', 'f', 'g', SPLITS => ['5']\n"),
        ("--algo HexStringSplit --regions 3", "55555555\naaaaaaaa\n"),
        ("--algo decimalstringsplit --regions 2 --first 10 --last 29", "20\n"),
        ("--start a --end zz --regions 4", "a\nm\\xBD\nzz\n"),
        (
            "--keys keys --regions 4 --format shell --table u",
            "create 'u', 'f', SPLITS => ['b', 'd', '\\x80']\n",
        ),
        (
            "--keys keys --regions 2 --format java",
            "byte[][] splits = {\n    Bytes.toBytesBinary(\"d\"),\n};\n",
        ),
        ("pre-splits --design file", "aaaa\nbbbb\ncccc\ndddd\n"),
        (
            "reversed-phone --design as-dialled --set workload.writes=10 --regions 2",
            "13873339068\n",
        ),
    ];
    for (arguments, expected) in cases {
        assert_eq!(folder.stdout(&format!("splits {arguments}")), expected, "{arguments}");
    }
}

#[test]
fn keys_and_splits_of_an_index() {
    let scenario = "[[design]]\nkey = '{seq()}'\n[[design.index]]\nname = 'i'\nkey = 'x{seq()}'\nsplits = ['x5']";
    let folder = Folder::with(&[("s.toml", scenario)]);
    assert_eq!(folder.stdout("keys s.toml --index i --raw -n 2"), "x0\nx1\n");
    assert!(folder.stdout("keys s.toml --index i").contains("#2 ['x5', '')"));
    let create = folder.stdout("splits s.toml --index i --format shell");
    assert_eq!(create, "create 'i', 'f', SPLITS => ['x5']\n");
    assert!(folder.refusal("splits s.toml --index j").contains("unknown index `j`"));
}

#[test]
fn every_scenario_is_built_in_and_its_copy_loads_anywhere() {
    let on_disk = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/sim-scenarios")).unwrap();
    let is_scenario =
        |entry: &std::fs::DirEntry| entry.path().extension().is_some_and(|it| it == "toml");
    assert_eq!(on_disk.flatten().filter(is_scenario).count(), EXAMPLES.len());
    let folder = Folder::with(&[]);
    let list = folder.stdout("examples");
    for example in EXAMPLES {
        folder.write("s.toml", folder.stdout(&format!("examples {}", example.name)));
        assert!(list.contains(&folder.load(&[]).unwrap().title), "{}", example.name);
    }
}

#[test]
fn every_example_runs_and_none_fails_an_expectation() {
    let folder = Folder::with(&[]);
    for example in EXAMPLES {
        let designs = regionsim::scenario::parse(example.text).unwrap().designs;
        assert!(designs.iter().all(|design| !design.expect.is_empty()), "{}", example.name);
        // Its first hour shows the same, in a fraction of the time.
        let shorter =
            if example.name == "production-month" { " --set workload.duration=1h" } else { "" };
        let report = folder.stdout(&format!("run {}{shorter}", example.name));
        assert!(designs.iter().all(|design| report.contains(&design.name)), "{report}");
    }
}

#[test]
fn schemas_and_completions_print() {
    let folder = Folder::with(&[]);
    for (subject, property) in [("scenario", "workload"), ("results", "designs")] {
        let schema: serde_json::Value =
            serde_json::from_str(&folder.stdout(&format!("schema {subject}"))).unwrap();
        assert!(schema["properties"][property].is_object(), "{subject}");
    }
    assert!(folder.stdout("completions bash").contains("--regions"));
}

fn endless_keys() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_regionsim"));
    command.args(["keys", "production-month", "-n", "500000000000"]).stderr(Stdio::piped());
    command
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = endless_keys().stdout(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().take(3).count(), 3);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = endless_keys().stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}
