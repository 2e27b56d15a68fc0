//! `[cluster]`, and the `config` that a design lays over it.

use super::Loader;
use super::node::{Node, Result};
use super::site::read_site;
use crate::base::{Fault, limits};
use crate::cluster::{Capacity, ClusterSpec, Config};

const SANITY_CHECKS: &str = "hbase.table.sanity.checks";

/// A cluster, and whether HBase's least sizes hold on it.
#[derive(Clone)]
pub(super) struct Cluster {
    pub spec: ClusterSpec,
    pub checks_sizes: bool,
}

impl Cluster {
    pub fn read(table: Option<&Node>, loader: &mut Loader) -> Result<Self> {
        let mut cluster = Self { spec: ClusterSpec::default(), checks_sizes: true };
        let Some(table) = table else { return Ok(cluster) };
        if let Some(site) = table.get("site") {
            let source = loader.files.read(site, limits::TEXT_FILE)?;
            loader.notes.extend(read_site(&source, &mut cluster)?);
        }
        let spec = &mut cluster.spec;
        if let Some(servers) = table.get("servers") {
            spec.servers = servers.count(limits::SERVERS)? as usize;
        }
        spec.heap = table.read("heap", Node::size)?.unwrap_or(spec.heap);
        spec.capacity = table.read("capacity", capacity)?.flatten();
        if let Some(size) = table.read("split_at", Node::size)? {
            spec.config.split_at(size);
            cluster.checks_sizes = false;
        }
        cluster.with_config(table)
    }

    /// This cluster with the `config` of `table` laid over it.
    pub fn with_config(&self, table: &Node) -> Result<Self> {
        let mut cluster = self.clone();
        for (key, node) in table.get("config").map(Node::entries).unwrap_or_default() {
            let blame =
                |fault| if Self::models(&key) { node.blame(fault) } else { node.blame_name(fault) };
            // TOML lets a number hold underscores.
            let number = node.text().replace('_', "");
            let value = if number.parse::<f64>().is_ok() { &number } else { node.text() };
            cluster.set(&key, value).map_err(blame)?;
        }
        Ok(cluster)
    }

    pub fn models(key: &str) -> bool {
        key == SANITY_CHECKS || Config::keys().any(|known| known == key)
    }

    pub fn set(&mut self, key: &str, value: &str) -> std::result::Result<(), Fault> {
        if key != SANITY_CHECKS {
            return self.spec.config.set(key, value);
        }
        self.checks_sizes = !value.eq_ignore_ascii_case("false");
        Ok(())
    }
}

fn capacity(node: &Node) -> Result<Option<Capacity>> {
    if !node.text().is_empty() && !node.choice(&[("true", true), ("false", false)])? {
        return Ok(None);
    }
    let default = Capacity::default();
    Ok(Some(Capacity {
        writes: node.read("writes", Node::positive_rate)?.unwrap_or(default.writes),
        reads: node.read("reads", Node::positive_rate)?.unwrap_or(default.reads),
        flush: node.read("flush", Node::size)?.unwrap_or(default.flush),
        replay: node.read("replay", Node::size)?.unwrap_or(default.replay),
        split_outage: node.read("split_outage", Node::delay)?.unwrap_or(default.split_outage),
        move_outage: node.read("move_outage", Node::delay)?.unwrap_or(default.move_outage),
    }))
}
