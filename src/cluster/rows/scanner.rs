//! Which cells survive: the one filter behind flushes, compactions and reads.

use super::{Cell, CellKind, CellLog};

#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub versions: u32,
    pub min_versions: u32,
    /// Cells older than this have outlived the TTL.
    pub expiry_ms: Option<i64>,
    /// Markers may go only where every cell that they hide is in sight.
    pub drops_deletes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    /// A later write took its place.
    Replaced,
    /// Expired, deleted, or a marker with nothing left to hide.
    Dropped,
}

/// Judges cells that are given in HBase's order.
pub struct Scanner<'a> {
    log: &'a CellLog,
    retention: Retention,
    /// With no TTL and no marker, a row's first cell is kept without a look at it.
    is_lenient: bool,
    previous: Option<Cell>,
    family_deleted_ms: Option<i64>,
    column_deleted_ms: Option<i64>,
    versions: u32,
}

impl<'a> Scanner<'a> {
    pub fn new(log: &'a CellLog, retention: Retention) -> Self {
        let is_lenient = retention.expiry_ms.is_none() && !log.has_deletes();
        let (family_deleted_ms, column_deleted_ms) = (None, None);
        Self {
            log,
            retention,
            is_lenient,
            previous: None,
            family_deleted_ms,
            column_deleted_ms,
            versions: 0,
        }
    }

    /// Whether these cells surely all stay, each in a row of its own; far quicker than judging them.
    pub(super) fn keeps_all(&self, cells: &[Cell]) -> bool {
        self.is_lenient && cells.windows(2).all(|pair| !self.log.same_row(&pair[0], &pair[1]))
    }

    #[inline]
    pub fn judge(&mut self, cell: &Cell) -> Fate {
        let previous = self.previous.replace(*cell).filter(|it| self.log.same_row(it, cell));
        if previous.is_none() && self.is_lenient {
            self.versions = 1;
            return Fate::Kept;
        }
        self.judge_in_row(previous, cell)
    }

    fn judge_in_row(&mut self, previous: Option<Cell>, cell: &Cell) -> Fate {
        let (qualifier, timestamp, kind) = self.log.column(cell);
        if previous.is_none() {
            self.family_deleted_ms = None;
        }
        let newer = previous.map(|it| self.log.column(&it)).filter(|it| it.0 == qualifier);
        if newer.is_none() {
            (self.versions, self.column_deleted_ms) = (0, None);
        }
        let is_expired = self.retention.expiry_ms.is_some_and(|expiry| timestamp < expiry);
        match kind {
            CellKind::Put => {}
            marker => return self.note_marker(marker, timestamp),
        }
        if Some(timestamp) <= self.family_deleted_ms.max(self.column_deleted_ms) {
            return Fate::Dropped;
        }
        match newer {
            Some((_, time, CellKind::Put)) if time == timestamp => return Fate::Replaced,
            Some((_, time, _)) if time == timestamp => return Fate::Dropped,
            _ => self.versions = self.versions.saturating_add(1),
        }
        match self.versions {
            count if count > self.retention.versions => Fate::Replaced,
            count if count > self.retention.min_versions && is_expired => Fate::Dropped,
            _ => Fate::Kept,
        }
    }

    fn note_marker(&mut self, kind: CellKind, timestamp: i64) -> Fate {
        match kind {
            CellKind::DeleteFamily => {
                self.family_deleted_ms = self.family_deleted_ms.max(Some(timestamp))
            }
            CellKind::DeleteColumn => {
                self.column_deleted_ms = self.column_deleted_ms.max(Some(timestamp))
            }
            CellKind::Delete | CellKind::Put => {}
        }
        if self.retention.drops_deletes { Fate::Dropped } else { Fate::Kept }
    }
}
