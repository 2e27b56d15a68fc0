//! Sorted runs of cells, read together a row at a time from either end.

use std::borrow::Cow;
use std::ops::Range;

use super::{Cell, CellLog};

pub struct Cursor<'a> {
    log: &'a CellLog,
    /// Each with the part of it that is still to be read.
    runs: Vec<(Cow<'a, [Cell]>, Range<usize>)>,
    reversed: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(runs: Vec<Cow<'a, [Cell]>>, log: &'a CellLog, reversed: bool) -> Self {
        let runs = runs.into_iter().map(|run| (0..run.len(), run)).map(|(left, run)| (run, left));
        Self { log, runs: runs.collect(), reversed }
    }

    /// A cell of the row that comes next in any of these cursors, which all go one way.
    pub fn first_of(cursors: impl Iterator<Item = &'a Self>) -> Option<Cell> {
        let ends = cursors.flat_map(|cursor| {
            let left = cursor.runs.iter().map(|(run, left)| &run[left.clone()]);
            left.filter_map(move |it| {
                Some((cursor, if cursor.reversed { it.last() } else { it.first() }?))
            })
        });
        let first = ends.min_by(|(cursor, a), (_, b)| match cursor.reversed {
            true => cursor.log.compare(b, a),
            false => cursor.log.compare(a, b),
        });
        first.map(|(_, cell)| *cell)
    }

    /// The cells of the row that [`Cursor::first_of`] found, in HBase's order.
    pub fn take_row(&mut self, first: &Cell) -> Vec<Cell> {
        let mut cells = Vec::new();
        let is_in_row = |cell: &&Cell| self.log.same_row(cell, first);
        for (run, left) in &mut self.runs {
            let later = match self.reversed {
                true => left.end.wrapping_sub(CellLog::AHEAD),
                false => left.start + CellLog::AHEAD,
            };
            run.get(later).inspect(|cell| self.log.prefetch(cell));
            let (unread, before) = (run[left.clone()].iter(), cells.len());
            if self.reversed {
                cells.extend(unread.rev().take_while(is_in_row));
                left.end -= cells.len() - before;
            } else {
                cells.extend(unread.take_while(is_in_row));
                left.start += cells.len() - before;
            }
        }
        cells.sort_by(|a, b| self.log.compare(a, b));
        cells
    }
}
