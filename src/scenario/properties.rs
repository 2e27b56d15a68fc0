//! A Java properties file, whose values can be blamed.

use java_properties::{LineContent, PropertiesIter};

use crate::base::{Diagnostic, Fault, Source};

pub(super) struct Properties<'a> {
    source: &'a Source,
    /// Each key with its value and its line, from 1.
    entries: Vec<(String, String, usize)>,
}

impl<'a> Properties<'a> {
    pub fn read(source: &'a Source) -> Result<Self, Diagnostic> {
        let mut properties = Self { source, entries: Vec::new() };
        for line in PropertiesIter::new_with_encoding(source.text.as_bytes(), encoding_rs::UTF_8) {
            let line = line.map_err(|error| {
                let fault =
                    Fault::new("this line cannot be read", "write each property as name=value");
                properties.blame_line(error.line_number().unwrap_or(1), fault)
            })?;
            if let LineContent::KVPair(key, value) = line.content() {
                properties.entries.push((key.clone(), value.trim().into(), line.line_number()));
            }
        }
        Ok(properties)
    }

    /// As in Java, the last of two alike counts.
    fn entry(&self, name: &str) -> Option<&(String, String, usize)> {
        self.entries.iter().rfind(|entry| entry.0 == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.0.as_str())
    }

    pub fn text(&self, name: &str, default: &'static str) -> &str {
        self.entry(name).map_or(default, |entry| &entry.1)
    }

    /// A number from 0 to `most`.
    pub fn number(&self, name: &str, default: f64, most: u64) -> Result<f64, Diagnostic> {
        let Some((_, text, _)) = self.entry(name) else { return Ok(default) };
        text.parse().ok().filter(|number| (0.0..=most as f64).contains(number)).ok_or_else(|| {
            let hint = format!("give a plain number from 0 to {most}, with nothing after it");
            self.blame(name, Fault::new(format!("`{name}` cannot be `{text}`"), hint))
        })
    }

    /// A whole number from 0 to `most`.
    pub fn count(&self, name: &str, default: u64, most: u64) -> Result<u64, Diagnostic> {
        self.number(name, default as f64, most).map(|number| number as u64)
    }

    /// Points at the property's line, or at the first if it is not given.
    pub fn blame(&self, name: &str, fault: Fault) -> Diagnostic {
        self.blame_line(self.entry(name).map_or(1, |entry| entry.2), fault)
    }

    fn blame_line(&self, line: usize, fault: Fault) -> Diagnostic {
        self.source.blame(fault.at(super::files::line_span(self.source, line)))
    }
}
