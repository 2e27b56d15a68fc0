//! Writes that replace one another: lost records, or plain updates?

use foldhash::HashMap;

use super::room::{crowded_out, dropped_fields};
use super::wording::names;
use super::{Evidence, wording};
use crate::base::Diagnostic;
use crate::base::text::{grouped, percent};
use crate::expr::{Expr, FieldId};
use crate::key::KeyRange;
use crate::sim::Mode;
use crate::study::Finding;
use crate::workload::KeyMaker;

/// The search for two writes to one cell takes this many consecutive writes, then as many from
/// all through the run, and last as much of a replayed file as is affordable.
const SEARCH: u64 = 1 << 15;

/// Two writes to one cell.
type Pair = [u64; 2];

pub fn overwrites(table: &Evidence) -> Result<Option<Finding>, Diagnostic> {
    let counted = lost_writes(table);
    let crowded = crowded_out(table, counted.unwrap_or(0));
    // A sample cannot see two of a billion ids meet.
    let unseen = crowded.filter(|_| table.outcome.mode == Mode::Sampled);
    let Some(lost) = unseen.or(counted) else { return Ok(None) };
    let (count, sent) = (table.affordable(SEARCH)?, table.sent());
    let first = sent.saturating_sub(count) / 2;
    let (mut is_seen, counts) = (false, counts(table, lost));
    let dropped = dropped_fields(table);
    let rows = if dropped.is_empty() { 0 } else { table.fields().columns().rows() as u64 };
    let rows = table.affordable(rows.min(sent))?;
    for (range, count) in
        [(first..sent.min(first + count), count), (0..sent, count), (0..rows, rows)]
    {
        let pairs = pairs(table, &table.sample(range, count))?;
        if let Some(finding) = differing(table, &pairs, &counts)? {
            return Ok(Some(finding));
        }
        is_seen |= !pairs.is_empty();
    }
    // Repeats too rare to meet can be updates only if the key keeps all that a record holds.
    Ok(Some(if dropped.is_empty() || (is_seen && crowded.is_none()) {
        alike(table, &counts)
    } else {
        let names = names(table.fields(), &dropped);
        let message = format!(
            "{counts} The key leaves out some or all of {names}, so records that differ can share it."
        );
        Finding::problem("overwrites", message, keep(table, dropped[0]))
    }))
}

fn lost_writes(table: &Evidence) -> Option<u64> {
    let outcome = table.outcome;
    if table.table == 0 {
        let lost = outcome.cells_lost.div_ceil(table.plan.workload.cells.into());
        return (lost > 0).then_some(lost);
    }
    // An index has a cell a row, and needs a row for each of the table's.
    let rows: u64 = table.final_regions().iter().map(|region| region.rows).sum();
    let slack = if outcome.mode == Mode::Exact { 0 } else { outcome.rows / 50 };
    let family = &table.spec().descriptor.families[0];
    let keeps_one_for_ever = family.ttl_seconds.is_none() && family.versions == 1;
    (keeps_one_for_ever && rows + slack < outcome.rows).then(|| outcome.writes - rows)
}

fn counts(table: &Evidence, lost: u64) -> String {
    let (writes, share) = (table.outcome.writes, lost as f64 / table.outcome.writes as f64);
    format!(
        "{} of {} writes ({}) were replaced by a later write to the same cell.",
        match table.outcome.mode {
            Mode::Exact => grouped(lost),
            Mode::Sampled if share > 0.99 => "Nearly all".into(),
            Mode::Sampled => format!("About {}", wording::significant(lost as f64, 3)),
        },
        grouped(writes),
        if share < 0.001 { "under 0.1%".into() } else { percent(share) },
    )
}

fn pairs(table: &Evidence, indexes: &[u64]) -> Result<Vec<Pair>, Diagnostic> {
    let workload = &table.plan.workload;
    let (records, mut maker) = (workload.records(indexes.iter().copied()), KeyMaker::new(workload));
    let made = table.cell_specs().map(|spec| maker.qualifiers(spec, &records));
    let made = made.collect::<Result<Vec<_>, _>>()?;
    let mut latest = HashMap::default();
    latest.reserve(indexes.len());
    let pairs = indexes.iter().enumerate().filter_map(|(at, &index)| {
        let cell = (made[0].get(at), made.get(1).map(|columns| columns.get(at)));
        Some([latest.insert(cell, index)?, index])
    });
    Ok(pairs.collect())
}

/// The finding for the first of `pairs` whose records differ.
fn differing(
    table: &Evidence,
    pairs: &[Pair],
    counts: &str,
) -> Result<Option<Finding>, Diagnostic> {
    let fields = table.fields();
    let first_difference = |expr: &Expr, pairs: &[Pair]| {
        pairs.chunks(512).enumerate().find_map(|(chunk, pairs)| {
            let values = table.values(expr, pairs.as_flattened());
            let at = values.chunks(2).position(|two| two[0] != two[1])?;
            Some((chunk * 512 + at, [&values[2 * at], &values[2 * at + 1]].map(wording::value)))
        })
    };
    let mut found: Vec<_> = fields
        .ids()
        .filter_map(|id| Some((id, first_difference(fields.expr(id), pairs)?)))
        .collect();
    let Some(at) = found.iter().map(|(_, (at, _))| *at).min() else { return Ok(None) };
    found.retain(|(_, difference)| difference.0 == at);
    let said = |(id, (_, [one, other])): &(FieldId, (usize, [String; 2]))| {
        format!("`{}` ({one} and {other})", fields.name(*id))
    };
    let keys = table.keys(&pairs[at])?;
    let message = format!(
        "{counts} Their records differ, so data is lost without an error. Two that get the key {} \
         differ in {}.",
        wording::key(keys.get(0)),
        wording::listed(&found.iter().map(said).collect::<Vec<_>>()),
    );
    // The field that parts the most pairs is the one to add.
    let parted = |id: FieldId| {
        let values =
            table.values(fields.expr(id), pairs[at..pairs.len().min(at + 1_024)].as_flattened());
        values.chunks(2).filter(|two| two[0] != two[1]).count()
    };
    let best = found.iter().rev().map(|it| it.0).max_by_key(|&id| parted(id)).unwrap_or(found[0].0);
    let place = table.throughout(&KeyRange::of_row(keys.get(0)));
    let fix = match dropped_fields(table).is_empty() {
        true => {
            "The key holds every field, but its parts run into each other, as 1 and 23 do with \
                 12 and 3. Pad each to a fixed width, or put a separator between them."
                .to_owned()
        }
        false => keep(table, best),
    };
    Ok(Some(Finding::problem("overwrites", message, fix).located(place)))
}

fn keep(table: &Evidence, field: FieldId) -> String {
    let (text, name) = (table.spec().key.template.text(), table.fields().spelling(field));
    format!(
        "End the key with what tells the records apart, as in `key = {}`; or keep them in one row, \
         with that as the `column`. If only the latest record is wanted, nothing need change.",
        toml::Value::from(format!("{text}_{{{name}}}")),
    )
}

/// The finding where no field tells the writes to one cell apart.
fn alike(table: &Evidence, counts: &str) -> Finding {
    let depends = table.spec().key.template.expr().depends;
    let add =
        "add a field that tells them apart, such as a sequence number, and end the key with it.";
    if depends.time && !depends.random && !depends.seq && table.cell_specs().count() == 1 {
        let message = format!(
            "{counts} The key holds nothing but the time, so of the writes that share one, only the last is kept."
        );
        return Finding::problem("overwrites", message, format!("To keep them all, {add}"));
    }
    let same = match names(table.fields(), &table.spec().key.template.fields()) {
        names if names.is_empty() => "key".to_owned(),
        names => names,
    };
    let message = format!(
        "{counts} They have the same {same}, and no other field differs, so they count as updates."
    );
    Finding::note(
        "overwrites",
        message,
        format!("If each write is a record of its own, they are lost: {add}"),
    )
}
