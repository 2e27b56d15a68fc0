//! Making keys for records, and blaming the right line when one cannot be made.

use super::Workload;
use crate::base::text::grouped;
use crate::base::{Diagnostic, Fault, Place};
use crate::expr::{EvalError, Evaluator, Expr, Records, Template, Value};
use crate::key::{KeyBatch, MAX_ROW_LENGTH};

/// A template, and where the user wrote it.
#[derive(Clone, Debug)]
pub struct KeySpec {
    pub template: Template,
    pub place: Place,
}

/// One thread's means of making keys.
pub struct KeyMaker<'a> {
    workload: &'a Workload,
    evaluator: Evaluator,
}

impl<'a> KeyMaker<'a> {
    pub fn new(workload: &'a Workload) -> Self {
        Self { workload, evaluator: workload.evaluator() }
    }

    /// The rowkeys of the writes with these indexes.
    pub fn rowkeys_at(
        &mut self,
        spec: &KeySpec,
        indexes: impl IntoIterator<Item = u64>,
    ) -> Result<KeyBatch, Diagnostic> {
        self.rowkeys(spec, &self.workload.records(indexes))
    }

    pub fn rowkeys(&mut self, spec: &KeySpec, records: &Records) -> Result<KeyBatch, Diagnostic> {
        self.make(spec, records, 1)
    }

    /// Unlike a rowkey, a qualifier may be empty.
    pub fn qualifiers(
        &mut self,
        spec: &KeySpec,
        records: &Records,
    ) -> Result<KeyBatch, Diagnostic> {
        self.make(spec, records, 0)
    }

    /// The values of a part of a key, or of a field by which its table is read.
    pub fn values(
        &mut self,
        spec: &KeySpec,
        expr: &Expr,
        records: &Records,
    ) -> Result<Vec<Value>, Diagnostic> {
        let values = self.evaluator.values(expr, records);
        values.map_err(|error| {
            self.blame(spec, EvalError { fault: Fault { span: None, ..error.fault }, ..error })
        })
    }

    /// For each record, the chance of the random draws on which the keys depend.
    pub fn chances(&mut self, specs: &[&KeySpec], records: &Records) -> Vec<f64> {
        let templates: Vec<&Template> = specs.iter().map(|spec| &spec.template).collect();
        self.evaluator.chances(&templates, records)
    }

    fn make(
        &mut self,
        spec: &KeySpec,
        records: &Records,
        shortest: usize,
    ) -> Result<KeyBatch, Diagnostic> {
        let mut keys = KeyBatch::default();
        self.evaluator.keys(&spec.template, records, &mut keys).map_err(|e| self.blame(spec, e))?;
        let is_refused = |key: &[u8]| !(shortest..=MAX_ROW_LENGTH).contains(&key.len());
        let Some(at) = keys.iter().position(is_refused) else { return Ok(keys) };
        let fault = match keys.get(at).len() {
            0 => Fault::new("the key is empty", "HBase refuses an empty rowkey: add a fixed part"),
            length => Fault::new(
                format!("the key is {} bytes long", grouped(length as u64)),
                "HBase takes at most 32,767 bytes: shorten the long part, or hash it with md5(...)",
            ),
        };
        Err(self.blame(spec, EvalError { seq: records.seqs[at], fault, column: None, field: None }))
    }

    fn blame(&self, spec: &KeySpec, error: EvalError) -> Diagnostic {
        let record = match &self.workload.file {
            Some(file) => {
                let line = file.lines[(error.seq % file.lines.len() as u64) as usize];
                let column = error.column.map(|name| format!(", column `{name}`"));
                format!("{}:{line}{}", file.name, column.unwrap_or_default())
            }
            None => format!("write {}", grouped(error.seq)),
        };
        let message = format!("{record}: {}", error.fault.message);
        spec.place.blame(Fault { message, ..error.fault })
    }
}
