//! `regionsim advise`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::output::OutputFile;
use super::progress::Progress;
use super::{Failure, ScenarioArguments, note};
use crate::advise::{advise, scenario_text, terminal};
use crate::base::parallel::cores;
use crate::sim::Options;

/// Search for a better key and pre-split, simulate the best, and print the DDL and Java for it
#[derive(Args)]
pub struct Advise {
    #[command(flatten)]
    scenario: ScenarioArguments,

    /// Print the advice as JSON
    #[arg(long)]
    json: bool,

    /// Save the advised designs, and your own, as a scenario
    #[arg(long, value_name = "FILE")]
    write: Option<PathBuf>,

    /// Give the Java this many sample keys to test it with
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=200))]
    samples: u64,

    /// Use at most N threads; the advice does not depend on it [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    threads: Option<u16>,
}

impl Advise {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let scenario = self.scenario.load_one()?;
        let file = self.write.map(|path| OutputFile::new(&path, &scenario.inputs)).transpose()?;
        let (plan, threads) = (&scenario.plan, self.threads.map_or_else(cores, usize::from));
        plan.notes.iter().for_each(|text| note(text));
        let advice = {
            let bar = Progress::start();
            let options =
                Options { threads, progress: &|share| bar.show(share), ..Options::default() };
            advise(plan, &plan.designs[0], self.samples, &options)?
        };
        if let Some(file) = &file {
            file.write(scenario_text(&scenario, &advice)?.as_bytes(), out)?;
        }
        match self.json {
            _ if file.is_some_and(|file| file.path() == "-") => {}
            true => writeln!(
                out,
                "{}",
                serde_json::to_string_pretty(&advice).expect("advice is plain data")
            )?,
            false => out.write_all(terminal::render(&advice).as_bytes())?,
        }
        Ok(())
    }
}
