//! One expression's values for a chunk of records, and how several are joined into keys.

use super::format::{write_decimal, write_fill, write_hex};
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
    Byte(u8),
    Literal(&'a [u8]),
    Strings(&'a KeyBatch),
    Decimal(&'a [i64], usize),
    Hex { numbers: &'a [i64], width: usize, upper: bool },
    Padded { values: &'a KeyBatch, ty: Type, width: usize, fill: u8, left: bool },
}

impl<'a> Stretch<'a> {
    pub fn literal(bytes: &'a [u8]) -> Self {
        if let [byte] = bytes { Self::Byte(*byte) } else { Self::Literal(bytes) }
    }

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

    #[inline(always)]
    pub fn write(&self, position: usize, out: &mut Vec<u8>) {
        match *self {
            Self::Byte(byte) => out.push(byte),
            Self::Literal(bytes) => out.extend_from_slice(bytes),
            Self::Strings(values) => out.extend_from_slice(values.get(position)),
            Self::Decimal(numbers, width) => write_decimal(out, numbers[position], width),
            Self::Hex { numbers, width, upper } => {
                write_hex(out, numbers[position] as u64, width, upper);
            }
            Self::Padded { values, ty, width, fill, left } => {
                let value = values.get(position);
                let missing = width.saturating_sub(length(value, ty));
                write_fill(out, fill, if left { 0 } else { missing });
                out.extend_from_slice(value);
                write_fill(out, fill, if left { missing } else { 0 });
            }
        }
    }
}

/// Adds `count` strings to `out`, each made of all the stretches and then handed to `finish`.
pub fn join(stretches: &[Stretch], count: usize, out: &mut KeyBatch, finish: impl Fn(&mut [u8])) {
    for position in 0..count {
        out.push_with(|bytes| {
            let start = bytes.len();
            for stretch in stretches {
                stretch.write(position, bytes);
            }
            finish(&mut bytes[start..]);
        });
    }
}
