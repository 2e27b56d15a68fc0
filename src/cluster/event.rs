//! What happened in a cluster, and why.

use super::balancer::Trigger;
use super::{RegionId, ServerId};
use crate::base::units::Micros;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub at: Micros,
    pub kind: EventKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EventKind {
    Flushed {
        region: RegionId,
        server: ServerId,
        cause: FlushCause,
        heap: u64,
        length: u64,
    },
    Compacted {
        region: RegionId,
        server: ServerId,
        cause: CompactionCause,
        files: usize,
        length: u64,
    },
    /// Whole files outlived the TTL.
    Expired {
        region: RegionId,
        server: ServerId,
        files: usize,
        length: u64,
    },
    /// A memstore is too full to take writes.
    Blocked {
        region: RegionId,
        server: ServerId,
        heap: u64,
    },
    Splitting {
        region: RegionId,
        server: ServerId,
    },
    Closed {
        region: RegionId,
        server: ServerId,
    },
    /// The daughters have their files and their rows in meta.
    Split {
        parent: RegionId,
        daughters: [RegionId; 2],
        server: ServerId,
        cause: SplitCause,
        references: usize,
        links: usize,
    },
    Opened {
        region: RegionId,
        server: ServerId,
    },
    Merged {
        region: RegionId,
        server: ServerId,
        by_normalizer: bool,
    },
    Moved {
        region: RegionId,
        from: ServerId,
        to: ServerId,
        cause: MoveCause,
    },
    Balanced {
        trigger: Trigger,
        moves: usize,
    },
    ServerAdded {
        server: ServerId,
    },
    ServerDrained {
        server: ServerId,
        regions: usize,
    },
    ServerCrashed {
        server: ServerId,
        regions: usize,
        outage: Micros,
    },
    /// An administrator's request that changed a switch, or that the master turned down.
    Noted(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlushCause {
    Size,
    Age,
    /// The server's memstores together passed their limit.
    Memory,
    Close,
    Admin,
    /// The edits were replayed from a dead server's log.
    Replay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompactionCause {
    Minor,
    References,
    Major,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitCause {
    Size { size: u64, limit: u64 },
    Admin,
    Normalizer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveCause {
    Balancer,
    Admin,
    Drain,
    Crash,
}

/// Why a region that is past its `limit` stays whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SplitObstacle {
    /// The middle of its largest file lies in the file's first or last row.
    NoMiddleRow { limit: u64 },
    /// The prefix rule cuts the split point back to the region's start.
    Prefix { limit: u64, prefix: Vec<u8> },
    /// Its server holds `hbase.regionserver.regionSplitLimit` regions.
    RegionLimit { limit: u64 },
}

/// Totals since the cluster started.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    /// By [`FlushCause`].
    flushes: [u64; 6],
    pub flush_bytes: u64,
    pub compactions: u64,
    pub compaction_bytes: u64,
    pub splits: u64,
    pub merges: u64,
    pub moves: u64,
    /// Times that a writer was refused or held for want of memstore room.
    pub blocked: u64,
}

impl Counts {
    pub fn flushes(&self) -> u64 {
        self.flushes.iter().sum()
    }

    pub fn flushes_for(&self, cause: FlushCause) -> u64 {
        self.flushes[cause as usize]
    }
}

/// The events so far. A month holds millions of routine ones, so only the first are kept.
#[derive(Clone, Debug, Default)]
pub struct EventLog {
    pub events: Vec<Event>,
    pub counts: Counts,
    /// How many more routine events may be kept.
    pub room: usize,
    pub omitted: u64,
}

impl EventLog {
    #[inline]
    pub(super) fn record(&mut self, at: Micros, kind: EventKind) {
        let counts = &mut self.counts;
        match kind {
            EventKind::Flushed { cause, length, .. } => {
                counts.flushes[cause as usize] += 1;
                counts.flush_bytes += length;
            }
            EventKind::Compacted { length, .. } => {
                counts.compactions += 1;
                counts.compaction_bytes += length;
            }
            EventKind::Split { .. } => counts.splits += 1,
            EventKind::Merged { .. } => counts.merges += 1,
            EventKind::Moved { .. } => counts.moves += 1,
            _ => {}
        }
        if kind.is_routine() {
            if self.room == 0 {
                self.omitted += 1;
                return;
            }
            self.room -= 1;
        }
        self.events.push(Event { at, kind });
    }
}

impl EventKind {
    /// Whether it leaves the regions and their servers as they were.
    #[inline]
    pub fn is_routine(&self) -> bool {
        matches!(
            self,
            Self::Flushed { .. }
                | Self::Compacted { .. }
                | Self::Expired { .. }
                | Self::Blocked { .. }
                | Self::Splitting { .. }
                | Self::Closed { .. }
                | Self::Opened { .. }
        )
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Flushed { .. } => "flush",
            Self::Compacted { .. } => "compaction",
            Self::Expired { .. } => "expiry",
            Self::Blocked { .. } => "blocked",
            Self::Splitting { .. } => "splitting",
            Self::Closed { .. } => "close",
            Self::Split { .. } => "split",
            Self::Opened { .. } => "open",
            Self::Merged { .. } => "merge",
            Self::Moved { .. } => "move",
            Self::Balanced { .. } => "balance",
            Self::ServerAdded { .. } => "add",
            Self::ServerDrained { .. } => "drain",
            Self::ServerCrashed { .. } => "crash",
            Self::Noted(_) => "admin",
        }
    }

    /// The region that it is about, and the server on which it happened or ended.
    pub fn subject(&self) -> (Option<RegionId>, Option<ServerId>) {
        match *self {
            Self::Flushed { region, server, .. }
            | Self::Compacted { region, server, .. }
            | Self::Expired { region, server, .. }
            | Self::Blocked { region, server, .. }
            | Self::Splitting { region, server }
            | Self::Closed { region, server }
            | Self::Split { parent: region, server, .. }
            | Self::Opened { region, server }
            | Self::Merged { region, server, .. }
            | Self::Moved { region, to: server, .. } => (Some(region), Some(server)),
            Self::ServerAdded { server }
            | Self::ServerDrained { server, .. }
            | Self::ServerCrashed { server, .. } => (None, Some(server)),
            Self::Balanced { .. } | Self::Noted(_) => (None, None),
        }
    }
}
