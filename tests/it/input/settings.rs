//! What each setting becomes in the plan.

use regionsim::base::units::{DAY, GIB, HOUR, MIB, SECOND};
use regionsim::cluster::{Admin, SplitPolicy};
use regionsim::key::to_string_binary;
use regionsim::scenario::parse;
use regionsim::sim::Plan;
use regionsim::workload::{Extent, Pick};

use super::{Folder, rowkeys};

const DESIGN: &str = "\n[[design]]\nkey = '{seq()}'\n";

fn plan(before: &str, after: &str) -> Plan {
    parse(&format!("{before}{DESIGN}{after}")).unwrap_or_else(|diagnostic| panic!("{diagnostic}"))
}

fn split_keys(table: &str) -> String {
    let plan = plan("", table);
    let keys = plan.designs[0].tables[0].split_keys(&plan.workload).unwrap();
    keys.iter().map(|key| to_string_binary(key)).collect::<Vec<_>>().join(" ")
}

#[test]
fn defaults() {
    let Plan { seed, workload, designs, .. } = plan("", "");
    assert_eq!((seed, workload.value_size, workload.start_ms), (1, 100, 1_704_067_200_000));
    assert_eq!((workload.writes, workload.span()), (1_000_000, 1_000 * SECOND));
    let cluster = &designs[0].cluster;
    assert_eq!((cluster.servers, cluster.heap, cluster.capacity.is_some()), (4, 32 * GIB, false));
    assert_eq!(designs[0].tables[0].descriptor.name, "t");
}

#[test]
fn every_way_to_split() {
    let cases = [
        (r"splits = ['\xff', 100, 'é']", r"100 \xC3\xA9 \xFF"),
        ("splits = { algo = 'HexStringSplit', regions = 3 }", "55555555 aaaaaaaa"),
        ("splits = { algo = 'DecimalStringSplit', regions = 2, first = '00', last = '49' }", "25"),
        ("splits = { start = 'a', end = 'z', regions = 5 }", "a i q z"),
        ("splits = { sample = 10, regions = 2 }", "5"),
        ("splits = { file = 'example-data/letters.txt' }", "aaaa bbbb cccc dddd"),
        (
            r#"create = "create 't', 'f', SPLITS_FILE => 'example-data/letters.txt'""#,
            "aaaa bbbb cccc dddd",
        ),
        (r"create = '''create 't', 'f', SPLITS => ['\x09', '\x0a']'''", r"\x09 x0a"),
        ("phoenix_salt = 4", r"\x01 \x02 \x03"),
        ("phoenix_salt = 4\nsplits = ['a']", "a"),
    ];
    for (table, keys) in cases {
        assert_eq!(split_keys(table), keys, "{table}");
    }
}

#[test]
fn a_create_statement_brings_its_traps_and_notes() {
    let create =
        r"create = '''create 'u', {NAME => 'd', COMPRESSION => 'LZ4'}, SPLITS => ['\x0a']'''";
    let Plan { designs, notes, .. } = plan("", create);
    assert!(designs[0].tables[0].traps[0].message.contains(r"`\x0a` as `x0a`"));
    assert!(notes[0].contains("LZ4"), "{notes:?}");
    assert_eq!(plan("[workload]\ncompression = 3", create).notes, [""; 0]);
}

#[test]
fn splits_beside_a_create_statement_keep_its_attributes() {
    let create = "create = \"create 't', {NAME => 'f', TTL => 60}, SPLITS => ['2', '10']\"";
    let both = format!("{create}\nsplits = ['b', 'c']");
    assert_eq!(split_keys(&both), "b c");
    let Plan { designs, notes, .. } = plan("", &both);
    assert_eq!(designs[0].tables[0].descriptor.families[0].ttl_seconds, Some(60));
    assert!(designs[0].tables[0].traps.is_empty());
    assert!(notes[0].contains("split by `splits`"), "{notes:?}");

    let folder = Folder::with(&[("s.toml", &format!("{DESIGN}splits = ['b']"))]);
    let plan = folder.load(&[&format!("design.1.{create}")]).unwrap();
    assert_eq!(plan.designs[0].tables[0].splits.regions(), 3);
}

#[test]
fn listed_keys_bring_the_traps_of_their_order_and_spelling() {
    let traps = |splits| plan("", splits).designs.remove(0).tables.remove(0).traps;
    assert!(traps("splits = [1, 2, 10]")[0].message.contains("`10` comes before `2`"));
    assert!(traps("splits = ['0x4', '0x8']")[0].message.contains("not a byte"));
    assert!(traps("splits = [1, 10, 2]").is_empty());
}

#[test]
fn a_design_overrides_the_cluster_which_overrides_split_at() {
    let cluster = "[cluster]\nsplit_at = '64KiB'\nconfig = { hbase.hstore.compaction.min = 5, 'hbase.balancer.period' = 60_000 }";
    let plan =
        plan(cluster, &format!("config = {{ 'hbase.hstore.compaction.min' = '7' }}{DESIGN}"));
    let [own, shared] = [0, 1].map(|design| &plan.designs[design].cluster.config);
    assert_eq!(
        (own.compaction_min, shared.compaction_min, own.balancer_period),
        (7, 5, 60 * SECOND)
    );
    assert_eq!((own.split_policy, own.flush_size), (SplitPolicy::ConstantSize, 8 * 1024));
}

#[test]
fn phases_run_once_unless_the_run_is_longer() {
    let phases = "[[workload.phase]]\nduration = '96s'\nrate = 0\nto = 200\n[[workload.phase]]\nduration = '4s'\nrate = 100";
    let once = plan(phases, "").workload;
    assert_eq!((once.writes, once.duration), (9_600 + 400, Some(100 * SECOND)));
    assert_eq!(plan(&format!("[workload]\nduration = '5m'\n{phases}"), "").workload.writes, 30_000);
    let wave = plan("[workload]\nrate = 10\nwave = 1", "").workload;
    assert_eq!((wave.writes, wave.duration), (864_000, Some(DAY)));
    assert!(wave.schedule.due_before(HOUR) < 1_000);
}

#[test]
fn max_is_all_that_the_servers_can_take() {
    for (capacity, seconds) in [("true", 1), ("{}", 1), ("{ writes = 10_000, flush = '1MB' }", 2)] {
        let plan = plan(
            &format!("[cluster]\ncapacity = {capacity}\n[workload]\nrate = 'max'\nwrites = 8e4"),
            "",
        );
        assert!(plan.workload.backfill);
        assert_eq!(plan.workload.span(), seconds * SECOND);
        let flush = plan.designs[0].cluster.capacity.as_ref().unwrap().flush;
        assert_eq!(flush == MIB, seconds == 2);
    }
}

#[test]
fn reads_indexes_and_events() {
    let plan = plan(
        "[workload.fields]\nkey = 'uniform(9)'\nts = 'now_ms()'\n\
         [[workload.read]]\nby = ['key']\nrange = 'ts'\nlatest = 10\npick = 'zipf'",
        "column = '{ts}'\nexpect = 'rows > 1'\n[[design.index]]\nname = 'by_key'\nkey = '{key}'\n\
         [[event]]\nat = '1m'\nevery = '2m'\ndo = 'add_servers 2; balancer'",
    );
    let (read, fields, design) = (&plan.workload.reads[0], &plan.workload.fields, &plan.designs[0]);
    assert_eq!((&read.by, read.pick), (&vec![fields.id("key").unwrap()], Pick::Zipf));
    assert_eq!(read.range, Some((fields.id("ts").unwrap(), Extent::Latest(10))));
    assert_eq!(
        (design.tables[1].descriptor.name.as_str(), design.expect[0].1.line),
        ("by_key", 12)
    );
    assert_eq!(design.column.as_ref().unwrap().template.text(), "{ts}");
    let events: Vec<_> =
        plan.events.iter().map(|event| (event.at, event.every, &event.admin)).collect();
    let (at, every) = (60 * SECOND, Some(120 * SECOND));
    assert_eq!(events, [(at, every, &Admin::AddServers(2)), (at, every, &Admin::Balance)]);
}

#[test]
fn removing_what_is_not_there_switches_nothing_on() {
    let plan = Folder::with(&[("s.toml", DESIGN)]).load(&["cluster.capacity.writes="]).unwrap();
    assert!(plan.designs[0].cluster.capacity.is_none());
}

#[test]
fn a_setting_typed_without_quotes_can_be_removed() {
    let cluster =
        "[cluster.config]\nhbase.hstore.compaction.min = 5\nhbase.hstore.compaction.max = 7";
    let folder = Folder::with(&[("s.toml", &format!("{cluster}{DESIGN}"))]);
    let plan = folder.load(&["cluster.config.hbase.hstore.compaction.min="]).unwrap();
    let config = &plan.designs[0].cluster.config;
    assert_eq!((config.compaction_min, config.compaction_max), (3, 7));
}

#[test]
fn overrides_reach_every_level() {
    let scenario =
        format!("[workload]\nduration = '1h'{DESIGN}name = 'v1.2'\ncreate = \"create 't', 'f'\"");
    let plan = Folder::with(&[("s.toml", &scenario)])
        .load(&[
            "cluster.servers = 20",
            "cluster.capacity.writes=7",
            "cluster.config.hbase.hregion.max.filesize=2GB",
            "cluster.config.hbase.hregion.max.filesize.jitter=0",
            "workload.writes=2",
            "workload.fields.id=seq(5, 1)",
            "design.v1.2.key={id}#",
            "design.v1.2.splits={ algo = 'UniformSplit', regions = 2 }",
            "design.1.splits.regions=4",
        ])
        .unwrap();
    let (design, cluster) = (&plan.designs[0], &plan.designs[0].cluster);
    assert_eq!((cluster.servers, cluster.capacity.as_ref().unwrap().writes), (20, 7.0));
    assert_eq!((cluster.config.max_filesize, cluster.config.max_filesize_jitter), (2 * GIB, 0.0));
    assert_eq!((rowkeys(&plan), plan.workload.duration), (vec!["5#".into(), "6#".into()], None));
    assert_eq!(design.tables[0].split_keys(&plan.workload).unwrap().len(), 3);
}
