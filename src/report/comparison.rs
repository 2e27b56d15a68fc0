//! The figures by which designs are compared, worded once for the terminal and the page.

use super::words::{self, compact, latency};
use crate::base::text::grouped;
use crate::base::units::{Micros, format_duration};
use crate::study::{DesignResult, ReadResult, Study};

/// One figure of every design.
pub struct Figure {
    pub title: &'static str,
    pub is_modelled: bool,
    /// Empty for a design that has no such figure.
    pub values: Vec<String>,
}

/// A figure, or its range if there were several seeds. `name` is the one that `expect` uses.
fn ranged(design: &DesignResult, name: &str, value: f64, show: fn(f64) -> String) -> String {
    let range = design.seeds.as_ref().and_then(|seeds| seeds.ranges.get(name));
    let [least, most] = range.unwrap_or(&[value; 2]).map(show);
    if least == most { least } else { format!("{least}–{most}") }
}

/// With several seeds that disagree, also how many of them gave it.
pub fn verdict(design: &DesignResult) -> String {
    let verdicts = design.seeds.as_ref().map_or(&[][..], |seeds| &seeds.verdicts);
    let agreeing = verdicts.iter().filter(|&&verdict| verdict == design.verdict).count();
    let name = words::verdict(design.verdict);
    match agreeing == verdicts.len() {
        true => name.into(),
        false => format!("{name} {agreeing}/{}", verdicts.len()),
    }
}

pub fn effective_servers(design: &DesignResult) -> String {
    ranged(design, "effective_servers", design.effective_servers, |it| format!("{it:.1}"))
}

/// All but the verdict and the effective servers, leaving out those that no design has.
pub fn figures(study: &Study) -> Vec<Figure> {
    let designs = &study.results.designs;
    let mut figures = Vec::new();
    let mut add = |title, is_modelled, value: &dyn Fn(&DesignResult) -> Option<String>| {
        let values: Vec<String> = designs.iter().map(|it| value(it).unwrap_or_default()).collect();
        if values.iter().any(|value| !value.is_empty()) {
            figures.push(Figure { title, is_modelled, values });
        }
    };
    let count = |it: &DesignResult, name, value: u64| {
        Some(ranged(it, name, value as f64, |count| grouped(count as u64)))
    };
    add("regions", false, &|it| count(it, "regions", it.regions.len() as u64));
    add("splits", false, &|it| count(it, "counts.splits", it.counts.splits));
    add("moves", false, &|it| count(it, "counts.moves", it.counts.moves));
    add("sustains", true, &|it| {
        Some(ranged(it, "max_writes_per_s", it.max_writes_per_s?, compact) + "/s")
    });
    if study.runs.iter().any(|run| run.plan.workload.backfill) {
        let show = |time: f64| format_duration((time * 1e6) as Micros);
        add("takes", true, &|it| Some(ranged(it, "elapsed_s", it.elapsed_s, show)));
    }
    add("backlog", true, &|it| Some(ranged(it, "backlog", it.backlog? as f64, compact)));
    if designs.iter().any(|design| design.failed > Some(0)) {
        add("failed", true, &|it| Some(ranged(it, "failed", it.failed? as f64, compact)));
    }
    add("p50", true, &|it| Some(ranged(it, "latency_ms.p50", it.latency_ms?.p50, latency)));
    add("p99", true, &|it| Some(ranged(it, "latency_ms.p99", it.latency_ms?.p99, latency)));
    add("scans a read", false, &|it| dearest_read(it, "scans", |read| read.scans));
    add("rows read a row", false, &|it| {
        dearest_read(it, "rows_read_per_row", |read| read.rows_read_per_row)
    });
    figures
}

/// With a value for each of the design's reads.
pub fn read_figures(design: &DesignResult) -> Vec<Figure> {
    let figure = |title, name, value: fn(&ReadResult) -> f64, show| {
        let cell = |it: &ReadResult| ranged(design, &read_figure(it, name), value(it), show);
        Figure { title, is_modelled: false, values: design.reads.iter().map(cell).collect() }
    };
    let how = design.reads.iter().map(|read| {
        let access = words::access(read.access);
        if read.table == design.regions[0].table {
            access.into()
        } else {
            format!("index {access}")
        }
    });
    vec![
        Figure { title: "how", is_modelled: false, values: how.collect() },
        figure("scans", "scans", |it| it.scans, compact as fn(f64) -> String),
        figure("regions", "regions", |it| it.regions, compact),
        figure("rows read a row", "rows_read_per_row", |it| it.rows_read_per_row, compact),
    ]
}

fn read_figure(read: &ReadResult, name: &str) -> String {
    format!("reads.{}.{name}", read.name)
}

fn dearest_read(design: &DesignResult, name: &str, cost: fn(&ReadResult) -> f64) -> Option<String> {
    let read = design.reads.iter().max_by(|a, b| cost(a).total_cmp(&cost(b)))?;
    let figure = ranged(design, &read_figure(read, name), cost(read), compact);
    let is_alike = design.reads.iter().all(|other| compact(cost(other)) == compact(cost(read)));
    Some(if is_alike { figure } else { format!("up to {figure}") })
}
