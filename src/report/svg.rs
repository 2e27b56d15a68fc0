//! Each heatmap as a picture of its own, shaped for a slide.

use std::collections::BTreeMap;

use askama::Template;

use super::subject::scale_top;
use super::words::{self, compact, fit};
use super::{Subject, TableMap, colours, comparison};
use crate::base::units::{Micros, format_duration};
use crate::key::to_string_binary;
use crate::sim::{Design, Outcome};
use crate::study::heatmap::{Grid, Heatmap};
use crate::study::{DesignResult, Study};

/// The size of the plot, as the template has it.
const WIDTH: f64 = 1_000.0;
const HEIGHT: f64 = 480.0;
/// The boundaries of thinner regions would hide the heat.
const THINNEST: f64 = 4.0;

#[derive(Template)]
#[template(path = "slide.svg")]
struct Slide<'a> {
    title: String,
    subtitle: String,
    footer: String,
    grid: &'a Grid,
    ramp: &'a [String],
    /// For each level of the ramp, a path through its cells.
    cells: BTreeMap<usize, String>,
    boundaries: String,
    keys: Vec<(f64, String)>,
    times: Vec<(f64, String)>,
    rates: Vec<(f64, String)>,
}

/// One for each table of each design, in the order of [`names`].
pub fn render(study: &Study, subjects: &[Subject]) -> Vec<String> {
    let (peak, ramp) = (scale_top(subjects, |it| Some(&it.writes)), colours::ramp());
    let slide = |design: &DesignResult, outcome: &Outcome, table: &TableMap| {
        let heatmap = &table.heatmap;
        let part = if heatmap.table == 0 { &design.key } else { &format!("index {}", table.name) };
        let key = |share| fit(&to_string_binary(heatmap.axis.key_at(share)), 22, 0);
        let slide = Slide {
            title: fit(&format!("{}: {}", design.name, comparison::verdict(design)), 60, 12),
            subtitle: format!(
                "{} of {} effective servers · {}",
                comparison::effective_servers(design),
                words::live_servers(design),
                fit(part, 70, 0)
            ),
            footer: format!("{} · {}", fit(&study.results.title, 48, 0), words::extent(design)),
            grid: &heatmap.writes,
            ramp: &ramp,
            cells: cells(&heatmap.writes, peak),
            boundaries: boundaries(heatmap, outcome),
            keys: ticks(8, HEIGHT, key)[..8].to_vec(),
            times: ticks(4, WIDTH, |it| format_duration((it * outcome.elapsed as f64) as Micros)),
            rates: ticks(4, 320.0, |share| compact(colours::value_at(share, peak))),
        };
        // XML has no place for these two, even escaped.
        slide.to_string().replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}") + "\n"
    };
    let designs = study.results.designs.iter().zip(subjects);
    let tables = designs.flat_map(|it| it.1.tables.iter().map(move |table| (it, table)));
    tables.map(|((design, subject), table)| slide(design, subject.outcome, table)).collect()
}

/// Names for the files, which no design's name can make alike or turn into a path.
pub fn names<'a>(designs: impl Iterator<Item = &'a Design>) -> Vec<String> {
    let mut names = Vec::new();
    for (place, design) in designs.enumerate() {
        let words = design.name.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        let stem: String =
            words.flat_map(|word| "-".chars().chain(word.chars())).take(40).collect();
        let own = format!("heatmap-{}{}", place + 1, stem.to_lowercase());
        names.push(format!("{own}.svg"));
        names.extend((1..design.tables.len()).map(|index| format!("{own}-index-{index}.svg")));
    }
    names
}

fn ticks(parts: u32, length: f64, label: impl Fn(f64) -> String) -> Vec<(f64, String)> {
    let shares = (0..=parts).map(|part| f64::from(part) / f64::from(parts));
    shares.map(|share| (share * length, label(share))).collect()
}

fn cells(grid: &Grid, peak: f64) -> BTreeMap<usize, String> {
    let mut paths = BTreeMap::<usize, String>::new();
    for (band, rates) in grid.rates.chunks(grid.columns).enumerate() {
        let mut column = rates.iter().take_while(|&&rate| rate == 0.0).count();
        let levels: Vec<_> = rates[column..].iter().map(|&it| colours::level(it, peak)).collect();
        for stretch in levels.chunk_by(|a, b| a == b) {
            *paths.entry(stretch[0]).or_default() += &format!("M{column} {band}h{}", stretch.len());
            column += stretch.len();
        }
    }
    paths
}

fn boundaries(heatmap: &Heatmap, outcome: &Outcome) -> String {
    let x = |time: Micros| time as f64 / heatmap.writes.elapsed as f64 * WIDTH;
    let lines = outcome.history.iter().filter(|life| life.table == heatmap.table).map(|life| {
        let extent = heatmap.axis.extent(&life.range);
        let (top, bottom) = (extent.start * HEIGHT, extent.end * HEIGHT);
        let (from, to) = (x(life.created_at), life.gone_at.map_or(WIDTH, x));
        // An upper daughter's boundary branches from its parent's.
        let origin = life.parents.first().map(|&parent| &outcome.history[parent].range.start);
        let origin = origin.map_or(top, |start| heatmap.axis.position(start) * HEIGHT);
        match bottom - top < THINNEST {
            true => String::new(),
            false => format!("M{from:.1} {origin:.1}V{top:.1}H{to:.1}"),
        }
    });
    lines.collect()
}
