//! From the heat of each burst to a verdict.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Verdict;
use super::chance::{ChanceHeat, chance_heat};
use crate::sim::Burst;

/// Fewer writes than this get no verdict.
const LEAST_WRITES: u64 = 100;
pub const HOT_BELOW: f64 = 0.40;
pub const SKEWED_BELOW: f64 = 0.85;

/// The heat of a part of a run, beside what chance alone would give.
#[derive(Clone, Copy, Debug)]
pub struct Heat {
    pub mean: f64,
    pub by_chance: f64,
    /// How far above `by_chance` the mean of so many bursts may well come by chance.
    pub margin: f64,
}

impl Heat {
    fn of(
        bursts: &[Burst],
        part: Range<u64>,
        chances: &mut BTreeMap<(u64, usize), ChanceHeat>,
    ) -> Self {
        let (mut total, mut mean, mut by_chance, mut variance) = (0.0, 0.0, 0.0, 0.0);
        for (burst, weight) in weighted(bursts, part) {
            let key = (burst.size, burst.live_servers);
            let chance = *chances.entry(key).or_insert_with(|| chance_heat(key.0, key.1));
            total += weight;
            mean += weight * burst.heat;
            by_chance += weight * chance.mean;
            variance += (weight * chance.deviation).powi(2);
        }
        Self {
            mean: mean / total,
            by_chance: by_chance / total,
            margin: 2.0 * variance.sqrt() / total,
        }
    }

    /// 1 where the writes spread as well as chance would spread them, and 0 where one server has all.
    pub fn spread(&self) -> f64 {
        (1.0 / self.by_chance.max(self.mean - self.margin) - 1.0) / (1.0 / self.by_chance - 1.0)
    }
}

/// The heat that has this [`Heat::spread`], where chance gives `by_chance`.
pub fn heat_at_spread(spread: f64, by_chance: f64) -> f64 {
    1.0 / (1.0 + spread * (1.0 / by_chance - 1.0))
}

/// The heat that a single burst seldom passes, in a run that has this spread.
pub fn burst_limit(spread: f64, chance: ChanceHeat) -> f64 {
    heat_at_spread(spread, chance.mean) + 2.0 * chance.deviation
}

/// The bursts that cover the writes `part`, at least one, each with how many of them it stands for.
pub fn weighted(bursts: &[Burst], part: Range<u64>) -> impl Iterator<Item = (&Burst, f64)> + Clone {
    let first = bursts.partition_point(|burst| burst.first <= part.start).max(1) - 1;
    let after = bursts.partition_point(|burst| burst.first < part.end).max(first + 1);
    let bursts = &bursts[first..after];
    let ends = bursts.iter().skip(1).map(|next| next.first).chain([part.end]);
    let start = part.start;
    bursts
        .iter()
        .zip(ends)
        .map(move |(burst, end)| (burst, end.saturating_sub(burst.first.max(start)).max(1) as f64))
}

/// The mean of a figure of the bursts that cover the writes `part`.
pub fn mean_over(bursts: &[Burst], part: Range<u64>, figure: impl Fn(&Burst) -> f64) -> f64 {
    let bursts = weighted(bursts, part);
    bursts.clone().map(|(burst, weight)| weight * figure(burst)).sum::<f64>()
        / bursts.map(|it| it.1).sum::<f64>()
}

/// A run's heat after its first tenth, and its verdict by that or by its last tenth.
#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    pub heat: Heat,
    pub spread: Option<f64>,
}

impl Judgement {
    /// For a run that sent `writes`.
    pub fn of(bursts: &[Burst], writes: u64) -> Self {
        let mut chances = BTreeMap::new();
        let heat = Heat::of(bursts, writes / 10..writes, &mut chances);
        let at_end = Heat::of(bursts, writes - writes / 10..writes, &mut chances);
        let has_choice = |heat: &&Heat| heat.by_chance < 1.0 - 1e-6 && writes >= LEAST_WRITES;
        Self {
            heat,
            spread: [heat, at_end].iter().filter(has_choice).map(Heat::spread).reduce(f64::min),
        }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.spread.map(|spread| match spread {
            ..HOT_BELOW => Verdict::Hot,
            ..SKEWED_BELOW => Verdict::Skewed,
            _ => Verdict::Even,
        })
    }
}

/// Ranks from 1 by heat. Those within chance or 3% of the best of a rank share it.
pub fn ranks(heats: &[Heat]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..heats.len()).collect();
    order.sort_by(|&a, &b| heats[a].mean.total_cmp(&heats[b].mean));
    let (mut ranks, mut leader) = (vec![0; heats.len()], 0);
    for (place, &design) in order.iter().enumerate() {
        let (best, own) = (heats[order[leader]], heats[design]);
        // To do better than chance is luck or a pattern in the keys, and no merit.
        let best_mean = best.mean.max(best.by_chance);
        if own.mean - best_mean > (0.03 * best_mean).max(libm::hypot(best.margin, own.margin)) {
            leader = place;
        }
        ranks[design] = leader + 1;
    }
    ranks
}
