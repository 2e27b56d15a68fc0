//! When stores are compacted, and how long it takes (CompactSplit, CompactionChecker).

use std::ops::Range;

use super::clock::{Task, next_tick};
use super::rows::RowStore;
use super::store::StoreFile;
use super::{Cluster, CompactionCause, EventKind, RegionId, ServerId, exploring};
use crate::base::random::{draw, fraction};
use crate::base::units::{DAY, MINUTE, Micros, SECOND};

/// A compaction of all files resets the sequence ids of those older than this.
const KEEP_SEQUENCE_IDS: Micros = 5 * DAY;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Request {
    region: RegionId,
    family: usize,
    /// An administrator's major compaction, which takes every file.
    is_forced: bool,
    /// It was found too big for the small pool.
    is_large: bool,
}

pub(super) struct Job {
    request: Request,
    cause: CompactionCause,
}

impl<R: RowStore> Cluster<R> {
    /// Asks for a compaction of each store that has enough files, or a reference.
    pub(super) fn request_compactions(&mut self, region: RegionId) {
        for family in 0..self.regions[region].stores.len() {
            if self.is_open(region) && self.needs_compaction(region, family) {
                self.request_compaction(region, family, false);
            }
        }
    }

    fn needs_compaction(&self, region: RegionId, family: usize) -> bool {
        let region = &self.regions[region];
        let idle = region.stores[family].files.iter().filter(|file| file.compaction.is_none());
        idle.clone().count() >= self.tables[region.table].config.compaction_min.max(2)
            || idle.clone().any(|file| file.is_reference)
    }

    pub(super) fn request_compaction(&mut self, region: RegionId, family: usize, is_forced: bool) {
        let (server, table) = (self.regions[region].server, self.regions[region].table);
        let request = Request { region, family, is_forced, is_large: false };
        let queue = &mut self.servers[server].compaction_queue;
        if self.tables[table].descriptor.compaction_enabled && !queue.contains(&request) {
            queue.push(request);
            self.resume_compactions(server);
        }
    }

    /// The CompactionChecker's round.
    pub(super) fn check_compactions(&mut self) {
        self.visit(&self.current_regions().collect::<Vec<_>>(), |cluster, region| {
            for family in 0..cluster.regions[region].stores.len() {
                if cluster.is_open(region)
                    && (cluster.needs_compaction(region, family)
                        || cluster.is_major_due(region, family))
                {
                    cluster.request_compaction(region, family, false);
                }
            }
        });
    }

    fn is_major_due(&self, id: RegionId, family: usize) -> bool {
        let region = &self.regions[id];
        let (table, files) = (&self.tables[region.table], &region.stores[family].files);
        let Some(oldest) = files.iter().map(|file| file.written_at).min() else { return false };
        // HBase seeds the jitter from a file's name, so it holds until that file is compacted.
        let jitter = 1.0 - 2.0 * fraction(draw(id as u64, oldest as u64));
        let period = table.config.major_compaction_period as f64;
        let age = (self.clock.now - oldest) as f64;
        period > 0.0
            && age > period * (1.0 + jitter * table.config.major_compaction_jitter)
            && (files.len() > 1
                || Some(files[0].oldest_ms) < table.retention(family, self.clock).expiry_ms)
    }

    /// Gives a server's free threads the stores with the most files.
    pub(super) fn resume_compactions(&mut self, id: ServerId) {
        let large_threads = self.spec.config.large_compaction_threads;
        let threads = self.spec.config.small_compaction_threads + large_threads;
        while self.servers[id].compactions < threads {
            let server = &self.servers[id];
            let ready = server.compaction_queue.iter().enumerate().rev();
            let ready =
                ready.filter(|(_, it)| !it.is_large || server.large_compactions < large_threads);
            let files = |it: &Request| self.regions[it.region].stores[it.family].files.len();
            let Some((at, _)) = ready.max_by_key(|(_, it)| (it.is_forced, files(it))) else {
                return;
            };
            let request = self.servers[id].compaction_queue.remove(at);
            self.start_compaction(request);
        }
    }

    fn start_compaction(&mut self, mut request: Request) {
        self.drop_expired_files(request.region, request.family);
        let Some((run, cause)) = self.select(request) else { return };
        let number = self.take_number();
        let region = &mut self.regions[request.region];
        let (server, config) =
            (&mut self.servers[region.server], &self.tables[region.table].config);
        let files = &mut region.stores[request.family].files[run];
        request.is_large =
            files.iter().map(|file| file.length).sum::<u64>() > config.compaction_throttle;
        if request.is_large && server.large_compactions >= self.spec.config.large_compaction_threads
        {
            return server.compaction_queue.push(request);
        }
        server.compactions += 1;
        server.large_compactions += usize::from(request.is_large);
        files.iter_mut().for_each(|file| file.compaction = Some(number));
        let bytes = files.iter().map(StoreFile::bytes_held).sum();
        self.compactions.insert(number, Job { request, cause });
        let duration = self.compaction_time(request.region, bytes);
        self.after(duration, Task::FinishCompaction(number));
    }

    fn drop_expired_files(&mut self, id: RegionId, family: usize) {
        let region = &mut self.regions[id];
        let table = &self.tables[region.table];
        let retention = table.retention(family, self.clock);
        let Some(expiry) = retention.expiry_ms else { return };
        if retention.min_versions > 0 || !table.config.delete_expired_files {
            return;
        }
        let store = &mut region.stores[family];
        let all_but_newest = ..store.files.len().saturating_sub(1);
        let is_expired =
            |file: &mut StoreFile<R>| file.newest_ms < expiry && file.compaction.is_none();
        let (mut files, mut length) = (0, 0);
        for file in store.files.extract_if(all_but_newest, is_expired) {
            (files, length) = (files + 1, length + file.length);
            store.rows.discard(file.rows);
        }
        if files > 0 {
            let server = region.server;
            self.record(EventKind::Expired { region: id, server, files, length });
        }
    }

    fn select(&self, request: Request) -> Option<(Range<usize>, CompactionCause)> {
        let region = &self.regions[request.region];
        let (config, files) =
            (&self.tables[region.table].config, &region.stores[request.family].files);
        let busy = files.iter().filter(|file| file.compaction.is_some()).count();
        let mut first =
            files.iter().rposition(|file| file.compaction.is_some()).map_or(0, |at| at + 1);
        if request.is_forced {
            return (first < files.len()).then_some((first..files.len(), CompactionCause::Major));
        }
        let is_too_big =
            |file: &&StoreFile<R>| !file.is_reference && file.length > config.compaction_max_size;
        first += files[first..].iter().take_while(is_too_big).count();
        let candidates = &files[first..];
        let oldest = first..files.len().min(first + config.compaction_max);
        if candidates.iter().any(|file| file.is_reference) {
            return Some((oldest, CompactionCause::References));
        }
        if first == 0
            && files.len() < config.compaction_max
            && self.is_major_due(request.region, request.family)
        {
            return Some((oldest, CompactionCause::Major));
        }
        let is_stuck = files.len() - busy + busy.min(1) >= config.blocking_store_files;
        let run = exploring::select(candidates, |file| file.length, is_stuck, config)?;
        Some((first + run.start..first + run.end, CompactionCause::Minor))
    }

    /// At the pace of PressureAwareCompactionThroughputController, as it stands at the start.
    fn compaction_time(&mut self, id: RegionId, bytes: u64) -> Micros {
        let Some(disk_rate) = self.spec.capacity.as_ref().map(|it| it.flush as f64) else {
            return 0;
        };
        let files = self.most_files_beside(id);
        let (table, server) =
            (&self.tables[self.regions[id].table], &self.servers[self.regions[id].server]);
        let config = &table.config;
        let range = config.blocking_store_files.saturating_sub(config.compaction_min).max(1);
        let pressure = files.saturating_sub(config.compaction_min) as f64 / range as f64;
        let (lower, higher) =
            (config.throughput_lower_bound as f64, config.throughput_higher_bound as f64);
        let cell_bytes = bytes as f64 * table.compression;
        let throttled = match pressure <= 1.0 && cell_bytes >= lower {
            true => cell_bytes / (lower + (higher - lower) * pressure),
            false => 0.0,
        };
        let alone = throttled.max(bytes as f64 / disk_rate);
        (alone * server.compactions as f64 * SECOND as f64) as Micros
    }

    /// The most files in a store on the region's server. HBase looks once a minute; a look costs more
    /// here, so a server with many regions looks less often.
    fn most_files_beside(&mut self, id: RegionId) -> usize {
        let (server, now) = (&mut self.servers[self.regions[id].server], self.clock.now);
        if now >= server.most_files.1 {
            let files = server.regions.iter().map(|&it| self.regions[it].most_files()).max();
            let minutes = (server.regions.len() / 4).max(1) as Micros;
            server.most_files = (files.unwrap_or(0), now + minutes * MINUTE);
        }
        server.most_files.0.max(self.regions[id].most_files())
    }

    pub(super) fn finish_compaction(&mut self, number: u32) {
        let Some(Job { request, cause }) = self.release_compaction(number) else { return };
        let (region, now) = (&mut self.regions[request.region], self.clock.now);
        let (table, store) = (&self.tables[region.table], &mut region.stores[request.family]);
        let is_input = |file: &StoreFile<R>| file.compaction == Some(number);
        let first = store.files.iter().position(is_input).expect("a compaction has files");
        let files = store.files[first..].iter().take_while(|file| is_input(file)).count();
        let all_files = files == store.files.len();
        let is_aged = |file: &StoreFile<R>| all_files && now - file.written_at > KEEP_SEQUENCE_IDS;
        let aged = store.files.iter().rposition(is_aged).map_or(0, |at| at + 1);
        if cause == CompactionCause::References || store.files[first].is_reference {
            store.archived_at = next_tick(now, table.config.discharger_interval);
        }
        let inputs = store.files.drain(first..first + files).map(|file| file.rows);
        let written =
            store.rows.compact(inputs, aged, &table.context(request.family, self.clock, all_files));
        let (length, server) = (written.length, region.server);
        store.files.insert(first, StoreFile::new(written, now));
        let is_blocked = store.files.len() >= table.config.blocking_store_files;
        region.sequence_id += 1.0;
        self.record(EventKind::Compacted { region: request.region, server, cause, files, length });
        if is_blocked && files > 1 {
            self.request_compaction(request.region, request.family, false);
        } else {
            self.request_split(request.region);
        }
        self.resume_compactions(server);
    }

    fn release_compaction(&mut self, number: u32) -> Option<Job> {
        let job = self.compactions.remove(&number)?;
        let server = &mut self.servers[self.regions[job.request.region].server];
        server.compactions -= 1;
        server.large_compactions -= usize::from(job.request.is_large);
        Some(job)
    }

    /// Stops the compactions of a region that closes; their work is lost.
    pub(super) fn abort_compactions(&mut self, id: RegionId) {
        let region = &mut self.regions[id];
        self.servers[region.server].compaction_queue.retain(|request| request.region != id);
        let files = region.stores.iter_mut().flat_map(|store| &mut store.files);
        for number in files.filter_map(|file| file.compaction.take()).collect::<Vec<_>>() {
            self.release_compaction(number);
        }
    }
}
