//! Making, listing and removing tables and namespaces.

use std::path::Path;

use super::call::{Blame, Call, Result};
use super::describe::note_unmodelled;
use super::session::{Session, table_name};
use crate::base::{Fault, limits};
use crate::cluster::TableDescriptor;
use crate::cluster::rows::RowStore;
use crate::scenario::read_text;
use crate::statement::{Create, CreateSplits, Value, check_sizes, check_table_name, splits_file};

const BUILT_IN_NAMESPACES: [&str; 2] = ["default", "hbase"];

impl<R: RowStore + 'static> Session<R> {
    pub fn create(&mut self, call: &mut Call) -> Result {
        refuse_keys(call, &["COPROCESSOR"])?;
        let Create { mut descriptor, splits, mut traps } = Create::read(call.statement)?;
        let name = &call.arguments()[0];
        descriptor.name = table_name(name)?;
        match descriptor.name.split_once(':') {
            Some(("hbase", _)) => Err(reserved("hbase")).blame(name)?,
            Some((namespace, _)) => self.check_namespace(namespace).blame(name)?,
            None => {}
        }
        let keys = match splits {
            CreateSplits::Keys(keys) => keys,
            CreateSplits::File(path) => read_splits(call, &path, &mut traps)?,
        };
        self.check_sizes(&descriptor)?;
        let table = self.cluster.create_table(descriptor, &keys).blame(name)?;
        let descriptor = &self.cluster.tables[table].descriptor;
        note_traps(call, &traps);
        note_unmodelled(call, descriptor, &TableDescriptor::new(""));
        call.print(&format!("Created table {}", descriptor.name));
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
        print_matching(call, "TABLE", self.cluster.table_names())
    }

    pub fn exists(&self, call: &mut Call) -> Result {
        let name = table_name(&call.arguments()[0])?;
        let exists =
            name == super::meta::NAME || self.cluster.find_table(name.as_bytes()).is_some();
        call.print(&format!("Table {name} does {}exist", if exists { "" } else { "not " }));
        Ok(())
    }

    pub fn switch_table(&mut self, call: &mut Call) -> Result {
        let (table, name) = (self.table(call)?, &call.arguments()[0]);
        match call.command() {
            "disable" => self.cluster.disable_table(table).blame(name)?,
            "enable" => self.cluster.enable_table(table).blame(name)?,
            "drop" => self.cluster.drop_table(table).blame(name)?,
            question => {
                let answer = self.cluster.tables[table].is_enabled == (question == "is_enabled");
                call.print(&answer.to_string());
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

    pub fn list_namespaces(&self, call: &mut Call) -> Result {
        let own = self.namespaces.iter().map(String::as_str);
        print_matching(call, "NAMESPACE", own.chain(BUILT_IN_NAMESPACES).collect())
    }

    pub fn on_namespace(&mut self, call: &mut Call) -> Result {
        call.options(1, &[])?;
        let value = &call.arguments()[0];
        let name = value.text()?;
        if call.command() == "create_namespace" {
            return self.create_namespace(name).blame(value);
        }
        self.check_namespace(&name).blame(value)?;
        let tables = self.cluster.table_names().into_iter().chain([super::meta::NAME]);
        let tables = tables.map(|table| table.split_once(':').unwrap_or(("default", table)));
        let tables: Vec<&str> = tables.filter(|it| it.0 == name).map(|it| it.1).collect();
        match (call.command(), tables.first()) {
            ("list_namespace_tables", _) => print_list(call, "TABLE", &tables),
            ("describe_namespace", _) => {
                call.print("DESCRIPTION");
                call.print(&format!("{{NAME => '{name}'}}"));
            }
            _ if BUILT_IN_NAMESPACES.contains(&name.as_str()) => {
                Err(reserved(&name)).blame(value)?
            }
            (_, Some(table)) => {
                let hint = format!("first disable and drop its tables, such as '{name}:{table}'");
                return Err(value.fault(format!("namespace `{name}` is not empty"), hint).into());
            }
            (_, None) => _ = self.namespaces.remove(&name),
        }
        Ok(())
    }

    fn create_namespace(&mut self, name: String) -> Result<(), Fault> {
        if check_table_name(&name).is_err() || name.contains([':', '-', '.']) {
            let message = format!("`{name}` cannot name a namespace");
            return Err(Fault::new(message, "use letters, digits and `_`"));
        }
        if self.check_namespace(&name).is_ok() {
            let message = format!("namespace `{name}` already exists");
            return Err(Fault::new(message, "choose another name"));
        }
        self.namespaces.insert(name);
        Ok(())
    }

    fn check_namespace(&self, name: &str) -> Result<(), Fault> {
        if self.namespaces.contains(name) || BUILT_IN_NAMESPACES.contains(&name) {
            return Ok(());
        }
        let hint = format!("first run: create_namespace '{name}'");
        Err(Fault::new(format!("unknown namespace `{name}`"), hint))
    }
}

fn reserved(namespace: &str) -> Fault {
    Fault::new(format!("the namespace `{namespace}` is HBase's own"), "use another")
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

fn print_matching(call: &mut Call, heading: &str, mut names: Vec<&str>) -> Result {
    if let Some(value) = call.arguments().first() {
        let pattern = value.text()?;
        let pieces: Vec<&str> = pattern.split(".*").collect();
        let is_special = |c: &char| "\\[](){}|?+*^$".contains(*c);
        if let Some(special) = pieces.concat().chars().find(is_special) {
            let message = format!("the simulator does not support `{special}` in a pattern");
            return Err(value.fault(message, "use plain text and `.*`, as in 'user.*'").into());
        }
        names.retain(|name| is_match(name, &pieces));
    }
    names.sort_unstable();
    print_list(call, heading, &names);
    Ok(())
}

/// Whether `name` is these pieces in order, with any text between them.
fn is_match(name: &str, pieces: &[&str]) -> bool {
    let [first, middle @ .., last] = pieces else { return pieces == [name] };
    let rest = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after = |rest| middle.iter().try_fold(rest, |rest: &str, it| Some(rest.split_once(it)?.1));
    rest.and_then(after).is_some()
}

fn print_list(call: &mut Call, heading: &str, names: &[&str]) {
    call.print(heading);
    names.iter().for_each(|name| call.print(name));
    call.print_count(names.len());
}
