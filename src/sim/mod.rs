//! Runs one design against the workload. It sees no files, no terminal and no wall clock.

mod batch;
mod cost;
mod driver;
mod exact;
mod flow;
mod load;
mod outcome;
mod plan;
mod read_positions;
mod read_tables;
mod reads;
mod recorder;
mod recurrence;
mod repeats;
mod sampled;
mod stretch;
mod writer;

pub use cost::{Forecast, forecast};
use driver::Driver;
pub use load::load;
pub use outcome::{Burst, FinalCluster, FinalRegion, Latency, Mode, NarratedEvent, Outcome};
pub use outcome::{ReadOutcome, ReadsOutcome, RegionAtStep, RegionLife, Step};
pub use plan::{Design, Plan, ScheduledEvent, Splits, TableSpec, Trap};
pub use read_positions::{ReadPosition, read_positions};

use crate::base::Diagnostic;
use crate::cluster::rows::Exact;
use crate::cluster::{TableId, server_name};
use crate::key::KeyRange;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Chosen by the size of the run, unless given.
    pub mode: Option<Mode>,
    /// At least 1. The outcome does not depend on it.
    pub threads: usize,
    /// How many flushes, compactions and other routine events the log keeps.
    pub routine_events: usize,
    /// Is told now and then which share of the run is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { mode: None, threads: 1, routine_events: 0, progress: &|_| {} }
    }
}

/// Runs one of the plan's designs from start to end.
pub fn run(
    plan: &Plan,
    design: &Design,
    options: &Options,
) -> Result<(Outcome, FinalCluster), Diagnostic> {
    let mode = forecast(plan, design, options.mode)?.mode;
    Ok(match mode {
        Mode::Exact => {
            let mut driver = Driver::new(plan, design, options)?;
            driver.run_exact()?;
            let (outcome, cluster) = driver.finish(mode)?;
            (outcome, FinalCluster::Exact(Box::new(cluster)))
        }
        Mode::Sampled => {
            let mut driver = Driver::new(plan, design, options)?;
            driver.run_sampled()?;
            let (outcome, cluster) = driver.finish(mode)?;
            (outcome, FinalCluster::Sampled(Box::new(cluster)))
        }
    })
}

/// The regions of one of a design's tables when it is created, in key order, each with its server.
pub fn start_placement(
    plan: &Plan,
    design: &Design,
    table: TableId,
) -> Result<Vec<(KeyRange, String)>, Diagnostic> {
    let cluster = driver::start_cluster::<Exact>(plan, design)?;
    let regions =
        cluster.tables[table].meta.regions().iter().map(|&region| &cluster.regions[region]);
    Ok(regions.map(|region| (region.range.clone(), server_name(region.server))).collect())
}
