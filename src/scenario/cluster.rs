//! `[cluster]`, and the `config` that a design lays over it.

use super::Loader;
use super::node::{Node, Result};
use super::site::read_site;
use crate::base::limits;
use crate::cluster::{Capacity, ClusterSpec, Config};

pub(super) fn read_cluster(table: Option<&Node>, loader: &mut Loader) -> Result<ClusterSpec> {
    let mut spec = ClusterSpec::default();
    let Some(table) = table else { return Ok(spec) };
    if let Some(site) = table.get("site") {
        let source = loader.files.read(site, limits::TEXT_FILE)?;
        loader.notes.extend(read_site(&source, &mut spec.config)?);
    }
    if let Some(servers) = table.get("servers") {
        spec.servers = servers.count(limits::SERVERS)? as usize;
    }
    spec.heap = table.read("heap", Node::size)?.unwrap_or(spec.heap);
    spec.capacity = table.read("capacity", capacity)?.flatten();
    if let Some(size) = table.read("split_at", Node::size)? {
        spec.config.split_at(size);
    }
    with_config(spec, table)
}

/// The cluster with the `config` of `table` laid over it.
pub(super) fn with_config(mut spec: ClusterSpec, table: &Node) -> Result<ClusterSpec> {
    for (key, node) in table.get("config").map(Node::entries).unwrap_or_default() {
        let blame =
            |fault| if Config::models(&key) { node.blame(fault) } else { node.blame_name(fault) };
        // TOML lets a number hold underscores.
        let number = node.text().replace('_', "");
        let value = if number.parse::<f64>().is_ok() { &number } else { node.text() };
        spec.config.set(&key, value).map_err(blame)?;
    }
    Ok(spec)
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
