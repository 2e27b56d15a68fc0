//! Keys as text and back.

use crate::base::Fault;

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

/// A key as `Bytes.toBytesBinary` reads it. Only uppercase hex makes an escape, a bad escape loses
/// its backslash, and any other UTF-16 unit gives its low byte.
pub fn to_bytes_binary(text: &str) -> Result<Vec<u8>, Fault> {
    let low_byte = |unit: u16| unit.to_le_bytes()[0];
    let digit = |unit: u16| (0..16).find(|&value| unit == u16::from(b"0123456789ABCDEF"[value]));
    let units: Vec<u16> = text.encode_utf16().collect();
    let mut key = Vec::with_capacity(units.len());
    let mut rest = units.as_slice();
    while let [unit, after @ ..] = rest {
        rest = match (*unit, after) {
            (0x5C, [0x78, high, low, beyond @ ..]) => match digit(*high).zip(digit(*low)) {
                Some((high, low)) => {
                    key.push((high * 16 + low) as u8);
                    beyond
                }
                None => after,
            },
            (0x5C, [0x78, ..]) => {
                return Err(Fault::new(
                    format!("`{text}` ends inside a \\x escape, which HBase refuses"),
                    "write two uppercase hex digits, as in '\\x0A'",
                ));
            }
            _ => {
                key.push(low_byte(*unit));
                after
            }
        };
    }
    Ok(key)
}

/// A key as it looks: `\xHH` in either case is a byte, and all else is its UTF-8.
pub fn unescape(text: impl AsRef<[u8]>) -> Vec<u8> {
    let mut rest = text.as_ref();
    let mut key = Vec::with_capacity(rest.len());
    while let [byte, after @ ..] = rest {
        let (byte, after) = escaped_byte(rest).map_or((*byte, after), |byte| (byte, &rest[4..]));
        key.push(byte);
        rest = after;
    }
    key
}

/// The byte of the `\xHH` with which `text` starts, if it does.
pub fn escaped_byte(text: &[u8]) -> Option<u8> {
    let [b'\\', b'x', high, low, ..] = text else { return None };
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    Some((digit(high)? * 16 + digit(low)?) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_backslash_and_high_bytes_in_uppercase() {
        assert_eq!(to_string_binary(b"a ',\\\x0a\x7f\xaa"), r"a ',\x5C\x0A\x7F\xAA");
    }

    #[test]
    fn hbase_takes_only_uppercase_escapes_and_low_bytes() {
        let cases: [(&str, &[u8]); 6] = [
            (r"\x80", b"\x80"),
            (r"\x0a", b"x0a"),
            (r"\xff", b"xff"),
            (r"a\b\", br"a\b\"),
            ("é\u{FFFD}", b"\xE9\xFD"),
            ("中", b"\x2D"),
        ];
        for (text, key) in cases {
            assert_eq!(to_bytes_binary(text).unwrap(), key, "{text}");
        }
        assert!(to_bytes_binary(r"a\x8").is_err());
    }

    #[test]
    fn we_take_either_case_and_keep_utf8() {
        assert_eq!(unescape(r"\x0a\xFFé\xavier\"), b"\x0A\xFF\xC3\xA9\\xavier\\");
    }

    #[test]
    fn every_byte_comes_back() {
        let key: Vec<u8> = (0..=255).chain(*br"\x41").collect();
        assert_eq!(to_bytes_binary(&to_string_binary(&key)).unwrap(), key);
        assert_eq!(unescape(to_string_binary(&key)), key);
    }
}
