//! Split keys as text to paste into the shell or into Java. Any bytes are safe.

use crate::key::to_string_binary;

/// A key as SPLITS takes it.
pub fn ruby_key(key: &[u8]) -> String {
    format!("'{}'", to_string_binary(key).replace('\'', r"\x27"))
}

pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
}

/// The second argument of `Admin.createTable`.
pub fn java_splits(keys: &[Vec<u8>]) -> String {
    let line = |key: &Vec<u8>| {
        let literal = to_string_binary(key).replace('"', r"\x22").replace('\\', r"\\");
        format!("    Bytes.toBytesBinary(\"{literal}\"),\n")
    };
    format!("byte[][] splits = {{\n{}}};", keys.iter().map(line).collect::<String>())
}
