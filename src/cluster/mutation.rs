//! A client's puts and deletes, one at a time and checked as HBase checks them.

use super::rows::{CellKind, Exact, NewCell, Value};
use super::{Cluster, Column, Head, Refusal, RegionId, TableId};
use crate::base::text::grouped;
use crate::base::units::MILLISECOND;
use crate::base::{Fault, limits};
use crate::key::MAX_ROW_LENGTH;

/// A change to one row. A delete removes nothing: it writes a marker that hides older cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mutation {
    /// A family alone stands for its column with the empty qualifier.
    Put(Column, Vec<u8>),
    /// The version with the timestamp, or else the newest; an older one then shows.
    DeleteVersion(Column),
    /// Every version, up to the timestamp, of a column or of a whole family.
    DeleteColumns(Column),
    /// Every cell up to the timestamp.
    DeleteRow,
}

impl Cluster<Exact> {
    /// Writes a value to a column, named as `family:qualifier`, at the present time.
    pub fn put(
        &mut self,
        table: TableId,
        row: impl AsRef<[u8]>,
        column: impl Into<Column>,
        value: impl AsRef<[u8]>,
    ) -> Result<RegionId, Fault> {
        self.write(table, row.as_ref(), &Mutation::Put(column.into(), value.as_ref().into()), None)
    }

    /// Deletes a whole row.
    pub fn delete(&mut self, table: TableId, row: impl AsRef<[u8]>) -> Result<RegionId, Fault> {
        self.write(table, row.as_ref(), &Mutation::DeleteRow, None)
    }

    /// Applies a mutation, at the present time unless one is given, and returns the region that
    /// took it. The clock then moves on a millisecond, so that the next mutation is a later one.
    pub fn write(
        &mut self,
        table: TableId,
        row: &[u8],
        mutation: &Mutation,
        timestamp: Option<i64>,
    ) -> Result<RegionId, Fault> {
        self.tables[table].check_enabled()?;
        check_row(row)?;
        if timestamp.is_some_and(|time| time < 0) {
            return Err(Fault::new(
                "a timestamp cannot be negative",
                "give milliseconds since 1970",
            ));
        }
        let region = loop {
            let region = self.tables[table].meta.locate(row);
            self.relocate(region);
            match self.refusal(region) {
                Some(Refusal::NotServing) => self.run_until(self.next_timer()),
                _ => break region,
            }
        };
        let cells = self.cells_of(table, row, mutation, timestamp)?;
        self.mutate(region, Head::of(row), row, cells);
        self.run_until(self.clock.now + MILLISECOND);
        Ok(region)
    }

    fn cells_of<'a>(
        &self,
        id: TableId,
        row: &[u8],
        mutation: &'a Mutation,
        timestamp: Option<i64>,
    ) -> Result<Vec<NewCell<'a>>, Fault> {
        let table = &self.tables[id];
        let marker = NewCell {
            family: 0,
            qualifier: &[],
            timestamp: timestamp.unwrap_or(self.clock.now_ms()),
            kind: CellKind::DeleteFamily,
            value: Value::Bytes(&[]),
        };
        let (column, cell) = match mutation {
            Mutation::DeleteRow => {
                let families = 0..table.descriptor.families.len();
                return Ok(families.map(|family| NewCell { family, ..marker }).collect());
            }
            Mutation::Put(column, value) => {
                (column, NewCell { kind: CellKind::Put, value: Value::Bytes(value), ..marker })
            }
            Mutation::DeleteColumns(column) if column.qualifier.is_none() => (column, marker),
            Mutation::DeleteColumns(column) => {
                (column, NewCell { kind: CellKind::DeleteColumn, ..marker })
            }
            Mutation::DeleteVersion(column) => {
                let newest =
                    self.get(id, row)?.and_then(|it| Some(it.cell(column.clone())?.timestamp));
                let timestamp = timestamp.or(newest).unwrap_or(marker.timestamp);
                (column, NewCell { kind: CellKind::Delete, timestamp, ..marker })
            }
        };
        let family = table.descriptor.find_family(&column.family)?;
        let qualifier = column.qualifier.as_deref().unwrap_or_default();
        let cell = NewCell { family, qualifier, ..cell };
        match cell.length(row, column.family.len()) {
            length if length as u64 <= limits::VALUE_SIZE.most => Ok(vec![cell]),
            length => Err(Fault::new(
                format!("the cell is {} bytes long", grouped(length as u64)),
                "HBase's client refuses a cell over 10 MiB: shorten the value",
            )),
        }
    }
}

/// Refuses a rowkey that HBase's client refuses.
pub fn check_row(row: &[u8]) -> Result<(), Fault> {
    match row.len() {
        1..=MAX_ROW_LENGTH => Ok(()),
        length => Err(Fault::new(
            format!("the rowkey is {} bytes long", grouped(length as u64)),
            "HBase takes rowkeys of 1 to 32,767 bytes",
        )),
    }
}
