//! Text to syntax: expressions, and the templates that hold them.

use std::ops::Range;

use super::{Format, MAX_DEPTH, MAX_TEXT_BYTES, Operator, Value};
use crate::base::Fault;

pub struct Syntax {
    pub form: Form,
    pub span: Range<usize>,
    depth: usize,
}

pub enum Form {
    Literal(Value),
    /// A number with a fraction, which only a source takes.
    Decimal(f64),
    Name(String),
    Binary(Operator, Box<Syntax>, Box<Syntax>),
    Slice(Box<Syntax>, Option<Box<Syntax>>, Option<Box<Syntax>>),
    /// Where the function's name stands, and the arguments.
    Call(Range<usize>, Vec<Syntax>),
}

impl Form {
    pub fn children(&self) -> Vec<&Syntax> {
        match self {
            Self::Binary(_, left, right) => vec![left, right],
            Self::Slice(of, start, end) => {
                [Some(&**of), start.as_deref(), end.as_deref()].into_iter().flatten().collect()
            }
            Self::Call(_, arguments) => arguments.iter().collect(),
            _ => Vec::new(),
        }
    }
}

pub enum Piece {
    Literal(Vec<u8>),
    Value(Syntax, Option<Format>),
}

pub fn expression(text: &str) -> Result<Syntax, Fault> {
    let mut parser = Parser::new(text)?;
    let syntax = parser.binary(0)?;
    match parser.peek() {
        None => Ok(syntax),
        Some(_) => Err(parser.expected("an operator", "join text with concat(a, b)")),
    }
}

pub fn template(text: &str) -> Result<Vec<Piece>, Fault> {
    let mut parser = Parser::new(text)?;
    let mut pieces = Vec::new();
    while !parser.rest().is_empty() {
        let literal = parser.literal()?;
        pieces.push(if literal.is_empty() { parser.braces()? } else { Piece::Literal(literal) });
    }
    Ok(pieces)
}

pub fn too_deep(span: Range<usize>) -> Fault {
    let message = format!("the expression nests more than {MAX_DEPTH} deep");
    Fault::new(message, "use fewer operators, brackets and fields that use fields").at(span)
}

/// Whether `name` needs no backticks.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_word)
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Result<Self, Fault> {
        if text.len() > MAX_TEXT_BYTES {
            let message = format!("the text is longer than {MAX_TEXT_BYTES} bytes");
            return Err(Fault::new(message, "put long lists of values in a data file"));
        }
        Ok(Self { text, at: 0, nesting: 0 })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn take_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    /// The next character that is not a space.
    fn peek(&self) -> Option<char> {
        self.rest().trim_start().chars().next()
    }

    /// Takes `token` if it comes next, after any spaces.
    fn eat(&mut self, token: &str) -> bool {
        let after = self.rest().trim_start().strip_prefix(token);
        after.inspect(|after| self.at = self.text.len() - after.len()).is_some()
    }

    fn expect(&mut self, token: &str, hint: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"), hint)) }
    }

    fn expected(&self, what: &str, hint: &str) -> Fault {
        let at = self.text.len() - self.rest().trim_start().len();
        let Some(found) = self.peek() else {
            return Fault::new(format!("expected {what}, but the text ends"), hint).at(at..at);
        };
        let hint = match found {
            '.' => "there are no methods: write hashcode(x), abs(x) or MAX_LONG",
            '{' => "braces belong to a key's template; in an expression, name the field alone",
            _ => hint,
        };
        Fault::new(format!("expected {what}, found `{found}`"), hint).at(at..at + found.len_utf8())
    }

    /// A node that ends where the parser stands.
    fn node(&self, form: Form, start: usize) -> Result<Syntax, Fault> {
        let depth = 1 + form.children().iter().map(|child| child.depth).max().unwrap_or(0);
        let span = start..self.at;
        if depth > MAX_DEPTH { Err(too_deep(span)) } else { Ok(Syntax { form, span, depth }) }
    }

    fn start(&mut self) -> usize {
        self.take_while(char::is_whitespace);
        self.at
    }

    fn binary(&mut self, above: u8) -> Result<Syntax, Fault> {
        let start = self.start();
        let mut left = self.unary()?;
        while let Some(operator) = Operator::ALL
            .into_iter()
            .find(|operator| operator.precedence() > above && self.eat(operator.symbol()))
        {
            let right = self.binary(operator.precedence())?;
            left = self.node(Form::Binary(operator, left.into(), right.into()), start)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Syntax, Fault> {
        let start = self.start();
        self.nesting += 1;
        if self.nesting > MAX_DEPTH {
            return Err(too_deep(start..start));
        }
        let syntax = if self.eat("-") {
            match self.peek() {
                Some('0'..='9') => self.number(start, true),
                _ => self.prefixed(0, Operator::Subtract, start),
            }
        } else if self.eat("~") {
            self.prefixed(-1, Operator::Xor, start)
        } else {
            self.sliced()
        };
        self.nesting -= 1;
        syntax
    }

    fn prefixed(&mut self, left: i64, operator: Operator, start: usize) -> Result<Syntax, Fault> {
        let left = self.node(Form::Literal(Value::Int(left)), start)?;
        let right = self.unary()?;
        self.node(Form::Binary(operator, left.into(), right.into()), start)
    }

    fn sliced(&mut self) -> Result<Syntax, Fault> {
        const HINT: &str = "a slice is x[2:6], x[:4] or x[-4:]";
        let start = self.at;
        let mut of = self.primary()?;
        while self.eat("[") {
            let mut bound = |closer: char| {
                let bound = (self.peek() != Some(closer)).then(|| self.binary(0)).transpose()?;
                self.expect(&closer.to_string(), HINT).map(|()| bound.map(Box::new))
            };
            let form = Form::Slice(of.into(), bound(':')?, bound(']')?);
            of = self.node(form, start)?;
        }
        Ok(of)
    }

    fn primary(&mut self) -> Result<Syntax, Fault> {
        let start = self.at;
        match self.peek() {
            Some('0'..='9') => self.number(start, false),
            Some(quote @ ('\'' | '"')) => self.quoted(quote),
            Some('`') => {
                self.at += 1;
                let name = self.take_while(|c| c != '`');
                self.expect("`", "a column's name stands between backticks")?;
                self.node(Form::Name(name.to_owned()), start)
            }
            Some('(') => {
                self.at += 1;
                let inner = self.binary(0)?;
                self.expect(")", "close the bracket")?;
                Ok(inner)
            }
            Some(c) if is_word(c) => {
                let name = self.take_while(is_word);
                let name_span = start..self.at;
                let form = match self.eat("(") {
                    true => Form::Call(name_span, self.arguments()?),
                    false => Form::Name(name.to_owned()),
                };
                self.node(form, start)
            }
            _ => Err(self.expected("a value", "write a field, a number, 'text' or a call")),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Syntax>, Fault> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            arguments.push(self.binary(0)?);
            if !self.eat(",") && self.peek() != Some(')') {
                return Err(self.expected("`,` or `)`", "a call is name(a, b)"));
            }
        }
        Ok(arguments)
    }

    fn number(&mut self, start: usize, negative: bool) -> Result<Syntax, Fault> {
        self.start();
        let word = self.take_while(|c| is_word(c) || c == '.').replace('_', "").to_lowercase();
        let digits = word.strip_suffix('l').unwrap_or(&word);
        let (radix, digits) = match digits.as_bytes() {
            [b'0', b'x', ..] => (16, &digits[2..]),
            [b'0', b'b', ..] => (2, &digits[2..]),
            [b'0', b'0'..=b'9', ..] => (8, digits),
            _ => (10, digits),
        };
        let limit = if radix == 10 { i64::MAX as u64 + u64::from(negative) } else { u64::MAX };
        let sign: i8 = if negative { -1 } else { 1 };
        let form = match (u64::from_str_radix(digits, radix), word.parse::<f64>()) {
            (Ok(number), _) if number <= limit => {
                Form::Literal(Value::Int((number as i64).wrapping_mul(sign.into())))
            }
            (_, Ok(number)) if word.contains(['.', 'e']) => Form::Decimal(number * f64::from(sign)),
            _ => {
                let hint = match radix {
                    8 => "as in Java, a leading 0 makes it octal; quote it to keep it as text",
                    _ => "write 1000, 1_000 or 0x3E8, up to MAX_LONG; or put a name in backticks",
                };
                let message = format!("`{}` is not a Java long", &self.text[start..self.at]);
                return Err(Fault::new(message, hint).at(start..self.at));
            }
        };
        self.node(form, start)
    }

    fn quoted(&mut self, quote: char) -> Result<Syntax, Fault> {
        let start = self.at;
        self.at += 1;
        let (mut bytes, mut binary) = (Vec::new(), false);
        loop {
            bytes.extend(self.take_while(|c| c != quote && c != '\\').bytes());
            match self.take_char() {
                Some('\\') => {
                    let byte = self.escape()?;
                    binary |= !byte.is_ascii();
                    bytes.push(byte);
                }
                Some(_) => break,
                None => {
                    let fault = Fault::new("the quote is never closed", format!("add a {quote}"));
                    return Err(fault.at(start..start + 1));
                }
            }
        }
        let value = match binary {
            true => Value::Bytes(bytes),
            false => Value::Text(String::from_utf8_lossy(&bytes).into_owned()),
        };
        self.node(Form::Literal(value), start)
    }

    /// What follows a backslash.
    fn escape(&mut self) -> Result<u8, Fault> {
        let start = self.at - 1;
        let byte = match self.take_char() {
            Some(c @ ('\\' | '\'' | '"')) => Some(c as u8),
            Some('x' | 'X') => {
                let mut digit = || self.take_char()?.to_digit(16);
                digit().and_then(|high| Some((high * 16 + digit()?) as u8))
            }
            _ => None,
        };
        byte.ok_or_else(|| {
            let message = format!("`{}` is not an escape", &self.text[start..self.at]);
            Fault::new(message, r"a byte is \x and two hex digits, as \x0A; a backslash is \\")
                .at(start..self.at)
        })
    }

    /// A template's text, up to its next expression.
    fn literal(&mut self) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.take_while(|c| !matches!(c, '{' | '}' | '\\')).bytes());
            match self.rest().as_bytes() {
                [brace @ b'{', b'{', ..] | [brace @ b'}', b'}', ..] => {
                    bytes.push(*brace);
                    self.at += 2;
                }
                [b'\\', ..] => {
                    self.at += 1;
                    bytes.push(self.escape()?);
                }
                [b'}', ..] => {
                    let fault = Fault::new("this `}` closes nothing", "write }} for a brace");
                    return Err(fault.at(self.at..self.at + 1));
                }
                _ => return Ok(bytes),
            }
        }
    }

    fn braces(&mut self) -> Result<Piece, Fault> {
        const HINT: &str = "write {expression} or {expression:format}, and {{ for a brace";
        let open = self.at;
        if !self.rest().contains('}') {
            return Err(Fault::new("this `{` is never closed", HINT).at(open..open + 1));
        }
        self.at += 1;
        let syntax = self.binary(0)?;
        let mut format = None;
        if self.eat(":") {
            let start = self.at;
            let text = self.take_while(|c| c != '}');
            format = Some(Format::parse(text).map_err(|fault| fault.at(start..self.at))?);
        }
        self.expect("}", HINT)?;
        Ok(Piece::Value(syntax, format))
    }
}
