//! The master's load balancers, as pure functions over a snapshot of the cluster.
//!
//! [`needs_balance`] is cheap and says whether HBase would act; [`plan`] says what it would move.

mod config;
mod cost;
mod simple;
mod stochastic;
#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::base::random::Rng;
pub use config::{BalancerConfig, BalancerKind, Weights};
use cost::{Costs, Load};

/// What the master knows of one region.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RegionLoad {
    /// In `0..servers`, counting live servers only.
    pub server: usize,
    pub table: usize,
    /// Higher is newer.
    pub id: u64,
    /// The rates are mean growth from one status sample to the next (a minute by default), not a
    /// second's: HBase takes a total of 1 or less for no load at all.
    pub read_rate: f64,
    pub write_rate: f64,
    /// In MB of memstore data.
    pub memstore_rate: f64,
    pub storefile_mb: f64,
}

impl RegionLoad {
    fn load(&self) -> Load {
        [self.read_rate, self.write_rate, self.memstore_rate, self.storefile_mb]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// A position in the slice of regions.
    pub region: usize,
    pub to: usize,
}

/// Why the balancer acts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// One server has no region while another has two or more.
    Idle,
    /// A server's region count is further from the mean than the slop allows.
    Sloppy,
    /// The weighted mean of the costs, which has reached `minCostNeedBalance`.
    Cost(f64),
}

/// Sums by server: all that the trigger looks at.
#[derive(Clone, Debug, Default)]
pub struct ServerLoads {
    /// Regions, by table and then server.
    pub counts: Vec<Vec<u32>>,
    loads: Vec<Vec<Load>>,
    servers: usize,
}

impl ServerLoads {
    pub fn of(servers: usize, tables: usize, regions: &[RegionLoad]) -> Self {
        let mut counts = vec![vec![0; servers]; tables];
        let mut loads = vec![vec![Load::default(); servers]; tables];
        for region in regions {
            counts[region.table][region.server] += 1;
            for (sum, part) in loads[region.table][region.server].iter_mut().zip(region.load()) {
                *sum += part;
            }
        }
        Self { counts, loads, servers }
    }

    fn tables(&self) -> Pool {
        0..self.counts.len()
    }

    fn pools(&self, config: &BalancerConfig) -> Vec<Pool> {
        if config.by_table {
            self.tables().map(|table| table..table + 1).collect()
        } else {
            vec![self.tables()]
        }
    }

    /// Each server's regions of these tables.
    fn regions(&self, pool: &Pool) -> Vec<u32> {
        let tables = &self.counts[pool.clone()];
        (0..self.servers).map(|server| tables.iter().map(|table| table[server]).sum()).collect()
    }
}

/// The tables that are balanced together: all of them, or one under `bytable`.
type Pool = Range<usize>;

/// HBase's `needsBalance`, in O(servers x tables).
pub fn needs_balance(config: &BalancerConfig, loads: &ServerLoads) -> Option<Trigger> {
    loads.pools(config).iter().find_map(|pool| trigger(config, loads, pool))
}

/// The moves of one balancer run; none unless [`needs_balance`] gives a reason.
pub fn plan(
    config: &BalancerConfig,
    servers: usize,
    tables: usize,
    regions: &[RegionLoad],
    rng: &mut Rng,
) -> Vec<Move> {
    let loads = ServerLoads::of(servers, tables, regions);
    let mut overall = loads.regions(&loads.tables());
    let mut moves = Vec::new();
    for pool in loads.pools(config) {
        if trigger(config, &loads, &pool).is_none() {
            continue;
        }
        let mut held = vec![Vec::new(); servers];
        for (position, region) in regions.iter().enumerate() {
            if pool.contains(&region.table) {
                held[region.server].push(position);
            }
        }
        moves.extend(match config.kind {
            BalancerKind::Simple => simple::plan(regions, held, &mut overall, rng),
            BalancerKind::Stochastic => {
                stochastic::plan(config, Costs::new(config, &loads, &pool), regions, held, rng)
            }
        });
    }
    moves
}

/// What the stochastic balancer minimises: the weighted cost of all tables once `moves` are made.
pub fn cost_after(
    config: &BalancerConfig,
    servers: usize,
    tables: usize,
    regions: &[RegionLoad],
    moves: &[Move],
) -> f64 {
    let mut placed = regions.to_vec();
    for step in moves {
        placed[step.region].server = step.to;
    }
    let loads = ServerLoads::of(servers, tables, &placed);
    let mut costs = Costs::new(config, &loads, &loads.tables());
    costs.moved = moves.len();
    costs.total()
}

fn trigger(config: &BalancerConfig, loads: &ServerLoads, pool: &Pool) -> Option<Trigger> {
    if loads.servers < 2 {
        return None;
    }
    let counts = loads.regions(pool);
    if counts.contains(&0) && counts.iter().any(|&count| count > 1) {
        return Some(Trigger::Idle);
    }
    if config.slop >= 0.0 && sloppy(&counts, config.slop) {
        return Some(Trigger::Sloppy);
    }
    match config.kind {
        BalancerKind::Simple => {
            let slop = config.overall_slop.unwrap_or(config.slop);
            sloppy(&loads.regions(&loads.tables()), slop).then_some(Trigger::Sloppy)
        }
        BalancerKind::Stochastic => {
            let cost = Costs::new(config, loads, pool).total() / config.weights.sum();
            (cost >= f64::from(config.min_cost_need_balance)).then_some(Trigger::Cost(cost))
        }
    }
}

/// In 32-bit floats, as in HBase: their rounding decides counts that lie on a bound.
fn sloppy(counts: &[u32], slop: f32) -> bool {
    let mean = counts.iter().sum::<u32>() as f32 / counts.len() as f32;
    let allowed = (mean * (1.0 - slop)).floor()..=(mean * (1.0 + slop)).ceil();
    counts.iter().any(|&count| !allowed.contains(&(count as f32)))
}
