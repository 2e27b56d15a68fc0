//! A TOML value that knows where it was written, and reads itself as what a setting needs.

use std::ops::Range;
use std::rc::Rc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::quoting;
use crate::base::limits::{self, Limit};
use crate::base::units::{DAY, Micros, parse_duration, parse_size};
use crate::base::{Diagnostic, Fault, Place, Source};

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone)]
pub(super) struct Node {
    /// Its key; an item has that of its list.
    pub name: String,
    pub value: Value,
    pub source: Rc<Source>,
    pub name_span: Range<usize>,
    pub span: Range<usize>,
}

#[derive(Clone)]
pub(super) enum Value {
    /// A string's content, or any other value as it was typed.
    Scalar(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

impl Node {
    pub fn parse(source: &Rc<Source>) -> Result<Self> {
        let table = DeTable::parse(&source.text)
            .map_err(|error| source.blame(quoting::explain(&error, &source.text)))?;
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        Self::from_toml("scenario", 0..0, &root, source, 0)
    }

    /// The spans of `value` count from `offset` in the source.
    pub fn from_toml(
        name: &str,
        name_span: Range<usize>,
        value: &Spanned<DeValue>,
        source: &Rc<Source>,
        offset: usize,
    ) -> Result<Self> {
        let shifted = |span: Range<usize>| span.start + offset..span.end + offset;
        let span = shifted(value.span());
        let value = match value.get_ref() {
            DeValue::String(text) => {
                quoting::check_high_escapes(&source.text, span.clone())
                    .map_err(|fault| source.blame(fault))?;
                Value::Scalar(text.to_string())
            }
            DeValue::Array(items) => {
                let item = |item| Self::from_toml(name, name_span.clone(), item, source, offset);
                Value::List(items.iter().map(item).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                let entries = table.iter().map(|(key, value)| {
                    Self::from_toml(key.get_ref(), shifted(key.span()), value, source, offset)
                });
                Value::Table(entries.collect::<Result<_>>()?)
            }
            _ => Value::Scalar(source.text[span.clone()].into()),
        };
        Ok(Self { name: name.into(), value, source: source.clone(), name_span, span })
    }

    pub fn place(&self) -> Place {
        self.source.place(self.span.clone())
    }

    /// Places a fault whose span, if it has one, counts within this string's content.
    pub fn blame(&self, fault: Fault) -> Diagnostic {
        let span = match &fault.span {
            Some(inner) => {
                quoting::locate(&self.source.text, self.span.clone(), self.text(), inner)
            }
            None => self.span.clone(),
        };
        self.source.place(span).blame(fault)
    }

    pub fn blame_name(&self, fault: Fault) -> Diagnostic {
        self.source.place(self.name_span.clone()).blame(fault)
    }

    pub fn fault(&self, message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
        self.blame(Fault::new(message, hint))
    }

    pub fn children(&self) -> &[Node] {
        match &self.value {
            Value::Table(children) => children,
            _ => &[],
        }
    }

    /// The items of a list; any other value is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The values of a table under their dotted keys, which TOML nests unless they are quoted.
    pub fn entries(&self) -> Vec<(String, &Node)> {
        let mut entries = Vec::new();
        for child in self.children() {
            match child.value {
                Value::Table(_) => {
                    let nested = child.entries().into_iter();
                    entries
                        .extend(nested.map(|(key, node)| (format!("{}.{key}", child.name), node)));
                }
                _ => entries.push((child.name.clone(), child)),
            }
        }
        entries
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.children().iter().find(|child| child.name == name)
    }

    pub fn list(&self, name: &str) -> &[Node] {
        self.get(name).map_or(&[], Self::items)
    }

    pub fn read<T>(&self, name: &str, read: impl FnOnce(&Node) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    pub fn require(&self, name: &str, example: &str) -> Result<&Node> {
        let missing =
            || self.fault(format!("`{name}` is missing here"), format!("add {name} = {example}"));
        self.get(name).ok_or_else(missing)
    }

    /// Refuses a setting that would have no effect without one of the `others`.
    pub fn needs(&self, name: &str, others: &[&str]) -> Result<()> {
        match self.get(name) {
            Some(node) if others.iter().all(|other| self.get(other).is_none()) => {
                let message = format!("`{name}` has no effect without `{}`", others.join("` or `"));
                Err(node.blame_name(Fault::new(
                    message,
                    format!("add `{}`, or remove `{name}`", others[0]),
                )))
            }
            _ => Ok(()),
        }
    }

    pub fn text(&self) -> &str {
        match &self.value {
            Value::Scalar(text) => text,
            _ => "",
        }
    }

    /// What `read` makes of the text, with any fault placed.
    pub fn with<T>(&self, read: impl FnOnce(&str) -> std::result::Result<T, Fault>) -> Result<T> {
        read(self.text()).map_err(|fault| self.blame(fault))
    }

    pub fn within(&self, limit: Limit, amount: u64) -> Result<u64> {
        self.with(|_| limit.check(amount))
    }

    pub fn unsuitable(&self, wanted: &str) -> Diagnostic {
        self.fault(format!("`{}` cannot be `{}`", self.name, self.text()), format!("give {wanted}"))
    }

    pub fn number(&self, fits: impl Fn(f64) -> bool, wanted: &str) -> Result<f64> {
        let number = self.text().trim().replace('_', "").parse().ok();
        number
            .filter(|&number: &f64| number.is_finite() && fits(number))
            .ok_or_else(|| self.unsuitable(wanted))
    }

    /// A whole number from 1 up to the limit; `1e6` is one too.
    pub fn count(&self, limit: Limit) -> Result<u64> {
        let count =
            self.number(|count| count >= 1.0 && count.fract() == 0.0, "a whole number, 1 or more")?;
        self.within(limit, count as u64)
    }

    /// Requests a second, 0 or more.
    pub fn rate(&self) -> Result<f64> {
        let rate =
            self.number(|rate| rate >= 0.0, "a number of requests a second, such as 5000")?;
        self.within(limits::RATE, rate as u64).and(Ok(rate))
    }

    pub fn positive_rate(&self) -> Result<f64> {
        self.number(|rate| rate > 0.0, "a number of requests a second, above 0").and(self.rate())
    }

    pub fn size(&self) -> Result<u64> {
        match self.with(parse_size)? {
            0 => Err(self.unsuitable("a size above 0")),
            size => Ok(size),
        }
    }

    /// A duration, 0 or more.
    pub fn delay(&self) -> Result<Micros> {
        let time = if self.text() == "0" { 0 } else { self.with(parse_duration)? };
        self.within(limits::DAYS, (time / DAY) as u64).and(Ok(time))
    }

    pub fn duration(&self) -> Result<Micros> {
        match self.delay()? {
            0 => Err(self.unsuitable("a duration above 0, such as \"1h\"")),
            time => Ok(time),
        }
    }

    /// What goes with the word that was given, in any letter case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(self.text()));
        let unknown =
            || Fault::unknown(&self.name, self.text(), choices.iter().map(|choice| choice.0));
        chosen.map(|choice| choice.1).ok_or_else(|| self.blame(unknown()))
    }
}
