//! Splits, merges and moves share one course: flush, close, change, open.

use rand::RngExt;

use super::clock::Task;
use super::rows::{Inflow, RowStore};
use super::split::Split;
use super::{
    Cluster, EventKind, FlushCause, MoveCause, RegionId, RegionState, ServerId, ServerState,
};
use crate::base::units::Micros;

const SEQUENCE_IDS_PER_OPEN: f64 = 3.0;

pub(super) enum Change {
    Split(Split),
    Merge { by_normalizer: bool },
    Move { to: ServerId, cause: MoveCause },
}

pub(super) struct Procedure {
    regions: Vec<RegionId>,
    change: Change,
}

impl<R: RowStore> Cluster<R> {
    /// Starts a change to open regions. They go on serving while a large memstore is flushed.
    pub(super) fn begin(&mut self, regions: Vec<RegionId>, change: Change) {
        let mut ready_at = self.clock.now;
        for &id in &regions {
            self.settle(id);
            let region = &mut self.regions[id];
            region.state = RegionState::Closing;
            if region.memstore.data > self.tables[region.table].config.preclose_flush_size as f64 {
                ready_at = ready_at.max(self.start_flush(id, FlushCause::Close));
            }
        }
        let number = self.take_number();
        self.procedures.insert(number, Procedure { regions, change });
        self.after(ready_at - self.clock.now, Task::Close(number));
    }

    pub(super) fn close(&mut self, number: u32) {
        let Procedure { regions, change } = &self.procedures[&number];
        let outage = self.spec.capacity.as_ref().map_or(0, |capacity| match change {
            Change::Move { .. } => capacity.move_outage,
            Change::Split(_) | Change::Merge { .. } => capacity.split_outage,
        });
        let mut flushed_at = self.clock.now;
        for region in regions.clone() {
            flushed_at = flushed_at.max(self.close_region(region));
        }
        self.after(flushed_at - self.clock.now + outage, Task::Reopen(number));
    }

    /// Returns when its last flush ends.
    pub(super) fn close_region(&mut self, region: RegionId) -> Micros {
        self.stop_serving(region, RegionState::Closed);
        let server = self.regions[region].server;
        self.record(EventKind::Closed { region, server });
        let flushed_at = self.start_flush(region, FlushCause::Close);
        self.end_flush(region);
        self.resume_flushes(server);
        self.resume_compactions(server);
        flushed_at
    }

    pub(super) fn stop_serving(&mut self, region: RegionId, state: RegionState) {
        self.regions[region].state = state;
        self.abort_compactions(region);
        self.end_flush(region);
        self.mark_troubled(region);
        self.regions[region].stores.iter_mut().for_each(|store| store.archived_at = 0);
    }

    pub(super) fn reopen(&mut self, number: u32) {
        let Some(Procedure { regions, change }) = self.procedures.remove(&number) else { return };
        match change {
            Change::Split(split) => self.finish_split(regions[0], split),
            Change::Merge { by_normalizer } => self.finish_merge(&regions, by_normalizer),
            Change::Move { to, cause } => self.finish_move(regions[0], to, cause),
        }
    }

    pub(super) fn finish_move(&mut self, region: RegionId, to: ServerId, cause: MoveCause) {
        let (from, to) = (self.regions[region].server, self.live_or_other(to));
        self.detach(region);
        self.record(EventKind::Moved { region, from, to, cause });
        self.reopen_on(&[(region, to)]);
    }

    /// Opens regions that clients knew elsewhere, and only then lets them compact.
    pub(super) fn reopen_on(&mut self, placements: &[(RegionId, ServerId)]) {
        for &(region, server) in placements {
            let server = self.live_or_other(server);
            self.regions[region].is_stale = self.spec.capacity.is_some();
            self.open(region, server);
            self.record(EventKind::Opened { region, server });
            self.start_flush(region, FlushCause::Replay);
        }
        placements.iter().for_each(|&(region, _)| self.request_compactions(region));
    }

    /// A server may be gone by the time that a region is to open on it.
    fn live_or_other(&mut self, server: ServerId) -> ServerId {
        match self.servers[server].state {
            ServerState::Live => server,
            _ => self.round_robin().next().unwrap_or(server),
        }
    }

    pub(super) fn open(&mut self, id: RegionId, server: ServerId) {
        let (region, host) = (&mut self.regions[id], &mut self.servers[server]);
        (region.server, region.state) = (server, RegionState::Open);
        region.max_filesize =
            self.tables[region.table].config.jittered_max_filesize(self.rng.random());
        region.sequence_id += SEQUENCE_IDS_PER_OPEN;
        region.marks = [(self.clock.now, region.writes); 2];
        region.first_server.get_or_insert(server);
        host.regions.push(id);
        host.memstore_heap += region.memstore.heap;
        host.table_regions.resize(self.tables.len(), 0);
        host.table_regions[region.table] += 1;
        self.placement_version += 1;
        self.set_heap_limit(id);
        self.estimate_inflow(id);
    }

    /// Takes a region that has stopped serving off its server.
    pub(super) fn detach(&mut self, id: RegionId) {
        self.set_inflow(id, Inflow::default());
        let region = &self.regions[id];
        let server = &mut self.servers[region.server];
        server.regions.retain(|&other| other != id);
        server.flush_queue.retain(|&other| other != id);
        server.memstore_heap -= region.memstore.heap;
        server.table_regions[region.table] -= 1;
    }
}
