//! The balancers, on generated cluster states.

use std::collections::BTreeMap;

use regionsim::base::random::stream;
use regionsim::cluster::balancer::{self, BalancerConfig, Move, RegionLoad, ServerLoads};
use serde::Deserialize;

use super::{Runs, mean, recording};

const TABLES: usize = 3;
const SEEDS: u64 = 10;

/// The trigger and the costs are recorded for the stochastic balancer over all tables.
#[derive(Deserialize)]
struct Recorded {
    settings: BTreeMap<String, String>,
    servers: usize,
    /// Server, table, reads, writes, memstore MB and store file MB.
    regions: Vec<(usize, usize, f64, f64, f64, f64)>,
    needs_balance: Option<bool>,
    cost: Option<f64>,
    plans: Vec<Plan>,
}

#[derive(Deserialize)]
struct Plan {
    moves: Vec<(usize, usize)>,
    cost: Option<f64>,
}

impl Plan {
    fn moves(&self) -> Vec<Move> {
        self.moves.iter().map(|&(region, to)| Move { region, to }).collect()
    }
}

struct State {
    line: usize,
    config: BalancerConfig,
    regions: Vec<RegionLoad>,
    hbase: Recorded,
}

impl State {
    fn new((hbase, line): (Recorded, usize)) -> Self {
        let mut config = BalancerConfig::default();
        hbase.settings.iter().for_each(|(key, value)| config.set(key, value).unwrap());
        let regions = hbase.regions.iter().zip(0..).map(|(&region, id)| {
            let (server, table, read_rate, write_rate, memstore_rate, storefile_mb) = region;
            RegionLoad { server, table, id, read_rate, write_rate, memstore_rate, storefile_mb }
        });
        Self { line, config, regions: regions.collect(), hbase }
    }

    fn plans(&self) -> Vec<Vec<Move>> {
        let (servers, regions) = (self.hbase.servers, &self.regions);
        let plan = |mut rng| balancer::plan(&self.config, servers, TABLES, regions, &mut rng);
        (0..SEEDS).map(|seed| plan(stream(seed, "fidelity"))).collect()
    }

    fn cost_after(&self, moves: &[Move]) -> f64 {
        balancer::cost_after(&self.config, self.hbase.servers, TABLES, &self.regions, moves)
    }

    fn placed(&self, moves: &[Move]) -> Vec<RegionLoad> {
        let mut regions = self.regions.clone();
        moves.iter().for_each(|step| regions[step.region].server = step.to);
        regions
    }

    /// The busiest server's share of the writes.
    fn hot_share_after(&self, moves: &[Move]) -> f64 {
        let mut writes = vec![0.0; self.hbase.servers];
        self.placed(moves).iter().for_each(|region| writes[region.server] += region.write_rate);
        writes.iter().copied().fold(0.0, f64::max) / writes.iter().sum::<f64>().max(1.0)
    }

    /// The region counts that the balancer evens out, whichever server has which.
    fn counts_after(&self, moves: &[Move]) -> Vec<Vec<u32>> {
        let mut regions = self.placed(moves);
        if !self.config.by_table {
            regions.iter_mut().for_each(|region| region.table = 0);
        }
        let mut counts = ServerLoads::of(self.hbase.servers, TABLES, &regions).counts;
        counts.iter_mut().for_each(|table| table.sort_unstable());
        counts
    }
}

fn states() -> impl Iterator<Item = State> {
    recording("balancer").into_iter().zip(2..).map(State::new)
}

#[test]
fn triggers_and_costs_are_hbases() {
    let (mut acts, mut stays) = (0, 0);
    for state in states() {
        let (Some(needed), Some(cost)) = (state.hbase.needs_balance, state.hbase.cost) else {
            continue;
        };
        let loads = ServerLoads::of(state.hbase.servers, TABLES, &state.regions);
        let trigger = balancer::needs_balance(&state.config, &loads);
        assert_eq!(trigger.is_some(), needed, "line {}: {trigger:?}", state.line);
        let plans = state.hbase.plans.iter().map(|plan| (plan.moves(), plan.cost.unwrap()));
        for (moves, cost) in plans.chain([(Vec::new(), cost)]) {
            let ours = state.cost_after(&moves);
            assert!((ours - cost).abs() < 1e-6, "line {}: {ours} for {cost}", state.line);
        }
        *(if needed { &mut acts } else { &mut stays }) += 1;
    }
    println!("the trigger fires in {acts} states and not in {stays}");
    assert!(acts >= 50 && stays >= 50 && acts + stays >= 200);
}

#[test]
fn the_search_ends_where_hbases_does() {
    let (mut ours, mut theirs, mut near, mut misses) = (Vec::new(), Vec::new(), 0, Vec::new());
    for state in states().filter(|state| state.hbase.needs_balance == Some(true)) {
        let hbase_plans: Vec<Vec<Move>> = state.hbase.plans.iter().map(Plan::moves).collect();
        let figures = |plans: &[Vec<Move>]| {
            let over = |figure: &dyn Fn(&[Move]) -> f64| mean(plans.iter().map(|it| figure(it)));
            let moved = over(&|moves| moves.len() as f64 / state.regions.len() as f64);
            [over(&|it| state.cost_after(it)), over(&|it| state.hot_share_after(it)), moved]
        };
        ours.push(figures(&state.plans()));
        theirs.push(figures(&hbase_plans));
        let cost = ours[ours.len() - 1][0];
        let runs = Runs::of(&state.hbase.plans, |plan| plan.cost.unwrap());
        near += usize::from(runs.is_near(cost, 0.05));
        if !runs.admit(cost, 0.05) {
            misses.push(format!("line {}: {cost:.3} for {:.3?}", state.line, runs.0));
        }
    }
    println!("the cost is within 5% of HBase's mean in {near} of {} states", ours.len());
    for (figure, name) in ["cost", "hot share", "share of regions moved"].iter().enumerate() {
        let [ours, theirs] = [&ours, &theirs].map(|all| mean(all.iter().map(|it| it[figure])));
        println!("mean {name}: {ours:.4} for HBase's {theirs:.4}");
        assert!((ours / theirs - 1.0).abs() <= 0.05, "{name}");
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn the_other_balancers_leave_hbases_counts() {
    let mut checked = 0;
    for state in states().filter(|state| state.hbase.needs_balance.is_none()) {
        let theirs = state.counts_after(&state.hbase.plans[0].moves());
        assert_eq!(state.counts_after(&state.plans()[0]), theirs, "line {}", state.line);
        checked += 1;
    }
    println!("{checked} states under SimpleLoadBalancer or bytable");
    assert!(checked >= 50);
}
