//! Ruby's string literals. Each reader starts just past the opening mark.

use super::cursor::Parser;
use super::tree::{Expression, Node};
use super::{Kind, RubyString};
use crate::base::Fault;

fn literal(bytes: Vec<u8>) -> Node {
    Node::Literal(Kind::String(RubyString { bytes, binary: false }))
}

impl Parser<'_> {
    /// The next character of the string that was opened at `opened`.
    fn next_quoted(&mut self, opened: usize) -> Result<char, Fault> {
        let Some(next) = self.rest().chars().next() else {
            self.ran_out = true;
            return Err(
                Fault::new("this is never closed", "add the closing mark").at(opened..opened + 1)
            );
        };
        self.at += next.len_utf8();
        Ok(next)
    }

    pub(super) fn single_quoted(&mut self) -> Result<Node, Fault> {
        let (opened, mut text) = (self.at - 1, String::new());
        loop {
            match self.next_quoted(opened)? {
                '\'' => return Ok(literal(text.into())),
                '\\' if self.rest().starts_with(['\\', '\'']) => {
                    text.push(self.next_quoted(opened)?)
                }
                other => text.push(other),
            }
        }
    }

    pub(super) fn double_quoted(&mut self) -> Result<Node, Fault> {
        let (opened, mut parts, mut bytes) = (self.at - 1, Vec::new(), Vec::new());
        loop {
            match self.next_quoted(opened)? {
                '"' => {
                    parts.push(self.since(opened, literal(bytes)));
                    return Ok(Node::Interpolated(parts));
                }
                '#' if self.rest().starts_with('{') => {
                    self.at += 1;
                    parts.push(self.since(opened, literal(std::mem::take(&mut bytes))));
                    parts.push(self.sequence("}")?);
                }
                '\\' => bytes.extend(self.escape(opened)?),
                other => bytes.extend(other.to_string().bytes()),
            }
        }
    }

    /// The bytes of the escape whose backslash was just read.
    fn escape(&mut self, opened: usize) -> Result<Vec<u8>, Fault> {
        let start = self.at - 1;
        let utf8 = |c: char| c.to_string().into_bytes();
        let bytes = match self.digits(8, 3) {
            Some(octal) => Some(vec![octal as u8]),
            None => match self.next_quoted(opened)? {
                'x' => self.digits(16, 2).map(|byte| vec![byte as u8]),
                'u' => self.digits(16, 4).and_then(char::from_u32).map(utf8),
                '\n' => Some(Vec::new()),
                'c' | 'C' | 'M' => None,
                other => Some(match "abtnvfres".find(other) {
                    Some(at) => vec![b"\x07\x08\t\n\x0B\x0C\r\x1B "[at]],
                    None => utf8(other),
                }),
            },
        };
        let hint = "write a byte as \\x41 and a character as \\u00E9";
        bytes.ok_or_else(|| Fault::new("this escape cannot be read", hint).at(start..self.at))
    }

    fn digits(&mut self, radix: u32, most: usize) -> Option<u32> {
        let rest = self.rest();
        let length = rest.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        self.at += length;
        u32::from_str_radix(&rest[..length], radix).ok()
    }

    /// `%w[a b]`, with any kind of bracket.
    pub(super) fn words(&mut self) -> Result<Node, Fault> {
        let opened = self.at;
        let closer = match self.next_quoted(opened - 1)? {
            '[' => ']',
            '(' => ')',
            '{' => '}',
            '<' => '>',
            other => other,
        };
        let ends_word = |c: char| c.is_whitespace() || c == closer;
        let mut words = Vec::<Expression>::new();
        loop {
            self.take_while(char::is_whitespace);
            let (start, mut word) = (self.at, String::new());
            while !self.rest().starts_with(ends_word) {
                word.push(match self.next_quoted(opened)? {
                    '\\' if self.rest().starts_with(|c| c == '\\' || ends_word(c)) => {
                        self.next_quoted(opened)?
                    }
                    other => other,
                });
            }
            if word.is_empty() {
                self.next_quoted(opened)?;
                return Ok(Node::Array(words));
            }
            words.push(self.since(start, literal(word.into())));
        }
    }
}
