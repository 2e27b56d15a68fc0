//! Replays what real HBase did, as recorded in `tests/hbase/recordings/`.
//!
//! With `--nocapture`, these tests print the figures of `docs/fidelity.md`.

mod balancer;
mod files;
mod free;
mod keys;
mod lockstep;
mod shell;

use std::path::{Path, PathBuf};

use regionsim::sim::{Design, Plan};
use regionsim::workload::KeyMaker;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Names the design that HBase ran.
#[derive(Deserialize)]
struct Subject {
    design: String,
    keys_crc32: u32,
}

impl Subject {
    /// The design, once it is seen to make the very keys that HBase was given.
    fn in_plan<'a>(&self, plan: &'a Plan) -> &'a Design {
        let design = plan.designs.iter().find(|design| design.name == self.design).unwrap();
        let (key, writes) = (&design.tables[0].key, 0..plan.workload.writes);
        let keys = KeyMaker::new(&plan.workload).rowkeys_at(key, writes).unwrap();
        let mut checksum = crc32fast::Hasher::new();
        keys.iter().for_each(|key| checksum.update(key));
        assert_eq!(checksum.finalize(), self.keys_crc32, "record {} again", self.design);
        design
    }
}

/// One of the table's regions at the end, after a last flush.
#[derive(Deserialize)]
struct Region {
    start: String,
    bytes: u64,
}

fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hbase/recordings").join(file)
}

/// The cases of a recording, which follow its line of version and command.
fn recording<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let text = std::fs::read_to_string(path(&format!("{name}.jsonl"))).unwrap();
    text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The scenario that lies beside a recording.
fn plan(name: &str, overrides: &[String]) -> Plan {
    let scenario = regionsim::scenario::load(path(&format!("{name}.toml")), overrides);
    scenario.unwrap_or_else(|error| panic!("{error}")).plan
}

/// How far `ours` is from `theirs`, as a share of theirs.
fn error(ours: u64, theirs: u64) -> f64 {
    ours.abs_diff(theirs) as f64 / theirs as f64
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(n, sum), it| (n + 1.0, sum + it));
    sum / count
}

/// One figure from each of HBase's runs.
struct Runs(Vec<f64>);

impl Runs {
    fn of<T>(runs: &[T], figure: impl Fn(&T) -> f64) -> Self {
        Self(runs.iter().map(figure).collect())
    }

    fn mean(&self) -> f64 {
        mean(self.0.iter().copied())
    }

    fn range(&self) -> std::ops::RangeInclusive<f64> {
        let values = || self.0.iter().copied();
        values().fold(f64::MAX, f64::min)..=values().fold(f64::MIN, f64::max)
    }

    fn is_near(&self, ours: f64, tolerance: f64) -> bool {
        (ours - self.mean()).abs() <= tolerance * self.mean() + 1e-6
    }

    /// Within `tolerance` of their mean or, where they differ by more themselves, in their range.
    fn admit(&self, ours: f64, tolerance: f64) -> bool {
        self.is_near(ours, tolerance) || self.range().contains(&ours)
    }
}
