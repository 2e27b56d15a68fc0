//! The key language as Java: an integer is a `long`, text a `String`, and bytes a `byte[]`.

use super::inputs;
use crate::expr::{DatePattern, DateToken, Expr, Fields, Format, Function, Kind, Type, Value};

/// Java's own words, and the others that a parameter must not be called.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package private protected public return short \
    static strictfp super switch synchronized this throw throws transient true try void volatile while";

/// The fields and sources of a key, each with its name in Java.
pub struct Parameters<'a>(Vec<(&'a Expr, String)>);

impl<'a> Parameters<'a> {
    pub fn of(key: &'a Expr, fields: &Fields) -> Self {
        let mut all: Vec<(&Expr, String)> = Vec::new();
        for input in inputs(key) {
            let mut name = camel_case(match input.kind {
                Kind::Field(id) => fields.name(id),
                _ => input.text().split('(').next().unwrap_or_default(),
            });
            if !name.starts_with(|c: char| c.is_ascii_lowercase()) {
                name.insert_str(0, "field");
            }
            while RESERVED.split(' ').chain(all.iter().map(|it| &*it.1)).any(|taken| taken == name)
            {
                name.push('_');
            }
            all.push((input, name));
        }
        Self(all)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(&'a Expr, String)> {
        self.0.iter()
    }

    /// The bytes that an expression puts in a key.
    pub fn bytes(&self, expr: &Expr) -> String {
        match (&expr.kind, expr.ty) {
            (Kind::Constant(value), _) => bytes_literal(&value.bytes()),
            (_, Type::Bytes) => self.value(expr),
            _ => format!("utf8({})", self.text(expr)),
        }
    }

    fn text(&self, expr: &Expr) -> String {
        match expr.ty {
            Type::Int => format!("Long.toString({})", self.value(expr)),
            Type::Text => self.value(expr),
            Type::Bytes => format!("new String({}, StandardCharsets.UTF_8)", self.value(expr)),
        }
    }

    fn operand(&self, expr: &Expr) -> String {
        match expr.kind {
            Kind::Binary(..) => format!("({})", self.value(expr)),
            _ => self.value(expr),
        }
    }

    fn value(&self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Constant(value) => literal(value),
            Kind::Field(_) | Kind::Source(_) | Kind::Column(_) => {
                self.0.iter().find(|it| it.0 == expr).expect("every input is a parameter").1.clone()
            }
            Kind::Binary(operator, left, right) => {
                format!("{} {} {}", self.operand(left), operator.symbol(), self.operand(right))
            }
            Kind::Slice { of, start, end } => {
                let int =
                    |bound: i64| bound.clamp(-i64::from(i32::MAX), i32::MAX.into()).to_string();
                let end = end.map_or("Integer.MAX_VALUE".into(), int);
                let helper = if of.ty == Type::Bytes { "sliceBytes" } else { "slice" };
                format!("{helper}({}, {}, {end})", self.value(of), int(*start))
            }
            Kind::Format(of, format) => self.formatted(of, *format),
            Kind::Call(function, arguments) => self.call(*function, arguments, expr),
        }
    }

    fn formatted(&self, of: &Expr, format: Format) -> String {
        let (value, width) = (self.value(of), format.width());
        let number = |letter: char| {
            let zeros = if width > 0 { format!("0{width}") } else { String::new() };
            format!("String.format(Locale.ROOT, \"%{zeros}{letter}\", {value})")
        };
        match format {
            Format::Decimal { .. } => number('d'),
            Format::Hex { upper, .. } => number(if upper { 'X' } else { 'x' }),
            Format::Left { fill, .. } | Format::Right { fill, .. } => {
                let helper = if of.ty == Type::Bytes { "padBytes" } else { "pad" };
                let is_after = matches!(format, Format::Left { .. });
                format!(
                    "{helper}({value}, {width}, {}, {is_after})",
                    quoted(&char::from(fill).to_string())
                )
            }
        }
    }

    fn call(&self, function: Function, arguments: &[Expr], whole: &Expr) -> String {
        use Function::*;
        let first = &arguments[0];
        let list = |each: fn(&Self, &Expr) -> String, separator| {
            arguments
                .iter()
                .map(|argument| each(self, argument))
                .collect::<Vec<_>>()
                .join(separator)
        };
        let on_values = |name: &str| format!("{name}({})", list(Self::value, ", "));
        let on_bytes = |name: &str| format!("{name}({})", list(Self::bytes, ", "));
        let digest = |name: &str| format!("hex(digest(\"{name}\", {}))", self.bytes(first));
        match function {
            Abs => on_values("Math.abs"),
            FloorMod => on_values("Math.floorMod"),
            Min => on_values("Math.min"),
            Max => on_values("Math.max"),
            ReverseBits => on_values("reverseBits"),
            Md5 => digest("MD5"),
            Sha1 => digest("SHA-1"),
            Sha256 => digest("SHA-256"),
            Crc32 | Murmur3 | Hex | Signed | Unsigned => on_bytes(function.name()),
            Fnv64 | Unhex | Num => on_values(function.name()),
            Hashcode if first.ty == Type::Int => on_values("(long) Long.hashCode"),
            Hashcode => format!("(long) {}.hashCode()", self.value(first)),
            BytesHash => on_bytes("(long) Arrays.hashCode"),
            Long | Int | Short | Byte | Be => {
                format!("bigEndian({}, {})", self.value(first), whole.max_bytes)
            }
            Concat if whole.ty == Type::Bytes => on_bytes("join"),
            Concat => format!("({})", list(Self::text, " + ")),
            Str => self.text(first),
            Len if first.ty == Type::Bytes => format!("(long) {}.length", self.value(first)),
            Len => format!("(long) {}.length()", self.value(first)),
            Upper => format!("{}.toUpperCase(Locale.ROOT)", self.value(first)),
            Lower => format!("{}.toLowerCase(Locale.ROOT)", self.value(first)),
            Reverse if first.ty == Type::Bytes => on_values("reverse"),
            Reverse => format!("new StringBuilder({}).reverse().toString()", self.value(first)),
            Date => self.date(first, &tokens(&arguments[1])),
            Millis if arguments.len() == 1 => on_values("isoMillis"),
            Millis => format!("millis({}, {})", self.value(first), pattern(&tokens(&arguments[1]))),
        }
    }

    /// Britain's weeks are ISO's, but its names of months vary with the JDK.
    fn date(&self, time: &Expr, tokens: &[DateToken]) -> String {
        let is_week = |token: &DateToken| matches!(token, DateToken::Letter(b'Y' | b'w', _));
        let runs = tokens.chunk_by(|a, b| is_week(a) == is_week(b)).map(|run| {
            let locale = if is_week(&run[0]) { "UK" } else { "ENGLISH" };
            format!("date({}, {}, Locale.{locale})", self.value(time), pattern(run))
        });
        let runs: Vec<String> = runs.collect();
        match &runs[..] {
            [] => quoted(""),
            [only] => only.clone(),
            _ => format!("({})", runs.join(" + ")),
        }
    }
}

fn tokens(pattern: &Expr) -> Vec<DateToken> {
    DatePattern::parse(pattern.as_text().unwrap_or_default())
        .expect("the pattern was checked")
        .tokens
}

/// For `DateTimeFormatter`, which wants more quoted, and reads some longer runs of a letter otherwise.
fn pattern(tokens: &[DateToken]) -> String {
    let is_literal = |token: &DateToken| matches!(token, DateToken::Literal(_));
    let runs = tokens.chunk_by(|a, b| is_literal(a) && is_literal(b)).map(|run| {
        let bytes = run.iter().flat_map(|token| match *token {
            DateToken::Literal(b'\'') => vec![b'\''; 2],
            DateToken::Literal(byte) => vec![byte],
            DateToken::Letter(letter @ (b'a' | b'Z'), _) => vec![letter],
            DateToken::Letter(letter @ (b'M' | b'E'), count) => vec![letter; count.min(4)],
            DateToken::Letter(letter, count) => vec![letter; count],
        });
        let text = String::from_utf8_lossy(&bytes.collect::<Vec<u8>>()).into_owned();
        let is_special = |c: char| c.is_ascii_alphabetic() || "[]{}#".contains(c);
        if is_literal(&run[0]) && text.contains(is_special) { format!("'{text}'") } else { text }
    });
    quoted(&runs.collect::<String>())
}

fn camel_case(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let word = |(place, word): (usize, &str)| {
        let initial = if place == 0 { word[..1].to_lowercase() } else { word[..1].to_uppercase() };
        initial + &word[1..]
    };
    words.enumerate().map(word).collect()
}

pub fn literal(value: &Value) -> String {
    match value {
        Value::Int(number) => format!("{number}L"),
        Value::Text(text) => quoted(text),
        Value::Bytes(bytes) => bytes_literal(bytes),
    }
}

pub fn bytes_literal(bytes: &[u8]) -> String {
    match bytes.iter().all(|byte| (b' '..=b'~').contains(byte)) {
        true => format!("utf8({})", quoted(&String::from_utf8_lossy(bytes))),
        false => format!(
            "unhex(\"{}\")",
            bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()
        ),
    }
}

/// In ASCII. Control characters are octal, since Java reads `\u000a` as the end of a line.
pub fn quoted(text: &str) -> String {
    let escaped = text.encode_utf16().map(|unit| match unit {
        0x22 | 0x5C => format!("\\{}", char::from(unit as u8)),
        0x20..0x7F => char::from(unit as u8).into(),
        ..=0x7F => format!("\\{unit:03o}"),
        _ => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
