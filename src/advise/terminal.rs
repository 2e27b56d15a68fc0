//! Advice for a terminal: 80 columns, but for keys and code, which are left as they must be pasted.

use super::{Advice, Entry, Recipe};
use crate::base::text::{grouped, printable};
use crate::report::terminal::layout::{BOLD, Column, DIM, PLAIN, YELLOW};
use crate::report::terminal::layout::{paint, paragraph, table, verdict_style};
use crate::report::words::{self, compact, fit};
use crate::study::ReadResult;
use crate::workload::Access;

pub fn render(advice: &Advice) -> String {
    let entries: Vec<&Entry> = advice.advice.iter().chain([&advice.own]).collect();
    let mut parts = vec![paragraph("", &advice.summary, BOLD), writes(&entries)];
    parts.extend((0..advice.own.reads.len()).map(|read| reads(&entries, read)));
    parts.extend(entries.iter().map(|entry| description(entry)));
    let chosen = &entries[0].name;
    parts.extend(advice.recipes.iter().map(|it| recipe(chosen, it)));
    parts.join("\n")
}

fn names(title: &str, entries: &[&Entry]) -> Column {
    let name = |(place, entry): (usize, &&Entry)| {
        let mark = if place + 1 == entries.len() { paint(DIM, " (yours)") } else { String::new() };
        paint(BOLD, &fit(&entry.name, 22, 6)) + &mark
    };
    Column::text(&fit(title, 30, 6), entries.iter().enumerate().map(name))
}

fn writes(entries: &[&Entry]) -> String {
    let verdict =
        |entry: &&Entry| paint(verdict_style(entry.verdict), words::verdict(entry.verdict));
    let columns = [
        Column::text("verdict", entries.iter().map(verdict)),
        Column::figures(
            "effective servers",
            entries.iter().map(|it| format!("{:.1}", it.effective_servers)),
        ),
        Column::figures("first regions", entries.iter().map(|it| grouped(it.regions as u64))),
        Column::figures("rows", entries.iter().map(|it| compact(it.rows as f64))),
    ];
    table(&names("writes", entries), &columns)
}

fn reads(entries: &[&Entry], read: usize) -> String {
    let cells =
        |cell: fn(&ReadResult) -> String| entries.iter().map(move |it| cell(&it.reads[read]));
    let access = |read: &ReadResult| match read.access {
        Access::FullScan => paint(YELLOW, words::access(read.access)),
        access => words::access(access).into(),
    };
    let columns = [
        Column::text("how", cells(access)),
        Column::figures("scans", cells(|read| compact(read.scans))),
        Column::figures("regions", cells(|read| compact(read.regions))),
        Column::figures("rows read a row", cells(|read| compact(read.rows_read_per_row))),
    ];
    table(&names(&format!("read: {}", entries[0].reads[read].name), entries), &columns)
}

fn description(entry: &Entry) -> String {
    let problems = entry.findings.iter().filter(|finding| finding.is_problem());
    let problems = problems
        .map(|it| paragraph(&paint(YELLOW, &format!("  {}: ", it.code)), &it.message, PLAIN));
    let indexes = entry.design.tables[1..].iter().map(|it| {
        format!(
            "  index {}: {}\n",
            printable(&it.descriptor.name),
            printable(it.key.template.text())
        )
    });
    paragraph("", &entry.name, BOLD)
        + &format!("  {}\n", printable(&entry.key))
        + &indexes.collect::<String>()
        + &paragraph("  ", &entry.idea, DIM)
        + &problems.collect::<String>()
}

fn recipe(design: &str, recipe: &Recipe) -> String {
    let code = |text: &str| text.lines().map(|line| printable(line) + "\n").collect::<String>();
    let table = &recipe.table;
    [
        paragraph(
            "",
            &format!("To create the table `{table}` of `{design}`, in the HBase shell:"),
            BOLD,
        ),
        code(&recipe.create),
        paragraph(
            "",
            "To build its keys in Java; `main` tests them against the simulator's:",
            BOLD,
        ),
        code(&recipe.java),
    ]
    .join("\n")
}
