//! The regions, the timeline and the log as CSV, each with every design in it.

use super::words;
use crate::base::text::printable;
use crate::base::units::seconds;
use crate::cluster::{region_label, server_name};
use crate::study::{DesignResult, Run, Study};

pub fn regions(study: &Study) -> Vec<u8> {
    let header = ["region", "table", "start", "end", "server", "writes", "reads", "rows", "bytes"];
    table(study, header, |design, run| {
        let rows = design.regions.iter().zip(&run.outcome.regions).map(|(it, region)| {
            let [writes, reads, rows, bytes] =
                [it.writes, it.reads, it.rows, it.bytes].map(|count| count.to_string());
            let [table, start, end, server] =
                [&it.table, &it.start, &it.end, &it.server].map(String::clone);
            [region_label(region.id), table, start, end, server, writes, reads, rows, bytes]
        });
        rows.collect()
    })
}

pub fn timeline(study: &Study) -> Vec<u8> {
    let header = [
        "t_s",
        "hot_share",
        "regions",
        "writes",
        "bytes",
        "modelled_backlog",
        "modelled_p50_ms",
        "modelled_p99_ms",
        "modelled_p999_ms",
    ];
    table(study, header, |design, _| {
        let rows = design.timeline.iter().map(|step| {
            [
                step.t_s.to_string(),
                step.hot_share.to_string(),
                step.regions.to_string(),
                step.writes.to_string(),
                step.bytes.to_string(),
                or_empty(step.backlog),
                or_empty(step.latency_ms.map(|latency| latency.p50)),
                or_empty(step.latency_ms.map(|latency| latency.p99)),
                or_empty(step.latency_ms.map(|latency| latency.p999)),
            ]
        });
        rows.collect()
    })
}

/// A design whose log is not whole ends with a row of the kind `omitted`.
pub fn events(study: &Study) -> Vec<u8> {
    table(study, ["t_s", "kind", "region", "server", "text"], |design, Run { outcome, .. }| {
        let rows = outcome.events.iter().map(|event| {
            let (region, server) = event.kind.subject();
            [
                seconds(event.at).to_string(),
                event.kind.name().into(),
                or_empty(region.map(region_label)),
                or_empty(server.map(server_name)),
                event.text.clone(),
            ]
        });
        let omitted = (outcome.events_omitted > 0).then(|| {
            let text = words::log_extent(outcome);
            [design.elapsed_s.to_string(), "omitted".into(), "".into(), "".into(), text]
        });
        rows.chain(omitted).collect()
    })
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}

fn table<const COLUMNS: usize>(
    study: &Study,
    header: [&str; COLUMNS],
    rows: impl Fn(&DesignResult, &Run) -> Vec<[String; COLUMNS]>,
) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |first: [&str; 2], rest: [&str; COLUMNS]| {
        let cells = first.into_iter().chain(rest).map(inert);
        writer.write_record(cells).expect("memory takes every write");
    };
    write(["design", "mode"], header);
    for (design, run) in study.results.designs.iter().zip(&study.runs) {
        for row in rows(design, run) {
            write([&design.name, words::mode(design.mode)], row.each_ref().map(String::as_str));
        }
    }
    writer.into_inner().expect("memory takes every write")
}

/// A spreadsheet runs a cell that starts as a formula does. Spelt `\xHH`, that character is
/// harmless, and a key is still the same key to HBase's shell.
fn inert(cell: &str) -> String {
    let cell = printable(cell);
    match cell.trim_start().starts_with(['=', '+', '-', '@']) {
        true => {
            let (before, rest) = cell.split_at(cell.len() - cell.trim_start().len());
            format!("{before}\\x{:02X}{}", rest.as_bytes()[0], &rest[1..])
        }
        false => cell,
    }
}
