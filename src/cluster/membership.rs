//! Servers that join, are drained or crash.

use super::clock::Task;
use super::rows::RowStore;
use super::{
    Cluster, EventKind, MoveCause, Region, RegionId, RegionState, Server, ServerId, ServerState,
};
use crate::base::units::{Micros, SECOND};

impl<R: RowStore> Cluster<R> {
    pub(super) fn add_server(&mut self) {
        self.servers.push(Server { settled_to: self.clock.position, ..Server::default() });
        self.placement_version += 1;
        self.record(EventKind::ServerAdded { server: self.servers.len() - 1 });
    }

    pub(super) fn drain(&mut self, server: ServerId) {
        self.servers[server].state = ServerState::Drained;
        let regions = self.in_key_order(server);
        self.record(EventKind::ServerDrained { server, regions: regions.len() });
        for (region, to) in regions.into_iter().zip(self.round_robin()) {
            self.queue_move(region, to, MoveCause::Drain);
        }
        self.start_moves();
    }

    /// The regions keep their memstores, which stand for the edits in the server's log.
    pub(super) fn crash(&mut self, server: ServerId) {
        self.servers[server].state = ServerState::Crashed;
        let mut regions = self.in_key_order(server);
        regions.retain(|&region| self.is_open(region));
        regions.iter().for_each(|&region| self.stop_serving(region, RegionState::Offline));
        let log_bytes: f64 = regions.iter().map(|&region| self.regions[region].memstore.data).sum();
        let outage = self.spec.capacity.as_ref().map_or(0, |capacity| {
            let replay = log_bytes / (capacity.replay as f64 * self.live_servers().len() as f64);
            self.spec.config.session_timeout
                + (replay * SECOND as f64) as Micros
                + capacity.move_outage
        });
        self.record(EventKind::ServerCrashed { server, regions: regions.len(), outage });
        self.balancing.recoveries += 1;
        self.after(outage, Task::Recover(server as u32));
    }

    pub(super) fn recover(&mut self, server: ServerId) {
        self.balancing.recoveries -= 1;
        let mut regions = self.in_key_order(server);
        regions.retain(|&region| self.regions[region].state == RegionState::Offline);
        for (region, to) in regions.into_iter().zip(self.round_robin()) {
            self.finish_move(region, to, MoveCause::Crash);
        }
    }

    fn in_key_order(&self, server: ServerId) -> Vec<RegionId> {
        let is_held = |it: &Region<R>| it.server == server && self.tables[it.table].is_enabled;
        self.current_regions().filter(|&region| is_held(&self.regions[region])).collect()
    }
}
