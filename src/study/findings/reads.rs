//! Reads that a design makes dear, or wrong.

use super::Evidence;
use super::wording::{self, names};
use crate::base::text::{code, counted, grouped};
use crate::expr::{FieldId, Fields};
use crate::sim::ReadOutcome;
use crate::study::Finding;
use crate::workload::{Access, Read};

/// Reading a whole bucket is as bad as a full scan from this many rows for each one wanted.
const WASTEFUL_ROWS: f64 = 100.0;

pub fn of_reads(table: &Evidence) -> impl Iterator<Item = Finding> {
    let (reads, fields) = (&table.plan.workload.reads, table.fields());
    reads.iter().zip(&table.outcome.reads.each).flat_map(move |(read, measured)| {
        let cost = full_scan(read, measured, fields).or_else(|| fan_out(read, measured, fields));
        ambiguous_prefix(read, measured).into_iter().chain(cost)
    })
}

fn spelled(fields: &Fields, ids: impl Iterator<Item = FieldId>, separator: &str) -> String {
    ids.map(|id| fields.spelling(id)).collect::<Vec<_>>().join(separator)
}

fn ambiguous_prefix(read: &Read, measured: &ReadOutcome) -> Option<Finding> {
    let (piece, [outer, inner]) = measured.cost.overlap.as_ref()?;
    let message = format!(
        "The read \"{}\" meets rows that belong to other requests, since nothing marks where \
         {} ends. The scan from {} also covers {}.",
        read.name,
        code(piece),
        wording::key(outer),
        wording::key(inner),
    );
    let fix = "Pad that part to a fixed width, or follow it with a separator that no value holds.";
    Some(Finding::problem("ambiguous-prefix", message, fix.into()))
}

fn full_scan(read: &Read, measured: &ReadOutcome, fields: &Fields) -> Option<Finding> {
    let (cost, range) = (&measured.cost, read.range.map(|(id, _)| id));
    let extent = match cost.access {
        // A reader who names no field wants the whole table.
        _ if read.by.is_empty() && range.is_none() => return None,
        Access::FullScan => "the whole table",
        _ if cost.knows_only_salt && cost.rows_read_per_row() >= WASTEFUL_ROWS => "a whole bucket",
        _ => return None,
    };
    let cause = match &cost.obstacle {
        None => "Nothing in the key narrows it down.".to_owned(),
        Some((piece, lacking)) if lacking.is_empty() => {
            format!("It cannot get past `{piece}` in the key, which no reader can rebuild.")
        }
        Some((piece, lacking)) if range.is_some_and(|range| lacking[..] == [range]) => {
            format!(
                "It cannot get past `{piece}` in the key, which does not sort as the range does."
            )
        }
        Some((piece, lacking)) => format!(
            "It cannot get past `{piece}` in the key, since the reader does not know {}.",
            names(fields, lacking)
        ),
    };
    let start = spelled(fields, read.by.iter().copied().chain(range), "}_{");
    let salt = if read.by.is_empty() { ", after a salt of few buckets if it rises" } else { "" };
    Some(Finding::problem(
        "full-scan",
        format!(
            "The read \"{}\" scans {extent}: {} in {}, {} for each row that it returns. {cause}",
            read.name,
            counted(cost.rows_read.round() as u64, "row"),
            counted(measured.regions.round() as u64, "region"),
            grouped(cost.rows_read_per_row().round() as u64),
        ),
        format!(
            "Start the key with {{{start}}}{salt}, or add a [[design.index]] whose key starts so."
        ),
    ))
}

fn fan_out(read: &Read, measured: &ReadOutcome, fields: &Fields) -> Option<Finding> {
    let cost = &measured.cost;
    let hashed = match &read.by[..] {
        [one] => fields.spelling(*one),
        several => format!("concat({})", spelled(fields, several.iter().copied(), ", '_', ")),
    };
    let fix = match read.by[..] {
        [] => "Run the scans side by side and merge them, and keep to as few buckets as spread the writes.".into(),
        _ => format!(
            "Run the scans side by side and merge them. For one scan, start the key with what the \
             reader knows, or a salt made of that alone, as crc32({hashed}) % 16; that spreads the \
             writes only if many values of {} are written at once.",
            names(fields, &read.by)
        ),
    };
    (cost.access == Access::FanOut).then(|| {
        Finding::note(
            "scan-fan-out",
            format!(
                "The read \"{}\" takes {} in {}, since it must cover every value of `{}`.",
                read.name,
                counted(cost.scans as u64, "scan"),
                counted(measured.regions.round() as u64, "region"),
                cost.fanning.join("` and `"),
            ),
            fix,
        )
    })
}
