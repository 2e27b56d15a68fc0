//! The load that reads put on the cluster. A read changes nothing, so none is carried out: at each
//! step some hundreds of requests a server are routed, and stand for the step's own.

use std::cell::LazyCell;

use super::recurrence::KeyModel;
use super::{Burst, Design, Outcome, ReadOutcome, ReadsOutcome};
use crate::base::Diagnostic;
use crate::base::units::{Micros, seconds};
use crate::cluster::rows::RowStore;
use crate::cluster::{Cluster, Meta, RegionId, TableId};
use crate::workload::{Access, KnownRows, Moment, Read, ReadPlan, Workload};

/// How many visits to regions a probe counts for each live server, and at most.
const PROBE_VISITS: (u64, u64) = (250, 25_000);
/// Rows are counted on this many writes; up to there, the counts are exact.
const COST_SAMPLES: u64 = 1 << 16;
/// And on this many, to choose among tables.
const CHOICE_SAMPLES: u64 = 1 << 13;
const REQUESTS_AT_A_TIME: u64 = 256;

struct Reader<'a> {
    rate: f64,
    table: TableId,
    plan: ReadPlan<'a>,
    bursts: Vec<Burst>,
}

pub(super) struct Readers<'a> {
    workload: &'a Workload,
    design: &'a Design,
    readers: Vec<Reader<'a>>,
    /// The position at the end of each step so far, and the step's seconds.
    steps: Vec<(u64, f64)>,
    counted_to: Micros,
    by_server: Vec<f64>,
}

impl<'a> Readers<'a> {
    pub fn new(workload: &'a Workload, design: &'a Design) -> Result<Self, Diagnostic> {
        let reader = |read: &'a Read| {
            let table = match design.tables.len() {
                1 => 0,
                count => design.cheapest_table(workload, read, 0..count, CHOICE_SAMPLES)?.0,
            };
            let plan = design.read_plan(workload, read, table);
            Ok(Reader { rate: read.rate, table, plan, bursts: Vec::new() })
        };
        let readers = workload.reads.iter().map(reader).collect::<Result<_, Diagnostic>>()?;
        Ok(Self {
            workload,
            design,
            readers,
            steps: Vec::new(),
            counted_to: 0,
            by_server: Vec::new(),
        })
    }

    /// Sets each region's read rate by where requests go now, and counts the step's reads by it.
    pub fn end_step<R: RowStore>(&mut self, cluster: &mut Cluster<R>) -> Result<(), Diagnostic> {
        let (now, position) = (cluster.clock.now, cluster.clock.position);
        if self.readers.is_empty()
            || position == 0
            || (now == self.counted_to && !self.steps.is_empty())
        {
            return Ok(());
        }
        let (first, live_servers) =
            (self.steps.last().map_or(0, |it| it.0), cluster.live_servers().len());
        let size = probe_size(live_servers);
        cluster.regions.iter_mut().for_each(|region| region.read_rate = 0.0);
        for reader in &mut self.readers {
            let (visits, requests) =
                probe(&reader.plan.at(position)?, &cluster.tables[reader.table].meta, size)?;
            let mut counts = vec![0u32; cluster.servers.len()];
            for &id in &visits {
                cluster.regions[id].read_rate += reader.rate / requests;
                counts[cluster.regions[id].server] += 1;
            }
            reader.bursts.push(Burst { size, ..Burst::new(first, now, &counts, live_servers) });
        }
        let time = seconds(now - std::mem::replace(&mut self.counted_to, now));
        self.steps.push((position, time));
        self.by_server.resize(cluster.servers.len(), 0.0);
        for region in &mut cluster.regions {
            region.reads += region.read_rate * time;
            self.by_server[region.server] += region.read_rate * time;
        }
        Ok(())
    }

    pub fn finish<R: RowStore>(
        self,
        cluster: &Cluster<R>,
        outcome: &Outcome,
        threads: usize,
    ) -> Result<ReadsOutcome, Diagnostic> {
        if self.steps.is_empty() {
            return Ok(ReadsOutcome::default());
        }
        let by_id = self.by_key_range(cluster)?;
        let workload = self.workload;
        let measure = |key| {
            LazyCell::new(move || {
                KeyModel::measure(workload, vec![key], workload.fields.seed(), threads)
            })
        };
        let models: Vec<_> = self.design.tables.iter().map(|table| measure(&table.key)).collect();
        let each = self.readers.into_iter().map(|Reader { table, plan, bursts, .. }| {
            let regions = outcome.regions.iter().filter(|it| outcome.history[it.id].table == table);
            let moment = plan.at(cluster.clock.position)?;
            let writes_to_row = |writes: &[u64], span: u64| {
                let model = models[table].as_ref().map_err(Clone::clone)?;
                let each = |chance| 1.0 / model.recurrence.kept(chance, span as f64, 1);
                Ok(model.chances(writes)?.into_iter().map(each).collect())
            };
            let rows = regions.map(|region| region.rows).sum();
            let cost = moment
                .cost(COST_SAMPLES, Some(KnownRows { rows, writes_to_row: &writes_to_row }))?;
            let regions = mean_regions(&moment, &cluster.tables[table].meta, cost.requests)?;
            Ok(ReadOutcome { table, cost, regions, bursts })
        });
        Ok(ReadsOutcome {
            each: each.collect::<Result<_, Diagnostic>>()?,
            by_region: outcome.regions.iter().map(|region| by_id[region.id]).collect(),
            by_server: self.by_server,
        })
    }

    /// The reads of the whole run, by the final region in whose keys they fell.
    fn by_key_range<R: RowStore>(&self, cluster: &Cluster<R>) -> Result<Vec<f64>, Diagnostic> {
        if cluster.regions.iter().all(|region| region.gone_at.is_none()) {
            return Ok(cluster.regions.iter().map(|region| region.reads).collect());
        }
        let (mut reads, size) =
            (vec![0.0; cluster.regions.len()], probe_size(cluster.servers.len()) / 4);
        for reader in &self.readers {
            for &(position, time) in &self.steps {
                let meta = &cluster.tables[reader.table].meta;
                let (visits, requests) = probe(&reader.plan.at(position)?, meta, size)?;
                visits.into_iter().for_each(|id| reads[id] += reader.rate * time / requests);
            }
        }
        Ok(reads)
    }
}

fn probe_size(servers: usize) -> u64 {
    (PROBE_VISITS.0 * servers as u64).clamp(1, PROBE_VISITS.1)
}

/// Routes requests until they have made `size` visits. Gives the visits, and how many requests.
fn probe(moment: &Moment, meta: &Meta, size: u64) -> Result<(Vec<RegionId>, f64), Diagnostic> {
    let (mut visits, mut made) = (Vec::new(), 0);
    loop {
        let count = (size / moment.scans() as u64).clamp(1, REQUESTS_AT_A_TIME);
        let requests = moment.requests(made..made + count)?;
        for request in 0..count as usize {
            requests
                .scans(request)
                .for_each(|scan| visits.extend(meta.overlapping(&scan.visited())));
            made += 1;
            if visits.len() as u64 >= size {
                return Ok((visits, made as f64));
            }
        }
    }
}

fn mean_regions(moment: &Moment, meta: &Meta, count: u64) -> Result<f64, Diagnostic> {
    // For each region, the last request that visited it.
    let mut seen = vec![usize::MAX; meta.regions().iter().max().map_or(0, |id| id + 1)];
    let count = if moment.access() == Access::FullScan { 1 } else { count };
    let (requests, mut total) = (moment.requests(0..count)?, 0u64);
    for request in 0..count as usize {
        for &id in requests.scans(request).flat_map(|scan| meta.overlapping(&scan.visited())) {
            total += u64::from(std::mem::replace(&mut seen[id], request) != request);
        }
    }
    Ok(total as f64 / count as f64)
}
