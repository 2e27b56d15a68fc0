//! A column as a client names it.

use std::fmt;

use super::RowCell;
use crate::key::to_string_binary;

/// `f:q` is one column, and `f` alone is the whole family. Only the first colon divides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub family: String,
    pub qualifier: Option<Vec<u8>>,
}

impl Column {
    /// Whether the cell is in this column, or in this family if no qualifier is named.
    pub fn holds(&self, cell: &RowCell) -> bool {
        self.family == cell.family && self.qualifier.as_ref().is_none_or(|it| it == cell.qualifier)
    }
}

impl From<&[u8]> for Column {
    fn from(name: &[u8]) -> Self {
        let mut parts = name.splitn(2, |&byte| byte == b':');
        let family = String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned();
        Self { family, qualifier: parts.next().map(Vec::from) }
    }
}

impl From<&str> for Column {
    fn from(name: &str) -> Self {
        name.as_bytes().into()
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.family)?;
        self.qualifier.iter().try_for_each(|it| write!(f, ":{}", to_string_binary(it)))
    }
}
