//! The sample of writes that a region keeps in place of its rows.

use std::ops::Range;

use super::Chance;
use crate::key::KeyBatch;

/// A write that stands for `weight` writes around it.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub index: u64,
    pub weight: f32,
    /// That its cell is written again, and that its row is.
    pub cell: Chance,
    pub row: Chance,
}

/// Samples in the order of the stream, with their rowkeys.
#[derive(Default)]
pub(super) struct Samples {
    pub all: Vec<Sample>,
    pub keys: KeyBatch,
}

/// Fewer samples than this say too little on their own.
const ENOUGH: usize = 32;

impl Samples {
    pub fn push(&mut self, sample: Sample, key: &[u8]) {
        self.all.push(sample);
        self.keys.push(key);
    }

    pub fn iter(&self, part: Range<usize>) -> impl Iterator<Item = (&Sample, &[u8])> + Clone {
        part.map(|at| (&self.all[at], self.keys.get(at)))
    }

    /// How many samples come before the write `index`.
    pub fn before(&self, index: u64) -> usize {
        // The index asked about is nearly always recent.
        let recent = self.all.len().saturating_sub(8);
        let from = if self.all.get(recent).is_some_and(|it| it.index < index) { recent } else { 0 };
        from + self.all[from..].partition_point(|sample| sample.index < index)
    }

    /// The samples of a span of writes, with their neighbours if they are few.
    pub fn around(&self, span: &Range<u64>) -> Range<usize> {
        let (first, after) = (self.before(span.start), self.before(span.end));
        let margin = ENOUGH.saturating_sub(after - first).div_ceil(2);
        first.saturating_sub(margin)..(after + margin).min(self.all.len())
    }

    pub fn weight(&self, part: Range<usize>) -> f64 {
        self.all[part].iter().map(|sample| f64::from(sample.weight)).sum()
    }

    /// The share of the writes `ahead` that will fall here; each of their samples weighs `weight`.
    /// The past steadies the estimate, unless the samples ahead show that things have changed.
    pub fn share(&self, ahead: Range<u64>, weight: f64) -> f64 {
        let (now, end) = (self.before(ahead.start), self.all.len());
        let by_future = self.weight(now..end) / (ahead.end - ahead.start).max(1) as f64;
        if end - now >= ENOUGH || now < 2 {
            return by_future;
        }
        let first = now.saturating_sub(ENOUGH);
        let (first_index, last_index) = (self.all[first].index, self.all[now - 1].index);
        let past = self.weight(first + 1..now);
        let by_past = past / (last_index - first_index) as f64;
        let expected = by_past * (ahead.end - last_index) as f64 / weight;
        let deviation = (expected + expected * expected / (now - first - 1) as f64).sqrt();
        if ((end - now) as f64 - expected).abs() > 4.0 * deviation + 2.0 {
            return by_future;
        }
        (past + self.weight(now..end)) / (ahead.end - first_index) as f64
    }

    /// Thins each part to about the given number of samples, and keeps its weight.
    pub fn thinned(&self, parts: impl IntoIterator<Item = (Range<usize>, usize)>) -> Self {
        let mut thin = Self::default();
        for (part, count) in parts {
            let least =
                if part.len() <= count { 0.0 } else { self.weight(part.clone()) / count as f64 };
            let (last, mut carried) = (part.end, 0.0);
            for (at, (sample, key)) in part.clone().zip(self.iter(part)) {
                carried += f64::from(sample.weight);
                if carried >= least || at + 1 == last {
                    thin.push(Sample { weight: carried as f32, ..*sample }, key);
                    carried = 0.0;
                }
            }
        }
        thin
    }
}
