//! How much of a record a cell's address holds. This speaks for collisions too rare to be found.

use super::Evidence;
use super::salt::{buckets, layers};
use crate::expr::{Expr, FieldId, Fields, Function, Kind, Operator, Part, Value};

/// With this many collisions expected, it is all but sure that there is one.
const SURE: u64 = 5;

fn varying_parts<'a>(table: &Evidence<'a>) -> impl Iterator<Item = &'a Expr> {
    let parts = table.cell_specs().flat_map(|spec| spec.template.parts());
    parts.filter_map(Part::expr).filter(|expr| !expr.depends.is_constant())
}

/// How many writes must be expected to be lost, if the key has room for only so many values and
/// `counted` are known to be.
pub fn crowded_out(table: &Evidence, counted: u64) -> Option<u64> {
    let (fields, rows) = (table.fields(), table.outcome.rows as f64);
    let room = varying_parts(table).map(|part| Some(most_values(fields, part)? as f64));
    let room: f64 = room.product::<Option<_>>()?;
    let is_hash = |node: &Expr| matches!(node.kind, Kind::Call(it, _) if it.is_digest() || it == Function::Murmur3 || it == Function::Crc32);
    let is_hashed = |part: &Expr| fields.nodes(part).any(is_hash);
    // Hashes meet long before they run out; a number only when it wraps.
    let are_hashes = varying_parts(table).all(is_hashed);
    let filled = if are_hashes { -room * libm::expm1(-rows / room) } else { room };
    let lost = (rows - filled).round() as u64;
    // The hashes that were counted as meeting may be these very ones.
    let all = if are_hashes { lost.max(counted) } else { lost + counted };
    (lost >= SURE && !dropped_fields(table).is_empty()).then_some(all)
}

/// The most values that a part can take, where a remainder, a slice or a width limits them.
fn most_values(fields: &Fields, part: &Expr) -> Option<u64> {
    use Function::{Byte, BytesHash, Crc32, Hashcode, Int, Murmur3, Short};
    let limit = |layer: &Expr| match layer.kind {
        Kind::Call(Crc32 | Murmur3 | Hashcode | BytesHash, _) => Some(1 << 32),
        Kind::Call(Byte | Short | Int | Function::Be, _) => {
            256u64.checked_pow(layer.max_bytes as u32)
        }
        // Either sign, for all that is known here.
        Kind::Binary(Operator::Remainder, ..) => buckets(layer, part)?.checked_mul(2),
        _ => buckets(layer, part),
    };
    layers(fields, part).filter_map(limit).min()
}

/// The fields with data of their own that the address does not hold whole.
pub fn dropped_fields(table: &Evidence) -> Vec<FieldId> {
    let (fields, kept) = (table.fields(), kept_fields(table, varying_parts(table)));
    let is_own = |id: &FieldId| fields.is_column(*id) || fields.expr(*id).has_source();
    fields.ids().filter(|id| is_own(id) && !kept.contains(id)).collect()
}

/// The fields whose values can be told from these parts.
pub fn kept_fields<'a>(table: &Evidence, parts: impl Iterator<Item = &'a Expr>) -> Vec<FieldId> {
    let mut kept = Vec::new();
    parts.for_each(|expr| note_kept(table, expr, &mut kept));
    kept
}

fn note_kept(table: &Evidence, expr: &Expr, kept: &mut Vec<FieldId>) {
    use Function::{Be, Byte, Concat, Fnv64, Hex, Int, Long, Md5, Millis, Num, Reverse};
    use Function::{Sha1, Sha256, Short, Str, Unhex};
    use Operator::{Add, Subtract, Xor};
    let keeps_operands = match &expr.kind {
        Kind::Field(id) if !kept.contains(id) => {
            kept.push(*id);
            return note_kept(table, table.fields().expr(*id), kept);
        }
        Kind::Call(Concat | Hex | Unhex | Long | Num | Millis | Str | Reverse, _) => true,
        Kind::Call(Md5 | Sha1 | Sha256 | Fnv64, _) => true,
        Kind::Call(Byte | Short | Int | Be, number) => fits(table, &number[0], expr.max_bytes),
        Kind::Binary(Add | Subtract | Xor, a, b) => {
            a.depends.is_constant() || b.depends.is_constant()
        }
        _ => false,
    };
    if keeps_operands {
        expr.children().into_iter().for_each(|operand| note_kept(table, operand, kept));
    }
}

/// Whether a number's values in the run lie so close that so many bytes tell them apart.
fn fits(table: &Evidence, number: &Expr, bytes: usize) -> bool {
    let mut indexes = table.sample(0..table.sent(), 1_024);
    indexes.extend([0, table.sent() - 1]);
    let values = table.values(number, &indexes);
    match (values.iter().min(), values.iter().max()) {
        (Some(Value::Int(least)), Some(Value::Int(most))) => {
            u128::from(most.abs_diff(*least)) >> (8 * bytes) == 0
        }
        _ => false,
    }
}
