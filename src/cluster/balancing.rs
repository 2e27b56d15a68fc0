//! The master's balancer chore: gathers the loads, asks for a plan and makes the moves in turn.

use std::collections::VecDeque;

use super::balancer::{self, RegionLoad, ServerLoads};
use super::procedure::Change;
use super::rows::RowStore;
use super::{Cluster, EventKind, MoveCause, RegionId, ServerId};
use crate::base::units::{MIB, MINUTE, seconds};

/// Gathering loads and planning each cost a look at every region, and a large cluster changes
/// slowly. So it gathers once in a period for each so many regions, and plans at most once in one
/// for each so many; in between, its trigger sees the true counts with the loads last gathered.
const REGIONS_TO_GATHER: usize = 256;
const REGIONS_TO_PLAN: usize = 1_024;
/// The master keeps 15 reports of each region.
const REPORTS: i64 = 15;

#[derive(Default)]
pub(super) struct Balancing {
    /// Dead servers whose regions are still offline.
    pub recoveries: usize,
    moves: VecDeque<(RegionId, ServerId, MoveCause)>,
    loads: Option<ServerLoads>,
    periods_since_gathering: usize,
    /// The placement for which the last plan found nothing better.
    best_version: Option<u64>,
}

impl<R: RowStore> Cluster<R> {
    /// Whether the master holds back its balancer and its normalizer.
    pub(super) fn is_in_transition(&self) -> bool {
        !self.procedures.is_empty() || self.balancing.recoveries > 0
    }

    pub(super) fn balance_on_schedule(&mut self) {
        // Moves that are left when a period ends are dropped.
        self.balancing.moves.retain(|&(_, _, cause)| cause != MoveCause::Balancer);
        self.balancing.periods_since_gathering += 1;
        let periods = self.balancing.periods_since_gathering;
        let regions: usize = self.tables.iter().map(|table| table.meta.regions().len()).sum();
        if periods >= regions / REGIONS_TO_GATHER
            || (periods >= regions / REGIONS_TO_PLAN && self.may_need_balance())
        {
            self.balance();
        }
    }

    /// Judges today's region counts with the loads as last gathered.
    fn may_need_balance(&mut self) -> bool {
        let live = self.live_servers();
        let Some(loads) = &mut self.balancing.loads else { return true };
        if loads.counts.len() != self.tables.len()
            || loads.counts.iter().any(|it| it.len() != live.len())
        {
            return true;
        }
        for (table, counts) in loads.counts.iter_mut().enumerate() {
            counts
                .iter_mut()
                .zip(&live)
                .for_each(|(count, &it)| *count = self.servers[it].regions_of(table));
        }
        self.balancing.best_version != Some(self.placement_version)
            && balancer::needs_balance(&self.spec.config.balancer, loads).is_some()
    }

    /// Runs the balancer, and says whether it was free to run.
    pub(super) fn balance(&mut self) -> bool {
        if !self.balancer_enabled || self.is_in_transition() || !self.balancing.moves.is_empty() {
            return false;
        }
        let (live, tables) = (self.live_servers(), self.tables.len());
        let mut regions = Vec::with_capacity(self.regions.len());
        for (position, &server) in live.iter().enumerate() {
            self.visit(&self.servers[server].regions.clone(), |cluster, region| {
                regions.push(cluster.report(region, position));
            });
        }
        let loads = ServerLoads::of(live.len(), tables, &regions);
        let config = &self.spec.config.balancer;
        if let Some(trigger) = balancer::needs_balance(config, &loads) {
            let plan = balancer::plan(config, live.len(), tables, &regions, &mut self.rng);
            self.balancing.best_version = plan.is_empty().then_some(self.placement_version);
            if !plan.is_empty() {
                self.record(EventKind::Balanced { trigger, moves: plan.len() });
            }
            for step in plan {
                self.queue_move(
                    regions[step.region].id as RegionId,
                    live[step.to],
                    MoveCause::Balancer,
                );
            }
        }
        self.balancing.loads = Some(loads);
        self.balancing.periods_since_gathering = 0;
        self.start_moves();
        true
    }

    /// A region's load as the master knows it: means over its last reports.
    fn report(&mut self, id: RegionId, server: usize) -> RegionLoad {
        self.settle(id);
        let (region, now) = (&mut self.regions[id], self.clock.now);
        let period = self.spec.config.balancer_period;
        // One report a minute, and one before each plan.
        let interval = (1.0 / (1.0 / MINUTE as f64 + 1.0 / period as f64)) as i64;
        let (since, writes_then) = region.marks[0];
        let reports = (now - since) as f64 / interval.max(1) as f64;
        let write_rate = if reports < 1.0 { 0.0 } else { (region.writes - writes_then) / reports };
        if now - region.marks[1].0 >= interval * REPORTS / 2 {
            region.marks = [region.marks[1], (now, region.writes)];
        }
        let bytes_per_write = region.memstore.data / region.memstore.writes.max(1.0);
        RegionLoad {
            server,
            table: region.table,
            id: id as u64,
            read_rate: region.read_rate * seconds(interval),
            write_rate,
            memstore_rate: write_rate * bytes_per_write / MIB as f64,
            storefile_mb: region.size_mb() as f64,
        }
    }

    pub(super) fn queue_move(&mut self, region: RegionId, to: ServerId, cause: MoveCause) {
        self.balancing.moves.push_back((region, to, cause));
    }

    /// The master starts a move only when no region is in transition.
    #[inline]
    pub(super) fn start_moves(&mut self) {
        while self.procedures.is_empty()
            && let Some((region, to, cause)) = self.balancing.moves.pop_front()
        {
            if self.is_open(region) && self.regions[region].server != to {
                self.begin(vec![region], Change::Move { to, cause });
            }
        }
    }
}
