//! The formats of `{expression:format}`, and numbers as text and back.

use std::fmt;

use super::MAX_VALUE_BYTES;
use crate::base::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// `:05`, Java's `%05d`: a minus sign counts towards the width.
    Decimal { width: usize },
    /// `:02x`, Java's `%02x` of a long: a negative number has 16 digits.
    Hex { width: usize, upper: bool },
    /// `:<12`: the value, then the fill.
    Left { width: usize, fill: u8 },
    /// `:>12`: the fill, then the value.
    Right { width: usize, fill: u8 },
}

impl Format {
    pub(super) fn parse(text: &str) -> Result<Self, Fault> {
        let format = Self::read(text).ok_or_else(|| {
            let hint = "use :05 for zeros, :02x or :02X for hex, :<12 or :>12 for spaces";
            Fault::new(format!("unknown format `{text}`"), hint)
        })?;
        if format.width() > MAX_VALUE_BYTES {
            let message = format!("the width is more than {MAX_VALUE_BYTES}");
            return Err(Fault::new(message, "use a smaller width"));
        }
        Ok(format)
    }

    fn read(text: &str) -> Option<Self> {
        let number = |digits: &str| match digits {
            "" => Some(0),
            _ => digits.bytes().all(|b| b.is_ascii_digit()).then(|| digits.parse().unwrap_or(!0)),
        };
        let pad = |align: u8, fill: u8, digits: &str| {
            let width = number(digits).filter(|_| !digits.is_empty())?;
            Some(if align == b'<' {
                Self::Left { width, fill }
            } else {
                Self::Right { width, fill }
            })
        };
        let bare = text.strip_suffix(['d', 'x', 'X']).unwrap_or(text);
        match *text.as_bytes() {
            [fill, align @ (b'<' | b'>'), ..] => pad(align, fill, &text[2..]),
            [align @ (b'<' | b'>'), b'0', ..] => pad(align, b'0', &text[1..]),
            [align @ (b'<' | b'>'), ..] => pad(align, b' ', &text[1..]),
            [b'0', .., case @ (b'x' | b'X')] | [case @ (b'x' | b'X')] => {
                Some(Self::Hex { width: number(bare)?, upper: case == b'X' })
            }
            [b'0', ..] | [b'd'] => Some(Self::Decimal { width: number(bare)? }),
            [.., b'd' | b'0'..=b'9'] => pad(b'>', b' ', bare),
            _ => None,
        }
    }

    pub fn width(self) -> usize {
        let (Self::Decimal { width }
        | Self::Hex { width, .. }
        | Self::Left { width, .. }
        | Self::Right { width, .. }) = self;
        width
    }

    /// Whether it formats an integer; the others pad text or bytes.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Decimal { .. } | Self::Hex { .. })
    }

    pub(super) fn max_bytes(self, value_bytes: usize) -> usize {
        match self {
            Self::Decimal { width } => width.max(value_bytes),
            Self::Hex { width, .. } => width.max(16),
            Self::Left { width, .. } | Self::Right { width, .. } => width + value_bytes,
        }
    }
}

/// As it is typed after the colon.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Decimal { width } => write!(f, "0{width}"),
            Self::Hex { width, upper } => write!(f, "0{width}{}", if upper { 'X' } else { 'x' }),
            Self::Left { width, fill: b' ' } => write!(f, "<{width}"),
            Self::Right { width, fill: b' ' } => write!(f, ">{width}"),
            Self::Left { width, fill } => write!(f, "{}<{width}", char::from(fill)),
            Self::Right { width, fill } => write!(f, "{}>{width}", char::from(fill)),
        }
    }
}

pub(super) const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";
const EIGHT_DIGITS: u64 = 100_000_000;

#[inline]
pub(super) fn write_fill(out: &mut Vec<u8>, fill: u8, count: usize) {
    out.resize(out.len() + count, fill);
}

#[inline]
pub(super) fn write_decimal(out: &mut Vec<u8>, number: i64, mut width: usize) {
    if number < 0 {
        out.push(b'-');
        width = width.saturating_sub(1);
    }
    let number = number.unsigned_abs();
    if number < EIGHT_DIGITS {
        return write_group(out, number, width);
    }
    let high = number / EIGHT_DIGITS;
    if high < EIGHT_DIGITS {
        write_group(out, high, width.saturating_sub(8));
    } else {
        write_group(out, high / EIGHT_DIGITS, width.saturating_sub(16));
        write_group(out, high % EIGHT_DIGITS, 8);
    }
    write_group(out, number % EIGHT_DIGITS, 8);
}

/// Writes a number under 10^8. Its eight digits are worked out side by side in one word, and
/// stored whole, since a copy of varying length costs more than the digits do.
#[inline(always)]
fn write_group(out: &mut Vec<u8>, number: u64, width: usize) {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7F_0000_007F;
    let pairs = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    let digits = tens | (pairs - tens * 10) << 8;
    if width > 8 {
        write_fill(out, b'0', width - 8);
    }
    let skipped = (digits.trailing_zeros() as usize / 8).min(8 - width.clamp(1, 8));
    let end = out.len() + 8 - skipped;
    out.extend_from_slice(&((digits | 0x3030_3030_3030_3030) >> (skipped * 8)).to_le_bytes());
    out.truncate(end);
}

#[inline]
pub(super) fn write_hex(out: &mut Vec<u8>, number: u64, width: usize, upper: bool) {
    let alphabet = if upper { b"0123456789ABCDEF" } else { HEX_DIGITS };
    let digits = (number | 1).ilog2() as usize / 4 + 1;
    write_fill(out, b'0', width.saturating_sub(digits));
    out.extend((0..digits).rev().map(|place| alphabet[(number >> (place * 4)) as usize & 15]));
}

/// A whole number as a file may hold it: spaces around it, and `5.0` for 5.
pub(super) fn read_number(text: &[u8]) -> Result<i64, Fault> {
    let trimmed = str::from_utf8(text).unwrap_or_default().trim();
    if let Ok(number) = trimmed.parse() {
        return Ok(number);
    }
    let whole = trimmed.trim_end_matches('0').strip_suffix('.');
    whole.and_then(|whole| whole.parse().ok()).ok_or_else(|| {
        let hint = match trimmed.parse::<f64>() {
            Ok(_) => "numbers are Java longs, with no fraction or exponent; or use it as text",
            Err(_) => "join text with concat, hash it with crc32, or read a date with millis",
        };
        Fault::new(format!("{} is not a whole number", quoted(text)), hint)
    })
}

/// A value for a message, cut short if it is long.
pub(super) fn quoted(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text);
    match text.char_indices().nth(60) {
        _ if text.is_empty() => "an empty text".to_owned(),
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
