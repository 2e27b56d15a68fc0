//! The first bytes of a rowkey as two integers, which compare far faster than slices.

/// Up to [`Head::BYTES`] bytes padded with zeros, then the length. Heads sort as their rows do,
/// except that long rows with the same first bytes tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Head {
    pub(super) high: u128,
    pub(super) low: u64,
}

impl Head {
    pub(super) const BYTES: usize = 23;

    #[inline]
    pub fn of(row: &[u8]) -> Self {
        let length = row.len().min(Self::BYTES + 1) as u64;
        let low = row.get(16..).map_or(0, word) & !0xFF | length;
        let high = u128::from(word(row)) << 64 | u128::from(row.get(8..).map_or(0, word));
        Self { high, low }
    }

    /// Whether the row has more bytes than the head holds.
    #[inline]
    pub(super) fn is_partial(self) -> bool {
        usize::from(self.low as u8) > Self::BYTES
    }

    /// How many of the row's bytes it holds.
    pub(super) fn len(self) -> usize {
        usize::from(self.low as u8).min(Self::BYTES)
    }

    /// Puts the bytes that it holds in `row`, in place of what was there.
    pub(super) fn copy_to(self, row: &mut Vec<u8>) {
        row.clear();
        row.reserve(Self::BYTES + 1);
        row.extend(self.high.to_be_bytes().into_iter().chain(self.low.to_be_bytes()));
        row.truncate(self.len());
    }
}

/// The first eight bytes, big-endian and padded with zeros.
#[inline]
fn word(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&chunk) => u64::from_be_bytes(chunk),
        None => bytes.iter().zip((0..8).rev()).fold(0, |w, (&b, at)| w | u64::from(b) << (8 * at)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heads_sort_as_their_rows() {
        let tails: [&[u8]; 5] = [b"", b"\0", b"\0\0", b"\x01", b"\xFF"];
        let rows = (0..22).flat_map(|n| tails.map(|tail| [&vec![b'k'; n], tail].concat()));
        let rows: Vec<Vec<u8>> = rows.collect();
        for a in &rows {
            let mut copy = vec![7];
            Head::of(a).copy_to(&mut copy);
            assert_eq!(&copy, a);
            for b in &rows {
                assert_eq!(Head::of(a).cmp(&Head::of(b)), a.cmp(b), "{a:?} {b:?}");
            }
        }
    }
}
