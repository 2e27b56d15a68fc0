//! Some of a hot run's bursts, made again and routed by the regions of their time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;

use super::Evidence;
use crate::base::Diagnostic;
use crate::base::units::Micros;
use crate::cluster::ServerId;
use crate::key::KeyBatch;
use crate::sim::RegionAtStep;
use crate::study::chance::chance_heat;
use crate::study::heat::{HOT_BELOW, SKEWED_BELOW, heat_at_spread, weighted};

/// A moment takes at most this many of its burst's writes, or so many for each server.
const WRITES: u64 = 4_000;
const WRITES_A_SERVER: u64 = 40;
/// Short bursts get more moments, so that all of them together say as much.
const MOMENTS: (u64, u64) = (5, 40);

pub struct Write {
    pub index: u64,
    pub key: Vec<u8>,
    /// Where each part of the template ends in the key.
    pub ends: Vec<u32>,
    /// Its place in [`Moment::regions`].
    pub region: usize,
    pub server: ServerId,
}

impl Write {
    /// The key's first `depth` parts.
    pub fn prefix(&self, depth: usize) -> &[u8] {
        &self.key[..depth.checked_sub(1).map_or(0, |last| self.ends[last] as usize)]
    }
}

/// The burst that ended a step, which is when the placement is known.
pub struct Moment<'a> {
    pub burst: Range<u64>,
    /// Of the step.
    pub time: Range<Micros>,
    pub regions: &'a [RegionAtStep],
    pub live_servers: usize,
    /// In key order, less those that a cause has explained.
    pub writes: Vec<Write>,
    /// How many writes there were at first.
    pub size: usize,
}

impl Moment<'_> {
    pub fn by_server(&self) -> Vec<(ServerId, usize)> {
        tally(self.writes.iter().map(|write| write.server))
    }

    pub fn by_region(&self) -> Vec<(usize, usize)> {
        tally(self.writes.iter().map(|write| write.region))
    }

    pub fn share(&self, writes: usize) -> f64 {
        writes as f64 / self.size as f64
    }

    /// The busiest server's writes if each region, the busiest first, went to the idlest server.
    pub fn busiest_if_well_placed(&self) -> usize {
        let mut loads = BinaryHeap::from(vec![Reverse(0); self.live_servers]);
        for (_, writes) in self.by_region() {
            loads.peek_mut().expect("a server is live").0 += writes;
        }
        loads.iter().map(|load| load.0).max().unwrap_or(0)
    }
}

pub struct Scene<'a> {
    pub table: Evidence<'a>,
    /// In order of time; at least one.
    pub moments: Vec<Moment<'a>>,
    /// Keys from all through the run, in order of time.
    pub run: KeyBatch,
    pub servers: usize,
    /// The heat that chance gives a moment.
    by_chance: f64,
}

impl<'a> Scene<'a> {
    pub fn new(table: Evidence<'a>) -> Result<Self, Diagnostic> {
        let most = WRITES.max(WRITES_A_SERVER * table.outcome.servers.len() as u64);
        let most = table.affordable(most)?;
        let moments = hot_steps(&table).into_iter().map(|step| moment(&table, step, most));
        let moments = moments.collect::<Result<Vec<_>, _>>()?;
        let middle = &moments[moments.len() / 2];
        Ok(Self {
            table,
            run: table.keys(&table.sample(0..lap(&table), most))?,
            servers: middle.live_servers,
            by_chance: chance_heat(middle.size as u64, middle.live_servers).mean,
            moments,
        })
    }

    pub fn writes(&self) -> impl Iterator<Item = &Write> + Clone {
        self.moments.iter().flat_map(|moment| &moment.writes)
    }

    /// The moment that stands for the others where a finding must name regions or keys.
    pub fn typical(&self) -> &Moment<'a> {
        let mut moments: Vec<&Moment> = self.moments.iter().collect();
        // A moment may have held nothing but a hot row, which is set aside by now.
        moments.retain(|moment| !moment.writes.is_empty());
        moments.sort_by_cached_key(|moment| most(&moment.by_server()) * 1_000 / moment.size);
        moments[moments.len() / 2]
    }

    pub fn share(&self, writes: usize) -> f64 {
        writes as f64 / self.moments.iter().map(|moment| moment.size).sum::<usize>() as f64
    }

    /// The mean share of the writes that `count` finds in a moment.
    pub fn mean(&self, count: impl Fn(&Moment) -> usize) -> f64 {
        self.share(self.moments.iter().map(count).sum())
    }

    pub fn heat(&self) -> f64 {
        self.mean(|moment| most(&moment.by_server()))
    }

    pub fn region_heat(&self) -> f64 {
        self.mean(|moment| most(&moment.by_region()))
    }

    pub fn fair(&self) -> f64 {
        1.0 / self.servers as f64
    }

    /// The share of the writes above which one server makes a run skewed.
    pub fn bearable(&self) -> f64 {
        heat_at_spread(SKEWED_BELOW, self.fair())
    }

    /// Whether a heat is at least halfway from chance to skewed.
    pub fn is_above_chance(&self, heat: f64) -> bool {
        heat > heat_at_spread(SKEWED_BELOW.midpoint(1.0), self.by_chance)
    }

    pub fn is_hot(&self, heat: f64) -> bool {
        heat > heat_at_spread(HOT_BELOW, self.by_chance)
    }

    /// Sets aside the writes that a cause explains, and says whether the rest are hot by themselves.
    pub fn is_hot_without(&mut self, is_explained: impl Fn(&Write) -> bool) -> bool {
        self.moments.iter_mut().for_each(|it| it.writes.retain(|write| !is_explained(write)));
        let (heat, rest) = (self.heat(), self.mean(|moment| moment.writes.len()));
        heat > self.bearable() && self.is_hot(heat / rest)
    }
}

/// The writes after which the keys start over. In later laps of a file, its times would seem to jump.
fn lap(table: &Evidence) -> u64 {
    let (key, rows) = (table.spec().key.template.expr(), table.fields().columns().rows() as u64);
    match key.depends.file && !key.depends.time && !table.fields().counts_on(key) {
        true => rows.min(table.sent()),
        false => table.sent(),
    }
}

/// Steps from the part of the run that decided the verdict, the hotter the likelier.
fn hot_steps(table: &Evidence) -> Vec<usize> {
    let (outcome, heat, sent) = (table.outcome, table.judgement.heat, table.sent());
    let from = if heat.spread() < SKEWED_BELOW { sent / 10 } else { sent - sent / 10 };
    let (mut before, mut total) = (from, 0.0);
    let edges = outcome.steps.iter().map(|step| {
        if step.position > before {
            let bursts = weighted(&outcome.bursts, step.position - 1..step.position);
            let excess: f64 = bursts.map(|(burst, _)| burst.heat - heat.by_chance).sum();
            total += (step.position - before) as f64 * excess.max(1e-6);
            before = step.position;
        }
        total
    });
    let edges: Vec<f64> = edges.collect();
    let count = (MOMENTS.0 * WRITES / outcome.bursts[0].size).clamp(MOMENTS.0, MOMENTS.1);
    let pick = |at| edges.partition_point(|&edge| edge < total * (at as f64 + 0.5) / count as f64);
    let mut steps: Vec<usize> = (0..count).map(pick).collect();
    steps.dedup();
    steps
}

fn moment<'a>(table: &Evidence<'a>, at: usize, most: u64) -> Result<Moment<'a>, Diagnostic> {
    let (outcome, step) = (table.outcome, &table.outcome.steps[at]);
    let latest = outcome.bursts.partition_point(|burst| burst.first < step.position).max(1) - 1;
    let live_servers = outcome.bursts[latest].live_servers;
    // A handful of writes shows no pattern.
    let length = table.plan.workload.burst_size(live_servers).max((table.sent() / 8).min(64));
    let burst = step.position.saturating_sub(length)..step.position;
    let indexes = table.sample(burst.clone(), most);
    let regions = table.own(&step.regions, |region| region.id as usize);
    let parts = table.parts().split_last().map_or(&[][..], |(_, others)| others);
    let parts: Vec<_> = parts.iter().map(|part| table.values(&part.to_expr(), &indexes)).collect();
    let write = |(at, key): (usize, &[u8])| {
        let ends = parts.iter().scan(0, |end, values| {
            *end += values[at].bytes().len() as u32;
            Some(*end)
        });
        let region = regions.partition_point(|it| *table.range(it.id as usize).start <= *key) - 1;
        Write {
            index: indexes[at],
            key: key.to_vec(),
            ends: ends.chain([key.len() as u32]).collect(),
            region,
            server: regions[region].server as ServerId,
        }
    };
    let mut writes: Vec<Write> = table.keys(&indexes)?.iter().enumerate().map(write).collect();
    writes.sort_by(|a, b| a.key.cmp(&b.key));
    let time = outcome.time_of_step(at);
    Ok(Moment { burst, time, regions, live_servers, size: writes.len(), writes })
}

/// Each distinct item with its count, the commonest first.
pub fn tally<T: Hash + Ord>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = HashMap::default();
    items.into_iter().for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts: Vec<(T, usize)> = counts.into_iter().collect();
    counts.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    counts
}

/// The highest count of a [`tally`].
pub fn most<T>(counts: &[(T, usize)]) -> usize {
    counts.first().map_or(0, |first| first.1)
}
