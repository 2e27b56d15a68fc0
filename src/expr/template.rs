//! A key's template: text, bytes and formatted expressions.

use std::sync::Arc;

use super::check::{Checker, within_limits};
use super::parse::{self, Piece};
use super::{Expr, FieldId, Fields, Format, Function, Kind, Operator, Value};
use crate::base::Fault;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Text and escapes, as bytes. Never empty, and never beside another.
    Literal(Vec<u8>),
    /// Under a numeric format `expr` is an integer; under a padding one, text or bytes.
    Value { expr: Expr, format: Option<Format> },
}

impl Part {
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::Literal(_) => None,
            Self::Value { expr, .. } => Some(expr),
        }
    }

    /// An expression whose [`Value::bytes`] are this part of the key, format and all.
    pub fn to_expr(&self) -> Expr {
        match self {
            Self::Literal(bytes) => {
                let origin: Arc<str> = format!("'{}'", Value::Bytes(bytes.clone())).into();
                Expr::new(Kind::Constant(Value::Bytes(bytes.clone())), &origin, 0..origin.len())
            }
            Self::Value { expr, format: None } => expr.clone(),
            Self::Value { expr, format: Some(format) } => {
                let kind = Kind::Format(expr.clone().into(), *format);
                Expr::new(kind, &expr.origin, expr.span.clone())
            }
        }
    }
}

/// Independent of the seed, so one template serves every run.
#[derive(Clone, Debug)]
pub struct Template {
    text: Arc<str>,
    parts: Vec<Part>,
    whole: Expr,
    phoenix_salt: Option<u16>,
}

impl Template {
    /// `stream_name` names the draws of any random source inside the template.
    pub fn compile(text: &str, fields: &Fields, stream_name: &str) -> Result<Self, Fault> {
        let pieces = parse::template(text)?;
        let mut checker = Checker::of_template(&fields.table, text, stream_name);
        let part = |piece| match piece {
            Piece::Literal(bytes) => Ok(Part::Literal(bytes)),
            Piece::Value(syntax, format) => {
                checker.formatted(&syntax, format).map(|expr| Part::Value { expr, format })
            }
        };
        let parts = pieces.into_iter().map(part).collect::<Result<Vec<Part>, Fault>>()?;
        let text: Arc<str> = text.into();
        let whole = within_limits(joined(&parts, &text))?;
        Ok(Self { text, parts, whole, phoenix_salt: None })
    }

    /// Puts Phoenix's salt of the key before it, as a first part. 0 buckets is no salt.
    pub fn with_phoenix_salt(mut self, buckets: u16) -> Self {
        if buckets == 0 {
            return self;
        }
        let origin: Arc<str> = format!("phoenix_salt = {buckets}").into();
        let node = |kind| Expr::new(kind, &origin, 0..origin.len());
        let call = |function, argument| node(Kind::Call(function, vec![argument]));
        let hash = call(Function::BytesHash, self.whole);
        let count = node(Kind::Constant(Value::Int(buckets.into())));
        let bucket = node(Kind::Binary(Operator::Remainder, hash.into(), count.into()));
        let expr = call(Function::Byte, call(Function::Abs, bucket));
        self.parts.insert(0, Part::Value { expr, format: None });
        Self { whole: joined(&self.parts, &self.text), phoenix_salt: Some(buckets), ..self }
    }

    /// As it was typed, and so without Phoenix's salt.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The buckets of the first part, if that is Phoenix's salt.
    pub fn phoenix_salt(&self) -> Option<u16> {
        self.phoenix_salt
    }

    /// The whole key as one expression.
    pub fn expr(&self) -> &Expr {
        &self.whole
    }

    /// The fields that it names itself, each once, from left to right.
    pub fn fields(&self) -> Vec<FieldId> {
        self.whole.fields()
    }
}

fn joined(parts: &[Part], text: &Arc<str>) -> Expr {
    let kind = match parts {
        [] => Kind::Constant(Value::Text(String::new())),
        _ => Kind::Call(Function::Concat, parts.iter().map(Part::to_expr).collect()),
    };
    Expr::new(kind, text, 0..text.len())
}
