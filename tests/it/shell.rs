//! The shell against HBase's documented behaviour, and as a command.

use std::path::Path;

use assert_cmd::Command;
use regionsim::shell::{Console, Shell};

/// What the last line prints, after those before it have run.
fn last(script: &str) -> String {
    let (setup, line) = script.rsplit_once('\n').unwrap_or(("", script));
    let (mut shell, mut output) = (Shell::default(), String::new());
    shell.run(setup, &mut String::new()).unwrap_or_else(|error| panic!("{error}"));
    shell.run(line, &mut output).unwrap_or_else(|error| panic!("{error}"));
    output
}

/// The text after `value=` or `type=` in each line of that.
fn values(script: &str) -> Vec<String> {
    let output = last(script);
    output.lines().filter_map(|line| Some(line.rsplit_once('=')?.1.into())).collect()
}

fn regionsim(
    arguments: &[&str],
    script: impl Into<Vec<u8>>,
    folder: &Path,
) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_regionsim"));
    let output =
        command.arg("shell").args(arguments).current_dir(folder).write_stdin(script).output();
    let (output, text) = (output.unwrap(), |bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn cells_print_as_in_hbase() {
    let setup = r#"create 't', 'g', 'f'
        put 't', "r\xFF", 'g:a', 12, 1700000000000
        put 't', "r\xFF", 'f', 'a\b', 60000"#;
    let cells = [
        r"f: timestamp=1970-01-01T00:01, value=a\x5Cb",
        "g:a timestamp=2023-11-14T22:13:20, value=12",
    ];
    let got = format!("COLUMN  CELL\n {}\n {}\n1 row(s)\n", cells[0], cells[1]);
    assert_eq!(last(&format!("{setup}\nget 't', \"r\\xFF\"")), got);
    let scanned =
        "ROW  COLUMN+CELL\n r\\xFF column=g:a, timestamp=2023-11-14T22:13:20, value=12\n1 row(s)\n";
    assert_eq!(last(&format!("{setup}\nscan 't', COLUMNS => 'g'")), scanned);
}

#[test]
fn scans_keep_hbases_bounds() {
    let setup =
        "create 't', 'f', SPLITS => ['b', 'c']\n%w[a b b1 c d].each { |k| put 't', k, 'f:q', k }";
    for (options, rows) in [
        ("STARTROW => 'b', STOPROW => 'd'", "b b1 c"),
        ("STARTROW => 'c', STOPROW => 'a', REVERSED => true", "c b1 b"),
        ("REVERSED => true, LIMIT => 3", "d c b1"),
        ("STARTROW => 'b', ENDROW => 'b'", "b"),
        ("STARTROW => 'd', STOPROW => 'a'", ""),
        ("ROWPREFIXFILTER => 'b'", "b b1"),
    ] {
        assert_eq!(values(&format!("{setup}\nscan 't', {options}")).join(" "), rows, "{options}");
    }
}

#[test]
fn versions_and_deletes_follow_hbase() {
    let setup =
        "create 't', {NAME => 'f', VERSIONS => 2}\n(1..3).each { |n| put 't', 'r', 'f:q', n, n }";
    for (commands, versions) in [
        ("", "3 2"),
        // An excess version comes back until a flush has dropped it.
        ("delete 't', 'r', 'f:q'", "2 1"),
        ("flush 't'; delete 't', 'r', 'f:q'", "2"),
        ("delete 't', 'r', 'f:q', 2", "3 1"),
        ("deleteall 't', 'r', 'f:q', 2", "3"),
        ("deleteall 't', {ROWPREFIXFILTER => 'r'}", ""),
        // A marker hides a later put with an older timestamp, until a major compaction.
        ("deleteall 't', 'r'; put 't', 'r', 'f:q', 4, 4", ""),
        ("deleteall 't', 'r'; flush 't'; major_compact 't'; put 't', 'r', 'f:q', 4, 4", "4"),
        ("alter 't', NAME => 'f', VERSIONS => 1", "3"),
    ] {
        let script =
            format!("{setup}\n{commands}\nget 't', 'r', {{COLUMN => 'f:q', VERSIONS => 5}}");
        assert_eq!(values(&script).join(" "), versions, "{commands}");
    }
    assert_eq!(values(&format!("{setup}\nget 't', 'r', TIMERANGE => [1, 3]")), ["2"]);
}

#[test]
fn filters_choose_rows_and_cells() {
    let setup = "create 't', {NAME => 'f', VERSIONS => 2}, 'g'
        put 't', 'a1', 'f:x', 'old'; put 't', 'a1', 'f:x', 'One'; put 't', 'a1', 'g:y', 'two'
        put 't', 'a2', 'f:x', \"it's\"; put 't', 'b', 'g:y', 'four'";
    for (filter, cells) in [
        ("PrefixFilter('a')", "One two it's"),
        ("RowFilter(>, 'binary:a1')", "it's four"),
        ("RowFilter(<=, 'binaryprefix:a') AND FamilyFilter(!=, 'binary:g')", "One it's"),
        ("ValueFilter(=, 'substring:ON') OR ValueFilter(=, 'binary:it''s')", "One it's"),
        ("PrefixFilter('b') OR PrefixFilter('a') AND ColumnPrefixFilter('y')", "two four"),
        ("(PrefixFilter('b') OR PrefixFilter('a')) AND QualifierFilter(=, 'binary:x')", "One it's"),
        // The filter sees every version that the family keeps.
        ("ValueFilter(=, 'binary:old')", "old"),
        // A row without the column passes, unless the filter says otherwise.
        ("SingleColumnValueFilter('f', 'x', =, 'binary:One')", "One two four"),
        ("SingleColumnValueFilter('f', 'x', =, 'binary:old', true, true)", ""),
        ("SingleColumnValueFilter('f', 'x', =, 'binary:old', true, false)", "One two"),
        ("FirstKeyOnlyFilter()", "One it's four"),
        ("ValueFilter(=, 'binaryprefix:t') AND FirstKeyOnlyFilter()", "two"),
    ] {
        let script = format!("{setup}\nscan 't', FILTER => \"{filter}\"");
        assert_eq!(values(&script).join(" "), cells, "{filter}");
    }
    let keys = values(&format!(
        "{setup}\nscan 't', LIMIT => 1, FILTER => \"KeyOnlyFilter() AND ValueFilter(=, 'binary:four')\""
    ));
    assert_eq!(keys, [""]);
}

#[test]
fn cells_expire_with_the_clock() {
    let setup = "create 't', {NAME => 'f', TTL => 60}; put 't', 'r', 'f:q', 'v'";
    assert_eq!(last(&format!("{setup}; advance 59\ncount 't'")), "1 row(s)\n");
    assert_eq!(last(&format!("{setup}; advance 61\ncount 't'")), "0 row(s)\n");
}

#[test]
fn counters_are_eight_bytes() {
    let setup = "create 't', 'f'; incr 't', 'r', 'f:n'; incr 't', 'r', 'f:n', 255";
    assert_eq!(last(&format!("{setup}\nget_counter 't', 'r', 'f:n'")), "COUNTER VALUE = 256\n");
    assert_eq!(values(&format!("{setup}\nget 't', 'r'")), [r"\x00\x00\x00\x00\x00\x00\x01\x00"]);
    let appended = last("create 't', 'f'; put 't', 'r', 'f:q', 'a'\nappend 't', 'r', 'f:q', 'b'");
    assert_eq!(appended, "CURRENT VALUE = ab\n");
}

#[test]
fn tables_keep_or_lose_their_rows_as_they_should() {
    let setup =
        "create 't', 'a', 'b', SPLITS => ['m']; put 't', 'r', 'a:q', 1; put 't', 'r', 'b:q', 2";
    for (commands, cells, regions) in [
        ("disable 't'; crash 'rs1'; drain 'rs2'; advance '2h'; enable 't'", "1 2", 2),
        ("alter 't', {NAME => 'a', METHOD => 'delete'}, 'c'; put 't', 'r', 'c:q', 3", "2 3", 2),
        ("alter 't', 'delete' => 'a'; alter 't', 'a'", "2", 2),
        ("truncate_preserve 't'", "", 2),
        ("truncate 't'; advance '2h'", "", 1),
        ("disable 't'; drop 't'; advance '2h'; create 't', 'a'", "", 1),
    ] {
        assert_eq!(
            values(&format!("{setup}; {commands}\nscan 't'")).join(" "),
            cells,
            "{commands}"
        );
        let splits = last(&format!("{setup}; {commands}\nget_splits 't'"));
        assert!(splits.starts_with(&format!("Total number of splits = {regions}\n")), "{commands}");
    }
}

#[test]
fn a_description_reads_back() {
    let create = "create 't', {NAME => 'f', TTL => 90000, CONFIGURATION => {'a.b' => 'c'}}, MAX_FILESIZE => '1536MB'";
    let described = last(&format!("{create}\ndescribe 't'"));
    assert!(described.contains("MAX_FILESIZE => '1610612736 B (1GB 512MB)'"), "{described}");
    assert!(described.contains("TTL => '90000 SECONDS (1 DAY 1 HOUR)'"), "{described}");
    let family = described.lines().nth(3).unwrap();
    let again = last(&format!("create 't', {family}, MAX_FILESIZE => '1536MB'\ndescribe 't'"));
    assert_eq!(again, described);
}

#[test]
fn meta_holds_a_split_parent_until_the_janitor_has_run() {
    let setup = "create_namespace 'n'; create 'n:t', 'f'; split 'n:t', \"\\xFF\"";
    let scan = "scan 'hbase:meta', COLUMNS => 'info:state'";
    assert_eq!(values(&format!("{setup}\n{scan}")), ["CLOSED", "OPEN", "OPEN"]);
    assert_eq!(values(&format!("{setup}; advance '5m'\n{scan}")), ["OPEN", "OPEN"]);
    assert!(
        last(&format!("{setup}\nscan 'hbase:meta'")).contains(r"STARTKEY => '\xFF', ENDKEY => ''}")
    );
}

#[test]
fn the_client_learns_of_a_change_only_by_failing() {
    let setup = "restart SERVERS => 2; create 't', 'f'; explain on; get 't', 'r'";
    for (change, answer, reads_meta) in [
        ("", "cache: r1", false),
        ("split 't', 'k'", "NotServingRegionException", true),
        ("move 'r1'", "RegionMovedException", false),
        ("move 'r1'; advance '2m'", "NotServingRegionException", true),
        ("add_servers 1; move 'r1', 'rs3'; get 't', 'r'; crash 'rs3'", "rs3: no answer", true),
    ] {
        let told = last(&format!("{setup}; {change}\nget 't', 'r'"));
        assert!(
            told.contains(answer) && told.contains("hbase:meta: ") == reads_meta,
            "{change}: {told}"
        );
    }
}

#[test]
fn a_load_is_judged_alone_whatever_came_before() {
    let setup = "create 'other', 'f'; load 'other', 500, '{id}'; create 't', 'f', 'g'
        load 't', 500, '0{id}'; ['1', '2', '3'].each { |key| split 't', key; advance '2m' }; advance '5m'
        disable 'other'; balancer";
    let drawn =
        last(&format!("{setup}; load 't', 4000, '{{id % 4}}{{id}}', COLUMN => 'g:q'\nheatmap"));
    assert_eq!(drawn.matches(" 25% ").count(), 4, "{drawn}");
    assert!(drawn.contains("even; 4.0 of 4"), "{drawn}");
}

#[test]
fn an_interrupted_load_keeps_its_rows() {
    struct Impatient(f64);
    impl Console for Impatient {
        fn write(&mut self, _: &str) {}
        fn is_interrupted(&self) -> bool {
            self.0 >= 0.1
        }
        fn progress(&mut self, share: f64) {
            self.0 = share;
        }
    }
    let (mut shell, mut output) = (Shell::default(), String::new());
    shell
        .run("create 't', 'f'; load 't', 5000, '{id}'; truncate 't'", &mut Impatient(0.0))
        .unwrap();
    shell.run("heatmap; load 't', 1, '{id}'; count 't'", &mut output).unwrap();
    assert!(output.contains("hot;") && output.ends_with("501 row(s)\n"), "{output}");
}

#[test]
fn mistakes_are_named_and_pointed_at() {
    for (statement, message, culprit) in [
        ("scna 't'", "did you mean `scan`", "scna"),
        ("snapshot 't', 's'", "does not support `snapshot`", "snapshot"),
        ("t = get_table 't'", "`get_table` is Ruby", "get_table"),
        ("scan 'tt'", "unknown table", "'tt'"),
        ("scan 't', FILTER => 'PageFilter(1)'", "does not support `PageFilter`", "'PageFilter(1)'"),
        ("scan 't', FILTER => 'KeyOnlyFilter('", "needs `)` at its end", "'KeyOnlyFilter('"),
        ("scan 't', BATCH => 1", "does not support BATCH", "BATCH"),
        ("split 't', 'k'; split 't', 'k'", "starts at that key", "split"),
        ("load 't', 2000, '{id}'; split 't'; split 't', '11'", "advance '2m'", "split"),
        ("scan 't', LIMT => 1", "did you mean `LIMIT`", "LIMT"),
        ("scan 't', COLUMNS => 'f:q:toInt'", "`:toInt`", "'f:q:toInt'"),
        ("put 't', 'r', 'f:q', 'v', {TTL => 5}", "does not support TTL", "TTL"),
        ("put 't', 'r', 'g:q', 'v'", "unknown column family `g`", "'g:q'"),
        ("put 't', '', 'f:q', 'v'", "0 bytes long", "''"),
        ("put 't', 'r', 'f:q'", "wrong number of arguments", "put"),
        ("put 't', 'r', 'f:q', 1; incr 't', 'r', 'f:q'", "no counter", "'f:q'"),
        ("create 't', 'f'", "already exists", "'t'"),
        ("create 'n:t', 'f'", "create_namespace 'n'", "'n:t'"),
        ("drop 't'", "disable 't'", "'t'"),
        ("disable 't'; flush 't'", "is disabled", "'t'"),
        ("alter 't', 'delete' => 'f'", "no column family", "alter"),
        ("alter 't', SPLITS => ['a']", "does not support SPLITS", "['a']"),
        ("load 't', 10, '{md5(idd)}'", "unknown field `idd`", "idd"),
        ("load 't', 10**9, '{id}'", "the limit is 20,000,000", "10**9"),
        ("load 't', 10, '{1 / id}'", "write 0", "'{1 / id}'"),
        ("advance '99999d'", "the limit is 36,500", "'99999d'"),
        ("heatmap", "nothing has been loaded", "heatmap"),
        ("scan 't', {", "not finished", "{"),
    ] {
        let script = format!("create 't', 'f'\n\n{statement}");
        let error = Shell::default().run(&script, &mut String::new()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        let place = error.place.unwrap();
        assert_eq!((place.line, &place.text[place.span]), (3, culprit), "{statement}");
    }
}

#[test]
fn a_script_stops_at_its_first_error_unless_told_to_go_on() {
    let (script, here) = ("exists 't'\nlsit\nlist\n", Path::new("."));
    let (status, output, errors) = regionsim(&[], script, here);
    assert_eq!((status, output.as_str()), (2, "Table t does not exist\n"));
    assert!(errors.contains("input:2:1"), "{errors}");
    let (status, output, _) = regionsim(&["--keep-going"], script, here);
    assert!(status == 2 && output.ends_with("0 row(s)\n"), "{output}");
}

#[test]
fn a_script_may_be_saved_on_windows_with_its_prompts() {
    let script = "\u{FEFF}hbase(main):001:0> create 't',\r\nhbase(main):002:0* 'f'\r\n# note\r\nexit\r\nlsit";
    assert_eq!(regionsim(&[], script, Path::new(".")), (0, "Created table t\n".into(), "".into()));
}

#[test]
fn a_report_is_written_but_never_over_an_input() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("keys"), "5\n").unwrap();
    let script = "create 'other', 'f'; create 't', 'f', SPLITS_FILE => 'keys'; split 't', '7'
        load 't', 1000, '{id}'; report 'a.html'; report 'keys'";
    let (status, _, errors) = regionsim(&[], script, folder.path());
    assert!(status == 2 && errors.contains("is an input"), "{errors}");
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("a.html").contains("<title>A load into t"));
    assert_eq!(read("keys"), "5\n");
}

#[test]
fn a_scenario_leaves_its_rows_unless_it_was_sampled() {
    let folder = tempfile::tempdir().unwrap();
    let scenario =
        "[cluster]\ncapacity = true\n[workload]\nwrites = 300\n[[design]]\nkey = '{seq():03}'";
    std::fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let script = "split 't', '100'; advance '1d'; regions 't'; heatmap; count 't'";
    let (status, output, _) = regionsim(&["s.toml"], script, folder.path());
    assert!(status == 0 && output.ends_with("300 row(s)\n"), "{output}");
    let large = ["s.toml", "--set", "workload.writes=30000000"];
    let (status, output, errors) = regionsim(&large, script, folder.path());
    assert!(
        status == 2 && output.contains("'100'") && errors.contains("sampled"),
        "{output}{errors}"
    );
}
