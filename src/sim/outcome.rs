//! What a run measured.

use std::ops::Range;

use serde::Serialize;

use crate::base::units::Micros;
use crate::cluster::rows::{Exact, Sampled};
use crate::cluster::{
    Cluster, Counts, EventKind, RegionId, ServerId, ServerState, SplitObstacle, TableId,
};
use crate::key::KeyRange;
use crate::workload::ReadCost;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Every row is kept, and files are HBase's to the byte.
    Exact,
    /// The same rules, on a sample of the writes.
    Sampled,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub mode: Mode,
    /// How many writes stood for the others; all of them in exact mode.
    pub samples: u64,
    /// Writes done. With `failed` and `backlog`, all that fell due.
    pub writes: u64,
    pub failed: u64,
    pub backlog: u64,
    pub elapsed: Micros,
    /// Of the design's own table.
    pub rows: u64,
    pub cells_lost: u64,
    pub counts: Counts,
    /// Only with a capacity.
    pub latency: Option<Latency>,
    /// Every burst in exact mode, and probes through the run in sampled mode.
    pub bursts: Vec<Burst>,
    /// The run in steps of equal time, of which the last may be shorter.
    pub steps: Vec<Step>,
    /// Every region that there has been, by [`RegionId`].
    pub history: Vec<RegionLife>,
    /// The regions at the end: the design's own table first, each table in key order.
    pub regions: Vec<FinalRegion>,
    /// By [`ServerId`].
    pub servers: Vec<ServerState>,
    pub reads: ReadsOutcome,
    pub events: Vec<NarratedEvent>,
    /// Routine events for which the log had no room.
    pub events_omitted: u64,
}

impl Outcome {
    /// The writes that were done or failed.
    pub fn sent(&self) -> u64 {
        self.writes + self.failed
    }

    /// When the step at this place began and ended.
    pub fn time_of_step(&self, step: usize) -> Range<Micros> {
        self.steps[..step].last().map_or(0, |before| before.at)..self.steps[step].at
    }

    /// The regions that a table was created with, in key order.
    pub fn first_regions(&self, table: TableId) -> impl Iterator<Item = &RegionLife> {
        self.history.iter().filter(move |life| life.table == table && life.parents.is_empty())
    }
}

/// From when a write fell due until its server had done it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Latency {
    /// In milliseconds, as the others.
    pub p50: f64,
    pub p99: f64,
    pub p999: f64,
}

/// Consecutive writes, about as many as clients have in flight.
#[derive(Clone, Copy, Debug)]
pub struct Burst {
    /// The index of its first write, and when that was sent.
    pub first: u64,
    pub at: Micros,
    /// Its writes to all tables.
    pub size: u64,
    pub live_servers: usize,
    pub busiest: ServerId,
    /// The busiest server's share.
    pub heat: f64,
    /// With a capacity, the writes a second that the servers could take of such bursts.
    pub rate_limit: Option<f64>,
}

impl Burst {
    /// From how many of its requests each server took.
    pub(super) fn new(first: u64, at: Micros, counts: &[u32], live_servers: usize) -> Self {
        let size = counts.iter().copied().map(u64::from).sum();
        let busiest = (0..counts.len()).rev().max_by_key(|&it| counts[it]).unwrap_or(0);
        let heat = f64::from(counts[busiest]) / size as f64;
        Self { first, at, size, live_servers, busiest, heat, rate_limit: None }
    }
}

/// The cluster at the end of a step.
#[derive(Clone, Debug)]
pub struct Step {
    pub at: Micros,
    /// The index of the next write.
    pub position: u64,
    /// Since the start.
    pub failed: u64,
    pub backlog: u64,
    /// Of the step's own writes.
    pub latency: Option<Latency>,
    /// Since the start, by [`ServerId`], for the servers that there were.
    pub server_writes: Vec<f64>,
    /// Ordered as [`Outcome::regions`].
    pub regions: Vec<RegionAtStep>,
}

#[derive(Clone, Copy, Debug)]
pub struct RegionAtStep {
    pub id: u32,
    pub server: u32,
    /// Of store files; a reference counts for half of the file that it points to.
    pub bytes: u64,
    /// Of memstore data.
    pub memstore: f32,
    /// Since the region was made.
    pub writes: f64,
    pub reads: f32,
}

#[derive(Clone, Debug)]
pub struct RegionLife {
    pub table: TableId,
    pub range: KeyRange,
    /// None for a region that the table was created with.
    pub parents: Vec<RegionId>,
    pub first_server: ServerId,
    pub created_at: Micros,
    pub gone_at: Option<Micros>,
    /// All that it took itself.
    pub writes: f64,
}

#[derive(Clone, Debug)]
pub struct FinalRegion {
    pub id: RegionId,
    pub server: ServerId,
    /// All that fell in its key range during the run.
    pub writes: u64,
    pub rows: u64,
    pub bytes: u64,
    pub split_obstacle: Option<SplitObstacle>,
}

/// What the reads of a run came to.
#[derive(Clone, Debug, Default)]
pub struct ReadsOutcome {
    /// One for each read of the workload.
    pub each: Vec<ReadOutcome>,
    /// Visits by a get or a scan, to the key range of each of [`Outcome::regions`] and to each
    /// server. Both are empty without reads.
    pub by_region: Vec<f64>,
    pub by_server: Vec<f64>,
}

#[derive(Clone, Debug)]
pub struct ReadOutcome {
    /// The table that serves it most cheaply.
    pub table: TableId,
    /// At the end of the run, as the next.
    pub cost: ReadCost,
    /// Distinct regions for one request.
    pub regions: f64,
    /// One for each step; `first` is the write at which the step began.
    pub bursts: Vec<Burst>,
}

#[derive(Clone, Debug)]
pub struct NarratedEvent {
    pub at: Micros,
    pub kind: EventKind,
    /// What happened and why, with keys escaped as HBase prints them.
    pub text: String,
}

/// The cluster as a run left it, with every memstore flushed.
pub enum FinalCluster {
    Exact(Box<Cluster<Exact>>),
    Sampled(Box<Cluster<Sampled>>),
}
