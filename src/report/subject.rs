//! What the page and the slides draw.

use super::colours::peak;
use crate::base::{Diagnostic, parallel};
use crate::cluster::TableId;
use crate::sim::{Outcome, read_positions};
use crate::study::heatmap::{Grid, Heatmap, KeySamples};
use crate::study::{Run, Study};

const BANDS: usize = 256;
const COLUMNS: usize = 128;
const SAMPLES: u64 = 5 * (BANDS * COLUMNS) as u64;
/// In each column, over all kinds of read.
const SCANS: usize = 3 * BANDS;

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
        let writes = (samples.keys.len() as f64 * samples.weight).round() as usize;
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
        let (plan, design, outcome) = (&run.plan, &run.design, &run.outcome);
        let (mut tables, mut positions) = (Vec::new(), Vec::new());
        for (table, spec) in design.tables.iter().enumerate() {
            let samples = KeySamples::of(run, table, SAMPLES)?;
            tables.push(TableMap::new(&spec.descriptor.name, &samples, outcome, table));
            positions = samples.positions(&tables[table].heatmap.writes);
        }
        let scans = SCANS.div_ceil(plan.workload.reads.len().max(1));
        let reads = read_positions(plan, design, outcome, &positions, scans)?;
        tables.iter_mut().for_each(|table| table.heatmap.add_reads(&reads));
        Ok(Self { name: &run.design.name, outcome: &run.outcome, tables })
    }
}

/// The top of the scale that all designs share. It is at least a quarter of all the traffic, or
/// an even spread, whose brightest cell is only noise, would be drawn as hot.
pub(super) fn scale_top(subjects: &[Subject], layer: fn(&Heatmap) -> Option<&Grid>) -> f64 {
    let tables = subjects.iter().flat_map(|subject| &subject.tables);
    let grids = tables.filter_map(|table| layer(&table.heatmap));
    let top = |grid: &Grid| peak(&grid.rates).max(peak(&grid.totals) / 4.0);
    grids.map(top).fold(0.0, f64::max)
}
