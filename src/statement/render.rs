//! Split keys as text to paste into the shell or into Java. Any bytes are safe.

use crate::key::to_string_binary;

/// A key as SPLITS takes it.
pub fn ruby_key(key: &[u8]) -> String {
    format!("'{}'", to_string_binary(key).replace('\'', r"\x27"))
}

pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
}

/// The statement that creates `table` with one family and these split keys.
pub fn create_statement(table: &str, family: &str, keys: &[Vec<u8>]) -> String {
    let start = format!("create {}, {}", quoted(table), quoted(family));
    let keys: Vec<String> = keys.iter().map(|key| ruby_key(key)).collect();
    match keys.as_slice() {
        [] => start,
        keys => format!("{start}, SPLITS => [{}]", keys.join(", ")),
    }
}

/// The second argument of `Admin.createTable`.
pub fn java_splits(keys: &[Vec<u8>]) -> String {
    let line = |key: &Vec<u8>| {
        let literal = to_string_binary(key).replace('"', r"\x22").replace('\\', r"\\");
        format!("    Bytes.toBytesBinary(\"{literal}\"),\n")
    };
    format!("byte[][] splits = {{\n{}}};", keys.iter().map(line).collect::<String>())
}
