//! `regionsim examples`.

use std::io::Write;

use clap::Args;

use super::Failure;
use crate::base::Fault;
use crate::scenario::{EXAMPLES, Example, example_data};

/// List the built-in scenarios, or print one to start from
#[derive(Args)]
pub struct Examples {
    /// An example, or a data file that one names
    name: Option<String>,
}

impl Examples {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let names = EXAMPLES.iter().map(|example| example.name);
        if let Some(name) = &self.name {
            let text = Example::find(name).map(|example| example.text).or(example_data(name));
            return Ok(out.write_all(
                text.ok_or_else(|| Fault::unknown("example", name, names))?.as_bytes(),
            )?);
        }
        let width = names.map(str::len).max().unwrap_or_default();
        for example in EXAMPLES {
            writeln!(out, "{:width$}  {}", example.name, example.title())?;
        }
        writeln!(
            out,
            "\nRun one:   regionsim run NAME\nCopy one:  regionsim examples NAME > mine.toml"
        )?;
        Ok(())
    }
}
