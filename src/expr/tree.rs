//! The checked tree. Every conversion in it is a call: `num`, `str` or `millis`.

use std::borrow::Cow;
use std::fmt;
use std::ops::{BitOr, Range};
use std::sync::Arc;

use super::{FieldId, Format, Function, Operator, Source};
use crate::base::text::printable;
use crate::key::to_string_binary;

/// The integers that have a name.
pub const NAMED_CONSTANTS: [(&str, i64); 3] =
    [("MAX_LONG", i64::MAX), ("MIN_LONG", i64::MIN), ("MAX_INT", i32::MAX as i64)];

/// Ordered so that the greater of two types can hold the values of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Int,
    Text,
    Bytes,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Int(i64),
    Text(String),
    Bytes(Vec<u8>),
}

impl Value {
    pub fn ty(&self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Text(_) => Type::Text,
            Self::Bytes(_) => Type::Bytes,
        }
    }

    /// The value as it stands in a key: an integer is its decimal text.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Int(number) => number.to_string().into_bytes().into(),
            Self::Text(text) => text.as_bytes().into(),
            Self::Bytes(bytes) => bytes.into(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Text(text) => f.pad(&printable(text)),
            Self::Bytes(bytes) => f.pad(&to_string_binary(bytes)),
        }
    }
}

/// What a value varies with, directly or through fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Depends {
    /// On `Records::draws`.
    pub random: bool,
    /// On `Records::seqs`: a counter or a file's column.
    pub seq: bool,
    /// On `Records::now_ms`.
    pub time: bool,
    /// On a file's column.
    pub file: bool,
}

impl Depends {
    pub fn is_constant(self) -> bool {
        self == Self::default()
    }
}

impl BitOr for Depends {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            random: self.random | other.random,
            seq: self.seq | other.seq,
            time: self.time | other.time,
            file: self.file | other.file,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Constant(Value),
    Field(FieldId),
    /// The whole definition of a field that is a file's column.
    Column(usize),
    Source(Source),
    /// `-x` is `0 - x`, and `~x` is `-1 ^ x`.
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// A negative bound counts from the end; one past an end stops there.
    Slice {
        of: Box<Expr>,
        start: i64,
        end: Option<i64>,
    },
    /// A pattern or a width among the arguments is always a `Constant`.
    Call(Function, Vec<Expr>),
    /// A formatted part of a template, as an expression.
    Format(Box<Expr>, Format),
}

impl Kind {
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Self::Binary(_, left, right) => vec![left, right],
            Self::Slice { of, .. } | Self::Format(of, _) => vec![of],
            Self::Call(_, arguments) => arguments.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn children_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Binary(_, left, right) => vec![left, right],
            Self::Slice { of, .. } | Self::Format(of, _) => vec![of],
            Self::Call(_, arguments) => arguments.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}

/// Two expressions are equal if they compute the same thing the same way, however they are spaced.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub depends: Depends,
    /// No value is longer than this, in bytes; an integer counts as its decimal text.
    pub max_bytes: usize,
    /// Where it stands in its field's definition or its template.
    pub span: Range<usize>,
    pub(super) origin: Arc<str>,
    /// The nesting from here down, through fields.
    pub(super) depth: usize,
    /// The greatest `max_bytes` from here down, through fields.
    pub(super) widest: usize,
}

/// The length of `-9223372036854775808`.
pub(super) const INT_BYTES: usize = 20;

impl Expr {
    /// Works out all that follows from `kind`. What a field or a column holds, the caller adds.
    pub(super) fn new(kind: Kind, origin: &Arc<str>, span: Range<usize>) -> Self {
        let (ty, max_bytes) = match &kind {
            Kind::Constant(value) => (value.ty(), value.bytes().len()),
            Kind::Field(_) | Kind::Column(_) => (Type::Text, 0),
            Kind::Source(source) => source.result(),
            Kind::Binary(..) => (Type::Int, INT_BYTES),
            Kind::Slice { of, start, end } => (of.ty, slice_bytes(of, *start, *end)),
            Kind::Call(function, arguments) => function.result(arguments),
            Kind::Format(of, format) => (of.ty.max(Type::Text), format.max_bytes(of.max_bytes)),
        };
        let mut depends = match &kind {
            Kind::Source(source) => source.depends(),
            Kind::Column(_) => Depends { seq: true, file: true, ..Depends::default() },
            _ => Depends::default(),
        };
        let (mut depth, mut widest) = (1, max_bytes);
        for child in kind.children() {
            depends = depends | child.depends;
            depth = depth.max(child.depth + 1);
            widest = widest.max(child.widest);
        }
        Self { kind, ty, depends, max_bytes, span, origin: origin.clone(), depth, widest }
    }

    /// As the user typed it. A conversion that the user did not type has its argument's text.
    pub fn text(&self) -> &str {
        &self.origin[self.span.clone()]
    }

    pub fn children(&self) -> Vec<&Expr> {
        self.kind.children()
    }

    /// This node and all below it, parents first, without entering fields.
    pub fn nodes(&self) -> impl Iterator<Item = &Expr> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The fields that it names itself, each once, from left to right.
    pub fn fields(&self) -> Vec<FieldId> {
        let mut found = Vec::new();
        for node in self.nodes() {
            match node.kind {
                Kind::Field(id) if !found.contains(&id) => found.push(id),
                _ => {}
            }
        }
        found
    }

    /// The sources that it holds itself, and not through a field.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.nodes().filter_map(|node| match &node.kind {
            Kind::Source(source) => Some(source),
            _ => None,
        })
    }

    /// Whether it holds a source of its own, so that its fields alone do not settle its value.
    pub fn has_source(&self) -> bool {
        self.sources().next().is_some()
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.kind {
            Kind::Constant(Value::Int(number)) => Some(number),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Constant(Value::Text(text)) => Some(text),
            _ => None,
        }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

fn slice_bytes(of: &Expr, start: i64, end: Option<i64>) -> usize {
    let units = match end {
        Some(end) if end >= 0 => end.saturating_sub(start.max(0)).max(0).unsigned_abs(),
        _ if start < 0 => start.unsigned_abs(),
        _ => u64::MAX,
    };
    let is_digest = matches!(of.kind, Kind::Call(function, _) if function.is_digest());
    let unit_bytes = if of.ty == Type::Bytes || is_digest { 1 } else { 3 };
    units.saturating_mul(unit_bytes).min(of.max_bytes as u64) as usize
}
