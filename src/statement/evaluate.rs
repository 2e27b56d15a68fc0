//! Working out a statement's arguments, within a budget.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cursor::unsupported;
use super::tree::{Block, Call, Expression, Node};
use super::{Kind, RubyString, Statement, Value, format, methods, syntax};
use crate::base::{Fault, limits};

/// What `name = value` has set so far.
#[derive(Clone, Debug, Default)]
pub struct Variables(BTreeMap<String, Value>);

impl Variables {
    /// The commands that `text` gives, in order; a loop gives its commands once a turn.
    pub fn parse(&mut self, text: &str) -> Result<Vec<Statement>, Fault> {
        let mut evaluator = Evaluator { variables: &mut self.0, statements: Vec::new(), spent: 0 };
        evaluator.run(&syntax::parse(text)?)?;
        Ok(evaluator.statements)
    }
}

struct Evaluator<'a> {
    variables: &'a mut BTreeMap<String, Value>,
    statements: Vec<Statement>,
    spent: u64,
}

impl Evaluator<'_> {
    /// Evaluates for the effect alone: only here may a command stand.
    fn run(&mut self, expression: &Expression) -> Result<(), Fault> {
        match &expression.node {
            Node::Sequence(steps) => steps.iter().try_for_each(|step| self.run(step)),
            Node::Assign(..) => self.value(expression).map(drop),
            Node::Call(call) => match (&call.receiver, &call.block) {
                (None, _) => {
                    let arguments = self.values(&call.arguments)?;
                    let (command, span) = (call.name.clone(), call.name_span.clone());
                    self.statements.push(Statement { command, span, arguments });
                    self.spend(size_of::<Statement>() + call.name.len())
                }
                (Some(receiver), Some(block)) => {
                    self.each(call, receiver, block, Self::run).map(drop)
                }
                (Some(_), None) => self.value(expression).and(Err(no_command(expression))),
            },
            _ => Err(no_command(expression)),
        }
        .map_err(|fault| fault.at(expression.span.clone()))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        self.spent = limits::STATEMENT_SIZE.check(self.spent + bytes as u64)?;
        Ok(())
    }

    fn values(&mut self, expressions: &[Expression]) -> Result<Vec<Value>, Fault> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn value(&mut self, expression: &Expression) -> Result<Value, Fault> {
        let span = expression.span.clone();
        let kind = self.kind(expression).map_err(|fault| fault.at(span.clone()))?;
        let value = Value { kind, span };
        self.spend(value.weight())?;
        Ok(value)
    }

    fn kind(&mut self, expression: &Expression) -> Result<Kind, Fault> {
        Ok(match &expression.node {
            Node::Literal(kind) => kind.clone(),
            Node::Array(items) => Kind::Array(self.values(items)?),
            Node::Sequence(steps) => self.values(steps)?.pop().map_or(Kind::Nil, |last| last.kind),
            Node::Call(call) => self.call(call)?,
            Node::Interpolated(parts) => {
                let mut string = RubyString::default();
                for part in self.values(parts)? {
                    string.append(&part.to_s()?);
                }
                Kind::String(string)
            }
            Node::Hash(pairs) => {
                let pairs =
                    pairs.iter().map(|(key, value)| Ok((self.value(key)?, self.value(value)?)));
                Kind::Hash(pairs.collect::<Result<_, Fault>>()?)
            }
            Node::Assign(name, value) => {
                let value = self.value(value)?;
                self.variables.insert(name.clone(), value.clone());
                value.kind
            }
        })
    }

    fn call(&mut self, call: &Call) -> Result<Kind, Fault> {
        let (name, span) = (call.name.as_str(), call.name_span.clone());
        match (&call.receiver, &call.block) {
            (Some(receiver), Some(block)) if matches!(name, "map" | "collect") => {
                Ok(Kind::Array(self.each(call, receiver, block, Self::value)?))
            }
            (_, Some(_)) => Err(unsupported(&format!("the value of `{name}` with a block"), span)),
            (Some(receiver), None) => self.method(call, receiver).map(|value| value.kind),
            (None, None) => match (name, self.values(&call.arguments)?.as_slice()) {
                ("format" | "sprintf", [pattern, values @ ..]) => format::apply(pattern, values),
                (_, [_, ..]) => Err(unsupported(&format!("the value of `{name}`"), span)),
                (_, []) => self.variable(name, &span),
            },
        }
    }

    fn variable(&self, name: &str, span: &Range<usize>) -> Result<Kind, Fault> {
        let Some(value) = self.variables.get(name) else {
            let hint =
                format!("put text in quotes, as '{name}', or set it first with `{name} = ...`");
            return Err(Fault::new(format!("unknown variable `{name}`"), hint).at(span.clone()));
        };
        let mut value = value.clone();
        value.move_to(span);
        Ok(value.kind)
    }

    fn method(&mut self, call: &Call, receiver: &Expression) -> Result<Value, Fault> {
        let (receiver, arguments) = (self.value(receiver)?, self.values(&call.arguments)?);
        let Some(kind) = methods::call(&receiver, &call.name, &arguments)? else {
            let owner = match &receiver.kind {
                Kind::Constant(name) => format!("`{name}`"),
                _ => receiver.type_name().into(),
            };
            return Err(unsupported(
                &format!("`{}` on {owner}", call.name),
                call.name_span.clone(),
            ));
        };
        Ok(Value { kind, ..receiver })
    }

    /// Gives `visit` the block's body once for each item that the call yields.
    fn each<T>(
        &mut self,
        call: &Call,
        receiver: &Expression,
        block: &Block,
        visit: fn(&mut Self, &Expression) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let items = methods::items(&self.method(call, receiver)?)?;
        self.spend(items.iter().map(Value::weight).sum())?;
        let shadowed = self.variables.remove(&block.parameter);
        let results = items.into_iter().map(|item| {
            self.variables.insert(block.parameter.clone(), item);
            visit(self, &block.body)
        });
        let results = results.collect();
        self.variables.remove(&block.parameter);
        self.variables.extend(shadowed.map(|value| (block.parameter.clone(), value)));
        results
    }
}

fn no_command(expression: &Expression) -> Fault {
    Fault::new("this is not a command", "a statement starts with a command, as in `flush 't'`")
        .at(expression.span.clone())
}

impl Value {
    /// A variable may have been set by other text, in which its spans meant something else.
    fn move_to(&mut self, span: &Range<usize>) {
        self.span = span.clone();
        match &mut self.kind {
            Kind::Array(items) => items.iter_mut().for_each(|item| item.move_to(span)),
            Kind::Hash(pairs) => {
                pairs
                    .iter_mut()
                    .flat_map(|(key, value)| [key, value])
                    .for_each(|part| part.move_to(span));
            }
            _ => {}
        }
    }
}
