//! A stretch of the key space.

use std::fmt;

use super::to_string_binary;

/// The keys from `start` up to, but not including, `end`. An empty bound is open, as in HBase.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyRange {
    pub start: Vec<u8>,
    pub end: Vec<u8>,
}

impl KeyRange {
    pub fn new(start: impl Into<Vec<u8>>, end: impl Into<Vec<u8>>) -> Self {
        Self { start: start.into(), end: end.into() }
    }

    /// Every key that starts with `prefix`.
    pub fn with_prefix(prefix: &[u8]) -> Self {
        let kept = prefix.iter().rposition(|&byte| byte != 0xFF).map_or(0, |at| at + 1);
        let mut end = prefix[..kept].to_vec();
        if let Some(last) = end.last_mut() {
            *last += 1;
        }
        Self::new(prefix, end)
    }

    /// One row and no other.
    pub fn of_row(row: &[u8]) -> Self {
        Self::new(row, [row, &[0]].concat())
    }

    pub fn contains(&self, key: &[u8]) -> bool {
        self.start.as_slice() <= key && self.ends_after(key)
    }

    pub fn ends_after(&self, key: &[u8]) -> bool {
        self.end.is_empty() || key < self.end.as_slice()
    }
}

impl fmt::Display for KeyRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "['{}', '{}')", to_string_binary(&self.start), to_string_binary(&self.end))
    }
}
