//! The report as one page that needs no other file and no network.
//!
//! The words and figures are in the HTML, and read without a script. The pictures are drawn by the
//! modules in `script/`, from data that is packed into the page.

mod about;
mod data;
mod lives;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};

use self::data::Data;
use super::comparison::{self, Figure};
use super::{Subject, words};
use crate::base::text::printable;
use crate::key::{KeyRange, unescape};
use crate::study::{DesignResult, Finding, Severity, Study};

macro_rules! sources {
    ($($name:literal),+) => { [$(include_str!(concat!("script/", $name, ".js"))),+] };
}

/// Each after those that it imports.
const SCRIPTS: [&str; 13] = sources![
    "format", "dom", "colours", "history", "state", "painting", "axes", "heatmap", "cluster",
    "charts", "playback", "regions", "main"
];

#[derive(Template)]
#[template(path = "html/page.html")]
struct Page<'a> {
    title: &'a str,
    subjects: &'a [Subject<'a>],
    verdicts: Option<Verdicts<'a>>,
    data: String,
    script: String,
}

/// What only a study has.
struct Verdicts<'a> {
    study: &'a Study,
    figures: Vec<Figure>,
    overrides: &'a [String],
}

/// `subjects` are the study's designs; `overrides` are the options that changed its scenario.
pub fn of_study(study: &Study, subjects: &[Subject], overrides: &[String]) -> String {
    let verdicts = Verdicts { study, figures: comparison::figures(study), overrides };
    render(&study.results.title, subjects, Some(verdicts))
}

/// The heatmap, playback and regions of a cluster that nobody has judged.
pub fn of_cluster(title: &str, subject: &Subject) -> String {
    render(title, std::slice::from_ref(subject), None)
}

fn render(title: &str, subjects: &[Subject], verdicts: Option<Verdicts>) -> String {
    let results = verdicts.as_ref().map_or(&[][..], |it| &it.study.results.designs);
    let data = packed(&Data::new(subjects, results));
    // Joined into one module, the files see each other's names without their imports.
    let lines = SCRIPTS.into_iter().flat_map(|file| file.split_inclusive('\n'));
    let script = lines.filter(|line| !line.starts_with("import ")).collect();
    Page { title, subjects, verdicts, data, script }.to_string() + "\n"
}

fn packed(data: &Data) -> String {
    let json = serde_json::to_vec(data).expect("the page's data is plain");
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let packed = std::io::Write::write_all(&mut packer, &json).and_then(|()| packer.finish());
    BASE64_STANDARD.encode(packed.expect("memory takes every write"))
}

/// A finding's place for the script: the table, then the edges in time and on its key axis.
fn place(finding: &Finding, subject: &Subject) -> Option<String> {
    let at = finding.at.as_ref()?;
    let table = subject.tables.iter().position(|table| table.name == at.table)?;
    let range = KeyRange::new(unescape(&at.start), unescape(&at.end));
    let keys = subject.tables[table].heatmap.axis.extent(&range);
    Some(format!("{table} {} {} {} {}", at.from_s, at.to_s, keys.start, keys.end))
}

fn share_of_servers(design: &DesignResult) -> f64 {
    (100.0 * design.effective_servers / words::live_servers(design) as f64).min(100.0).round()
}

fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect()
}
