use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::units::{GIB, MIB};
use crate::cluster::{Admin, Config, SplitPolicy, TableDescriptor};

fn create(text: &str) -> Result<Create, Fault> {
    Create::read(&Statement::parse(text)?)
}

fn keys_of(text: &str) -> Vec<Vec<u8>> {
    match create(text).unwrap().splits {
        CreateSplits::Keys(keys) => keys,
        CreateSplits::File(path) => panic!("{path:?}"),
    }
}

fn splits(list: &str) -> String {
    let keys = keys_of(&format!("create 't', 'f', SPLITS => {list}"));
    keys.iter().map(|key| crate::key::to_string_binary(key)).collect::<Vec<_>>().join(" ")
}

#[test]
fn ruby_decodes_a_key_before_hbase_does() {
    let cases = [
        (r"'\x80'", r"\x80", false),
        (r"'\\x80'", r"\x80", false),
        (r#""\\x80""#, r"\x80", false),
        (r"'\x0a'", "x0a", true),
        (r"'\xff'", "xff", true),
        (r#""\x0a""#, r"\x0A", false),
        (r#""\x7f""#, r"\x7F", false),
        (r#""\x80""#, r"\xFD", true),
        (r#""\xC3\xA9""#, r"\xE9", true),
        ("'中'", "-", true),
        (r#""\x80".b"#, r"\x80", false),
        ("200.chr", r"\xC8", false),
        (r##""a#{200.chr}""##, r"a\xC8", false),
    ];
    for (typed, key, is_trap) in cases {
        assert_eq!(splits(&format!("[{typed}]")), key, "{typed}");
        let traps = create(&format!("create 't', 'f', SPLITS => [{typed}]")).unwrap().traps;
        assert_eq!(traps.len(), usize::from(is_trap), "{typed}");
    }
}

#[test]
fn keys_can_be_computed() {
    let cases = [
        ("%w[b a  c]", "a b c"),
        ("(1..3).map { |i| \"#{i * 10}|\" }", "10| 20| 30|"),
        ("(1...3).map{|i| (i*64).to_s(16).rjust(4,'0')}", "0040 0080"),
        ("(1..2).map { |i| format('%02d_%X', i, 0x9 + i) }", "01_A 02_B"),
        ("(1..2).collect do |i|\n '%03d' % i\nend", "001 002"),
        ("1.upto(2).map(&:to_s)", "1 2"),
        ("(0..10**9).step(5 * 10**8).map { |i| i.to_s }", "0 1000000000 500000000"),
        ("('a'..'c').to_a + ('08'..'10').to_a", "08 09 10 a b c"),
        ("(1..2).map { |i| [i * 200].pack('n') }", r"\x00\xC8 \x01\x90"),
        ("[(-7 / 2).to_s, (-7 % 3).to_s, (2 ** 3 ** 2 - 010).to_s]", "-4 2 504"),
        ("[ # the first\n 'a',\n 'b',\n]", "a b"),
    ];
    for (list, keys) in cases {
        assert_eq!(splits(list), keys, "{list}");
    }
}

#[test]
fn the_ycsb_recipe_works_as_printed() {
    let keys = keys_of(
        "n_splits = 200 # 10 a server\ncreate 'usertable', 'family', \
         {SPLITS => (1..n_splits).map {|i| \"user#{1000+i*(9999-1000)/n_splits}\"}}",
    );
    assert_eq!(keys.len(), 200);
    assert_eq!(
        [&keys[0], &keys[1], &keys[198], &keys[199]],
        [b"user1044", b"user1089", b"user9954", b"user9999"]
    );
}

#[test]
fn attributes_take_the_forms_that_describe_prints() {
    let table = create(
        "create('ns:t', {NAME => 'd', VERSIONS => '3', TTL => '86400 SECONDS (1 DAY)', \
         BLOCKSIZE => '16384 B (16KB)', COMPRESSION => 'snappy', DATA_BLOCK_ENCODING => 'FAST_DIFF'}, \
         {NAME => 'e', TTL => '1 DAY 2 HOURS', BLOOMFILTER => 'NONE'}, MAX_FILESIZE => '1G 512M', \
         MEMSTORE_FLUSHSIZE => 64 * 1024 * 1024, DURABILITY => 'ASYNC_WAL', SPLIT_ENABLED => 'false', \
         SPLIT_POLICY => 'org.apache.hadoop.hbase.regionserver.KeyPrefixRegionSplitPolicy', \
         CONFIGURATION => {'hbase.hstore.compaction.ratio' => 1.5})",
    )
    .unwrap();
    assert_eq!(table.traps, []);
    let (table, families) = (&table.descriptor, &table.descriptor.families);
    assert_eq!((families[0].versions, families[0].ttl_seconds), (3, Some(86_400)));
    assert_eq!(
        (families[0].block_size, families[0].values["COMPRESSION"].as_str()),
        (Some(16_384), "SNAPPY")
    );
    assert_eq!((families[1].ttl_seconds, families[1].bloom_filter), (Some(93_600), false));
    let config = table.config(&Config::default()).unwrap();
    assert_eq!((config.max_filesize, config.flush_size), (GIB + 512 * MIB, 64 * MIB));
    assert_eq!((config.split_policy, config.compaction_ratio), (SplitPolicy::KeyPrefix, 1.5));
    assert!(!table.split_enabled);
}

#[test]
fn what_hbase_ignores_is_a_trap() {
    let cases = [
        ("NAME => 'f', SPLITS => ['a']", 0, "ignores SPLITS"),
        ("'f', TTL => 60", 0, "ignores TTL"),
        ("'f', SPLITS: ['a']", 0, "symbol"),
        (
            "'f', SPLITS => ['a'], NUMREGIONS => 9, SPLITALGO => 'UniformSplit'",
            1,
            "ignores NUMREGIONS",
        ),
        (
            "'f', {SPLITS => ['a']}, {NUMREGIONS => 9, SPLITALGO => 'UniformSplit'}",
            8,
            "ignores SPLITS",
        ),
        ("'f', SPLITS => ['1', '2', '10']", 3, "`10` comes before `2`"),
        ("'f', SPLITS => ['0x8', '0x9']", 2, "not a byte"),
        (r"'f', SPLITS => ['\x09', '\x0a', '\x0b']", 3, r"`\x0a` as `x0a`"),
    ];
    for (arguments, keys, words) in cases {
        let text = format!("create 't', {arguments}");
        let traps = create(&text).unwrap().traps;
        assert_eq!((keys_of(&text).len(), traps.len()), (keys, 1), "{text}");
        assert!(traps[0].message.contains(words), "{traps:?}");
    }
}

#[test]
fn a_refusal_points_at_its_cause() {
    let cases = [
        ("SPLITS => ['a', '']", "''", "empty"),
        ("SPLITS => ['a', 'b', \"a\"]", "\"a\"", "duplicate"),
        (r#"SPLITS => ["\x80", "\xC0"]"#, r#""\xC0""#, "duplicate"),
        ("SPLITS => [10]", "10", "not an integer"),
        ("SPLIT => ['a']", "SPLIT", "unknown attribute"),
        ("NUMREGIONS => 4", "NUMREGIONS => 4", "need each other"),
        ("NUMREGIONS => 1, SPLITALGO => 'UniformSplit'", "1", "2 regions"),
        ("NUMREGIONS => 4, SPLITALGO => 'uniformsplit'", "'uniformsplit'", "knows no"),
        ("MAX_FILESIZE => '1.5GB'", "'1.5GB'", "size"),
        ("SPLITS => ['a' 'b']", "'", "a comma"),
        ("SPLITS => [‘a’]", "‘", "a value"),
        ("SPLITS => ['a'].shuffle", "shuffle", "`shuffle` on an array"),
        ("SPLITS => [Bytes.toBytes(1)]", "toBytes", "`toBytes` on `Bytes`"),
        ("SPLITS => ['a'] if true", "if", "`if` is Ruby"),
        ("SPLITS => [(1 / 0).to_s]", "1 / 0", "no result"),
        ("SPLITS => (1..10**12).to_a", "(1..10**12).to_a", "too many"),
    ];
    for (arguments, blamed, words) in cases {
        let text = format!("create 't', 'f', {arguments}");
        let fault = create(&text).unwrap_err();
        assert!(fault.message.contains(words), "{text}: {fault:?}");
        assert_eq!(&text[fault.span.unwrap()], blamed, "{text}");
    }
}

#[test]
fn small_sizes_are_refused_unless_the_checks_are_off() {
    let check = |more| {
        let table = create(&format!("create 't', 'f', MAX_FILESIZE => '1MB'{more}")).unwrap();
        check_sizes(&table.descriptor, &Config::default())
    };
    assert!(check("").unwrap_err().hint.contains("2.0 MiB"));
    assert_eq!(check(", CONFIGURATION => {'hbase.table.sanity.checks' => false}"), Ok(()));
}

#[test]
fn a_splits_file_is_not_trimmed() {
    assert_eq!(
        splits_file("b \r\n#a\r\n\\x80\r\n\r\n").unwrap().keys,
        [&b"#a"[..], b"b ", b"\x80"]
    );
    assert!(splits_file("a\n  \nb").unwrap().traps[0].message.contains("blanks"));
    assert_eq!(splits_file("a\n\nb\n").unwrap_err().span, Some(2..2));
}

#[test]
fn knows_when_more_is_to_come() {
    for text in [
        "create 't',",
        "create 't', {NAME =>\n",
        "put 't', 'a",
        "x = [1,\n2",
        "list \\\n",
        "3.times do |i|\n",
    ] {
        assert!(is_incomplete(text), "{text}");
    }
    for text in
        ["", "list", "create 't', 'f' # and so,", "create 't' 'f'", "list \\\n 't'", "put ]"]
    {
        assert!(!is_incomplete(text), "{text}");
    }
}

#[test]
fn loops_give_a_command_a_turn_and_variables_last() {
    let mut variables = Variables::default();
    assert_eq!(variables.parse("name = 't'"), Ok(Vec::new()));
    let script = "for i in 'a'..'b' do 2.times { |j| put name, \"#{i}#{j}\" } end; list";
    let shown = |statement: &Statement| {
        let arguments = statement.arguments.iter().map(|value| value.text().unwrap());
        [statement.command.clone()].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")
    };
    let commands: Vec<String> = variables.parse(script).unwrap().iter().map(shown).collect();
    assert_eq!(commands, ["put t a0", "put t a1", "put t b0", "put t b1", "list"]);
}

#[test]
fn depth_and_size_are_bounded() {
    let deep = [
        format!("x {}", "[".repeat(9_999)),
        format!("x 1{}", "+1".repeat(9_999)),
        "a=".repeat(9_999),
    ];
    for text in deep.iter().map(String::as_str).chain(["a = 'x' * 9999; 99.times { a = [a, a] }"]) {
        assert!(Statement::parse(text).unwrap_err().message.contains("too many"));
    }
}

#[test]
fn admin_statements_become_requests() {
    let read = |text| admin(&Statement::parse(text)?);
    let split = Admin::Split { target: b"t".into(), point: Some(b"\x80".into()) };
    assert_eq!(read(r#"split 't', "\x80""#), Ok(split));
    assert_eq!(
        read("merge_region ['#1', '#2'], true"),
        Ok(Admin::Merge(vec![b"#1".into(), b"#2".into()]))
    );
    assert_eq!(read("balance_switch false"), Ok(Admin::BalanceSwitch(false)));
    assert_eq!(read("add_servers 4"), Ok(Admin::AddServers(4)));
    assert_eq!(read("crash 'rs2'"), Ok(Admin::Crash("rs2".into())));
    assert_eq!(read("add_server 4").unwrap_err().hint, "did you mean `add_servers`?");
    assert!(read("flush").unwrap_err().hint.contains("flush 't'"));
}

#[test]
fn java_escapes_quotes_and_backslashes() {
    let java = java_splits(&[b"\"\\u\x80".into()]);
    assert!(java.contains(r#"Bytes.toBytesBinary("\\x22\\x5Cu\\x80"),"#), "{java}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_keys_survive_the_statement(
        keys in prop::collection::btree_set(prop::collection::vec(any::<u8>(), 1..40), 0..8),
    ) {
        let keys = Vec::from_iter(keys);
        prop_assert_eq!(keys_of(&create_table(&TableDescriptor::new("t"), &keys)), keys);
    }

    #[test]
    fn any_fault_lies_within_the_text(
        text in r#"(create |x ?=|[-+*/%.,;|#(){}'"\[\]\\ \n]|=>|\.\.|[0-9é]|%w|\.map|\.chr|do|end|#\{){0,24}"#,
    ) {
        if let Err(fault) = Variables::default().parse(&text) {
            prop_assert!(fault.span.is_some_and(|span| span.start <= text.len()));
        }
    }
}
