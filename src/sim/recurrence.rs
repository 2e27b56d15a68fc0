//! Measures how often a design's keys come again, by asking what a key would be with other draws or
//! at another time. A sample spread over a month cannot see that for itself.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashMapExt};

use super::repeats::{PILOT, Pilot, tally};
use crate::base::random::{spread, stream_id};
use crate::base::{Diagnostic, parallel};
use crate::cluster::rows::{Chance, Recurrence};
use crate::expr::{Depends, Records};
use crate::workload::{KeyMaker, KeySpec, Workload};

/// A key seen this often in the pilot has its chance from its count.
const FREQUENT: u32 = 32;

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
        let pilot = |span: u64, size: u64| {
            let first = (writes - span) / 2;
            let indexes = spread(stream, first..first + span, size);
            Ok::<_, Diagnostic>(tally(self.identities(&self.with_one_draw(&indexes))?))
        };
        // Twice the usual size all but surely shows two of four billion hashes meeting.
        let ends = vec![(PILOT.min(writes), PILOT), (writes, 2 * PILOT)];
        let ends = parallel::map(threads, ends, |(span, size)| pilot(span, size));
        let ends = ends.into_iter().collect::<Result<Vec<_>, _>>()?;
        if ends.iter().all(|counts| counts.values().all(|&count| count == 1)) {
            return Ok(());
        }
        // A value that is as frequent in a short stretch as in the whole run never ticks on.
        let [near, far] = [PILOT, 2 * PILOT].map(|size| size.min(writes) as f64);
        let steady = ends[1].iter().filter_map(|(&key, &count)| {
            let share = f64::from(count) / far;
            let nearby = f64::from(ends[0].get(&key).copied().unwrap_or(0)) / near;
            let is_steady =
                share * near >= FREQUENT.into() && (share / 2.0..=2.0 * share).contains(&nearby);
            is_steady.then_some((key, share))
        });
        let steady: HashMap<u64, f64> = steady.collect();
        self.recurrence = self.ticks(&Pilot::new(self.workload, stream, threads, &steady))?;
        self.steady = steady;
        Ok(())
    }

    /// A thin sample misjudges a key such as a file's customer with the hour, where some values are
    /// far commoner than others. So there, long spans go by each of the two with the other held still.
    fn ticks(&self, pilot: &Pilot) -> Result<Recurrence, Diagnostic> {
        let (writes, middle) = (self.workload.writes, self.workload.writes / 2);
        let curve = |pilot: &Pilot, longest, hold: &(dyn Fn(&mut Records) + Sync)| {
            pilot.curve(longest, |indexes| {
                let mut records = self.with_one_draw(indexes);
                hold(&mut records);
                self.identities(&records)
            })
        };
        let (fields, keys) =
            (&self.workload.fields, self.specs.iter().map(|it| it.template.expr()));
        let depends = keys.clone().fold(Depends::default(), |all, key| all | key.depends);
        let starts_over = depends.file
            && fields.columns().rows() as u64 <= pilot.whole
            && !keys.clone().any(|key| fields.counts_on(key));
        let now = self.workload.now_ms(middle);
        let by_place = |longest: u64| {
            let counted = if starts_over { longest.min(pilot.whole) } else { longest };
            let mut places = curve(pilot, counted, &|records| records.now_ms.fill(now))?;
            // Later laps of a file bring no new value.
            let laps = longest as f64 / counted as f64;
            let mean = laps * places.tries(counted as f64);
            places.writes_per_tick.extend((laps > 1.0).then_some((longest as f64, mean)));
            Ok::<_, Diagnostic>(places)
        };
        if !depends.time {
            return by_place(writes);
        } else if !depends.seq || writes <= pilot.whole {
            return curve(pilot, writes, &|_| ());
        }
        let none = HashMap::new();
        let by_time = curve(&Pilot { steady: &none, ..*pilot }, writes, &|records| {
            records.seqs.fill(middle)
        })?;
        let by_place = by_place(writes.min(by_time.tries(writes as f64).ceil() as u64))?;
        let both = |span: f64| by_place.tries(by_time.tries(span));
        let (mut counted, whole) = (curve(pilot, pilot.whole, &|_| ())?, pilot.whole as f64);
        let scale = counted.tries(whole) / both(whole);
        let longer = by_time.writes_per_tick.iter().map(|it| it.0).filter(|&span| span > whole);
        counted.writes_per_tick.extend(longer.map(|span| (span, scale * both(span))));
        Ok(counted)
    }

    /// Holds time still and lets the draws run.
    fn measure_draws(&mut self, stream: u64) -> Result<(), Diagnostic> {
        let records =
            self.at_time(&spread(stream, 0..self.workload.writes, 2 * PILOT), self.clocks[0]);
        let (keys, total) = (self.identities(&records)?, records.seqs.len() as f64);
        let drawn = KeyMaker::new(self.workload).chances(&self.specs, &records);
        let counts = tally(keys.iter().copied());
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
