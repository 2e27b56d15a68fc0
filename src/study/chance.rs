//! The heat that a burst has by chance alone, when each write goes to any server alike.

use std::f64::consts::TAU;

/// The mean and deviation of the busiest server's share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChanceHeat {
    pub mean: f64,
    pub deviation: f64,
}

type Complex = (f64, f64);

fn multiply(a: Complex, b: Complex) -> Complex {
    (a.0 * b.0 - a.1 * b.1, a.0 * b.1 + a.1 * b.0)
}

fn power(base: Complex, exponent: usize) -> Complex {
    (0..=exponent.ilog2()).rev().fold((1.0, 0.0), |result, bit| {
        let square = multiply(result, result);
        if exponent >> bit & 1 == 1 { multiply(square, base) } else { square }
    })
}

/// Counts by server are independent Poisson counts, given that they sum to `writes`. So the chance
/// that none passes m is that of Poisson counts cut off at m summing to `writes`, scaled; and the
/// chance of a sum comes from inverting its characteristic function. No simulation is needed.
pub fn chance_heat(writes: u64, servers: usize) -> ChanceHeat {
    let mean = writes as f64 / servers as f64;
    let reach = 7.0 * mean.sqrt() + 12.0;
    let counts = (mean - reach).max(0.0) as u64..=writes.min((mean + reach) as u64);
    // Sums further than this from `writes` have no weight, so they may fall on one another.
    let period = 12.0 * (writes as f64).sqrt().ceil() + 25.0;
    let mut at_most = vec![0.0; counts.clone().count()];
    let poisson = |count: u64| {
        libm::exp(count as f64 * libm::log(mean) - mean - libm::lgamma(count as f64 + 1.0))
    };
    let poisson: Vec<f64> = counts.clone().map(poisson).collect();
    for harmonic in 0..=(period / 2.0) as u64 {
        let angle = TAU * harmonic as f64 / period;
        let turn = |by: f64| (libm::cos(angle * by), libm::sin(angle * by));
        let (step, mut phase, mut sum) =
            (turn(1.0), turn(*counts.start() as f64 - mean), (0.0, 0.0));
        for (chance, total) in poisson.iter().zip(&mut at_most) {
            sum = (sum.0 + chance * phase.0, sum.1 + chance * phase.1);
            phase = multiply(phase, step);
            // What is small for one server is nothing for all of them.
            if servers < 6 || sum.0 * sum.0 + sum.1 * sum.1 > 1e-4 {
                *total += power(sum, servers).0 * if harmonic == 0 { 1.0 } else { 2.0 };
            }
        }
    }
    let (all, mut below, mut first, mut second) = (at_most[at_most.len() - 1], 0.0, 0.0, 0.0);
    for (count, total) in counts.zip(at_most) {
        let (share, chance) = (count as f64 / writes as f64, (total - below) / all);
        (below, first, second) = (total, first + chance * share, second + chance * share * share);
    }
    ChanceHeat { mean: first, deviation: (second - first * first).max(0.0).sqrt() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{below, draw};

    #[test]
    fn two_writes_meet_on_one_of_four_servers_a_quarter_of_the_time() {
        let heat = chance_heat(2, 4);
        assert!((heat.mean - 0.625).abs() < 1e-6, "{heat:?}");
        assert!((heat.deviation - 0.5 * (0.25f64 * 0.75).sqrt()).abs() < 1e-6, "{heat:?}");
    }

    #[test]
    fn agrees_with_throwing_writes_at_random() {
        for (writes, servers) in [(2_000, 5), (40, 16), (3_000, 100), (500, 2)] {
            let heats = (0..2_000).map(|trial| {
                let mut counts = vec![0; servers];
                (0..writes).for_each(|at| {
                    counts[below(draw(draw(7, trial), at), servers as u64) as usize] += 1
                });
                f64::from(counts.into_iter().max().unwrap()) / writes as f64
            });
            let (expected, heat) = (heats.sum::<f64>() / 2_000.0, chance_heat(writes, servers));
            assert!(
                (heat.mean - expected).abs() < 4.0 * heat.deviation / 2_000f64.sqrt(),
                "{heat:?} {expected}"
            );
        }
    }
}
