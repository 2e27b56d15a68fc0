//! Real design mistakes, whose right answers are worked out from HBase's rules.

mod catalogue;
mod keys_and_splits;
mod time_and_capacity;

use std::collections::BTreeMap;
use std::sync::OnceLock;

pub use catalogue::settings;
use parking_lot::Mutex;
use regionsim::sim::{Mode, Options, Plan};
use regionsim::study::{self, DesignResult, Study};

const DEFAULTS: &str = r#"
    servers = 10
    writes = 100_000
    rate = 2000
    value_size = "10B"
    id = "seq(0, 1)"
"#;

/// A scenario of one design from `name = value` lines. Each goes to the table that has such a
/// setting, or else is a field; a later line replaces an earlier one, and `name =` removes it.
/// A line such as `[[event]]` ends the settings, and the rest is kept as it is.
pub fn scenario(settings: &str) -> String {
    let (settings, rest) = settings.split_at(settings.find("[[").unwrap_or(settings.len()));
    let mut values = BTreeMap::new();
    for (name, value) in
        DEFAULTS.lines().chain(settings.lines()).filter_map(|line| line.split_once('='))
    {
        if name.trim() == "duration" {
            values.remove("writes");
        }
        values.insert(name.trim(), value.trim());
    }
    let mut tables =
        ["", "[cluster]\n", "[workload]\n", "[workload.fields]\n", "[[design]]\nname = 'd'\n"]
            .map(String::from);
    for (name, value) in values.into_iter().filter(|(_, value)| !value.is_empty()) {
        let table = match name {
            "seed" => 0,
            "servers" | "split_at" | "heap" | "capacity" => 1,
            "writes" | "duration" | "rate" | "value_size" | "keys" | "cells" | "compression"
            | "burst" | "wave" => 2,
            "key" | "splits" | "create" | "column" | "phoenix_salt" | "config" | "expect" => 4,
            _ => 3,
        };
        tables[table] += &format!("{name} = {value}\n");
    }
    tables.concat() + rest
}

pub fn plan(settings: &str) -> Plan {
    regionsim::scenario::parse(&scenario(settings)).unwrap_or_else(|error| panic!("{error}"))
}

pub fn run(settings: &str, mode: Option<Mode>) -> Study {
    let options = Options { mode, threads: 2, ..Options::default() };
    study::run(&[plan(settings)], 1, &options).unwrap_or_else(|error| panic!("{error}"))
}

/// A case of the catalogue, such as `A1a`; each is run once.
pub fn study(name: &str) -> &'static Study {
    static STUDIES: Mutex<BTreeMap<String, &OnceLock<Study>>> = Mutex::new(BTreeMap::new());
    let slot = *STUDIES.lock().entry(name.into()).or_insert_with(|| Box::leak(Box::default()));
    slot.get_or_init(|| run(&settings(name), None))
}

pub fn result(name: &str) -> &'static DesignResult {
    &study(name).results.designs[0]
}

/// Each region's writes, in key order.
pub fn writes(result: &DesignResult) -> Vec<u64> {
    result.regions.iter().map(|region| region.writes).collect()
}

/// Asserts that `actual` is within the share `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance * expected,
        "{actual} is not within {tolerance} of {expected}"
    );
}
