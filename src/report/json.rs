//! The results as JSON.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::{Value, json};

use crate::base::units::seconds;
use crate::study::{Results, Study};

#[derive(Serialize, JsonSchema)]
struct Log<'a> {
    /// Only with `--events`.
    events: Vec<Entry<'a>>,
    /// Routine events for which the log had no room.
    events_omitted: u64,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct Entry<'a> {
    t_s: f64,
    kind: &'a str,
    text: &'a str,
}

/// With `events`, each design also has its log.
pub fn render(study: &Study, events: bool) -> String {
    let mut results = json!(study.results);
    for (index, run) in study.runs.iter().enumerate().filter(|_| events) {
        let entries = run.outcome.events.iter().map(|event| Entry {
            t_s: seconds(event.at),
            kind: event.kind.name(),
            text: &event.text,
        });
        let log = Log { events: entries.collect(), events_omitted: run.outcome.events_omitted };
        extend(&mut results["designs"][index], &json!(log));
    }
    format!("{results:#}\n")
}

/// The JSON Schema of what [`render`] gives.
pub fn schema() -> Value {
    let generator = || SchemaSettings::default().for_serialize().into_generator();
    let mut schema = generator().into_root_schema_for::<Results>().to_value();
    let log = generator().into_root_schema_for::<Log>().to_value();
    extend(&mut schema["$defs"]["DesignResult"]["properties"], &log["properties"]);
    schema
}

fn extend(object: &mut Value, more: &Value) {
    for (name, value) in more.as_object().into_iter().flatten() {
        object[name] = value.clone();
    }
}
