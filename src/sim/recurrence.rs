//! Measures how often a design's keys come again, by asking what a key would be with other draws or
//! at another time. A sample spread over a month cannot see that for itself.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashMapExt};

use crate::base::random::{spread, stream_id};
use crate::base::{Diagnostic, parallel};
use crate::cluster::rows::{Chance, Recurrence};
use crate::expr::Records;
use crate::workload::{KeyMaker, KeySpec, Workload};

/// How many keys are made to measure one thing.
const PILOT: u64 = 1 << 17;
/// A key seen this often in the pilot has its chance from its count.
const FREQUENT: u32 = 32;
/// Fewer equal pairs than this among keys far apart are too few to measure by.
const LEAST_PAIRS: f64 = 25.0;

/// The recurrence of what a rowkey, or a rowkey and a qualifier, name together.
pub(super) struct KeyModel<'a> {
    workload: &'a Workload,
    specs: Vec<&'a KeySpec>,
    pub recurrence: Recurrence,
    /// Two writes whose times give different keys, or the same write twice if none do.
    clocks: [u64; 2],
    /// A write whose draws let time show in the key.
    draw: u64,
    /// The keys of that draw that come again all through the run, with their shares of it.
    steady: HashMap<u64, f64>,
    /// The chances of frequent keys, as made at the first of those times.
    frequent: HashMap<u64, f64>,
    /// What the others' chances gain because different draws can give one key.
    floor: f64,
    is_unique: bool,
}

impl<'a> KeyModel<'a> {
    pub fn measure(
        workload: &'a Workload,
        specs: Vec<&'a KeySpec>,
        seed: u64,
        threads: usize,
    ) -> Result<Self, Diagnostic> {
        let (recurrence, frequent) = (Recurrence::default(), HashMap::new());
        let mut model = Self {
            workload,
            specs,
            recurrence,
            clocks: [0, 0],
            draw: 0,
            steady: HashMap::new(),
            frequent,
            floor: 0.0,
            is_unique: false,
        };
        let stream = stream_id(seed, "recurrence");
        let draws = spread(stream, 0..workload.writes, 1_024);
        let at_start = model.identities(&model.at_time(&draws, 0))?;
        let mut always_follows_time = false;
        for clock in spread(stream, 0..workload.writes, 16).into_iter().rev() {
            let later = model.identities(&model.at_time(&draws, clock))?;
            if let Some(at) = (0..draws.len()).find(|&at| at_start[at] != later[at]) {
                always_follows_time = at_start.iter().zip(&later).all(|(a, b)| a != b);
                (model.clocks, model.draw) = ([0, clock], draws[at]);
                model.measure_ticks(stream, threads)?;
                break;
            }
        }
        model.is_unique = always_follows_time && model.recurrence.writes_per_tick.is_empty();
        if !model.is_unique {
            model.measure_draws(stream)?;
        }
        Ok(model)
    }

    /// The chance of each of these writes' keys.
    pub fn chances(&self, indexes: &[u64]) -> Result<Vec<Chance>, Diagnostic> {
        if self.is_unique {
            return Ok(vec![Chance::NONE; indexes.len()]);
        }
        let records = self.at_time(indexes, self.clocks[0]);
        let now = self.identities(&records)?;
        let later = match self.clocks {
            [first, second] if first != second => {
                self.identities(&self.at_time(indexes, second))?
            }
            _ => now.clone(),
        };
        let drawn = KeyMaker::new(self.workload).chances(&self.specs, &records);
        let ticks = match self.steady.is_empty() {
            true => Vec::new(),
            false => self.identities(&self.with_one_draw(indexes))?,
        };
        let chance = |at: usize| {
            let chance = self.frequent.get(&now[at]).copied().unwrap_or(drawn[at] + self.floor);
            match ticks.get(at).and_then(|tick| self.steady.get(tick)) {
                Some(share) if now[at] != later[at] => Chance::new(chance.min(1.0) * share, true),
                _ => Chance::new(chance.min(1.0), now[at] == later[at]),
            }
        };
        Ok((0..indexes.len()).map(chance).collect())
    }

    /// Holds the draws still and lets time run, over spans of every length.
    fn measure_ticks(&mut self, stream: u64, threads: usize) -> Result<(), Diagnostic> {
        let writes = self.workload.writes;
        let tally_all = |spans: Vec<u64>| {
            let tallies = parallel::map(threads, spans, |span| {
                let first = (writes - span) / 2;
                let indexes = spread(stream, first..first + span, PILOT);
                Ok((span, tally(&self.identities(&self.with_one_draw(&indexes))?)))
            });
            tallies.into_iter().collect::<Result<Vec<_>, Diagnostic>>()
        };
        let ends = tally_all(vec![PILOT.min(writes), writes])?;
        if ends.iter().all(|(_, counts)| counts.values().all(|&count| count == 1)) {
            return Ok(());
        }
        // A value that is as frequent in a short stretch as in the whole run never ticks on.
        let is_steady = |(key, count): &(&u64, &u32)| {
            let nearby = ends[0].1.get(key).copied().unwrap_or(0);
            **count >= FREQUENT && nearby <= 2 * **count && **count <= 2 * nearby
        };
        let share = |(&key, &count): (&u64, &u32)| (key, f64::from(count) / ends[0].0 as f64);
        let steady: HashMap<u64, f64> = ends[1].1.iter().filter(is_steady).map(share).collect();
        let spans = std::iter::successors(Some(2), |span| Some(span * 4));
        let mut most = 1.0;
        let points = tally_all(spans.take_while(|&span| span < writes).chain([writes]).collect())?;
        let points = points.into_iter().map(|(span, counts)| {
            let ticking = counts.iter().filter(|(key, _)| !steady.contains_key(key));
            // A thin sample of a long span misses short ticks, which a shorter span has shown.
            most = writes_per_value(ticking.map(|(_, &count)| count), span).max(most);
            (span as f64, most)
        });
        self.recurrence = Recurrence { writes_per_tick: points.collect() };
        self.steady = steady;
        Ok(())
    }

    /// Holds time still and lets the draws run.
    fn measure_draws(&mut self, stream: u64) -> Result<(), Diagnostic> {
        let records =
            self.at_time(&spread(stream, 0..self.workload.writes, 2 * PILOT), self.clocks[0]);
        let (keys, total) = (self.identities(&records)?, records.seqs.len() as f64);
        let drawn = KeyMaker::new(self.workload).chances(&self.specs, &records);
        let counts = tally(&keys);
        // Each rare key's companions in the pilot, beside those that its own draws explain.
        let (mut rare, mut seen, mut explained) = (0.0, 0.0, 0.0);
        for (key, chance) in keys.iter().zip(drawn) {
            match counts[key] {
                count @ FREQUENT.. => _ = self.frequent.insert(*key, f64::from(count) / total),
                count => {
                    rare += 1.0;
                    seen += f64::from(count - 1);
                    explained += chance * (total - 1.0);
                }
            }
        }
        if seen > 1.2 * explained + 6.0 * explained.sqrt() + 6.0 {
            self.floor = (seen - explained) / (rare * total);
        }
        Ok(())
    }

    /// The draws of these writes, all at the time and place in the stream of the write `clock`.
    fn at_time(&self, draws: &[u64], clock: u64) -> Records {
        let now_ms = vec![self.workload.now_ms(clock); draws.len()];
        Records { draws: draws.to_vec(), seqs: vec![clock; draws.len()], now_ms }
    }

    /// These writes at their own times, all with the same draws.
    fn with_one_draw(&self, indexes: &[u64]) -> Records {
        Records {
            draws: vec![self.draw; indexes.len()],
            ..self.workload.records(indexes.iter().copied())
        }
    }

    fn identities(&self, records: &Records) -> Result<Vec<u64>, Diagnostic> {
        let (mut maker, mut identities) =
            (KeyMaker::new(self.workload), vec![0; records.seqs.len()]);
        for spec in &self.specs {
            for (identity, key) in
                identities.iter_mut().zip(maker.qualifiers(spec, records)?.iter())
            {
                *identity = FixedState::default().hash_one((*identity, key));
            }
        }
        Ok(identities)
    }
}

fn tally(identities: &[u64]) -> HashMap<u64, u32> {
    let mut counts = HashMap::with_capacity(identities.len());
    identities.iter().for_each(|&identity| *counts.entry(identity).or_default() += 1);
    counts
}

/// The mean number of writes to a value in `span` writes, from the counts in a pilot of them. The
/// values that the pilot missed follow from those that it saw once and twice (Chao's estimator).
fn writes_per_value(counts: impl Iterator<Item = u32> + Clone, span: u64) -> f64 {
    let seen = |times| counts.clone().filter(|&count| count == times).count() as f64;
    let (once, twice) = (seen(1), Some(seen(2)).filter(|&it| it >= LEAST_PAIRS).unwrap_or(0.0));
    let share = PILOT.min(span) as f64 / span as f64;
    let missed = match once > 0.0 && share < 1.0 {
        true => once * once / (2.0 * twice + once * share / (1.0 - share)),
        false => 0.0,
    };
    f64::from(counts.clone().sum::<u32>()) / share / (counts.count() as f64 + missed).max(1.0)
}
