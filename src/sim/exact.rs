//! Exact mode: every write is made, routed and put.

use std::collections::VecDeque;
use std::ops::Range;

use super::Design;
use super::driver::Driver;
use crate::base::units::Micros;
use crate::base::{Diagnostic, parallel};
use crate::cluster::rows::{CellKind, Exact, NewCell, Value};
use crate::cluster::{Cluster, Head, RegionId};
use crate::key::KeyBatch;
use crate::workload::{KeyMaker, Workload, timestamp_ms};

/// Keys are made this many at a time, on other threads where there are any.
const BATCH: u64 = 4_096;

struct Batch {
    first: u64,
    dues: Vec<Micros>,
    /// The rowkeys for each table, with their heads.
    tables: Vec<(KeyBatch, Vec<Head>)>,
    columns: Option<KeyBatch>,
}

impl Batch {
    fn make(
        number: u64,
        maker: &mut KeyMaker,
        workload: &Workload,
        design: &Design,
    ) -> Result<Self, Diagnostic> {
        let indexes = number * BATCH..workload.writes.min((number + 1) * BATCH);
        let records = workload.records(indexes.clone());
        let mut tables = Vec::with_capacity(design.tables.len());
        for table in &design.tables {
            let rows = maker.rowkeys(&table.key, &records)?;
            let heads = rows.iter().map(Head::of).collect();
            tables.push((rows, heads));
        }
        let columns =
            design.column.as_ref().map(|it| maker.qualifiers(it, &records)).transpose()?;
        let dues = indexes.clone().map(|index| workload.schedule.due(index)).collect();
        Ok(Self { first: indexes.start, dues, tables, columns })
    }

    /// The places in this batch of those of `writes` that it holds.
    fn part(&self, writes: &Range<u64>) -> Range<usize> {
        let place = |index: u64| (index.saturating_sub(self.first) as usize).min(self.dues.len());
        place(writes.start)..place(writes.end)
    }

    #[inline]
    fn route(&self, cluster: &Cluster<Exact>, table: usize, at: usize) -> RegionId {
        let (rows, heads) = &self.tables[table];
        cluster.tables[table].meta.route(heads[at], || rows.get(at))
    }
}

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
            move |number| Batch::make(number, &mut maker, workload, design)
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
        let (workload, tables, is_timed) =
            (&self.plan.workload, batch.tables.len(), self.is_timed());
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
            let timestamp = timestamp_ms(workload.start_ms, due);
            let mut is_written = false;
            for table in 0..tables {
                if is_timed && !self.admit(batch, table, at, routes)? {
                    break;
                }
                let region = match routes.version == self.cluster.placement_version() {
                    true => routes.regions[place * tables + table] as usize,
                    false => batch.route(&self.cluster, table, at),
                };
                self.put(batch, (table, at), region, timestamp, &mut qualifier);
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
            let region = batch.route(cluster, table, at);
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

    #[inline]
    fn put(
        &mut self,
        batch: &Batch,
        (table, at): (usize, usize),
        region: RegionId,
        timestamp: i64,
        scratch: &mut Vec<u8>,
    ) {
        let (workload, (rows, heads)) = (&self.plan.workload, &batch.tables[table]);
        let column = batch.columns.as_ref().filter(|_| table == 0).map(|columns| columns.get(at));
        let cell = NewCell {
            family: 0,
            qualifier: column.unwrap_or(NewCell::QUALIFIER),
            timestamp,
            kind: CellKind::Put,
            value: Value::Filler(workload.value_size),
        };
        if table > 0 || workload.cells == 1 {
            return self.cluster.mutate(region, heads[at], rows.get(at), [cell]);
        }
        // The cells of one write differ by a number after the qualifier.
        let digits = workload.cell_digits();
        scratch.clear();
        for number in 0..workload.cells {
            scratch.extend_from_slice(cell.qualifier);
            scratch.extend(
                (0..digits).rev().map(|place| b'0' + (number / 10u32.pow(place) % 10) as u8),
            );
        }
        let qualifiers = scratch.chunks(cell.qualifier.len() + digits as usize);
        self.cluster.mutate(
            region,
            heads[at],
            rows.get(at),
            qualifiers.map(|qualifier| NewCell { qualifier, ..cell }),
        );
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
