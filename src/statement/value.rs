//! The values that a statement's arguments take.

use std::ops::Range;

use crate::base::Fault;

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub kind: Kind,
    /// The expression that gave it.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Nil,
    Boolean(bool),
    Integer(i128),
    /// As written: a setting may hold a fraction, but there is no arithmetic on them.
    Decimal(String),
    String(RubyString),
    /// Such as `NAME`, which in the shell stands for its own name as a string.
    Constant(String),
    Symbol(String),
    Range(Range<i128>),
    Array(Vec<Value>),
    Hash(Vec<(Value, Value)>),
}

/// Ruby strings are bytes with an encoding, which decides what Java gets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RubyString {
    pub bytes: Vec<u8>,
    /// Made by `.b`, `chr` or `pack`; otherwise the bytes are taken for UTF-8.
    pub binary: bool,
}

impl RubyString {
    /// The `java.lang.String` that JRuby passes to HBase.
    pub fn to_java(&self) -> String {
        if self.binary {
            return self.bytes.iter().copied().map(char::from).collect();
        }
        // Java takes an encoded surrogate for one bad character, where Rust sees one in each byte.
        let (mut bytes, mut rest) = (Vec::new(), &self.bytes[..]);
        while let Some(&first) = rest.first() {
            let (byte, length) = match rest {
                [0xED, 0xA0..=0xBF, 0x80..=0xBF, ..] => (0xFF, 3),
                [0xED, 0xA0..=0xBF, ..] => (0xFF, 2),
                _ => (first, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub(super) fn append(&mut self, other: &Self) {
        if !other.bytes.is_ascii() {
            self.binary = other.binary;
        }
        self.bytes.extend_from_slice(&other.bytes);
    }
}

impl From<&str> for RubyString {
    fn from(text: &str) -> Self {
        Self { bytes: text.into(), binary: false }
    }
}

impl Value {
    /// A fault that points at this value.
    pub fn fault(&self, message: impl Into<String>, hint: impl Into<String>) -> Fault {
        Fault::new(message, hint).at(self.span.clone())
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self.kind {
            Kind::Nil => "nil",
            Kind::Boolean(_) => "a boolean",
            Kind::Integer(_) => "an integer",
            Kind::Decimal(_) => "a fraction",
            Kind::String(_) | Kind::Constant(_) => "a string",
            Kind::Symbol(_) => "a symbol",
            Kind::Range(_) => "a range",
            Kind::Array(_) => "an array",
            Kind::Hash(_) => "a hash",
        }
    }

    fn mismatch(&self, wanted: &str, example: &str) -> Fault {
        let message = format!("expected {wanted}, not {}", self.type_name());
        self.fault(message, format!("write it as {example}"))
    }

    pub fn string(&self) -> Result<RubyString, Fault> {
        match &self.kind {
            Kind::String(string) => Ok(string.clone()),
            Kind::Constant(name) => Ok(name.as_str().into()),
            _ => Err(self.mismatch("a string", "'100', in quotes")),
        }
    }

    /// Refuses a choice such as `GZ` without quotes: the shell has a constant for few of them.
    pub(super) fn check_quoted(&self) -> Result<(), Fault> {
        match &self.kind {
            Kind::Constant(name) if !["NONE", "TTL"].contains(&name.as_str()) => Err(self.fault(
                format!("HBase's shell has no constant {name}"),
                format!("write it in quotes: '{name}'"),
            )),
            _ => Ok(()),
        }
    }

    /// Ruby's `to_s`, of anything but a collection.
    pub fn to_s(&self) -> Result<RubyString, Fault> {
        match &self.kind {
            Kind::Nil => Ok(RubyString::default()),
            Kind::Boolean(flag) => Ok(flag.to_string().as_str().into()),
            Kind::Integer(number) => Ok(number.to_string().as_str().into()),
            Kind::Decimal(text) | Kind::Symbol(text) => Ok(text.as_str().into()),
            _ => self.string(),
        }
    }

    /// A name or a setting, as Java gets it.
    pub fn text(&self) -> Result<String, Fault> {
        Ok(self.to_s()?.to_java())
    }

    pub fn integer(&self) -> Result<i128, Fault> {
        match self.kind {
            Kind::Integer(number) => Ok(number),
            _ => Err(self.mismatch("an integer", "10, without quotes")),
        }
    }

    /// A whole number from `least` to Java's largest int, with or without quotes.
    pub fn count(&self, least: u32) -> Result<u32, Fault> {
        let text = self.text()?;
        let count =
            text.trim().parse().ok().filter(|count| (least..=i32::MAX as u32).contains(count));
        let hint = format!("give a whole number from {least} to 2147483647");
        count.ok_or_else(|| self.fault(format!("`{text}` does not suit here"), hint))
    }

    /// `true` or `false`, with or without quotes.
    pub fn boolean(&self) -> Result<bool, Fault> {
        self.text()?.to_lowercase().parse().map_err(|_| self.mismatch("a boolean", "true or false"))
    }

    pub fn array(&self) -> Result<&[Value], Fault> {
        match &self.kind {
            Kind::Array(items) => Ok(items),
            _ => Err(self.mismatch("an array", "['a', 'b']")),
        }
    }

    pub fn hash(&self) -> Result<&[(Value, Value)], Fault> {
        match &self.kind {
            Kind::Hash(pairs) => Ok(pairs),
            _ => Err(self.mismatch("a hash", "{'key' => 'value'}")),
        }
    }

    /// What a hash holds under a string or constant. As in Ruby, the last of two alike counts.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let is_key = |value: &Value| value.string().is_ok_and(|name| name.bytes == key.as_bytes());
        self.hash().ok()?.iter().rfind(|(name, _)| is_key(name)).map(|(_, value)| value)
    }

    /// The value itself or, of an array, all that it holds at any depth.
    pub fn flatten(&self) -> Vec<&Value> {
        match &self.kind {
            Kind::Array(items) => items.iter().flat_map(Self::flatten).collect(),
            _ => vec![self],
        }
    }

    /// About the bytes that it takes in memory.
    pub(super) fn weight(&self) -> usize {
        size_of::<Self>()
            + match &self.kind {
                Kind::String(string) => string.bytes.len(),
                Kind::Decimal(text) | Kind::Constant(text) | Kind::Symbol(text) => text.len(),
                Kind::Array(items) => items.iter().map(Self::weight).sum(),
                Kind::Hash(pairs) => {
                    pairs.iter().map(|(key, value)| key.weight() + value.weight()).sum()
                }
                Kind::Nil | Kind::Boolean(_) | Kind::Integer(_) | Kind::Range(_) => 0,
            }
    }
}
