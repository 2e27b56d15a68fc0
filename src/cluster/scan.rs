//! Gets and scans: a region's memstores and files, merged a row at a time.

use std::ops::RangeInclusive;

use super::mutation::check_row;
use super::rows::{Cell, CellKind, Cursor, Exact, Fate, Retention, Scanner, Value};
use super::{Cluster, Column, RegionId, Table, TableId};
use crate::base::Fault;
use crate::key::KeyRange;

/// What a read asks for. The default is the newest version of everything.
#[derive(Clone, Debug)]
pub struct Scan {
    pub range: KeyRange,
    /// From the end of `range` to its start.
    pub reversed: bool,
    /// All, if empty.
    pub columns: Vec<Column>,
    /// Of each column, and no more than its family keeps.
    pub versions: u32,
    pub timestamps: RangeInclusive<i64>,
    /// With the delete markers, and the cells that no flush or compaction has dropped yet.
    pub raw: bool,
}

impl Default for Scan {
    fn default() -> Self {
        Self {
            range: KeyRange::default(),
            reversed: false,
            columns: Vec::new(),
            versions: 1,
            timestamps: i64::MIN..=i64::MAX,
            raw: false,
        }
    }
}

impl From<KeyRange> for Scan {
    fn from(range: KeyRange) -> Self {
        Self { range, ..Self::default() }
    }
}

impl Scan {
    /// Whether the columns and the timestamps that it asks for take in this cell.
    pub fn selects(&self, cell: &RowCell) -> bool {
        self.timestamps.contains(&cell.timestamp)
            && (self.columns.is_empty() || self.columns.iter().any(|column| column.holds(cell)))
    }
}

/// A row as a read returns it. It has at least one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    pub key: Vec<u8>,
    /// By family and qualifier, then newest first.
    pub cells: Vec<RowCell<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowCell<'a> {
    pub family: &'a str,
    pub qualifier: &'a [u8],
    pub timestamp: i64,
    /// A put, unless the scan is raw.
    pub kind: CellKind,
    pub value: Value<'a>,
}

impl<'a> Row<'a> {
    /// The newest version of a column.
    pub fn cell(&self, column: impl Into<Column>) -> Option<RowCell<'a>> {
        let Column { family, qualifier } = column.into();
        let qualifier = qualifier.unwrap_or_default();
        self.cells.iter().copied().find(|it| it.family == family && it.qualifier == qualifier)
    }

    /// The bytes of that version. A workload's cells have none, but only a size.
    pub fn value(&self, column: impl Into<Column>) -> Option<&'a [u8]> {
        match self.cell(column)?.value {
            Value::Bytes(bytes) => Some(bytes),
            Value::Filler(_) => None,
        }
    }
}

impl Cluster<Exact> {
    /// The newest version of each column of a row.
    pub fn get(&self, table: TableId, row: impl AsRef<[u8]>) -> Result<Option<Row<'_>>, Fault> {
        check_row(row.as_ref())?;
        Ok(self.scan(table, KeyRange::of_row(row.as_ref()))?.next())
    }

    /// The rows of a [`Scan`] or of a [`KeyRange`]. Files are read only as far as rows are taken.
    pub fn scan<S: Into<Scan>>(
        &self,
        table: TableId,
        scan: S,
    ) -> Result<impl Iterator<Item = Row<'_>> + use<'_, S>, Fault> {
        Ok(self.scan_by_region(table, scan.into())?.flat_map(|(_, rows)| rows))
    }

    /// The regions that a scan visits, in its order, each with the rows that it gives.
    pub fn scan_by_region(
        &self,
        id: TableId,
        scan: Scan,
    ) -> Result<impl Iterator<Item = (RegionId, impl Iterator<Item = Row<'_>>)>, Fault> {
        let table = &self.tables[id];
        table.check_enabled()?;
        let named = scan.columns.iter().map(|column| table.descriptor.find_family(&column.family));
        let mut families = named.collect::<Result<Vec<_>, _>>()?;
        if families.is_empty() {
            families.extend(0..table.descriptor.families.len());
        }
        families.sort_by_key(|&family| &table.descriptor.families[family].name);
        families.dedup();
        let mut regions = table.meta.overlapping(&scan.range).to_vec();
        if scan.reversed {
            regions.reverse();
        }
        Ok(regions.into_iter().map(move |region| {
            let stores = families.iter().map(|&family| self.open_store(region, family, &scan));
            (region, RegionScanner { table, stores: stores.collect(), scan: scan.clone() })
        }))
    }

    fn open_store(&self, region: RegionId, family: usize, scan: &Scan) -> StoreScanner<'_> {
        let region = &self.regions[region];
        let (table, store) = (&self.tables[region.table], &region.stores[family]);
        let kept = table.retention(family, self.clock);
        let versions = if scan.raw { scan.versions } else { scan.versions.min(kept.versions) };
        let expiry_ms = kept.expiry_ms.filter(|_| !scan.raw);
        let runs = store.rows.runs_in(&store.file_rows(), &scan.range, &table.shared);
        StoreScanner {
            family,
            retention: Retention { versions, expiry_ms, ..kept },
            cursor: Cursor::new(runs, &table.shared, scan.reversed),
        }
    }
}

struct StoreScanner<'a> {
    family: usize,
    retention: Retention,
    cursor: Cursor<'a>,
}

struct RegionScanner<'a> {
    table: &'a Table<Exact>,
    stores: Vec<StoreScanner<'a>>,
    scan: Scan,
}

impl<'a> RegionScanner<'a> {
    /// Takes from every store the cells of the row that holds `next`, and keeps those that show.
    fn take_row(&mut self, next: &Cell) -> Vec<RowCell<'a>> {
        let (log, mut cells) = (&self.table.shared, Vec::new());
        for store in &mut self.stores {
            let family = self.table.descriptor.families[store.family].name.as_str();
            let mut scanner = Scanner::new(log, store.retention);
            for stored in store.cursor.take_row(next) {
                let read = log.read(&stored, store.family, family.len());
                let (qualifier, timestamp, kind) = (read.qualifier, read.timestamp, read.kind);
                let cell = RowCell { family, qualifier, timestamp, kind, value: read.value };
                // As in HBase, a put outside the time range does not count as a version.
                let shows = match kind {
                    CellKind::Put => {
                        self.scan.selects(&cell) && scanner.judge(&stored) == Fate::Kept
                    }
                    _ if self.scan.raw => self.scan.selects(&cell),
                    _ => scanner.judge(&stored) == Fate::Kept,
                };
                cells.extend(shows.then_some(cell));
            }
        }
        cells
    }
}

impl<'a> Iterator for RegionScanner<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        loop {
            let next = Cursor::first_of(self.stores.iter().map(|store| &store.cursor))?;
            let cells = self.take_row(&next);
            if !cells.is_empty() {
                return Some(Row { key: self.table.shared.row(&next), cells });
            }
        }
    }
}
