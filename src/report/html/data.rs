//! What the page's script is given. `script/types.js` says the same in JSDoc.

use std::collections::BTreeMap;

use serde::Serialize;

use super::lives::{Life, lives};
use crate::base::units::{seconds, significant};
use crate::cluster::{RegionId, ServerId, TableId, region_label, server_name};
use crate::key::to_string_binary;
use crate::report::colours::peak;
use crate::report::subject::scale_top;
use crate::report::words::{self, fit};
use crate::report::{Subject, TableMap, colours};
use crate::sim::{Outcome, Step};
use crate::study::DesignResult;
use crate::study::heatmap::Grid;

/// Playback keeps about this many sizes and rates of regions, over all designs.
const REGION_FRAMES: usize = 500_000;
/// Longer keys are cut short.
const KEY_COLUMNS: usize = 240;

#[derive(Serialize)]
pub struct Data<'a> {
    ramp: Vec<String>,
    unwritten: &'static str,
    peaks: Peaks,
    designs: Vec<Design<'a>>,
}

/// The top of each colour scale, for all designs.
#[derive(Serialize)]
struct Peaks {
    writes: f64,
    reads: f64,
    size: f64,
    /// Writes a second to a server, and to a region.
    load: f64,
    region: f64,
}

#[derive(Serialize)]
struct Design<'a> {
    elapsed: f64,
    servers: Vec<String>,
    tables: Vec<Table>,
    bounds: Vec<Bound>,
    frames: Vec<f64>,
    regions: Vec<Region<'a>>,
    totals: Vec<Total>,
    events: Vec<Event>,
    log: String,
    steps: Steps,
}

#[derive(Serialize)]
struct Table {
    id: TableId,
    name: String,
    columns: usize,
    keys: Vec<String>,
    writes: Vec<f64>,
    reads: Option<Vec<f64>>,
}

/// A key at which some region starts or ends, and its place on the table's axis.
#[derive(Serialize)]
struct Bound {
    key: String,
    place: f32,
}

#[derive(Serialize)]
struct Region<'a> {
    name: String,
    table: TableId,
    /// Indexes of `bounds`.
    start: usize,
    end: usize,
    parents: &'a [RegionId],
    server: ServerId,
    from: f64,
    to: Option<f64>,
    #[serde(flatten)]
    life: Life,
}

#[derive(Serialize)]
struct Total {
    id: RegionId,
    server: ServerId,
    writes: u64,
    reads: u64,
    rows: u64,
    bytes: u64,
}

#[derive(Serialize)]
struct Event {
    at: f64,
    kind: &'static str,
    routine: bool,
    region: Option<RegionId>,
    server: Option<ServerId>,
    text: String,
}

/// A figure for each step. Those that the run does not have are empty.
#[derive(Serialize)]
struct Steps {
    ends: Vec<f64>,
    /// For each server, its writes a second.
    load: Vec<Vec<f64>>,
    heat: Vec<f64>,
    regions: Vec<usize>,
    backlog: Vec<u64>,
    p50: Vec<Option<f64>>,
    p99: Vec<Option<f64>>,
}

impl<'a> Data<'a> {
    /// `results` has one for each subject, or none.
    pub fn new(subjects: &'a [Subject], results: &[DesignResult]) -> Self {
        let steps = subjects.iter().flat_map(|subject| &subject.outcome.steps);
        let stride = steps.map(|step| step.regions.len()).sum::<usize>() / REGION_FRAMES + 1;
        let design = |(at, subject)| Design::new(subject, results.get(at), stride);
        let designs: Vec<Design> = subjects.iter().enumerate().map(design).collect();
        let most = |values: &dyn Fn(&Design) -> f64| designs.iter().map(values).fold(0.0, f64::max);
        let load = most(&|it| it.steps.scale_top());
        let rates = |it: &Design| peak(it.regions.iter().flat_map(|region| &region.life.rates));
        let peaks = Peaks {
            writes: scale_top(subjects, |it| Some(&it.writes)),
            reads: scale_top(subjects, |it| it.reads.as_ref()),
            size: most(&|it| peak(it.regions.iter().flat_map(|region| &region.life.sizes))),
            load,
            region: load.min(4.0 * most(&rates)),
        };
        Self { ramp: colours::ramp(), unwritten: colours::UNWRITTEN, peaks, designs }
    }
}

fn shown_key(key: &[u8]) -> String {
    fit(&to_string_binary(key), KEY_COLUMNS, 0)
}

impl<'a> Design<'a> {
    fn new(subject: &'a Subject, result: Option<&DesignResult>, stride: usize) -> Self {
        let outcome = subject.outcome;
        let frames: Vec<&Step> = outcome.steps.iter().skip(stride - 1).step_by(stride).collect();
        let (bounds, regions) = regions(subject, &frames);
        let totals = outcome.regions.iter().enumerate().map(|(at, region)| Total {
            id: region.id,
            server: region.server,
            writes: region.writes,
            reads: result.map_or(0, |result| result.regions[at].reads),
            rows: region.rows,
            bytes: region.bytes,
        });
        let events = outcome.events.iter().map(|event| Event {
            at: seconds(event.at),
            kind: event.kind.name(),
            routine: event.kind.is_routine(),
            region: event.kind.subject().0,
            server: event.kind.subject().1,
            text: fit(&event.text, 2 * KEY_COLUMNS, KEY_COLUMNS / 2),
        });
        Self {
            elapsed: seconds(outcome.elapsed.max(1)),
            servers: (0..outcome.servers.len()).map(server_name).collect(),
            tables: subject.tables.iter().map(Table::new).collect(),
            bounds,
            frames: frames.iter().map(|step| seconds(step.at)).collect(),
            regions,
            totals: totals.collect(),
            events: events.collect(),
            log: words::log_extent(outcome),
            steps: Steps::new(outcome, result),
        }
    }
}

/// Each key is given once, and in order, which also makes it compress well.
fn regions<'a>(subject: &'a Subject, frames: &[&Step]) -> (Vec<Bound>, Vec<Region<'a>>) {
    let history = &subject.outcome.history;
    let edges = |id: RegionId| {
        let (table, range) = (history[id].table, &history[id].range);
        [(table, false, &range.start), (table, range.end.is_empty(), &range.end)]
    };
    let mut indexes: BTreeMap<_, usize> =
        (0..history.len()).flat_map(edges).map(|it| (it, 0)).collect();
    let bounds = indexes.iter_mut().enumerate().map(|(at, (&(table, is_last, key), index))| {
        *index = at;
        let heatmap = subject.tables.iter().map(|it| &it.heatmap).find(|it| it.table == table);
        let place = heatmap.filter(|_| !is_last).map_or(1.0, |it| it.axis.position(key));
        Bound { key: shown_key(key), place: place as f32 }
    });
    let bounds = bounds.collect();
    let regions = lives(subject.outcome, frames).into_iter().enumerate().map(|(id, life)| Region {
        name: region_label(id),
        table: history[id].table,
        start: indexes[&edges(id)[0]],
        end: indexes[&edges(id)[1]],
        parents: &history[id].parents,
        server: history[id].first_server,
        from: seconds(history[id].created_at),
        to: history[id].gone_at.map(seconds),
        life,
    });
    (bounds, regions.collect())
}

impl Table {
    fn new(TableMap { name, heatmap }: &TableMap) -> Self {
        let rates = |grid: &Grid| grid.rates.iter().map(|&rate| significant(rate, 2)).collect();
        Self {
            id: heatmap.table,
            name: fit(name, KEY_COLUMNS, 0),
            columns: heatmap.writes.columns,
            keys: heatmap.band_keys(0.0).map(shown_key).collect(),
            writes: rates(&heatmap.writes),
            reads: heatmap.reads.as_ref().map(rates),
        }
    }
}

impl Steps {
    /// Eight fair shares if there are so many, so that an even load is drawn cool.
    fn scale_top(&self) -> f64 {
        let total = |step| self.load.iter().map(|rates: &Vec<f64>| rates[step]).sum();
        let most = (0..self.ends.len()).map(total).fold(0.0, f64::max);
        peak(self.load.iter().flatten()).max(most * (8.0 / self.load.len() as f64).min(1.0))
    }

    fn new(outcome: &Outcome, result: Option<&DesignResult>) -> Self {
        let load = |server: ServerId| {
            let mut before = (0, 0.0);
            let rates = outcome.steps.iter().map(|step| {
                let now = (step.at, step.server_writes.get(server).copied().unwrap_or(0.0));
                let (at, writes) = std::mem::replace(&mut before, now);
                significant((now.1 - writes) / seconds((now.0 - at).max(1)), 3)
            });
            rates.collect()
        };
        let timeline = result.map_or(&[][..], |result| &result.timeline);
        let timed = timeline.iter().filter(|step| step.backlog.is_some());
        Self {
            ends: outcome.steps.iter().map(|step| seconds(step.at)).collect(),
            load: (0..outcome.servers.len()).map(load).collect(),
            heat: timeline.iter().map(|step| step.hot_share).collect(),
            regions: outcome.steps.iter().map(|step| step.regions.len()).collect(),
            backlog: timeline.iter().filter_map(|step| step.backlog).collect(),
            p50: timed.clone().map(|step| step.latency_ms.map(|it| it.p50)).collect(),
            p99: timed.map(|step| step.latency_ms.map(|it| it.p99)).collect(),
        }
    }
}
