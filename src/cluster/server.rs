//! A RegionServer: the regions that it holds, its memory and its background work.

use std::collections::VecDeque;

use super::compaction::Request;
use super::victim::Shortlist;
use super::{RegionId, TableId};
use crate::base::units::Micros;

/// Servers are numbered from 0 and named from `rs1`.
pub type ServerId = usize;

pub fn server_name(server: ServerId) -> String {
    format!("rs{}", server + 1)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ServerState {
    #[default]
    Live,
    /// It serves its regions until they have moved, and takes no more.
    Drained,
    Crashed,
}

#[derive(Default)]
pub struct Server {
    pub state: ServerState,
    pub regions: Vec<RegionId>,
    /// Since the run began.
    pub writes: f64,
    /// Of all its memstores.
    pub memstore_heap: f64,

    /// How many regions it holds of each table.
    pub(super) table_regions: Vec<u32>,
    /// The heap that the flushes under way will free.
    pub(super) snapshot_heap: f64,
    /// The heap that flows in with each write of the stream, counted up to `settled_to`.
    pub(super) heap_inflow: f64,
    pub(super) settled_to: u64,
    /// The write at which the inflow may pass a global limit.
    pub(super) full_at: Option<u64>,
    pub(super) flush_queue: VecDeque<RegionId>,
    pub(super) flushes: usize,
    pub(super) shortlist: Shortlist,
    pub(super) compaction_queue: Vec<Request>,
    pub(super) compactions: usize,
    pub(super) large_compactions: usize,
    /// The most files in any of its stores, and until when that figure is used.
    pub(super) most_files: (usize, Micros),
}

impl Server {
    pub(super) fn regions_of(&self, table: TableId) -> u32 {
        self.table_regions.get(table).copied().unwrap_or(0)
    }

    pub(super) fn settle(&mut self, position: u64) {
        self.memstore_heap += self.heap_inflow * (position - self.settled_to) as f64;
        self.settled_to = position;
    }
}
