//! Randomness that is the same on every machine.

use rand::SeedableRng;

/// The generator for a sequence of draws; `rand`'s default ones may change between releases.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A generator for one purpose, so that a draw for one never shifts another's.
pub fn stream(seed: u64, purpose: &str) -> Rng {
    Rng::seed_from_u64(stream_id(seed, purpose))
}

/// Names a stream for [`draw`].
pub fn stream_id(seed: u64, purpose: &str) -> u64 {
    purpose.bytes().fold(draw(seed, 0), |id, byte| draw(id, byte.into()))
}

/// The `index`th output of SplitMix64 started at `stream`: any draw, without those before it.
#[inline]
pub fn draw(stream: u64, index: u64) -> u64 {
    let z = stream.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// A draw as a number in `0..bound`.
#[inline]
pub fn below(draw: u64, bound: u64) -> u64 {
    ((u128::from(draw) * u128::from(bound)) >> 64) as u64
}

/// A draw as a fraction in `[0, 1)`.
#[inline]
pub fn fraction(draw: u64) -> f64 {
    (draw >> 11) as f64 / (1u64 << 53) as f64
}

/// `count` rising indexes of `range` (all of them, if it has no more), one from each equal part.
/// The jitter keeps a sample from falling in step with a key such as `seq() % 16`.
pub fn spread(stream: u64, range: std::ops::Range<u64>, count: u64) -> Vec<u64> {
    let length = range.end - range.start;
    let count = count.min(length);
    let (whole, rest) = (length / count.max(1), length % count.max(1));
    let (mut first, mut owed) = (range.start, 0);
    let next = |_| {
        owed += rest;
        let size = whole + u64::from(owed >= count);
        owed -= (size - whole) * count;
        first += size;
        first - size + below(draw(stream, first - size), size)
    };
    (0..count).map(next).collect()
}
