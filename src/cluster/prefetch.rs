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
    #[inline]
    pub(super) fn prefetch_region(&self, region: RegionId) {
        prefetch(&self.regions[region..=region]);
    }

    /// For a region that has itself been fetched.
    #[inline]
    pub(super) fn prefetch_files(&self, region: RegionId) {
        self.regions[region].stores.iter().for_each(|store| prefetch(&store.files));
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
                self.prefetch_region(later);
                self.prefetch_files(next);
            }
            visit(self, region);
        }
    }
}
