//! Figures and sentences that every format spells alike.

use std::collections::BTreeSet;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::text::{counted, grouped, printable};
use crate::base::units::{MILLISECOND, Micros, format_duration, significant};
use crate::sim::{Mode, Outcome};
use crate::study::{DesignResult, Results, Verdict};
use crate::workload::Access;

/// To three figures at most: `0.25`, `7.6`, `950`, `12.5k`, `3.1M`.
pub fn compact(number: f64) -> String {
    let units = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];
    let (unit, name) = units.into_iter().find(|it| number >= it.0 * 0.9995).unwrap_or((1.0, ""));
    format!("{}{name}", significant(number / unit, if number < 10.0 { 2 } else { 3 }))
}

pub fn access(access: Access) -> &'static str {
    match access {
        Access::Get => "get",
        Access::Scan => "scan",
        Access::FanOut => "fan-out",
        Access::FullScan => "full scan",
    }
}

pub fn latency(milliseconds: f64) -> String {
    match milliseconds {
        ..999.5 => format!("{}ms", compact(milliseconds)),
        _ => format_duration((milliseconds.max(1e3) * MILLISECOND as f64) as Micros),
    }
}

/// A user's text, made safe, in at most `columns`. Its last `tail` characters survive a cut.
pub fn fit(text: &str, columns: usize, tail: usize) -> String {
    let text = printable(text);
    if text.width() <= columns {
        return text;
    }
    let end: String = text.chars().skip(text.chars().count().saturating_sub(tail)).collect();
    let mut used = 1 + end.width();
    let start = text.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used <= columns
    });
    format!("{}…{end}", start.collect::<String>())
}

/// A sentence as pairs of prose and the `code` that follows it. A backtick counts only at the edge
/// of a word, since a key may hold one too.
pub fn code_spans(sentence: &str) -> Vec<(&str, Option<&str>)> {
    let (mut spans, mut rest) = (Vec::new(), sentence);
    while let Some(open) = rest.find(" `") {
        let inside = &rest[open + 2..];
        let ends_word =
            |&at: &usize| inside[at + 1..].chars().next().is_none_or(|c| " .,;:)".contains(c));
        let Some(close) = inside.match_indices('`').map(|it| it.0).find(ends_word) else { break };
        spans.push((&rest[..=open], Some(&inside[..close])));
        rest = &inside[close + 1..];
    }
    spans.push((rest, None));
    spans
}

pub fn verdict(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("none", Verdict::name)
}

pub fn live_servers(design: &DesignResult) -> usize {
    design.servers.iter().filter(|server| server.live).count()
}

pub fn mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Exact => "exact",
        Mode::Sampled => "sampled",
    }
}

/// How much was simulated, and how.
pub fn extent(design: &DesignResult) -> String {
    let time = format_duration((design.elapsed_s * 1e6).round() as Micros);
    let how = match design.mode {
        Mode::Exact => "exact mode".into(),
        Mode::Sampled => format!("sampled mode, {}", counted(design.samples, "sample")),
    };
    format!("{} in {time} ({how})", counted(design.writes, "write"))
}

/// The mode and the seeds of the whole study.
pub fn method(results: &Results) -> String {
    let first = &results.designs[0];
    let is_alike = results.designs.iter().all(|design| design.mode == first.mode);
    let modes = if is_alike { mode(first.mode) } else { "exact and sampled" };
    match &first.seeds {
        None => format!("{modes} mode, seed {}", results.seed),
        Some(seeds) => format!("{modes} mode, {} seeds from {}", seeds.count, results.seed),
    }
}

pub fn glossary(results: &Results) -> String {
    let is_modelled = results.designs.iter().any(|design| design.backlog.is_some());
    let modelled = if is_modelled { " * Modelled." } else { "" };
    format!("Effective servers: how many share the writes at any one moment.{modelled}")
}

pub fn log_extent(outcome: &Outcome) -> String {
    let (kept, omitted) = (counted(outcome.events.len() as u64, "event"), outcome.events_omitted);
    match omitted {
        0 => kept,
        _ => {
            format!("{kept}; {} more routine ones, such as flushes, are omitted", grouped(omitted))
        }
    }
}

/// The answer in a sentence or two.
pub fn headline(results: &Results) -> String {
    let clause = |is_meant: &dyn Fn(&DesignResult) -> bool, one: &str, several: &str| {
        let designs = results.designs.iter().filter(|design| is_meant(design));
        let names: Vec<&str> = designs.map(|design| design.name.as_str()).collect();
        match names[..] {
            [] => None,
            [name] => Some(format!("{name} {one}")),
            [ref first @ .., last] if first.len() < 3 => {
                Some(format!("{} and {last} {several}", first.join(", ")))
            }
            _ => Some(format!("{} designs {several}", names.len())),
        }
    };
    let verdicts = [
        (Some(Verdict::Even), "spreads its writes evenly", "spread their writes evenly"),
        (Some(Verdict::Skewed), "is skewed", "are skewed"),
        (Some(Verdict::Hot), "is hot", "are hot"),
        (None, "has too few servers or writes to judge", "have too few servers or writes to judge"),
    ];
    let clauses =
        verdicts.map(|(verdict, one, many)| clause(&|it| it.verdict == verdict, one, many));
    // An even key may still lose rows or ruin a read, and must not pass for sound.
    let is_flawed =
        |it: &DesignResult| it.verdict <= Some(Verdict::Even) && !problems(it).is_empty();
    let flawed =
        clause(&is_flawed, "has a problem other than heat", "have problems other than heat");
    let caution = flawed.map(|clause| format!(" But {clause}: see the findings."));
    let clauses: Vec<String> = clauses.into_iter().flatten().collect();
    format!("{}.{}", clauses.join("; "), caution.unwrap_or_default())
}

/// The codes of a design's problems, each once.
pub fn problems(design: &DesignResult) -> String {
    let problems = design.findings.iter().filter(|it| it.is_problem());
    Vec::from_iter(BTreeSet::from_iter(problems.map(|it| it.code))).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backtick_in_a_key_is_no_mark() {
        let spans = code_spans(r#"At '`a', use `splits = ["`"]`, or `ts`."#);
        assert_eq!(
            spans,
            [("At '`a', use ", Some(r#"splits = ["`"]"#)), (", or ", Some("ts")), (".", None)]
        );
    }

    #[test]
    fn numbers_keep_three_figures() {
        let shown = [0.0, 0.00254, 7.64, 950.4, 999.7, 12_540.0, 3.1e6].map(compact);
        assert_eq!(shown, ["0", "0.0025", "7.6", "950", "1k", "12.5k", "3.1M"]);
        assert_eq!([0.5, 999.8, 61_000.0].map(latency), ["0.5ms", "1s", "1m 1s"]);
    }
}
