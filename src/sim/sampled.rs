//! Sampled mode. The run goes in stretches: a whole burst is probed at the start of each for its
//! heat, and a thin sample of the rest tells each region how fast it will fill.

use super::cost::Volume;
use super::driver::Driver;
use super::stretch::{Sampler, Stretch, StretchKeys};
use crate::base::random::{draw, fraction};
use crate::base::units::seconds;
use crate::base::{Diagnostic, parallel};
use crate::cluster::rows::{Sampled, Stream};

/// Probes take about this many keys in all, unless bursts are so large that too few would fit.
const PROBE_KEYS: u64 = 3_000_000;
const STRETCHES: (u64, u64) = (100, 400);
/// The first stretches tell apart no less than this part of the run.
const FINEST: u64 = 10_000;
/// A region that is about to split should hold this many samples.
const SAMPLES_PER_REGION: f64 = 400.0;
/// Where regions are few, an uneven split shows in the heat, and more samples cost little. So a run
/// takes one write in this many, up to this many samples.
const GENEROUS: (f64, f64) = (140.0, 400_000.0);
const SAMPLES: (f64, f64) = (100_000.0, 8_000_000.0);

impl Driver<'_, Sampled> {
    pub fn run_sampled(&mut self) -> Result<(), Diagnostic> {
        let (volume, threads) = (Volume::of(self.plan, self.design)?, self.options.threads);
        let sampler = Sampler::new(self.plan, self.design, threads)?;
        for (table, model) in sampler.tables.iter().enumerate() {
            let (cell_recurrence, row_recurrence) = model.recurrences();
            self.cluster.tables[table].shared = Stream {
                cell_length: volume.cell_lengths[table],
                cells_per_write: if table == 0 { self.plan.workload.cells.into() } else { 1.0 },
                cell_recurrence,
                row_recurrence,
                ..Stream::default()
            };
        }
        let samples = (SAMPLES_PER_REGION * volume.full_regions)
            .max(50.0 * self.cluster.regions.len() as f64)
            .max((self.plan.workload.writes as f64 / GENEROUS.0).min(GENEROUS.1))
            .clamp(SAMPLES.0, SAMPLES.1);
        let with_keys =
            |stretch: Stretch, threads| sampler.keys(&stretch, threads).map(|keys| (stretch, keys));
        let mut next = self.plan_stretch(0, &volume, samples).map(|it| with_keys(it, threads));
        while let Some((stretch, keys)) = next.filter(|_| !self.is_done()).transpose()? {
            self.probe(&stretch, &keys);
            let following = self.plan_stretch(stretch.writes.end, &volume, samples);
            let flowed;
            (flowed, next) = parallel::join(
                threads,
                || self.run_stretch(&stretch, &keys),
                || following.map(|it| with_keys(it, threads.max(2) - 1)),
            );
            flowed?;
        }
        Ok(())
    }

    fn probe(&mut self, stretch: &Stretch, keys: &StretchKeys) {
        let (cluster, tables) = (&self.cluster, keys.probes.len());
        let mut servers = vec![0; (stretch.probe.end - stretch.probe.start) as usize * tables];
        for (table, parts) in keys.probes.iter().enumerate() {
            let meta = &cluster.tables[table].meta;
            let hosts: Vec<u32> =
                meta.regions().iter().map(|&it| cluster.regions[it].server as u32).collect();
            let shares = servers.chunks_mut(parts[0].1.len() * tables).zip(parts);
            parallel::map(self.options.threads, shares.collect(), |(servers, (rows, heads))| {
                meta.positions(
                    heads,
                    |at| rows.get(at),
                    |at, position| servers[at * tables + table] = hosts[position],
                );
            });
        }
        self.take_burst(stretch.probe.start, &servers);
    }

    fn run_stretch(&mut self, stretch: &Stretch, keys: &StretchKeys) -> Result<(), Diagnostic> {
        let (first, end) = (stretch.writes.start, stretch.writes.end);
        let time = seconds(self.time_of(end) - self.cluster.clock.now);
        self.recorder.samples += keys.samples[0].0.len() as u64;
        self.cluster.start_flow(&keys.samples, end, (end - first) as f64 / time.max(1e-6));
        self.flow_to(end)
    }

    /// Stretches are short while the table is young and changes fast, and never in step with the
    /// keys. `samples` is about how many the whole run should take.
    fn plan_stretch(&self, first: u64, volume: &Volume, samples: f64) -> Option<Stretch> {
        let (workload, burst) = (&self.plan.workload, self.burst_size());
        let stretches = (PROBE_KEYS / burst).clamp(STRETCHES.0, STRETCHES.1);
        let by_time = workload.duration.map_or(u64::MAX, |duration| {
            self.position_at(self.time_of(first).saturating_add(2 * duration / stretches as i64))
                .saturating_sub(first)
        });
        let by_growth = first.max(volume.writes_per_flush).max(workload.writes / FINEST) / 4;
        let length = (workload.writes / stretches).min(by_time).min(by_growth) as f64;
        let jitter = 0.75 + fraction(draw(self.plan.seed, first)) / 2.0;
        let writes = first..workload.writes.min(first + burst.max((length * jitter) as u64));

        let (length, regions) =
            ((writes.end - first) as f64, self.cluster.tables[0].meta.regions().len());
        let steady = samples * length / workload.writes as f64;
        // A young table's regions split when they are small, so they need a denser sample.
        let small_regions = regions.min(3 * self.cluster.servers.len()) as f64;
        let held = (SAMPLES_PER_REGION * small_regions).max(samples.min(GENEROUS.1) / 20.0);
        let young = held * length / writes.end as f64;
        let at_start = if first == 0 { 8.0 * regions as f64 } else { 0.0 };
        let samples = steady.max(young).max(at_start).max(64.0) as u64;

        let probe_start = first.min(workload.writes - burst);
        (length > 0.0).then(|| Stretch { writes, probe: probe_start..probe_start + burst, samples })
    }
}
