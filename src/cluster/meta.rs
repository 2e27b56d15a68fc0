//! One table's part of `hbase:meta`: which region starts where.

use std::ops::Range;

use super::{Head, RegionId};
use crate::key::KeyRange;

/// The regions of a table in key order. The first starts at the empty key.
#[derive(Default)]
pub struct Meta {
    /// The first 16 bytes of each start key, which settle nearly every lookup.
    prefixes: Vec<u128>,
    starts: Vec<Vec<u8>>,
    regions: Vec<RegionId>,
}

impl Meta {
    pub fn regions(&self) -> &[RegionId] {
        &self.regions
    }

    /// The region that holds `row`.
    pub fn locate(&self, row: &[u8]) -> RegionId {
        self.route(Head::of(row), || row)
    }

    /// As [`Meta::locate`], for a caller that has the row's head, which is nearly always enough.
    #[inline]
    pub fn route<'a>(&self, head: Head, row: impl FnOnce() -> &'a [u8]) -> RegionId {
        self.regions[self.position(head, row)]
    }

    /// The regions that a scan of `range` visits.
    pub fn overlapping(&self, range: &KeyRange) -> &[RegionId] {
        let first = self.position(Head::of(&range.start), || &range.start);
        let after = self.starts.partition_point(|start| range.ends_after(start));
        &self.regions[first..after.max(first)]
    }

    /// The place in key order of the region that holds `row`.
    #[inline]
    pub(super) fn position<'a>(&self, head: Head, row: impl FnOnce() -> &'a [u8]) -> usize {
        let last = self.prefixes.partition_point(|&prefix| prefix <= head.high) - 1;
        self.settle_tie(last, head, row)
    }

    /// Tells `each` the place in key order for each of many rows. The searches go in step, so that
    /// none waits for another's memory, which is several times faster than one after another.
    #[inline]
    pub fn positions<'a>(
        &self,
        heads: &[Head],
        row: impl Fn(usize) -> &'a [u8],
        mut each: impl FnMut(usize, usize),
    ) {
        const LANES: usize = 32;
        for (first, heads) in (0..).step_by(LANES).zip(heads.chunks(LANES)) {
            let (mut lasts, mut size) = ([0; LANES], self.prefixes.len());
            while size > 1 {
                let half = size / 2;
                for (last, head) in lasts.iter_mut().zip(heads) {
                    let is_past = self.prefixes[*last + half] <= head.high;
                    // Written as `+= select(half, 0)`, this compiles to a branch and takes five times as long.
                    *last = std::hint::select_unpredictable(is_past, *last + half, *last);
                }
                size -= half;
            }
            for (at, (&last, &head)) in (first..).zip(lasts.iter().zip(heads)) {
                each(at, self.settle_tie(last, head, || row(at)));
            }
        }
    }

    /// `last` is the last region whose start's first bytes are not past the row's.
    #[inline]
    fn settle_tie<'a>(&self, last: usize, head: Head, row: impl FnOnce() -> &'a [u8]) -> usize {
        if self.prefixes[last] != head.high {
            return last;
        }
        let row = row();
        self.starts[..=last].partition_point(|start| start.as_slice() <= row) - 1
    }

    pub(super) fn replace(&mut self, positions: Range<usize>, regions: &[(Vec<u8>, RegionId)]) {
        self.prefixes
            .splice(positions.clone(), regions.iter().map(|(start, _)| Head::of(start).high));
        self.starts.splice(positions.clone(), regions.iter().map(|(start, _)| start.clone()));
        self.regions.splice(positions, regions.iter().map(|&(_, region)| region));
    }
}
