//! Ten thousand regions do not fit in the cache, so the next one is fetched while this one is used.

use super::rows::RowStore;
use super::{Cluster, RegionId};

const CACHE_LINE: usize = 64;

#[inline]
fn prefetch<T>(items: &[T]) {
    for offset in (0..size_of_val(items)).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<T, 0>(items.as_ptr().wrapping_byte_add(offset));
    }
}

impl<R: RowStore> Cluster<R> {
    /// Fetches `later` itself, and the files of `next`, which has been fetched so before.
    #[inline]
    pub(super) fn prefetch_ahead(&self, next: RegionId, later: RegionId) {
        prefetch(&self.regions[later..=later]);
        self.regions[next].stores.iter().for_each(|store| prefetch(&store.files));
    }

    /// Calls `visit` for each of `regions` in turn.
    #[inline]
    pub(super) fn visit(
        &mut self,
        regions: &[RegionId],
        mut visit: impl FnMut(&mut Self, RegionId),
    ) {
        for (at, &region) in regions.iter().enumerate() {
            if let [_, next, _, later, ..] = regions[at..] {
                self.prefetch_ahead(next, later);
            }
            visit(self, region);
        }
    }
}
