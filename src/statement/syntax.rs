//! Ruby's grammar, as far as shell statements use it.

use std::ops::Range;

use super::Kind;
use crate::base::{Fault, limits};

pub(super) struct Expression {
    pub node: Node,
    pub span: Range<usize>,
}

pub(super) enum Node {
    Literal(Kind),
    Interpolated(Vec<Expression>),
    Array(Vec<Expression>),
    Hash(Vec<(Expression, Expression)>),
    Sequence(Vec<Expression>),
    Assign(String, Box<Expression>),
    /// A variable, a command, a method or an operator.
    Call(Box<Call>),
}

pub(super) struct Call {
    pub receiver: Option<Expression>,
    pub name: String,
    pub name_span: Range<usize>,
    pub arguments: Vec<Expression>,
    pub block: Option<Block>,
}

pub(super) struct Block {
    pub parameter: String,
    pub body: Expression,
}

/// From the loosest to the tightest; a longer operator stands before its own first character.
const OPERATORS: [&[&str]; 6] =
    [&["...", ".."], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"], &["**"]];

const UNSUPPORTED_WORDS: [&str; 16] = [
    "if",
    "unless",
    "while",
    "until",
    "case",
    "def",
    "class",
    "module",
    "begin",
    "import",
    "java_import",
    "include",
    "require",
    "lambda",
    "proc",
    "org",
];

pub(super) fn unsupported(what: &str, span: Range<usize>) -> Fault {
    let hint =
        "statements take literals, variables, arithmetic, ranges and blocks: write the values out";
    Fault::new(format!("{what} is Ruby that the simulator does not support"), hint).at(span)
}

/// Whether `text` stops in the middle of a statement, so that a prompt should ask for another line.
pub fn is_incomplete(text: &str) -> bool {
    let mut parser = Parser::new(text);
    parser.sequence("").is_err() && parser.ran_out
}

pub(super) fn parse(text: &str) -> Result<Expression, Fault> {
    Parser::new(text).sequence("")
}

pub(super) struct Parser<'a> {
    text: &'a str,
    pub at: usize,
    depth: u64,
    /// The text ended where more was needed.
    pub ran_out: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, ran_out: false }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Passes blanks and comments, and line ends too if `lines`.
    fn skip(&mut self, lines: bool) {
        loop {
            self.take_while(|c| c.is_whitespace() && (lines || c != '\n'));
            let rest = self.rest();
            match rest.strip_prefix('\\').map(|after| after.trim_start_matches('\r')) {
                Some(after) if after.len() > 1 && after.starts_with('\n') => {
                    self.at = self.text.len() - after.len() + 1;
                }
                _ if rest.starts_with('#') => _ = self.take_while(|c| c != '\n'),
                _ => return,
            }
        }
    }

    fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())]
    }

    /// Whether `token` comes next on this line.
    fn sees(&mut self, token: &str) -> bool {
        self.skip(false);
        match token.chars().next() {
            None => self.rest().is_empty(),
            Some('a'..='z') => self.peek_word() == token,
            Some(_) => self.rest().starts_with(token),
        }
    }

    /// Takes `token` if it comes next on this line, and otherwise stays put, so spans end tightly.
    fn eat(&mut self, token: &str) -> bool {
        let before = self.at;
        let seen = self.sees(token);
        self.at = if seen { self.at + token.len() } else { before };
        seen
    }

    fn name(&mut self) -> Result<String, Fault> {
        self.skip(false);
        let word = self.peek_word();
        if word.is_empty() {
            return Err(self.expected("a name"));
        }
        self.at += word.len();
        Ok(word.into())
    }

    fn expected(&mut self, wanted: &str) -> Fault {
        self.skip(false);
        self.ran_out = matches!(self.rest().trim_end(), "" | "\\");
        let Some(next) = self.rest().chars().next().filter(|_| !self.ran_out) else {
            let end = self.text.trim_end().len();
            let last = self.text.floor_char_boundary(end.saturating_sub(1));
            return Fault::new("the statement is not finished", format!("add {wanted}"))
                .at(last..end);
        };
        let found = match self.peek_word() {
            "" => &self.rest()[..next.len_utf8()],
            word => word,
        };
        let span = self.at..self.at + found.len();
        let hint = match next {
            _ if UNSUPPORTED_WORDS.contains(&found) => {
                return unsupported(&format!("`{found}`"), span);
            }
            '?' | '<' | '>' | '!' | '|' | '^' | '$' | '@' | '`' | '/' | '%' | '~' => {
                return unsupported(&format!("`{found}` here"), span);
            }
            '‘' | '’' | '“' | '”' => {
                "use plain quotes: these came from a web page or a word processor"
            }
            '=' => "a hash pairs a key and its value with `=>`",
            _ => "check the commas, quotes and brackets",
        };
        let found = if next == '\n' { "the end of the line".into() } else { format!("`{found}`") };
        Fault::new(format!("expected {wanted}, not {found}"), hint).at(span)
    }

    pub fn since(&self, start: usize, node: Node) -> Expression {
        Expression { node, span: start..self.at }
    }

    /// Counts one more level of the tree, whose depth is that of the evaluator's stack.
    fn descend(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        limits::STATEMENT_DEPTH.check(self.depth).map(drop).map_err(|e| e.at(self.at..self.at + 1))
    }

    /// Statements up to and including `closer`; an empty one is the end of the text.
    pub fn sequence(&mut self, closer: &str) -> Result<Expression, Fault> {
        let (start, depth) = (self.at, self.depth);
        self.descend()?;
        let mut statements = Vec::new();
        loop {
            self.skip(true);
            if self.eat(closer) {
                self.depth = depth;
                return Ok(self.since(start, Node::Sequence(statements)));
            } else if self.rest().is_empty() {
                return Err(self.expected(&format!("`{closer}`")));
            } else if !self.eat(";") {
                statements.push(self.statement()?);
                if !["\n", ";", "", closer].iter().any(|end| self.sees(end)) {
                    return Err(self.expected("a comma or the end of the statement"));
                }
            }
        }
    }

    fn statement(&mut self) -> Result<Expression, Fault> {
        let start = self.at;
        let word = self.peek_word();
        if self.eat("for") {
            return self.for_loop(start);
        }
        if word.starts_with(|c: char| c.is_ascii_lowercase()) && !UNSUPPORTED_WORDS.contains(&word)
        {
            self.at += word.len();
            let name_span = start..self.at;
            if self.eat("=") {
                self.skip(true);
                self.descend()?;
                let value = self.statement()?;
                self.depth -= 1;
                return Ok(self.since(start, Node::Assign(word.into(), value.into())));
            } else if self.sees_argument() {
                let arguments = self.arguments(None)?;
                let call =
                    Call { receiver: None, name: word.into(), name_span, arguments, block: None };
                return Ok(self.since(start, Node::Call(call.into())));
            }
            self.at = start;
        }
        self.expression(0)
    }

    /// Whether the name just read is a command with arguments and no parentheses.
    fn sees_argument(&mut self) -> bool {
        let spaced = self.rest().starts_with(' ');
        !["end", "do"].iter().any(|word| self.sees(word))
            && (self.rest().starts_with(|c: char| c.is_alphanumeric() || "'\"{‘“".contains(c))
                || spaced && ["(", "[", ":", "%w"].iter().any(|token| self.sees(token)))
    }

    fn for_loop(&mut self, start: usize) -> Result<Expression, Fault> {
        let parameter = self.name()?;
        if !self.eat("in") {
            return Err(self.expected("`in`"));
        }
        let receiver = Some(self.expression(0)?);
        self.eat("do");
        let block = Some(Block { parameter, body: self.sequence("end")? });
        let name_span = start..start + "for".len();
        let call = Call { receiver, name: "each".into(), name_span, arguments: Vec::new(), block };
        Ok(self.since(start, Node::Call(call.into())))
    }

    /// Values between commas, up to `closer` if there is one. Pairs at the end make one hash.
    fn arguments(&mut self, closer: Option<&str>) -> Result<Vec<Expression>, Fault> {
        let (mut values, mut pairs) = (Vec::new(), Vec::<(Expression, Expression)>::new());
        loop {
            self.skip(true);
            if closer.is_some_and(|closer| self.eat(closer)) {
                break;
            }
            match self.item()? {
                (key, Some(value)) => pairs.push((key, value)),
                (value, None) if pairs.is_empty() && closer != Some("}") => values.push(value),
                (value, None) => {
                    let hint =
                        "write `KEY => value`; a hash that is not the last argument needs braces";
                    return Err(Fault::new("this value has no key", hint).at(value.span));
                }
            }
            if self.eat(",") {
                continue;
            }
            let Some(closer) = closer else { break };
            self.skip(true);
            if !self.sees(closer) {
                return Err(self.expected(&format!("a comma or `{closer}`")));
            }
        }
        if let Some(((first, _), (_, last))) = pairs.first().zip(pairs.last()) {
            values.push(Expression {
                span: first.span.start..last.span.end,
                node: Node::Hash(pairs),
            });
        }
        Ok(values)
    }

    /// A value, or a key with its value.
    fn item(&mut self) -> Result<(Expression, Option<Expression>), Fault> {
        let (start, word) = (self.at, self.peek_word());
        let after = &self.rest()[word.len()..];
        let key = if !word.is_empty() && after.starts_with(':') && !after.starts_with("::") {
            self.at += word.len() + 1;
            self.since(start, Node::Literal(Kind::Symbol(word.into())))
        } else {
            let key = self.expression(0)?;
            if !self.eat("=>") {
                return Ok((key, None));
            }
            key
        };
        Ok((key, Some(self.expression(0)?)))
    }

    /// Operands joined by the operators of `level` and tighter.
    fn expression(&mut self, level: usize) -> Result<Expression, Fault> {
        let depth = self.depth;
        let mut left = self.operand()?;
        while let Some((tightness, operator)) = (level..OPERATORS.len())
            .rev()
            .flat_map(|level| OPERATORS[level].iter().map(move |operator| (level, *operator)))
            .find(|(_, operator)| self.eat(operator))
        {
            self.descend()?;
            let name_span = self.at - operator.len()..self.at;
            // Only a power groups from the right.
            let right = self.expression(tightness + usize::from(operator != "**"))?;
            left = self.method(left, operator, name_span, vec![right], None);
        }
        self.depth = depth;
        Ok(left)
    }

    fn method(
        &self,
        receiver: Expression,
        name: &str,
        name_span: Range<usize>,
        arguments: Vec<Expression>,
        block: Option<Block>,
    ) -> Expression {
        let start = receiver.span.start.min(name_span.start);
        let call =
            Call { receiver: Some(receiver), name: name.into(), name_span, arguments, block };
        self.since(start, Node::Call(call.into()))
    }

    /// A primary with the methods that are called on it.
    fn operand(&mut self) -> Result<Expression, Fault> {
        self.skip(true);
        self.descend()?;
        let start = self.at;
        if self.eat("-") {
            let negated = self.expression(OPERATORS.len() - 1)?;
            return Ok(self.method(negated, "-@", start..start + 1, Vec::new(), None));
        }
        let mut value = self.primary()?;
        while !self.rest().trim_start().starts_with("..") && self.eat(".") {
            self.descend()?;
            let name = self.name()?;
            let name_span = self.at - name.len()..self.at;
            let (arguments, block) = self.method_arguments()?;
            value = self.method(value, &name, name_span, arguments, block);
        }
        match ["::", "["].into_iter().find(|token| self.rest().starts_with(token)) {
            Some(token) => {
                Err(unsupported(&format!("`{token}` here"), self.at..self.at + token.len()))
            }
            None => Ok(value),
        }
    }

    fn method_arguments(&mut self) -> Result<(Vec<Expression>, Option<Block>), Fault> {
        if self.eat("(&:") {
            let (start, name) = (self.at, self.name()?);
            let item = self.bare_call(start, "item", Vec::new());
            let body = self.method(item, &name, start..self.at, Vec::new(), None);
            if !self.eat(")") {
                return Err(self.expected("`)`"));
            }
            return Ok((Vec::new(), Some(Block { parameter: "item".into(), body })));
        }
        let arguments = self.parenthesised()?;
        let before = self.at;
        let closer = if self.eat("{") {
            "}"
        } else if self.eat("do") && self.sees("|") {
            "end"
        } else {
            self.at = before;
            return Ok((arguments, None));
        };
        let mut parameter = String::new();
        if self.eat("|") {
            parameter = self.name()?;
            if !self.eat("|") {
                return Err(unsupported("a block with several parameters", before..self.at));
            }
        }
        Ok((arguments, Some(Block { parameter, body: self.sequence(closer)? })))
    }

    fn parenthesised(&mut self) -> Result<Vec<Expression>, Fault> {
        if self.eat("(") { self.arguments(Some(")")) } else { Ok(Vec::new()) }
    }

    fn bare_call(&self, start: usize, name: &str, arguments: Vec<Expression>) -> Expression {
        let name_span = start..(start + name.len()).min(self.at);
        let call = Call { receiver: None, name: name.into(), name_span, arguments, block: None };
        self.since(start, Node::Call(call.into()))
    }

    fn primary(&mut self) -> Result<Expression, Fault> {
        let (start, word) = (self.at, self.peek_word());
        let node = match word.chars().next() {
            Some('0'..='9') => Node::Literal(self.number()?),
            Some(_) if UNSUPPORTED_WORDS.contains(&word) => return Err(self.expected("a value")),
            Some(first) => {
                self.at += word.len();
                Node::Literal(match word {
                    "nil" => Kind::Nil,
                    "true" | "false" => Kind::Boolean(word == "true"),
                    _ if first.is_ascii_uppercase() => Kind::Constant(word.into()),
                    _ => {
                        return self
                            .parenthesised()
                            .map(|values| self.bare_call(start, word, values));
                    }
                })
            }
            None if self.eat("'") => self.single_quoted()?,
            None if self.eat("\"") => self.double_quoted()?,
            None if self.eat("%w") => self.words()?,
            None if self.eat(":") => Node::Literal(Kind::Symbol(self.name()?)),
            None if self.eat("(") => self.sequence(")")?.node,
            None if self.eat("[") => Node::Array(self.arguments(Some("]"))?),
            None if self.eat("{") => {
                self.arguments(Some("}"))?.pop().map_or(Node::Hash(Vec::new()), |hash| hash.node)
            }
            None => return Err(self.expected("a value")),
        };
        Ok(self.since(start, node))
    }

    fn number(&mut self) -> Result<Kind, Fault> {
        let (start, word) = (self.at, self.name()?.replace('_', "").to_lowercase());
        if matches!(self.rest().as_bytes(), [b'.', b'0'..=b'9', ..]) {
            self.at += 1;
            return Ok(Kind::Decimal(format!(
                "{word}.{}",
                self.take_while(|c| c.is_ascii_digit())
            )));
        }
        let (digits, radix) = match word.as_bytes() {
            [b'0', b'x', ..] => (&word[2..], 16),
            [b'0', b'b', ..] => (&word[2..], 2),
            [b'0', ..] => (word.as_str(), 8),
            _ => (word.as_str(), 10),
        };
        i128::from_str_radix(digits, radix).map(Kind::Integer).map_err(|_| {
            let message = format!("`{}` is not a number", &self.text[start..self.at]);
            Fault::new(message, "put text in quotes; in Ruby a leading 0 means octal")
                .at(start..self.at)
        })
    }
}
