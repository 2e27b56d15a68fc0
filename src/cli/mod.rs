//! The command line: the only place that prints or exits. Each command has a file.

mod advise;
mod arguments;
mod completions;
mod examples;
mod failure;
pub mod interrupt;
mod keys;
pub mod output;
mod progress;
mod report_files;
mod run;
mod schema;
mod shell;
mod splits;

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use arguments::ScenarioArguments;
pub use failure::{Failure, note, report};

/// Simulate HBase regions in memory: find hotspots, and test a rowkey design before you deploy it.
#[derive(Parser)]
#[command(name = "regionsim", version, after_help = "Start with: regionsim run hotspot")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Keys(keys::Keys),
    Splits(splits::Splits),
    Shell(shell::Shell),
    Advise(advise::Advise),
    Examples(examples::Examples),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

impl Command {
    fn run(self, out: &mut dyn Write) -> Result<ExitCode, Failure> {
        match self {
            Self::Run(command) => return command.run(out),
            Self::Keys(command) => command.run(out)?,
            Self::Splits(command) => command.run(out)?,
            Self::Shell(command) => return command.run(out),
            Self::Advise(command) => command.run(out)?,
            Self::Examples(command) => command.run(out)?,
            Self::Schema(command) => command.run(out)?,
            Self::Completions(command) => command.run(out)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    interrupt::install();
    // The stream drops colours where they are not wanted.
    let mut out = BufWriter::new(anstream::stdout());
    let result = command.run(&mut out);
    match (result, out.flush()) {
        (Err(failure), _) => failure.exit(),
        // A closed pipe must not turn a failed expectation into a success.
        (Ok(status), Err(error)) if status == ExitCode::SUCCESS => Failure::from(error).exit(),
        (Ok(status), _) => status,
    }
}
