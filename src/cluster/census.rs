//! Counting what the regions hold.

use super::rows::{Census, Exact, RowStore};
use super::{Cluster, RegionId, RegionState, TableId};
use crate::base::parallel;
use crate::key::KeyRange;

impl<R: RowStore> Cluster<R> {
    /// Ends a run with a flush of every region that is not counted and sets off nothing, and then
    /// counts the first family of each of [`Cluster::current_regions`].
    pub fn flush_and_count(&mut self, threads: usize) -> Vec<Census> {
        let current: Vec<RegionId> = self.current_regions().collect();
        current.iter().for_each(|&region| self.end_flush(region));
        self.servers.iter_mut().for_each(|server| server.memstore_heap = 0.0);
        let (tables, clock) = (&self.tables, self.clock);
        let regions =
            self.regions.iter_mut().enumerate().filter(|it| it.1.state != RegionState::Gone);
        let counts = parallel::map(threads, regions.collect(), |(id, region)| {
            let table = &tables[region.table];
            region.take_snapshot(table, clock);
            region.commit_snapshot();
            let store = &region.stores[0];
            (id, store.rows.census(&store.file_rows(), &table.context(0, clock, true)))
        });
        current.iter().map(|id| counts[counts.partition_point(|it| it.0 < *id)].1).collect()
    }

    /// How many rows of a table's first family lie in `range`; in sampled mode, as estimated from
    /// what has been flushed.
    pub fn rows_in(&self, table: TableId, range: &KeyRange) -> f64 {
        let context = self.tables[table].context(0, self.clock, true);
        let regions = self.tables[table].meta.overlapping(range).iter();
        let stores = regions.map(|&region| &self.regions[region].stores[0]);
        stores.map(|store| store.rows.rows_in(&store.file_rows(), range, &context)).sum()
    }
}

impl Cluster<Exact> {
    /// Counts what one store has been sent with a timestamp from `since_ms` on, flushed or not.
    pub fn count_since(&self, region: RegionId, family: usize, since_ms: i64) -> Census {
        let region = &self.regions[region];
        let (store, table) = (&region.stores[family], &self.tables[region.table]);
        store.rows.census_since(
            &store.file_rows(),
            since_ms,
            &table.context(family, self.clock, true),
        )
    }
}
