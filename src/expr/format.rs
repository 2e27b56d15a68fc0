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

const EIGHT_DIGITS: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes(*b"00000000");

/// Where digits go. They come a word at a time, since a copy of varying length costs more than
/// working them out does.
pub(super) trait Sink {
    /// Adds the `length` lowest bytes of `word`, the lowest first.
    fn word(&mut self, word: u64, length: usize);

    #[inline(always)]
    fn fill(&mut self, byte: u8, count: usize) {
        for done in (0..count).step_by(8) {
            self.word(u64::from_le_bytes([byte; 8]), (count - done).min(8));
        }
    }
}

impl Sink for Vec<u8> {
    #[inline(always)]
    fn word(&mut self, word: u64, length: usize) {
        let end = self.len() + length;
        self.extend_from_slice(&word.to_le_bytes());
        self.truncate(end);
    }
}

#[inline(always)]
pub(super) fn write_decimal(out: &mut impl Sink, number: i64, mut width: usize) {
    if number < 0 {
        out.word(b'-'.into(), 1);
        width = width.saturating_sub(1);
    }
    let number = number.unsigned_abs();
    if width == 2 && number < 100 {
        return out.word(0x3030 | (number / 10) | (number % 10) << 8, 2);
    } else if number < EIGHT_DIGITS {
        return write_lead(out, number, width);
    }
    let high = number / EIGHT_DIGITS;
    if high < EIGHT_DIGITS {
        write_lead(out, high, width.saturating_sub(8));
    } else {
        write_lead(out, high / EIGHT_DIGITS, width.saturating_sub(16));
        out.word(eight_digits(high % EIGHT_DIGITS) | ZEROS, 8);
    }
    out.word(eight_digits(number % EIGHT_DIGITS) | ZEROS, 8);
}

/// The digits of each number under 10,000, a byte each.
static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [0; 10_000];
    let mut number = 1;
    while number < table.len() {
        table[number] = table[number / 10] >> 8 | (number as u32 % 10) << 24;
        number += 1;
    }
    table
};

/// The digits of a number under 10^8, a byte each.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let four = |number: u32| u64::from(FOUR_DIGITS[number as usize]);
    four(number as u32 / 10_000) | four(number as u32 % 10_000) << 32
}

/// Writes a number under 10^8 with only the leading zeros that `width` needs.
#[inline(always)]
fn write_lead(out: &mut impl Sink, number: u64, width: usize) {
    let digits = eight_digits(number);
    if width > 8 {
        out.fill(b'0', width - 8);
    }
    let skipped = (digits.trailing_zeros() as usize / 8).min(8 - width.clamp(1, 8));
    out.word((digits | ZEROS) >> (skipped * 8), 8 - skipped);
}

#[inline(always)]
pub(super) fn write_big_endian(out: &mut impl Sink, number: i64, width: usize) {
    out.word((number << (64 - width * 8)).swap_bytes() as u64, width);
}

#[inline(always)]
pub(super) fn write_hex(out: &mut impl Sink, number: u64, width: usize, upper: bool) {
    let length = ((number | 1).ilog2() as usize / 4 + 1).max(width);
    if length > 8 {
        out.fill(b'0', length.saturating_sub(16));
        let high = length.min(16) - 8;
        out.word(eight_hex_digits((number >> 32) as u32, upper) >> (64 - high * 8), high);
    }
    let low = length.min(8);
    out.word(eight_hex_digits(number as u32, upper) >> (64 - low * 8), low);
}

#[inline(always)]
fn eight_hex_digits(number: u32, upper: bool) -> u64 {
    let halves = (u64::from(number) | u64::from(number) << 16) & 0x0000_FFFF_0000_FFFF;
    let bytes = (halves | halves << 8) & 0x00FF_00FF_00FF_00FF;
    let nibbles = ((bytes | bytes << 4) & 0x0F0F_0F0F_0F0F_0F0F).swap_bytes();
    let letters = (nibbles + 0x0606_0606_0606_0606) >> 4 & 0x0101_0101_0101_0101;
    nibbles + ZEROS + letters * u64::from(if upper { b'A' } else { b'a' } - b'9' - 1)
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
            Err(_) if trimmed.is_empty() => "to take an empty value for 0, write concat('0', x)",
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
