//! Takes the measurements of a run, and turns them into its outcome.

use hdrhistogram::Histogram;

use super::{
    Burst, FinalRegion, Latency, Mode, NarratedEvent, Outcome, RegionAtStep, RegionLife, Step,
};
use crate::base::shares::apportion;
use crate::base::units::{MILLISECOND, Micros};
use crate::cluster::Cluster;
use crate::cluster::rows::{Census, RowStore};
use crate::workload::Workload;

/// A run that takes the time planned has this many steps, unless it has fewer bursts.
const STEPS: u64 = 100;

pub(super) struct Recorder<'a> {
    workload: &'a Workload,
    pub bursts: Vec<Burst>,
    pub failed: u64,
    pub samples: u64,
    /// The latencies of the step under way, in microseconds.
    latencies: Histogram<u64>,
    steps: Vec<(Step, Histogram<u64>)>,
    step_length: Micros,
}

impl<'a> Recorder<'a> {
    pub fn new(workload: &'a Workload, servers: usize) -> Self {
        let steps = (workload.writes / workload.burst_size(servers)).clamp(1, STEPS);
        Self {
            workload,
            bursts: Vec::new(),
            failed: 0,
            samples: 0,
            latencies: Histogram::new(2).expect("two digits are within a histogram's range"),
            steps: Vec::new(),
            step_length: (workload.span() as u64).div_ceil(steps).max(1) as Micros,
        }
    }

    #[inline]
    pub fn record_latency(&mut self, micros: f64, writes: u64) {
        self.latencies
            .record_n(micros.round() as u64, writes)
            .expect("the histogram grows as needed");
    }

    pub fn next_step(&self) -> Micros {
        self.step_length.saturating_mul(self.steps.len() as Micros + 1)
    }

    pub fn end_step<R: RowStore>(&mut self, cluster: &mut Cluster<R>) {
        cluster.settle_all();
        let (at, position) = (cluster.clock.now, cluster.clock.position);
        let regions = cluster.current_regions().map(|id| {
            let region = &cluster.regions[id];
            RegionAtStep {
                id: id as u32,
                server: region.server as u32,
                bytes: region.bytes_held(),
                memstore: region.memstore.data as f32,
                writes: region.writes,
                reads: region.reads as f32,
            }
        });
        let step = Step {
            at,
            position,
            failed: self.failed,
            backlog: self
                .workload
                .schedule
                .due_before(at)
                .min(self.workload.writes)
                .saturating_sub(position),
            latency: None,
            server_writes: cluster.servers.iter().map(|server| server.writes).collect(),
            regions: regions.collect(),
        };
        let fresh = Histogram::new_from(&self.latencies);
        self.steps.push((step, std::mem::replace(&mut self.latencies, fresh)));
        if self.steps.len() as u64 == 2 * STEPS {
            self.join_steps();
        }
    }

    /// A run that waits for its servers lasts longer than planned: its steps grow with it.
    fn join_steps(&mut self) {
        let mut steps = std::mem::take(&mut self.steps).into_iter();
        while let (Some((_, earlier)), Some((step, later))) = (steps.next(), steps.next()) {
            self.steps.push((step, earlier + later));
        }
        self.step_length *= 2;
    }

    /// Ends a run with a last flush, after which its regions are counted.
    pub fn finish<R: RowStore>(
        self,
        cluster: &mut Cluster<R>,
        mode: Mode,
        threads: usize,
    ) -> Outcome {
        let backlog = self.workload.writes - cluster.clock.position;
        let cells = self.workload.cells.into();
        let outcome = self.uncounted(cluster, mode);
        let census = cluster.flush_and_count(threads);
        let own = &census[..cluster.tables[0].meta.regions().len()];
        let regions = final_regions(cluster, &census, outcome.writes, cells);
        Outcome {
            backlog,
            rows: regions[..own.len()].iter().map(|region| region.rows).sum(),
            cells_lost: own.iter().map(|census| census.replaced).sum::<f64>().round() as u64,
            regions,
            ..outcome
        }
    }

    /// The outcome without the backlog and what the regions hold. It leaves the cluster as it is.
    pub fn uncounted<R: RowStore>(mut self, cluster: &mut Cluster<R>, mode: Mode) -> Outcome {
        // The last step takes in whatever came at its very end.
        if let Some((_, latencies)) = self.steps.pop_if(|(step, _)| step.at == cluster.clock.now) {
            self.latencies += latencies;
        }
        self.end_step(cluster);
        let events = cluster.log.events.iter().map(|event| NarratedEvent {
            at: event.at,
            kind: event.kind.clone(),
            text: cluster.narrate(&event.kind),
        });
        let (events, counts) = (events.collect(), cluster.log.counts.clone());
        let writes = cluster.clock.position - self.failed;
        let all = self.steps.iter().fold(self.latencies, |all, (_, latencies)| all + latencies);
        let steps =
            self.steps.into_iter().map(|(step, its)| Step { latency: percentiles(&its), ..step });
        Outcome {
            mode,
            samples: if mode == Mode::Exact { writes } else { self.samples },
            writes,
            failed: self.failed,
            backlog: 0,
            elapsed: cluster.clock.now,
            rows: 0,
            cells_lost: 0,
            counts,
            latency: percentiles(&all),
            bursts: self.bursts,
            steps: steps.collect(),
            history: history(cluster),
            regions: Vec::new(),
            servers: cluster.servers.iter().map(|server| server.state).collect(),
            reads: Default::default(),
            events,
            events_omitted: cluster.log.omitted,
        }
    }
}

fn percentiles(latencies: &Histogram<u64>) -> Option<Latency> {
    let at = |quantile| latencies.value_at_quantile(quantile) as f64 / MILLISECOND as f64;
    (!latencies.is_empty()).then(|| Latency { p50: at(0.5), p99: at(0.99), p999: at(0.999) })
}

fn history<R: RowStore>(cluster: &Cluster<R>) -> Vec<RegionLife> {
    let lives = cluster.regions.iter().map(|region| RegionLife {
        table: region.table,
        range: region.range.clone(),
        parents: region.parents.clone(),
        first_server: region.first_server.unwrap_or(region.server),
        created_at: region.created_at,
        gone_at: region.gone_at,
        writes: region.writes,
    });
    lives.collect()
}

/// Shares each table's `writes` out by the cells that its regions counted, in whole numbers.
fn final_regions<R: RowStore>(
    cluster: &Cluster<R>,
    mut census: &[Census],
    writes: u64,
    mut cells_per_write: f64,
) -> Vec<FinalRegion> {
    let mut regions = Vec::with_capacity(census.len());
    for table in &cluster.tables {
        let counts;
        (counts, census) = census.split_at(table.meta.regions().len());
        let shares = apportion(writes, &counts.iter().map(|count| count.cells).collect::<Vec<_>>());
        for ((&id, count), own) in table.meta.regions().iter().zip(counts).zip(shares) {
            let region = &cluster.regions[id];
            regions.push(FinalRegion {
                id,
                server: region.server,
                writes: own,
                rows: (count.rows * cells_per_write / count.cells * own as f64)
                    .round()
                    .min(own as f64) as u64,
                bytes: region.bytes_held(),
                split_obstacle: region.split_obstacle.clone(),
            });
        }
        cells_per_write = 1.0;
    }
    regions
}
