//! Advice as a scenario that runs as it is.

use toml::{Table, Value};

use super::{Advice, Entry};
use crate::base::Diagnostic;
use crate::scenario::Scenario;
use crate::sim::TableSpec;
use crate::statement::create_table;
use crate::study::Verdict;
use crate::workload::Workload;

/// The user's cluster, workload and events, with the advised designs and then the user's own.
pub fn scenario_text(scenario: &Scenario, advice: &Advice) -> Result<String, Diagnostic> {
    let mut document = scenario.document.clone();
    let mut typed = scenario.document["design"].as_array().into_iter().flatten();
    let own = typed.find(|design| design["name"].as_str() == Some(&advice.own.name));
    let config = own.and_then(|design| design.get("config"));
    let entries = advice.advice.iter().chain([&advice.own]);
    let designs = entries.map(|entry| design(entry, config, &scenario.plan.workload));
    let designs = designs.collect::<Result<Vec<_>, _>>()?;
    document.insert("design".into(), designs.into());
    Ok(document.to_string())
}

fn design(entry: &Entry, config: Option<&Value>, workload: &Workload) -> Result<Table, Diagnostic> {
    let tables = entry.design.tables.iter().map(|spec| table(spec, workload));
    let mut tables = tables.collect::<Result<Vec<_>, _>>()?;
    let mut design = tables.remove(0);
    design.insert("name".into(), entry.name.as_str().into());
    design
        .extend(entry.design.column.iter().map(|it| ("column".into(), it.template.text().into())));
    design.extend(config.map(|config| ("config".into(), config.clone())));
    if entry.verdict == Some(Verdict::Even) {
        design.insert("expect".into(), vec!["verdict == 'even'"].into());
    }
    design.extend((!tables.is_empty()).then(|| ("index".into(), tables.into())));
    Ok(design)
}

fn table(spec: &TableSpec, workload: &Workload) -> Result<Table, Diagnostic> {
    let (template, create) =
        (&spec.key.template, create_table(&spec.descriptor, &spec.split_keys(workload)?));
    let settings =
        [("name", spec.descriptor.name.as_str()), ("key", template.text()), ("create", &create)];
    let mut table: Table =
        settings.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
    table.extend(
        template.phoenix_salt().map(|buckets| ("phoenix_salt".into(), i64::from(buckets).into())),
    );
    if spec.value_size != workload.value_size {
        table.insert("value_size".into(), spec.value_size.into());
    }
    Ok(table)
}
