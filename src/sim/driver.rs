//! What both modes share: the cluster, its clock, the scenario's events and the client's retries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::reads::Readers;
use super::recorder::Recorder;
use super::writer::Writer;
use super::{Burst, Design, Mode, Options, Outcome, Plan};
use crate::base::Diagnostic;
use crate::base::units::{MINUTE, Micros, SECOND};
use crate::cluster::rows::RowStore;
use crate::cluster::{Cluster, Refusal};

/// HBase's multiples of `hbase.client.pause`, for each failure in turn.
const BACKOFF: [Micros; 13] = [1, 2, 3, 5, 10, 20, 40, 100, 100, 100, 100, 200, 200];
/// `hbase.client.operation.timeout`.
const OPERATION_TIMEOUT: Micros = 20 * MINUTE;

pub(super) struct Driver<'a, R: RowStore> {
    pub plan: &'a Plan,
    pub design: &'a Design,
    pub options: &'a Options<'a>,
    pub cluster: Cluster<R>,
    pub recorder: Recorder<'a>,
    pub writer: Writer,
    readers: Readers<'a>,
    /// When a `duration` run stops.
    pub end: Micros,
    /// The scenario's events by time, each with its place in the plan.
    script: BinaryHeap<Reverse<(Micros, usize)>>,
    /// The next event or end of a step.
    next_own: Micros,
    counts: Vec<u32>,
}

/// A design's cluster with its tables created.
pub(super) fn start_cluster<R: RowStore>(
    plan: &Plan,
    design: &Design,
) -> Result<Cluster<R>, Diagnostic> {
    let mut cluster = Cluster::new(design.cluster.clone(), plan.workload.start_ms, plan.seed);
    for spec in &design.tables {
        let table = cluster
            .create_table(spec.descriptor.clone(), &spec.split_keys(&plan.workload)?)
            .map_err(|fault| spec.key.place.blame(fault))?;
        cluster.tables[table].compression = plan.workload.compression;
    }
    Ok(cluster)
}

impl<'a, R: RowStore> Driver<'a, R> {
    pub fn new(
        plan: &'a Plan,
        design: &'a Design,
        options: &'a Options,
    ) -> Result<Self, Diagnostic> {
        let mut cluster = start_cluster(plan, design)?;
        cluster.log.room = options.routine_events;
        let mut driver = Self {
            plan,
            design,
            options,
            cluster,
            recorder: Recorder::new(&plan.workload, design.cluster.servers),
            writer: Writer::default(),
            readers: Readers::new(&plan.workload, design)?,
            end: plan.workload.duration.unwrap_or(Micros::MAX),
            script: plan
                .events
                .iter()
                .enumerate()
                .map(|(at, event)| Reverse((event.at, at)))
                .collect(),
            next_own: 0,
            counts: Vec::new(),
        };
        driver.advance(0, 0)?;
        Ok(driver)
    }

    pub fn is_timed(&self) -> bool {
        self.cluster.spec.capacity.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.cluster.clock.position >= self.plan.workload.writes
            || self.cluster.clock.now >= self.end
    }

    /// The next time at which something other than a write happens.
    #[inline]
    pub fn next_stop(&self) -> Micros {
        self.next_own.min(self.cluster.next_timer()).min(self.end)
    }

    /// Does all that is due by `time`, with `position` writes sent.
    #[inline]
    pub fn advance(&mut self, time: Micros, position: u64) -> Result<(), Diagnostic> {
        while self.next_own <= time {
            self.cluster.advance(self.next_own, position);
            self.do_own_work()?;
        }
        self.cluster.advance(time, position);
        Ok(())
    }

    fn do_own_work(&mut self) -> Result<(), Diagnostic> {
        let now = self.cluster.clock.now;
        if self.recorder.next_step() <= now {
            self.readers.end_step(&mut self.cluster)?;
            self.recorder.end_step(&mut self.cluster);
            let by_writes = self.cluster.clock.position as f64 / self.plan.workload.writes as f64;
            (self.options.progress)(by_writes.max(now as f64 / self.end as f64));
        }
        while let Some(&Reverse((at, place))) = self.script.peek().filter(|it| it.0.0 <= now) {
            let event = &self.plan.events[place];
            self.script.pop();
            self.script.extend(event.every.map(|every| Reverse((at.saturating_add(every), place))));
            self.cluster.administer(&event.admin).map_err(|fault| event.place.blame(fault))?;
        }
        let next_event = self.script.peek().map_or(Micros::MAX, |it| it.0.0);
        self.next_own = next_event.min(self.recorder.next_step());
        Ok(())
    }

    /// How many writes the next burst has, if enough are left.
    pub fn burst_size(&self) -> u64 {
        self.plan.workload.burst_size(self.cluster.live_servers().len())
    }

    /// Measures the burst that starts at write `first`, from the server of each of its writes.
    pub fn take_burst(&mut self, first: u64, servers: &[u32]) {
        self.counts.clear();
        self.counts.resize(self.cluster.servers.len(), 0);
        servers.iter().for_each(|&server| self.counts[server as usize] += 1);
        if let Some(capacity) = &self.cluster.spec.capacity {
            let dues = (first..).map(|index| self.plan.workload.schedule.due(index));
            self.writer.take_burst(&self.cluster, capacity, servers, &self.counts, dues);
        }
        let (at, live_servers) = (self.cluster.clock.now, self.cluster.live_servers().len());
        let rate_limit = self.is_timed().then(|| SECOND as f64 / self.writer.pace);
        let burst = Burst { rate_limit, ..Burst::new(first, at, &self.counts, live_servers) };
        self.recorder.bursts.push(burst);
    }

    /// Holds the whole stream while `attempt` is refused, as a client that waits for its batch does.
    /// `attempt` is told whether it is a retry. Says whether it was taken in the end.
    pub fn retry(
        &mut self,
        mut attempt: impl FnMut(&mut Cluster<R>, bool) -> Option<Refusal>,
    ) -> Result<bool, Diagnostic> {
        let config = &self.cluster.spec.config;
        let (pause, retries) = (config.client_pause, config.client_retries);
        let (started, position) = (self.cluster.clock.now, self.cluster.clock.position);
        let (mut failures, mut is_retry, mut was_blocked) = (0, false, false);
        let is_taken = loop {
            let Some(refusal) = attempt(&mut self.cluster, is_retry) else { break true };
            let now = self.cluster.clock.now;
            if now >= self.end || failures > retries || now - started >= OPERATION_TIMEOUT {
                break false;
            }
            was_blocked |= matches!(refusal, Refusal::Held | Refusal::TooBusy);
            let wake = match refusal {
                Refusal::Held => self.next_stop(),
                _ => now.saturating_add(pause * BACKOFF[failures.min(BACKOFF.len() - 1)]),
            };
            failures += usize::from(refusal != Refusal::Held);
            is_retry = true;
            self.advance(wake.min(self.end), position)?;
        };
        self.cluster.log.counts.blocked += u64::from(was_blocked);
        self.writer.free_at = self.writer.free_at.max(self.cluster.clock.now as f64);
        Ok(is_taken)
    }

    pub fn finish(mut self, mode: Mode) -> Result<(Outcome, Cluster<R>), Diagnostic> {
        let workload = &self.plan.workload;
        let last = || self.writer.send_time(workload.span(), 0) as Micros;
        self.advance(workload.duration.unwrap_or_else(last), self.cluster.clock.position)?;
        self.readers.end_step(&mut self.cluster)?;
        let mut outcome = self.recorder.finish(&mut self.cluster, mode, self.options.threads);
        outcome.reads = self.readers.finish(&self.cluster, &outcome, self.options.threads)?;
        Ok((outcome, self.cluster))
    }
}
