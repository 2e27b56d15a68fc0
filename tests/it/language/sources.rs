//! The sources, against their formulas.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use regionsim::base::random::{draw, fraction};
use regionsim::expr::{Evaluator, Records, Zipf};

use super::{NOW_MS, fields, keys, keys_of, records, template};

/// Each value must be drawn with the probability that `expected` gives, and `chances` must say so.
fn check_distribution(source: &str, values: usize, expected: impl Fn(&str) -> f64) {
    const DRAWS: u64 = 100_000;
    let (fields, records) = (fields(&[("x", source)]), records(DRAWS));
    let key = template("{x}", &fields);
    let chances = Evaluator::new(&fields).chances(&[&key], &records);
    let mut counts = BTreeMap::new();
    for (value, chance) in keys_of(&key, &fields, &records).into_iter().zip(chances) {
        assert!((chance / expected(&value) - 1.0).abs() < 1e-9, "{source}: {value} has {chance}");
        *counts.entry(value).or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), values, "{source}");
    for (value, count) in counts {
        let mean = expected(&value) * DRAWS as f64;
        assert!((count - mean).abs() < 4.5 * mean.sqrt(), "{source}: {value} came {count} times");
    }
}

#[test]
fn draws_follow_their_probabilities() {
    check_distribution("uniform(1)", 1, |_| 1.0);
    check_distribution("uniform(5 * 10)", 50, |_| 0.02);
    check_distribution("hotspot(10, 2, 0.8)", 10, |value| if value < "2" { 0.4 } else { 0.025 });
    check_distribution("pick('a', 7, 'a', '')", 3, |value| if value == "a" { 0.5 } else { 0.25 });
    check_distribution("weighted(1, 30, 2, 0, 3, 70)", 2, |v| if v == "1" { 0.3 } else { 0.7 });
    check_distribution("digits(2)", 100, |_| 0.01);
    check_distribution("alnum(1)", 62, |_| 1.0 / 62.0);
    check_distribution("zipf(1)", 1, |_| 1.0);
    check_distribution("zipf(2, 1)", 2, |value| if value == "0" { 2.0 / 3.0 } else { 1.0 / 3.0 });
    check_distribution("zipf(20, 0)", 20, |_| 0.05);
    for theta in [0.5, 0.99, 1.0, 1.5] {
        let zipf = Zipf::new(50, theta);
        let expected = |value: &str| zipf.chance(value.parse().unwrap());
        check_distribution(&format!("zipf(50, {theta})"), 50, expected);
        assert!(((0..50).map(|rank| zipf.chance(rank)).sum::<f64>() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn zipf_is_ycsbs() {
    // YCSB's constant for 10^10 items is a plain sum of doubles, so its last digits are rounding.
    for (items, zeta) in [(1000, 7.728953), (1_000_000, 15.391850), (10_000_000_000, 26.469028)] {
        assert!((1.0 / Zipf::new(items, 0.99).chance(0) - zeta).abs() < 1e-6, "{items}");
    }
    for theta in [0.5, 0.99, 1.2] {
        let items = 100_000.0_f64;
        let zeta: f64 = (1..=100_000).map(|i| f64::from(i).powf(-theta)).sum();
        let head = 1.0 + 0.5f64.powf(theta);
        let eta = (1.0 - (2.0 / items).powf(1.0 - theta)) / (1.0 - head / zeta);
        let zipf = Zipf::new(100_000, theta);
        for u in (0..10_000).map(|index| fraction(draw(7, index))) {
            let rank = match u * zeta {
                ..1.0 => 0,
                scaled if scaled < head => 1,
                _ => (items * (eta * u - eta + 1.0).powf(1.0 / (1.0 - theta))) as u64,
            };
            assert_eq!(zipf.rank(u), rank, "theta {theta}, u {u}");
        }
    }
}

#[test]
fn a_source_keeps_its_values_when_others_are_added() {
    let alone = fields(&[("a", "uniform(1000000)")]);
    let crowded = fields(&[("b", "uniform(1000000)"), ("a", "uniform(1000000)")]);
    let values = keys("{a}", &alone, 1000);
    assert_eq!(values, keys("{a}", &crowded, 1000));
    assert_ne!(values, keys("{b}", &crowded, 1000));
    assert_ne!(values, keys("{a}", &alone.with_seed(2), 1000));
    assert_eq!(keys("{a - a}", &alone, 1), ["0"]);
    assert_ne!(keys("{uniform(1000000) - uniform(1000000)}", &alone, 1), ["0"]);
}

#[test]
fn draws_seqs_and_times_are_separate() {
    let fields = fields(&[("r", "alnum(8)")]);
    let drawn = &keys("{r}", &fields, 701)[700];
    let one = Records { draws: vec![700], seqs: vec![3], now_ms: vec![-1] };
    let key = template("{r} {seq(10, -2)} {now_ms()} {now_s()}", &fields);
    assert_eq!(keys_of(&key, &fields, &one), [format!("{drawn} 4 -1 -1")]);
}

#[test]
fn uuids_have_their_versions_layout() {
    let fields = fields(&[]);
    for (source, version) in [("{uuid()}", "4"), ("{uuid7()}", "7")] {
        let ids = keys(source, &fields, 1000);
        for id in &ids {
            assert_eq!(id.split('-').map(str::len).collect::<Vec<_>>(), [8, 4, 4, 4, 12]);
            assert!(&id[14..15] == version && "89ab".contains(&id[19..20]), "{id}");
        }
        assert_eq!(ids.is_sorted(), version == "7");
        assert_eq!(ids.iter().map(|id| &id[24..]).collect::<BTreeSet<_>>().len(), 1000);
    }
    assert!(keys("{uuid7()}", &fields, 1)[0].starts_with("018bcfe5-6800-7"));
}

#[test]
fn a_snowflakes_count_restarts_each_millisecond() {
    let ids = |text: &str, per_ms: u64, seqs: &[u64]| {
        let clock = move |seq: u64| NOW_MS + (seq / per_ms) as i64;
        let fields = fields(&[]).with_clock(Arc::new(clock));
        let mut records = Records::default();
        seqs.iter().for_each(|&seq| records.push(seq, seq, clock(seq)));
        keys_of(&template(text, &fields), &fields, &records)
    };
    // Datacenter 1 and worker 1 make worker 33.
    assert_eq!(ids("{snowflake(64)}", 100, &[33]), ["1724551110456381440"]);
    assert_eq!(ids("{snowflake(1) % 4096}", 1, &[0, 1, 2]), ["0", "0", "0"]);
    assert_eq!(
        ids("{snowflake(1) % 4096}", 100, &[99, 100, 177, 105, 1234]),
        ["99", "0", "77", "5", "34"]
    );
    let all: Vec<u64> = (0..5000).collect();
    assert_eq!(ids("{snowflake(3)}", 50, &all).iter().collect::<BTreeSet<_>>().len(), 5000);
}
