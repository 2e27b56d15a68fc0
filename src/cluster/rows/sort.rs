//! Putting cells in HBase's order. Their heads go first, since a look at the log is a cache miss.

use std::cmp::Reverse;

use super::{Cell, CellLog};

/// For cells in order of arrival.
pub(super) fn sort(cells: &mut [Cell], log: &CellLog) {
    cells.sort_unstable_by_key(|cell| cell.head().high);
    for alike in cells.chunk_by_mut(|a, b| a.head().high == b.head().high).filter(|it| it.len() > 1)
    {
        // The cells of a row mostly arrive in their order or its reverse, which the next sort sees.
        alike.sort_unstable_by_key(|cell| (cell.head().low, Reverse(cell.arrival())));
        settle_ties(alike, log);
    }
}

/// For sorted runs laid end to end, which the stable sort finds.
pub(super) fn merge_runs(cells: &mut [Cell], log: &CellLog) {
    cells.sort_by_key(Cell::head);
    settle_ties(cells, log);
}

fn settle_ties(cells: &mut [Cell], log: &CellLog) {
    for tied in cells.chunk_by_mut(|a, b| a.head() == b.head()).filter(|it| it.len() > 1) {
        tied.iter().for_each(|cell| log.prefetch(cell));
        tied.sort_by(|a, b| log.compare(a, b));
    }
}
