//! Making, listing and removing namespaces.

use super::call::{Blame, Call, Result};
use super::listing::{Pattern, print_list};
use super::session::Session;
use crate::base::Fault;
use crate::cluster::rows::RowStore;
use crate::statement::check_table_name;

const BUILT_IN_NAMESPACES: [&str; 2] = ["default", "hbase"];

impl<R: RowStore + 'static> Session<R> {
    pub fn list_namespaces(&self, call: &mut Call) -> Result {
        let own = self.namespaces.iter().map(String::as_str);
        let pattern = Pattern::of(call)?.anywhere();
        let mut names: Vec<_> =
            own.chain(BUILT_IN_NAMESPACES).filter(|name| pattern.matches(name)).collect();
        names.sort_unstable();
        print_list(call, "NAMESPACE", &names);
        Ok(())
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

    /// Refuses a new table's name unless its namespace can take it.
    pub(super) fn check_namespace_of(&self, table: &str) -> Result<(), Fault> {
        match table.split_once(':') {
            Some(("hbase", _)) => Err(reserved("hbase")),
            Some((namespace, _)) => self.check_namespace(namespace),
            None => Ok(()),
        }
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
