//! The operators and methods with which people compute keys in the shell.

use std::ops::Range;

use num_bigint::BigInt;

use super::{Kind, RubyString, Value, format};
use crate::base::{Fault, limits};

/// `None` where the receiver has no such method.
pub(super) fn call(
    receiver: &Value,
    name: &str,
    arguments: &[Value],
) -> Result<Option<Kind>, Fault> {
    Ok(Some(match (&receiver.kind, name, arguments) {
        (Kind::Constant(_), ..) => return Ok(None),
        (_, "to_s", []) => Kind::String(receiver.to_s()?),
        (Kind::Integer(number), ..) => return integer_method(*number, name, arguments),
        (Kind::String(string), ..) => return string_method(receiver, string, name, arguments),
        (Kind::Range(_) | Kind::Array(_), "to_a" | "each" | "map" | "collect", []) => {
            Kind::Array(items(receiver)?)
        }
        (Kind::Range(range), "step", [step]) => {
            Kind::Array(integers(range, step.count(1)?, &receiver.span)?)
        }
        (Kind::Array(_), "flatten", []) => {
            Kind::Array(receiver.flatten().into_iter().cloned().collect())
        }
        (Kind::Array(first), "+", [second]) => Kind::Array([first, second.array()?].concat()),
        (Kind::Array(items), "pack", [pattern]) => format::pack(pattern, items)?,
        _ => return Ok(None),
    }))
}

/// What a range or an array yields.
pub(super) fn items(value: &Value) -> Result<Vec<Value>, Fault> {
    match &value.kind {
        Kind::Range(range) => integers(range, 1, &value.span),
        _ => value.array().map(Vec::from),
    }
}

fn integers(range: &Range<i128>, step: u32, span: &Range<usize>) -> Result<Vec<Value>, Fault> {
    let count = range.end.saturating_sub(range.start).max(0) / i128::from(step);
    let count = u64::try_from(count).unwrap_or(u64::MAX);
    limits::STATEMENT_SIZE.check(count.saturating_mul(size_of::<Value>() as u64))?;
    let value = |number| Value { kind: Kind::Integer(number), span: span.clone() };
    Ok(range.clone().step_by(step as usize).map(value).collect())
}

fn integer_method(number: i128, name: &str, arguments: &[Value]) -> Result<Option<Kind>, Fault> {
    let failed =
        || Fault::new("this arithmetic has no result", "look for a division by 0 or a huge number");
    let power = |base: i128, exponent: i128| base.checked_pow(exponent.try_into().ok()?);
    // Ruby rounds a quotient down, where Rust and Java round toward zero.
    let quotient = |divisor: i128| {
        let inexact = number.checked_rem(divisor)? != 0;
        Some(number / divisor - i128::from(inexact && (number < 0) != (divisor < 0)))
    };
    let result = match (name, arguments) {
        ("times", []) => return Ok(Some(Kind::Range(0..number))),
        ("...", [end]) => return Ok(Some(Kind::Range(number..end.integer()?))),
        (".." | "upto", [last]) => {
            return Ok(Some(Kind::Range(number..last.integer()?.saturating_add(1))));
        }
        ("chr", []) => {
            let byte = u8::try_from(number).map_err(|_| {
                Fault::new(format!("{number} is not a byte"), "`chr` takes 0 to 255")
            })?;
            return Ok(Some(Kind::String(RubyString { bytes: vec![byte], binary: true })));
        }
        ("to_s", [radix]) => {
            let Ok(radix @ 2..=36) = u32::try_from(radix.integer()?) else {
                return Err(radix.fault("there is no such base", "give 2 to 36"));
            };
            return Ok(Some(Kind::String(
                BigInt::from(number).to_str_radix(radix).as_str().into(),
            )));
        }
        ("to_i", []) => Some(number),
        ("-@", []) => number.checked_neg(),
        ("+", [other]) => number.checked_add(other.integer()?),
        ("-", [other]) => number.checked_sub(other.integer()?),
        ("*", [other]) => number.checked_mul(other.integer()?),
        ("/", [other]) => quotient(other.integer()?),
        ("%", [other]) => {
            let divisor = other.integer()?;
            quotient(divisor).and_then(|times| number.checked_sub(times.checked_mul(divisor)?))
        }
        ("**", [other]) => power(number, other.integer()?),
        ("&", [other]) => Some(number & other.integer()?),
        ("<<", [bits]) => power(2, bits.integer()?).and_then(|factor| number.checked_mul(factor)),
        (">>", [bits]) => power(2, bits.integer()?).and_then(quotient),
        _ => return Ok(None),
    };
    result.map(|number| Some(Kind::Integer(number))).ok_or_else(failed)
}

fn string_method(
    receiver: &Value,
    string: &RubyString,
    name: &str,
    arguments: &[Value],
) -> Result<Option<Kind>, Fault> {
    let bytes = match (name, arguments) {
        ("b" | "to_java_bytes", []) => {
            return Ok(Some(Kind::String(RubyString { binary: true, ..string.clone() })));
        }
        ("%", [values]) => {
            let values = values.array().unwrap_or(std::slice::from_ref(values));
            return format::apply(receiver, values).map(Some);
        }
        ("+", [other]) => {
            let mut joined = string.clone();
            joined.append(&other.string()?);
            return Ok(Some(Kind::String(joined)));
        }
        (".." | "upto", [last]) => return string_range(receiver, last),
        ("upcase", []) => string.bytes.to_ascii_uppercase(),
        ("downcase", []) => string.bytes.to_ascii_lowercase(),
        ("reverse", []) if string.binary || string.bytes.is_ascii() => {
            string.bytes.iter().rev().copied().collect()
        }
        ("*", [times]) => {
            let times = times.count(0)?;
            limits::VALUE_SIZE.check(string.bytes.len() as u64 * u64::from(times))?;
            string.bytes.repeat(times as usize)
        }
        ("rjust" | "ljust", [width, padding @ ..]) => {
            let padding = padding.first().map_or(Ok(" ".into()), Value::string)?;
            format::pad(string, width.count(0)?.into(), &padding.bytes, name == "ljust")?
        }
        _ => return Ok(None),
    };
    Ok(Some(Kind::String(RubyString { bytes, ..*string })))
}

/// `'a'..'z'` or `'00'..'99'`.
fn string_range(first: &Value, last: &Value) -> Result<Option<Kind>, Fault> {
    let (from, to) = (first.text()?, last.string()?.to_java());
    let texts: Vec<String> =
        match (from.as_bytes(), to.as_bytes(), from.parse::<u32>(), to.parse::<u32>()) {
            (&[from], &[to], ..) => (from..=to).map(|byte| char::from(byte).into()).collect(),
            (_, _, Ok(low), Ok(high)) => {
                limits::REGIONS.check(high.saturating_sub(low).into())?;
                limits::STATEMENT_SIZE
                    .check(u64::from(high.saturating_sub(low)) * from.len() as u64)?;
                let zeros = |digits: &str| "0".repeat(from.len().saturating_sub(digits.len()));
                (low..=high)
                    .map(|number| number.to_string())
                    .map(|digits| zeros(&digits) + &digits)
                    .collect()
            }
            _ => return Ok(None),
        };
    let value = |text: &String| Value {
        kind: Kind::String(text.as_str().into()),
        span: first.span.clone(),
    };
    Ok(Some(Kind::Array(texts.iter().map(value).collect())))
}
