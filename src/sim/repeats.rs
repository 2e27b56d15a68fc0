//! How often the writes of a span share a value, from how often a pilot of them does.

use std::hash::Hash;

use foldhash::HashMap;

use crate::base::random::spread;
use crate::base::{Diagnostic, parallel};
use crate::cluster::rows::Recurrence;
use crate::workload::Workload;

/// How many keys are made to measure one thing.
pub const PILOT: u64 = 1 << 17;
/// A data file is counted whole up to this many rows.
const WHOLE_FILE: u64 = 4_000_000;
/// A short span is counted in as many places as make this many writes.
const SHORT_SPANS: u64 = 1 << 15;
/// Fewer equal pairs than this among keys far apart are too few to measure by.
const LEAST_PAIRS: f64 = 25.0;
/// With fewer than this the measure is off by over 3%, so a pilot so many times as large is made.
const GOOD_PAIRS: f64 = 1_000.0;
const LARGER: u64 = 8;
/// Repeats are not worth that unless they may be this share of the writes.
const NOTICEABLE: f64 = 0.02;

pub(super) struct Pilot<'a> {
    /// Spans up to this long are counted write by write.
    pub whole: u64,
    pub writes: u64,
    pub stream: u64,
    pub threads: usize,
    /// Values that come all through the run, and are counted apart.
    pub steady: &'a HashMap<u64, f64>,
}

impl<'a> Pilot<'a> {
    pub fn new(
        workload: &Workload,
        stream: u64,
        threads: usize,
        steady: &'a HashMap<u64, f64>,
    ) -> Self {
        let whole = (workload.fields.columns().rows() as u64).clamp(PILOT, WHOLE_FILE);
        Self { whole, writes: workload.writes, stream, threads, steady }
    }

    /// The writes to a value in spans up to `longest`, where `values` gives those of any writes.
    pub fn curve(
        &self,
        longest: u64,
        values: impl Fn(&[u64]) -> Result<Vec<u64>, Diagnostic> + Sync,
    ) -> Result<Recurrence, Diagnostic> {
        let mut spans: Vec<u64> = std::iter::successors(Some(2), |span| Some(span * 4))
            .take_while(|&it| it < longest)
            .collect();
        spans.extend([self.whole.min(longest), longest]);
        spans.sort_unstable();
        spans.dedup();
        let measured = parallel::map(self.threads, spans.clone(), |span| {
            match self.repeats(span, if span <= self.whole { span } else { PILOT }, &values)? {
                first if first.needs_more() => self.repeats(span, LARGER * PILOT, &values),
                first => Ok(first),
            }
        });
        let (mut points, mut last) = (Vec::new(), (1.0, 1.0));
        let (mut most_company, mut is_skewed) = (1.0, false);
        for (span, repeats) in spans.into_iter().zip(measured) {
            let repeats = repeats?;
            let ((mean, error), company) = (repeats.writes_per_value(), repeats.company());
            // Where some values are far commoner than others, only their company is measured well.
            // Once that lags behind the span, values are ticking on, and the mean can grow no faster.
            is_skewed |= company > 2.0 * mean && repeats.once > 0.1 * repeats.values;
            let (longer, fuller) = (span as f64 / last.0, company / most_company);
            let growth = if is_skewed && fuller < longer.sqrt() { fuller.max(1.0) } else { longer };
            // A thin sample misses short ticks, and rare values: a shorter span has shown both.
            let mean = match span > self.whole {
                true if mean - 2.0 * error <= last.1 => last.1,
                true => mean.min(last.1 * growth),
                false => mean.max(1.0),
            };
            (last, most_company) = ((span as f64, mean), company.max(most_company));
            points.push(last);
        }
        Ok(Recurrence { writes_per_tick: points })
    }

    /// Among `size` writes of one span in the middle of the run, or of each of several short ones.
    fn repeats(
        &self,
        span: u64,
        size: u64,
        values: impl Fn(&[u64]) -> Result<Vec<u64>, Diagnostic>,
    ) -> Result<Repeats, Diagnostic> {
        let firsts = match SHORT_SPANS / span {
            0 | 1 => vec![(self.writes - span) / 2],
            count => spread(self.stream, 0..self.writes - span + 1, count),
        };
        let each = firsts.iter().flat_map(|&first| spread(self.stream, first..first + span, size));
        let values = values(&each.collect::<Vec<_>>())?.into_iter().zip(0..);
        let ticking = values.filter(|(value, _)| !self.steady.contains_key(value));
        let counts = tally(ticking.map(|(value, at): (u64, u64)| (value, at / size.min(span))));
        Ok(Repeats::of(counts.into_values(), span, size))
    }
}

pub(super) fn tally<T: Hash + Eq>(values: impl IntoIterator<Item = T>) -> HashMap<T, u32> {
    let values = values.into_iter();
    let mut counts = HashMap::default();
    counts.reserve(values.size_hint().1.unwrap_or(0));
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

struct Repeats {
    /// The pilot's part of the span.
    share: f64,
    writes: f64,
    values: f64,
    /// The values that it saw once, and twice.
    once: f64,
    twice: f64,
    /// Ordered pairs of writes to one value.
    pairs: f64,
}

impl Repeats {
    /// From how often a pilot of up to `size` of `span` writes saw each value.
    fn of(counts: impl Iterator<Item = u32>, span: u64, size: u64) -> Self {
        let share = size.min(span) as f64 / span as f64;
        let mut repeats =
            Self { share, writes: 0.0, values: 0.0, once: 0.0, twice: 0.0, pairs: 0.0 };
        for count in counts {
            repeats.writes += f64::from(count);
            repeats.values += 1.0;
            repeats.pairs += f64::from(count) * f64::from(count - 1);
            repeats.once += f64::from(count == 1);
            repeats.twice += f64::from(count == 2);
        }
        repeats
    }

    /// How many writes of the span go to the value of an average write.
    fn company(&self) -> f64 {
        1.0 + self.pairs / (self.writes * self.share).max(f64::MIN_POSITIVE)
    }

    /// Whether a larger pilot would see enough pairs to matter, where this one has too few.
    fn needs_more(&self) -> bool {
        let repeating = 2.0 * self.twice.max(1.0) / (self.writes * self.share);
        self.share < 1.0 && self.twice < GOOD_PAIRS.min(self.once / 2.0) && repeating > NOTICEABLE
    }

    /// The mean number of writes to a value, and its standard error. The values that the pilot
    /// missed follow from those that it saw once and twice (Chao's estimator).
    fn writes_per_value(&self) -> (f64, f64) {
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
