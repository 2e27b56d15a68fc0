//! The arguments that every command with a scenario shares.

use std::path::PathBuf;

use clap::Args;

use crate::base::{Diagnostic, Fault};
use crate::cluster::TableId;
use crate::scenario::{self, Scenario};
use crate::sim::Design;

/// A command for which the scenario is optional holds an `Option` of this, and marks the argument
/// with `mut_arg("scenario", |scenario| scenario.required(false))`.
#[derive(Args, Clone, Debug)]
pub struct ScenarioArguments {
    /// A scenario file, the name of an example, or - for standard input
    pub scenario: PathBuf,

    /// Use only this design; may be repeated
    #[arg(long = "design", value_name = "NAME", requires = "scenario")]
    pub designs: Vec<String>,

    /// Use this seed in place of the scenario's
    #[arg(long, value_name = "N", requires = "scenario")]
    pub seed: Option<u64>,

    /// Change a setting, as in cluster.servers=20 or design.NAME.key='{id}'; may be repeated
    #[arg(long = "set", value_name = "SETTING=VALUE", requires = "scenario")]
    pub overrides: Vec<String>,
}

/// The place among a design's tables of the index that `--index` names, or else of its own table.
pub fn chosen_table(design: &Design, index: Option<&str>) -> Result<TableId, Fault> {
    let Some(name) = index else { return Ok(0) };
    let names = || design.tables[1..].iter().map(|table| table.descriptor.name.as_str());
    match names().position(|known| known == name) {
        Some(place) => Ok(place + 1),
        None if design.tables.len() == 1 => Err(Fault::new(
            format!("the design `{}` has no index", design.name),
            "leave out --index",
        )),
        None => Err(Fault::unknown("index", name, names())),
    }
}

impl ScenarioArguments {
    pub fn load(&self) -> Result<Scenario, Diagnostic> {
        self.load_with(&[])
    }

    /// With more overrides after the user's own, such as one value of a sweep.
    pub fn load_with(&self, more: &[String]) -> Result<Scenario, Diagnostic> {
        let seed = self.seed.map(|seed| format!("seed={seed}"));
        let overrides: Vec<String> =
            self.overrides.iter().chain(&seed).chain(more).cloned().collect();
        let mut scenario = scenario::load(&self.scenario, &overrides)?;
        let designs = &mut scenario.plan.designs;
        let known = || designs.iter().map(|design| design.name.as_str());
        if let Some(name) = self.designs.iter().find(|name| known().all(|known| known != *name)) {
            return Err(Fault::unknown("design", name, known()).into());
        }
        designs.retain(|design| self.designs.is_empty() || self.designs.contains(&design.name));
        Ok(scenario)
    }

    /// For a command whose output is about one design: the first, with a note if there are others.
    pub fn load_one(&self) -> Result<Scenario, Diagnostic> {
        let mut scenario = self.load()?;
        let designs = &mut scenario.plan.designs;
        if designs.len() > 1 {
            super::note(&format!(
                "this is for the design `{}`; choose another with --design",
                designs[0].name
            ));
            designs.truncate(1);
        }
        Ok(scenario)
    }
}
