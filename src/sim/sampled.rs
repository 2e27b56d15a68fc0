//! Sampled mode. The run goes in stretches: a whole burst is probed at the start of each for its
//! heat, and a thin sample of the rest tells each region how fast it will fill.

use super::cost::Volume;
use super::driver::Driver;
use super::recurrence::KeyModel;
use crate::base::random::{draw, fraction, spread, stream_id};
use crate::base::units::seconds;
use crate::base::{Diagnostic, parallel};
use crate::cluster::TableId;
use crate::cluster::rows::{Sample, Sampled};
use crate::key::KeyBatch;
use crate::workload::KeyMaker;

/// Probes take about this many keys in all, unless bursts are so large that too few would fit.
const PROBE_KEYS: u64 = 3_000_000;
const STRETCHES: (u64, u64) = (100, 400);
/// A region that is about to split should hold this many samples.
const SAMPLES_PER_REGION: f64 = 400.0;
const SAMPLES: (f64, f64) = (100_000.0, 8_000_000.0);
/// The keys that a thread makes at a time.
const CHUNK: usize = 4_096;

/// How a table's cells recur, and its rows where that differs.
type Models<'a> = (KeyModel<'a>, Option<KeyModel<'a>>);

impl<'a> Driver<'a, Sampled> {
    pub fn run_sampled(&mut self) -> Result<(), Diagnostic> {
        let volume = Volume::of(self.plan, self.design)?;
        let tables = 0..self.design.tables.len();
        let models =
            tables.map(|table| self.prepare(table, &volume)).collect::<Result<Vec<_>, _>>()?;
        let regions = self.cluster.regions.len() as f64;
        let samples = (SAMPLES_PER_REGION * volume.full_regions)
            .max(50.0 * regions)
            .clamp(SAMPLES.0, SAMPLES.1);
        let stream = stream_id(self.plan.seed, "samples");
        while !self.is_done() {
            self.probe()?;
            let first = self.cluster.clock.position;
            let length = self.stretch_length(&volume, fraction(draw(stream, !first)));
            let indexes = spread(stream, first..first + length, self.sample_count(length, samples));
            self.recorder.samples += indexes.len() as u64;
            for (table, models) in models.iter().enumerate() {
                self.sample(table, models, &indexes, length)?;
            }
            let time = seconds(self.time_of(first + length) - self.cluster.clock.now);
            self.cluster.start_flow(first + length, length as f64 / time.max(1e-6));
            self.flow_to(first + length)?;
        }
        Ok(())
    }

    fn prepare(&mut self, table: TableId, volume: &Volume) -> Result<Models<'a>, Diagnostic> {
        let (plan, key) = (self.plan, &self.design.tables[table].key);
        let measure =
            |specs| KeyModel::measure(&plan.workload, specs, plan.seed, self.options.threads);
        let models = match self.design.column.as_ref().filter(|_| table == 0) {
            Some(column) => (measure(vec![key, column])?, Some(measure(vec![key])?)),
            None => (measure(vec![key])?, None),
        };
        let stream = &mut self.cluster.tables[table].shared;
        stream.cell_length = volume.cell_lengths[table];
        stream.cells_per_write = if table == 0 { plan.workload.cells.into() } else { 1.0 };
        stream.cell_recurrence = models.0.recurrence.clone();
        stream.row_recurrence = models.1.as_ref().unwrap_or(&models.0).recurrence.clone();
        Ok(models)
    }

    fn probe(&mut self) -> Result<(), Diagnostic> {
        let (workload, size) = (&self.plan.workload, self.burst_size());
        let first = self.cluster.clock.position.min(workload.writes - size);
        let starts = (first..first + size).step_by(CHUNK).collect();
        let (cluster, specs) = (&self.cluster, &self.design.tables);
        let parts = parallel::map(self.options.threads, starts, |start| {
            let records = workload.records(start..(first + size).min(start + CHUNK as u64));
            let mut servers = vec![0; records.seqs.len() * specs.len()];
            for (table, spec) in specs.iter().enumerate() {
                let rows = KeyMaker::new(workload).rowkeys(&spec.key, &records)?;
                for (row, slot) in rows.iter().zip(servers.chunks_exact_mut(specs.len())) {
                    let region = cluster.tables[table].meta.locate(row);
                    slot[table] = cluster.regions[region].server as u32;
                }
            }
            Ok(servers)
        });
        let servers = parts.into_iter().collect::<Result<Vec<_>, Diagnostic>>()?.concat();
        self.take_burst(first, &servers);
        Ok(())
    }

    /// Short while the table is young and changes fast, and never in step with the keys.
    fn stretch_length(&self, volume: &Volume, jitter: f64) -> u64 {
        let (workload, clock, burst) = (&self.plan.workload, self.cluster.clock, self.burst_size());
        let stretches = (PROBE_KEYS / burst).clamp(STRETCHES.0, STRETCHES.1);
        let by_time = workload.duration.map_or(u64::MAX, |duration| {
            self.position_at(clock.now + 2 * duration / stretches as i64) - clock.position
        });
        let by_growth = clock.position.max(volume.writes_per_flush) / 4;
        let length = (workload.writes / stretches).min(by_time).min(by_growth);
        ((length as f64 * (0.75 + jitter / 2.0)) as u64)
            .max(burst)
            .min(workload.writes - clock.position)
    }

    fn sample_count(&self, length: u64, samples: f64) -> u64 {
        let (position, regions) =
            (self.cluster.clock.position, self.cluster.tables[0].meta.regions().len());
        let steady = samples * length as f64 / self.plan.workload.writes as f64;
        // A young table's regions split when they are small, so they need a denser sample.
        let small_regions = regions.min(3 * self.cluster.servers.len()) as f64;
        let young = SAMPLES_PER_REGION * small_regions * length as f64 / (position + length) as f64;
        let first = if position == 0 { 8.0 * regions as f64 } else { 0.0 };
        steady.max(young).max(first).max(64.0) as u64
    }

    fn sample(
        &mut self,
        table: TableId,
        models: &Models,
        indexes: &[u64],
        length: u64,
    ) -> Result<(), Diagnostic> {
        let (workload, spec) = (&self.plan.workload, &self.design.tables[table].key);
        let weight = (length as f64 / indexes.len() as f64) as f32;
        let parts =
            parallel::map(self.options.threads, indexes.chunks(CHUNK).collect(), |indexes| {
                let rows = KeyMaker::new(workload).rowkeys_at(spec, indexes.iter().copied())?;
                let cells = models.0.chances(indexes)?;
                let own = models.1.as_ref().map(|model| model.chances(indexes)).transpose()?;
                let sample = |at: usize| Sample {
                    index: indexes[at],
                    weight,
                    cell: cells[at],
                    row: own.as_ref().unwrap_or(&cells)[at],
                };
                Ok(((0..indexes.len()).map(sample).collect(), rows))
            });
        let parts =
            parts.into_iter().collect::<Result<Vec<(Vec<Sample>, KeyBatch)>, Diagnostic>>()?;
        self.cluster.add_samples(table, &parts, self.cluster.clock.position + length);
        Ok(())
    }
}
