//! One statement as it runs: its arguments, and where its output goes.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::limits::Limit;
use crate::base::text::printable;
use crate::base::units::parse_size;
use crate::base::{Diagnostic, Fault, Source};
use crate::report::terminal::layout::{PLAIN, YELLOW, left, paint, paragraph};
use crate::statement::{Kind, Statement, Value};

/// The shell's surroundings.
pub trait Console {
    /// Whole lines, which may hold ANSI styles.
    fn write(&mut self, text: &str);

    /// The columns of the terminal, if there is one.
    fn width(&self) -> Option<usize> {
        None
    }

    /// Whether the command under way should stop.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Is told now and then which share of a long command is done.
    fn progress(&mut self, _share: f64) {}

    /// Writes a file, unless it is one of the `inputs`.
    fn save(&mut self, path: &Path, _text: &str, _inputs: &[PathBuf]) -> Result<(), Fault> {
        let message = format!("cannot write `{}`", path.display());
        Err(Fault::new(message, "this console writes no files"))
    }
}

/// Gathers the output, without its styles.
impl Console for String {
    fn write(&mut self, text: &str) {
        self.extend(anstream::adapter::strip_str(text));
    }
}

pub(super) enum Error {
    InStatement(Fault),
    Placed(Diagnostic),
}

pub(super) type Result<T = (), E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn at(self, span: Range<usize>) -> Self {
        match self {
            Self::InStatement(fault) => fault.at(span).into(),
            placed => placed,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::InStatement(fault)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Placed(diagnostic)
    }
}

pub(super) struct Call<'a, 'b> {
    /// It has as many arguments as its command takes.
    pub statement: &'a Statement,
    pub source: &'a Source,
    pub console: &'b mut dyn Console,
    pub inputs: &'b mut Vec<PathBuf>,
}

impl<'a> Call<'a, '_> {
    pub fn command(&self) -> &'a str {
        &self.statement.command
    }

    pub fn arguments(&self) -> &'a [Value] {
        &self.statement.arguments
    }

    /// The hash that ends the arguments at `place`, if it has only keys that are `known`.
    pub fn options(&self, place: usize, known: &[&str]) -> Result<Options<'a>> {
        let Some(hash) = self.arguments().get(place) else { return Ok(Options(None)) };
        if let Some(more) = self.arguments().get(place + 1) {
            return Err(more
                .fault("this follows the options", "give all options in one hash")
                .into());
        }
        for (key, _) in hash.hash()? {
            let name = key.text()?;
            if matches!(key.kind, Kind::Symbol(_)) {
                let hint = format!("write `{} => ...`", name.to_uppercase());
                return Err(key.fault("HBase ignores a key that is a Ruby symbol", hint).into());
            }
            if !known.contains(&name.as_str()) {
                return Err(self.unsupported(&name, known).at(key.span.clone()).into());
            }
        }
        Ok(Options(Some(hash)))
    }

    fn unsupported(&self, option: &str, known: &[&str]) -> Fault {
        let hint = match known {
            [] => "leave it out".into(),
            _ => Fault::unknown("option", option, known.iter().copied()).hint,
        };
        Fault::new(format!("the simulator's `{}` does not support {option}", self.command()), hint)
    }

    /// Writes one line of plain text.
    pub fn print(&mut self, line: &str) {
        self.console.write(&(printable(line) + "\n"));
    }

    pub fn note(&mut self, text: &str) {
        self.console.write(&paragraph(&paint(YELLOW, "note: "), text, PLAIN));
    }

    /// The heading of a listing in two columns. As in HBase, they line up only on a terminal.
    pub fn print_heading(&mut self, first: &str, second: &str) {
        self.print(&format!("{}  {second}", left(first, self.first_column())));
    }

    pub fn print_pair(&mut self, first: &str, second: &str) {
        self.print(&format!(" {} {second}", left(&printable(first), self.first_column())));
    }

    pub fn print_count(&mut self, rows: usize) {
        self.print(&format!("{rows} row(s)"));
    }

    fn first_column(&self) -> usize {
        self.console.width().unwrap_or(0) / 4
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Options<'a>(Option<&'a Value>);

impl<'a> Options<'a> {
    pub fn get(self, name: &str) -> Option<&'a Value> {
        self.0?.get(name).filter(|value| value.kind != Kind::Nil)
    }
}

/// Points a fault at the value that caused it.
pub(super) trait Blame<T> {
    fn blame(self, value: &Value) -> Result<T>;
}

impl<T> Blame<T> for Result<T, Fault> {
    fn blame(self, value: &Value) -> Result<T> {
        self.map_err(|fault| fault.at(value.span.clone()).into())
    }
}

/// A row, a column or a cell's value: the bytes of Ruby's `to_s`, with no escapes read by HBase.
pub(super) fn bytes(value: &Value) -> Result<Vec<u8>> {
    Ok(value.to_s()?.bytes)
}

/// A Java long. The shell converts no string to one.
pub(super) fn long(value: &Value) -> Result<i64> {
    value.integer()?;
    whole(value)
}

fn whole(value: &Value) -> Result<i64> {
    let text = value.text()?;
    let hint = "give a whole number that fits in 64 bits";
    Ok(text.parse().map_err(|_| value.fault(format!("`{text}` does not suit here"), hint))?)
}

pub(super) fn size(value: &Value) -> Result<u64> {
    parse_size(&value.text()?).blame(value)
}

/// A whole number from 1 to the limit.
pub(super) fn within(limit: Limit, value: &Value) -> Result<u64> {
    match whole(value)? {
        ..1 => Err(value
            .fault("this must be at least 1", format!("give a number of {}", limit.what))
            .into()),
        number => limit.check(number as u64).blame(value),
    }
}
