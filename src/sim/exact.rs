//! Exact mode: every write is made, routed and put.

use std::collections::VecDeque;
use std::ops::Range;

use super::batch::Batch;
use super::driver::Driver;
use crate::base::units::Micros;
use crate::base::{Diagnostic, parallel};
use crate::cluster::Cluster;
use crate::cluster::rows::Exact;
use crate::workload::KeyMaker;

/// Keys are made this many at a time, on other threads where there are any.
const BATCH: u64 = 4_096;

/// A burst's writes, as routed at its start: an entry for each write and table, write by write.
#[derive(Default)]
struct Routes {
    regions: Vec<u32>,
    servers: Vec<u32>,
    version: u64,
    /// The client has run out of retries for this burst.
    is_abandoned: bool,
}

impl Driver<'_, Exact> {
    pub fn run_exact(&mut self) -> Result<(), Diagnostic> {
        let (workload, design) = (&self.plan.workload, self.design);
        let count = workload.writes.div_ceil(BATCH);
        // Costly keys leave this thread idle, so with a second core every core has a maker.
        let makers = if self.options.threads > 1 { self.options.threads } else { 0 };
        let helpers = makers.min(count as usize / 4);
        let maker = || {
            let mut maker = KeyMaker::new(workload);
            move |number| {
                let indexes = number * BATCH..workload.writes.min((number + 1) * BATCH);
                Batch::make(indexes, &mut maker, workload, design)
            }
        };
        parallel::pipeline(helpers, count, maker, |batches| {
            let (mut window, mut routes) = (VecDeque::<Batch>::new(), Routes::default());
            while !self.is_done() {
                let first = self.cluster.clock.position;
                let sent = self.writer.send_time(workload.schedule.due(first), 0) as Micros;
                self.advance(sent.min(self.end), first)?;
                let burst = first..workload.writes.min(first + self.burst_size());
                window.retain(|batch| batch.first + BATCH > burst.start);
                while window.back().is_none_or(|batch| batch.first + BATCH < burst.end) {
                    window.push_back(batches.next().expect("there is a batch for every write")?);
                }
                self.route(&window, &burst, &mut routes);
                // A few writes left over at the end say nothing of heat or pace.
                if burst.end - first == self.burst_size() {
                    self.take_burst(first, &routes.servers);
                }
                window.iter().try_for_each(|batch| self.send(batch, &burst, &mut routes))?;
            }
            Ok(())
        })
    }

    fn route(&self, window: &VecDeque<Batch>, burst: &Range<u64>, routes: &mut Routes) {
        let tables = self.design.tables.len();
        routes.regions.resize((burst.end - burst.start) as usize * tables, 0);
        routes.servers.resize(routes.regions.len(), 0);
        for (batch, table) in window.iter().flat_map(|batch| (0..tables).map(move |it| (batch, it)))
        {
            let (part, (rows, heads)) = (batch.part(burst), &batch.tables[table]);
            let (meta, sent) = (
                &self.cluster.tables[table].meta,
                batch.first.saturating_sub(burst.start) as usize,
            );
            meta.positions(
                &heads[part.clone()],
                |at| rows.get(part.start + at),
                |at, position| {
                    let (region, slot) = (meta.regions()[position], (sent + at) * tables + table);
                    routes.regions[slot] = region as u32;
                    routes.servers[slot] = self.cluster.regions[region].server as u32;
                },
            );
        }
        (routes.version, routes.is_abandoned) = (self.cluster.placement_version(), false);
    }

    /// Sends those writes of a burst that are in one batch, unless the run's time ends first.
    fn send(
        &mut self,
        batch: &Batch,
        burst: &Range<u64>,
        routes: &mut Routes,
    ) -> Result<(), Diagnostic> {
        let (tables, is_timed) = (batch.tables.len(), self.is_timed());
        let mut qualifier = Vec::new();
        for at in batch.part(burst) {
            let (index, due) = (batch.first + at as u64, batch.dues[at]);
            let place = (index - burst.start) as usize;
            let sent = if is_timed { self.writer.send_time(due, 0) as Micros } else { due };
            if sent >= self.next_stop() {
                self.advance(sent.min(self.end), self.cluster.clock.position)?;
                if sent >= self.end {
                    return Ok(());
                }
            }
            self.cluster.clock.now = sent;
            let mut is_written = false;
            for table in 0..tables {
                if is_timed && !self.admit(batch, table, at, routes)? {
                    break;
                }
                let region = match routes.version == self.cluster.placement_version() {
                    true => routes.regions[place * tables + table] as usize,
                    false => batch.route(&self.cluster.tables[table].meta, table, at),
                };
                batch.put(&mut self.cluster, (table, at), (region, 0), &mut qualifier);
                is_written = true;
            }
            if !is_written && self.cluster.clock.now >= self.end {
                return Ok(());
            }
            self.cluster.clock.position = index + 1;
            if is_timed {
                self.account(due, place, is_written);
            }
        }
        Ok(())
    }

    /// Waits until the write's region takes it, and says whether it does.
    fn admit(
        &mut self,
        batch: &Batch,
        table: usize,
        at: usize,
        routes: &mut Routes,
    ) -> Result<bool, Diagnostic> {
        let attempt = |cluster: &mut Cluster<Exact>, is_retry: bool| {
            let region = batch.route(&cluster.tables[table].meta, table, at);
            if is_retry {
                cluster.relocate(region);
            }
            cluster.refusal(region)
        };
        if attempt(&mut self.cluster, routes.is_abandoned).is_none() {
            return Ok(true);
        }
        routes.is_abandoned = routes.is_abandoned || !self.retry(attempt)?;
        Ok(!routes.is_abandoned)
    }

    fn account(&mut self, due: Micros, place: usize, is_written: bool) {
        let sent = self.writer.send_time(due, 0);
        self.writer.free_at = sent + self.writer.pace;
        if is_written {
            let wait = self.writer.waits[place % self.writer.waits.len()];
            self.recorder.record_latency(sent - due as f64 + wait, 1);
        } else {
            self.recorder.failed += 1;
        }
    }
}
