//! A write reaching a region: whether it is taken, and what it sets off.

use super::hfile::{heap_size, vlong_size};
use super::rows::{Exact, NewCell, RowStore};
use super::{Cluster, Head, RegionId, RegionState};

/// Why a region does not take a write now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refusal {
    /// The server's memstores are at their upper limit: the call waits, with no error.
    Held,
    /// The client asked the wrong server, and has now learnt the right one.
    Moved,
    /// RegionTooBusyException.
    TooBusy,
    /// NotServingRegionException, or no answer at all.
    NotServing,
}

impl<R: RowStore> Cluster<R> {
    /// What a client that tries the region now would be told. Always `None` without a capacity.
    #[inline]
    pub fn refusal(&self, id: RegionId) -> Option<Refusal> {
        let region = &self.regions[id];
        match region.state {
            RegionState::Open | RegionState::Closing => {}
            _ => return Some(Refusal::NotServing),
        }
        if region.is_stale {
            Some(Refusal::Moved)
        } else if region.memstore_heap() > self.blocking_heap(id) {
            Some(Refusal::TooBusy)
        } else {
            (self.servers[region.server].memstore_heap >= self.global_high).then_some(Refusal::Held)
        }
    }

    /// A client that has been refused looks the region up again.
    pub fn relocate(&mut self, region: RegionId) {
        self.regions[region].is_stale = false;
    }

    #[inline]
    pub(super) fn blocking_heap(&self, region: RegionId) -> f64 {
        let config = &self.tables[self.regions[region].table].config;
        config.flush_size as f64 * config.block_multiplier as f64
    }
}

impl Cluster<Exact> {
    /// Applies one put or delete to the region that holds `row`, whose head is given.
    /// No cell may be longer than [`NewCell::MAX_LENGTH`].
    #[inline(always)]
    pub fn mutate<'a>(
        &mut self,
        id: RegionId,
        head: Head,
        row: &[u8],
        cells: impl IntoIterator<Item = NewCell<'a>>,
    ) {
        let region = &mut self.regions[id];
        let table = &mut self.tables[region.table];
        region.sequence_id += 1.0;
        let sequence_bytes = vlong_size(region.sequence_id as i64 as u64);
        let (mut data, mut heap) = (0, 0);
        for cell in cells {
            let length = cell.length(row, table.descriptor.families[cell.family].name.len());
            let stored = table.shared.add(head, row, &cell, length, sequence_bytes);
            region.stores[cell.family].rows.memstore.push(stored);
            data += length as i64;
            heap += heap_size(length) as i64;
        }
        region.writes += 1.0;
        region.memstore.writes += 1.0;
        region.memstore.data += data as f64;
        region.memstore.heap += heap as f64;
        let server = &mut self.servers[region.server];
        server.writes += 1.0;
        server.memstore_heap += heap as f64;

        let is_first = region.memstore.aged_at.is_none();
        let is_full = region.memstore.heap > region.heap_limit;
        let is_pressed = server.memstore_heap - server.snapshot_heap >= self.global_low;
        if is_first | is_full | is_pressed {
            self.after_mutation(id, is_first, is_full);
        }
    }

    #[cold]
    fn after_mutation(&mut self, region: RegionId, is_first: bool, is_full: bool) {
        if is_first {
            self.start_ageing(region, self.clock.now);
        }
        if is_full {
            self.on_heap_limit(region);
        }
        self.relieve_memory(self.regions[region].server);
    }
}
