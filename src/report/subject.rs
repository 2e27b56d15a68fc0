//! What the page and the slides draw.

use crate::base::{Diagnostic, parallel};
use crate::cluster::TableId;
use crate::sim::Outcome;
use crate::study::heatmap::{Heatmap, KeySamples};
use crate::study::{Run, Study};

const BANDS: usize = 256;
const COLUMNS: usize = 128;
const SAMPLES: u64 = 5 * (BANDS * COLUMNS) as u64;

/// A cluster through time: one design's run, or a session of the shell.
pub struct Subject<'a> {
    pub name: &'a str,
    pub outcome: &'a Outcome,
    pub tables: Vec<TableMap>,
}

pub struct TableMap {
    pub name: String,
    pub heatmap: Heatmap,
}

impl TableMap {
    pub fn new(name: &str, samples: &KeySamples, outcome: &Outcome, table: TableId) -> Self {
        // A few writes would be specks on the full grid.
        let writes = (samples.keys.len() as f64 * samples.weight) as usize;
        let [bands, columns] = [BANDS, COLUMNS].map(|most| (writes / 2).clamp(32, most));
        Self { name: name.into(), heatmap: Heatmap::new(samples, outcome, table, bands, columns) }
    }
}

impl<'a> Subject<'a> {
    /// One for each design.
    pub fn all(study: &'a Study, threads: usize) -> Result<Vec<Self>, Diagnostic> {
        parallel::map(threads, study.runs.iter().collect(), Self::of).into_iter().collect()
    }

    pub fn of(run: &'a Run) -> Result<Self, Diagnostic> {
        let tables = run.design.tables.iter().enumerate().map(|(table, spec)| {
            let samples = KeySamples::of(run, table, SAMPLES)?;
            Ok(TableMap::new(&spec.descriptor.name, &samples, &run.outcome, table))
        });
        let tables = tables.collect::<Result<_, Diagnostic>>()?;
        Ok(Self { name: &run.design.name, outcome: &run.outcome, tables })
    }
}

/// The highest rate of writes in any band: the top of the scale that all designs share.
pub(super) fn peak_writes(subjects: &[Subject]) -> f64 {
    let tables = subjects.iter().flat_map(|subject| &subject.tables);
    tables.map(|table| table.heatmap.writes.peak()).fold(0.0, f64::max)
}
