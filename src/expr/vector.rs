//! One expression's values for a chunk of records, and how several are joined into keys.

use std::iter::repeat;

use super::format::{Sink, write_big_endian, write_decimal, write_hex};
use super::tree::INT_BYTES;
use super::{Format, Type, Value};
use crate::base::Fault;
use crate::key::KeyBatch;

/// Integers fill `ints`; text and bytes fill `strings`.
#[derive(Default)]
pub struct Vector {
    pub ints: Vec<i64>,
    pub strings: KeyBatch,
}

/// What went wrong, and at which position of the chunk.
pub type Failure = (usize, Fault);

impl Vector {
    pub fn clear(&mut self) {
        self.ints.clear();
        self.strings.clear();
    }

    #[inline]
    pub fn push(&mut self, value: &Value) {
        match value {
            Value::Int(number) => self.ints.push(*number),
            Value::Text(text) => self.strings.push(text.as_bytes()),
            Value::Bytes(bytes) => self.strings.push(bytes),
        }
    }

    pub fn get(&self, position: usize, ty: Type) -> Value {
        match ty {
            Type::Int => Value::Int(self.ints[position]),
            Type::Text => Value::Text(String::from_utf8_lossy(self.strings.get(position)).into()),
            Type::Bytes => Value::Bytes(self.strings.get(position).to_vec()),
        }
    }
}

/// The length as Java counts it: UTF-16 units of text, or bytes.
pub fn length(value: &[u8], ty: Type) -> usize {
    match ty == Type::Bytes || value.is_ascii() {
        true => value.len(),
        false => String::from_utf8_lossy(value).encode_utf16().count(),
    }
}

/// One stretch of every key in a chunk.
pub enum Stretch<'a> {
    Literal(&'a [u8]),
    Strings(&'a KeyBatch),
    Decimal(&'a [i64], usize),
    BigEndian(&'a [i64], usize),
    Hex { numbers: &'a [i64], width: usize, upper: bool },
    Padded { values: &'a KeyBatch, ty: Type, width: usize, fill: u8, left: bool },
}

impl<'a> Stretch<'a> {
    pub fn new(vector: &'a Vector, ty: Type, format: Option<Format>) -> Self {
        let (numbers, values) = (vector.ints.as_slice(), &vector.strings);
        match format {
            None if ty == Type::Int => Self::Decimal(numbers, 0),
            None => Self::Strings(values),
            Some(Format::Decimal { width }) => Self::Decimal(numbers, width),
            Some(Format::Hex { width, upper }) => Self::Hex { numbers, width, upper },
            Some(side @ (Format::Left { width, fill } | Format::Right { width, fill })) => {
                Self::Padded { values, ty, width, fill, left: matches!(side, Format::Left { .. }) }
            }
        }
    }

    fn max_bytes(&self) -> usize {
        match *self {
            Self::Literal(bytes) => bytes.len(),
            Self::Strings(values) => values.longest(),
            Self::BigEndian(_, width) => width,
            Self::Decimal(_, width) | Self::Hex { width, .. } => width.max(INT_BYTES),
            Self::Padded { values, width, .. } => width + values.longest(),
        }
    }

    fn write(&self, rows: &mut Rows) {
        match *self {
            Self::Literal(&[byte]) => rows.each(repeat(byte), |row, byte| row.word(byte.into(), 1)),
            Self::Literal(bytes) => rows.each(repeat(bytes), |row, bytes| row.copy(bytes)),
            Self::Strings(values) => rows.each(values.iter(), |row, value| row.copy(value)),
            Self::BigEndian(numbers, width) => {
                rows.each(numbers.iter(), |row, &number| write_big_endian(row, number, width));
            }
            // The widths of most salts and bare numbers get loops with the width compiled in.
            Self::Decimal(numbers, 0) => {
                rows.each(numbers.iter(), |row, &n| write_decimal(row, n, 0))
            }
            Self::Decimal(numbers, 2) => {
                rows.each(numbers.iter(), |row, &n| write_decimal(row, n, 2))
            }
            Self::Decimal(numbers, width) => {
                rows.each(numbers.iter(), |row, &number| write_decimal(row, number, width));
            }
            Self::Hex { numbers, width, upper } => {
                rows.each(numbers.iter(), |row, &n| write_hex(row, n as u64, width, upper));
            }
            Self::Padded { values, ty, width, fill, left } => {
                rows.each(values.iter(), |row, value| {
                    let missing = width.saturating_sub(length(value, ty));
                    row.fill(fill, if left { 0 } else { missing });
                    row.copy(value);
                    row.fill(fill, if left { missing } else { 0 });
                })
            }
        }
    }
}

/// Keys being built side by side, so that each stretch is one tight loop.
struct Rows {
    bytes: Vec<u8>,
    /// Where each key ends so far.
    ends: Vec<usize>,
}

impl Rows {
    #[inline(always)]
    fn each<T>(&mut self, values: impl Iterator<Item = T>, write: impl Fn(&mut Row, T)) {
        let bytes = self.bytes.as_mut_slice();
        for (end, value) in self.ends.iter_mut().zip(values) {
            let mut row = Row { bytes, end: *end };
            write(&mut row, value);
            *end = row.end;
        }
    }
}

struct Row<'a> {
    bytes: &'a mut [u8],
    end: usize,
}

impl Row<'_> {
    #[inline(always)]
    fn copy(&mut self, value: &[u8]) {
        self.bytes[self.end..self.end + value.len()].copy_from_slice(value);
        self.end += value.len();
    }
}

impl Sink for Row<'_> {
    #[inline(always)]
    fn word(&mut self, word: u64, length: usize) {
        self.bytes[self.end..self.end + 8].copy_from_slice(&word.to_le_bytes());
        self.end += length;
    }
}

/// Adds `count` strings to `out`, each made of all the stretches and then handed to `finish`.
pub fn join(stretches: &[Stretch], count: usize, out: &mut KeyBatch, finish: impl Fn(&mut [u8])) {
    // A word is stored whole, so each row has room for one more.
    let stride = stretches.iter().map(Stretch::max_bytes).sum::<usize>() + 8;
    let starts = (0..count).map(|row| row * stride);
    let mut rows = Rows { bytes: vec![0; count * stride], ends: starts.clone().collect() };
    stretches.iter().for_each(|stretch| stretch.write(&mut rows));
    for (start, end) in starts.zip(rows.ends) {
        finish(&mut rows.bytes[start..end]);
        out.push(&rows.bytes[start..end]);
    }
}
