//! Consecutive writes with their keys made, ready to be put.

use std::ops::Range;

use super::Design;
use crate::base::Diagnostic;
use crate::base::units::Micros;
use crate::cluster::rows::{CellKind, Exact, NewCell, Value};
use crate::cluster::{Cluster, Head, Meta, RegionId};
use crate::key::KeyBatch;
use crate::workload::{KeyMaker, Workload};

pub(super) struct Batch<'a> {
    workload: &'a Workload,
    design: &'a Design,
    pub first: u64,
    pub dues: Vec<Micros>,
    timestamps: Vec<i64>,
    /// The rowkeys for each of the design's tables, with their heads.
    pub tables: Vec<(KeyBatch, Vec<Head>)>,
    columns: Option<KeyBatch>,
}

impl<'a> Batch<'a> {
    pub fn make(
        indexes: Range<u64>,
        maker: &mut KeyMaker,
        workload: &'a Workload,
        design: &'a Design,
    ) -> Result<Self, Diagnostic> {
        let dues: Vec<Micros> = indexes.clone().map(|index| workload.schedule.due(index)).collect();
        let records = workload.records_due(indexes.clone().collect(), &dues);
        let mut tables = Vec::with_capacity(design.tables.len());
        for table in &design.tables {
            let rows = maker.rowkeys(&table.key, &records)?;
            let heads = rows.iter().map(Head::of).collect();
            tables.push((rows, heads));
        }
        let columns =
            design.column.as_ref().map(|it| maker.qualifiers(it, &records)).transpose()?;
        Ok(Self {
            workload,
            design,
            first: indexes.start,
            dues,
            timestamps: records.now_ms,
            tables,
            columns,
        })
    }

    /// The places in this batch of those of `writes` that it holds.
    pub fn part(&self, writes: &Range<u64>) -> Range<usize> {
        let place = |index: u64| (index.saturating_sub(self.first) as usize).min(self.dues.len());
        place(writes.start)..place(writes.end)
    }

    #[inline]
    pub fn route(&self, meta: &Meta, table: usize, at: usize) -> RegionId {
        let (rows, heads) = &self.tables[table];
        meta.route(heads[at], || rows.get(at))
    }

    /// Puts the cells that the write `at` has for one of the design's tables.
    #[inline(always)]
    pub fn put(
        &self,
        cluster: &mut Cluster<Exact>,
        (table, at): (usize, usize),
        (region, family): (RegionId, usize),
        scratch: &mut Vec<u8>,
    ) {
        let (workload, (rows, heads)) = (self.workload, &self.tables[table]);
        let column = self.columns.as_ref().filter(|_| table == 0).map(|columns| columns.get(at));
        let cell = NewCell {
            family,
            qualifier: column.unwrap_or(NewCell::QUALIFIER),
            timestamp: self.timestamps[at],
            kind: CellKind::Put,
            value: Value::Filler(self.design.tables[table].value_size),
        };
        if table > 0 || workload.cells == 1 {
            return cluster.mutate(region, heads[at], rows.get(at), [cell]);
        }
        // The cells of one write differ by a number after the qualifier.
        let digits = workload.cell_digits();
        scratch.clear();
        for number in 0..workload.cells {
            scratch.extend_from_slice(cell.qualifier);
            scratch.extend(
                (0..digits).rev().map(|place| b'0' + (number / 10u32.pow(place) % 10) as u8),
            );
        }
        let qualifiers = scratch.chunks(cell.qualifier.len() + digits as usize);
        cluster.mutate(
            region,
            heads[at],
            rows.get(at),
            qualifiers.map(|qualifier| NewCell { qualifier, ..cell }),
        );
    }
}
