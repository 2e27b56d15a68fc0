//! Bad input, described: the cause, a hint and where it stands.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::text::printable;

/// A mistake in some text, found by code that does not know which file the text came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub message: String,
    pub hint: String,
    /// The bytes at fault; `None` blames the whole text.
    pub span: Option<Range<usize>>,
}

impl Fault {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { message: message.into(), hint: hint.into(), span: None }
    }

    /// A name that is none of `known`, with the nearest one or else the whole list as the hint.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let hint = match nearest(name, &known) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => format!("no {what} is defined"),
            None => format!("use one of: {}", known.join(", ")),
        };
        Self::new(format!("unknown {what} `{name}`"), hint)
    }

    /// Points at `span`, unless the fault already points at something narrower.
    pub fn at(mut self, span: Range<usize>) -> Self {
        self.span.get_or_insert(span);
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Diagnostic::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for Fault {}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness =
        |other: &str| strsim::normalized_damerau_levenshtein(&name, &other.to_lowercase());
    let best = known.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(best) >= 0.6).then_some(best)
}

/// A named text: a file, or an argument of the command line.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// The line on which `span` starts.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[line_start..].lines().next().unwrap_or_default();
        let within = |at: usize| text.floor_char_boundary(at.max(start) - line_start);
        Place {
            file: self.name.clone(),
            line: self.text[..line_start].matches('\n').count() + 1,
            text: text.to_owned(),
            span: within(start)..within(span.end),
        }
    }

    /// Places a fault whose span counts from the start of this text.
    pub fn blame(&self, fault: Fault) -> Diagnostic {
        self.place(fault.span.clone().unwrap_or(0..self.text.len())).blame(fault)
    }
}

/// One line of a file, and the part of it that matters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    pub text: String,
    pub span: Range<usize>,
}

impl Place {
    /// Reports a fault here, whatever span it has.
    pub fn blame(&self, fault: Fault) -> Diagnostic {
        Diagnostic { place: Some(Box::new(self.clone())), ..fault.into() }
    }
}

/// What the user is told about bad input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub hint: String,
    pub place: Option<Box<Place>>,
}

impl Diagnostic {
    /// The message, the line with its marker, and the hint; in ANSI colours if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let mut group = annotate_snippets::Group::with_title(
            Level::ERROR.primary_title(printable(&self.message)),
        );
        if let Some(place) = &self.place {
            let shown = |end: usize| printable(&place.text[..end]).len();
            group = group.element(
                Snippet::source(printable(&place.text))
                    .path(printable(&place.file))
                    .line_start(place.line)
                    .annotation(
                        AnnotationKind::Primary
                            .span(shown(place.span.start)..shown(place.span.end)),
                    ),
            );
        }
        let group = group.element(Level::HELP.message(printable(&self.hint)));
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        Self { message: fault.message, hint: fault.hint, place: None }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_at_the_character() {
        let source = Source::new("a.toml", "seed = 1\r\nsrvers = 4\r\n");
        let fault = Fault::unknown("setting", "srvers", ["servers", "heap"]).at(10..16);
        let text = source.blame(fault).to_string();
        assert!(text.contains("a.toml:2:1"), "{text}");
        assert!(text.contains("^^^^^^"), "{text}");
        assert!(text.contains("did you mean `servers`?"), "{text}");
    }

    #[test]
    fn keeps_control_bytes_off_the_terminal() {
        let source = Source::new("a", "\x1b[2J = 1");
        let text = source.blame(Fault::new("bad \x1b[2J", "none")).to_string();
        assert!(!text.contains('\x1b'), "{text}");
    }
}
