//! The figures of each read, and the findings about them.

use super::heat::Judgement;
use super::summary::rounded;
use super::{DesignResult, Finding, ReadResult, Severity};
use crate::base::text::{counted, grouped};
use crate::expr::{FieldId, Fields};
use crate::sim::{Design, Outcome, ReadOutcome};
use crate::workload::{Access, Read, Workload};

/// Reading a salt's whole bucket is as bad as a full scan from this many rows for each one wanted.
const WASTEFUL_ROWS: f64 = 100.0;

/// Adds all that concerns reads to a design's result.
pub(super) fn add(
    result: &mut DesignResult,
    workload: &Workload,
    design: &Design,
    outcome: &Outcome,
) {
    let whole = |reads: &f64| reads.round() as u64;
    for (region, reads) in result.regions.iter_mut().zip(&outcome.reads.by_region) {
        region.reads = whole(reads);
    }
    for (server, reads) in result.servers.iter_mut().zip(&outcome.reads.by_server) {
        server.reads = whole(reads);
    }
    for (read, measured) in workload.reads.iter().zip(&outcome.reads.each) {
        let judgement = Judgement::of(&measured.bursts, outcome.writes + outcome.failed);
        let cost = &measured.cost;
        result.reads.push(ReadResult {
            name: read.name.clone(),
            table: design.tables[measured.table].descriptor.name.clone(),
            access: cost.access,
            scans: cost.scans as f64,
            regions: rounded(measured.regions),
            rows_read: rounded(cost.rows_read),
            rows_read_per_row: rounded(cost.rows_read_per_row()),
            hot_share: rounded(judgement.heat.mean),
            verdict: judgement.verdict(),
        });
        let fields = &workload.fields;
        result
            .findings
            .extend(full_scan(read, measured, fields).or_else(|| fan_out(read, measured, fields)));
    }
}

fn listed(fields: &Fields, ids: &[FieldId]) -> String {
    ids.iter().map(|&id| format!("`{}`", fields.name(id))).collect::<Vec<_>>().join(" and ")
}

fn spelled(fields: &Fields, ids: impl Iterator<Item = FieldId>, separator: &str) -> String {
    ids.map(|id| fields.spelling(id)).collect::<Vec<_>>().join(separator)
}

fn full_scan(read: &Read, measured: &ReadOutcome, fields: &Fields) -> Option<Finding> {
    let (cost, range) = (&measured.cost, read.range.map(|(id, _)| id));
    let extent = match cost.access {
        // A reader who names no field wants the whole table.
        _ if read.by.is_empty() && range.is_none() => return None,
        Access::FullScan => "the whole table",
        _ if cost.knows_only_salt && cost.rows_read_per_row() >= WASTEFUL_ROWS => {
            "a whole salt bucket"
        }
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
            listed(fields, lacking)
        ),
    };
    let start = spelled(fields, read.by.iter().copied().chain(range), "}_{");
    let salt = if read.by.is_empty() { ", after a salt of few buckets if it rises" } else { "" };
    Some(Finding {
        code: "full-scan",
        severity: Severity::Problem,
        message: format!(
            "The read \"{}\" scans {extent}: {} in {}, {} for each row that it returns. {cause}",
            read.name,
            counted(cost.rows_read.round() as u64, "row"),
            counted(measured.regions.round() as u64, "region"),
            grouped(cost.rows_read_per_row().round() as u64),
        ),
        fix: format!(
            "Start the key with {{{start}}}{salt}, or add a [[design.index]] whose key starts so."
        ),
        at: None,
    })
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
            listed(fields, &read.by)
        ),
    };
    (cost.access == Access::FanOut).then(|| Finding {
        code: "scan-fan-out",
        severity: Severity::Note,
        message: format!(
            "The read \"{}\" takes {} in {}, since it must cover every value of `{}`.",
            read.name,
            counted(cost.scans as u64, "scan"),
            counted(measured.regions.round() as u64, "region"),
            cost.fanning.join("` and `"),
        ),
        fix,
        at: None,
    })
}
