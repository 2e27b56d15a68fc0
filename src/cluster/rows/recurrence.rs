//! How often a key comes again, which a sample cannot see for itself.

/// The chance that another write's random draws give the same key as this write's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chance(
    /// Negative where the key does not change with time. A run holds millions of these.
    f32,
);

impl Chance {
    /// Of a key that never comes again.
    pub const NONE: Self = Self(0.0);

    /// A `timeless` key can come again at any time; another only until its time part ticks on.
    pub fn new(chance: f64, timeless: bool) -> Self {
        Self(if timeless { -chance } else { chance } as f32)
    }

    pub(super) fn value(self) -> f64 {
        self.0.abs().into()
    }

    pub(super) fn is_timeless(self) -> bool {
        self.0 < 0.0
    }

    /// Equal for chances within a quarter of an octave.
    pub(super) fn class(self) -> u32 {
        self.0.to_bits() >> 21
    }
}

/// How many writes of a span share one value of the part of the key that follows time or `seq()`.
#[derive(Clone, Debug, Default)]
pub struct Recurrence {
    /// Spans of writes, rising, each with its mean number of writes to a value.
    pub writes_per_tick: Vec<(f64, f64)>,
}

impl Recurrence {
    /// The share of a key's writes in `span` writes of the stream that are among its last `versions`.
    pub fn kept(&self, chance: Chance, span: f64, versions: u32) -> f64 {
        let tries = if chance.is_timeless() { span } else { self.tries(span) };
        let mean = chance.value() * tries;
        if tries <= 1.0 || mean < 1e-6 {
            return 1.0;
        }
        if versions == 1 {
            return -libm::expm1(tries * libm::log1p(-chance.value())) / mean;
        }
        if versions > 100 || chance.value() > 0.5 {
            return (f64::from(versions) / mean).min(1.0);
        }
        // E[min(X, v)] is the sum of P(X > k) for k below v, X being Poisson.
        let (mut exactly, mut more, mut kept) = (libm::exp(-mean), 1.0, 0.0);
        for count in 1..=versions {
            more -= exactly;
            kept += more;
            exactly *= mean / f64::from(count);
        }
        kept / mean
    }

    /// The mean number of writes to a value in a span of so many.
    pub fn tries(&self, span: f64) -> f64 {
        let points = &self.writes_per_tick;
        let after = points.partition_point(|&(length, _)| length < span);
        let (from, low) = after.checked_sub(1).map_or((1.0, 1.0), |at| points[at]);
        match points.get(after) {
            Some(&(to, high)) if to > from => {
                low + (high - low) * (span - from).max(0.0) / (to - from)
            }
            _ => low,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn as_many_draws_as_keys_fill_63_percent() {
        let kept = Recurrence::default().kept(Chance::new(1e-6, true), 1e6, 1);
        assert!((kept - 0.6321).abs() < 1e-3, "{kept}");
    }

    #[test]
    fn a_second_version_keeps_the_second_write() {
        // P(X > 0) + P(X > 1) for a Poisson mean of 1.
        let kept = Recurrence::default().kept(Chance::new(1e-6, true), 1e6, 2);
        assert!((kept - (0.6321 + 0.2642)).abs() < 1e-3, "{kept}");
    }

    #[test]
    fn four_writes_a_tick_keep_a_quarter() {
        let recurrence = Recurrence { writes_per_tick: vec![(4.0, 4.0), (1e9, 4.0)] };
        assert_eq!(recurrence.kept(Chance::new(1.0, false), 1e6, 1), 0.25);
    }
}
