//! The common part of HBase's filter language. A filter narrows what a scan returns, not what it reads.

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
    /// Each sees only the cells that those before it have kept.
    All(Vec<Filter>),
    Any(Vec<Filter>),
    Compare(Part, Test),
    /// Keeps a whole row by the value in one of its columns.
    ColumnValue {
        column: Column,
        test: Test,
        needs_column: bool,
        latest_only: bool,
    },
    FirstKeyOnly,
    KeyOnly,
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

    /// Leaves those of a row's cells that pass.
    pub fn apply(&self, row: &[u8], cells: &mut Vec<RowCell>) {
        self.select(row, cells);
        if self.has(|leaf| matches!(leaf, Self::KeyOnly)) {
            cells.iter_mut().for_each(|cell| cell.value = Value::Bytes(&[]));
        }
    }

    fn select(&self, row: &[u8], cells: &mut Vec<RowCell>) {
        match self {
            Self::All(filters) => filters.iter().for_each(|filter| filter.select(row, cells)),
            Self::Any(filters) => {
                let mut kept = vec![cells.clone(); filters.len()];
                filters.iter().zip(&mut kept).for_each(|(filter, own)| filter.select(row, own));
                cells.retain(|cell| kept.iter().any(|own| own.contains(cell)));
            }
            Self::Compare(part, test) => cells.retain(|cell| match part {
                Part::Row => test.accepts(row),
                Part::Family => test.accepts(cell.family.as_bytes()),
                Part::Qualifier => test.accepts(cell.qualifier),
                Part::Value => test.accepts_value(cell),
            }),
            Self::ColumnValue { column, test, needs_column, latest_only } => {
                let versions = cells.iter().filter(|cell| column.holds(cell));
                let tested = versions.take(if *latest_only { 1 } else { usize::MAX });
                let passes = tested.map(|cell| test.accepts_value(cell)).max();
                if !passes.unwrap_or(!needs_column) {
                    cells.clear();
                }
            }
            Self::FirstKeyOnly => cells.truncate(1),
            Self::KeyOnly => {}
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
        if any.has(|it| !matches!(it, Filter::Compare(..)))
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
            "ColumnPrefixFilter" => {
                |it| Ok(Filter::Compare(Part::Qualifier, Test::prefix(it.quoted()?)))
            }
            "RowFilter" => |it| Ok(Filter::Compare(Part::Row, it.test()?)),
            "FamilyFilter" => |it| Ok(Filter::Compare(Part::Family, it.test()?)),
            "QualifierFilter" => |it| Ok(Filter::Compare(Part::Qualifier, it.test()?)),
            "ValueFilter" => |it| Ok(Filter::Compare(Part::Value, it.test()?)),
            "SingleColumnValueFilter" => Self::column_value,
            "FirstKeyOnlyFilter" => |_| Ok(Filter::FirstKeyOnly),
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
        Ok(Filter::ColumnValue { column, test, needs_column, latest_only })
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
