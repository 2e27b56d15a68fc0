//! The common part of HBase's filter language. A filter narrows what a scan returns, not what it reads.

use std::cell::Cell;
use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::base::{Fault, limits};
use crate::cluster::rows::Value;
use crate::cluster::{Column, RowCell};

const SUPPORTED: &str = "PrefixFilter, RowFilter, FamilyFilter, QualifierFilter, ColumnPrefixFilter, \
    ValueFilter, SingleColumnValueFilter, KeyOnlyFilter and FirstKeyOnlyFilter";

/// A longer operator stands before its own first character.
const OPERATORS: [(&str, &[Ordering]); 6] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

pub(super) enum Filter {
    /// Each sees only the cells that those before it include.
    All(Vec<Filter>),
    Any(Vec<Filter>),
    Compare(Part, Test),
    ColumnPrefix(Vec<u8>),
    /// Keeps a whole row by the value in one of its columns.
    ColumnValue {
        column: Column,
        test: Test,
        needs_column: bool,
        latest_only: bool,
        /// Once the column has been seen in this row.
        passed: Cell<Option<bool>>,
    },
    FirstKeyOnly {
        has_seen_cell: Cell<bool>,
    },
    KeyOnly,
}

/// What a filter makes of a cell, by how far the scanner then moves. No filter sees what it leaps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step<'a> {
    Include,
    Skip,
    SeekQualifier(&'a [u8]),
    NextFamily,
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    Row,
    Family,
    Qualifier,
    Value,
}

pub(super) struct Test {
    accepted: &'static [Ordering],
    comparator: Comparator,
    operand: Vec<u8>,
}

enum Comparator {
    Binary,
    BinaryPrefix,
    /// In any letter case.
    Substring,
}

impl Filter {
    pub fn parse(text: &[u8]) -> Result<Self, Fault> {
        let mut parser = Parser { rest: text };
        let filter = parser.any(1)?;
        if parser.rest.trim_ascii().is_empty() {
            Ok(filter)
        } else {
            Err(parser.expected("AND or OR"))
        }
    }

    pub fn first_key_only() -> Self {
        Self::FirstKeyOnly { has_seen_cell: false.into() }
    }

    /// Leaves those of a row's cells that pass, and no more than `versions` of each column.
    pub fn apply(&self, row: &[u8], cells: &mut Vec<RowCell>, versions: usize) {
        self.reset();
        let mut kept = Vec::new();
        for family in cells.chunk_by(|a, b| a.family == b.family) {
            self.select(row, family, versions, &mut kept);
        }
        *cells = if self.keeps_row() { kept } else { Vec::new() };
        if self.has(|leaf| matches!(leaf, Self::KeyOnly)) {
            cells.iter_mut().for_each(|cell| cell.value = Value::Bytes(&[]));
        }
    }

    pub fn may_miss_tested_column(&self) -> bool {
        self.has(|it| matches!(it, Self::ColumnValue { .. }))
            && self.has(|it| {
                matches!(
                    it,
                    Self::FirstKeyOnly { .. }
                        | Self::ColumnPrefix(_)
                        | Self::Compare(Part::Family, _)
                )
            })
    }

    fn select<'a>(
        &self,
        row: &[u8],
        family: &[RowCell<'a>],
        versions: usize,
        kept: &mut Vec<RowCell<'a>>,
    ) {
        let mut sought: &[u8] = &[];
        for column in family.chunk_by(|a, b| a.qualifier == b.qualifier) {
            let full = kept.len() + versions;
            for cell in column {
                if cell.qualifier < sought {
                    break;
                }
                match self.judge(row, cell) {
                    Step::Include if kept.len() == full => break,
                    Step::Include => kept.push(*cell),
                    Step::Skip => {}
                    Step::SeekQualifier(qualifier) => sought = qualifier,
                    Step::NextFamily => return,
                }
            }
        }
    }

    fn judge(&self, row: &[u8], cell: &RowCell) -> Step<'_> {
        let (includes, otherwise) = match self {
            Self::All(filters) => {
                let mut steps = filters.iter().map(|filter| filter.judge(row, cell));
                return steps.find(|&step| step != Step::Include).unwrap_or(Step::Include);
            }
            Self::Any(filters) => {
                let steps = filters.iter().map(|filter| filter.judge(row, cell));
                return steps.min().unwrap_or(Step::Include);
            }
            Self::Compare(Part::Row, test) => (test.accepts(row), Step::NextFamily),
            Self::Compare(Part::Family, test) => {
                (test.accepts(cell.family.as_bytes()), Step::NextFamily)
            }
            Self::Compare(Part::Qualifier, test) => (test.accepts(cell.qualifier), Step::Skip),
            Self::Compare(Part::Value, test) => (test.accepts_value(cell), Step::Skip),
            Self::ColumnPrefix(prefix) if cell.qualifier < prefix.as_slice() => {
                return Step::SeekQualifier(prefix);
            }
            Self::ColumnPrefix(prefix) => (cell.qualifier.starts_with(prefix), Step::NextFamily),
            Self::ColumnValue { column, test, latest_only, passed, .. } => {
                let is_settled = passed.get().is_some_and(|passed| passed || *latest_only);
                if !is_settled && column.holds(cell) {
                    passed.set(Some(test.accepts_value(cell)));
                }
                (!latest_only || passed.get() != Some(false), Step::NextFamily)
            }
            Self::FirstKeyOnly { has_seen_cell } => {
                (!has_seen_cell.replace(true), Step::NextFamily)
            }
            Self::KeyOnly => return Step::Include,
        };
        if includes { Step::Include } else { otherwise }
    }

    fn keeps_row(&self) -> bool {
        match self {
            Self::All(filters) => filters.iter().all(Self::keeps_row),
            Self::Any(filters) => filters.iter().any(Self::keeps_row),
            Self::ColumnValue { needs_column, passed, .. } => passed.get().unwrap_or(!needs_column),
            _ => true,
        }
    }

    fn reset(&self) {
        match self {
            Self::All(filters) | Self::Any(filters) => filters.iter().for_each(Self::reset),
            Self::ColumnValue { passed, .. } => passed.set(None),
            Self::FirstKeyOnly { has_seen_cell } => has_seen_cell.set(false),
            _ => {}
        }
    }

    fn has(&self, wanted: fn(&Self) -> bool) -> bool {
        match self {
            Self::All(filters) | Self::Any(filters) => filters.iter().any(|it| it.has(wanted)),
            leaf => wanted(leaf),
        }
    }
}

impl Test {
    fn prefix(operand: Vec<u8>) -> Self {
        Self { accepted: &[Equal], comparator: Comparator::BinaryPrefix, operand }
    }

    fn accepts(&self, bytes: &[u8]) -> bool {
        let lower = |bytes| String::from_utf8_lossy(bytes).to_lowercase();
        self.accepted.contains(&match self.comparator {
            Comparator::Binary => bytes.cmp(&self.operand),
            Comparator::BinaryPrefix => {
                bytes[..bytes.len().min(self.operand.len())].cmp(&self.operand)
            }
            Comparator::Substring if lower(bytes).contains(&lower(&self.operand)) => Equal,
            Comparator::Substring => Less,
        })
    }

    /// A loaded cell has no bytes, and is compared as if it were empty.
    fn accepts_value(&self, cell: &RowCell) -> bool {
        self.accepts(if let Value::Bytes(bytes) = cell.value { bytes } else { &[] })
    }
}

struct Parser<'a> {
    rest: &'a [u8],
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.strip_prefix(token.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, wanted: &str) -> Fault {
        let place = match self.rest.trim_ascii() {
            [] => "at its end".into(),
            rest => format!("before `{}`", String::from_utf8_lossy(rest)),
        };
        let hint = "write it as \"RowFilter(>=, 'binary:a') AND ValueFilter(=, 'substring:b')\"";
        Fault::new(format!("the filter needs {wanted} {place}"), hint)
    }

    fn any(&mut self, depth: u64) -> Result<Filter, Fault> {
        limits::STATEMENT_DEPTH.check(depth)?;
        let mut choices = Vec::new();
        while choices.is_empty() || self.eat("OR") {
            let mut all = vec![self.one(depth)?];
            while self.eat("AND") {
                all.push(self.one(depth)?);
            }
            choices.push(Filter::All(all));
        }
        if choices.len() == 1 {
            return Ok(choices.remove(0));
        }
        // Under OR, HBase's filters of other kinds affect each other in ways that are not modelled.
        let any = Filter::Any(choices);
        if any.has(|it| !matches!(it, Filter::Compare(..) | Filter::ColumnPrefix(_)))
            && any.has(|it| !matches!(it, Filter::ColumnValue { .. }))
        {
            let hint = "join SingleColumnValueFilters only with each other, and the key-only filters only by AND";
            return Err(Fault::new(
                "the simulator does not support OR between these filters",
                hint,
            ));
        }
        Ok(any)
    }

    fn one(&mut self, depth: u64) -> Result<Filter, Fault> {
        let filter = if self.eat("(") { self.any(depth + 1)? } else { self.named()? };
        self.expect(")").and(Ok(filter))
    }

    /// A filter up to its closing parenthesis.
    fn named(&mut self) -> Result<Filter, Fault> {
        let length = self.rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let name = String::from_utf8_lossy(self.rest.split_off(..length).unwrap_or_default());
        let read: fn(&mut Self) -> Result<Filter, Fault> = match name.as_ref() {
            "PrefixFilter" => |it| Ok(Filter::Compare(Part::Row, Test::prefix(it.quoted()?))),
            "ColumnPrefixFilter" => |it| Ok(Filter::ColumnPrefix(it.quoted()?)),
            "RowFilter" => |it| Ok(Filter::Compare(Part::Row, it.test()?)),
            "FamilyFilter" => |it| Ok(Filter::Compare(Part::Family, it.test()?)),
            "QualifierFilter" => |it| Ok(Filter::Compare(Part::Qualifier, it.test()?)),
            "ValueFilter" => |it| Ok(Filter::Compare(Part::Value, it.test()?)),
            "SingleColumnValueFilter" => Self::column_value,
            "FirstKeyOnlyFilter" => |_| Ok(Filter::first_key_only()),
            "KeyOnlyFilter" => |_| Ok(Filter::KeyOnly),
            "" => return Err(self.expected("a name")),
            other => {
                let message = format!("the simulator does not support `{other}` in a filter");
                return Err(Fault::new(message, format!("it has {SUPPORTED}, with AND and OR")));
            }
        };
        self.expect("(")?;
        read(self)
    }

    fn column_value(&mut self) -> Result<Filter, Fault> {
        let family = String::from_utf8_lossy(&self.quoted()?).into();
        self.expect(",")?;
        let column = Column { family, qualifier: Some(self.quoted()?) };
        self.expect(",")?;
        let (test, mut needs_column, mut latest_only) = (self.test()?, false, true);
        if self.eat(",") {
            needs_column = self.flag()?;
            self.expect(",")?;
            latest_only = self.flag()?;
        }
        Ok(Filter::ColumnValue { column, test, needs_column, latest_only, passed: None.into() })
    }

    fn flag(&mut self) -> Result<bool, Fault> {
        let flag = [true, false].into_iter().find(|flag| self.eat(&flag.to_string()));
        flag.ok_or_else(|| self.expected("true or false"))
    }

    fn test(&mut self) -> Result<Test, Fault> {
        let operator = OPERATORS.into_iter().find(|operator| self.eat(operator.0));
        let (operator, accepted) = operator.ok_or_else(|| self.expected("an operator"))?;
        self.expect(",")?;
        let text = self.quoted()?;
        let mut parts = text.splitn(2, |&byte| byte == b':');
        let name = String::from_utf8_lossy(parts.next().unwrap_or_default()).to_lowercase();
        let (comparator, operand) = match (name.as_str(), parts.next()) {
            ("binary", Some(operand)) => (Comparator::Binary, operand),
            ("binaryprefix", Some(operand)) => (Comparator::BinaryPrefix, operand),
            ("substring", Some(operand)) if ["=", "!="].contains(&operator) => {
                (Comparator::Substring, operand)
            }
            _ => {
                let message = format!(
                    "the simulator does not support `{name}` as a comparator for `{operator}`"
                );
                let hint = "write 'binary:a' or 'binaryprefix:a', or 'substring:a' with = or !=";
                return Err(Fault::new(message, hint));
            }
        };
        Ok(Test { accepted, comparator, operand: operand.into() })
    }

    /// Within single quotes, two of them stand for one.
    fn quoted(&mut self) -> Result<Vec<u8>, Fault> {
        self.expect("'")?;
        let mut bytes = Vec::new();
        loop {
            let (byte, length) = match self.rest {
                [] => return Err(self.expected("`'`")),
                [b'\'', b'\'', ..] => (b'\'', 2),
                [b'\'', ..] => return self.expect("'").and(Ok(bytes)),
                [byte, ..] => (*byte, 1),
            };
            bytes.push(byte);
            self.rest = &self.rest[length..];
        }
    }
}
