//! How often the writes of a span share a value, from how often a pilot of them does.

/// Fewer equal pairs than this among keys far apart are too few to measure by.
const LEAST_PAIRS: f64 = 25.0;
/// With fewer than this the measure is off by over 3%, so a pilot so many times as large is made.
const GOOD_PAIRS: f64 = 1_000.0;
pub const LARGER: u64 = 8;
/// Repeats are not worth that unless they may be this share of the writes.
const NOTICEABLE: f64 = 0.02;

pub(super) struct Repeats {
    /// The pilot's part of the span.
    share: f64,
    writes: f64,
    values: f64,
    /// The values that it saw once, and twice.
    once: f64,
    twice: f64,
}

impl Repeats {
    /// From how often a pilot of up to `size` of `span` writes saw each value.
    pub fn of(counts: impl Iterator<Item = u32>, span: u64, size: u64) -> Self {
        let share = size.min(span) as f64 / span as f64;
        let mut repeats = Self { share, writes: 0.0, values: 0.0, once: 0.0, twice: 0.0 };
        for count in counts {
            repeats.writes += f64::from(count);
            repeats.values += 1.0;
            repeats.once += f64::from(count == 1);
            repeats.twice += f64::from(count == 2);
        }
        repeats
    }

    /// Whether a larger pilot would see enough pairs to matter, where this one has too few.
    pub fn needs_more(&self) -> bool {
        let repeating = 2.0 * self.twice.max(1.0) / (self.writes * self.share);
        self.share < 1.0 && self.twice < GOOD_PAIRS.min(self.once / 2.0) && repeating > NOTICEABLE
    }

    /// The mean number of writes to a value, and its standard error. The values that the pilot
    /// missed follow from those that it saw once and twice (Chao's estimator).
    pub fn writes_per_value(&self) -> (f64, f64) {
        let Self { share, once, .. } = *self;
        let twice = if self.twice >= LEAST_PAIRS { self.twice } else { 0.0 };
        let missed = match once > 0.0 && share < 1.0 {
            true => once * once / (2.0 * twice + once * share / (1.0 - share)),
            false => 0.0,
        };
        let values = (self.values + missed).max(1.0);
        let (mean, unseen) = (self.writes / share / values, missed / values);
        let mean = mean + unseen * (in_whole_writes(mean.max(1.0)) - mean);
        (mean, (mean - 1.0).max(0.0) * unseen / twice.max(1.0).sqrt())
    }
}

/// The estimator gives every value the same number of writes, such as 1.2. In truth a fifth of the
/// writes would then be to values that have 2, and the rest to values that have 1.
fn in_whole_writes(mean: f64) -> f64 {
    let (fewer, share) = (mean.floor(), mean.fract());
    1.0 / ((1.0 - share) / fewer + share / (fewer + 1.0))
}
