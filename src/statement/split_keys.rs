//! What HBase makes of the strings in SPLITS or a SPLITS_FILE, and where that is a surprise.

use std::ops::Range;

use super::{RubyString, ruby_key};
use crate::base::text::counted;
use crate::base::{Fault, limits};
use crate::key::{MAX_ROW_LENGTH, to_bytes_binary, to_string_binary, unescape};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SplitKeys {
    /// Sorted, distinct and not empty.
    pub keys: Vec<Vec<u8>>,
    /// Where HBase reads them otherwise than they look.
    pub traps: Vec<Fault>,
}

impl SplitKeys {
    /// From keys in the order in which someone listed them.
    pub fn listed(keys: Vec<(Vec<u8>, Range<usize>)>) -> Result<Self, Fault> {
        // One who lists numbers in HBase's order knows how it sorts them.
        let is_reordered = !keys.is_sorted_by_key(|(key, _)| key);
        let keys = check_split_keys(keys)?;
        let order = numbers_out_of_order(&keys).filter(|_| is_reordered);
        let traps = order.into_iter().chain(text_that_looks_like_bytes(&keys)).collect();
        Ok(Self { keys, traps })
    }
}

/// Reads the text of a SPLITS_FILE. Blank lines at its end are let go; any other is an empty key.
pub fn splits_file(text: &str) -> Result<SplitKeys, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::new("the file has no split keys", "give one key a line").at(0..0));
    }
    let mut start = 0;
    let lines = text.trim_end_matches(['\r', '\n']).split_inclusive('\n').map(|line| {
        let key = line.trim_end_matches(['\r', '\n']);
        let span = start..start + key.len();
        start += line.len();
        (key.into(), span)
    });
    // One line past the limit is enough to refuse the file.
    let lines: Vec<(RubyString, _)> = lines.take(limits::REGIONS.most as usize).collect();
    let mut split_keys = read(&lines)?;
    // A lone space is how a key of the byte 0x20 prints; other outer blanks are seldom meant.
    let is_padded = |key: &[u8]| key != b" " && key.trim_ascii() != key && !key.contains(&b'\\');
    if let Some((key, span)) = lines.iter().find(|(key, _)| is_padded(&key.bytes)) {
        let message = format!("HBase keeps the blanks in the split key {}", ruby_key(&key.bytes));
        split_keys
            .traps
            .push(Fault::new(message, r"remove them, or write each as \x20").at(span.clone()));
    }
    Ok(split_keys)
}

pub(super) fn read(typed: &[(RubyString, Range<usize>)]) -> Result<SplitKeys, Fault> {
    let (mut keys, mut misread) = (Vec::new(), Vec::new());
    for (string, span) in typed {
        let key = to_bytes_binary(&string.to_java()).map_err(|fault| fault.at(span.clone()))?;
        if key != unescape(&string.bytes) {
            misread.push(misreading(string, &key).at(span.clone()));
        }
        keys.push((key, span.clone()));
    }
    let others = misread.len().saturating_sub(1) as u64;
    let first = misread.into_iter().next().map(|mut trap| {
        if others > 0 {
            trap.message += &format!("; it misreads {} too", counted(others, "other key"));
        }
        trap
    });
    let mut read = SplitKeys::listed(keys).map_err(|fault| match &first {
        Some(trap) => Fault { hint: format!("{}; {}", trap.message, trap.hint), ..fault },
        None => fault,
    })?;
    read.traps.splice(..0, first);
    Ok(read)
}

/// Sorts the keys of a new table, and refuses those that `Admin.createTable` refuses.
pub fn check_split_keys(mut keys: Vec<(Vec<u8>, Range<usize>)>) -> Result<Vec<Vec<u8>>, Fault> {
    limits::REGIONS.check(keys.len() as u64 + 1)?;
    keys.sort_by(|a, b| a.0.cmp(&b.0));
    for (at, (key, span)) in keys.iter().enumerate() {
        let fault = if key.is_empty() {
            Fault::new(
                "this split key is empty",
                "remove it: the first region starts at the empty key",
            )
        } else if key.len() > MAX_ROW_LENGTH {
            Fault::new(
                "this split key is over 32,767 bytes long",
                "a split key needs only a prefix",
            )
        } else if at > 0 && keys[at - 1].0 == *key {
            let message = format!("duplicate split key `{}`", to_string_binary(key));
            Fault::new(message, "remove one: HBase refuses to create the table")
        } else {
            continue;
        };
        return Err(fault.at(span.clone()));
    }
    Ok(keys.into_iter().map(|(key, _)| key).collect())
}

fn misreading(string: &RubyString, key: &[u8]) -> Fault {
    let (typed, why) = match str::from_utf8(&string.bytes) {
        Ok(text) if text.is_ascii() => (text.into(), "only uppercase hex digits make an escape"),
        Ok(text) => (text.into(), "it keeps one byte of each character"),
        Err(_) => (
            to_string_binary(&string.bytes),
            "in double quotes Ruby decodes it first, as bad UTF-8",
        ),
    };
    Fault::new(
        format!("HBase reads the split key `{typed}` as `{}`, since {why}", to_string_binary(key)),
        format!(
            "write {}, with uppercase hex and no double quotes",
            ruby_key(&unescape(&string.bytes))
        ),
    )
}

fn numbers_out_of_order(sorted: &[Vec<u8>]) -> Option<Fault> {
    let number = |key: &Vec<u8>| str::from_utf8(key).ok()?.parse::<u64>().ok();
    let numbers: Vec<u64> = sorted.iter().map(number).collect::<Option<_>>()?;
    let at = numbers.windows(2).position(|pair| pair[0] > pair[1])?;
    let [first, second] = [at, at + 1].map(|at| to_string_binary(&sorted[at]));
    Some(Fault::new(
        format!("HBase sorts split keys as text, so `{first}` comes before `{second}`"),
        "pad the numbers with zeros to one width, here and in the rowkey",
    ))
}

fn text_that_looks_like_bytes(keys: &[Vec<u8>]) -> Option<Fault> {
    let first = keys.first().filter(|_| keys.iter().all(|key| key.starts_with(b"0x")))?;
    Some(Fault::new(
        format!(
            "the split key `{}` is text that starts with the digit 0, not a byte",
            to_string_binary(first)
        ),
        r"write a byte as '\x80', with two uppercase hex digits",
    ))
}
