//! Where values come from: the record's index, the clock and chance.

use std::sync::Arc;

use super::format::write_hex;
use super::tree::INT_BYTES;
use super::vector::Vector;
use super::{Clock, Depends, Type, Value, Zipf};
use crate::base::random::{below, draw, fraction, stream_id};

/// A call of each source, as the manual shows it.
pub const SOURCES: [&str; 13] = [
    "seq(start, step)",
    "now_ms()",
    "now_s()",
    "uniform(n)",
    "zipf(n, theta)",
    "hotspot(n, hot_count, share)",
    "pick('a', 'b')",
    "weighted('a', 0.4, 'b', 0.6)",
    "digits(n)",
    "alnum(n)",
    "uuid()",
    "uuid7()",
    "snowflake(workers)",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Seq {
        start: i64,
        step: i64,
    },
    NowMs,
    NowS,
    /// The workers take records in turn.
    Snowflake {
        workers: u64,
    },
    /// Sources with the same `stream` make the same draws.
    Random {
        stream: Arc<str>,
        distribution: Distribution,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Distribution {
    Uniform(u64),
    Zipf(Zipf),
    /// `share` of the draws are among the first `hot` of `items`.
    Hotspot {
        items: u64,
        hot: u64,
        share: f64,
    },
    /// `pick` and `weighted`.
    Choice(Choice),
    Digits(usize),
    Alnum(usize),
    Uuid,
    Uuid7,
}

/// Distinct values of one type, with their shares of 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub values: Vec<Value>,
    pub shares: Vec<f64>,
    /// Where each value's share ends, but for the last.
    edges: Vec<f64>,
}

impl Choice {
    /// At least one weight must be above 0.
    pub(super) fn new(weighted: Vec<(Value, f64)>) -> Self {
        let total: f64 = weighted.iter().map(|(_, weight)| weight).sum();
        let (mut values, mut shares) = (Vec::new(), Vec::new());
        for (value, weight) in weighted.into_iter().filter(|(_, weight)| *weight > 0.0) {
            if let Some(known) = values.iter().position(|known| *known == value) {
                shares[known] += weight / total;
            } else {
                values.push(value);
                shares.push(weight / total);
            }
        }
        let running = |sum: &mut f64, share: &f64| {
            *sum += share;
            Some(*sum)
        };
        let edges = shares[..shares.len() - 1].iter().scan(0.0, running).collect();
        Self { values, shares, edges }
    }

    fn position(&self, bits: u64) -> usize {
        self.edges.partition_point(|&edge| edge <= fraction(bits))
    }
}

/// Some of the [`super::Records`].
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a> {
    pub draws: &'a [u64],
    pub seqs: &'a [u64],
    pub now_ms: &'a [i64],
}

impl Source {
    pub(super) fn result(&self) -> (Type, usize) {
        let Self::Random { distribution, .. } = self else { return (Type::Int, INT_BYTES) };
        match distribution {
            Distribution::Choice(Choice { values, .. }) => {
                (values[0].ty(), values.iter().map(|value| value.bytes().len()).max().unwrap_or(0))
            }
            Distribution::Digits(length) | Distribution::Alnum(length) => (Type::Text, *length),
            Distribution::Uuid | Distribution::Uuid7 => (Type::Text, 36),
            _ => (Type::Int, INT_BYTES),
        }
    }

    pub fn depends(&self) -> Depends {
        let (random, seq, time) = match self {
            Self::Seq { .. } => (false, true, false),
            Self::NowMs | Self::NowS => (false, false, true),
            Self::Snowflake { .. } => (false, true, true),
            Self::Random { distribution, .. } => {
                (true, false, *distribution == Distribution::Uuid7)
            }
        };
        Depends { random, seq, time, file: false }
    }

    pub(super) fn fill(&self, chunk: Chunk, seed: u64, clock: Option<&Clock>, out: &mut Vector) {
        match self {
            Self::Seq { start, step } => out.ints.extend(
                chunk.seqs.iter().map(|&seq| start.wrapping_add(step.wrapping_mul(seq as i64))),
            ),
            Self::NowMs => out.ints.extend(chunk.now_ms),
            Self::NowS => out.ints.extend(chunk.now_ms.iter().map(|ms| ms.div_euclid(1000))),
            Self::Snowflake { workers } => snowflakes(*workers, chunk, clock, &mut out.ints),
            Self::Random { stream, distribution } => {
                distribution.fill(stream_id(seed, stream), chunk, out);
            }
        }
    }
}

impl Distribution {
    fn fill(&self, stream: u64, chunk: Chunk, out: &mut Vector) {
        const ALNUM: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
        let draws = chunk.draws.iter().map(|&index| draw(stream, index));
        let mut spell = |alphabet: &[u8], length: usize| {
            for bits in draws.clone() {
                let letter = |place| below(draw(bits, place as u64), alphabet.len() as u64);
                let letters = (0..length).map(|place| alphabet[letter(place) as usize]);
                out.strings.push_with(|text| text.extend(letters));
            }
        };
        match *self {
            Self::Digits(length) => spell(&ALNUM[..10], length),
            Self::Alnum(length) => spell(ALNUM, length),
            Self::Uniform(items) => out.ints.extend(draws.map(|bits| below(bits, items) as i64)),
            Self::Zipf(ref zipf) => {
                out.ints.extend(draws.map(|bits| zipf.rank(fraction(bits)) as i64));
            }
            Self::Hotspot { items, hot, share } => out.ints.extend(draws.map(|bits| {
                let (first, count) =
                    if fraction(bits) < share { (0, hot) } else { (hot, items - hot) };
                (first + below(draw(bits, 0), count)) as i64
            })),
            Self::Choice(ref choice) => {
                draws.for_each(|bits| out.push(&choice.values[choice.position(bits)]));
            }
            Self::Uuid => draws.for_each(|bits| {
                out.strings.push_with(|text| write_uuid(text, draw(bits, 1) >> 16, 4, bits));
            }),
            Self::Uuid7 => draws.zip(chunk.now_ms).for_each(|(bits, &ms)| {
                out.strings.push_with(|text| write_uuid(text, ms as u64, 7, bits));
            }),
        }
    }

    /// The probability of the value that the draw `bits` gives.
    pub(super) fn chance(&self, bits: u64) -> f64 {
        match *self {
            Self::Uniform(items) => 1.0 / items as f64,
            Self::Zipf(ref zipf) => zipf.chance(zipf.rank(fraction(bits))),
            Self::Hotspot { hot, share, .. } if fraction(bits) < share => share / hot as f64,
            Self::Hotspot { items, hot, share } => (1.0 - share) / (items - hot) as f64,
            Self::Choice(ref choice) => choice.shares[choice.position(bits)],
            Self::Digits(length) => libm::pow(10.0, -(length as f64)),
            Self::Alnum(length) => libm::pow(62.0, -(length as f64)),
            Self::Uuid => libm::exp2(-122.0),
            Self::Uuid7 => libm::exp2(-74.0),
        }
    }
}

/// RFC 9562: 48 bits of `lead`, the version, 12 random bits, the variant, 62 random bits.
fn write_uuid(out: &mut Vec<u8>, lead: u64, version: u64, bits: u64) {
    let groups = [
        (lead >> 16 & 0xFFFF_FFFF, 8),
        (lead & 0xFFFF, 4),
        (version << 12 | draw(bits, 0) & 0xFFF, 4),
        (0x8000 | bits >> 50, 4),
        (bits & 0xFFFF_FFFF_FFFF, 12),
    ];
    for (group, digits) in groups {
        write_hex(out, group, digits, false);
        out.push(b'-');
    }
    out.pop();
}

/// Twitter's layout: 41 bits of time, 10 of worker, and 12 that count the worker's ids in that
/// millisecond. With no clock to say where a millisecond starts, the count never restarts.
fn snowflakes(workers: u64, chunk: Chunk, clock: Option<&Clock>, out: &mut Vec<i64>) {
    const EPOCH_MS: i64 = 1_288_834_974_657;
    let mut previous: Option<(i64, u64)> = None;
    out.extend(chunk.seqs.iter().zip(chunk.now_ms).map(|(&seq, &now_ms)| {
        let first = clock.map_or(0, |clock| {
            let due = clock(seq);
            let known = previous.filter(|&(ms, first)| ms == due && first <= seq);
            let first = known.map_or_else(|| first_due_with(seq, clock), |(_, first)| first);
            previous.insert((due, first)).1
        });
        let low = (seq % workers) << 12 | ((seq - first) / workers) & 0xFFF;
        now_ms.wrapping_sub(EPOCH_MS) << 22 | low as i64
    }));
}

/// The first record that is due in the same millisecond as `seq`.
fn first_due_with(seq: u64, clock: &Clock) -> u64 {
    let due = clock(seq);
    let reaches = |back: u64| seq.checked_sub(back).is_some_and(|other| clock(other) == due);
    let bits = (0..64).find(|bit| !reaches(1 << bit)).unwrap_or(64);
    let widen = |back: u64, bit: u32| if reaches(back | 1 << bit) { back | 1 << bit } else { back };
    seq - (0..bits).rev().fold(0, widen)
}
