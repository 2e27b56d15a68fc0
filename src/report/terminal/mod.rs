//! The report for a terminal: 80 columns, with styles that a stream may drop.

pub(crate) mod layout;
mod pictures;

pub use pictures::heatmap;

use self::layout::{BOLD, Column, DIM, GREEN, PLAIN, RED, WIDTH, YELLOW};
use self::layout::{bar, left, paint, paragraph, right, table, verdict_style, width};
use super::comparison;
use super::words::{self, fit};
use crate::base::Diagnostic;
use crate::base::text::counted;
use crate::base::units::{DAY, HOUR, MILLISECOND, MINUTE, Micros, SECOND, format_size};
use crate::sim::Outcome;
use crate::study::heatmap::KeySamples;
use crate::study::{DesignResult, ReadResult, Run, Severity, Study};

/// The comparison, then each design; with `events`, each has its log.
pub fn render(study: &Study, events: bool) -> Result<String, Diagnostic> {
    let results = &study.results;
    let mut parts = vec![
        paragraph("", &results.title, BOLD) + &paragraph("", &words::method(results), DIM),
        summary(study),
        paragraph("  ", &words::headline(results), BOLD)
            + &paragraph("  ", &words::glossary(results), DIM),
        results.notes.iter().map(|it| paragraph(&paint(YELLOW, "  note: "), it, PLAIN)).collect(),
    ];
    for (design, run) in results.designs.iter().zip(&study.runs) {
        parts.extend([heading(design), charts(design, run)?, reads(design)]);
        parts.extend(findings(design));
        parts.extend([expectations(design), if events { log(&run.outcome) } else { "".into() }]);
    }
    // By now the table has scrolled out of sight.
    if results.designs.len() > 1 {
        parts.push(paragraph("In short: ", &words::headline(results), BOLD));
    }
    parts.retain(|part| !part.is_empty());
    Ok(parts.join("\n"))
}

fn summary(study: &Study) -> String {
    let designs = &study.results.designs;
    let names = Column::text("design", designs.iter().map(|it| paint(BOLD, &fit(&it.name, 28, 8))));
    let styled = |design: &DesignResult, text: &str| paint(verdict_style(design.verdict), text);
    let most = designs.iter().map(|design| design.servers.len()).max().unwrap_or(1);
    let digits = designs.iter().map(|it| width(&comparison::effective_servers(it))).max();
    let effective = designs.iter().map(|design| {
        let figure = right(&comparison::effective_servers(design), digits.unwrap_or(0));
        let servers = left(&words::live_servers(design).to_string(), most.to_string().len());
        let bar = styled(design, &bar(design.effective_servers / most as f64, 8));
        format!("{figure} of {servers} {bar}")
    });
    let mut columns = vec![
        Column::text("verdict", designs.iter().map(|it| styled(it, &comparison::verdict(it)))),
        Column::text("effective servers", effective),
    ];
    columns.extend(comparison::figures(study).into_iter().map(|figure| {
        let mark = if figure.is_modelled { "*" } else { "" };
        Column::figures(&format!("{}{mark}", figure.title), figure.values)
    }));
    // The counts end the first block, so that the modelled figures stay together.
    let whole = table(&names, &columns);
    let (counts, costs) = columns.split_at(5);
    match whole.lines().count() > designs.len() + 1 && !costs.is_empty() {
        true => table(&names, counts) + "\n" + &table(&names, costs),
        false => whole,
    }
}

fn heading(design: &DesignResult) -> String {
    let (name, verdict) = (fit(&design.name, 60, 8), words::verdict(design.verdict));
    let rule = "━".repeat(WIDTH - width(&name) - verdict.len() - 8);
    let style = verdict_style(design.verdict);
    let (name, verdict) = (paint(BOLD, &name), paint(style.bold(), verdict));
    let end = paint(style, "━━");
    let (rows, size) = (counted(design.rows, "row"), format_size(design.bytes));
    format!("{end} {name} {} {verdict} {end}\n", paint(style, &rule))
        + &paragraph("  ", &design.key, PLAIN)
        + &paragraph("  ", &format!("{}; {rows}, {size}", words::extent(design)), DIM)
}

/// One run's pictures, and its verdict in a line.
pub fn glance(run: &Run) -> Result<String, Diagnostic> {
    let design = run.summary();
    let verdict = paint(verdict_style(design.verdict).bold(), words::verdict(design.verdict));
    let (effective, live) = (design.effective_servers, words::live_servers(&design));
    let figures = format!("{effective:.1} of {live} servers share the writes at any one moment");
    Ok(charts(&design, run)? + &format!("  Verdict: {verdict}; {figures}.\n"))
}

fn charts(design: &DesignResult, run: &Run) -> Result<String, Diagnostic> {
    let mut text = String::new();
    for (table, spec) in run.design.tables.iter().enumerate() {
        if table > 0 {
            let title = format!("{}: {}", spec.descriptor.name, spec.key.template.text());
            text += &paragraph("  index ", &title, PLAIN);
        }
        text += &heatmap(&KeySamples::of(run, table, pictures::SAMPLES)?, &run.outcome, table);
    }
    Ok(text + &pictures::load(&run.outcome, &design.timeline))
}

fn reads(design: &DesignResult) -> String {
    if design.reads.is_empty() {
        return String::new();
    }
    let verdict = |it: &ReadResult| paint(verdict_style(it.verdict), words::verdict(it.verdict));
    let figures = comparison::read_figures(design).into_iter();
    let mut columns: Vec<_> = figures.map(|it| Column::figures(it.title, it.values)).collect();
    columns.push(Column::text("load", design.reads.iter().map(verdict)));
    table(&Column::text("read", design.reads.iter().map(|it| fit(&it.name, 25, 0))), &columns)
}

fn findings(design: &DesignResult) -> impl Iterator<Item = String> {
    design.findings.iter().map(|finding| {
        let severity = match finding.severity {
            Severity::Problem => paint(RED.bold(), "problem"),
            Severity::Note => paint(YELLOW.bold(), "note"),
        };
        format!("  {severity}: {}\n", paint(BOLD, finding.code))
            + &paragraph("    ", &finding.message, PLAIN)
            + &paragraph(&paint(GREEN, "    fix: "), &finding.fix, PLAIN)
    })
}

fn expectations(design: &DesignResult) -> String {
    let lines = design.expectations.iter().map(|it| {
        let label = match it.holds {
            true => paint(GREEN, "  ok      "),
            false => paint(RED.bold(), "  FAILED  "),
        };
        paragraph(&label, &format!("expect {} (it is {})", it.expect, it.actual), PLAIN)
    });
    lines.collect()
}

fn log(outcome: &Outcome) -> String {
    let last = outcome.events.last().map_or(0, |event| clock(event.at).len());
    let lines = outcome.events.iter().map(|event| {
        let label = paint(DIM, &format!("  {:>last$}  ", clock(event.at)));
        paragraph(&label, &event.text, if event.kind.is_routine() { DIM } else { PLAIN })
    });
    let title = words::log_extent(outcome);
    paragraph("  ", &title, BOLD) + &lines.collect::<String>()
}

/// `2d 03:04:05.678`.
pub(crate) fn clock(at: Micros) -> String {
    let days = if at < DAY { String::new() } else { format!("{}d ", at / DAY) };
    let (hours, minutes, seconds) = (at % DAY / HOUR, at % HOUR / MINUTE, at % MINUTE / SECOND);
    format!("{days}{hours:02}:{minutes:02}:{seconds:02}.{:03}", at % SECOND / MILLISECOND)
}
