//! A column as a client names it.

use std::fmt;

use crate::key::to_string_binary;

/// `f:q` is one column, and `f` alone is the whole family. Only the first colon divides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub family: String,
    pub qualifier: Option<Vec<u8>>,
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
