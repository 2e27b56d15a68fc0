//! Split algorithms and escapes, byte for byte.

use regionsim::key::{SplitAlgorithm, split_between, to_bytes_binary, to_string_binary};
use serde::Deserialize;

use super::recording;

/// HBase refused where there are neither keys nor their checksum.
#[derive(Debug, Deserialize)]
struct Splits {
    algorithm: Option<String>,
    first: Option<String>,
    last: Option<String>,
    regions: usize,
    keys: Option<Vec<String>>,
    crc32: Option<u32>,
}

impl Splits {
    fn replay(&self) -> Option<Vec<String>> {
        let (first, last) = (self.first.as_deref(), self.last.as_deref());
        let bytes = |text: Option<&str>| to_bytes_binary(text.unwrap()).unwrap();
        let keys = match &self.algorithm {
            Some(class) => {
                let algorithm = SplitAlgorithm::ALL.into_iter().find(|it| it.class() == class);
                algorithm.unwrap().split(self.regions, first, last)
            }
            None => split_between(&bytes(first), &bytes(last), self.regions),
        };
        Some(keys.ok()?.iter().map(|key| to_string_binary(key)).collect())
    }
}

#[derive(Debug, Deserialize)]
struct Escape {
    direction: String,
    text: String,
    hex: Option<String>,
}

#[test]
fn split_keys_are_hbases() {
    let cases = recording::<Splits>("splits");
    assert!(cases.len() > 1000);
    for case in cases {
        let keys = case.replay();
        if case.crc32.is_some() {
            let checksum = keys.map(|keys| crc32fast::hash(keys.join("\n").as_bytes()));
            assert_eq!(checksum, case.crc32, "{case:?}");
        } else {
            assert_eq!(keys, case.keys, "{case:?}");
        }
    }
}

#[test]
fn escapes_are_hbases() {
    let cases = recording::<Escape>("escapes");
    assert!(cases.len() > 700);
    for case in cases {
        let bytes = case.hex.as_ref().map(|hex| {
            let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
            (0..hex.len()).step_by(2).map(byte).collect::<Vec<u8>>()
        });
        match case.direction.as_str() {
            "print" => assert_eq!(to_string_binary(&bytes.unwrap()), case.text),
            _ => assert_eq!(to_bytes_binary(&case.text).ok(), bytes, "{case:?}"),
        }
    }
}
