//! The heatmap and the servers' load, over one axis of time. Glyphs carry the levels, so that
//! colour only adds to them.

use anstyle::{Ansi256Color, Style};

use super::layout::{CYAN, DIM, PLAIN, RED, YELLOW, bar, paint, paint_glyphs, right};
use crate::base::text::{grouped, percent};
use crate::base::units::{Micros, format_duration};
use crate::cluster::{TableId, server_name};
use crate::key::to_string_binary;
use crate::report::colours::peak;
use crate::report::words::fit;
use crate::sim::Outcome;
use crate::study::StepResult;
use crate::study::heatmap::{Heatmap, KeySamples};

const BANDS: usize = 8;
const COLUMNS: usize = 50;
/// Enough for a smooth picture.
pub const SAMPLES: u64 = 100 * (BANDS * COLUMNS) as u64;
const LABEL: usize = 15;
/// More servers than this are summed up in the last lane.
const LANES: usize = 12;

/// The least share of a moment's writes for each shade, and its colour. An even spread has an eighth.
const SHADES: [(f64, char, u8); 5] =
    [(0.6, '█', 196), (0.4, '▓', 208), (0.2, '▒', 178), (0.02, '░', 38), (0.0, '·', 31)];

fn shade(share: f64) -> (char, Style) {
    let shade = SHADES.iter().find(|shade| share > shade.0);
    shade.map_or((' ', PLAIN), |&(_, glyph, colour)| (glyph, Ansi256Color(colour).on_default()))
}

/// A table's key space by time, with its legend. Of the outcome it reads `history` and `elapsed`.
pub fn heatmap(samples: &KeySamples, outcome: &Outcome, table: TableId) -> String {
    let heatmap = Heatmap::new(samples, outcome, table, BANDS, COLUMNS);
    let grid = &heatmap.writes;
    let mut legend = [0, 1, 2, 3].map(|at| {
        let label = format!("{:.0}%", SHADES[at].0 * 100.0);
        paint_glyphs(&[shade(SHADES[at].0 + 0.01)]) + &paint(DIM, &format!(" >{label}"))
    });
    legend.reverse();
    let mut text = frame("rowkey", "┌", "share of each moment's writes", "┐", "");
    for (band, label) in key_labels(&heatmap).iter().enumerate() {
        let shares =
            grid.totals.iter().enumerate().map(|(column, all)| grid.rate(band, column) / all);
        let note = legend.get(band).map_or("", String::as_str);
        text += &lane(label, &shares.map(shade).collect::<Vec<_>>(), note);
    }
    text + &time_axis(outcome.elapsed)
}

/// The key in the middle of each band. A start that they share is left out, if it would fill the label.
fn key_labels(heatmap: &Heatmap) -> Vec<String> {
    let keys: Vec<&[u8]> = heatmap.band_keys(0.5).collect();
    let shared = |a: &[u8], b: &[u8]| a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let common = shared(keys[0], keys[BANDS - 1]);
    let is_hidden = to_string_binary(&keys[0][..common]).len() + 4 > LABEL;
    let skipped =
        if is_hidden && keys[0] != keys[BANDS - 1] { common.saturating_sub(2) } else { 0 };
    // A number in bytes starts with zeros, each of which takes four columns.
    let unpadded = |key: &[u8]| match key.iter().take_while(|&&byte| byte == 0).count() {
        zeros @ 2.. => format!("{zeros}×\\x00 {}", to_string_binary(&key[zeros..])),
        _ => to_string_binary(key),
    };
    let label = |key: &&[u8]| match unpadded(&key[skipped..]) {
        _ if key.is_empty() => paint(DIM, "(first)"),
        rest if skipped > 0 => fit(&format!("…{rest}"), LABEL, 0),
        whole => fit(&whole, LABEL, 0),
    };
    keys.iter().map(label).collect()
}

fn frame(label: &str, start: &str, title: &str, end: &str, note: &str) -> String {
    let line = format!("  {label:>LABEL$} {start}{:─<COLUMNS$}{end} {note}", format!("─ {title} "));
    paint(DIM, line.trim_end()) + "\n"
}

fn lane(label: &str, glyphs: &[(char, Style)], note: &str) -> String {
    let edge = paint(DIM, "│");
    let line = format!("  {} {edge}{}{edge} {note}", right(label, LABEL), paint_glyphs(glyphs));
    line.trim_end().to_owned() + "\n"
}

fn time_axis(elapsed: Micros) -> String {
    let [middle, end] = [elapsed / 2, elapsed].map(|time| format!(" {} ", format_duration(time)));
    let side = (COLUMNS - middle.len()) / 2;
    let rest = COLUMNS - middle.len() - side;
    paint(DIM, &format!("  {:LABEL$} └{:─<side$}{middle}{end:─>rest$}┘", "", " 0s ")) + "\n"
}

/// Each server's share of the writes through the run, under that of whichever was busiest.
/// That one goes by bursts, so it shows a hotspot that changes server faster than a column lasts.
pub(super) fn load(outcome: &Outcome, timeline: &[StepResult]) -> String {
    let busiest: Vec<f64> = column_steps(outcome).map(|step| timeline[step].hot_share).collect();
    let shares = server_shares(outcome);
    let fair = 1.0 / shares.len() as f64;
    let fair_writes =
        outcome.bursts.iter().map(|burst| burst.size).min().unwrap_or(1) as f64 * fair;
    let full = Some(peak(&busiest).max(8.0 * fair)).filter(|&full| full < 0.75).unwrap_or(1.0);
    let glyphs = |shares: &[f64]| -> Vec<(char, Style)> {
        let glyph = |&share: &f64| {
            let height = ((share / full * 8.0).round() as usize).clamp((share > 0.0).into(), 8);
            let style = match (share / fair - 1.0) / (1.0 + 4.0 / fair_writes.sqrt()) {
                _ if share > 0.9 && fair < 1.0 => RED,
                ..0.4 => CYAN,
                ..1.5 => YELLOW,
                _ => RED,
            };
            ([' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][height], style)
        };
        shares.iter().map(glyph).collect()
    };
    let served = &outcome.steps[outcome.steps.len() - 1].server_writes;
    let total = |writes: f64| {
        let share = writes / served.iter().sum::<f64>().max(1.0);
        format!("{:>4} {}", percent(share), bar(share / full, 4))
    };
    let mut servers: Vec<usize> = (0..shares.len()).collect();
    servers.sort_by(|&a, &b| peak(&shares[b]).total_cmp(&peak(&shares[a])));
    let others = servers.split_off(if servers.len() > LANES { LANES - 4 } else { servers.len() });
    servers.sort_unstable();

    let title = format!("share of the writes; a full bar is {}", percent(full));
    let mut text = frame("server", "┌", &title, "┐", "whole run");
    text += &lane("the busiest", &glyphs(&busiest), "");
    for server in servers {
        text += &lane(&server_name(server), &glyphs(&shares[server]), &total(served[server]));
    }
    if !others.is_empty() {
        let most = |column| others.iter().map(|&it| shares[it][column]).fold(0.0, f64::max);
        let label = format!("top of {} more", grouped(others.len() as u64));
        let writes = others.iter().map(|&server| served[server]).fold(0.0, f64::max);
        let shares: Vec<f64> = (0..COLUMNS).map(most).collect();
        text += &lane(&label, &glyphs(&shares), &total(writes));
    }
    text + &time_axis(outcome.elapsed)
}

/// The step that holds the middle of each column.
fn column_steps(outcome: &Outcome) -> impl Iterator<Item = usize> {
    (0..COLUMNS).map(|column| {
        let middle = (outcome.elapsed as f64 * (column as f64 + 0.5) / COLUMNS as f64) as Micros;
        outcome.steps.partition_point(|step| step.at < middle)
    })
}

/// By server, then by column. A column takes in every step since the column before.
fn server_shares(outcome: &Outcome) -> Vec<Vec<f64>> {
    let mut shares = vec![Vec::new(); outcome.servers.len()];
    let until = |steps: usize, server| {
        let step = outcome.steps[..steps].last();
        step.and_then(|step| step.server_writes.get(server).copied()).unwrap_or(0.0)
    };
    let mut done = 0;
    for step in column_steps(outcome) {
        let writes = |server| until(step + 1, server) - until(done.min(step), server);
        let all: f64 = (0..shares.len()).map(writes).sum();
        for (server, shares) in shares.iter_mut().enumerate() {
            shares.push(if all > 0.0 { writes(server) / all } else { 0.0 });
        }
        done = step + 1;
    }
    shares
}
