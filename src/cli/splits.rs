//! `regionsim splits`.

use std::io::Write;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use super::arguments::chosen_table;
use super::{Failure, ScenarioArguments, note};
use crate::base::text::counted;
use crate::base::{Fault, limits, random};
use crate::cluster::TableDescriptor;
use crate::key::{
    KeyBatch, SplitAlgorithm, quantile_splits, split_between, to_string_binary, unescape,
};
use crate::scenario::read_keys;
use crate::sim::{Plan, TableSpec};
use crate::statement::{check_table_name, create_table, java_splits};
use crate::workload::KeyMaker;

/// Print the split keys for a new table: by an algorithm, from real keys, or from a design
#[derive(Args)]
#[command(mut_arg("scenario", |scenario| scenario.required(false)))]
#[command(group = ArgGroup::new("source").required(true).args(["scenario", "algo", "start", "keys"]))]
pub struct Splits {
    #[command(flatten)]
    scenario: Option<ScenarioArguments>,

    /// With a scenario: for this index of the design, not for its own table
    #[arg(long, value_name = "NAME", requires = "scenario")]
    index: Option<String>,

    /// How many regions to make. With a scenario, they share its whole run's keys equally; without
    /// this, the design's own split keys are printed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=limits::REGIONS.most))]
    regions: Option<u64>,

    /// HexStringSplit, DecimalStringSplit or UniformSplit
    #[arg(long, value_name = "NAME", requires = "regions")]
    algo: Option<String>,

    /// The algorithm's first row
    #[arg(long, value_name = "ROW", conflicts_with_all = ["scenario", "start", "keys"])]
    first: Option<String>,

    /// The algorithm's last row
    #[arg(long, value_name = "ROW", conflicts_with_all = ["scenario", "start", "keys"])]
    last: Option<String>,

    /// The first split key, as in Admin.createTable
    #[arg(long, value_name = "KEY", requires = "end", requires = "regions")]
    start: Option<String>,

    /// The last split key
    #[arg(long, value_name = "KEY", conflicts_with_all = ["scenario", "algo", "keys"])]
    end: Option<String>,

    /// A file of rowkeys, one a line, to share out equally; - is standard input
    #[arg(long, value_name = "FILE", requires = "regions")]
    keys: Option<PathBuf>,

    #[arg(long, value_enum, default_value_t = Format::Lines)]
    format: Format,

    /// The table's name in a `create` statement
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A SPLITS_FILE
    Lines,
    /// A `create` statement for the HBase shell
    Shell,
    /// An array for Admin.createTable
    Java,
}

impl Splits {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let plan = self
            .scenario
            .as_ref()
            .map(|scenario| scenario.load_one())
            .transpose()?
            .map(|scenario| scenario.plan);
        let chosen = plan.as_ref().map(|plan| {
            let design = &plan.designs[0];
            chosen_table(design, self.index.as_deref()).map(|table| (plan, &design.tables[table]))
        });
        let chosen = chosen.transpose()?;
        let own = chosen.map(|(_, table)| table.descriptor.clone());
        let mut table = own.unwrap_or_else(|| TableDescriptor::new("t"));
        table.name = self.table.clone().unwrap_or(table.name);
        check_table_name(&table.name)?;
        let keys = self.split_keys(chosen)?;
        match self.format {
            Format::Lines => {
                keys.iter().try_for_each(|key| writeln!(out, "{}", to_string_binary(key)))?
            }
            Format::Shell => writeln!(out, "{}", create_table(&table, &keys))?,
            Format::Java => writeln!(out, "{}", java_splits(&keys))?,
        }
        Ok(())
    }

    fn split_keys(&self, chosen: Option<(&Plan, &TableSpec)>) -> Result<Vec<Vec<u8>>, Failure> {
        let regions = self.regions.unwrap_or_default() as usize;
        if let Some((plan, table)) = chosen {
            return of_design(plan, table, self.regions);
        } else if let Some(path) = &self.keys {
            return Ok(quantiles(&read_keys(path)?, regions));
        }
        let keys: Result<_, Fault> = match &self.algo {
            Some(name) => name.parse::<SplitAlgorithm>()?.split(
                regions,
                self.first.as_deref(),
                self.last.as_deref(),
            ),
            None => {
                let [start, end] = [&self.start, &self.end]
                    .map(|key| unescape(key.as_deref().unwrap_or_default()));
                split_between(&start, &end, regions)
            }
        };
        Ok(keys?)
    }
}

fn of_design(
    plan: &Plan,
    table: &TableSpec,
    regions: Option<u64>,
) -> Result<Vec<Vec<u8>>, Failure> {
    let workload = &plan.workload;
    let Some(regions) = regions else {
        table.traps.iter().for_each(|trap| note(&format!("{}; {}", trap.message, trap.fix)));
        let keys = table.split_keys(workload)?;
        if keys.is_empty() {
            note("this design has no split keys; --regions N finds some from its rowkeys");
        }
        return Ok(keys);
    };
    let count = (regions * 1_000).clamp(100_000, 2_000_000);
    let indexes = random::spread(random::stream_id(plan.seed, "splits"), 0..workload.writes, count);
    Ok(quantiles(&KeyMaker::new(workload).rowkeys_at(&table.key, indexes)?, regions as usize))
}

fn quantiles(sample: &KeyBatch, regions: usize) -> Vec<Vec<u8>> {
    let keys = quantile_splits(sample, regions);
    if keys.len() + 1 < regions {
        note(&format!(
            "the keys are too few or too alike for more than {}",
            counted(keys.len() as u64 + 1, "region")
        ));
    }
    keys
}
