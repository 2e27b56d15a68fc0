//! Making, listing and removing tables.

use std::path::Path;

use super::call::{Blame, Call, Result};
use super::describe::note_unmodelled;
use super::listing::{Pattern, print_list};
use super::session::{Session, table_name};
use crate::base::{Fault, limits};
use crate::cluster::TableDescriptor;
use crate::cluster::rows::RowStore;
use crate::scenario::read_text;
use crate::statement::{Create, CreateSplits, Value, check_sizes, splits_file};

impl<R: RowStore + 'static> Session<R> {
    pub fn create(&mut self, call: &mut Call) -> Result {
        refuse_keys(call, &["COPROCESSOR"])?;
        let Create { mut descriptor, splits, mut traps } = Create::read(call.statement)?;
        let name = &call.arguments()[0];
        descriptor.name = table_name(name)?;
        self.check_namespace_of(&descriptor.name).blame(name)?;
        let keys = match splits {
            CreateSplits::Keys(keys) => keys,
            CreateSplits::File(path) => read_splits(call, &path, &mut traps)?,
        };
        self.check_sizes(&descriptor)?;
        let table = self.cluster.create_table(descriptor, &keys).blame(name)?;
        let descriptor = &self.cluster.tables[table].descriptor;
        note_traps(call, &traps);
        note_unmodelled(call, descriptor, &TableDescriptor::new(""));
        call.print(&format!("Created table {}", name.text()?));
        Ok(())
    }

    /// A cluster restarted below HBase's least sizes may have tables below them too.
    pub fn check_sizes(&self, descriptor: &TableDescriptor) -> Result {
        let site = &self.cluster.spec.config;
        if check_sizes(&TableDescriptor::new(""), site).is_err() {
            return Ok(());
        }
        check_sizes(descriptor, site).map_err(|fault| {
            let hint = fault.hint.replace("`split_at`", "`restart SPLIT_AT => '1MiB'`");
            Fault { hint, ..fault }.into()
        })
    }

    pub fn list(&self, call: &mut Call) -> Result {
        let in_full = |name: &str| match name.contains(':') {
            true => name.to_owned(),
            false => format!("default:{name}"),
        };
        let (pattern, mut names) = (Pattern::of(call)?, self.cluster.table_names());
        names.retain(|name| pattern.matches(name) || pattern.matches(&in_full(name)));
        names.sort_by_cached_key(|name| in_full(name));
        print_list(call, "TABLE", &names);
        Ok(())
    }

    pub fn exists(&self, call: &mut Call) -> Result {
        let name = table_name(&call.arguments()[0])?;
        let exists =
            name == super::meta::NAME || self.cluster.find_table(name.as_bytes()).is_some();
        let name = call.arguments()[0].text()?;
        call.print(&format!("Table {name} does {}exist", if exists { "" } else { "not " }));
        Ok(())
    }

    pub fn switch_table(&mut self, call: &mut Call) -> Result {
        let (table, name) = (self.table(call)?, &call.arguments()[0]);
        let is_enabled = self.cluster.tables[table].is_enabled;
        match call.command() {
            "disable" | "enable" if is_enabled == (call.command() == "enable") => {}
            "disable" => self.cluster.disable_table(table).blame(name)?,
            "enable" => self.cluster.enable_table(table).blame(name)?,
            "drop" => self.cluster.drop_table(table).blame(name)?,
            question => {
                call.print(&(is_enabled == (question == "is_enabled")).to_string());
            }
        }
        Ok(())
    }

    pub fn truncate(&mut self, call: &mut Call) -> Result {
        let id = self.table(call)?;
        let table = &self.cluster.tables[id];
        call.print(&format!("Truncating '{}' table (it may take a while):", table.descriptor.name));
        if table.is_enabled {
            call.print("Disabling table...");
        }
        call.print("Truncating table...");
        self.cluster.truncate_table(id, call.command() == "truncate_preserve")?;
        Ok(())
    }
}

fn read_splits(call: &mut Call, name: &Value, traps: &mut Vec<Fault>) -> Result<Vec<Vec<u8>>> {
    let text = name.text()?;
    let path = Path::new(&text);
    if !path.is_file() || text == "-" {
        let hint = "the path is relative to the folder in which the shell was started";
        return Err(name.fault(format!("there is no file `{text}`"), hint).into());
    }
    let source = read_text(path, limits::TEXT_FILE)?;
    call.inputs.push(path.into());
    let read = splits_file(&source.text).map_err(|fault| source.blame(fault))?;
    traps.extend(read.traps);
    Ok(read.keys)
}

/// Refuses keys that the readers of attributes would pass over.
pub(super) fn refuse_keys(call: &Call, keys: &[&str]) -> Result {
    let hashes = call.arguments().iter().flat_map(Value::flatten);
    let given = hashes.flat_map(|hash| keys.iter().filter_map(|key| Some((key, hash.get(key)?))));
    let Some((key, value)) = given.into_iter().next() else { return Ok(()) };
    let message = format!("the simulator's `{}` does not support {key}", call.command());
    Err(value.fault(message, "leave it out").into())
}

pub(super) fn note_traps(call: &mut Call, traps: &[Fault]) {
    traps.iter().for_each(|trap| call.note(&format!("{}; {}", trap.message, trap.hint)));
}
