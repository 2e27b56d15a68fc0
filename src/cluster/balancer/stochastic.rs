//! `StochasticLoadBalancer`'s search.
//!
//! The walk is HBase's own, so it picks the same kind of regions: random moves and swaps, each kept
//! only if it lowers the cost. It is cheap because a step is priced in constant time, and because
//! it stops once steps no longer gain, where HBase goes on to its millionth.

use rand::RngExt;

use super::cost::{Costs, Step};
use super::{BalancerConfig, Move, RegionLoad};
use crate::base::random::{Rng, below, fraction};

/// A smaller gain is rounding error.
const LEAST_GAIN: f64 = 1e-9;
/// Among more regions than this some step always gains a little. There, one that adds under this
/// share to the gain so far is taken, but is no reason to go on.
const LARGE: u64 = 1_000;
const WORTHWHILE_GAIN: f64 = 0.005;

/// `held` lists each server's regions.
pub fn plan(
    config: &BalancerConfig,
    costs: Costs,
    regions: &[RegionLoad],
    held: Vec<Vec<usize>>,
    rng: &mut Rng,
) -> Vec<Move> {
    let count = held.iter().map(Vec::len).sum::<usize>() as u64;
    let servers = held.len() as u64;
    let thorough = (count * servers).saturating_mul(config.steps_per_region);
    let limit = match config.run_max_steps {
        true => thorough.max(config.max_steps),
        false => thorough.min(config.max_steps),
    };
    let patience = patience(count, servers);

    let worthwhile = if count > LARGE { WORTHWHILE_GAIN } else { 0.0 };

    let (first_cost, mut walk) = (costs.total(), Walk::new(costs, regions, held));
    let (mut steps, mut last_gain) = (0, 0);
    while steps < limit.min(last_gain + patience) {
        steps += 1;
        if walk
            .try_step(rng)
            .is_some_and(|gain| gain >= worthwhile * (first_cost - walk.costs.total()))
        {
            last_gain = steps;
        }
    }
    walk.moves()
}

/// The fruitless steps that end the search: enough to try every move and swap a few times over in
/// a small cluster, to offer each region dozens of times in a large one, and several in a vast one.
fn patience(regions: u64, servers: u64) -> u64 {
    (4 * regions * (regions + servers)).min(10_000 + 16 * regions).min(40_000 + 4 * regions)
}

struct Walk<'a> {
    costs: Costs,
    regions: &'a [RegionLoad],
    held: Vec<Vec<usize>>,
    fullest: Vec<usize>,
    emptiest: Vec<usize>,
    count_share: f64,
}

impl<'a> Walk<'a> {
    fn new(costs: Costs, regions: &'a [RegionLoad], held: Vec<Vec<usize>>) -> Self {
        let count_share = costs.count_share();
        let mut walk =
            Self { costs, regions, held, fullest: vec![], emptiest: vec![], count_share };
        walk.find_extremes();
        walk
    }

    fn find_extremes(&mut self) {
        let counts = || self.held.iter().map(Vec::len);
        let holding = |count: Option<usize>| {
            (0..self.held.len()).filter(|&server| Some(self.held[server].len()) == count).collect()
        };
        (self.fullest, self.emptiest) = (holding(counts().max()), holding(counts().min()));
    }

    /// Two servers, the one with more regions first.
    fn pick_servers(&self, rng: &mut Rng) -> (usize, usize) {
        if fraction(rng.random()) < self.count_share {
            let fullest = self.fullest[pick(rng, self.fullest.len())];
            return (fullest, self.emptiest[pick(rng, self.emptiest.len())]);
        }
        let one = pick(rng, self.held.len());
        let other = pick(rng, self.held.len() - 1);
        let other = other + usize::from(other >= one);
        if self.held[one].len() > self.held[other].len() { (one, other) } else { (other, one) }
    }

    /// Offers a region, half the time in exchange for another, and gives the gain if there is one.
    fn try_step(&mut self, rng: &mut Rng) -> Option<f64> {
        let (from, to) = self.pick_servers(rng);
        if from == to || self.held[from].is_empty() {
            return None;
        }
        let sent = pick(rng, self.held[from].len());
        let offers = self.held[to].len();
        let returned = Some(pick(rng, 2 * offers)).filter(|&slot| slot < offers);
        let step = Step {
            from,
            to,
            sent: &self.regions[self.held[from][sent]],
            returned: returned.map(|slot| &self.regions[self.held[to][slot]]),
        };
        let gain = Some(-self.costs.price(&step)).filter(|&gain| gain >= LEAST_GAIN)?;
        self.costs.take(&step);
        self.count_share = self.costs.count_share();
        let region = self.held[from].swap_remove(sent);
        self.held[to].push(region);
        match returned {
            Some(slot) => {
                let region = self.held[to].swap_remove(slot);
                self.held[from].push(region);
            }
            None => self.find_extremes(),
        }
        Some(gain)
    }

    fn moves(&self) -> Vec<Move> {
        let placed = self.held.iter().enumerate();
        let mut moves: Vec<Move> = placed
            .flat_map(|(to, held)| held.iter().map(move |&region| Move { region, to }))
            .filter(|step| self.regions[step.region].server != step.to)
            .collect();
        moves.sort_unstable_by_key(|step| step.region);
        moves
    }
}

fn pick(rng: &mut Rng, among: usize) -> usize {
    below(rng.random(), among as u64) as usize
}
