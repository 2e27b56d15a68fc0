//! `SimpleLoadBalancer`, which sees only region counts.

use std::cmp::Reverse;

use rand::seq::SliceRandom;

use super::{Move, RegionLoad};
use crate::base::random::Rng;

/// Brings every server to the mean count, rounded down or up, by moving the newest regions.
/// `held` lists each server's regions of this pool; `overall` counts those of every table.
pub fn plan(
    regions: &[RegionLoad],
    mut held: Vec<Vec<usize>>,
    overall: &mut [u32],
    rng: &mut Rng,
) -> Vec<Move> {
    let targets = targets(&held, overall);
    let mut surplus = Vec::new();
    for (held, &target) in held.iter_mut().zip(&targets) {
        held.sort_by_key(|&region| regions[region].id);
        surplus.extend(held.drain(target.min(held.len())..));
    }
    surplus.sort_by_key(|&region| Reverse(regions[region].id));

    // Dealing back and forth keeps the newest regions, which may be the hottest, apart.
    let mut takers: Vec<usize> = (0..held.len()).collect();
    takers.shuffle(rng);
    let mut moves = Vec::new();
    while moves.len() < surplus.len() {
        takers.retain(|&server| held[server].len() < targets[server]);
        for (&to, &region) in takers.iter().zip(&surplus[moves.len()..]) {
            held[to].push(region);
            overall[to] += 1;
            overall[regions[region].server] -= 1;
            moves.push(Move { region, to });
        }
        takers.reverse();
    }
    moves
}

/// The regions that do not share out evenly go to the servers with fewest of other tables.
fn targets(held: &[Vec<usize>], overall: &[u32]) -> Vec<usize> {
    let regions: usize = held.iter().map(Vec::len).sum();
    let mut lightest: Vec<usize> = (0..held.len()).collect();
    lightest.sort_by_key(|&server| overall[server] as usize - held[server].len());
    let mut targets = vec![regions / held.len(); held.len()];
    for &server in &lightest[..regions % held.len()] {
        targets[server] += 1;
    }
    targets
}
