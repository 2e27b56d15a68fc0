//! The balancers' settings, under HBase's own keys.

use crate::base::Fault;
use crate::cluster::setting::{count, flag, float};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BalancerKind {
    Stochastic,
    Simple,
}

/// The multipliers of the stochastic balancer's cost functions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    pub region_count: f64,
    pub table_skew: f64,
    pub moves: f64,
    pub read_requests: f64,
    pub write_requests: f64,
    pub memstore_size: f64,
    pub storefile_size: f64,
    /// Locality is taken as perfect, so these two only dilute the others in the trigger.
    pub locality: f64,
    pub rack_locality: f64,
}

impl Weights {
    pub(super) fn loads(&self) -> [f64; 4] {
        [self.read_requests, self.write_requests, self.memstore_size, self.storefile_size]
    }

    pub(super) fn sum(&self) -> f64 {
        let placement = self.region_count + self.table_skew + self.locality + self.rack_locality;
        placement + self.moves + self.loads().iter().sum::<f64>()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BalancerConfig {
    pub kind: BalancerKind,
    pub by_table: bool,
    /// Negative switches the test off.
    pub slop: f32,
    /// The simple balancer's slop over all tables; `None` is the same as `slop`.
    pub overall_slop: Option<f32>,
    pub min_cost_need_balance: f32,
    pub weights: Weights,
    /// A share of 1, despite HBase's name for it.
    pub max_move_percent: f32,
    pub max_steps: u64,
    pub steps_per_region: u64,
    pub run_max_steps: bool,
}

impl Default for BalancerConfig {
    fn default() -> Self {
        Self {
            kind: BalancerKind::Stochastic,
            by_table: false,
            slop: 0.2,
            overall_slop: None,
            min_cost_need_balance: 0.025,
            weights: Weights {
                region_count: 500.0,
                table_skew: 35.0,
                moves: 7.0,
                read_requests: 5.0,
                write_requests: 5.0,
                memstore_size: 5.0,
                storefile_size: 5.0,
                locality: 25.0,
                rack_locality: 15.0,
            },
            max_move_percent: 1.0,
            max_steps: 1_000_000,
            steps_per_region: 800,
            run_max_steps: false,
        }
    }
}

impl BalancerConfig {
    pub const KEYS: &[&str] = &[
        "hbase.master.loadbalancer.class",
        "hbase.master.loadbalance.bytable",
        "hbase.regions.slop",
        "hbase.regions.overallSlop",
        "hbase.master.balancer.stochastic.minCostNeedBalance",
        "hbase.master.balancer.stochastic.regionCountCost",
        "hbase.master.balancer.stochastic.tableSkewCost",
        "hbase.master.balancer.stochastic.moveCost",
        "hbase.master.balancer.stochastic.readRequestCost",
        "hbase.master.balancer.stochastic.writeRequestCost",
        "hbase.master.balancer.stochastic.memstoreSizeCost",
        "hbase.master.balancer.stochastic.storefileSizeCost",
        "hbase.master.balancer.stochastic.localityCost",
        "hbase.master.balancer.stochastic.rackLocalityCost",
        "hbase.master.balancer.stochastic.maxMovePercent",
        "hbase.master.balancer.stochastic.maxSteps",
        "hbase.master.balancer.stochastic.stepsPerRegion",
        "hbase.master.balancer.stochastic.runMaxSteps",
    ];

    /// Sets one of [`Self::KEYS`].
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Fault> {
        let value = value.trim();
        let weights = &mut self.weights;
        match key.strip_prefix("hbase.master.balancer.stochastic.").unwrap_or(key) {
            "hbase.master.loadbalancer.class" => self.kind = kind(value)?,
            "hbase.master.loadbalance.bytable" => self.by_table = flag(value)?,
            "hbase.regions.slop" => self.slop = float(value)?,
            "hbase.regions.overallSlop" => self.overall_slop = Some(float(value)?),
            "minCostNeedBalance" => self.min_cost_need_balance = float(value)?,
            "regionCountCost" => weights.region_count = weight(value)?,
            "tableSkewCost" => weights.table_skew = weight(value)?,
            "moveCost" => weights.moves = weight(value)?,
            "readRequestCost" => weights.read_requests = weight(value)?,
            "writeRequestCost" => weights.write_requests = weight(value)?,
            "memstoreSizeCost" => weights.memstore_size = weight(value)?,
            "storefileSizeCost" => weights.storefile_size = weight(value)?,
            "localityCost" => weights.locality = weight(value)?,
            "rackLocalityCost" => weights.rack_locality = weight(value)?,
            "maxMovePercent" => self.max_move_percent = float(value)?,
            "maxSteps" => self.max_steps = count::<0>(value)? as u64,
            "stepsPerRegion" => self.steps_per_region = count::<0>(value)? as u64,
            "runMaxSteps" => self.run_max_steps = flag(value)?,
            _ => return Err(Fault::unknown("balancer setting", key, Self::KEYS.iter().copied())),
        }
        Ok(())
    }
}

fn kind(class: &str) -> Result<BalancerKind, Fault> {
    match class.rsplit('.').next().unwrap_or(class) {
        // The group balancer runs the stochastic one in each group, and a scenario is one group.
        "StochasticLoadBalancer" | "RSGroupBasedLoadBalancer" => Ok(BalancerKind::Stochastic),
        "SimpleLoadBalancer" => Ok(BalancerKind::Simple),
        _ => Err(Fault::new(
            format!("the balancer `{class}` is not modelled"),
            "use StochasticLoadBalancer (HBase's default) or SimpleLoadBalancer",
        )),
    }
}

/// HBase leaves out a cost function whose multiplier is not above 0.
fn weight(value: &str) -> Result<f64, Fault> {
    Ok(float(value)?.max(0.0).into())
}
