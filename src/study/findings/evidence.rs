//! One table of a finished run, and the means to make its writes again.

use std::ops::Range;

use crate::base::Diagnostic;
use crate::base::random::{spread, stream_id};
use crate::base::units::{Micros, seconds};
use crate::cluster::{Config, TableId};
use crate::expr::{Expr, Fields, Part, Value};
use crate::key::{KeyBatch, KeyRange, to_string_binary};
use crate::sim::{Design, FinalRegion, Outcome, Plan, TableSpec};
use crate::study::heat::Judgement;
use crate::study::{Finding, FindingPlace};
use crate::workload::{KeyMaker, KeySpec};

#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub plan: &'a Plan,
    pub design: &'a Design,
    pub outcome: &'a Outcome,
    pub judgement: &'a Judgement,
    pub table: TableId,
}

impl<'a> Evidence<'a> {
    pub fn spec(&self) -> &'a TableSpec {
        &self.design.tables[self.table]
    }

    pub fn parts(&self) -> &'a [Part] {
        self.spec().key.template.parts()
    }

    /// What names a cell: the rowkey, and the qualifier if the design has one.
    pub fn cell_specs(&self) -> impl Iterator<Item = &'a KeySpec> {
        let column = self.design.column.as_ref().filter(|_| self.table == 0);
        [&self.spec().key].into_iter().chain(column)
    }

    pub fn fields(&self) -> &'a Fields {
        &self.plan.workload.fields
    }

    pub fn config(&self) -> Config {
        let config = self.spec().descriptor.config(&self.design.cluster.config);
        config.expect("the table was created with these settings")
    }

    /// The first part of the key that is not the same in every record.
    pub fn lead(&self) -> usize {
        let varies = |part: &Part| part.expr().is_some_and(|it| !it.depends.is_constant());
        self.parts().iter().position(varies).unwrap_or(0)
    }

    pub fn sent(&self) -> u64 {
        self.outcome.sent()
    }

    /// Up to `count` indexes of writes, evenly through `range`.
    pub fn sample(&self, range: Range<u64>, count: u64) -> Vec<u64> {
        spread(stream_id(self.plan.seed, "findings"), range, count)
    }

    /// As many keys as `count`, or as fit in a few megabytes where keys are very long.
    pub fn affordable(&self, count: u64) -> Result<u64, Diagnostic> {
        let keys = self.keys(&self.sample(0..self.sent(), 16))?;
        let longest = keys.longest().max(1);
        Ok(count.min((16 << 20) / longest as u64))
    }

    pub fn keys(&self, indexes: &[u64]) -> Result<KeyBatch, Diagnostic> {
        KeyMaker::new(&self.plan.workload).rowkeys_at(&self.spec().key, indexes.iter().copied())
    }

    /// Empty if a record has no such value, which the run allows of a field that its keys leave out.
    pub fn values(&self, expr: &Expr, indexes: &[u64]) -> Vec<Value> {
        let workload = &self.plan.workload;
        let records = workload.records(indexes.iter().copied());
        workload.evaluator().values(expr, &records).unwrap_or_default()
    }

    /// The regions that the table was created with, in key order.
    pub fn first_regions(&self) -> Vec<&'a KeyRange> {
        self.outcome.first_regions(self.table).map(|life| &life.range).collect()
    }

    pub fn final_regions(&self) -> &'a [FinalRegion] {
        self.own(&self.outcome.regions, |region| region.id)
    }

    /// This table's stretch of a list of all tables' regions.
    pub fn own<T>(&self, regions: &'a [T], id: impl Fn(&T) -> usize) -> &'a [T] {
        let before =
            |table| regions.partition_point(|it| self.outcome.history[id(it)].table < table);
        &regions[before(self.table)..before(self.table + 1)]
    }

    pub fn range(&self, region: usize) -> &'a KeyRange {
        &self.outcome.history[region].range
    }

    pub fn place(&self, keys: &KeyRange, time: Range<Micros>) -> FindingPlace {
        FindingPlace {
            table: self.spec().descriptor.name.clone(),
            start: to_string_binary(&keys.start),
            end: to_string_binary(&keys.end),
            from_s: seconds(time.start),
            to_s: seconds(time.end),
        }
    }

    pub fn throughout(&self, keys: &KeyRange) -> FindingPlace {
        self.place(keys, 0..self.outcome.elapsed)
    }

    /// Says which index a finding is about, unless it is about the design's own table.
    pub fn attribute(&self, mut finding: Finding) -> Finding {
        if self.table > 0 {
            let name = &self.spec().descriptor.name;
            finding.message = format!("In the index `{name}`: {}", finding.message);
        }
        finding
    }
}
