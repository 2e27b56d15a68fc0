//! `alter`: all its changes are made to a copy of the descriptor, and then applied as one.

use super::call::{Blame, Call, Result};
use super::describe::note_unmodelled;
use super::session::Session;
use super::tables::{note_traps, refuse_keys};
use crate::base::Fault;
use crate::cluster::TableDescriptor;
use crate::cluster::rows::RowStore;
use crate::statement::{Kind, Value, new_family, set_family_attributes, set_table_attributes};

const METHODS: [&str; 4] = ["delete", "table_att", "table_att_unset", "table_conf_unset"];

impl<R: RowStore + 'static> Session<R> {
    pub fn alter(&mut self, call: &mut Call) -> Result {
        refuse_keys(call, &["SPLITS", "SPLITS_FILE", "NUMREGIONS", "SPLITALGO", "COPROCESSOR"])?;
        let table = self.table(call)?;
        let before = self.cluster.tables[table].descriptor.clone();
        let (mut descriptor, mut traps) = (before.clone(), Vec::new());
        for change in call.arguments()[1..].iter().flat_map(Value::flatten) {
            traps.extend(apply(&mut descriptor, change)?);
        }
        self.check_sizes(&descriptor)?;
        self.cluster.alter_table(table, descriptor)?;
        let table = &self.cluster.tables[table];
        note_traps(call, &traps);
        note_unmodelled(call, &table.descriptor, &before);
        let regions = table.meta.regions().len();
        call.print("Updating all regions with the new schema...");
        let updated = if table.is_enabled { format!("{regions}/{regions}") } else { "All".into() };
        call.print(&format!("{updated} regions updated."));
        call.print("Done.");
        Ok(())
    }
}

/// Returns the traps in `change`.
fn apply(table: &mut TableDescriptor, change: &Value) -> Result<Vec<Fault>> {
    if !matches!(change.kind, Kind::Hash(_)) {
        return family_place(table, change).map(|_| Vec::new());
    }
    if let Some(family) = change.get("delete") {
        return delete_family(table, family).map(|()| Vec::new());
    }
    let method = change.get("METHOD").map(Value::text).transpose()?;
    match (method.as_deref(), change.get("NAME")) {
        (None, Some(name)) => {
            let place = family_place(table, name)?;
            return Ok(set_family_attributes(&mut table.families[place], change)?);
        }
        (None | Some("table_att"), _) => return Ok(set_table_attributes(table, change)?),
        (Some("delete"), Some(name)) => delete_family(table, name)?,
        (Some("table_att_unset" | "table_conf_unset"), Some(names)) => {
            names.flatten().into_iter().try_for_each(|name| unset(table, name))?;
        }
        (Some(method), None) if METHODS.contains(&method) => {
            return Err(change.fault("this METHOD needs a NAME", "add NAME => '...'").into());
        }
        (Some(method), _) => Err(Fault::unknown("METHOD", method, METHODS)).blame(change)?,
    }
    Ok(Vec::new())
}

/// Adds the family if it is new.
fn family_place(table: &mut TableDescriptor, name: &Value) -> Result<usize> {
    let family = new_family(name)?;
    Ok(table.find_family(&family.name).unwrap_or_else(|_| {
        table.families.push(family);
        table.families.len() - 1
    }))
}

fn delete_family(table: &mut TableDescriptor, name: &Value) -> Result {
    table.families.remove(table.find_family(&name.text()?).blame(name)?);
    Ok(())
}

fn unset(table: &mut TableDescriptor, name: &Value) -> Result {
    match name.text()?.as_str() {
        "MAX_FILESIZE" if table.max_filesize.take().is_some() => {}
        "MEMSTORE_FLUSHSIZE" if table.memstore_flush_size.take().is_some() => {}
        "SPLIT_POLICY" if table.split_policy.take().is_some() => {}
        "SPLIT_ENABLED" => table.split_enabled = true,
        "MERGE_ENABLED" => table.merge_enabled = true,
        "COMPACTION_ENABLED" => table.compaction_enabled = true,
        "NORMALIZATION_ENABLED" if table.normalization_enabled.take().is_some() => {}
        "NORMALIZER_TARGET_REGION_COUNT"
            if table.normalizer_target_region_count.take().is_some() => {}
        "NORMALIZER_TARGET_REGION_SIZE" | "NORMALIZER_TARGET_REGION_SIZE_MB"
            if table.normalizer_target_region_size_mb.take().is_some() => {}
        other if table.values.remove(other).is_some() => {}
        other => {
            let message = format!("the table has no attribute `{other}`");
            return Err(name.fault(message, "`describe` shows those that it has").into());
        }
    }
    Ok(())
}
