//! Replays what real HBase did, as recorded in `tests/hbase/recordings/`.
//!
//! With `--nocapture`, these tests print the figures of `docs/fidelity.md`.

mod balancer;
mod keys;

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hbase/recordings").join(file)
}

/// The cases of a recording, which follow its line of version and command.
fn recording<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let text = std::fs::read_to_string(path(&format!("{name}.jsonl"))).unwrap();
    text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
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
