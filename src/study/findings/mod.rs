//! What is wrong with a design, why, and what to do about it.
//!
//! A record is a pure function of its index, so the writes of any moment can be made again and
//! routed by the regions of that time. The causes of heat are read from such a `Scene`; the
//! template only lends them their names.

mod causes;
mod evidence;
mod fronts;
mod heavy;
mod layout;
mod luck;
mod overwrites;
mod reads;
mod remedy;
mod room;
mod salt;
mod saturation;
mod scene;
mod storage;
mod wording;

use evidence::Evidence;
use wording::sentence;

use super::heat::Judgement;
use super::{Finding, FindingPlace, Severity};
use crate::base::Diagnostic;
use crate::sim::{Design, Outcome, Plan};

/// Every code that a finding can have.
pub const FINDING_CODES: [&str; 24] = [
    "monotonic-key",
    "rotating-salt",
    "too-few-buckets",
    "negative-salt",
    "random-salt",
    "hot-row",
    "hot-prefix",
    "cold-start",
    "split-mismatch",
    "uneven-regions",
    "hot-regions-share-server",
    "lucky-placement",
    "hot-index",
    "unsplittable",
    "overwrites",
    "wide-row",
    "long-key",
    "empty-regions",
    "small-flushes",
    "saturated",
    "scan-fan-out",
    "full-scan",
    "ambiguous-prefix",
    "ddl-trap",
];

/// Problems come first, a cause before its effects.
pub(super) fn find(
    plan: &Plan,
    design: &Design,
    outcome: &Outcome,
    judgement: &Judgement,
) -> Result<Vec<Finding>, Diagnostic> {
    let tables: Vec<Evidence> = (0..design.tables.len())
        .map(|table| Evidence { plan, design, outcome, judgement, table })
        .collect();
    let traps = design.tables.iter().flat_map(|table| &table.traps);
    let mut found: Vec<Finding> = traps
        .map(|it| Finding::problem("ddl-trap", sentence(&it.message), sentence(&it.fix)))
        .collect();
    found.extend(causes::of_heat(&tables)?);
    for table in &tables {
        let has = |code| found.iter().any(|finding| finding.code == code);
        let own = [
            storage::unsplittable(table),
            overwrites::overwrites(table)?,
            if has("cold-start") || has("hot-index") { None } else { layout::warm_up(table)? },
            if has("negative-salt") { None } else { salt::harmless_negatives(table) },
            salt::random_salt(table),
            storage::wide_row(table),
            storage::long_key(table)?,
            storage::empty_regions(table),
        ];
        found.extend(own.into_iter().flatten().map(|finding| table.attribute(finding)));
    }
    found.extend(luck::lucky_placement(&tables[0])?);
    found.extend(saturation::saturated(&tables[0]));
    found.extend(storage::small_flushes(&tables[0]));
    found.extend(reads::of_reads(&tables[0]));
    found.sort_by_key(|finding| finding.severity);
    Ok(found)
}

impl Finding {
    fn problem(code: &'static str, message: String, fix: String) -> Self {
        Self { code, severity: Severity::Problem, message, fix, at: None }
    }

    fn note(code: &'static str, message: String, fix: String) -> Self {
        Self { severity: Severity::Note, ..Self::problem(code, message, fix) }
    }

    fn located(self, place: FindingPlace) -> Self {
        Self { at: Some(place), ..self }
    }
}
