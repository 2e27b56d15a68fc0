//! The parser's place in the text: its tokens, and what it says of one that it cannot take.

use std::ops::Range;

use super::tree::{Expression, Node};
use crate::base::{Fault, limits};

pub(super) const UNSUPPORTED_WORDS: [&str; 16] = [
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

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    pub depth: u64,
    /// The text ended where more was needed.
    pub ran_out: bool,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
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
    pub fn skip(&mut self, lines: bool) {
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

    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())]
    }

    /// Whether `token` comes next on this line.
    pub fn sees(&mut self, token: &str) -> bool {
        self.skip(false);
        match token.chars().next() {
            None => self.rest().is_empty(),
            Some('a'..='z') => self.peek_word() == token,
            Some(_) => self.rest().starts_with(token),
        }
    }

    /// Takes `token` if it comes next on this line, and otherwise stays put, so spans end tightly.
    pub fn eat(&mut self, token: &str) -> bool {
        let before = self.at;
        let seen = self.sees(token);
        self.at = if seen { self.at + token.len() } else { before };
        seen
    }

    pub fn name(&mut self) -> Result<String, Fault> {
        self.skip(false);
        let word = self.peek_word();
        if word.is_empty() {
            return Err(self.expected("a name"));
        }
        self.at += word.len();
        Ok(word.into())
    }

    pub fn expected(&mut self, wanted: &str) -> Fault {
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
    pub fn descend(&mut self) -> Result<(), Fault> {
        self.depth += 1;
        limits::STATEMENT_DEPTH.check(self.depth).map(drop).map_err(|e| e.at(self.at..self.at + 1))
    }
}
