//! What a reader can make of each piece of a key.

use super::order::Ordered;
use super::salt::salt_values;
use super::{Moment, Read};
use crate::base::Diagnostic;
use crate::base::units::Micros;
use crate::expr::{Expr, FieldId, Fields, Function, Kind, Part, Value, parse_millis};
use crate::workload::{KeySpec, Workload};

pub(super) enum Role {
    Literal(Vec<u8>),
    /// It follows from what the reader knows; this is its place in [`ReadPlan::known`].
    Known(usize),
    /// The reader tries each of these.
    Salt(Vec<Vec<u8>>),
    Ordered(Box<Ordered>),
}

/// One read against one table.
pub struct ReadPlan<'a> {
    pub(super) workload: &'a Workload,
    pub(super) read: &'a Read,
    pub(super) key: &'a KeySpec,
    /// How long the table keeps a row.
    pub(super) ttl: Option<Micros>,
    /// The pieces of the key, up to the first of which the reader can make nothing.
    pub(super) pieces: Vec<(Expr, Role)>,
    pub(super) known: Vec<Expr>,
    /// That piece, unless the key ends first.
    pub(super) obstacle: Option<Expr>,
    knowledge: Knowledge<'a>,
    /// By which the range's field is read, if it is a date in text.
    date_pattern: Option<&'a str>,
}

impl<'a> ReadPlan<'a> {
    pub fn new(
        workload: &'a Workload,
        read: &'a Read,
        key: &'a KeySpec,
        ttl: Option<Micros>,
    ) -> Self {
        let knowledge = Knowledge::of(&workload.fields, &read.by);
        let (pieces, known) = Default::default();
        let mut plan = Self {
            workload,
            read,
            key,
            ttl,
            pieces,
            known,
            obstacle: None,
            knowledge,
            date_pattern: None,
        };
        plan.date_pattern = plan.variable().and_then(|it| date_pattern(&workload.fields, key, it));
        let mut waiting: Vec<Expr> = key.template.parts().iter().rev().map(Part::to_expr).collect();
        while let Some(piece) = waiting.pop() {
            if let Some(parts) = plan.parts_of(&piece) {
                waiting.extend(parts.iter().rev().cloned());
            } else if let Some(role) = plan.role(&piece) {
                plan.pieces.push((piece, role));
            } else {
                plan.obstacle = Some(piece);
                break;
            }
        }
        plan
    }

    /// The requests that readers make once `position` writes, at least one, are done.
    pub fn at(&self, position: u64) -> Result<Moment<'_>, Diagnostic> {
        Moment::new(self, position)
    }

    /// The fields that the reader would have to know to go on from `piece`.
    pub(super) fn lacking(&self, piece: &Expr) -> Vec<FieldId> {
        let mut fields = piece.fields();
        fields.retain(|id| !self.knowledge.fields_known[id.index()]);
        fields
    }

    /// The parts of a `concat`, of which the reader may know the first few.
    fn parts_of<'e>(&self, piece: &'e Expr) -> Option<&'e [Expr]>
    where
        'a: 'e,
    {
        match &piece.kind {
            _ if self.knowledge.covers(piece) || self.variable() == Some(piece) => None,
            Kind::Field(id) => self.parts_of(self.workload.fields.expr(*id)),
            Kind::Call(Function::Concat, parts) => Some(parts),
            _ => None,
        }
    }

    /// The definition of the range's field.
    pub(super) fn variable(&self) -> Option<&'a Expr> {
        self.read.range.map(|(id, _)| self.workload.fields.expr(id))
    }

    /// What a range goes by: text that is a date or a number counts as that.
    pub(super) fn rank(&self, value: &Value) -> Value {
        let Value::Text(text) = value else { return value.clone() };
        let number = text.trim().parse().ok().filter(|_| self.date_pattern.is_none());
        let number = number.or_else(|| parse_millis(text, self.date_pattern).ok());
        number.map_or_else(|| value.clone(), Value::Int)
    }

    fn role(&mut self, piece: &Expr) -> Option<Role> {
        let bytes = |values: Vec<Value>| -> Vec<_> {
            values.iter().map(|value| value.bytes().into_owned()).collect()
        };
        if piece.depends.is_constant() {
            return Some(Role::Literal(bytes(salt_values(self.workload, piece)?).concat()));
        } else if self.knowledge.covers(piece) {
            self.known.push(piece.clone());
            return Some(Role::Known(self.known.len() - 1));
        }
        let ordered = self.variable().and_then(|it| Ordered::of(piece, it, &self.workload.fields));
        let salt = || salt_values(self.workload, piece).map(bytes).map(Role::Salt);
        ordered.map(|it| Role::Ordered(it.into())).or_else(salt)
    }
}

/// The pattern with which the key reads `variable`, or else that of its column.
fn date_pattern<'a>(fields: &'a Fields, key: &'a KeySpec, variable: &Expr) -> Option<&'a str> {
    let in_key = fields.nodes(key.template.expr()).find_map(|node| match &node.kind {
        Kind::Call(Function::Millis, of) if fields.definition(&of[0]) == variable => {
            of.get(1)?.as_text()
        }
        _ => None,
    });
    in_key.or(fields.date_pattern(variable))
}

/// What follows from the `by` fields.
struct Knowledge<'a> {
    /// Their definitions: a reader who knows `ts = now_ms()` knows every `now_ms()`.
    definitions: Vec<&'a Expr>,
    fields_known: Vec<bool>,
}

impl<'a> Knowledge<'a> {
    fn of(fields: &'a Fields, by: &[FieldId]) -> Self {
        let definitions = by.iter().map(|&id| fields.expr(id)).collect();
        let mut knowledge = Self { definitions, fields_known: vec![false; fields.ids().len()] };
        loop {
            let known: Vec<bool> =
                fields.ids().map(|id| knowledge.covers(fields.expr(id))).collect();
            if known == knowledge.fields_known {
                return knowledge;
            }
            knowledge.fields_known = known;
        }
    }

    fn covers(&self, expr: &Expr) -> bool {
        self.definitions.contains(&expr)
            || match expr.kind {
                Kind::Field(id) => self.fields_known[id.index()],
                Kind::Source(_) | Kind::Column(_) => false,
                _ => expr.children().into_iter().all(|child| self.covers(child)),
            }
    }
}
