//! The schema, the loader and the manual agree.

use regionsim::base::limits;
use regionsim::base::text::grouped;
use regionsim::scenario::{self, schema};
use serde_json::Value;

use super::Folder;

const SCENARIOS: &str = include_str!("../../../docs/scenarios.md");
const DATA_FILES: &str = include_str!("../../../docs/data-files.md");

/// Every setting that is not a table of others, as `--set` names it.
fn leaves(schema: &Value, path: &str, found: &mut Vec<String>) {
    if let Some(choices) = schema["anyOf"].as_array() {
        choices.iter().for_each(|choice| leaves(choice, path, found));
    } else if schema["items"]["properties"].is_object() {
        leaves(&schema["items"], &format!("{path}.1"), found);
    } else if let Some(properties) = schema["properties"].as_object() {
        properties.iter().for_each(|(name, inner)| leaves(inner, &format!("{path}.{name}"), found));
    } else {
        found.push(path[1..].into());
    }
}

fn settings() -> Vec<String> {
    let mut found = Vec::new();
    leaves(&schema(), "", &mut found);
    found.dedup();
    found
}

#[test]
fn every_setting_is_in_the_manual() {
    let manual = [SCENARIOS, DATA_FILES].concat();
    for path in settings() {
        let name = path.rsplit('.').next().unwrap();
        let forms = [format!("`{name}`"), format!("{name} = "), format!("{name}]")];
        assert!(forms.iter().any(|form| manual.contains(form)), "{path}");
    }
}

/// A setting that the schema offers but the loader never read would take any value.
#[test]
fn the_loader_reads_every_setting_of_the_schema() {
    let scenario = "[[workload.phase]]\nduration = '1s'\nrate = 1\n[[workload.read]]\n\
        [[design]]\nkey = 'a'\n[[design.index]]\nkey = 'a'\n[[event]]\nat = '0s'\ndo = 'balancer'";
    let folder = Folder::with(&[("s.toml", scenario)]);
    assert!(folder.load(&[]).is_ok());
    let is_free_text =
        |path: &String| ["title", "name", "expect"].iter().any(|end| path.ends_with(end));
    for path in settings().iter().filter(|path| !is_free_text(path)) {
        assert!(folder.load(&[&format!("{path}={{?")]).is_err(), "{path}");
    }
}

#[test]
fn the_scenario_that_the_manual_opens_with_loads() {
    let example = SCENARIOS.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(scenario::parse(example).unwrap().designs.len(), 2);
}

#[test]
fn every_limit_is_in_the_manual() {
    let manual = include_str!("../../../docs/limits.md").to_lowercase();
    for limit in limits::ALL {
        let row = format!("| {} | {}", limit.what, grouped(limit.most));
        assert!(manual.contains(&row), "{row}");
    }
}
