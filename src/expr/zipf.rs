//! YCSB's `ZipfianGenerator`, which is the method of Gray and others (SIGMOD 1994).

use libm::{exp, expm1, log, log1p, pow};

/// Ranks from 0, the most likely. The first two have Zipf's probabilities exactly; the rest follow
/// the continuous curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Zipf {
    pub items: u64,
    pub theta: f64,
    zeta: f64,
    /// The sum of the first two terms of `zeta`.
    head: f64,
    /// YCSB's eta over (1 - theta), which stays finite at a theta of 1.
    slope: f64,
}

impl Zipf {
    pub const DEFAULT_THETA: f64 = 0.99;
    pub const MAX_THETA: f64 = 10.0;

    pub fn new(items: u64, theta: f64) -> Self {
        let (zeta, head) = (zeta(items, theta), zeta(2, theta));
        let slope = -integral(log(2.0 / items as f64), theta) / (1.0 - head / zeta);
        Self { items, theta, zeta, head, slope }
    }

    /// The rank for a `fraction` in `[0, 1)`.
    #[inline]
    pub fn rank(&self, fraction: f64) -> u64 {
        let scaled = fraction * self.zeta;
        if scaled < self.head || self.items <= 2 {
            return u64::from(scaled >= 1.0).min(self.items - 1);
        }
        let (area, rise) = ((fraction - 1.0) * self.slope, 1.0 - self.theta);
        let exponent = if rise == 0.0 { area } else { log1p(area * rise) / rise };
        ((self.items as f64 * exp(exponent)) as u64).clamp(2, self.items - 1)
    }

    /// How often [`Self::rank`] gives `rank`.
    pub fn chance(&self, rank: u64) -> f64 {
        let at = rank as f64;
        if rank < 2 {
            return pow(at + 1.0, -self.theta) / self.zeta;
        }
        let scale = pow(at / self.items as f64, 1.0 - self.theta);
        scale * integral(log1p(1.0 / at), self.theta) / self.slope
    }
}

/// The integral of x^-theta from 1 to e^`log_end`.
fn integral(log_end: f64, theta: f64) -> f64 {
    let rise = 1.0 - theta;
    if rise == 0.0 { log_end } else { expm1(rise * log_end) / rise }
}

/// The sum of i^-theta for i from 1 to `items`: the first terms one by one, the rest by
/// Euler-Maclaurin.
fn zeta(items: u64, theta: f64) -> f64 {
    const SUMMED: u64 = 1000;
    let term = |i: f64| pow(i, -theta);
    let sum: f64 = (1..=items.min(SUMMED)).map(|i| term(i as f64)).sum();
    if items <= SUMMED {
        return sum;
    }
    let (from, to) = (SUMMED as f64, items as f64);
    sum + from * term(from) * integral(log(to / from), theta)
        + (term(to) - term(from)) / 2.0
        + theta * (term(from) / from - term(to) / to) / 12.0
}
