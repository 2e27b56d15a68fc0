//! What each function does to a column of values.

use std::ops::Range;

use sha1::Digest;

use super::date::Pattern;
use super::format::{quoted, read_number, write_big_endian, write_decimal};
use super::integer::{divide, floor_mod, pairwise};
use super::millis::read_millis;
use super::vector::{Failure, Stretch, Vector, join, length};
use super::{Expr, Function, Type};
use crate::base::Fault;
use crate::key::KeyBatch;

/// `inputs` holds the values of `arguments`, for `count` records.
pub fn call(
    function: Function,
    arguments: &[Expr],
    inputs: &[&Vector],
    count: usize,
    out: &mut Vector,
) -> Result<(), Failure> {
    use Function::*;
    let (ty, ints, strings) = (arguments[0].ty, &inputs[0].ints, &inputs[0].strings);
    let constant = arguments.get(1).and_then(Expr::as_int);
    let pattern = || {
        let text = arguments.get(1).and_then(Expr::as_text);
        text.map(Pattern::parse).transpose().map_err(|fault| (0, fault))
    };
    match function {
        Abs => out.ints.extend(ints.iter().map(|number| number.wrapping_abs())),
        FloorMod => divide(ints, &inputs[1].ints, constant, &mut out.ints, floor_mod)?,
        Min => pairwise(ints, &inputs[1].ints, &mut out.ints, i64::min),
        Max => pairwise(ints, &inputs[1].ints, &mut out.ints, i64::max),
        ReverseBits => pairwise(ints, &inputs[1].ints, &mut out.ints, |number, bits| {
            ((number as u64).reverse_bits() >> (64 - bits)) as i64
        }),
        Md5 | Sha1 | Sha256 => digest(function, strings, 0, None, &mut out.strings),
        Crc32 => crc32(strings, &mut out.ints),
        Murmur3 => out.ints.extend(strings.iter().map(murmur3)),
        Hashcode if ty == Type::Int => {
            out.ints.extend(ints.iter().map(|number| i64::from((number ^ number >> 32) as i32)));
        }
        Hashcode => out.ints.extend(strings.iter().map(string_hash)),
        BytesHash => out.ints.extend(strings.iter().map(bytes_hash)),
        Fnv64 => out.ints.extend(ints.iter().copied().map(fnv64)),
        Long | Int | Short | Byte | Be => {
            let (_, width) = function.result(arguments);
            ints.iter()
                .for_each(|&n| out.strings.push_with(|bytes| write_big_endian(bytes, n, width)));
        }
        Hex => rewrite(strings, out, hex),
        Unhex => {
            let mut digits = Vec::new();
            try_rewrite(strings.iter(), out, |text, bytes| unhex(text, &mut digits, bytes))?;
        }
        Signed => read(strings, out, |bytes| from_big_endian(bytes, true))?,
        Unsigned => read(strings, out, |bytes| from_big_endian(bytes, false))?,
        Concat => {
            let stretch = |(input, part): (_, &Expr)| Stretch::new(input, part.ty, None);
            let stretches: Vec<_> = inputs.iter().copied().zip(arguments).map(stretch).collect();
            join(&stretches, count, &mut out.strings, |_| ());
        }
        Str if ty == Type::Int => {
            ints.iter().for_each(|&n| out.strings.push_with(|text| write_decimal(text, n, 0)));
        }
        Str => rewrite(strings, out, |bytes, text| {
            text.extend_from_slice(String::from_utf8_lossy(bytes).as_bytes());
        }),
        Num => read(strings, out, read_number)?,
        Len => out.ints.extend(strings.iter().map(|value| length(value, ty) as i64)),
        Upper => recase(strings, out, u8::to_ascii_uppercase, str::to_uppercase),
        Lower => recase(strings, out, u8::to_ascii_lowercase, str::to_lowercase),
        Reverse => rewrite(strings, out, |value, text| reverse(value, ty, text)),
        Date => {
            let mut writer = pattern()?.unwrap_or_default().writer();
            try_rewrite(ints.iter(), out, |&ms, text| writer.write(ms, text))?;
        }
        Millis => {
            let pattern = pattern()?;
            // Consecutive rows of a file mostly share their date.
            let mut last = None;
            read(strings, out, |text| match last {
                Some((same, ms)) if same == text => Ok(ms),
                _ => read_millis(text, pattern.as_ref()).inspect(|&ms| last = Some((text, ms))),
            })?;
        }
    }
    Ok(())
}

fn rewrite(values: &KeyBatch, out: &mut Vector, write: impl Fn(&[u8], &mut Vec<u8>)) {
    values.iter().for_each(|value| out.strings.push_with(|text| write(value, text)));
}

fn try_rewrite<T>(
    values: impl Iterator<Item = T>,
    out: &mut Vector,
    mut write: impl FnMut(T, &mut Vec<u8>) -> Result<(), Fault>,
) -> Result<(), Failure> {
    for (position, value) in values.enumerate() {
        let mut outcome = Ok(());
        out.strings.push_with(|text| outcome = write(value, text));
        outcome.map_err(|fault| (position, fault))?;
    }
    Ok(())
}

fn read<'a>(
    values: &'a KeyBatch,
    out: &mut Vector,
    mut number: impl FnMut(&'a [u8]) -> Result<i64, Fault>,
) -> Result<(), Failure> {
    for (position, value) in values.iter().enumerate() {
        out.ints.push(number(value).map_err(|fault| (position, fault))?);
    }
    Ok(())
}

/// The part of `length` units that `[start:end]` means.
fn window(length: usize, start: i64, end: Option<i64>) -> Range<usize> {
    let length = length as i64;
    let place = |bound: i64| (if bound < 0 { length + bound } else { bound }).clamp(0, length);
    let start = place(start);
    start as usize..place(end.unwrap_or(length)).max(start) as usize
}

pub fn slice(values: &KeyBatch, ty: Type, start: i64, end: Option<i64>, out: &mut Vector) {
    rewrite(values, out, |value, text| {
        if ty == Type::Bytes || value.is_ascii() {
            return text.extend_from_slice(&value[window(value.len(), start, end)]);
        }
        let window = window(length(value, ty), start, end);
        let whole = String::from_utf8_lossy(value);
        let units = whole.encode_utf16().skip(window.start).take(window.len());
        // Java encodes half of a surrogate pair as a question mark.
        write_chars(text, char::decode_utf16(units).map(|c| c.unwrap_or('?')));
    });
}

/// The hex digits `[start:end]` of each digest.
pub fn digest(function: Function, of: &KeyBatch, start: i64, end: Option<i64>, out: &mut KeyBatch) {
    fn each<D: Digest>(of: &KeyBatch) -> (Vec<u8>, usize) {
        let mut digests = Vec::new();
        of.iter().for_each(|value| digests.extend_from_slice(&D::digest(value)));
        (digests, <D as Digest>::output_size())
    }
    let (digests, size) = match function {
        // Several at once, in the lanes of a vector, take a seventh of the time.
        Function::Md5 => {
            let mut digests = vec![[0; 16]; of.len()];
            md5_many::md5_many(&of.iter().collect::<Vec<_>>(), &mut digests);
            (digests.into_flattened(), 16)
        }
        Function::Sha1 => each::<sha1::Sha1>(of),
        _ => each::<sha2::Sha256>(of),
    };
    let (hex, digits) = (const_hex::encode(digests), window(2 * size, start, end));
    hex.as_bytes().chunks(2 * size).for_each(|digest| out.push(&digest[digits.clone()]));
}

fn hex(bytes: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + 2 * bytes.len(), 0);
    const_hex::encode_to_slice(bytes, &mut out[start..]).expect("there are two digits a byte");
}

fn write_chars(out: &mut Vec<u8>, chars: impl Iterator<Item = char>) {
    chars.for_each(|c| out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()));
}

fn crc32(values: &KeyBatch, out: &mut Vec<i64>) {
    // A new hasher asks what the processor can do, which takes longer than a short hash.
    let fresh = crc32fast::Hasher::new();
    out.extend(values.iter().map(|value| {
        let mut hasher = fresh.clone();
        hasher.update(value);
        i64::from(hasher.finalize())
    }));
}

fn murmur3(bytes: &[u8]) -> i64 {
    (murmur3::murmur3_32_of_slice(bytes, 0) as i32).into()
}

fn polynomial(start: i32, terms: impl Iterator<Item = i32>) -> i64 {
    terms.fold(start, |hash, term| hash.wrapping_mul(31).wrapping_add(term)).into()
}

/// `String.hashCode`.
fn string_hash(text: &[u8]) -> i64 {
    match text.is_ascii() {
        true => polynomial(0, text.iter().map(|&byte| byte.into())),
        false => polynomial(0, String::from_utf8_lossy(text).encode_utf16().map(i32::from)),
    }
}

/// `Arrays.hashCode`, whose bytes are signed.
pub fn bytes_hash(bytes: &[u8]) -> i64 {
    polynomial(1, bytes.iter().map(|&byte| (byte as i8).into()))
}

/// YCSB's `Utils.fnvhash64`.
fn fnv64(number: i64) -> i64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(1_099_511_628_211);
    (number.to_le_bytes().into_iter().fold(0xCBF2_9CE4_8422_2325, step) as i64).wrapping_abs()
}

fn from_big_endian(bytes: &[u8], signed: bool) -> Result<i64, Fault> {
    if bytes.len() > 8 {
        let message = format!("{} bytes do not fit a long", bytes.len());
        return Err(Fault::new(message, "take at most 8, as in unsigned(unhex(md5(id))[:4])"));
    }
    let negative = signed && bytes.first().is_some_and(|&first| first >= 0x80);
    Ok(bytes.iter().fold(-i64::from(negative), |number, &byte| number << 8 | i64::from(byte)))
}

fn unhex(text: &[u8], digits: &mut Vec<u8>, out: &mut Vec<u8>) -> Result<(), Fault> {
    digits.clear();
    text.split(|&byte| byte == b'-').for_each(|group| digits.extend_from_slice(group));
    let start = out.len();
    out.resize(start + digits.len() / 2, 0);
    const_hex::decode_to_slice(digits, &mut out[start..]).map_err(|_| {
        let message = format!("{} is not hex", quoted(text));
        Fault::new(message, "unhex takes pairs of the digits 0-9 and a-f")
    })
}

fn recase(values: &KeyBatch, out: &mut Vector, ascii: impl Fn(&u8) -> u8, any: fn(&str) -> String) {
    rewrite(values, out, |value, text| match value.is_ascii() {
        true => text.extend(value.iter().map(&ascii)),
        false => text.extend(any(&String::from_utf8_lossy(value)).bytes()),
    });
}

fn reverse(value: &[u8], ty: Type, out: &mut Vec<u8>) {
    match ty == Type::Bytes || value.is_ascii() {
        true => out.extend(value.iter().rev()),
        false => write_chars(out, String::from_utf8_lossy(value).chars().rev()),
    }
}
