//! Keys as real systems make them. Each gets its root cause, and the fix, pasted in, cures it.

use regionsim::sim::Options;
use regionsim::study::{self, DesignResult, Severity, Verdict};

use super::{finding, judge, problems};
use crate::cases::settings;

const HEX: &str = "splits = { algo = 'HexStringSplit', regions = 20 }";

/// The settings that a fix spells out between backticks.
fn pasted(fix: &str) -> String {
    let is_setting = |text: &&str| {
        ["key = ", "splits = ", "phoenix_salt = "].iter().any(|it| text.starts_with(it))
    };
    let lines: Vec<&str> = fix.split('`').filter(is_setting).collect();
    assert!(!lines.is_empty(), "nothing to paste in: {fix}");
    format!("\ncreate =\n{}\n", lines.join("\n"))
}

#[track_caller]
fn is_cured(settings: &str, code: &str, words: &[&str]) {
    let before = judge(settings);
    let fix = &finding(&before, code, words).fix;
    assert_eq!(problems(&before)[0], code, "{:#?}", before.findings);
    let after = judge(&format!("{settings}{}seed = 2", pasted(fix)));
    assert_eq!(after.verdict, Some(Verdict::Even), "{fix}\n{:#?}", after.findings);
    assert!(after.rows as f64 > 0.97 * before.rows as f64, "{fix}");
}

#[test]
fn the_fixes_of_the_known_mistakes_work() {
    for (names, code) in [
        ("A1a A6a A6b A14d", "split-mismatch"),
        ("A2a A3c A4b A13a A14a", "monotonic-key"),
        ("A7a", "cold-start"),
        ("A7b", "uneven-regions"),
        ("A9a", "rotating-salt"),
        ("A10a A10b", "too-few-buckets"),
    ] {
        names.split(' ').for_each(|name| is_cured(&settings(name), code, &[]));
    }
}

#[test]
fn ids_that_hold_the_time_are_monotonic() {
    is_cured("id = 'uuid7()'\nkey = '{id}'", "monotonic-key", &["`id`", "rises"]);
    is_cured("id = 'snowflake(8)'\nkey = '{long(id)}'", "monotonic-key", &["`long(id)`"]);
    is_cured("key = 'order-{id}'\nwrites = 200_000", "monotonic-key", &["'order-'"]);
    is_cured("ts = 'now_ms() - uniform(1500)'\nkey = '{ts}_{id}'", "monotonic-key", &["`ts`"]);
}

#[test]
fn a_run_of_a_hundred_writes_is_enough() {
    assert_eq!(problems(&judge("writes = 100\nkey = '{id:03}'")), ["monotonic-key"]);
    assert_eq!(problems(&judge("writes = 100\nkey = '{long(-id)}'")), ["monotonic-key"]);
    assert_eq!(problems(&judge("writes = 100\nkey = '{md5(id)}'")), ["cold-start"]);
}

/// Below a write a millisecond for each worker, the low 12 bits of a snowflake are 0.
#[test]
fn a_snowflake_modulo_16_has_one_bucket() {
    let settings = format!("id = 'snowflake(8)'\nkey = '{{id % 16:x}}{{id}}'\n{HEX}");
    is_cured(&settings, "too-few-buckets", &["16 buckets", "1 in use"]);
}

#[test]
fn opentsdb_is_as_hot_as_its_metrics() {
    let table = |metric: &str| {
        format!(
            "metric = '{metric}'\nhost = 'uniform(5000)'\nts = 'now_s()'\nrate = 2\n\
             key = '{{be(metric, 3)}}{{int(ts - ts % 3600)}}{{be(host, 3)}}'\ncolumn = '{{id}}'\n\
             splits = {{ sample = 1000, regions = 10 }}"
        )
    };
    is_cured(&table("1"), "monotonic-key", &["ts - ts % 3600"]);
    is_cured(&table("uniform(3)"), "too-few-buckets", &["3 buckets for 10 servers", "metric"]);
    is_cured(&table("zipf(100, 1.5)"), "hot-prefix", &["`metric` = 0", "follows time"]);
}

#[test]
fn a_large_tenant_needs_a_salt_only_if_time_follows_it() {
    let tenants = format!("tenant = \"concat('t', zipf(200, 1.4))\"\n{HEX}\n");
    let words = ["`tenant` = 't0'", "follows time"];
    is_cured(
        &format!("{tenants}key = '{{md5(tenant)[:4]}}{{tenant}}/{{id:08}}'"),
        "hot-prefix",
        &words,
    );
    let words = ["`tenant` = 't0'", "No split key"];
    is_cured(&format!("{tenants}key = '{{md5(tenant)}}{{md5(id)}}'"), "hot-prefix", &words);
}

#[test]
fn a_field_between_a_large_tenant_and_the_time_lets_splits_part_it() {
    let ads = "id =\nrate = 2\nad = 'zipf(2000, 0.6)'\ncampaign = 'ad / 50'
        key = '{campaign:02}_{ad:04}_{now_s() / 3600}'\nsplits = ['01', '02', '03', '04', '05', '06', '07', '08', '09']";
    let result = judge(ads);
    let fix = &finding(&result, "hot-prefix", &["`campaign` = 0", "No split key"]).fix;
    assert_eq!(judge(&format!("{ads}{}", pasted(fix))).verdict, Some(Verdict::Even), "{fix}");
}

#[test]
fn a_salt_is_made_of_no_more_than_the_key_holds() {
    let rollup = "id =\nts = 'now_ms()'\nhost = 'uniform(200)'\nkey = '{ts / 100}_{host}'";
    let before = judge(rollup);
    let after = judge(&format!("{rollup}{}", pasted(&finding(&before, "monotonic-key", &[]).fix)));
    assert_eq!(after.rows, before.rows, "{}", after.key);
}

#[test]
fn a_counter_in_the_key_itself_can_be_the_salt() {
    let result = judge("key = '{now_s()}_{seq()}'");
    let fix = &finding(&result, "monotonic-key", &[]).fix;
    assert!(fix.contains("{crc32(concat(now_s(), seq())) % 20"), "{fix}");
}

#[test]
fn a_salt_suits_the_servers_that_are_added_later() {
    let design = "writes = 400_000\nrate = 100\nkey = '{long(id)}'\n";
    let event = "[[event]]\nat = '45m'\ndo = 'add_servers 3'";
    let fix = finding(&judge(&format!("{design}{event}")), "monotonic-key", &[]).fix.clone();
    assert_eq!(
        judge(&format!("{design}{}{event}", pasted(&fix))).verdict,
        Some(Verdict::Even),
        "{fix}"
    );
}

#[test]
fn a_salt_without_a_pre_split_is_split_between_its_buckets() {
    is_cured("key = '{crc32(id) % 20:02}_{id:08}'", "cold-start", &[]);
    is_cured("key = '{byte(id % 200)}{long(id)}'", "cold-start", &[]);
    let uneven = "key = '{id % 12:x}{id:08}'\nsplits = { algo = 'HexStringSplit', regions = 12, first = '0', last = 'b' }";
    is_cured(uneven, "uneven-regions", &["12 regions", "10 servers"]);
}

#[test]
fn phoenix_is_told_to_use_more_buckets() {
    is_cured("key = '{md5(id)}'\nphoenix_salt = 3", "too-few-buckets", &["phoenix_salt = 3"]);
    is_cured("key = '{long(id)}'\nphoenix_salt = 12", "uneven-regions", &["12 regions"]);
}

#[test]
fn a_salt_that_turns_many_times_in_a_burst_still_rotates() {
    let settings = format!("batch = 'id / 100'\nkey = '{{md5(batch)[:2]}}{{id}}'\n{HEX}");
    is_cured(&settings, "rotating-salt", &["md5(batch)"]);
}

#[test]
fn a_file_of_keys_is_diagnosed_from_its_bytes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let check = |key: fn(u64) -> String, code, words: &[&str]| {
        std::fs::write(&file, (0..30_000).map(|n| key(n) + "\n").collect::<String>()).unwrap();
        let path = file.path().display();
        is_cured(&format!("writes =\nid =\nkeys = '{path}'\nkey = '{{key}}'"), code, words);
    };
    check(|n| format!("log|{}", 1_700_000_000 + n), "monotonic-key", &["rises"]);
    check(|n| format!("{}|{}", n % 3, 1_700_000_000 + n), "too-few-buckets", &["3 places"]);
    check(|n| format!("{}|{n:05}", n / 2_000 * 7 % 10), "rotating-salt", &[]);
    check(|n| format!("{:08x}", (n as u32).wrapping_mul(0x9E37_79B9)), "cold-start", &[]);
}

#[test]
fn the_flights_get_the_causes_that_their_columns_give() {
    let plan = regionsim::scenario::load("flights", &[]).unwrap().plan;
    let designs = study::run(&[plan], 1, &Options::default()).unwrap().results.designs;
    let design = |name| -> &DesignResult { designs.iter().find(|it| it.name == name).unwrap() };
    finding(design("by-time"), "monotonic-key", &["`ts`"]);
    finding(design("by-airport"), "too-few-buckets", &["3 buckets for 8 servers", "`origin`"]);
    finding(design("by-airline"), "hot-prefix", &["`carrier` = "]);
    assert_eq!(problems(design("salted")), [""; 0]);
}

fn overwrites(settings: &str) -> (Severity, String) {
    let result = judge(&format!("{HEX}\n{settings}"));
    let found = finding(&result, "overwrites", &[]);
    (found.severity, format!("{} {}", found.message, found.fix))
}

#[test]
fn a_few_lost_records_are_a_problem() {
    // 100,000 ids make about 19 equal pairs among 16^7 values; 400,000 as many among 2^32.
    for key in ["key = '{md5(id)[:7]}'", "key = '{md5(id)[:8]}'\nwrites = 400_000"] {
        let (severity, text) = overwrites(key);
        assert!(severity == Severity::Problem && text.contains("`id`"), "{text}");
    }
    let (severity, text) =
        overwrites("id =\na = 'uniform(3000)'\nb = 'uniform(3000)'\nkey = '{a}{b}'");
    assert!(severity == Severity::Problem && text.contains("separator"), "{text}");
    assert_eq!(overwrites("id =\nkey = '{now_ms()}'").0, Severity::Problem);
}

/// n ids fill N(1 - e^(-n/N)) of N hash values.
#[test]
fn a_sampled_run_knows_when_ids_outgrow_their_key() {
    let day = "writes = 5_000_000_000\nrate = 100_000\nvalue_size = '1B'\n";
    for (key, lost) in [("{md5(id)[:12]}", "About 44,400 "), ("{int(id)}", "About 705,000,000 ")] {
        let (severity, text) = overwrites(&format!("{day}key = '{key}'"));
        assert!(severity == Severity::Problem && text.starts_with(lost), "{text}");
    }
    let roomy =
        judge(&format!("{day}writes = 1_000_000_000\nkey = '{{crc32(id) % 16:x}}{{int(id)}}'"));
    assert!(!problems(&roomy).contains(&"overwrites"));
}

#[test]
fn updates_of_the_same_record_are_a_note() {
    for users in ["zipf(1000)", "uniform(1000000000)"] {
        let (severity, text) =
            overwrites(&format!("id =\nuser = '{users}'\nkey = '{{md5(user)}}'"));
        assert_eq!(severity, Severity::Note, "{text}");
    }
}

#[test]
fn one_lost_row_is_found_among_a_file_s_duplicates() {
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    let rows: String = (0..200_000).map(|row| format!("{},open\n", row / 2)).collect();
    std::fs::write(&file, format!("order,state\n{rows}7,paid\n")).unwrap();
    let design = "[[design]]\nname = 'd'\nkey = '{md5(order)}'";
    let text = format!("[workload]\nfile = '{}'\n{design}", file.path().display());
    let plan = regionsim::scenario::parse(&text).unwrap();
    let designs = study::run(&[plan], 1, &Options::default()).unwrap().results.designs;
    finding(&designs[0], "overwrites", &["`state` ('open' and 'paid')"]);
}

#[test]
fn an_index_can_lose_entries_too() {
    let index = format!("[[design.index]]\nname = 'by_email'\nkey = '{{md5(email)}}'\n{HEX}");
    let (severity, text) =
        overwrites(&format!("email = 'uniform(1000000)'\nkey = '{{md5(id)}}'\n{index}"));
    assert!(severity == Severity::Problem && text.starts_with("In the index `by_email`"), "{text}");
}

#[test]
fn what_causes_no_heat_is_at_most_a_note() {
    let negative =
        "key = '{murmur3(id) % 8}_{md5(id)}'\nsplits = { sample = 50_000, regions = 20 }";
    let warm_up = "key = '{md5(id)}'\nservers = 2\nrate = 1\nsplit_at = '64KiB'\nwrites = 20_000";
    let random = format!("key = '{{uniform(256):02x}}{{id}}'\n{HEX}");
    for (settings, code) in
        [(negative, "negative-salt"), (warm_up, "cold-start"), (&random, "random-salt")]
    {
        let result = judge(settings);
        assert_eq!(
            (finding(&result, code, &[]).severity, problems(&result)),
            (Severity::Note, vec![])
        );
    }
}
