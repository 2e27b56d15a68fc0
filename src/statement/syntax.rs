//! Ruby's grammar, as far as shell statements use it.

use std::ops::Range;

use super::Kind;
use super::cursor::{Parser, UNSUPPORTED_WORDS, unsupported};
use super::tree::{Block, Call, Expression, Node};
use crate::base::Fault;

/// From the loosest to the tightest; a longer operator stands before its own first character.
const OPERATORS: [&[&str]; 6] =
    [&["...", ".."], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"], &["**"]];

/// Whether `text` stops in the middle of a statement, so that a prompt should ask for another line.
pub fn is_incomplete(text: &str) -> bool {
    let mut parser = Parser::new(text);
    parser.sequence("").is_err() && parser.ran_out
}

pub(super) fn parse(text: &str) -> Result<Expression, Fault> {
    Parser::new(text).sequence("")
}

impl Parser<'_> {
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
