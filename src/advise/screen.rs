//! Tells cheaply whether a table would spread its writes: a few bursts are routed over the regions
//! that it starts with. Some lie long after the run, when a key that follows time has moved on.

use crate::base::Diagnostic;
use crate::base::random::{spread, stream_id};
use crate::base::units::DAY;
use crate::cluster::heats_as_dealt;
use crate::expr::Records;
use crate::key::{KeyBatch, to_string_binary};
use crate::sim::{Design, Plan, TableSpec};
use crate::study::{Heat, SKEWED_BELOW, chance_heat};
use crate::workload::{KeyMaker, KeySpec, Workload};

const BURSTS_IN_RUN: u64 = 6;
/// Which regions share a server is luck in HBase, so advice must not depend on it.
const DEALS: usize = 8;
/// In a smaller burst, chance would hide a skew.
const LEAST_PER_SERVER: u64 = 50;
/// Later bursts come after these multiples of the run, but within three years of its end.
const LATER: [u64; 4] = [3, 17, 331, 100_003];
const HORIZON: i64 = 3 * 365 * DAY;
/// Advice needs more than a verdict does, so that it is still even with other random draws.
const SAFE_SPREAD: f64 = 0.92;
/// A burst that is hotter than chance by this many deviations is no accident.
const DEVIATIONS: f64 = 3.0;

pub struct Screen<'a> {
    workload: &'a Workload,
    pub servers: usize,
    /// The latest first, since most bad keys fail there.
    bursts: Vec<Records>,
    by_chance: f64,
    deviation: f64,
}

/// How a table did.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// The busiest server's share: of the first burst that was plainly hot, or else its mean over
    /// the earlier or the later bursts, whichever is worse.
    pub heat: f64,
    pub spreads: bool,
}

pub struct BusiestRow {
    /// By its fields' values.
    pub name: String,
    pub share: f64,
    /// Whether it rules out an even spread on a server of its own, and on one that has its part
    /// of the other rows.
    pub is_hot: bool,
    pub is_warm: bool,
}

impl<'a> Screen<'a> {
    pub fn new(plan: &'a Plan, design: &Design) -> Self {
        let (workload, servers) = (&plan.workload, design.cluster.servers);
        let size = workload
            .burst_size(servers)
            .max(LEAST_PER_SERVER * servers as u64)
            .min(workload.writes);
        let mut starts =
            spread(stream_id(plan.seed, "screen"), 0..workload.writes - size + 1, BURSTS_IN_RUN);
        // A file has no rows to come.
        if workload.file.is_none() {
            let last = workload.schedule.due_before(workload.span() + HORIZON);
            starts.extend(LATER.map(|times| workload.writes.saturating_mul(times).min(last)));
            starts.dedup();
        }
        let bursts =
            starts.iter().rev().map(|&start| workload.records(start..start + size)).collect();
        let chance = chance_heat(size, servers);
        Self { workload, servers, bursts, by_chance: chance.mean, deviation: chance.deviation }
    }

    /// The keys of each burst, made when they are first needed.
    pub fn keys<'k>(&'k self, key: &'k KeySpec) -> BurstKeys<'k> {
        BurstKeys { screen: self, key, made: Vec::new() }
    }

    pub fn mark(&self, table: &TableSpec) -> Result<Mark, Diagnostic> {
        self.keys(&table.key).mark(&table.split_keys(self.workload)?)
    }

    /// The row that is written most, from late in the run on.
    pub fn busiest_row(&self, identity: &[(String, KeySpec)]) -> Result<BusiestRow, Diagnostic> {
        let (mut maker, mut share, mut hottest) = (KeyMaker::new(self.workload), 0.0, Vec::new());
        let late = &self.bursts[..self.bursts.len().div_ceil(2)];
        for records in late {
            let columns = identity.iter().map(|(_, key)| maker.qualifiers(key, records));
            let columns = columns.collect::<Result<Vec<_>, _>>()?;
            let row = |at| columns.iter().map(|column| column.get(at)).collect::<Vec<_>>();
            let mut rows: Vec<_> = (0..records.len()).map(row).collect();
            rows.sort_unstable();
            let most =
                rows.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).unwrap_or_default();
            share += most.len() as f64 / (records.len() * late.len()) as f64;
            hottest = most[0].iter().map(|value| to_string_binary(value)).collect();
        }
        let named =
            identity.iter().zip(hottest).map(|((name, _), value)| format!("{name} = {value}"));
        let name = if identity.is_empty() {
            "the only one".into()
        } else {
            named.collect::<Vec<_>>().join(" and ")
        };
        let beside_others = share + (1.0 - share) * self.by_chance;
        let spoils = |heat| self.spread(heat, 0.0) < SKEWED_BELOW;
        Ok(BusiestRow { name, share, is_hot: spoils(share), is_warm: spoils(beside_others) })
    }

    fn spread(&self, mean: f64, deviations: f64) -> f64 {
        Heat { mean, by_chance: self.by_chance, margin: deviations * self.deviation }.spread()
    }
}

/// One template's keys, to be tried on several pre-splits.
pub struct BurstKeys<'a> {
    screen: &'a Screen<'a>,
    key: &'a KeySpec,
    made: Vec<KeyBatch>,
}

impl BurstKeys<'_> {
    pub fn mark(&mut self, splits: &[Vec<u8>]) -> Result<Mark, Diagnostic> {
        let (screen, mut heats) = (self.screen, Vec::new());
        for (burst, records) in screen.bursts.iter().enumerate() {
            if self.made.len() == burst {
                self.made.push(KeyMaker::new(screen.workload).rowkeys(self.key, records)?);
            }
            let mut counts = vec![0u32; splits.len() + 1];
            for key in self.made[burst].iter() {
                counts[splits.partition_point(|split| &split[..] <= key)] += 1;
            }
            let heat = heats_as_dealt(&counts, screen.servers, DEALS).sum::<f64>() / DEALS as f64;
            heats.push(heat);
            if screen.spread(heat, DEVIATIONS) < SKEWED_BELOW {
                return Ok(Mark { heat, spreads: false });
            }
        }
        let half = heats.len().div_ceil(2);
        let means = heats.chunks(half).map(|part| part.iter().sum::<f64>() / part.len() as f64);
        let heat = means.fold(0.0, f64::max);
        Ok(Mark { heat, spreads: screen.spread(heat, 2.0 / (half as f64).sqrt()) >= SAFE_SPREAD })
    }
}
