//! Values, against what Java, Phoenix, OpenTSDB and YCSB give.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regionsim::expr::{Columns, Fields, parse_millis};

use super::{NOW_MS, fields, fields_over, keys, keys_of, records, template};

fn check(cases: &[(&str, &str)]) {
    let fields = fields(&[("ts", "now_ms()"), ("id", "seq()")]);
    for (text, key) in cases {
        assert_eq!(keys(text, &fields, 1), [*key], "{text}");
    }
}

#[test]
fn md5_of_many_values_of_mixed_lengths_is_that_of_each_alone() {
    let fields = fields(&[("text", "concat(alnum(200), '-')")]);
    let mixed: Vec<String> = keys("{text}", &fields, 2_000);
    let mixed: Vec<&str> = (0..).zip(&mixed).map(|(at, text)| &text[..at * at % 201]).collect();
    let digests = keys("{md5(value)}", &fields_over(&[], &[("value", &mixed)]), 2_000);
    for (value, digest) in mixed.iter().zip(digests) {
        assert_eq!(digest, const_hex::encode(<md5::Md5 as md5::Digest>::digest(value)), "{value}");
    }
}

#[test]
fn worked_keys() {
    check(&[
        ("{sha1(101)}", "dbc0f004854457f59fb16ab863a3a1722cef553f"),
        ("{reverse(13873339063)}", "36093337831"),
        ("{99999999 - 20211111}", "79788888"),
        ("{md5('user1')[:8]} {md5(1)[:8]} {md5(long(1))[:8]}", "24c9e15e c4ca4238 fa5ad9a8"),
        ("{md5(id)}", "cfcd208495d565ef66e7dff9f98764da"),
        ("{md5(id)[1:4]} {md5(id)[-3:]} {md5(id)[3:][:2]}", "fcd 4da d2"),
        ("{sha256('abc')[:16]}", "ba7816bf8f01cfea"),
        (
            "{crc32(123456789):x} {murmur3('hello')} {murmur3('foo')}",
            "cbf43926 613153351 -156908512",
        ),
        ("{hex(long(ts))} {hex(long(MAX_LONG - ts))}", "0000018bcfe56800 7ffffe74301a97ff"),
        ("{MAX_LONG - ts}", "9223370336854775807"),
        ("user{fnv64(id)}", "user6284781860667377211"),
        ("{fnv64(1)} {fnv64(2)}", "8517097267634966620 1820151046732198393"),
        ("{fnv64(0) % 1001} {fnv64(1) % 1001}", "144 610"),
        ("{hex(int(now_s() - now_s() % 3600))}", "6553ede0"),
    ]);
}

#[test]
fn java_hashes() {
    check(&[
        ("{hashcode('user1')} {hashcode('user12345')}", "111578566 295025480"),
        ("{hashcode('device-12345')} {hashcode('polygenelubricants')}", "-2079811076 -2147483648"),
        ("{hashcode(ts)} {hashcode(-1)} {hashcode('é😀')}", "-807048821 0 1996812"),
        ("{bytes_hash('a')} {bytes_hash('abc')} {bytes_hash('user12345')}", "128 126145 98511975"),
        ("{bytes_hash(long(1 ^ MIN_LONG))}", "-1548877950"),
        ("{bytes_hash(long(200 ^ MIN_LONG))}", "-1548878007"),
        ("{bytes_hash(concat(be(1, 3), be(1, 3), be(1, 3)))}", "691019968"),
        ("{abs(bytes_hash(concat(be(1, 3), be(1, 3), be(200, 3))) % 20)}", "11"),
    ]);
}

#[test]
fn the_five_ways_to_make_a_bucket() {
    let fields =
        fields_over(&[("h", "hashcode(s)")], &[("s", &["device-12345", "polygenelubricants"])]);
    let text = "{h % 10} {signed(int(abs(h))) % 10} {abs(h % 10)} {(h & 0x7fffffff) % 10} {floor_mod(h, 10)}";
    assert_eq!(keys(text, &fields, 2), ["-6 6 6 2 4", "-8 -8 8 0 2"]);
}

#[test]
fn phoenix_salts() {
    let fields = fields(&[]);
    for (text, of_16, of_10) in [
        ("a", 0, 8),
        ("abc", 1, 5),
        ("user{12345}", 7, 5),
        ("{long(1 ^ MIN_LONG)}", 14, 0),
        ("{long(200 ^ MIN_LONG)}", 7, 7),
    ] {
        for (buckets, salt) in [(16, of_16), (10, of_10)] {
            let salted = template(text, &fields).with_phoenix_salt(buckets);
            let expected = format!("\\x{salt:02X}{}", keys(text, &fields, 1)[0]);
            assert_eq!(keys_of(&salted, &fields, &records(1)), [expected]);
        }
    }
}

#[test]
fn salts_fill_their_buckets_as_the_real_bytes_do() {
    let fields = fields(&[("id", "seq(0, 1)"), ("ms", "seq(1700000000000, 1000)")]);
    let buckets = |text: &str| {
        let mut counts = BTreeMap::new();
        keys(text, &fields, 100_000)
            .into_iter()
            .for_each(|key| *counts.entry(key).or_insert(0) += 1);
        counts
    };
    let signed = buckets("{short(hashcode(md5(id)) % 8)}");
    let negative = signed.iter().filter(|(salt, _)| salt.starts_with(r"\xFF"));
    assert_eq!(negative.map(|(_, count)| count).sum::<u32>(), 43_737);
    assert_eq!(buckets("{abs(bytes_hash(str(100000000 + id)[1:]) % 31)}").len(), 10);
    let phoenix = buckets("{abs(bytes_hash(long(ms ^ MIN_LONG)) % 10)}");
    assert_eq!((phoenix.len(), (phoenix.values().max().unwrap() + 50) / 100), (8, 188));
}

#[test]
fn java_literals_and_precedence() {
    check(&[
        ("{1 + 2 * 3} {(1 + 2) * 3} {10 - 3 - 2} {1 << 2 + 1} {6 & 3 | 8 ^ 1}", "7 9 5 8 11"),
        ("{-7 / 2} {-7 % 2} {7 % -2} {floor_mod(7, -2)} {- -3} {~5}", "-3 -1 1 -1 3 -6"),
        (
            "{MAX_LONG + 1} {MIN_LONG / -1 - MIN_LONG} {abs(MIN_LONG) >> 63}",
            "-9223372036854775808 0 -1",
        ),
        ("{-1 >>> 60} {-16 >> 2} {1 << 65} {1 << -1 >>> 63}", "15 -4 2 1"),
        ("{0xFF} {0b101} {010} {1_000L} {0xFFFFFFFFFFFFFFFFL}", "255 5 8 1000 -1"),
        ("{-9223372036854775808 - MIN_LONG}", "0"),
    ]);
}

#[test]
fn templates_and_formats() {
    check(&[
        (r"\x8a\x8A{{a}}\\{ id :03}", r"\x8A\x8A{a}\x5C000"),
        ("{-5:05} {123456:03} {-1:02x} {171:04X} {7:3}", "-0005 123456 ffffffffffffffff 00AB   7"),
        ("{'ab':<4}|{'ab':>4}|{'ab':_<4}|{12:0>4}|{'é':<2}|", r"ab  |  ab|ab__|0012|\xC3\xA9 |"),
        ("{byte(id + 65):>2}{be(id + 0x414243, 2)}{int(id - 2)}", r" ABC\xFF\xFF\xFF\xFE"),
        ("{'abcdef'[1:3]:>3}{'a:}'}", " bca:}"),
        (r"{concat('a', 1, '\xFF')} {len('é😀')} {len(long(1))}", r"a1\xFF 3 8"),
        ("{hex('aé😀'[1:3])} {hex(reverse('aé'))} {upper('straße')}", "c3a93f c3a961 STRASSE"),
        ("{signed(short(-2))} {unsigned(short(-2))} {reverse_bits(-2, 4)}", "-2 65534 7"),
    ]);
}

#[test]
fn dates_are_written_by_java_patterns() {
    check(&[
        ("{date(ts, 'yyyy-MM-dd HH:mm:ss.SSS')}", "2023-11-14 22:13:20.000"),
        ("{date(ts, \"yy'y'\")}", "23y"),
        ("{date(ts, 'M/d h a EEE EEEE MMM MMMM')}", "11/14 10 PM Tue Tuesday Nov November"),
        ("{date(-1, 'yyyyDDD HHmmssSSS')}", "1969365 235959999"),
        ("{date('2024-12-30', 'YYYY-ww')}", "2025-01"),
    ]);
    let fields = fields(&[("t", "seq(999, 1)")]);
    assert_eq!(keys("{date(t, 's')} {date(t, 'SSS')}", &fields, 3), ["0 999", "1 000", "1 001"]);
}

#[test]
fn dates_are_read_as_people_write_them() {
    const DAY: i64 = 1_357_084_800_000;
    const FIVE: i64 = DAY + 5 * 3_600_000;
    for (text, ms) in [
        ("2013-01-02", DAY),
        ("20130102", DAY),
        ("2 Jan 2013", DAY),
        ("02-JAN-2013", DAY),
        ("January 2, 2013", DAY),
        ("02.01.2013", DAY),
        ("13/01/2013", DAY + 11 * 86_400_000),
        ("1/13/2013", DAY + 11 * 86_400_000),
        ("01/01/2013", DAY - 86_400_000),
        (" 2013-01-02 05:00:00 ", FIVE),
        ("2013-01-02T05:00:00Z", FIVE),
        ("2013-01-02t05:00:00.25z", FIVE + 250),
        ("2013-01-02T05:00:00,123456789", FIVE + 123),
        ("2013-01-02T10:30:00+05:30", FIVE),
        ("2013-01-02 00:00:00 -0500", FIVE),
        ("2013-01-02 06:00:00+01", FIVE),
        ("2013-01-02 05:00:00 UTC", FIVE),
        ("2013/01/02 05:00", FIVE),
        ("2013/1/2 5:00 AM", FIVE),
        ("2013/1/2 12:00 am", DAY),
        ("2013/1/2 12:00:00 PM", DAY + 12 * 3_600_000),
        ("20130102T050000Z", FIVE),
        ("20130102050000", FIVE),
        ("Wed, 02 Jan 2013 05:00:00 GMT", FIVE),
        ("02/Jan/2013:05:00:00 +0000", FIVE),
        ("1700000000000", NOW_MS),
    ] {
        assert_eq!(parse_millis(text, None), Ok(ms), "{text}");
    }
    for (text, pattern) in [("01/02/13 5", "MM/dd/yy H"), ("2013010205", "yyyyMMddHH")] {
        assert_eq!(parse_millis(text, Some(pattern)), Ok(FIVE), "{text}");
    }
    for text in
        ["01/02/2024", "1700000000", "2013-02-30", "2013-01-02 25:00", "2013-01-02 5:00 EST", ""]
    {
        assert!(parse_millis(text, None).is_err(), "{text}");
    }
    assert!(parse_millis("01/02/2024", None).unwrap_err().hint.contains("give a pattern"));
}

#[test]
fn columns_are_text_until_a_number_or_a_time_is_needed() {
    let fields = fields_over(
        &[("day", "date(day, 'yyyyMMdd')")],
        &[
            ("ID", &["007", " 5.0 "]),
            ("dep time", &["517", "33"]),
            ("Day", &["2013-01-02 05:00", "1700000000000"]),
        ],
    );
    assert_eq!(
        keys("{id}|{Id + 1}|{`DEP TIME`:04}|{day}", &fields, 3),
        ["007|8|0517|20130102", " 5.0 |6|0033|20231114", "007|8|0517|20130102"]
    );
}

#[test]
fn a_file_of_keys_is_bytes() {
    let values = vec![[b"\xC3\xA9z"].into_iter().collect()];
    let columns = Columns { names: vec!["key".into()], values, binary: true, dated: None };
    let fields = Fields::compile(&[], columns, 1).unwrap();
    assert_eq!(keys("{reverse(key)} {key[:1]}", &fields, 1), [r"z\xA9\xC3 \xC3"]);
}

/// Longs of every length, and the extremes.
fn long() -> impl Strategy<Value = i64> {
    let any_length = (any::<i64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift);
    let round = (0..19u32, -1..2i64).prop_map(|(power, off)| 10i64.pow(power) + off);
    let binary = (0..63u32, -1..2i64).prop_map(|(power, off)| (1 << power) + off);
    prop_oneof![4 => any_length, 1 => round, 1 => binary, 1 => Just(i64::MIN), 1 => Just(i64::MAX)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_quick_paths_agree_with_plain_arithmetic(x in long(), n in long(), width in 0..24usize) {
        let n = if n == 0 { 1 } else { n };
        let fields = fields(&[("x", &format!("seq({x}, 1)"))]);
        let text = format!("{{x:0{width}}} {{x:0{width}x}} {{x / {n}}} {{x % {n}}} {{floor_mod(x, {n})}}");
        let floor = (i128::from(x) % i128::from(n) + i128::from(n)) % i128::from(n);
        let expected =
            format!("{x:0width$} {x:0width$x} {} {} {floor}", x.wrapping_div(n), x.wrapping_rem(n));
        prop_assert_eq!(keys(&text, &fields, 1), [expected]);
    }
}
