//! Files as text: from disk or standard input, gzipped or not, in the encoding that was named.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use super::examples::example_data;
use super::node::Node;
use super::overrides::COMMAND_LINE;
use crate::base::limits::Limit;
use crate::base::{Diagnostic, Fault, Source};

const STANDARD_INPUT: &str = "-";

/// The text at `path`, with LF for every line end. `-` is standard input.
pub fn read_text(path: &Path, limit: Limit) -> Result<Source, Diagnostic> {
    decode(path, &read_bytes(path, limit)?, UTF_8)
}

fn read_bytes(path: &Path, limit: Limit) -> Result<Vec<u8>, Fault> {
    // A sweep loads its scenario several times, but standard input can be read only once.
    static PIPED: OnceLock<Result<Vec<u8>, Fault>> = OnceLock::new();
    let unreadable = |error: io::Error| {
        let hint = "check the path, which in a scenario is relative to the scenario's folder";
        Fault::new(format!("cannot read `{}`: {error}", path.display()), hint)
    };
    let read_all = |reader: &mut dyn Read| {
        let mut bytes = Vec::new();
        reader.take(limit.most + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        limit.check(bytes.len() as u64).and(Ok(bytes))
    };
    let bytes = if path == STANDARD_INPUT {
        PIPED.get_or_init(|| read_all(&mut io::stdin())).clone()?
    } else {
        let mut file = File::open(path).map_err(unreadable)?;
        limit.check(file.metadata().map_err(unreadable)?.len())?;
        read_all(&mut file)?
    };
    if !bytes.starts_with(b"\x1F\x8B") {
        return Ok(bytes);
    }
    // Measured first, so that a small file cannot take a lot of memory before it is refused.
    let unpacked = || MultiGzDecoder::new(bytes.as_slice());
    let size = io::copy(&mut unpacked().take(limit.most + 1), &mut io::sink());
    limit.check(size.map_err(|error| Fault {
        hint: "the gzip file is damaged or cut short".into(),
        ..unreadable(error)
    })?)?;
    read_all(&mut unpacked())
}

fn decode(path: &Path, bytes: &[u8], encoding: &'static Encoding) -> Result<Source, Diagnostic> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    let name =
        if path == STANDARD_INPUT { "standard input".into() } else { path.display().to_string() };
    let source = Source::new(name, text);
    let flaw = if is_malformed { source.text.find('\u{FFFD}') } else { source.text.find('\0') };
    let Some(at) = flaw else { return Ok(source) };
    let hint = "save it as UTF-8 text; a data file's encoding can also be named under [workload], \
                as encoding = \"windows-1252\"";
    Err(source
        .blame(Fault::new(format!("this is not {} text", encoding.name()), hint).at(at..at + 1)))
}

/// Finds the files that a scenario names, and keeps a list of them.
#[derive(Default)]
pub(super) struct Files {
    pub folder: PathBuf,
    pub inputs: Vec<PathBuf>,
}

impl Files {
    /// The file that `node` names, as UTF-8.
    pub fn read(&mut self, node: &Node, limit: Limit) -> Result<Source, Diagnostic> {
        self.read_as(node, node.text(), limit, UTF_8)
    }

    pub fn path(&self, node: &Node, name: &str) -> PathBuf {
        // A path on the command line is most likely one that the user's shell completed.
        let is_from_here =
            name == STANDARD_INPUT || node.source.name == COMMAND_LINE && Path::new(name).exists();
        if is_from_here { name.into() } else { self.folder.join(name) }
    }

    pub fn read_as(
        &mut self,
        node: &Node,
        name: &str,
        limit: Limit,
        encoding: &'static Encoding,
    ) -> Result<Source, Diagnostic> {
        let path = self.path(node, name);
        if let Some(text) = example_data(name).filter(|_| !path.exists()) {
            return Ok(Source::new(name, text));
        }
        let bytes = read_bytes(&path, limit).map_err(|fault| node.blame(fault))?;
        let source = decode(&path, &bytes, encoding);
        self.inputs.push(path);
        source
    }
}

/// From the start of a line, counted from 1, to the end of the text; a diagnostic shows that line.
pub(super) fn line_span(source: &Source, line: usize) -> std::ops::Range<usize> {
    source.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
        ..source.text.len()
}
