//! Sampled mode beside exact mode, on the same traffic.

use std::collections::BTreeSet;

use regionsim::base::random::{below, draw};
use regionsim::sim::Mode;
use regionsim::study::{DesignResult, StepResult, Verdict};

use crate::cases::{assert_near, run};

const HEX: &str = "splits = { algo = 'HexStringSplit', regions = 16 }";
const SALTS: &str = "splits = { sample = 16_000, regions = 16 }";

#[rustfmt::skip]
const SCENARIOS: [(&str, &[&str]); 18] = [
    ("hashed, pre-split", &["key = '{md5(id)[:16]}'", HEX]),
    ("hashed, from one region", &["key = '{md5(id)[:16]}'"]),
    ("rising", &["key = '{now_ms()}_{id % 100:02}'"]),
    ("descending", &["key = '{long(MAX_LONG - id)}'"]),
    ("`seq() % 16` as the salt", &["key = '{seq() % 16:02}_{long(id)}'", SALTS]),
    ("`now_s() % 16` as the salt", &["key = '{now_s() % 16:02}_{long(id)}'", "rate = 100_000", "splits = ['01', '02', '03', '04', '05', '06', '07', '08', '09', '10', '11', '12', '13', '14', '15']"]),
    ("zipf over a million rows", &["key = '{md5(zipf(1000000))[:16]}'", HEX]),
    ("`zipf(n) % 1000`", &["key = '{md5(zipf(1000000) % 1000)[:16]}'", HEX]),
    ("uniform updates, 3 versions", &["key = '{md5(uniform(2000000))[:16]}'", r#"create = "create 't', {NAME => 'f', VERSIONS => 3}, NUMREGIONS => 16, SPLITALGO => 'HexStringSplit'""#]),
    ("a device and a whole second", &["key = '{uniform(1000):03}_{now_s()}'", SALTS]),
    ("one hot row", &["key = '{md5(min(1, uniform(5) / 2) * seq(1, 1))[:16]}'", HEX]),
    ("TTL, hashed", &["key = '{md5(id)[:16]}'", r#"create = "create 't', {NAME => 'f', TTL => 3600}, NUMREGIONS => 16, SPLITALGO => 'HexStringSplit'""#]),
    ("TTL, rising", &["key = '{long(id)}'", r#"create = "create 't', {NAME => 'f', TTL => 3600}""#]),
    ("a small heap", &["key = '{md5(id)[:16]}'", "heap = '64MiB'", HEX]),
    ("a wave, compressed", &["key = '{md5(id)[:16]}'", "compression = 3.0", "wave = 0.6", HEX]),
    ("with a capacity", &["key = '{md5(id)[:16]}'", "capacity = { writes = 500 }", HEX]),
    ("a hot row on every other write", &["key = '{md5(id % 2 * id)[:16]}'", HEX]),
    ("a counter that wraps", &["key = '{md5(id % 1500000)[:16]}'", HEX]),
];

fn mean(design: &DesignResult, figure: fn(&StepResult) -> f64) -> f64 {
    design.timeline.iter().map(figure).sum::<f64>() / design.timeline.len() as f64
}

/// Prints a table of the errors, and returns the scenarios in which one passes 5%.
fn compare(size: &str, scenarios: &[(&str, &[&str])], least_thinning: u64) -> Vec<String> {
    let figures = |it: &DesignResult| {
        [
            it.effective_servers,
            it.counts.flushes as f64,
            mean(it, |step| step.bytes as f64),
            mean(it, |step| step.regions as f64),
        ]
    };
    let mut misses = Vec::new();
    for (name, lines) in scenarios {
        let settings =
            format!("servers = 8\nrate = 1000\nvalue_size = '100B'\n{size}\n{}", lines.join("\n"));
        let [exact, sampled] = [Mode::Exact, Mode::Sampled]
            .map(|it| run(&settings, Some(it)).results.designs.remove(0));
        let errors = std::array::from_fn::<_, 4, _>(|at| {
            100.0 * (figures(&sampled)[at] / figures(&exact)[at] - 1.0)
        });
        let [servers, flushes, bytes, regions] = errors;
        let (thinning, verdict) =
            (sampled.writes / sampled.samples, exact.verdict.map_or("", Verdict::name));
        println!(
            "| {name} | 1 in {thinning} | {verdict} | {servers:+.1}% | {flushes:+.1}% | {bytes:+.1}% | {regions:+.1}% |"
        );
        let is_near_threshold =
            [0.40, 0.85].iter().any(|it| (exact.spread.unwrap() - it).abs() < 0.05);
        let verdicts_differ = exact.verdict != sampled.verdict && !is_near_threshold;
        if errors.iter().any(|error| error.abs() > 5.0)
            || verdicts_differ
            || thinning < least_thinning
        {
            misses.push(name.to_string());
        }
    }
    misses
}

#[test]
fn agrees_on_two_million_writes() {
    let some = [2, 4, 6, 7, 9, 12, 16].map(|at| SCENARIOS[at]);
    assert_eq!(compare("writes = 2_000_000\nrate = 100\nsplit_at = '16MiB'", &some, 10), [""; 0]);
}

#[test]
#[ignore = "takes a minute or two"]
fn agrees_on_twenty_million_writes() {
    // The two that miss, as docs/sampling.md reports.
    let misses = ["TTL, hashed", "with a capacity"];
    assert_eq!(compare("writes = 20_000_000\nsplit_at = '64MiB'", &SCENARIOS, 100), misses);
}

#[test]
fn a_salt_that_rotates_every_second_is_hot_for_a_month() {
    let settings = format!("servers = 8\nduration = '30d'\n{}", SCENARIOS[5].1.join("\n"));
    let design = &run(&settings, None).results.designs[0];
    assert_eq!((design.mode, design.verdict), (Mode::Sampled, Some(Verdict::Hot)));
    assert!(design.effective_servers < 1.05, "{}", design.effective_servers);
}

#[test]
fn rows_that_gather_an_hour_of_a_million_series_are_counted() {
    let series =
        "duration = '7d'\nrate = 100_000\nkey = '{int(id % 1000000)}{int(now_s() / 3600)}'";
    assert_near(run(series, None).results.designs[0].rows as f64, 1e6 * 168.0, 0.05);
}

#[test]
fn a_short_hash_loses_the_rows_that_the_birthday_problem_says() {
    // Writes for a quarter of the hashes fill 1 - e^-0.25 of them, which is 88.5% of the writes.
    let design =
        &run("writes = 1_073_741_824\nkey = '{int(murmur3(sha1(id)))}'", None).results.designs[0];
    assert_near(design.rows as f64, 0.885 * 1_073_741_824.0, 0.04);
}

#[test]
fn an_index_with_empty_values_holds_only_its_keys() {
    let index = "value_size = 1000\nkey = '{long(id)}'\n[[design.index]]\nkey = '{long(id)}'\nvalue_size = 0";
    for mode in [Mode::Exact, Mode::Sampled] {
        let design = run(index, Some(mode)).results.designs.remove(0);
        let [own, index] = [0, 1].map(|table| design.regions[table].bytes as f64 / 100_000.0);
        assert_near(own - index, 1_000.0, 0.02);
    }
}

#[test]
fn a_files_skewed_column_with_the_clock_has_the_rows_that_a_count_gives() {
    // Customers 0 to 999, of whom the first has a tenth of the rows.
    let customer = |row: u64| (below(draw(1, row), 1_000_000) as f64 / 1e6).powi(3) * 1_000.0;
    let customers: Vec<u64> = (0..50_000).map(|row| customer(row) as u64).collect();
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    std::fs::write(
        &file,
        customers.iter().fold("c\n".to_owned(), |all, it| all + &format!("{it}\n")),
    )
    .unwrap();
    // At 5,000 writes a second.
    let ticks = [
        ("now_ms()", 5),
        ("now_s()", 5_000),
        ("now_s() / 3600", 18_000_000),
        ("seq() / 1000", 1_000),
    ];
    for (tick, writes_a_tick) in ticks {
        let ticks = customers.chunks(writes_a_tick);
        let distinct: usize = ticks.clone().map(|tick| BTreeSet::from_iter(tick).len()).sum();
        let expected = distinct as f64 / ticks.len() as f64 * 3.024e9 / writes_a_tick as f64;
        let plan = regionsim::scenario::parse(&format!(
            "[workload]\nfile = '{}'\nrate = 5000\nduration = '7d'\n[[design]]\nkey = '{{c}}_{{{tick}}}'",
            file.path().display()
        ));
        let results =
            regionsim::study::run(&[plan.unwrap()], 1, &Default::default()).unwrap().results;
        assert_near(results.designs[0].rows as f64, expected, 0.05);
        assert!(
            results.notes.iter().any(|note| note.contains("over 60,479 times")),
            "{:?}",
            results.notes
        );
    }
}
