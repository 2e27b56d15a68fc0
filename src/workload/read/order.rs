//! Whether a piece of a key sorts as the range's field does, either way up, and over which values.
//!
//! `{id}` sorts until the number gains a digit, and `{byte(id)}` until it wraps. Each such step of
//! a piece's expression is a [`Guard`], and the piece sorts wherever no guard changes.

use super::salt::substituted;
use crate::expr::{Evaluator, Expr, Fields, Format, Function, Kind, Operator, Type, Value};

#[derive(Clone, Copy)]
enum Guard {
    /// The sign, and the length when padded to a width.
    Digits { radix: u64, width: usize },
    /// What lies above this many bits.
    Above(u32),
    /// How often `x * factor + term` has wrapped.
    Wraps { factor: i128, term: i128 },
}

impl Guard {
    fn of(self, number: i64) -> i128 {
        match self {
            Self::Digits { radix, width } => {
                let digits = number.unsigned_abs().checked_ilog(radix).unwrap_or(0) as usize + 1;
                if number < 0 { -(digits as i128) } else { digits.max(width) as i128 }
            }
            Self::Above(bits) => i128::from(number) >> bits,
            Self::Wraps { factor, term } => (i128::from(number) * factor + term + (1 << 63)) >> 64,
        }
    }
}

/// A piece of a key that depends on the range's field alone and keeps its order.
pub(super) struct Ordered {
    piece: Expr,
    /// The definition of the range's field.
    variable: Expr,
    guards: Vec<(Expr, Guard)>,
}

/// Values of the range's field, in their order: the ends of a stretch of integers, or a sample of
/// text that includes its ends.
pub(super) type Stretch = Vec<Value>;

impl Ordered {
    pub fn of(piece: &Expr, variable: &Expr, fields: &Fields) -> Option<Self> {
        let (mut node, mut guards) = (piece, Vec::new());
        if piece.ty == Type::Int {
            guards.push((piece.clone(), Guard::Digits { radix: 10, width: 0 }));
        }
        while node != variable {
            let (inner, guard) = step(node, fields)?;
            guards.extend(guard.map(|guard| (inner.clone(), guard)));
            node = inner;
        }
        Some(Self { piece: piece.clone(), variable: variable.clone(), guards })
    }

    /// The piece's bytes for each of `values`.
    pub fn bytes(&self, evaluator: &mut Evaluator, values: &[Value]) -> Option<Vec<Vec<u8>>> {
        let pieces = substituted(evaluator, &self.piece, &[(&self.variable, values)])?;
        Some(pieces.iter().map(|piece| piece.bytes().into_owned()).collect())
    }

    /// Cuts a stretch into at most `most`, in each of which the piece sorts; with `by_value`, in
    /// each of which it has one value.
    pub fn cut(
        &self,
        evaluator: &mut Evaluator,
        stretch: &Stretch,
        by_value: bool,
        most: usize,
    ) -> Option<Vec<Stretch>> {
        let [Value::Int(low), Value::Int(high)] = stretch[..] else {
            let bytes = self.bytes(evaluator, stretch)?;
            let (rises, falls) = (bytes.is_sorted(), bytes.iter().rev().is_sorted());
            let holds = if by_value { rises && falls } else { rises || falls };
            return holds.then(|| vec![stretch.clone()]);
        };
        let (mut points, mut fresh) = (Vec::new(), vec![low, high]);
        while !fresh.is_empty() {
            points.extend(fresh.iter().copied().zip(self.marks(evaluator, &fresh, by_value)?));
            points.sort_by_key(|point| point.0);
            let changes = points.windows(2).filter(|pair| pair[0].1 != pair[1].1);
            if changes.clone().count() >= most {
                return None;
            }
            let gaps = changes.filter(|pair| pair[0].0 + 1 < pair[1].0);
            fresh = gaps.map(|pair| pair[0].0.midpoint(pair[1].0)).collect();
        }
        let runs = points.chunk_by(|a, b| a.1 == b.1);
        Some(runs.map(|run| vec![Value::Int(run[0].0), Value::Int(run[run.len() - 1].0)]).collect())
    }

    /// For each number, all that must stay the same.
    fn marks(
        &self,
        evaluator: &mut Evaluator,
        numbers: &[i64],
        by_value: bool,
    ) -> Option<Vec<(Vec<i128>, Vec<u8>)>> {
        let values: Vec<Value> = numbers.iter().copied().map(Value::Int).collect();
        let bytes =
            if by_value { self.bytes(evaluator, &values)? } else { vec![Vec::new(); values.len()] };
        let mut marks: Vec<_> = bytes.into_iter().map(|bytes| (Vec::new(), bytes)).collect();
        for (expr, guard) in &self.guards {
            let guarded = substituted(evaluator, expr, &[(&self.variable, &values)])?;
            for (mark, value) in marks.iter_mut().zip(guarded) {
                let Value::Int(number) = value else { return None };
                mark.0.push(guard.of(number));
            }
        }
        Some(marks)
    }
}

/// The one operand of `node` that varies, if `node` keeps its order while the guard stands still.
fn step<'a>(node: &'a Expr, fields: &'a Fields) -> Option<(&'a Expr, Option<Guard>)> {
    use Function::*;
    let digits = |radix, width| Some(Guard::Digits { radix, width });
    let (inner, constant) = match node.children()[..] {
        [] => match node.kind {
            Kind::Field(id) => return Some((fields.expr(id), None)),
            _ => return None,
        },
        [only] => (only, None),
        [a, b] if is_rounded_down(node, a, b, fields) => return Some((a, None)),
        [a, b] if b.depends.is_constant() => (a, Some(b)),
        [a, b] if a.depends.is_constant() => (b, Some(a)),
        _ => return None,
    };
    let guard = match &node.kind {
        Kind::Binary(operator, left, _) => {
            let Value::Int(number) = constant_value(constant?, fields)? else { return None };
            operator_guard(*operator, number.into(), !left.depends.is_constant())?
        }
        Kind::Format(_, Format::Decimal { width }) => digits(10, *width),
        Kind::Format(_, Format::Hex { width, .. }) => digits(16, *width),
        Kind::Call(Str, _) if inner.ty == Type::Int => digits(10, 0),
        Kind::Call(Long | Int | Short | Byte | Be, _) => {
            Some(Guard::Above(8 * node.max_bytes as u32))
        }
        Kind::Call(Date, _) if is_sortable(constant?.as_text()?) => None,
        Kind::Call(Min | Max | Num | Millis | Hex | Unhex | Lower | Upper, _)
        | Kind::Format(..) => None,
        Kind::Slice { start: 0, .. } => None,
        _ => return None,
    };
    Some((inner, guard))
}

/// Whether `node` is `x - x % n`, as OpenTSDB takes the hour of a time.
fn is_rounded_down(node: &Expr, x: &Expr, rest: &Expr, fields: &Fields) -> bool {
    match (&node.kind, &fields.definition(rest).kind) {
        (
            Kind::Binary(Operator::Subtract, ..),
            rest @ (Kind::Binary(Operator::Remainder, ..) | Kind::Call(Function::FloorMod, _)),
        ) => matches!(rest.children()[..], [of, n] if of == x && n.depends.is_constant()),
        _ => false,
    }
}

fn constant_value(constant: &Expr, fields: &Fields) -> Option<Value> {
    substituted(&mut Evaluator::new(fields), constant, &[])?.pop()
}

/// `None` if the operator scrambles the order.
fn operator_guard(operator: Operator, constant: i128, varies_left: bool) -> Option<Option<Guard>> {
    let line = |factor, term| Some(Guard::Wraps { factor, term });
    let flips_all_or_sign = [-1, i64::MIN.into(), i64::MAX.into()].contains(&constant);
    let clears_low_bits = constant < 0 && constant.unsigned_abs().is_power_of_two();
    Some(match (operator, varies_left) {
        (Operator::Add, _) => line(1, constant),
        (Operator::Subtract, true) => line(1, -constant),
        (Operator::Subtract, false) => line(-1, constant),
        (Operator::Multiply, _) => line(constant, 0),
        (Operator::ShiftLeft, true) => line(1 << (constant & 63), 0),
        (Operator::Divide | Operator::ShiftRight, true) => None,
        (Operator::UnsignedShiftRight, true) => Some(Guard::Above(64)),
        (Operator::And, _) if clears_low_bits => None,
        (Operator::Xor, _) if flips_all_or_sign => Some(Guard::Above(64)),
        _ => return None,
    })
}

/// Whether a date pattern runs from the year down.
fn is_sortable(pattern: &str) -> bool {
    let letters: String =
        pattern.chars().filter(|c| c.is_ascii_alphabetic() && *c != 'T').collect();
    let units = ["yyyy", "MM", "dd", "HH", "mm", "ss", "SSS"];
    (1..=units.len())
        .map(|count| units[..count].concat())
        .any(|full| full == letters || full[2..] == letters)
}
