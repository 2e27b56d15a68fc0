//! A cluster with what the shell remembers of it, and the way from a command to its code.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use super::call::{Blame, Call, Result};
use super::client::Client;
use super::meta;
use crate::base::Fault;
use crate::base::text::counted;
use crate::base::units::{MILLISECOND, format_size};
use crate::cluster::rows::{Exact, RowStore};
use crate::cluster::{Cluster, Counts, TableId};
use crate::statement::Value;
use crate::study::Run;

/// How many flushes, compactions and the like are kept of one command.
const ROUTINE_EVENTS: usize = 500;

pub(super) struct Session<R: RowStore> {
    pub cluster: Cluster<R>,
    pub client: Client,
    /// Besides `default` and `hbase`.
    pub namespaces: BTreeSet<String>,
    pub seed: u64,
    /// How many events of the log have had their turn to be told.
    pub told: usize,
    /// The next `id` of each table's loads.
    pub loaded: BTreeMap<TableId, u64>,
    /// The last load, or else the scenario.
    pub run: Option<Run>,
}

impl<R: RowStore + 'static> Session<R> {
    /// Without a capacity, every command has finished its work when it returns.
    pub fn new(mut cluster: Cluster<R>, run: Option<Run>) -> Self {
        cluster.await_transitions();
        (cluster.spec.capacity, cluster.log.omitted) = (None, 0);
        cluster.regions.iter_mut().for_each(|region| region.read_rate = 0.0);
        let names = cluster.table_names();
        let namespaces = names.iter().filter_map(|name| Some(name.split_once(':')?.0.to_owned()));
        Self {
            namespaces: namespaces.collect(),
            client: Client::default(),
            told: cluster.log.events.len(),
            seed: run.as_ref().map_or(1, |run| run.plan.seed),
            loaded: run.iter().map(|run| (0, run.outcome.writes)).collect(),
            run,
            cluster,
        }
    }

    /// Each command has milliseconds of its own, so that no two share a timestamp.
    pub fn execute(&mut self, call: &mut Call) -> Result {
        let log = &mut self.cluster.log;
        (log.room, log.counts) = (ROUTINE_EVENTS, Counts::default());
        let started = (self.cluster.clock.now + MILLISECOND - 1) / MILLISECOND * MILLISECOND;
        self.cluster.run_until(started);
        let result = self.dispatch(call);
        self.cluster.run_until(started + MILLISECOND);
        self.explain_events(call);
        result
    }

    fn dispatch(&mut self, call: &mut Call) -> Result {
        match call.command() {
            "create" => self.create(call),
            "list" => self.list(call),
            "describe" | "desc" => self.describe(call),
            "alter" => self.alter(call),
            "exists" => self.exists(call),
            "disable" | "enable" | "drop" | "is_enabled" | "is_disabled" => self.switch_table(call),
            "truncate" | "truncate_preserve" => self.truncate(call),
            "list_namespace" => self.list_namespaces(call),
            name if name.contains("_namespace") => self.on_namespace(call),
            "put" => self.with_rows()?.put(call),
            "delete" | "deleteall" => self.with_rows()?.delete(call),
            "incr" | "get_counter" => self.with_rows()?.counter(call),
            "append" => self.with_rows()?.append(call),
            "scan" if meta::is_named(&call.arguments()[0]) => self.scan_meta(call),
            "scan" => self.with_rows()?.scan(call),
            "get" => self.with_rows()?.get(call),
            "count" => self.with_rows()?.count(call),
            "load" => self.with_rows()?.load(call),
            "heatmap" | "report" => self.report(call),
            "list_regions" => self.list_regions(call),
            "get_splits" => self.get_splits(call),
            "locate_region" => self.locate_region(call),
            "regions" => self.regions(call),
            "status" => self.status(call),
            "balancer_enabled" | "normalizer_enabled" | "version" | "whoami" => self.answer(call),
            "explain" => self.explain(call),
            "advance" => self.advance(call),
            _ => self.administer(call),
        }
    }

    /// This session, if its cluster keeps every row.
    pub fn with_rows(&mut self) -> Result<&mut Session<Exact>> {
        let hint =
            "open the scenario with --exact, or `restart`; the commands on regions work here";
        let fault =
            || Fault::new("this cluster was sampled, so it has no rows to read or write", hint);
        Ok((self as &mut dyn Any).downcast_mut().ok_or_else(fault)?)
    }

    /// The table that the first argument names.
    pub fn table(&self, call: &Call) -> Result<TableId> {
        let value = &call.arguments()[0];
        let name = table_name(value)?;
        let unknown = || match self.cluster.table_names() {
            _ if name == meta::NAME => Fault::new(
                "the simulator keeps `hbase:meta` only as a listing",
                "read it with: scan 'hbase:meta'",
            ),
            names if names.is_empty() => Fault::new(
                format!("unknown table `{name}`"),
                format!("make it: create '{name}', 'f'"),
            ),
            names => Fault::unknown("table", &name, names),
        };
        self.cluster.find_table(name.as_bytes()).ok_or_else(unknown).blame(value)
    }

    pub fn enabled_table(&self, call: &Call) -> Result<TableId> {
        let table = self.table(call)?;
        self.cluster.tables[table].check_enabled().blame(&call.arguments()[0])?;
        Ok(table)
    }

    /// The servers, and the sizes that decide when a region flushes and splits.
    pub fn summary(&self) -> String {
        let config = &self.cluster.spec.config;
        format!(
            "A new cluster of {}: flush size {}, split size {}.",
            counted(self.cluster.servers.len() as u64, "server"),
            format_size(config.flush_size),
            format_size(config.max_filesize),
        )
    }
}

/// HBase leaves the default namespace out of a table's name.
pub(super) fn table_name(value: &Value) -> Result<String> {
    let name = value.string()?.to_java();
    Ok(name.strip_prefix("default:").unwrap_or(&name).into())
}
