//! Ruby's `format` and `pack`, for the directives that make keys.

use super::cursor::unsupported;
use super::{Kind, RubyString, Value};
use crate::base::{Fault, limits};

/// The bytes of `string`, filled out to `width` characters before it, or after it if `after`.
pub(super) fn pad(
    string: &RubyString,
    width: u64,
    padding: &[u8],
    after: bool,
) -> Result<Vec<u8>, Fault> {
    let length = string.to_java().chars().count();
    let missing = (limits::VALUE_SIZE.check(width)? as usize).saturating_sub(length);
    let filler: Vec<u8> = padding.iter().cycle().take(missing).copied().collect();
    Ok(if after {
        [&string.bytes[..], &filler].concat()
    } else {
        [&filler[..], &string.bytes].concat()
    })
}

/// `%d`, `%x`, `%X`, `%s` and `%c`, with a width that may start with `0` or `-`.
pub(super) fn apply(pattern: &Value, values: &[Value]) -> Result<Kind, Fault> {
    let text = pattern.string()?;
    let (mut result, mut values) = (RubyString { bytes: Vec::new(), ..text }, values.iter());
    let mut rest = text.bytes.as_slice();
    while let Some(at) = rest.iter().position(|&byte| byte == b'%') {
        result.bytes.extend(&rest[..at]);
        rest = &rest[at + 1..];
        let length = rest.iter().take_while(|&&byte| byte == b'-' || byte.is_ascii_digit()).count();
        let (flags, letter) = (String::from_utf8_lossy(&rest[..length]), rest.get(length).copied());
        let refused = || {
            let letter = letter.map(char::from).map(String::from).unwrap_or_default();
            unsupported(
                &format!("the format `%{flags}{letter}` of this value"),
                pattern.span.clone(),
            )
        };
        let mut next = || {
            values.next().ok_or_else(|| {
                pattern.fault("too few values for this format", "give one for each %")
            })
        };
        let mut natural = || u128::try_from(next()?.integer()?).map_err(|_| refused());
        let piece: RubyString = match letter {
            Some(b'%') => "%".into(),
            Some(b'd' | b'i') => natural()?.to_string().as_str().into(),
            Some(b'x') => format!("{:x}", natural()?).as_str().into(),
            Some(b'X') => format!("{:X}", natural()?).as_str().into(),
            Some(b'c') => {
                let character =
                    natural()?.try_into().ok().and_then(char::from_u32).ok_or_else(refused)?;
                character.to_string().as_str().into()
            }
            Some(b's') => next()?.to_s()?,
            _ => return Err(refused()),
        };
        let zeros = flags.starts_with('0') && !matches!(letter, Some(b's' | b'c'));
        let width = flags.trim_start_matches('-').parse().unwrap_or(0);
        let bytes = pad(&piece, width, if zeros { b"0" } else { b" " }, flags.starts_with('-'))?;
        result.append(&RubyString { bytes, ..piece });
        limits::VALUE_SIZE.check(result.bytes.len() as u64)?;
        rest = &rest[length + 1..];
    }
    result.bytes.extend(rest);
    Ok(Kind::String(result))
}

/// One integer as big-endian bytes.
pub(super) fn pack(pattern: &Value, items: &[Value]) -> Result<Kind, Fault> {
    let directive = pattern.text()?;
    let (width, item) = match (directive.as_str(), items) {
        ("C" | "c", [item]) => (1, item),
        ("n" | "S>" | "s>", [item]) => (2, item),
        ("N" | "L>" | "l>", [item]) => (4, item),
        ("Q>" | "q>", [item]) => (8, item),
        _ => return Err(unsupported(&format!("this `pack('{directive}')`"), pattern.span.clone())),
    };
    let bytes = item.integer()?.to_be_bytes()[16 - width..].to_vec();
    Ok(Kind::String(RubyString { bytes, binary: true }))
}
