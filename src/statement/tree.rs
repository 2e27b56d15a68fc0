//! A statement as it was parsed, before its values are worked out.

use std::ops::Range;

use super::Kind;

pub(super) struct Expression {
    pub node: Node,
    pub span: Range<usize>,
}

pub(super) enum Node {
    Literal(Kind),
    Interpolated(Vec<Expression>),
    Array(Vec<Expression>),
    Hash(Vec<(Expression, Expression)>),
    Sequence(Vec<Expression>),
    Assign(String, Box<Expression>),
    /// A variable, a command, a method or an operator.
    Call(Box<Call>),
}

pub(super) struct Call {
    pub receiver: Option<Expression>,
    pub name: String,
    pub name_span: Range<usize>,
    pub arguments: Vec<Expression>,
    pub block: Option<Block>,
}

pub(super) struct Block {
    pub parameter: String,
    pub body: Expression,
}
