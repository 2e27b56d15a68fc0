//! TOML's quotes and escapes, where they come between a fault and the character to blame.

use std::ops::Range;

use crate::base::Fault;
use crate::key::escaped_byte;

/// Where `inner`, a span of a string's `content`, stands in `text`; `outer` is the whole string's.
pub(super) fn locate(
    text: &str,
    outer: Range<usize>,
    content: &str,
    inner: &Range<usize>,
) -> Range<usize> {
    let typed = &text[outer.clone()];
    let opener = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"];
    let opener = opener.into_iter().find(|opener| typed != content && typed.starts_with(opener));
    let has_escapes = opener.is_some_and(|opener| opener.starts_with('"'));
    let position = |offset: usize| {
        let mut rest = &typed[opener.map_or(0, str::len)..];
        for c in content[..content.floor_char_boundary(offset)].chars() {
            rest = past_joined_lines(rest, has_escapes);
            let length = match rest.as_bytes() {
                [b'\\', b'x', ..] if has_escapes => 4,
                [b'\\', b'u', ..] if has_escapes => 6,
                [b'\\', b'U', ..] if has_escapes => 10,
                [b'\\', ..] if has_escapes => 2,
                _ => c.len_utf8(),
            };
            rest = rest.get(length..).unwrap_or_default();
        }
        rest
    };
    let start = past_joined_lines(position(inner.start), has_escapes);
    outer.end - start.len()..outer.end - position(inner.end).len()
}

/// A backslash at the end of a line takes all the white space after it out of the string.
fn past_joined_lines(mut rest: &str, has_escapes: bool) -> &str {
    while let Some(after) = rest.strip_prefix('\\')
        && has_escapes
        && after.starts_with(char::is_whitespace)
    {
        rest = after.trim_ascii_start();
    }
    rest
}

/// Refuses `"\x80"` and above, which TOML reads as a character of two bytes.
pub(super) fn check_high_escapes(text: &str, span: Range<usize>) -> Result<(), Fault> {
    let typed = &text.as_bytes()[span.clone()];
    let mut at = 0;
    while typed[0] == b'"' && at < typed.len() {
        if let Some(byte @ 0x80..) = escaped_byte(&typed[at..]) {
            let (high, low) = (0xC0 | byte >> 6, byte & 0xBF);
            return Err(Fault::new(
                format!("in double quotes TOML reads \\x{byte:02X} as the two bytes {high:02X} {low:02X}"),
                format!("use single quotes, as in '\\x{byte:02X}', or ''' around text that holds quotes"),
            )
            .at(span.start + at..span.start + at + 4));
        }
        at += if typed[at] == b'\\' { 2 } else { 1 };
    }
    Ok(())
}

/// A TOML syntax error, with a hint that suits its line.
pub(super) fn explain(error: &toml::de::Error, text: &str) -> Fault {
    let span = error.span().unwrap_or(0..0);
    let (before, after) = text.split_at(text.floor_char_boundary(span.start));
    let line =
        [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default).concat();
    let hint = if error.message().contains("duplicate") {
        "give each setting once; designs, reads, phases and events are headed [[like.this]]"
    } else if line.contains(['‘', '’', '“', '”']) {
        "use plain quotes: these came from a web page or a word processor"
    } else if line.contains('\\') {
        r"text with a backslash goes in single quotes, as in 'C:\data\a.csv' or '\x80'"
    } else {
        "a scenario is TOML: text, sizes and durations go in quotes, and numbers look like 50_000"
    };
    Fault::new(error.message(), hint).at(span)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_word_through_any_quoting() {
        let strings = [
            r#""a\t\u00e9\"é here""#,
            r"'a\t here'",
            "'''\na\n here'''",
            "\"\"\"a \\\n   here\"\"\"",
        ];
        for typed in strings {
            let value = toml::de::DeValue::parse(typed).unwrap();
            let content = value.get_ref().as_str().unwrap();
            let start = content.find("here").unwrap();
            assert_eq!(&typed[locate(typed, value.span(), content, &(start..start + 4))], "here");
        }
    }

    #[test]
    fn only_a_real_high_escape_in_double_quotes_is_refused() {
        let span = |typed: &str| {
            check_high_escapes(typed, 0..typed.len()).err().and_then(|fault| fault.span)
        };
        assert_eq!(span(r#""a\x7F\xc0""#), Some(6..10));
        assert_eq!([span(r#""\\x80""#), span(r"'\x80'")], [None, None]);
    }
}
