//! `regionsim schema`.

use std::io::Write;

use clap::{Args, ValueEnum};

use super::Failure;
use crate::report::json;
use crate::scenario;

/// Print a JSON Schema
#[derive(Args)]
pub struct Schema {
    #[arg(value_enum)]
    of: Subject,
}

#[derive(Clone, Copy, ValueEnum)]
enum Subject {
    /// A scenario file, for an editor
    Scenario,
    /// What `run --json` prints
    Results,
}

impl Schema {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let schema = match self.of {
            Subject::Scenario => scenario::schema(),
            Subject::Results => json::schema(),
        };
        Ok(writeln!(out, "{schema:#}")?)
    }
}
