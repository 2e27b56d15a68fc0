//! Keys as text and back.

/// A key as `Bytes.toStringBinary` prints it.
pub fn to_string_binary(key: &[u8]) -> String {
    let mut text = String::with_capacity(key.len());
    for &byte in key {
        match byte {
            b' '..=b'~' if byte != b'\\' => text.push(byte.into()),
            _ => text.push_str(&format!("\\x{byte:02X}")),
        }
    }
    text
}
