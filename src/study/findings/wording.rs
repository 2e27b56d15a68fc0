//! The user's keys, fields and values, as a sentence names them.

use super::Evidence;
use super::scene::{Scene, tally};
use crate::base::text::{code, grouped, percent};
use crate::base::units;
use crate::expr::{FieldId, Fields, Part, Value};
use crate::key::{KeyRange, to_string_binary};

/// A key or a value is cut after this many bytes.
const LONGEST: usize = 48;
/// A list is cut after this many items.
const MOST_LISTED: usize = 6;

pub fn key(bytes: &[u8]) -> String {
    let shown = to_string_binary(&bytes[..bytes.len().min(LONGEST)]);
    format!("'{shown}{}'", if bytes.len() > LONGEST { "..." } else { "" })
}

pub fn range(range: &KeyRange) -> String {
    format!("[{}, {})", key(&range.start), key(&range.end))
}

pub fn value(value: &Value) -> String {
    match value {
        Value::Int(number) => number.to_string(),
        Value::Text(text) if text.len() <= LONGEST => format!("'{value}'"),
        _ => key(&value.bytes()),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] if items.len() <= MOST_LISTED => {
            format!("{} and {last}", first.join(", "))
        }
        _ => {
            let more = grouped((items.len() - MOST_LISTED + 1) as u64);
            format!("{} and {more} more", items[..MOST_LISTED - 1].join(", "))
        }
    }
}

pub fn names(fields: &Fields, ids: &[FieldId]) -> String {
    listed(&ids.iter().map(|&id| format!("`{}`", fields.name(id))).collect::<Vec<_>>())
}

/// A part of the key as it was typed.
pub fn part(table: &Evidence, part: usize) -> String {
    match &table.parts()[part] {
        Part::Literal(bytes) => key(bytes),
        Part::Value { expr, .. } => code(expr.text()),
    }
}

/// A diagnostic's phrase as a sentence.
pub fn sentence(phrase: &str) -> String {
    let (first, rest) = phrase.split_at(phrase.ceil_char_boundary(1));
    format!("{}{}.", first.to_uppercase(), rest.trim_end_matches('.'))
}

/// The values of the fields behind the writes whose first `depth` parts are `prefix`.
pub fn owner(scene: &Scene, depth: usize, prefix: &[u8]) -> Option<String> {
    let table = &scene.table;
    let writes = scene.writes().filter(|write| write.prefix(depth) == prefix);
    let indexes: Vec<u64> = writes.map(|write| write.index).take(4_000).collect();
    let exprs = table.parts()[..depth].iter().filter_map(Part::expr);
    let mut fields: Vec<_> = exprs.flat_map(|expr| expr.fields()).collect();
    fields.sort_unstable();
    fields.dedup();
    let owners = fields.into_iter().filter_map(|field| {
        let counts = tally(table.values(table.fields().expr(field), &indexes));
        // A field that is the key itself, and long, need not be spelt twice.
        let is_news = |(top, _): &&(Value, usize)| prefix.len() < 12 || *top.bytes() != *prefix;
        let (top, count) = counts.first().filter(is_news)?;
        let said = format!("`{}` = {}", table.fields().name(field), value(top));
        match *count as f64 / indexes.len() as f64 {
            0.95.. => Some(said),
            share @ 0.2.. => Some(format!("{said} for {} of them", percent(share))),
            _ => None,
        }
    });
    Some(listed(&owners.collect::<Vec<_>>())).filter(|owners| !owners.is_empty())
}

/// An estimate, to no more digits than it deserves.
pub fn significant(figure: f64, digits: i32) -> String {
    grouped(units::significant(figure, digits).round() as u64)
}
