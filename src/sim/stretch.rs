//! The keys that sampled mode needs for one stretch of the stream. They depend on no cluster, so
//! other threads can make them ahead.

use std::ops::Range;

use super::recurrence::KeyModel;
use super::{Design, Plan};
use crate::base::random::{spread, stream_id};
use crate::base::{Diagnostic, parallel};
use crate::cluster::Head;
use crate::cluster::rows::{Recurrence, Sample};
use crate::key::KeyBatch;
use crate::workload::{KeyMaker, KeySpec, Workload};

/// The keys that a thread makes at a time.
const CHUNK: usize = 4_096;

#[derive(Clone)]
pub(super) struct Stretch {
    pub writes: Range<u64>,
    /// The burst whose heat stands for the stretch.
    pub probe: Range<u64>,
    pub samples: u64,
}

/// For each table.
pub(super) struct StretchKeys {
    /// In consecutive parts.
    pub probes: Vec<Vec<(KeyBatch, Vec<Head>)>>,
    pub samples: Vec<(Vec<Sample>, KeyBatch)>,
}

pub(super) struct Sampler<'a> {
    workload: &'a Workload,
    stream: u64,
    pub tables: Vec<TableModel<'a>>,
}

pub(super) struct TableModel<'a> {
    key: &'a KeySpec,
    rows: KeyModel<'a>,
    /// Where a `column` makes cells recur less than rows do.
    cells: Option<KeyModel<'a>>,
}

impl TableModel<'_> {
    /// Of cells, and of rows.
    pub fn recurrences(&self) -> (Recurrence, Recurrence) {
        (self.cells.as_ref().unwrap_or(&self.rows).recurrence.clone(), self.rows.recurrence.clone())
    }

    fn sample(&self, indexes: &[u64], weight: f32) -> Result<Vec<Sample>, Diagnostic> {
        let rows = self.rows.chances(indexes)?;
        let cells = self.cells.as_ref().map(|model| model.chances(indexes)).transpose()?;
        let cells = cells.as_ref().unwrap_or(&rows);
        let sample =
            |at: usize| Sample { index: indexes[at], weight, cell: cells[at], row: rows[at] };
        Ok((0..indexes.len()).map(sample).collect())
    }
}

impl<'a> Sampler<'a> {
    pub fn new(plan: &'a Plan, design: &'a Design, threads: usize) -> Result<Self, Diagnostic> {
        let measure = |specs| KeyModel::measure(&plan.workload, specs, plan.seed, threads);
        let mut tables = Vec::new();
        for key in design.tables.iter().map(|table| &table.key) {
            let column = design.column.as_ref().filter(|_| tables.is_empty());
            let cells = column.map(|column| measure(vec![key, column])).transpose()?;
            tables.push(TableModel { key, rows: measure(vec![key])?, cells });
        }
        Ok(Self { workload: &plan.workload, stream: stream_id(plan.seed, "samples"), tables })
    }

    pub fn keys(&self, stretch: &Stretch, threads: usize) -> Result<StretchKeys, Diagnostic> {
        let probe: Vec<u64> = stretch.probe.clone().collect();
        let indexes = spread(self.stream, stretch.writes.clone(), stretch.samples);
        let weight =
            ((stretch.writes.end - stretch.writes.start) as f64 / indexes.len() as f64) as f32;
        let mut keys = StretchKeys { probes: Vec::new(), samples: Vec::new() };
        for table in &self.tables {
            let rowkeys = |part: &[u64]| {
                KeyMaker::new(self.workload).rowkeys_at(table.key, part.iter().copied())
            };
            keys.probes.push(in_parts(threads, &probe, |part| {
                let rows = rowkeys(part)?;
                let heads = rows.iter().map(Head::of).collect();
                Ok((rows, heads))
            })?);
            let samples = in_parts(threads, &indexes, |part| table.sample(part, weight))?.concat();
            let mut rows = KeyBatch::default();
            in_parts(threads, &indexes, rowkeys)?.iter().for_each(|part| rows.append(part));
            keys.samples.push((samples, rows));
        }
        Ok(keys)
    }
}

fn in_parts<T: Send>(
    threads: usize,
    indexes: &[u64],
    make: impl Fn(&[u64]) -> Result<T, Diagnostic> + Sync,
) -> Result<Vec<T>, Diagnostic> {
    parallel::map(threads, indexes.chunks(CHUNK).collect(), make).into_iter().collect()
}
