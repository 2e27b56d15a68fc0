//! `regionsim run`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::progress::Progress;
use super::report_files::ReportFiles;
use super::{Failure, ScenarioArguments, note};
use crate::base::parallel::cores;
use crate::base::text::counted;
use crate::base::units::{MINUTE, Micros, format_duration};
use crate::base::{Diagnostic, Fault};
use crate::report::{json, terminal};
use crate::sim::{self, Mode, Options, Plan};
use crate::study::{self, Study};

/// How many flushes, compactions and the like a log keeps of each design.
const ROUTINE_EVENTS: usize = 2_000;
const MAX_SWEEP_VALUES: usize = 64;

/// Simulate every design on the same traffic, and compare them
#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    scenario: ScenarioArguments,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    /// Write the interactive report, one page that opens offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write the page, the JSON, CSV tables and an SVG of each heatmap into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Add each design's log: flushes, splits and moves, with their reasons
    #[arg(long)]
    events: bool,

    /// Run N consecutive seeds, and show how the figures range
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1_000))]
    seeds: u64,

    /// Run every design once for each value of a setting, as in cluster.servers=4,8,16
    #[arg(long, value_name = "SETTING=A,B")]
    sweep: Option<String>,

    /// Keep every row, however long the run
    #[arg(long, conflicts_with = "sampled")]
    exact: bool,

    /// Follow a sample of the writes, however short the run
    #[arg(long)]
    sampled: bool,

    /// Use at most N threads; the results do not depend on it [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    threads: Option<u16>,
}

impl Run {
    pub fn run(self, out: &mut dyn Write) -> Result<ExitCode, Failure> {
        let is_page_printed = self.html.as_deref() == Some(Path::new("-"));
        if self.json && is_page_printed {
            let message = "--json and --html - would both go to standard output";
            return Err(Fault::new(message, "give --html the name of a file").into());
        }
        let (plans, inputs) = self.load()?;
        let files = ReportFiles::new(self.html.as_deref(), self.out.as_deref(), &plans, &inputs)?;
        let study = self.simulate(&plans)?;
        let text = match (self.json, is_page_printed) {
            (true, _) => json::render(&study, self.events),
            (_, true) => String::new(),
            _ => terminal::render(&study, self.events)?,
        };
        files.write(&study, &self.overrides(), self.threads(), out)?;
        let printed = out.write_all(text.as_bytes()).and_then(|()| out.flush());
        for path in self.html.iter().filter(|_| !is_page_printed).chain(&self.out) {
            note(&format!("wrote {}", path.display()));
        }
        // A failure keeps its status even if the reader of the output has left.
        let expectations = study.results.designs.iter().flat_map(|design| &design.expectations);
        match expectations.filter(|expectation| !expectation.holds).count() {
            0 => Ok(printed.map(|()| ExitCode::SUCCESS)?),
            failed => {
                note(&format!("{} failed", counted(failed as u64, "expectation")));
                Ok(ExitCode::FAILURE)
            }
        }
    }

    /// The options without which the scenario's text would give another run.
    fn overrides(&self) -> Vec<String> {
        let set = self.scenario.overrides.iter().map(|it| format!("--set {it}"));
        set.chain(self.sweep.iter().map(|it| format!("--sweep {it}"))).collect()
    }

    fn threads(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    /// The plans to run, and the files that they came from.
    fn load(&self) -> Result<(Vec<Plan>, Vec<PathBuf>), Diagnostic> {
        let Some(sweep) = &self.sweep else {
            return self.scenario.load().map(|it| (vec![it.plan], it.inputs));
        };
        if self.scenario.scenario == Path::new("-") {
            let message = "--sweep reads the scenario once a value, and standard input only once";
            return Err(Fault::new(message, "save the scenario to a file").into());
        }
        let (setting, values) = sweep_values(sweep)?;
        let short = setting.rsplit('.').next().unwrap_or(setting);
        let (mut plans, mut inputs) = (Vec::new(), Vec::new());
        for value in values {
            let scenario = self.scenario.load_with(&[format!("{setting}={value}")])?;
            inputs.extend(scenario.inputs);
            for (place, design) in scenario.plan.designs.iter().enumerate() {
                let name = format!("{} ({short}={value})", design.name);
                let designs = vec![sim::Design { name, ..design.clone() }];
                plans.push((place, Plan { designs, ..scenario.plan.clone() }));
            }
        }
        // A design's rows stand together, so that the table reads as a trend.
        plans.sort_by_key(|&(place, _)| place);
        Ok((plans.into_iter().map(|(_, plan)| plan).collect(), inputs))
    }

    fn simulate(&self, plans: &[Plan]) -> Result<Study, Diagnostic> {
        let mode = self.exact.then_some(Mode::Exact).or(self.sampled.then_some(Mode::Sampled));
        let threads = self.threads();
        self.warn_if_long(plans, mode, threads.min(cores()))?;
        let bar = Progress::start();
        let progress = |share| bar.show(share);
        let has_log = self.events || self.html.is_some() || self.out.is_some();
        let routine_events = if has_log { ROUTINE_EVENTS } else { 0 };
        let options = Options { mode, threads, routine_events, progress: &progress };
        study::run(plans, self.seeds, &options)
    }

    fn warn_if_long(
        &self,
        plans: &[Plan],
        mode: Option<Mode>,
        cores: usize,
    ) -> Result<(), Diagnostic> {
        let (mut all, mut longest) = (0.0, 0.0f64);
        for plan in plans {
            for design in &plan.designs {
                let seconds = sim::forecast(plan, design, mode)?.seconds;
                (all, longest) = (all + seconds * self.seeds as f64, longest.max(seconds));
            }
        }
        let minutes = longest.max(all / cores as f64) / 60.0;
        if minutes > 1.0 {
            let time = format_duration(minutes.round() as Micros * MINUTE);
            note(&format!("this run may take about {time}; Ctrl-C stops it"));
        }
        Ok(())
    }
}

/// Commas inside brackets or quotes belong to the value, as in `splits=["a","b"],["c"]`.
fn sweep_values(sweep: &str) -> Result<(&str, Vec<&str>), Fault> {
    let refuse = |cause: &str| {
        Err(Fault::new(format!("--sweep {sweep} {cause}"), "write it as cluster.servers=4,8,16"))
    };
    let Some((setting, list)) = sweep.split_once('=') else { return refuse("has no `=`") };
    let (mut depth, mut quote) = (0, None);
    let is_separator = |c: char| {
        match (c, quote) {
            (_, Some(open)) => quote = (c != open).then_some(open),
            ('"' | '\'', _) => quote = Some(c),
            ('(' | '[' | '{', _) => depth += 1,
            (')' | ']' | '}', _) => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && quote.is_none()
    };
    let values: Vec<&str> = list.split(is_separator).map(str::trim).collect();
    if values.len() > MAX_SWEEP_VALUES {
        return refuse(&format!("has more than {MAX_SWEEP_VALUES} values"));
    }
    match (0..values.len()).find(|&at| values[at].is_empty() || values[..at].contains(&values[at]))
    {
        Some(at) if values[at].is_empty() => refuse("has an empty value"),
        Some(at) => refuse(&format!("has `{}` twice", values[at])),
        None => Ok((setting.trim(), values)),
    }
}
