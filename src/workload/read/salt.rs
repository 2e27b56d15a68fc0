//! Every value that a salt's expression can give, so that a reader can try each.
//!
//! A salt is bounded by its own expression, as `crc32(id) % 16` is. A field that merely has few
//! values, as `uniform(1000)`, is data: a reader is not taken to know them all.

use crate::expr::Function::{self, *};
use crate::expr::{Distribution, Evaluator, Expr, Given, Kind, Operator, Records, Source};
use crate::expr::{Target, Value};
use crate::workload::Workload;

/// No reader opens more scans than this for one request.
pub const MAX_SCANS: usize = 4_096;

/// The least and the greatest value of an integer.
type Bounds = (i128, i128);
const ANY: Bounds = (i64::MIN as i128, i64::MAX as i128);

/// The values of `expr` with each of `inputs` replaced by its own, which are equally many.
pub(super) fn substituted(
    evaluator: &mut Evaluator,
    expr: &Expr,
    inputs: &[(&Expr, &[Value])],
) -> Option<Vec<Value>> {
    let count = inputs.first().map_or(1, |(_, values)| values.len());
    let records = Records { draws: vec![0; count], seqs: vec![0; count], now_ms: vec![0; count] };
    let given = inputs.iter().map(|&(input, values)| Given { target: Target::Expr(input), values });
    evaluator.values_with(expr, &records, &given.collect::<Vec<_>>()).ok()
}

/// Sorted and distinct; `None` for what is no salt, or has too many values.
pub(super) fn salt_values(workload: &Workload, expr: &Expr) -> Option<Vec<Value>> {
    let field_bounds = vec![None; workload.fields.ids().len()];
    Salts { workload, evaluator: workload.evaluator(), field_bounds }.values(expr, true)
}

/// Whether an expression varies, but has so few values by its own form that a reader could try each.
pub fn is_salt(workload: &Workload, expr: &Expr) -> bool {
    !expr.depends.is_constant() && salt_values(workload, expr).is_some()
}

struct Salts<'a> {
    workload: &'a Workload,
    evaluator: Evaluator,
    field_bounds: Vec<Option<Bounds>>,
}

impl Salts<'_> {
    fn values(&mut self, expr: &Expr, is_in_key: bool) -> Option<Vec<Value>> {
        let mut values = match &expr.kind {
            _ if expr.depends.is_constant() => substituted(&mut self.evaluator, expr, &[]),
            Kind::Field(id) => self.values(self.workload.fields.expr(*id), false),
            Kind::Column(_) => None,
            Kind::Source(_) if !is_in_key => None,
            Kind::Source(Source::Random { distribution, .. }) => match distribution {
                Distribution::Choice(choice) => Some(choice.values.clone()),
                Distribution::Digits(length) => spellings(10, *length),
                _ => integers(self.bounds(expr)),
            },
            Kind::Source(_) => None,
            _ => self.combined(expr, is_in_key).or_else(|| self.reduced(expr)),
        }?;
        values.sort_unstable();
        values.dedup();
        Some(values)
    }

    /// What an operation makes of every combination of its operands' values.
    fn combined(&mut self, expr: &Expr, is_in_key: bool) -> Option<Vec<Value>> {
        let (mut columns, mut count) = (Vec::<(&Expr, Vec<Value>)>::new(), 1);
        for child in expr.children() {
            if child.depends.is_constant() || columns.iter().any(|(known, _)| *known == child) {
                continue;
            }
            let values = self.values(child, is_in_key)?;
            if count * values.len() > MAX_SCANS {
                return None;
            }
            let column = values.iter().flat_map(|value| vec![value.clone(); count]).collect();
            count *= values.len();
            for (_, earlier) in &mut columns {
                *earlier = earlier.iter().cycle().take(count).cloned().collect();
            }
            columns.push((child, column));
        }
        let inputs: Vec<_> = columns.iter().map(|(child, column)| (*child, &column[..])).collect();
        substituted(&mut self.evaluator, expr, &inputs)
    }

    /// The values of an operation that makes few out of many.
    fn reduced(&mut self, expr: &Expr) -> Option<Vec<Value>> {
        use Operator::*;
        let bytes = || (0..=255).map(|byte| Value::Bytes(vec![byte])).collect();
        match &expr.kind {
            Kind::Binary(Remainder | And, ..) | Kind::Call(FloorMod | ReverseBits, _) => {
                integers(self.bounds(expr))
            }
            Kind::Binary(Divide | ShiftRight | UnsignedShiftRight, of, _) if self.is_hashed(of) => {
                integers(self.bounds(expr))
            }
            Kind::Call(Byte, of) if self.is_hashed(&of[0]) => Some(bytes()),
            Kind::Slice { of, start, end } => {
                let (width, reach) = match *end {
                    Some(end) if *start >= 0 && end > 0 => (end - start, end),
                    None if *start < 0 => (start.checked_neg()?, -start),
                    _ => return None,
                };
                let of = self.workload.fields.definition(of);
                let fits = reach as usize <= of.max_bytes;
                match &of.kind {
                    Kind::Call(function, _) if function.is_digest() && fits => {
                        spellings(16, width as usize)
                    }
                    Kind::Call(Unhex, _) if width == 1 && fits && self.is_hashed(of) => {
                        Some(bytes())
                    }
                    Kind::Call(Reverse, text) if *start >= 0 => self.digits(&text[0], width, reach),
                    _ if *start < 0 => self.digits(of, width, reach),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The values of `width` of the last `reach` digits of a number.
    fn digits(&mut self, text: &Expr, width: i64, reach: i64) -> Option<Vec<Value>> {
        let shortest = match &self.workload.fields.definition(text).kind {
            Kind::Call(Str, number) if self.bounds(&number[0]).0 >= 0 => {
                self.bounds(&number[0]).0.to_string().len()
            }
            Kind::Source(Source::Random { distribution: Distribution::Digits(length), .. }) => {
                *length
            }
            _ => 0,
        };
        spellings(10, width as usize).filter(|_| reach as usize <= shortest)
    }

    fn is_hashed(&self, expr: &Expr) -> bool {
        let mut nodes = self.workload.fields.nodes(expr);
        nodes.any(|node| matches!(node.kind, Kind::Call(function, _) if function.is_hash()))
    }

    fn bounds(&mut self, expr: &Expr) -> Bounds {
        let (least, most) = match &expr.kind {
            Kind::Constant(Value::Int(number)) => ((*number).into(), (*number).into()),
            Kind::Field(id) => self.field_bounds[id.index()].unwrap_or_else(|| {
                let bounds = self.bounds(self.workload.fields.expr(*id));
                *self.field_bounds[id.index()].insert(bounds)
            }),
            Kind::Source(source) => self.source_bounds(expr, source),
            Kind::Binary(operator, left, right) => {
                operator_bounds(*operator, self.bounds(left), self.bounds(right))
            }
            Kind::Call(function, arguments) => self.call_bounds(expr, *function, arguments),
            _ => ANY,
        };
        // What does not fit a long wraps, and may be anything.
        if least < ANY.0 || most > ANY.1 { ANY } else { (least, most) }
    }

    fn source_bounds(&mut self, expr: &Expr, source: &Source) -> Bounds {
        let last = self.workload.writes - 1;
        match source {
            Source::Seq { start, step } => {
                let start = i128::from(*start);
                extremes([start, start + i128::from(*step) * i128::from(last)])
            }
            Source::NowMs | Source::NowS => self.observed(expr, [0, last]),
            Source::Snowflake { .. } => (self.observed(expr, [0, last]).0.min(0), ANY.1),
            Source::Random { distribution, .. } => match distribution {
                Distribution::Uniform(items) | Distribution::Hotspot { items, .. } => {
                    (0, i128::from(*items) - 1)
                }
                Distribution::Zipf(zipf) => (0, i128::from(zipf.items) - 1),
                Distribution::Choice(choice) => of_values(&choice.values),
                _ => ANY,
            },
        }
    }

    fn call_bounds(&mut self, expr: &Expr, function: Function, arguments: &[Expr]) -> Bounds {
        let below = |bits: i128| (0, (1 << bits) - 1);
        let file_rows = self.workload.fields.columns().rows() as u64;
        match function {
            Abs => {
                let (least, most) = self.bounds(&arguments[0]);
                (least.max(-most).max(0), most.max(-least).min(ANY.1))
            }
            FloorMod => {
                let (least, most) = self.bounds(&arguments[1]);
                ((least + 1).min(0), (most - 1).max(0))
            }
            Min | Max => {
                let (a, b) = (self.bounds(&arguments[0]), self.bounds(&arguments[1]));
                let choose = if function == Min { i128::min } else { i128::max };
                (choose(a.0, b.0), choose(a.1, b.1))
            }
            ReverseBits => below(self.bounds(&arguments[1]).1),
            Crc32 => below(32),
            Murmur3 | Hashcode | BytesHash => (i32::MIN.into(), i32::MAX.into()),
            Unsigned => below(8 * arguments[0].max_bytes.min(8) as i128),
            Num | Millis if expr.depends.file => self.observed(expr, 0..file_rows),
            // Dates, and the digits that a source makes, have no sign.
            Num => match &self.workload.fields.definition(&arguments[0]).kind {
                Kind::Call(Date, _) => below(63),
                Kind::Source(Source::Random { distribution: Distribution::Digits(_), .. }) => {
                    below(63)
                }
                _ => ANY,
            },
            Fnv64 | Len => below(63),
            _ => ANY,
        }
    }

    fn observed(&mut self, expr: &Expr, writes: impl IntoIterator<Item = u64>) -> Bounds {
        let values = self.evaluator.values(expr, &self.workload.records(writes));
        values.map_or(ANY, |values| of_values(&values))
    }
}

fn operator_bounds(operator: Operator, a: Bounds, b: Bounds) -> Bounds {
    let corners = |apply: fn(i128, i128) -> i128| {
        extremes([apply(a.0, b.0), apply(a.0, b.1), apply(a.1, b.0), apply(a.1, b.1)])
    };
    let is_shift = b.0 >= 0 && b.1 < 64;
    match operator {
        Operator::Add => corners(|a, b| a + b),
        Operator::Subtract => corners(|a, b| a - b),
        Operator::Multiply => corners(|a, b| a * b),
        Operator::Divide if b.0 > 0 => corners(|a, b| a / b),
        Operator::Remainder => {
            let most = b.1.max(-b.0) - 1;
            (a.0.clamp(-most, 0), a.1.clamp(0, most))
        }
        Operator::And => {
            [a, b].into_iter().filter(|it| it.0 >= 0).map(|it| (0, it.1)).min().unwrap_or(ANY)
        }
        Operator::Or | Operator::Xor if a.0 >= 0 && b.0 >= 0 => {
            (0, (a.1.max(b.1) as u128 + 1).next_power_of_two() as i128 - 1)
        }
        Operator::ShiftLeft if is_shift => corners(|a, b| a << b),
        Operator::UnsignedShiftRight if is_shift && a.0 < 0 => (0, i128::from(u64::MAX) >> b.0),
        Operator::ShiftRight | Operator::UnsignedShiftRight if is_shift => corners(|a, b| a >> b),
        _ => ANY,
    }
}

fn extremes(numbers: impl IntoIterator<Item = i128>) -> Bounds {
    let widen = |(least, most): Bounds, number: i128| (least.min(number), most.max(number));
    numbers.into_iter().fold((i128::MAX, i128::MIN), widen)
}

fn of_values(values: &[Value]) -> Bounds {
    extremes(values.iter().flat_map(|value| match *value {
        Value::Int(number) => [number.into(); 2],
        _ => [ANY.0, ANY.1],
    }))
}

fn integers((least, most): Bounds) -> Option<Vec<Value>> {
    (most - least < MAX_SCANS as i128)
        .then(|| (least as i64..=most as i64).map(Value::Int).collect())
}

/// Every text of `width` decimal or hex digits.
fn spellings(radix: usize, width: usize) -> Option<Vec<Value>> {
    let count = radix.checked_pow(width.try_into().ok()?).filter(|&count| count <= MAX_SCANS)?;
    let spell = |n| if radix == 16 { format!("{n:0width$x}") } else { format!("{n:0width$}") };
    Some((0..count).map(|number: usize| Value::Text(spell(number))).collect())
}
