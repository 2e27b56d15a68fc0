//! The cluster as a whole: its tables, regions and servers.

use std::collections::BTreeMap;

use rand::RngExt;

use super::balancing::Balancing;
use super::clock::Task;
use super::compaction::Job;
use super::deal::deal;
use super::inflow::Fills;
use super::procedure::Procedure;
use super::rows::RowStore;
use super::store::Store;
use super::timers::Timers;
use super::{Clock, ClusterSpec, EventKind, EventLog, Meta, Region, RegionId, RegionState};
use super::{Server, ServerId, ServerState, Table, TableDescriptor, TableId};
use crate::base::Fault;
use crate::base::random::{self, Rng};
use crate::key::KeyRange;

/// An HBase cluster on one thread. The same calls with the same seed give the same cluster.
pub struct Cluster<R: RowStore> {
    pub spec: ClusterSpec,
    pub clock: Clock,
    pub tables: Vec<Table<R>>,
    /// Every region that there has been, by [`RegionId`].
    pub regions: Vec<Region<R>>,
    pub servers: Vec<Server>,
    pub log: EventLog,
    pub balancer_enabled: bool,
    pub normalizer_enabled: bool,

    /// Rises whenever a row's region or server changes.
    pub(super) placement_version: u64,
    /// The heap of a server's memstores at which it starts flushing, and at which it holds writes.
    pub(super) global_low: f64,
    pub(super) global_high: f64,
    pub(super) rng: Rng,
    pub(super) timers: Timers,
    pub(super) fills: Fills,
    pub(super) compactions: BTreeMap<u32, Job>,
    pub(super) procedures: BTreeMap<u32, Procedure>,
    pub(super) balancing: Balancing,
    next_number: u32,
}

impl<R: RowStore> Cluster<R> {
    /// A cluster with no tables, whose clock starts at `start_ms` since 1970.
    pub fn new(spec: ClusterSpec, start_ms: i64, seed: u64) -> Self {
        let global_high = spec.heap as f64 * spec.config.global_memstore_size;
        let mut cluster = Self {
            clock: Clock { now: 0, start_ms, position: 0 },
            tables: Vec::new(),
            regions: Vec::new(),
            servers: (0..spec.servers).map(|_| Server::default()).collect(),
            log: EventLog::default(),
            balancer_enabled: true,
            normalizer_enabled: true,
            placement_version: 0,
            global_low: global_high * spec.config.global_memstore_lower_limit,
            global_high,
            rng: random::stream(seed, "cluster"),
            timers: Timers::default(),
            fills: Fills::default(),
            compactions: BTreeMap::new(),
            procedures: BTreeMap::new(),
            balancing: Balancing::default(),
            next_number: 0,
            spec,
        };
        for chore in [Task::CheckCompactions, Task::Normalize, Task::Balance] {
            cluster.repeat(chore);
        }
        cluster
    }

    /// Makes a table with a region for each of the sorted `split_keys` and one before them, dealt
    /// to the servers in turn.
    pub fn create_table(
        &mut self,
        descriptor: TableDescriptor,
        split_keys: &[Vec<u8>],
    ) -> Result<TableId, Fault> {
        self.check_new_table(&descriptor, split_keys)?;
        let (table, families) = (self.tables.len(), descriptor.families.len());
        let config = descriptor.config(&self.spec.config)?;
        let shared = R::Shared::default();
        self.tables.push(Table {
            descriptor,
            config,
            meta: Meta::default(),
            compression: 1.0,
            shared,
            is_enabled: true,
        });
        let bounds: Vec<&[u8]> = [&[][..]]
            .into_iter()
            .chain(split_keys.iter().map(Vec::as_slice))
            .chain([&[][..]])
            .collect();
        let mut entries = Vec::with_capacity(bounds.len());
        let turns = self.round_robin();
        let servers =
            deal(bounds.len() - 1, turns, self.spec.config.creation_threads, &mut self.rng);
        for (pair, server) in bounds.windows(2).zip(servers) {
            let stores = (0..families).map(|_| Store::new(R::default(), Vec::new())).collect();
            let region = self.add_region(table, KeyRange::new(pair[0], pair[1]), stores, &[]);
            entries.push((pair[0].to_vec(), region));
            self.open(region, server);
        }
        self.tables[table].meta.replace(0..0, &entries);
        Ok(table)
    }

    /// The servers that take regions.
    pub fn live_servers(&self) -> Vec<ServerId> {
        (0..self.servers.len()).filter(|&it| self.servers[it].state == ServerState::Live).collect()
    }

    /// The regions of every table, each table's in key order.
    pub fn current_regions(&self) -> impl Iterator<Item = RegionId> {
        self.tables.iter().flat_map(|table| table.meta.regions()).copied()
    }

    /// Changes whenever routes that were worked out earlier may have become wrong.
    #[inline]
    pub fn placement_version(&self) -> u64 {
        self.placement_version
    }

    /// The live servers again and again, from a random one.
    pub(super) fn round_robin(&mut self) -> impl Iterator<Item = ServerId> + use<R> {
        let live = self.live_servers();
        let first = self.rng.random_range(0..live.len() as u32) as usize;
        live.into_iter().cycle().skip(first)
    }

    pub(super) fn add_region(
        &mut self,
        table: TableId,
        range: KeyRange,
        stores: Vec<Store<R>>,
        parents: &[RegionId],
    ) -> RegionId {
        let mut region = Region::new(table, range, stores, self.clock.now);
        region.parents = parents.to_vec();
        region.sequence_id =
            parents.iter().map(|&it| self.regions[it].sequence_id).fold(0.0, f64::max);
        self.regions.push(region);
        self.regions.len() - 1
    }

    pub(super) fn is_open(&self, region: RegionId) -> bool {
        self.regions[region].state == RegionState::Open
    }

    /// A number for a compaction or a procedure.
    pub(super) fn take_number(&mut self) -> u32 {
        self.next_number = self.next_number.wrapping_add(1);
        self.next_number
    }

    #[inline]
    pub(super) fn record(&mut self, event: EventKind) {
        self.log.record(self.clock.now, event);
    }
}
