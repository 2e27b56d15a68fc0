//! What a store holds. The cluster's rules are written once, over either kind of rows.

mod cell;
mod cursor;
mod exact;
mod recurrence;
mod sampled;
mod samples;
mod scanner;
mod sort;

pub use cell::{Cell, CellKind, CellLog, NewCell, Value};
pub(super) use cursor::Cursor;
pub use exact::Exact;
pub use recurrence::{Chance, Recurrence};
pub use sampled::{Sampled, Stream};
pub use samples::Sample;
pub use scanner::{Fate, Retention, Scanner};

use super::hfile::Layout;
use super::region::Memstore;
use crate::key::KeyRange;

/// The rows of one family of one region.
pub trait RowStore: Default + Send + Sync + Sized {
    /// What all the stores of a table share.
    type Shared: Default + Send + Sync;
    /// What one store file holds.
    type File: Send + Sync;

    /// Empties the memstore into a file, if it holds anything.
    fn flush(&mut self, memstore: &Memstore, context: &Context<Self>) -> Option<Written<Self>>;

    /// Merges files, given oldest first. Sequence ids are reset in the first `aged` of them.
    fn compact(
        &mut self,
        files: impl Iterator<Item = Self::File>,
        aged: usize,
        context: &Context<Self>,
    ) -> Written<Self>;

    /// Lets go of a file that has expired whole.
    fn discard(&mut self, file: Self::File);

    /// The row at which the file would be split, unless that is its first or last.
    fn mid_row(&self, file: &Self::File, context: &Context<Self>) -> Option<Vec<u8>>;

    /// The parts of a file below `point` and from `point` on.
    fn divide(
        &self,
        file: Self::File,
        point: &[u8],
        shared: &Self::Shared,
    ) -> [Option<Self::File>; 2];

    /// The daughters of a store whose memstore is empty.
    fn split(self, point: &[u8], shared: &Self::Shared) -> [Self; 2];

    /// Joins stores whose memstores are empty.
    fn merge(parents: Vec<Self>, shared: &Self::Shared) -> Self;

    /// Counts what the files hold.
    fn census(&self, files: &[&Self::File], context: &Context<Self>) -> Census;

    /// How many rows of `range` the files hold.
    fn rows_in(&self, files: &[&Self::File], range: &KeyRange, context: &Context<Self>) -> f64;

    /// The writes that reach this store without being put one by one.
    fn inflow(&self, _shared: &Self::Shared, _position: u64) -> Inflow {
        Inflow::default()
    }
}

/// What a flush or a compaction must know of its table and its time.
pub struct Context<'a, R: RowStore> {
    pub shared: &'a R::Shared,
    pub layout: Layout,
    pub retention: Retention,
    pub now_ms: i64,
    /// How many writes of the stream have been sent.
    pub position: u64,
    pub sequence_id: u64,
}

/// A new store file.
pub struct Written<R: RowStore> {
    pub rows: R::File,
    pub length: u64,
    /// Bounds on the timestamps of its cells.
    pub oldest_ms: i64,
    pub newest_ms: i64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// Every cell that ever fell in the store's key range.
    pub cells: f64,
    /// Those that a later write replaced.
    pub replaced: f64,
    /// Distinct rows that a scan would return.
    pub rows: f64,
}

/// A steady flow into a memstore, for each write of the whole stream.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inflow {
    pub writes: f64,
    pub heap: f64,
    pub data: f64,
}
