//! The traffic. A record is a pure function of the seed and its index.

mod keys;
mod read;
mod schedule;

use std::sync::Arc;

pub use keys::{KeyMaker, KeySpec};
pub use read::{
    Access, Extent, KnownRows, Moment, Pick, Read, ReadCost, ReadPlan, Requests, Scan, is_salt,
};
pub use schedule::{Phase, Schedule};

use crate::base::units::{MILLISECOND, Micros};
use crate::expr::{Evaluator, Fields, Records};

#[derive(Clone)]
pub struct Workload {
    pub fields: Fields,
    pub schedule: Schedule,
    /// How many writes fall due in all; at least 1.
    pub writes: u64,
    /// Set where the run stops on time, not after its last write.
    pub duration: Option<Micros>,
    /// Set by `rate = "max"`: everything waits from the start, so a backlog is no fault.
    pub backfill: bool,
    /// When the run starts, in milliseconds since 1970.
    pub start_ms: i64,
    /// Bytes in each cell.
    pub value_size: u32,
    /// Cells in each write.
    pub cells: u32,
    /// Bytes before compression for each byte on disk; at least 1.
    pub compression: f64,
    /// Writes in flight, where the scenario names a number.
    pub burst: Option<u64>,
    pub reads: Vec<Read>,
    pub file: Option<Arc<DataFile>>,
}

/// Where the rows of a replayed file stand, so that an error can name the line.
#[derive(Debug)]
pub struct DataFile {
    pub name: String,
    /// The line of each row, counted from 1.
    pub lines: Vec<u32>,
}

/// The timestamp of a write that falls due `due` after the start.
#[inline]
pub fn timestamp_ms(start_ms: i64, due: Micros) -> i64 {
    start_ms + due / MILLISECOND
}

impl Workload {
    /// The same traffic with other random draws.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { fields: self.fields.with_seed(seed), ..self.clone() }
    }

    /// An evaluator that knows the schedule, which `snowflake()` needs.
    pub fn evaluator(&self) -> Evaluator {
        let (start_ms, schedule) = (self.start_ms, self.schedule.clone());
        let clock = Arc::new(move |index| timestamp_ms(start_ms, schedule.due(index)));
        Evaluator::new(&self.fields.with_clock(clock))
    }

    /// The timestamp of a write, whenever it gets done.
    #[inline]
    pub fn now_ms(&self, index: u64) -> i64 {
        timestamp_ms(self.start_ms, self.schedule.due(index))
    }

    pub fn records(&self, indexes: impl IntoIterator<Item = u64>) -> Records {
        let seqs: Vec<u64> = indexes.into_iter().collect();
        let dues: Vec<Micros> = seqs.iter().map(|&index| self.schedule.due(index)).collect();
        self.records_due(seqs, &dues)
    }

    /// For a caller that has the time at which each falls due.
    pub fn records_due(&self, seqs: Vec<u64>, dues: &[Micros]) -> Records {
        let now_ms = dues.iter().map(|&due| timestamp_ms(self.start_ms, due)).collect();
        Records { draws: seqs.clone(), seqs, now_ms }
    }

    /// The digits of the number that tells the cells of one write apart, after their qualifier.
    pub fn cell_digits(&self) -> u32 {
        (self.cells - 1).checked_ilog10().map_or(0, |log| log + 1)
    }

    /// How long the run lasts if no write has to wait.
    pub fn span(&self) -> Micros {
        self.duration.unwrap_or_else(|| self.schedule.due(self.writes))
    }

    /// How many consecutive writes make a burst: about what clients have in flight.
    pub fn burst_size(&self, live_servers: usize) -> u64 {
        let usual = (self.writes / 50).clamp(2, 1_000 * live_servers as u64);
        self.burst.unwrap_or(usual).min(self.writes)
    }
}
