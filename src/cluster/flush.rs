//! When memstores are flushed: by size, by age and under global pressure (MemStoreFlusher).

use rand::RngExt;

use super::clock::{Task, next_tick};
use super::region::{Flush, Memstore};
use super::rows::{Context, RowStore};
use super::store::StoreFile;
use super::{
    Clock, Cluster, EventKind, FlushCause, Region, RegionId, RegionState, ServerId, Table,
};
use crate::base::units::{MINUTE, Micros, SECOND};

/// A periodic flush waits at random up to this long, so that regions do not flush together.
const PERIODIC_FLUSH_DELAY: Micros = 5 * MINUTE;
const SEQUENCE_IDS_PER_FLUSH: f64 = 3.0;

impl<R: RowStore> Region<R> {
    /// Empties the memstore into a snapshot for each store, and returns their length.
    pub(super) fn take_snapshot(&mut self, table: &Table<R>, clock: Clock) -> u64 {
        let empty =
            Memstore { since: clock.position, since_ms: clock.now_ms(), ..Memstore::default() };
        let memstore = std::mem::replace(&mut self.memstore, empty);
        let (mut length, sequence_id) = (0, self.sequence_id as u64);
        for (family, store) in self.stores.iter_mut().enumerate() {
            let context = Context { sequence_id, ..table.context(family, clock, false) };
            if let Some(written) = store.rows.flush(&memstore, &context) {
                length += written.length;
                store.snapshot = Some(StoreFile::new(written, clock.now));
            }
        }
        self.snapshot_heap = memstore.heap;
        self.sequence_id += SEQUENCE_IDS_PER_FLUSH;
        length
    }

    /// Adds the snapshots to the stores' files, and returns their length and the heap freed.
    pub(super) fn commit_snapshot(&mut self) -> (u64, f64) {
        let mut length = 0;
        for store in &mut self.stores {
            if let Some(file) = store.snapshot.take() {
                length += file.length;
                store.files.push(file);
            }
        }
        (length, std::mem::take(&mut self.snapshot_heap))
    }
}

impl<R: RowStore> Cluster<R> {
    /// Sets the memstore heap at which the region asks for a flush or, having asked, blocks.
    pub(super) fn set_heap_limit(&mut self, id: RegionId) {
        let region = &self.regions[id];
        let limit = match (region.flush, region.state) {
            (Flush::Idle, RegionState::Open) => self.tables[region.table].config.flush_size as f64,
            _ => self.blocking_heap(id),
        };
        self.regions[id].heap_limit = limit - region.fixed_heap();
        self.watch(id);
    }

    pub(super) fn on_heap_limit(&mut self, id: RegionId) {
        if self.regions[id].flush == Flush::Idle && self.is_open(id) {
            return self.request_flush(id, FlushCause::Size);
        }
        let region = &mut self.regions[id];
        region.heap_limit = f64::MAX;
        let (server, heap) = (region.server, region.memstore_heap() as u64);
        self.record(EventKind::Blocked { region: id, server, heap });
        self.mark_troubled(id);
    }

    /// Schedules the flush by age of a memstore whose first edit comes at `first_edit`.
    pub(super) fn start_ageing(&mut self, id: RegionId, first_edit: Micros) {
        let region = &mut self.regions[id];
        let config = &self.tables[region.table].config;
        if config.flush_interval == 0 || first_edit > Micros::MAX / 2 {
            region.memstore.aged_at = Some(Micros::MAX);
            return;
        }
        let noticed = next_tick(first_edit + config.flush_interval, config.wake_frequency);
        let due = noticed + self.rng.random_range(0..PERIODIC_FLUSH_DELAY);
        region.memstore.aged_at = Some(due);
        if region.age_timer.is_none_or(|timer| due < timer) {
            region.age_timer = Some(due);
            self.at(due, Task::CheckAge(id as u32));
        }
    }

    /// A region has one timer, which is put off if a flush has come in between.
    pub(super) fn check_age(&mut self, id: RegionId) {
        let (region, now) = (&mut self.regions[id], self.clock.now);
        if region.age_timer.take_if(|timer| *timer <= now).is_none() {
            return;
        }
        match region.memstore.aged_at {
            Some(due) if due <= now => self.request_flush(id, FlushCause::Age),
            None | Some(Micros::MAX) => {}
            Some(due) => {
                region.age_timer = Some(due);
                self.at(due, Task::CheckAge(id as u32));
            }
        }
    }

    fn request_flush(&mut self, id: RegionId, cause: FlushCause) {
        if self.regions[id].flush != Flush::Idle || !self.is_open(id) {
            return;
        }
        self.settle(id);
        if self.has_too_many_files(id) {
            if !self.request_split(id) {
                self.request_compactions(id);
            }
            if !self.is_open(id) {
                return;
            }
            if self.spec.capacity.is_some() {
                self.regions[id].flush = Flush::Postponed(cause, self.clock.now);
                self.set_heap_limit(id);
                return self.retry_flush(id);
            }
        }
        self.queue_flush(id, cause);
    }

    pub(super) fn has_too_many_files(&self, region: RegionId) -> bool {
        let table = &self.tables[self.regions[region].table];
        self.regions[region].most_files() > table.config.blocking_store_files
            && table.descriptor.compaction_enabled
    }

    pub(super) fn retry_flush(&mut self, id: RegionId) {
        let Flush::Postponed(cause, since) = self.regions[id].flush else { return };
        let patience = self.tables[self.regions[id].table].config.blocking_wait_time;
        self.settle(id);
        if self.has_too_many_files(id) && self.clock.now - since < patience {
            self.after((patience / 100).max(1), Task::RetryFlush(id as u32));
        } else {
            self.queue_flush(id, cause);
        }
    }

    fn queue_flush(&mut self, id: RegionId, cause: FlushCause) {
        let server = &mut self.servers[self.regions[id].server];
        if server.flushes < self.spec.config.flusher_count {
            self.start_flush(id, cause);
        } else {
            server.flush_queue.push_back(id);
            self.regions[id].flush = Flush::Queued(cause);
            self.set_heap_limit(id);
        }
    }

    /// Starts a flush unless one is under way or there is nothing to flush; returns when it ends.
    pub(super) fn start_flush(&mut self, id: RegionId, cause: FlushCause) -> Micros {
        self.settle(id);
        let (region, now) = (&mut self.regions[id], self.clock.now);
        if let Flush::Running { ends_at, .. } = region.flush {
            return ends_at;
        }
        if region.memstore.writes < 0.5 {
            (region.flush, region.memstore.aged_at) = (Flush::Idle, None);
            self.set_heap_limit(id);
            return now;
        }
        let length = region.take_snapshot(&self.tables[region.table], self.clock);
        let server = &mut self.servers[region.server];
        server.snapshot_heap += region.snapshot_heap;
        server.flushes += 1;
        let duration = self.spec.capacity.as_ref().map_or(0, |capacity| {
            (length as f64 * server.flushes as f64 / capacity.flush as f64 * SECOND as f64)
                as Micros
        });
        region.flush = Flush::Running { cause, ends_at: now + duration };
        if duration > 0 {
            self.set_heap_limit(id);
        }
        self.after(duration, Task::FinishFlush(id as u32));
        now + duration
    }

    pub(super) fn finish_flush(&mut self, id: RegionId) {
        let Flush::Running { cause, ends_at } = self.regions[id].flush else { return };
        if ends_at > self.clock.now {
            return;
        }
        let server = self.regions[id].server;
        self.end_flush(id);
        // A flush that finds a split point asks for no compaction, even if the split is refused.
        if matches!(cause, FlushCause::Size | FlushCause::Age | FlushCause::Memory) {
            match self.check_split(id) {
                Some(split) => _ = self.submit_split(id, split),
                None => self.request_compactions(id),
            }
        }
        self.resume_flushes(server);
    }

    /// Commits the flush under way, or forgets one that has not started.
    pub(super) fn end_flush(&mut self, id: RegionId) {
        self.settle(id);
        let region = &mut self.regions[id];
        if let Flush::Running { cause, .. } = std::mem::replace(&mut region.flush, Flush::Idle) {
            let ((length, heap), server) = (region.commit_snapshot(), region.server);
            let host = &mut self.servers[server];
            host.memstore_heap -= heap;
            host.snapshot_heap -= heap;
            host.flushes -= 1;
            self.record(EventKind::Flushed {
                region: id,
                server,
                cause,
                heap: heap as u64,
                length,
            });
        }
        self.set_heap_limit(id);
    }

    /// Gives a server's free flushers their next regions.
    pub(super) fn resume_flushes(&mut self, server: ServerId) {
        self.relieve_memory(server);
        while self.servers[server].flushes < self.spec.config.flusher_count
            && let Some(region) = self.servers[server].flush_queue.pop_front()
        {
            if let Flush::Queued(cause) = self.regions[region].flush {
                self.start_flush(region, cause);
            }
        }
    }

    /// Flushes a large memstore if the server's together are past their lower limit. The end of
    /// that flush asks again.
    #[inline]
    pub(super) fn relieve_memory(&mut self, id: ServerId) {
        let server = &self.servers[id];
        if server.memstore_heap - server.snapshot_heap >= self.global_low
            && server.flushes < self.spec.config.flusher_count
            && let Some(victim) = self.choose_victim(id)
        {
            self.start_flush(victim, FlushCause::Memory);
        }
    }
}
