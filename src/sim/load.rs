//! Sends a workload to a table that already exists, on a cluster without a capacity.

use super::batch::Batch;
use super::recorder::Recorder;
use super::{Burst, FinalRegion, Mode, Outcome, Plan, RegionLife, Step};
use crate::base::Diagnostic;
use crate::base::units::Micros;
use crate::cluster::rows::Exact;
use crate::cluster::{Clock, Cluster, Region, RegionState, ServerId, TableId};
use crate::workload::KeyMaker;

/// What the cluster had done before the load, which its outcome leaves out.
struct Origin {
    clock: Clock,
    events: usize,
    regions: Vec<RegionBefore>,
    server_writes: Vec<f64>,
}

struct RegionBefore {
    state: RegionState,
    server: ServerId,
    writes: f64,
    reads: f64,
}

struct Load<'a> {
    cluster: &'a mut Cluster<Exact>,
    plan: &'a Plan,
    table: TableId,
    family: usize,
    origin: Origin,
    recorder: Recorder<'a>,
    writes: u64,
}

/// Sends the writes of the plan's first design to `table`, a burst at a time, while `goes_on` says
/// so on being told the share that is done. Returns the outcome of any writes that were made, with
/// times from the first, and the error that ended them. The cluster's counts must start at 0.
pub fn load(
    cluster: &mut Cluster<Exact>,
    table: TableId,
    plan: &Plan,
    goes_on: &mut dyn FnMut(f64) -> bool,
) -> (Option<Outcome>, Option<Diagnostic>) {
    let family = &plan.designs[0].tables[0].descriptor.families[0].name;
    let mut load = Load {
        family: cluster.tables[table].descriptor.find_family(family).unwrap_or(0),
        origin: Origin::of(cluster),
        recorder: Recorder::new(&plan.workload, cluster.live_servers().len()),
        writes: 0,
        cluster,
        plan,
        table,
    };
    let (mut maker, mut failure) = (KeyMaker::new(&plan.workload), None);
    while load.writes < plan.workload.writes && failure.is_none() {
        failure = load.send_burst(&mut maker).err();
        if !goes_on(load.writes as f64 / plan.workload.writes as f64) {
            break;
        }
    }
    ((load.writes > 0).then(|| load.finish()), failure)
}

impl Load<'_> {
    fn send_burst(&mut self, maker: &mut KeyMaker) -> Result<(), Diagnostic> {
        let (workload, design) = (&self.plan.workload, &self.plan.designs[0]);
        let live_servers = self.cluster.live_servers().len();
        let size = workload.burst_size(live_servers);
        let indexes = self.writes..workload.writes.min(self.writes + size);
        let batch = Batch::make(indexes, maker, workload, design)?;
        let route = |load: &Self, at| batch.route(&load.cluster.tables[load.table].meta, 0, at);
        self.advance();
        if batch.dues.len() as u64 == size {
            let mut counts = vec![0; self.cluster.servers.len()];
            (0..batch.dues.len())
                .for_each(|at| counts[self.cluster.regions[route(self, at)].server] += 1);
            self.recorder.bursts.push(Burst::new(
                self.writes,
                batch.dues[0],
                &counts,
                live_servers,
            ));
        }
        let mut scratch = Vec::new();
        for at in 0..batch.dues.len() {
            self.advance();
            let region = route(self, at);
            batch.put(self.cluster, (0, at), (region, self.family), &mut scratch);
            self.writes += 1;
        }
        Ok(())
    }

    /// Does all that is due by the next write.
    #[inline]
    fn advance(&mut self) {
        let (origin, due) = (self.origin.clock, self.plan.workload.schedule.due(self.writes));
        self.cluster.clock.position = origin.position + self.writes;
        while self.recorder.next_step() <= due {
            self.cluster.run_until(origin.now + self.recorder.next_step());
            self.recorder.end_step(self.cluster);
        }
        self.cluster.run_until(origin.now + due);
    }

    fn finish(mut self) -> Outcome {
        self.advance();
        let Self { cluster, table, family, origin, recorder, writes, plan } = self;
        let mut outcome = origin.narrow(recorder.uncounted(cluster, Mode::Exact), table);
        (outcome.writes, outcome.samples) = (writes, writes);
        for &id in cluster.tables[table].meta.regions() {
            let region = &cluster.regions[id];
            let count = cluster.count_since(id, family, plan.workload.start_ms);
            outcome.rows += count.rows as u64;
            outcome.cells_lost += count.replaced as u64;
            outcome.regions.push(FinalRegion {
                id,
                server: region.server,
                writes: count.cells as u64,
                rows: count.rows as u64,
                bytes: region.bytes_held(),
                split_obstacle: region.split_obstacle.clone(),
            });
        }
        outcome
    }
}

impl Origin {
    fn of(cluster: &Cluster<Exact>) -> Self {
        Self {
            clock: cluster.clock,
            events: cluster.log.events.len(),
            regions: cluster
                .regions
                .iter()
                .map(|&Region { state, server, writes, reads, .. }| RegionBefore {
                    state,
                    server,
                    writes,
                    reads,
                })
                .collect(),
            server_writes: cluster.servers.iter().map(|server| server.writes).collect(),
        }
    }

    /// The outcome as if `table` had been the first, and had been created as the load found it.
    /// Regions keep their numbers, so those with no part in the load stand as a second table's,
    /// which was gone at the start.
    fn narrow(&self, mut outcome: Outcome, table: TableId) -> Outcome {
        for (id, life) in outcome.history.iter_mut().enumerate() {
            self.narrow_life(life, self.regions.get(id), table);
        }
        outcome.steps.iter_mut().for_each(|step| self.narrow_step(step, &outcome.history));
        outcome.events.drain(..self.events);
        outcome.events.retain_mut(|event| {
            event.at -= self.clock.now;
            event.kind.subject().0.is_none_or(|region| outcome.history[region].table == 0)
        });
        outcome.elapsed -= self.clock.now;
        outcome
    }

    fn narrow_life(&self, life: &mut RegionLife, before: Option<&RegionBefore>, table: TableId) {
        let since = |time: Micros| (time - self.clock.now).max(0);
        let was_gone = before.is_some_and(|it| it.state == RegionState::Gone);
        life.table = usize::from(life.table != table || was_gone);
        (life.created_at, life.gone_at) = (since(life.created_at), life.gone_at.map(since));
        if life.table > 0 {
            (life.created_at, life.gone_at) = (0, Some(0));
        }
        if let Some(&RegionBefore { server, writes, .. }) = before {
            (life.first_server, life.parents) = (server, Vec::new());
            life.writes -= writes;
        }
    }

    fn narrow_step(&self, step: &mut Step, history: &[RegionLife]) {
        step.at -= self.clock.now;
        step.position -= self.clock.position;
        step.backlog = 0;
        step.regions.retain(|region| history[region.id as usize].table == 0);
        for region in &mut step.regions {
            if let Some(before) = self.regions.get(region.id as usize) {
                region.writes -= before.writes;
                region.reads -= before.reads as f32;
            }
        }
        step.server_writes
            .iter_mut()
            .zip(&self.server_writes)
            .for_each(|(it, before)| *it -= before);
    }
}
