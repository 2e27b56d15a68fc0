//! A key range of a table, with its stores and its memstore.

use smallvec::SmallVec;

use super::hfile::EMPTY_MEMSTORE;
use super::rows::{Inflow, RowStore};
use super::store::{Store, StoreFile};
use super::{FlushCause, ServerId, SplitObstacle, TableId};
use crate::base::units::Micros;
use crate::key::KeyRange;

/// Regions are numbered as they are made, and a number is never used again.
pub type RegionId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionState {
    Open,
    /// A split, merge or move has begun, and the region still serves.
    Closing,
    Closed,
    /// Its server has crashed.
    Offline,
    /// Split, merged or dropped.
    Gone,
}

pub struct Region<R: RowStore> {
    pub table: TableId,
    pub server: ServerId,
    pub state: RegionState,
    pub memstore: Memstore,
    /// One for each family of the table. The first lies inline, which spares each write a cache miss.
    pub stores: SmallVec<[Store<R>; 1]>,
    /// Since it was made.
    pub writes: f64,
    /// Requests a second, as the workload last estimated them.
    pub read_rate: f64,
    /// Since it was made.
    pub reads: f64,
    pub range: KeyRange,
    pub parents: Vec<RegionId>,
    pub first_server: Option<ServerId>,
    pub created_at: Micros,
    pub gone_at: Option<Micros>,
    /// Why it did not split when it was last past its limit.
    pub split_obstacle: Option<SplitObstacle>,

    pub(super) sequence_id: f64,
    /// The split size with its jitter, drawn at each open.
    pub(super) max_filesize: u64,
    pub(super) flush: Flush,
    /// The heap that a flush under way will free.
    pub(super) snapshot_heap: f64,
    /// The memstore heap past which the region has something to do.
    pub(super) heap_limit: f64,
    /// When its timer for a flush by age rings.
    pub(super) age_timer: Option<Micros>,
    pub(super) inflow: Inflow,
    /// The write of the stream up to which the inflow has been counted.
    pub(super) settled_to: u64,
    /// The write at which the inflow will pass the heap limit.
    pub(super) full_at: Option<u64>,
    /// Clients still look for it where it was.
    pub(super) is_stale: bool,
    /// Two earlier times and the writes by then, from which the balancer takes a rate.
    pub(super) marks: [(Micros, f64); 2],
}

/// The writes that no flush has taken yet, over all families.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memstore {
    pub heap: f64,
    pub data: f64,
    pub writes: f64,
    /// The place in the stream, and the time, at which it was last empty.
    pub(super) since: u64,
    pub(super) since_ms: i64,
    /// When it will be flushed for its age.
    pub(super) aged_at: Option<Micros>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flush {
    Idle,
    Queued(FlushCause),
    /// Waiting, since the given time, for a compaction to thin out too many files.
    Postponed(FlushCause, Micros),
    Running {
        cause: FlushCause,
        ends_at: Micros,
    },
}

impl<R: RowStore> Region<R> {
    pub(super) fn new(table: TableId, range: KeyRange, stores: Vec<Store<R>>, now: Micros) -> Self {
        Self {
            table,
            server: 0,
            state: RegionState::Closed,
            memstore: Memstore::default(),
            stores: stores.into(),
            writes: 0.0,
            read_rate: 0.0,
            reads: 0.0,
            range,
            parents: Vec::new(),
            first_server: None,
            created_at: now,
            gone_at: None,
            split_obstacle: None,
            sequence_id: 0.0,
            max_filesize: 0,
            flush: Flush::Idle,
            snapshot_heap: 0.0,
            heap_limit: 0.0,
            age_timer: None,
            inflow: Inflow::default(),
            settled_to: 0,
            full_at: None,
            is_stale: false,
            marks: [(now, 0.0); 2],
        }
    }

    /// The length of all its store files.
    pub fn size(&self) -> u64 {
        self.stores.iter().map(Store::size).sum()
    }

    /// As [`Region::size`], without what its references share with another region.
    pub fn bytes_held(&self) -> u64 {
        self.stores.iter().flat_map(|store| &store.files).map(StoreFile::bytes_held).sum()
    }

    /// As its server reports it to the master: rounded down, but never to 0 if there are files.
    pub fn size_mb(&self) -> u64 {
        match self.size() {
            0 => 0,
            size => (size >> 20).max(1),
        }
    }

    /// The heap that counts toward a flush or a block.
    pub fn memstore_heap(&self) -> f64 {
        self.memstore.heap + self.fixed_heap()
    }

    /// The part of that heap which new writes do not change.
    pub(super) fn fixed_heap(&self) -> f64 {
        self.snapshot_heap + EMPTY_MEMSTORE * self.stores.len() as f64
    }

    /// How many store files it has, over all families.
    pub fn files(&self) -> usize {
        self.stores.iter().map(|store| store.files.len()).sum()
    }

    pub(super) fn most_files(&self) -> usize {
        self.stores.iter().map(|store| store.files.len()).max().unwrap_or(0)
    }

    pub(super) fn has_references(&self, now: Micros) -> bool {
        self.stores.iter().any(|store| store.has_references(now))
    }
}
