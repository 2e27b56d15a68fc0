//! Heat that moves. A front is a stretch of keys that a burst writes far more than the run as a
//! whole does. No split cools it: by the time of the split, it has moved on.

use std::cmp::Ordering;
use std::ops::Range;

use super::salt::{Salt, is_scattered};
use super::scene::{Moment, Scene, Write, most, tally};
use super::{remedy, wording};
use crate::base::Diagnostic;
use crate::base::text::{counted, percent};
use crate::key::KeyRange;
use crate::study::Finding;

/// A front's share of a burst is at least this many times its share of the run,
const DENSITY: f64 = 1.5;
/// and passes a G-test at this level, which chance reaches once in a million.
const SURPRISE: f64 = 24.0;

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Rises,
    Falls,
    Jumps,
}

struct Front {
    /// Among the moment's writes, and among the run's sorted keys.
    writes: Range<usize>,
    run: Range<usize>,
    /// The first byte of the key that follows time.
    byte: usize,
}

/// The fronts of a typical moment.
pub struct Fronts<'a> {
    moment: &'a Moment<'a>,
    /// A write of the busiest, and its first byte that follows time.
    example: &'a Write,
    byte: usize,
    motion: Motion,
    count: usize,
    /// The share of the burst in the busiest, and in all.
    top: f64,
    pub total: f64,
    /// The part of the template that follows time.
    pub part: usize,
}

impl<'a> Fronts<'a> {
    pub fn of(scene: &'a Scene) -> Option<Self> {
        let mut run: Vec<&[u8]> = scene.run.iter().collect();
        run.sort_unstable();
        let top = |fronts: &[Front]| fronts.iter().map(|front| front.writes.len()).max();
        let mut all: Vec<_> =
            scene.moments.iter().map(|it| (it, search(it, &run, scene.table.sent()))).collect();
        all.sort_by_key(|(moment, fronts)| top(fronts).map(|top| top * 1_000 / moment.size));
        let (moment, fronts) = all.swap_remove(all.len() / 2);
        let busiest = fronts.iter().max_by_key(|front| front.writes.len())?;
        let (example, byte) = (&moment.writes[busiest.writes.start], busiest.byte);
        let part = example.ends.partition_point(|&end| end as usize <= byte);
        let is_hashed = is_scattered(&scene.table, part);
        Some(Self {
            moment,
            example,
            byte,
            motion: if is_hashed {
                Motion::Jumps
            } else {
                motion_after(scene, &example.key[..byte])
            },
            count: fronts.len(),
            top: moment.share(busiest.writes.len()),
            total: moment.share(fronts.iter().map(|front| front.writes.len()).sum()),
            part,
        })
    }

    /// The finding where nothing in the key spreads the writes before time takes over.
    pub fn moving_lead(&self, scene: &Scene) -> Option<Finding> {
        let (table, rest) = (&scene.table, self.moment.share(self.moment.writes.len()));
        if self.motion == Motion::Jumps {
            let is_cause = self.top > scene.bearable()
                || (self.part == table.lead() && self.total > 0.3 * rest);
            return is_cause.then(|| self.locate(scene, rotating(scene, self.part)));
        }
        let is_salted = Salt::of(table).is_some_and(|salt| salt.part < self.part);
        let prefixes = tally(self.moment.writes.iter().map(|write| write.prefix(self.part)));
        let is_alone = prefixes.len() == 1 && !is_salted && self.top > 0.6 * rest;
        is_alone.then(|| self.locate(scene, monotonic(scene, self.example, self.part, self.motion)))
    }

    /// Several fronts with no part of the template to tell them apart, as in a file of keys.
    pub fn within_one_part(&self, scene: &Scene) -> Option<Finding> {
        if self.top <= scene.bearable() || self.motion == Motion::Jumps {
            return None;
        }
        let start = wording::key(&self.example.key[..self.byte]);
        let (share, servers) = (percent(self.top), counted(scene.servers as u64, "server"));
        let (code, message) = if self.total > 0.8 && self.top * (self.count as f64) < 2.0 {
            let places = counted(self.count as u64, "place");
            let message = format!(
                "The keys grow at only {places}, for {servers}. The one at {start} takes {share} \
                 of a burst, and stays in one region however the table splits."
            );
            ("too-few-buckets", message)
        } else {
            let message = format!(
                "Keys that start with {start} take {share} of a burst, on {servers}. They follow \
                 time, so they stay in one region however the table splits."
            );
            ("hot-prefix", message)
        };
        Some(self.locate(scene, Finding::problem(code, message, remedy::salt(scene, None))))
    }

    fn locate(&self, scene: &Scene, finding: Finding) -> Finding {
        let keys = KeyRange::with_prefix(&self.example.key[..=self.byte]);
        finding.located(scene.table.place(&keys, self.moment.time.clone()))
    }
}

fn monotonic(scene: &Scene, example: &Write, part: usize, motion: Motion) -> Finding {
    let (moves, end) = if motion == Motion::Falls { ("falls", "low") } else { ("rises", "high") };
    let start = match example.prefix(part) {
        [] => "The key starts with".to_owned(),
        same => format!("The writes all start with {}. Then comes", wording::key(same)),
    };
    let message = format!(
        "{start} {}, which {moves} with time. So writes go to the {end} end of the keys, and one \
         region takes {} of a burst. Splits and moves only change which server that is.",
        wording::part(&scene.table, part),
        percent(scene.region_heat()),
    );
    Finding::problem("monotonic-key", message, remedy::salt(scene, None))
}

fn rotating(scene: &Scene, part: usize) -> Finding {
    let message = format!(
        "Consecutive writes have the same or nearby values of {}, and those change with time. So \
         one server takes {} of a burst, even where the totals are level.",
        wording::part(&scene.table, part),
        percent(scene.heat()),
    );
    let old = Salt::of(&scene.table).filter(|salt| salt.part == part);
    Finding::problem("rotating-salt", message, remedy::salt(scene, old))
}

/// Walks down the prefixes of a moment's keys to the shortest that are fronts, in key order.
fn search(moment: &Moment, run: &[&[u8]], sent: u64) -> Vec<Front> {
    let chance = moment.size as f64 / (moment.size + run.len()) as f64;
    // The run's keys include some of this very burst's, which say nothing of other times.
    let own = (moment.burst.end - moment.burst.start) as f64 / sent as f64;
    let is_front = |now: f64, ever: f64| {
        let usual = now / moment.size as f64 * run.len() as f64;
        let other = (ever - own * usual).max(0.0);
        let term =
            |seen: f64, chance: f64| seen * libm::log(seen.max(1e-9) / (now + other) / chance);
        usual >= DENSITY * ever && 2.0 * (term(now, chance) + term(other, 1.0 - chance)) > SURPRISE
    };
    let mut found = Vec::new();
    let mut waiting = vec![Front { writes: 0..moment.writes.len(), run: 0..run.len(), byte: 0 }];
    while let Some(node) = waiting.pop() {
        let (byte, mut first) = (node.byte, node.writes.start);
        let shares_byte = |a: &Write, b: &Write| a.key.get(byte) == b.key.get(byte);
        for group in moment.writes[node.writes].chunk_by(shares_byte) {
            let writes = first..first + group.len();
            first = writes.end;
            let value = group[0].key.get(byte);
            if value.is_none() || !is_front(group.len() as f64, 0.0) {
                continue;
            }
            let keys = &run[node.run.clone()];
            let run = node.run.start + keys.partition_point(|key| key.get(byte) < value)
                ..node.run.start + keys.partition_point(|key| key.get(byte) <= value);
            match is_front(group.len() as f64, run.len() as f64) {
                true => found.push(Front { writes, run, byte }),
                false => waiting.push(Front { writes, run, byte: byte + 1 }),
            }
        }
    }
    found.sort_by_key(|front| front.writes.start);
    // One front may straddle a carry, as from 199 to 200.
    found.dedup_by(|next, front| {
        let is_same = 8 * (next.run.start - front.run.end) <= front.run.len().max(next.run.len());
        if is_same {
            (front.writes.end, front.run.end) = (next.writes.end, next.run.end);
        }
        is_same
    });
    found
}

/// How the byte after `prefix` changes through the run.
fn motion_after(scene: &Scene, prefix: &[u8]) -> Motion {
    motion(scene.run.iter().filter_map(|key| key.strip_prefix(prefix)?.first()))
}

fn motion<T: Ord>(values: impl Iterator<Item = T> + Clone) -> Motion {
    let values: Vec<T> = values.clone().step_by(values.count() / 128 + 1).collect();
    // Neighbours forgive a number that gains a digit; all pairs forgive writes that come late.
    let neighbours = trend(values.windows(2).map(|pair| pair[1].cmp(&pair[0])));
    let later = values.iter().enumerate();
    let pairs =
        trend(later.flat_map(|(at, value)| values[..at].iter().map(move |it| value.cmp(it))));
    neighbours.or(pairs).unwrap_or(Motion::Jumps)
}

/// The way that three changes in four go, if they do.
fn trend(changes: impl Iterator<Item = Ordering>) -> Option<Motion> {
    let (net, all) =
        changes.fold((0, 0), |(net, all), it| (net + it as i32, all + (it as i32).abs()));
    (2 * net.abs() >= all).then_some(if net < 0 { Motion::Falls } else { Motion::Rises })
}

/// A lead whose fronts are too small to see, but so few that even ideal regions would be skewed.
pub fn clumps(scene: &Scene) -> Result<Option<Finding>, Diagnostic> {
    let (table, moment) = (&scene.table, scene.typical());
    let mut run: Vec<&[u8]> = scene.run.iter().collect();
    run.sort_unstable();
    let band = |key: &[u8], bands| run.partition_point(|it| *it < key) * bands / (run.len() + 1);
    let ideal =
        scene.mean(|it| most(&tally(it.writes.iter().map(|it| band(&it.key, scene.servers)))));
    if !scene.is_above_chance(ideal) {
        return Ok(None);
    }
    let indexes: Vec<u64> =
        (moment.burst.end.saturating_sub(run.len() as u64)..moment.burst.end).collect();
    let keys = table.keys(&indexes)?;
    let visits: Vec<usize> = keys.iter().map(|key| band(key, 4 * scene.servers.max(4))).collect();
    let stay = visits.len() as f64 / visits.chunk_by(|a, b| a == b).count() as f64;
    let (lead, motion) = (table.lead(), motion(scene.run.iter()));
    Ok((stay > 1.7).then(|| match motion == Motion::Jumps || is_scattered(table, lead) {
        true => rotating(scene, lead),
        false => monotonic(scene, &moment.writes[0], lead, motion),
    }))
}
