//! A scenario file, and the files that it names, as a checked [`Plan`].
//!
//! The TOML becomes a tree whose values know their place, `--set` overrides are grafted on, the
//! tree is held to the declared settings, and then each table is read by its own module.

mod check;
mod cluster;
mod design;
mod document;
mod events;
mod examples;
mod files;
mod node;
mod overrides;
mod pace;
mod properties;
mod quoting;
mod rows;
mod schema;
mod settings;
mod site;
mod splits;
mod workload;
mod ycsb;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use examples::{EXAMPLES, Example, example_data};
pub use files::read_text;
pub use pace::DEFAULT_START_MS;
pub use schema::schema;

use self::files::Files;
use self::node::Node;
use crate::base::{Diagnostic, Fault, Source, limits};
use crate::key::KeyBatch;
use crate::sim::Plan;

pub struct Scenario {
    pub plan: Plan,
    /// The files that were read, which no output may replace.
    pub inputs: Vec<PathBuf>,
    /// The settings with their overrides, whole paths outside the designs, and every design named.
    pub document: toml::Table,
}

/// Loads a file, `-` for standard input, or a built-in example. Each override is `a.b=c`.
pub fn load(name_or_path: impl AsRef<Path>, overrides: &[String]) -> Result<Scenario, Diagnostic> {
    let path = name_or_path.as_ref();
    let name = path.to_string_lossy();
    if let Some(example) = Example::find(&name).filter(|_| !path.is_file()) {
        return build(
            Source::new(format!("{}.toml", example.name), example.text),
            overrides,
            Files::default(),
        );
    }
    if name != "-" && !path.exists() {
        let near =
            Fault::unknown("example", &name, EXAMPLES.iter().map(|example| example.name)).hint;
        let hint = if near.starts_with("did you") {
            &near
        } else {
            "check the path; `regionsim examples` lists the built-in ones"
        };
        return Err(Fault::new(format!("there is no scenario `{name}`"), hint).into());
    }
    if [".csv", ".tsv", ".csv.gz"].iter().any(|ending| name.to_lowercase().ends_with(ending)) {
        let hint =
            format!("start from `regionsim examples flights`, and set file = '{name}' there");
        return Err(Fault::new(format!("`{name}` is a data file, not a scenario"), hint).into());
    }
    let files = Files { folder: path.parent().unwrap_or(path).into(), inputs: vec![path.into()] };
    build(read_text(path, limits::TEXT_FILE)?, overrides, files)
}

/// Reads a scenario's text. Its paths are relative to the working directory.
pub fn parse(text: &str) -> Result<Plan, Diagnostic> {
    let source = Source::new("scenario", text.replace("\r\n", "\n"));
    build(source, &[], Files::default()).map(|scenario| scenario.plan)
}

/// The rowkeys in a file that has one a line.
pub fn read_keys(path: &Path) -> Result<KeyBatch, Diagnostic> {
    Ok(rows::read_keys(&read_text(path, limits::DATA_FILE)?)?.columns.values.swap_remove(0))
}

/// What the readers of the tables gather on the way.
struct Loader {
    files: Files,
    notes: Vec<String>,
}

fn build(source: Source, overrides: &[String], files: Files) -> Result<Scenario, Diagnostic> {
    let source = Rc::new(source);
    let mut root = Node::parse(&source)?;
    overrides.iter().try_for_each(|text| overrides::apply(&mut root, text))?;
    check::check_table(&root, settings::SCENARIO)?;

    let mut loader = Loader { files, notes: Vec::new() };
    let seed = root.read("seed", |seed| {
        seed.text()
            .replace('_', "")
            .parse()
            .map_err(|_| seed.unsuitable("a whole number, 0 or more"))
    })?;
    let seed = seed.unwrap_or(1);
    let cluster = cluster::read_cluster(root.get("cluster"), &mut loader)?;
    let workload = workload::read_workload(&root, &cluster, seed, &mut loader)?;
    let designs = design::read_designs(&root, &cluster, &workload, &mut loader)?;
    let events = events::read_events(&root, cluster.servers, &workload, &mut loader.notes)?;
    let stem = Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy();
    let title = root.get("title").map_or(stem.as_ref(), Node::text).to_owned();
    let Loader { files, mut notes } = loader;
    notes.dedup();
    let document = document::document(&root, &files, &designs);
    let plan = Plan { title, seed, workload, designs, events, notes, text: source.text.clone() };
    Ok(Scenario { plan, document, inputs: files.inputs })
}

/// The `name` of `table`, or else `default`, if no earlier one of its kind has it.
fn unique_name<'a>(
    table: &Node,
    default: String,
    mut taken: impl Iterator<Item = &'a String>,
) -> Result<String, Diagnostic> {
    let node = table.get("name");
    let name = node.map_or(default, |name| name.text().into());
    if name.trim().is_empty() || taken.any(|other| *other == name) {
        let message = format!("`{name}` does not tell this {} from the others", table.name);
        return Err(node.unwrap_or(table).fault(message, "give each a name of its own"));
    }
    Ok(name)
}
