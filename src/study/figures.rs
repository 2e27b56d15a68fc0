//! A design's figures by name, for ranges over seeds and for `expect` lines.

use serde_json::Value;

use super::{DesignResult, SeedRanges};

/// Every single value of the design's JSON under its dotted name, as `counts.splits` or
/// `reads.NAME.scans`. A list of regions or servers stands as its length.
pub(super) fn figures(design: &DesignResult) -> Vec<(String, Value)> {
    let (regions, servers, timeline, findings) = Default::default();
    let brief = DesignResult {
        regions,
        servers,
        timeline,
        findings,
        expectations: Vec::new(),
        seeds: None,
        ..design.clone()
    };
    let mut figures = vec![
        ("regions".into(), design.regions.len().into()),
        ("servers".into(), design.servers.len().into()),
    ];
    flatten("", serde_json::to_value(brief).expect("results are plain data"), &mut figures);
    figures.retain(|(name, _)| name != "seeds");
    figures
}

fn flatten(path: &str, value: Value, figures: &mut Vec<(String, Value)>) {
    let within =
        |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    match value {
        Value::Object(members) => {
            members.into_iter().for_each(|(name, it)| flatten(&within(&name), it, figures))
        }
        Value::Array(items) => items.into_iter().for_each(|item| {
            flatten(&within(item["name"].as_str().unwrap_or_default()), item, figures);
        }),
        single => figures.push((path.to_owned(), single)),
    }
}

pub(super) fn ranges(seeds: &[&DesignResult]) -> SeedRanges {
    let verdicts = seeds.iter().map(|design| design.verdict).collect();
    let mut all = SeedRanges { count: seeds.len(), verdicts, ranges: Default::default() };
    for (name, value) in seeds.iter().flat_map(|design| figures(design)) {
        if let Some(number) = value.as_f64().filter(|_| name != "rank") {
            let [least, most] = all.ranges.entry(name).or_insert([number; 2]);
            (*least, *most) = (least.min(number), most.max(number));
        }
    }
    all
}
