//! Data files as columns: a CSV or TSV however it was saved, or a file of finished keys.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::files::line_span;
use crate::base::text::counted;
use crate::base::{Diagnostic, Fault, Source, limits};
use crate::expr::Columns;
use crate::key::{KeyBatch, unescape};
use crate::workload::DataFile;

const SEPARATORS: [u8; 4] = *b",\t;|";
/// How many rows may stand above the header.
const TITLE_ROWS: usize = 30;

pub(super) struct Rows {
    pub columns: Columns,
    pub file: DataFile,
}

/// What the scenario says of its file.
pub(super) struct Layout {
    pub separator: Option<u8>,
    /// The names of the columns, where the file has no header.
    pub names: Vec<String>,
    /// The scenario's expressions in lowercase. The header is the row whose names they use.
    pub expressions: String,
}

impl Layout {
    fn uses(&self, name: &str) -> bool {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let name = name.trim().to_lowercase();
        name.contains(char::is_alphabetic)
            && self.expressions.match_indices(&name).any(|(at, _)| {
                let (before, after) =
                    (&self.expressions[..at], &self.expressions[at + name.len()..]);
                !before.ends_with(is_word) && !after.starts_with(is_word) && !after.starts_with('(')
            })
    }

    /// Higher for a row that is more likely the header, or the first row of a file without one.
    fn likeness(&self, row: &ByteRecord) -> (usize, usize, bool) {
        if !self.names.is_empty() {
            return (usize::from(row.len() == self.names.len()), 0, true);
        }
        let filled: BTreeSet<_> = cells(row).into_iter().filter(|cell| !cell.is_empty()).collect();
        (
            filled.iter().filter(|name| self.uses(name)).count(),
            row.len(),
            filled.len() * 2 > row.len(),
        )
    }
}

/// As text, and no more of them than it takes to refuse the file.
fn cells(row: &ByteRecord) -> Vec<String> {
    row.iter()
        .take(limits::COLUMNS.most as usize + 1)
        .map(|cell| String::from_utf8_lossy(cell.trim_ascii()).into_owned())
        .collect()
}

fn is_blank(cell: &[u8]) -> bool {
    cell.trim_ascii().is_empty()
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The byte and the line at which a row starts. The reader puts it before any blank lines above it.
fn start_of(row: &ByteRecord, text: &str) -> (usize, u32) {
    let (byte, line) = row.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
    let blank = text[byte..].bytes().take_while(|&byte| byte == b'\n').count();
    (byte + blank, (line + blank) as u32)
}

/// The separator, and the row that is most like a header under it.
fn find_header(text: &str, layout: &Layout) -> Option<(u8, ByteRecord)> {
    // Excel writes and honours such a first line.
    let declared =
        text.trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.bytes().next());
    let separators = layout.separator.or(declared).map_or(SEPARATORS.into(), |only| vec![only]);
    let candidates = separators.into_iter().flat_map(|separator| {
        let rows =
            reader(text, separator).into_byte_records().flatten().skip(declared.iter().len());
        rows.filter(|row| !row.iter().all(is_blank))
            .take(TITLE_ROWS)
            .map(move |row| (separator, row))
    });
    candidates.min_by_key(|(_, row)| (Reverse(layout.likeness(row)), start_of(row, text)))
}

pub(super) fn read_table(source: &Source, layout: &Layout) -> Result<Rows, Diagnostic> {
    let text = &source.text;
    let (separator, header) = find_header(text, layout).ok_or_else(|| no_rows(source))?;
    let has_header = layout.names.is_empty();
    let names = if has_header { cells(&header) } else { layout.names.clone() };
    let first = start_of(&header, text).0;
    limits::COLUMNS
        .check(names.len() as u64)
        .map_err(|fault| source.blame(fault.at(first..first)))?;
    let needed = names.iter().rposition(|name| layout.uses(name)).map_or(0, |last| last + 1);
    // Spaces that line the header up are no part of the values either.
    let is_padded = header.iter().skip(1).any(|cell| cell.starts_with(b" "));
    let (mut values, mut lines) = (vec![KeyBatch::default(); names.len()], Vec::new());
    let (mut reader, mut row) = (reader(text, separator), ByteRecord::new());
    while reader
        .read_byte_record(&mut row)
        .expect("a flexible reader of bytes in memory cannot fail")
    {
        let (start, line) = start_of(&row, text);
        if has_header && (start < first || row == header) || row.iter().all(is_blank) {
            continue;
        }
        let span = start..reader.position().byte() as usize;
        let size = limits::DATA_VALUES.check((lines.len() * names.len()) as u64);
        size.and(check_row(&row, &text[span.clone()], needed, names.len()))
            .map_err(|fault| source.blame(fault.at(span)))?;
        for (at, column) in values.iter_mut().enumerate() {
            let cell = row.get(at).unwrap_or_default();
            column.push(if is_padded { unpadded(cell) } else { cell });
        }
        lines.push(line);
    }
    finish(source, Columns { names, values, binary: false, dated: None }, lines)
}

/// After a space, the reader takes quotes for part of the value.
fn unpadded(cell: &[u8]) -> &[u8] {
    match cell.trim_ascii() {
        [b'"', inner @ .., b'"'] if cell[0] == b' ' => inner,
        trimmed => trimmed,
    }
}

/// A row may end early or late, as long as nothing that the scenario uses is lost or shifted.
fn check_row(row: &ByteRecord, typed: &str, needed: usize, width: usize) -> Result<(), Fault> {
    if row.as_slice().contains(&b'\n') && typed.matches('"').count() % 2 == 1 {
        let hint = "close it; a quote inside a quoted value is written twice";
        return Err(Fault::new("a quote in this row is never closed", hint));
    }
    let hint = if row.len() < needed {
        "complete the row, or remove it if it is a footer or a comment"
    } else if !row.iter().skip(width).all(is_blank) {
        "a value that holds the separator goes in double quotes"
    } else {
        return Ok(());
    };
    let message = format!(
        "this row has {}, but there are {}",
        counted(row.len() as u64, "value"),
        counted(width as u64, "column")
    );
    Err(Fault::new(message, hint))
}

/// One key a line, with `\xHH` for any byte, as the field `key`.
pub(super) fn read_keys(source: &Source) -> Result<Rows, Diagnostic> {
    let (mut keys, mut lines) = (KeyBatch::default(), Vec::new());
    for (line, text) in (1..).zip(source.text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
        if text.contains(" column=") && text.contains(", timestamp=") {
            let hint =
                r"keep only the rowkeys, as with: sed -n 's/^ \(.*[^ ]\)  *column=.*/\1/p' | uniq";
            let fault = Fault::new("this is the output of `scan`, not one key a line", hint);
            return Err(source.blame(fault.at(line_span(source, line as usize))));
        }
        keys.push(&unescape(text));
        lines.push(line);
    }
    finish(
        source,
        Columns { names: vec!["key".into()], values: vec![keys], binary: true, dated: None },
        lines,
    )
}

fn finish(source: &Source, columns: Columns, lines: Vec<u32>) -> Result<Rows, Diagnostic> {
    if lines.is_empty() {
        return Err(no_rows(source));
    }
    Ok(Rows { columns, file: DataFile { name: source.name.clone(), lines } })
}

fn no_rows(source: &Source) -> Diagnostic {
    source.blame(
        Fault::new("the file has no rows", "a data file needs a row for each write").at(0..0),
    )
}
