//! Split keys for a new table, as `RegionSplitter`, `Admin.createTable` or a sample gives them.

use std::str::FromStr;

use num_bigint::BigUint;

use super::{KeyBatch, to_string_binary, unescape};
use crate::base::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitAlgorithm {
    HexString,
    DecimalString,
    Uniform,
}

impl SplitAlgorithm {
    pub const ALL: [Self; 3] = [Self::HexString, Self::DecimalString, Self::Uniform];

    /// The name that SPLITALGO takes.
    pub fn class(self) -> &'static str {
        match self {
            Self::HexString => "HexStringSplit",
            Self::DecimalString => "DecimalStringSplit",
            Self::Uniform => "UniformSplit",
        }
    }

    /// The keys that make `regions` regions. The bounds are `--firstrow` and `--lastrow`.
    pub fn split(
        self,
        regions: usize,
        first: Option<&str>,
        last: Option<&str>,
    ) -> Result<Vec<Vec<u8>>, Fault> {
        if regions < 2 {
            let message = format!("{} needs 2 regions or more", self.class());
            return Err(Fault::new(message, "a table without split keys has one region"));
        }
        match self {
            Self::HexString => {
                split_digits(16, first.unwrap_or("0"), last.unwrap_or("ffffffff"), regions)
            }
            Self::DecimalString => {
                split_digits(10, first.unwrap_or("0"), last.unwrap_or("99999999"), regions)
            }
            Self::Uniform => {
                let first = first.map(unescape).unwrap_or_default();
                let last = last.map_or(vec![0xFF; 8], unescape);
                Ok(split_bytes(&first, &last, true, regions - 1)?[1..regions].to_vec())
            }
        }
    }
}

impl FromStr for SplitAlgorithm {
    type Err = Fault;

    /// Takes the name in any letter case, with or without its package.
    fn from_str(text: &str) -> Result<Self, Fault> {
        let name = text.trim().rsplit(['.', '$']).next().unwrap_or_default();
        let found = Self::ALL.into_iter().find(|known| known.class().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Fault::unknown("split algorithm", text, Self::ALL.map(Self::class)))
    }
}

fn split_digits(
    radix: u32,
    first: &str,
    last: &str,
    regions: usize,
) -> Result<Vec<Vec<u8>>, Fault> {
    let read = |text: &str| {
        BigUint::parse_bytes(text.as_bytes(), radix).ok_or_else(|| {
            let hint = format!("this algorithm's bounds are numbers in base {radix}");
            Fault::new(format!("`{text}` cannot bound these keys"), hint)
        })
    };
    let (low, high) = (read(first)?, read(last)?);
    if &high + 1u8 < &low + regions {
        return Err(Fault::new(
            format!("there are not {regions} keys from `{first}` to `{last}`"),
            "widen the bounds, or ask for fewer regions",
        ));
    }
    let step = (high + 1u8 - &low) / regions;
    let digits = |index: usize| (&low + &step * index).to_str_radix(radix);
    Ok((1..regions).map(|index| left_pad(digits(index).as_bytes(), b'0', last.len())).collect())
}

fn left_pad(bytes: &[u8], padding: u8, width: usize) -> Vec<u8> {
    [&vec![padding; width.saturating_sub(bytes.len())], bytes].concat()
}

/// `Bytes.split`: both ends, with `count` evenly spaced keys between them.
fn split_bytes(
    first: &[u8],
    last: &[u8],
    inclusive: bool,
    count: usize,
) -> Result<Vec<Vec<u8>>, Fault> {
    let width = first.len().max(last.len());
    let padded = |key: &[u8], width: usize| [key, &vec![0; width - key.len()]].concat();
    let [low, high] = [first, last].map(|key| BigUint::from_bytes_be(&padded(key, width)));
    if low >= high {
        return Err(out_of_order(first, last));
    }
    let step = (high - &low + u8::from(inclusive)) / (count + 1);
    if step == BigUint::ZERO {
        return split_bytes(&padded(first, width + 1), &padded(last, width + 1), inclusive, count);
    }
    let inner = (1..=count).map(|index| left_pad(&(&low + &step * index).to_bytes_be(), 0, width));
    Ok([first.to_vec()].into_iter().chain(inner).chain([last.to_vec()]).collect())
}

fn out_of_order(first: &[u8], last: &[u8]) -> Fault {
    let [first, last] = [first, last].map(to_string_binary);
    Fault::new(
        format!("`{first}` does not sort before `{last}`"),
        "give the lower key first; keys compare byte by byte, so \"10\" sorts before \"9\"",
    )
}

/// The split keys of `Admin.createTable(desc, start, end, regions)`, `start` and `end` among them.
pub fn split_between(start: &[u8], end: &[u8], regions: usize) -> Result<Vec<Vec<u8>>, Fault> {
    match regions {
        ..3 => Err(Fault::new(
            "a start and an end key need 3 regions or more",
            "both are split keys, with a region before the one and after the other",
        )),
        _ if start >= end => Err(out_of_order(start, end)),
        3 => Ok(vec![start.to_vec(), end.to_vec()]),
        _ => split_bytes(start, end, false, regions - 3),
    }
}

/// Keys that cut a sample into equal parts, sorted and distinct; fewer where the sample repeats.
pub fn quantile_splits(keys: &KeyBatch, regions: usize) -> Vec<Vec<u8>> {
    let mut sorted: Vec<&[u8]> = keys.iter().collect();
    sorted.sort_unstable();
    let mut splits: Vec<&[u8]> = (1..regions)
        .filter_map(|part| sorted.get(part * sorted.len() / regions))
        .copied()
        .collect();
    splits.dedup();
    // A split at the lowest key would only add a region that the sample says stays empty.
    splits.into_iter().filter(|&key| key != sorted[0]).map(Vec::from).collect()
}

#[cfg(test)]
mod tests {
    use super::SplitAlgorithm::*;
    use super::*;

    fn shown(keys: Result<Vec<Vec<u8>>, Fault>) -> Vec<String> {
        keys.unwrap().iter().map(|key| to_string_binary(key)).collect()
    }

    #[test]
    fn string_algorithms_divide_before_they_multiply() {
        assert_eq!(shown(HexString.split(3, None, None)), ["55555555", "aaaaaaaa"]);
        assert_eq!(shown(HexString.split(4, None, None)), ["40000000", "80000000", "c0000000"]);
        let ten = shown(HexString.split(10, None, None));
        assert_eq!(ten[..4], ["19999999", "33333332", "4ccccccb", "66666664"]);
        assert_eq!(ten[8..], ["e6666661"]);
        assert_eq!(shown(DecimalString.split(3, None, None)), ["33333333", "66666666"]);
        assert_eq!(shown(DecimalString.split(100, None, None))[0], "01000000");
    }

    #[test]
    fn uniform_keys_are_eight_bytes() {
        assert_eq!(Uniform.split(3, None, None).unwrap(), [*b"UUUUUUUU", [0xAA; 8]]);
        let quarters = [0x40, 0x80, 0xC0].map(|byte| [byte, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!(Uniform.split(4, None, None).unwrap(), quarters);
        let ten = shown(Uniform.split(10, None, None));
        let first =
            [r"\x19\x99\x99\x99\x99\x99\x99\x99", "33333332", r"L\xCC\xCC\xCC\xCC\xCC\xCC\xCB"];
        assert_eq!(ten[..3], first);
        assert_eq!(ten[8..], [r"\xE6ffffffa"]);
    }

    #[test]
    fn bounds_are_inclusive_and_set_the_width() {
        assert_eq!(shown(HexString.split(4, Some("00"), Some("FF"))), ["40", "80", "c0"]);
        assert_eq!(shown(DecimalString.split(4, Some("0"), Some("199"))), ["050", "100", "150"]);
        assert_eq!(shown(Uniform.split(2, Some("a"), Some("d"))), ["c"]);
        assert!(DecimalString.split(11, Some("0"), Some("9")).is_err());
        assert!(DecimalString.split(2, Some("9"), Some("1")).is_err());
        assert!(HexString.split(2, Some("user"), None).is_err());
        assert!(HexString.split(1, None, None).is_err());
    }

    #[test]
    fn start_and_end_are_split_keys() {
        assert_eq!(shown(split_between(b"a", b"z", 3)), ["a", "z"]);
        assert_eq!(shown(split_between(b"a", b"z", 5)), ["a", "i", "q", "z"]);
        assert_eq!(shown(split_between(b"a", b"zz", 4)), ["a", r"m\xBD", "zz"]);
        let close = [r"a\x00", "a@", r"a\x80", r"a\xC0", r"b\x00"];
        assert_eq!(shown(split_between(b"a", b"b", 6)), close);
        let hex = ["0000", r"=\xBD\xBD\xBD", "KKKJ", r"X\xD8\xD8\xD7", "ffff"];
        assert_eq!(shown(split_between(b"0000", b"ffff", 6)), hex);
        assert!(split_between(b"a", b"z", 2).is_err());
        assert!(split_between(b"z", b"a", 3).is_err());
        assert!(split_between(b"a", b"a\0", 4).is_err());
    }

    #[test]
    fn quantiles_are_distinct() {
        let keys: KeyBatch = (0..10u8).rev().map(|digit| [b'0' + digit]).collect();
        assert_eq!(quantile_splits(&keys, 5), [b"2", b"4", b"6", b"8"]);
        assert_eq!(quantile_splits(&["b", "a", "b", "b"].into_iter().collect(), 8), [b"b"]);
        assert!(quantile_splits(&KeyBatch::default(), 4).is_empty());
    }
}
