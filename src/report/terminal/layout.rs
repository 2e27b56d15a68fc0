//! Fitting styled text to the terminal's columns.

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::base::text::printable;
use crate::report::words::code_spans;
use crate::study::Verdict;

pub const WIDTH: usize = 80;
const NO_BREAK: &str = "\u{A0}";

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn verdict_style(verdict: Option<Verdict>) -> Style {
    match verdict {
        Some(Verdict::Even) => GREEN,
        Some(Verdict::Skewed) => YELLOW,
        Some(Verdict::Hot) => RED,
        None => PLAIN,
    }
}

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

/// Glyphs in their styles, with one escape sequence for each stretch.
pub fn paint_glyphs(glyphs: &[(char, Style)]) -> String {
    let stretches = glyphs.chunk_by(|a, b| a.1 == b.1);
    stretches.map(|all| paint(all[0].1, &all.iter().map(|it| it.0).collect::<String>())).collect()
}

pub fn width(styled: &str) -> usize {
    strip_str(styled).map(UnicodeWidthStr::width).sum()
}

pub fn left(styled: &str, columns: usize) -> String {
    styled.to_owned() + &" ".repeat(columns.saturating_sub(width(styled)))
}

pub fn right(styled: &str, columns: usize) -> String {
    " ".repeat(columns.saturating_sub(width(styled))) + styled
}

/// A user's text, made safe, after `label`; further lines stand under the first.
pub fn paragraph(label: &str, text: &str, style: Style) -> String {
    let (text, indent) = (printable(text), " ".repeat(width(label)));
    // Code that fits on a line stays on one, so that it can be pasted; a setting, even if it does not.
    let is_setting = |code: &str| code.starts_with("key = ") || code.starts_with("splits = ");
    let spans = code_spans(&text);
    let has_setting = spans.iter().any(|span| span.1.is_some_and(is_setting));
    let joined = spans.into_iter().map(|(prose, code)| match code {
        Some(code) if is_setting(code) || indent.len() + code.width() + 3 <= WIDTH => {
            format!("{prose}`{}`", code.replace(' ', NO_BREAK))
        }
        Some(code) => format!("{prose}`{code}`"),
        None => prose.into(),
    });
    let text: String = joined.collect();
    let options = textwrap::Options::new(WIDTH - indent.len())
        .break_words(!has_setting)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let labels = [label].into_iter().chain(std::iter::repeat(indent.as_str()));
    let lines = labels.zip(textwrap::wrap(&text, options));
    lines
        .map(|(label, line)| format!("{label}{}\n", paint(style, &line.replace(NO_BREAK, " "))))
        .collect()
}

/// `share` of `columns`, to an eighth of one, and never nothing for more than nothing.
pub fn bar(share: f64, columns: usize) -> String {
    let eighths = (share.min(1.0) * 8.0 * columns as f64).round() as usize;
    let eighths = eighths.max((share > 0.0).into());
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// A heading and its cells, already styled.
pub struct Column {
    lines: Vec<String>,
}

impl Column {
    pub fn text(title: &str, cells: impl IntoIterator<Item = String>) -> Self {
        Self::new(title, cells, left)
    }

    pub fn figures(title: &str, cells: impl IntoIterator<Item = String>) -> Self {
        Self::new(title, cells, right)
    }

    fn new(
        title: &str,
        cells: impl IntoIterator<Item = String>,
        align: fn(&str, usize) -> String,
    ) -> Self {
        let lines: Vec<String> = [paint(DIM, title)].into_iter().chain(cells).collect();
        let columns = lines.iter().map(|line| width(line)).max().unwrap_or(0);
        Self { lines: lines.iter().map(|line| align(line, columns)).collect() }
    }
}

/// Columns that do not fit go on below, beside the `names` again.
pub fn table(names: &Column, columns: &[Column]) -> String {
    table_within(WIDTH, names, columns)
}

pub fn table_within(most: usize, names: &Column, columns: &[Column]) -> String {
    let start = || names.lines.iter().map(|name| format!("  {name}")).collect::<Vec<_>>();
    let mut blocks = vec![start()];
    for column in columns {
        if width(&blocks[blocks.len() - 1][0]) + 2 + width(&column.lines[0]) > most {
            blocks.push(start());
        }
        for (line, cell) in blocks.last_mut().into_iter().flatten().zip(&column.lines) {
            *line += &format!("  {cell}");
        }
    }
    let text =
        |lines: &Vec<String>| lines.iter().map(|it| format!("{}\n", it.trim_end())).collect();
    blocks.iter().map(text).collect::<Vec<String>>().join("\n")
}
