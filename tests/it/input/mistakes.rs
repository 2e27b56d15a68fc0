//! Each mistake gets its file, line and column, its cause, a hint and status 2.

use super::Folder;

const DESIGN: &str = "[[design]]\nkey = '{seq()}'\n";

/// Each case is a scenario, the place blamed, and words of the message and of the hint.
fn check(folder: &Folder, cases: &[(&str, &str, &str, &str)]) {
    for (scenario, place, cause, hint) in cases {
        folder.write("s.toml", scenario.replace("DESIGN\n", DESIGN));
        let text = folder.refusal("keys s.toml");
        let (first, last) = (text.lines().next().unwrap(), text.lines().last().unwrap());
        assert!(text.contains(&format!("--> {place}\n")), "{scenario}\n{text}");
        assert!(first.contains(cause) && last.contains("help:") && last.contains(hint), "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn settings() {
    check(&Folder::with(&[]), &[
        ("[cluster]\nsevers = 4\nDESIGN\n", "s.toml:2:1", "unknown setting `severs`", "`servers`?"),
        ("[workload]\nservers = 4\nDESIGN\n", "s.toml:2:1", "unknown setting", "under cluster"),
        ("[workload]\nid = 'seq()'\nDESIGN\n", "s.toml:2:1", "unknown setting", "[workload.fields]"),
        ("[cluster]\nservers = 2.5\nDESIGN\n", "s.toml:2:11", "cannot be `2.5`", "whole number"),
        ("[cluster]\nservers = [4]\nDESIGN\n", "s.toml:2:11", "cannot take", "a number"),
        ("[cluster.config]\nhbase.hregion.max.filesze = 1\nDESIGN\n", "s.toml:2:19", "unknown HBase", "max.filesize"),
        ("[cluster.config]\n'hbase.hregion.max.filesize' = '1MB'\nDESIGN\n", "s.toml:1:1", "HBase refuses", "split_at"),
        ("[workload]\nduration = 7d\nDESIGN\n", "s.toml:2:12", "", "go in quotes"),
        ("[workload]\nwrites = 5\nduration = '1h'\nDESIGN\n", "s.toml:3:1", "with `writes`", "remove"),
        ("[workload]\nrate = 'max'\nDESIGN\n", "s.toml:2:8", "capacity", "[cluster]"),
        ("[[workload.read]]\nlast = '1h'\nDESIGN\n", "s.toml:2:1", "without `range`", "add `range`"),
        ("[[event]]\nat = '1s'\ndo = 'add_server 2'\nDESIGN\n", "s.toml:3:7", "unknown command", "`add_servers`?"),
        ("seed = 1\n", "s.toml:1:1", "no design", "[[design]]"),
        ("DESIGN\nname = 'a'\nDESIGN\nname = 'a'\n", "s.toml:6:8", "`a`", "name of its own"),
    ]);
}

#[test]
#[rustfmt::skip]
fn fields_and_keys() {
    check(&Folder::with(&[]), &[
        ("[workload.fields]\nuser = 'seq()'\n[[design]]\nkey = \"\\t{usr}\"\n", "s.toml:4:11", "unknown field `usr`", "`user`?"),
        ("[workload.fields]\nid = \"1 + unifrom(9)\"\nDESIGN\n", "s.toml:2:11", "`unifrom`", "`uniform`?"),
        ("[[design]]\nkey = \"a\\x80{seq()}\"\n", "s.toml:2:9", "C2 80", "single quotes"),
        ("[[design]]\nkey = '{alnum(20000)}{alnum(20000)}'\n", "s.toml:2:7", "40,000 bytes", "32,767"),
        ("[[design]]\nname = 'a'\n", "s.toml:1:1", "`key` is missing", "key ="),
    ]);
}

#[test]
#[rustfmt::skip]
fn split_keys() {
    check(&Folder::with(&[("twice.txt", "a\nb\na\n"), ("gap.txt", "a\n\nb\n")]), &[
        ("DESIGN\nsplits = [\n'a',\n'\\x61',\n]\n", "s.toml:5:1", "duplicate split key `a`", "remove"),
        ("DESIGN\nsplits = ['a', '']\n", "s.toml:3:16", "empty", "remove"),
        ("DESIGN\nsplits = ['a\\x8']\n", "s.toml:3:13", "two hex digits", "\\x0A"),
        ("DESIGN\nsplits = { file = 'twice.txt' }\n", "twice.txt:3:1", "duplicate", "remove"),
        ("DESIGN\nsplits = { file = 'gap.txt' }\n", "gap.txt:2:1", "empty", "remove"),
        ("DESIGN\nsplits = { algo = 'HexSplit', regions = 4 }\n", "s.toml:3:19", "algorithm", "HexStringSplit"),
        ("DESIGN\nsplits = { sample = 9, regions = 4, last = 'f' }\n", "s.toml:3:37", "with `sample`", "regions"),
        ("DESIGN\ncreate = '''\ncreate 't', 'f',\n  SPLITS => ['a', 'a']'''\n", "s.toml:5:19", "duplicate", "remove"),
    ]);
}

#[test]
#[rustfmt::skip]
fn data_files() {
    let files = [
        ("a.csv", "id,city\n1,Oslo\n\nx,Rome\n"),
        ("wide.csv", "id,city\n1,Paris, TX\n"),
        ("open.csv", "id,city\n1,\"Oslo\n2,Rome\n"),
        ("back.csv", "t\n2024-01-03\n2024-01-02\n2024-01-01\n"),
        ("site.xml", "<configuration>\n<property><name>hbase.balancer.period</name>\n<value>often</value></property></configuration>"),
        ("workload", "recordcount=9\nrequestdistribution=zipf\n"),
    ];
    let folder = Folder::with(&files);
    folder.write("latin.csv", b"id,city\n1,Z\xFCrich\n");
    check(&folder, &[
        ("[workload]\nfile = 'b.csv'\nDESIGN\n", "s.toml:2:8", "cannot read `b.csv`", "check the path"),
        ("[workload]\nfile = 'a.csv'\n[[design]]\nkey = '{id}{cty}'\n", "s.toml:4:13", "`cty`", "`city`?"),
        ("[workload]\nfile = 'a.csv'\n[[design]]\nkey = '{id % 4}'\n", "s.toml:4:7", "a.csv:4, column `id`", ""),
        ("[workload]\nfile = 'wide.csv'\n[[design]]\nkey = '{id}'\n", "wide.csv:2:1", "3 values", "double quotes"),
        ("[workload]\nfile = 'open.csv'\n[[design]]\nkey = '{id}'\n", "open.csv:2:1", "never closed", "close it"),
        ("[workload]\nfile = 'latin.csv'\nDESIGN\n", "latin.csv:2:4", "not UTF-8", "encoding ="),
        ("[workload]\nfile = 'back.csv'\ntime = 't'\nDESIGN\n", "s.toml:3:8", "back.csv:3: the rows are not in time order", "sort"),
        ("[cluster]\nsite = 'site.xml'\nDESIGN\n", "site.xml:3:1", "`often`", "90s"),
        ("[workload]\nycsb = 'workload'\nDESIGN\n", "workload:2:1", "`zipf`", "zipfian"),
    ]);
}

#[test]
#[rustfmt::skip]
fn limits() {
    check(&Folder::with(&[]), &[
        ("[cluster]\nservers = 10_001\nDESIGN\n", "s.toml:2:11", "10,000", "fewer servers"),
        ("DESIGN\nsplits = { algo = 'UniformSplit', regions = 1e9 }\n", "s.toml:3:45", "100,000", "fewer"),
        ("[workload]\nduration = '36000d'\nrate = 1e9\nDESIGN\n", "s.toml:2:12", "too many writes", "shorten"),
        ("[workload]\nwrites = 9\nrate = 1e-30\nDESIGN\n", "s.toml:2:10", "too many days", "raise the rate"),
        ("[workload]\nvalue_size = '11MB'\nDESIGN\n", "s.toml:2:14", "bytes in a value", "10 MiB"),
        ("[[workload.phase]]\nduration = '9d'\nrate = 1\nwave = 1\nperiod = '1s'\nDESIGN\n", "s.toml:1:1", "steps", "period"),
        ("[[event]]\nevery = '1ms'\ndo = 'balancer'\nDESIGN\n", "s.toml:2:9", "too many events", "every"),
        (&"DESIGN\n".repeat(101), "s.toml:201:1", "too many designs", "several scenarios"),
    ]);
}

#[test]
fn the_command_line() {
    let cases = [
        ("keys hotspt", "did you mean `hotspot`?"),
        ("keys hotspot --design salt", "did you mean `salted`?"),
        ("keys hotspot --set cluster.server=4", "did you mean `servers`?"),
        ("keys hotspot --set design.salted.key={ts}{devic}", "--set:1:24"),
        ("keys hotspot --set design.key={ts}", "design.NAME.key"),
        ("keys hotspot --set cluster.servers", "no `=`"),
        ("splits --algo HexStringSplit", "--regions"),
        ("splits --start z --end a --regions 5", "does not sort before"),
        ("splits --algo UniformSplit --regions 2 --table a'b", "cannot name a table"),
        ("examples flight", "did you mean `flights`?"),
    ];
    for (arguments, words) in cases {
        let text = Folder::with(&[]).refusal(arguments);
        assert!(text.contains(words), "{arguments}: {text}");
    }
}
