//! The settings of each case. A variant, such as `A1b`, changes only what it names.

use std::path::Path;

fn algo(name: &str, regions: u32) -> String {
    format!("splits = {{ algo = '{name}Split', regions = {regions} }}")
}

fn hex(regions: u32) -> String {
    algo("HexString", regions)
}

fn between(start: &str, end: &str, regions: u32) -> String {
    format!("splits = {{ start = '{start}', end = '{end}', regions = {regions} }}")
}

fn quoted(keys: impl IntoIterator<Item = String>) -> String {
    format!("['{}']", keys.into_iter().collect::<Vec<_>>().join("', '"))
}

/// Saves lines to a file of their own, and gives its path in quotes.
fn file(lines: impl IntoIterator<Item = String>) -> String {
    let file = tempfile::NamedTempFile::new_in(Path::new(env!("CARGO_TARGET_TMPDIR"))).unwrap();
    std::fs::write(&file, lines.into_iter().map(|line| line + "\n").collect::<String>()).unwrap();
    format!("'{}'", file.keep().unwrap().1.display())
}

fn event(at: &str, statement: &str) -> String {
    format!("[[event]]\nat = '{at}'\ndo = '{statement}'")
}

/// The lines of a case, for [`super::scenario`].
#[rustfmt::skip]
pub fn settings(name: &str) -> String {
    const MD5: &str = "key = '{md5(id)}'";
    const CAPACITY: &str = "capacity = { writes = 10_000, reads = 10_000 }";
    const WHOLE_SECONDS: &str = "ts = 'seq(1700000000000, 1000)'";
    const PACKAGE: &str = "org.apache.hadoop.hbase.regionserver";
    let of = settings;
    let escapes = |upper| quoted((1..16).map(|n| if upper { format!("\\x{n:02X}") } else { format!("\\x{n:02x}") }));
    let tenant = |splits: &str, policy: &str| format!(
        "create = \"create 't', 'f', {splits}MAX_FILESIZE => '8MB', MEMSTORE_FLUSHSIZE => '1MB', \
         METADATA => {{'KeyPrefixRegionSplitPolicy.prefix_length' => '4'}}{policy}\"");
    let prefix_policy = format!(", SPLIT_POLICY => '{PACKAGE}.KeyPrefixRegionSplitPolicy'");
    let ten_days = |more: &str| format!(
        "create = \"create 't', {{NAME => 'f', TTL => 864000}}, MAX_FILESIZE => '4GB', \
         SPLIT_POLICY => '{PACKAGE}.ConstantSizeRegionSplitPolicy'{more}\"");
    let days = ["20240101", "20240102", "20240103"];
    let five_a_day = days.iter().flat_map(|day| ["_", "_33", "_66", "_99", "_cc"].map(|tail| format!("{day}{tail}")));
    let dates = [(1, 3), (2, 3), (3, 4)].into_iter().flat_map(|(m, n)| (1..=n).map(move |d| format!("20240{m}0{d}")));
    let backfill = [CAPACITY, "rate = 'max'", "writes = 1_500_000", "day = '20240101 + seq(0, 1) / 500000'"].join("\n");
    let lines: &[&str] = match name {
        "A1a" => &["key = '{md5(id)[:16]}'", &between("0000000000000000", "ffffffffffffffff", 10)],
        "A1b" => &[&of("A1a"), &hex(10)],
        "A2a" => &["key = '{48000000 + id}'", &between("aaaaaaa", "zzzzzzz", 100)],
        "A2b" => &[&of("A2a"), &algo("DecimalString", 100)],
        "A2c" => &[&of("A2b"), "key = '{reverse(str(48000000 + id))}'"],
        "A3a" => &["servers = 4", "key = '{key}'", "writes =", &format!("keys = {}", file(dates)), "splits = ['202401', '202402', '202403']"],
        "A3b" => &[&of("A3a"), &hex(4)],
        "A3c" => &["servers = 4", "month = '202401 + seq(0, 1) / 25000'", "key = '{month}_{md5(id)}'", "splits = ['202402', '202403', '202404']"],
        "A4a" => &["servers = 9", r"key = '\x8A{id:011}'", r#"create = "create 't', 'f', SPLITS => ['0x8','0x9','0xa','0xb','0xc','0xd','0xe','0xf']""#],
        "A4b" => &[&of("A4a"), "create =", &format!("splits = {}", quoted((8..16).map(|n| format!("\\x{n:X}0"))))],
        "A5a" => &["servers = 16", "key = '{byte(id % 16)}{md5(id)}'", &format!("create = '''create 't', 'f', SPLITS => {}'''", escapes(false))],
        "A5b" => &[&of("A5a"), "create =", &format!("splits = {}", escapes(false))],
        "A5c" => &[&of("A5a"), &format!("create = '''create 't', 'f', SPLITS => {}'''", escapes(true))],
        "A6a" => &["key = 'user{fnv64(id)}'", &between("user000", "user999", 100)],
        "A6b" => &[&of("A6a"), &hex(100)],
        "A6c" => &[&of("A6a"), &format!("splits = {{ file = {} }}", file((1..=200).map(|i| format!("user{}", 1000 + i * 8999 / 200))))],
        "A7a" => &["servers = 5", MD5],
        "A7b" => &[&of("A7a"), "splits = ['3', '6', '9', 'd']"],
        "A7c" => &[&of("A7a"), &hex(5)],
        "A8a" => &["servers = 8", "key = '{short(hashcode(md5(id)) % 8)}{md5(id)}'", &format!("splits = {}", quoted((1..8).map(|n| format!("\\x00\\x0{n}"))))],
        "A8b" => &[&of("A8a"), "key = '{short(floor_mod(hashcode(md5(id)), 8))}{md5(id)}'"],
        "A9a" => &["servers = 4", "writes = 400_000", "period = 'seq(0, 1) / 50000'", "splits = ['1', '2', '3']", "key = '{crc32(period) % 4}_{period}_{id}'"],
        "A9b" => &[&of("A9a"), "key = '{crc32(id) % 4}_{period}_{id}'"],
        "A10a" => &["servers = 16", "ts = 'seq(1700000000000, 1)'", "key = '{ts % 4}_{ts}'", "splits = ['1', '2', '3']"],
        "A10b" => &[&of("A10a"), WHOLE_SECONDS],
        "A10c" => &[&of("A10a"), "split_at = '4MiB'", "writes = 2_000_000", "rate = 200"],
        "A11" => &[
            r#"ds = "concat('ds', str(seq(0, 1) / 10000))""#,
            r#"key = "{(hashcode(concat(ds, '|', str(id))) & 268435455) % 100:02}:{ds}|{id}""#,
            &format!("splits = {{ file = {} }}", file((1..100).map(|n| format!("{n:02}")))),
        ],
        "A12" => &["writes = 1_000_000", "k1 = 'seq(0, 1) % 1000'", "k2 = 'seq(0, 1) / 1000'", "key = '{long(k1)}{long(k2)}'", "phoenix_salt = 20"],
        "A13a" => &["servers = 5", "writes = 150_000", "day = '20240101 + seq(0, 1) / 50000'", "key = '{day}_{md5(id)}'", "splits = ['20240102', '20240103']"],
        "A13b" => &[&of("A13a"), &format!("splits = {}", quoted(five_a_day.skip(1)))],
        "A13c" => &[&of("A13a"), "splits = { sample = 1000, regions = 5 }"],
        "A14a" => &["servers = 16", "ts = 'seq(1700000000000, 1)'", &algo("Uniform", 16), "key = '{long(MAX_LONG - ts)}'"],
        "A14b" => &[&of("A14a"), "split_at = '16MiB'", "writes = 2_000_000", "rate = 500"],
        "A14c" => &[&of("A14a"), "key = '{long(reverse_bits(ts, 64))}'"],
        "A14d" => &[&of("A14c"), WHOLE_SECONDS],
        "A15" => &["split_at = '16MiB'", "writes = 24_000", "rate = 10", "value_size = '1000B'", "key = '{p}{md5(id)}'", r#"p = "weighted('AA', 0.45, 'AC', 0.1, 'AZ', 0.44, 'DZ', 0.01)""#],
        "A16a" => &["writes = 30_000", "rate = 10", "value_size = '1000B'", "key = 'acme{md5(id)}'", &tenant("SPLITS => ['acme'], ", &prefix_policy)],
        "A16b" => &[&of("A16a"), &tenant("", &prefix_policy)],
        "A16c" => &[&of("A16a"), &tenant("SPLITS => ['acme'], ", "")],
        "A17a" => &["writes = 10_000", "ms = '1700000000000 + seq(0, 1) / 4'", "n = 'seq(0, 1) % 4'", &hex(10), "key = '{md5(ms)}'"],
        "A17b" => &[&of("A17a"), "key = '{md5(ms)}_{n}'"],
        "A17c" => &[&of("A17a"), "column = '{n}'"],
        "A18a" => &["servers = 8", "row = 'min(1, uniform(5) / 2) * seq(1, 1)'", "key = '{md5(row)}'", &hex(16)],
        "A18b" => &[&of("A18a"), "servers = 16"],
        "A19a" => &["servers = 4", "key = '{p}{md5(id)}'", &hex(16), r#"p = "weighted('0', 0.2, '4', 0.2, '8', 0.2, 'c', 0.2, '', 0.2)""#],
        "A19b" => &[&of("A19a"), r#"p = "weighted('0', 0.2, '1', 0.2, '2', 0.2, '3', 0.2, '', 0.2)""#],
        "A20" => &["servers = 4", MD5, &hex(16), "[[design]]", "name = 'many'", MD5, &hex(256)],

        "B1a" => &[&of("A7a"), "value_size = '1000B'", "duration = '150s'"],
        "B1b" => &[&of("B1a"), "duration = '240s'"],
        "B1c" => &[&of("B1a"), "duration = '1h'"],
        "B2" => &[&of("A9a"), "period = 'now_s() / 900'", "duration = '30d'"],
        "B3a" => &[CAPACITY, "servers = 4", MD5, "rate = 25_000", "duration = '60s'"],
        "B3b" => &[&of("B3a"), "config = { 'hbase.hregion.memstore.block.multiplier' = '16' }"],
        "B3c" => &[&of("B3a"), &hex(4)],
        "B4a" => &[&of("A13a"), &backfill],
        "B4b" => &[&of("A13b"), &backfill],
        "B5a" => &[&of("A18a"), CAPACITY],
        "B5b" => &[&of("A18b"), CAPACITY],
        "B6a" => &["duration = '99d'", "rate = 12", "value_size = '1000B'", "key = '{long(id)}'", &ten_days("")],
        "B6b" => &[
            &of("B6a"),
            &ten_days(", NORMALIZATION_ENABLED => true"),
            "config = { 'hbase.normalizer.split.enabled' = 'false', 'hbase.normalizer.merge.min_region_size.mb' = '0' }",
        ],
        "B7a" => &[&of("A15"), "n = 'min(1, uniform(20) / 9) * (100000 + uniform(550000))'", "key = 'A{n}'", r#"create = "create 't', {NAME => 'f', VERSIONS => 1000000}""#],
        "B7b" => &[&of("B7a"), r#"create = "create 't', {NAME => 'f', VERSIONS => 1}""#],
        "B8a" => &["heap = '10GiB'", "duration = '12h'", "rate = 430", "value_size = '1000B'", MD5, &hex(20_000)],
        "B8b" => &[&of("B8a"), &hex(2_000)],
        "B9a" => &[&of("A19a"), "duration = '1h'", "rate = 100"],
        "B9b" => &[&of("B9a"), "config = { 'hbase.master.balancer.stochastic.writeRequestCost' = '500' }"],
        "B10a" => &["servers = 100", "duration = '1h'", "rate = 100", MD5, &hex(1_000), &event("600s", "add_servers 1")],
        "B10b" => &[&of("B10a"), &event("60s", "balance_switch false")],
        _ => panic!("no case is called {name}"),
    };
    lines.join("\n") + "\n"
}
