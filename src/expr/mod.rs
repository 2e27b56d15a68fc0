//! The field and key language: parsed, checked, then evaluated a column at a time.
//!
//! [`Fields::compile`] and [`Template::compile`] turn text into a typed tree of [`Expr`], which an
//! [`Evaluator`] runs over [`Records`]. A value is a pure function of the seed and the record.

mod apply;
mod check;
mod date;
mod evaluate;
mod fields;
mod format;
mod function;
mod integer;
mod millis;
mod parse;
mod source;
mod template;
mod tree;
mod vector;
mod zipf;

pub use date::{Pattern as DatePattern, Token as DateToken};
pub use evaluate::{EvalError, Evaluator, Given, Records, Target};
pub use fields::{Clock, Columns, FieldId, Fields};
pub use format::Format;
pub use function::{Function, Operator};
pub use millis::parse_millis;
pub use source::{Choice, Distribution, SOURCES, Source};
pub use template::{Part, Template};
pub use tree::{Depends, Expr, Kind, NAMED_CONSTANTS, Type, Value};
pub use zipf::Zipf;

/// How deep an expression may nest, counting each operator of a chain and the fields that it uses.
pub const MAX_DEPTH: usize = 100;
/// The longest value that an expression or a template may be able to make.
pub const MAX_VALUE_BYTES: usize = 65_536;
/// The longest text of an expression or a template.
pub const MAX_TEXT_BYTES: usize = 65_536;
/// How many fields may be defined, besides a file's columns.
pub const MAX_FIELDS: usize = 256;
