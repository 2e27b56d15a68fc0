//! Which of a design's tables serves a read.

use super::Design;
use crate::base::Diagnostic;
use crate::base::units::{Micros, SECOND};
use crate::cluster::TableId;
use crate::workload::{Read, ReadCost, ReadPlan, Workload};

impl Design {
    pub fn read_plan<'a>(
        &'a self,
        workload: &'a Workload,
        read: &'a Read,
        table: TableId,
    ) -> ReadPlan<'a> {
        let spec = &self.tables[table];
        let ttl = spec.descriptor.families[0].ttl_seconds.map(|ttl| Micros::from(ttl) * SECOND);
        ReadPlan::new(workload, read, &spec.key, ttl)
    }

    /// Which of `tables`, at least one, serves a read with the least effort, and its cost there as
    /// counted on `samples` writes.
    pub fn cheapest_table(
        &self,
        workload: &Workload,
        read: &Read,
        mut tables: impl Iterator<Item = TableId>,
        samples: u64,
    ) -> Result<(TableId, ReadCost), Diagnostic> {
        let cost =
            |table| self.read_plan(workload, read, table).at(workload.writes)?.cost(samples, None);
        let first = tables.next().unwrap_or(0);
        tables.try_fold((first, cost(first)?), |best, table| {
            let cost = cost(table)?;
            // An index must win by more than a sample's noise.
            Ok(if cost.effort() < 0.9 * best.1.effort() { (table, cost) } else { best })
        })
    }
}
