//! The results as JSON.

use serde_json::json;

use crate::base::units::seconds;
use crate::study::Study;

/// With `events`, each design also has its log.
pub fn render(study: &Study, events: bool) -> String {
    let mut results = json!(study.results);
    for (index, run) in study.runs.iter().enumerate().filter(|_| events) {
        let log = run.outcome.events.iter().map(
            |event| json!({ "t_s": seconds(event.at), "kind": event.kind.name(), "text": event.text }),
        );
        results["designs"][index]["events"] = log.collect();
        results["designs"][index]["events_omitted"] = run.outcome.events_omitted.into();
    }
    format!("{results:#}\n")
}
