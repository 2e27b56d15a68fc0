//! `regionsim keys`.

use std::io::Write;
use std::ops::Range;

use clap::Args;
use unicode_width::UnicodeWidthStr;

use super::arguments::chosen_table;
use super::{Failure, ScenarioArguments, note};
use crate::base::text::printable;
use crate::base::{Diagnostic, Fault};
use crate::cluster::TableId;
use crate::expr::FieldId;
use crate::key::{KeyRange, to_string_binary};
use crate::report::terminal::layout::{BOLD, left};
use crate::sim::{Design, Plan, start_placement};
use crate::workload::{KeyMaker, KeySpec, Workload};

/// Records are made and printed this many at a time, so any count takes little memory.
const CHUNK: u64 = 1_024;

/// Show the first records with their rowkeys, and the region and server that each goes to
#[derive(Args)]
pub struct Keys {
    #[command(flatten)]
    scenario: ScenarioArguments,

    /// How many records to show, up to the workload's last
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    count: u64,

    /// Show the keys of this index of one design, not of its own table
    #[arg(long, value_name = "NAME")]
    index: Option<String>,

    /// Print only the keys of one design, one a line, with \xHH for bytes that do not print
    #[arg(long)]
    raw: bool,
}

impl Keys {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let is_for_one = self.raw || self.index.is_some();
        let plan = if is_for_one { self.scenario.load_one()? } else { self.scenario.load()? }.plan;
        plan.notes.iter().for_each(|text| note(text));
        let count = self.count.min(plan.workload.writes);
        for (position, design) in plan.designs.iter().enumerate() {
            let table = chosen_table(design, self.index.as_deref())?;
            if self.raw {
                print_raw(&plan.workload, &design.tables[table].key, count, out)?;
            } else {
                write!(out, "{}", if position == 0 { "" } else { "\n" })?;
                print_table(&plan, design, table, count, out)?;
            }
        }
        Ok(())
    }
}

fn chunks(count: u64) -> impl Iterator<Item = Range<u64>> {
    (0..count).step_by(CHUNK as usize).map(move |first| first..count.min(first + CHUNK))
}

fn print_raw(
    workload: &Workload,
    key: &KeySpec,
    count: u64,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let mut maker = KeyMaker::new(workload);
    for indexes in chunks(count) {
        for key in maker.rowkeys_at(key, indexes)?.iter() {
            writeln!(out, "{}", to_string_binary(key))?;
        }
    }
    Ok(())
}

fn print_table(
    plan: &Plan,
    design: &Design,
    table: TableId,
    count: u64,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let key = &design.tables[table].key;
    let (template, fields) = (&key.template, &plan.workload.fields);
    let mut shown = template.fields();
    // A field that is the whole key would only repeat it.
    shown.retain(|&field| template.text() != format!("{{{}}}", fields.name(field)));
    let listing = Listing {
        workload: &plan.workload,
        key,
        placement: start_placement(plan, design, table)?,
        fields: shown,
    };
    let names = listing.fields.iter().map(|&field| fields.name(field));
    let header: Vec<String> = ["write"]
        .into_iter()
        .chain(names)
        .chain(["rowkey", "region", "server"])
        .map(printable)
        .collect();
    let mut widths = Vec::new();
    for indexes in chunks(count) {
        let rows = listing.rows(indexes)?;
        if widths.is_empty() {
            let width =
                |column: usize| rows.iter().chain([&header]).map(|row| row[column].width()).max();
            widths = (0..header.len()).filter_map(width).collect();
            widths[0] = widths[0].max(count.to_string().len());
            writeln!(
                out,
                "{BOLD}{}{BOLD:#}: {}",
                printable(&design.name),
                printable(template.text())
            )?;
            print_row(&header, &widths, out)?;
        }
        rows.iter().try_for_each(|row| print_row(row, &widths, out))?;
    }
    Ok(())
}

fn print_row(row: &[String], widths: &[usize], out: &mut dyn Write) -> std::io::Result<()> {
    let padded = |(cell, &width): (&String, &usize)| left(cell, width);
    writeln!(
        out,
        "{}",
        row.iter().zip(widths).map(padded).collect::<Vec<_>>().join("  ").trim_end()
    )
}

struct Listing<'a> {
    workload: &'a Workload,
    key: &'a KeySpec,
    fields: Vec<FieldId>,
    /// The regions of the new table in key order, each with its server.
    placement: Vec<(KeyRange, String)>,
}

impl Listing<'_> {
    fn rows(&self, indexes: Range<u64>) -> Result<Vec<Vec<String>>, Diagnostic> {
        let (records, spec) = (self.workload.records(indexes.clone()), self.key);
        let keys = KeyMaker::new(self.workload).rowkeys(spec, &records)?;
        let mut rows: Vec<Vec<String>> = indexes.map(|index| vec![index.to_string()]).collect();
        let mut evaluator = self.workload.evaluator();
        for &field in &self.fields {
            let values = evaluator.values(self.workload.fields.expr(field), &records);
            let values = values.map_err(|error| {
                spec.place.blame(Fault::new(error.to_string(), error.fault.hint))
            })?;
            rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value.to_string()));
        }
        for (row, key) in rows.iter_mut().zip(keys.iter()) {
            let at = self.placement.partition_point(|(range, _)| !range.ends_after(key));
            let (range, server) = &self.placement[at];
            row.extend([to_string_binary(key), format!("#{} {range}", at + 1), server.clone()]);
        }
        Ok(rows)
    }
}
