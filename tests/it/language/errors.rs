//! Bad input is refused, at the right character, and never panics.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regionsim::base::Fault;
use regionsim::expr::{
    Columns, Evaluator, Fields, Function, MAX_DEPTH, Operator, SOURCES, Template, parse_millis,
};
use regionsim::key::KeyBatch;

use super::{fields, fields_over, keys, owned, records, template};

fn said(fault: &Fault) -> String {
    format!("{}; {}", fault.message, fault.hint)
}

#[test]
fn faults_point_at_their_cause() {
    let fields = fields_over(&[("device", "uniform(9)"), ("zero", "0")], &[("dep time", &["1"])]);
    for (text, culprit, words) in [
        ("é{devcie}", "devcie", "did you mean `device`?"),
        ("{dep_time}", "dep_time", "backticks"),
        ("{crc(device)}", "crc", "did you mean `crc32`?"),
        ("{now_ms}", "now_ms", "now_ms()"),
        ("{1 + md5(1, 2)}", "md5(1, 2)", "write md5(x)"),
        ("{weighted('a', 1, 'b')}", "weighted('a', 1, 'b')", "3 arguments"),
        ("{weighted('a', 1 / 3)}", "1 / 3", "plain number"),
        ("{uniform(0)}", "0", "use 1 or more"),
        ("{uniform(device)}", "device", "constant"),
        ("{hotspot(10, 11, 0.5)}", "11", "use 1 to 10"),
        ("{hotspot(10, 2, 80)}", "80", "from 0 to 1"),
        ("{be(device, 9)}", "9", "use 1 to 8"),
        ("{device % 0}", "0", "division by zero"),
        ("{floor_mod(device, zero)}", "zero", "division by zero"),
        ("{long(device) % 4}", "long(device)", "is bytes"),
        ("{hashcode(long(device))}", "hashcode(long(device))", "bytes_hash"),
        ("{'user' + device}", "'user'", "concat"),
        ("{md5(device) % 16}", "md5(device)", "crc32"),
        ("{device * 1.5}", "1.5", "not a Java long"),
        ("{9223372036854775808}", "9223372036854775808", "not a Java long"),
        ("{09}", "09", "octal"),
        ("{device.hashCode()}", ".", "no methods"),
        ("{md5(device)[4]}", "]", "a slice is"),
        ("{md5(device)[4:4]}", "4", "always empty"),
        ("{date(device, 'YYYYMMdd')}", "'YYYYMMdd'", "write yyyy"),
        ("{date(device, 'yyyymmdd')}", "'yyyymmdd'", "write MM"),
        ("{date(device, 'yyyymmddHH')}", "'yyyymmddHH'", "write MM"),
        ("{date(device, '%Y%m%d')}", "'%Y%m%d'", "strftime"),
        ("{date(device, '%F %b')}", "'%F %b'", "strftime"),
        ("{device:%05d}", "%05d", "unknown format"),
        ("{device:099999999999999999999}", "099999999999999999999", "width"),
        ("{device:<40000}{device:<40000}", "{device:<40000}{device:<40000}", "at most 65536"),
        (r"a\xG1", r"\xG", "two hex digits"),
        ("a{device", "{", "never closed"),
        ("a}", "}", "closes nothing"),
        ("a{}", "}", "expected a value"),
        ("{'a}", "'", "never closed"),
    ] {
        let fault = Template::compile(text, &fields, "key").expect_err(text);
        assert_eq!(&text[fault.span.clone().unwrap()], culprit, "{text}: {fault:?}");
        assert!(said(&fault).contains(words), "{text}: {fault:?}");
    }
}

fn refusal(definitions: &[(String, String)]) -> (usize, Fault) {
    Fields::compile(definitions, Columns::default(), 1).unwrap_err()
}

#[test]
fn a_cycle_is_spelled_out() {
    let (position, fault) = refusal(&owned(&[("a", "b"), ("b", "c"), ("c", "1 + b")]));
    assert_eq!((position, fault.span.clone()), (2, Some(4..5)));
    assert!(fault.message.contains("b -> c -> b"), "{fault:?}");
}

#[test]
fn a_bad_cell_names_the_first_bad_record_and_its_column() {
    let fields =
        fields_over(&[("m", "1 + b")], &[("A", &["1", "2", "x"]), ("B", &["1", "NA", "3"])]);
    let key = template("{a:02}{m}", &fields);
    let error = Evaluator::new(&fields).keys(&key, &records(3), &mut KeyBatch::default());
    let error = error.unwrap_err();
    assert_eq!((error.seq, error.column.as_deref()), (1, Some("B")));
    assert_eq!((error.field, error.fault.span), (fields.id("m").ok(), Some(4..5)));
    assert_eq!(error.fault.message, "`NA` is not a whole number");
}

/// `f0` is `first`, and each later field is `next` of the one before.
fn chain(count: usize, first: &str, next: &str) -> Vec<(String, String)> {
    let text =
        |n: usize| n.checked_sub(1).map_or(first.into(), |n| next.replace('@', &format!("f{n}")));
    (0..count).rev().map(|n| (format!("f{n}"), text(n))).collect()
}

#[test]
fn depth_and_size_are_bounded() {
    for text in ["(".repeat(9999), "-".repeat(9999), "abs(".repeat(9999), "1+".repeat(9999) + "1"] {
        assert!(refusal(&[("x".into(), text)]).1.message.contains("deep"));
    }
    assert!(refusal(&chain(250, "seq()", "@")).1.message.contains("deep"));
    assert!(refusal(&chain(40, "uuid()", "concat(@, @)")).1.message.contains("bytes long"));
    let deepest = format!("{{{}seq(){}}}", "abs(".repeat(MAX_DEPTH - 2), ")".repeat(MAX_DEPTH - 2));
    assert_eq!(keys(&deepest, &fields(&[]), 2), ["0", "1"]);
}

#[test]
fn fields_that_double_cost_no_more_than_their_count() {
    for first in ["seq(1, 1)", "1"] {
        let fields = Fields::compile(&chain(45, first, "@ + @"), Columns::default(), 1).unwrap();
        assert_eq!(keys("{f44}", &fields, 1), [(1u64 << 44).to_string()]);
    }
}

/// Mostly well-formed, so that it reaches the evaluator.
fn expression() -> impl Strategy<Value = String> {
    const LEAVES: &[&str] = &[
        "0",
        "1",
        "3",
        "-1",
        "64",
        "0.5",
        "MAX_LONG",
        "MIN_LONG",
        "id",
        "id",
        "cell",
        "cell",
        "''",
        "'é😀'",
        "'ff'",
        r"'\xFF'",
        "'yyMMMMdSa'",
        "'EEEEEE Z'",
        "now_ms()",
        "uuid7()",
    ];
    let usages = Function::ALL.iter().map(|function| function.usage()).chain(SOURCES);
    let names: Vec<&str> = usages.filter_map(|usage| usage.split('(').next()).collect();
    let symbols = Operator::ALL.map(Operator::symbol).to_vec();
    prop::sample::select(LEAVES).prop_map(String::from).prop_recursive(3, 12, 2, move |inner| {
        let call = (prop::sample::select(names.clone()), prop::collection::vec(inner.clone(), 1..3));
        prop_oneof![
            4 => call.prop_map(|(name, arguments)| format!("{name}({})", arguments.join(", "))),
            1 => (inner.clone(), prop::sample::select(symbols.clone()), inner.clone())
                .prop_map(|(a, symbol, b)| format!("({a} {symbol} {b})")),
            1 => (inner.clone(), inner.clone(), inner).prop_map(|(x, a, b)| format!("{x}[{a}:{b}]")),
        ]
    })
}

fn survives(text: &str) {
    let fields = fields_over(&[("id", "seq(-1, 1)")], &[("cell", &["12", "ΐ😀", ""])]);
    match Template::compile(text, &fields, "key") {
        Err(fault) => assert!(fault.span.is_some_and(|span| text.get(span).is_some()), "{text}"),
        Ok(key) => {
            for count in [1, 3] {
                let mut keys = KeyBatch::default();
                if Evaluator::new(&fields).keys(&key, &records(count), &mut keys).is_ok() {
                    assert!(keys.iter().all(|made| made.len() <= key.expr().max_bytes), "{text}");
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn no_expression_panics(text in expression(), format in "(:[é_]?[<>0][0-9][xX]?)?") {
        survives(&format!("{{{text}{format}}}"));
    }

    #[test]
    fn no_text_panics(text in r#"(id|md5|[{}()\[\]:,'"`\\x0-9.é😀<>~% -]|\PC){0,12}"#) {
        survives(&text);
        survives(&format!("{{{text}}}"));
    }

    #[test]
    fn no_date_panics(
        text in "([0-9]{1,5}|[-/.:T +Z]|Jan|PM|é){0,12}",
        pattern in "(y{1,12}|[MdDHhmsS]{1,11}|[EaXZw' /é-]){0,5}",
    ) {
        let _ = (parse_millis(&text, None), parse_millis(&text, Some(&pattern)));
    }
}
