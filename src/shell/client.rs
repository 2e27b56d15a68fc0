//! The shell's HBase client: its cache of region locations, and a request's way to its server.

use std::collections::BTreeMap;

use super::call::Call;
use super::explain;
use crate::base::units::{MINUTE, Micros, format_duration};
use crate::cluster::rows::RowStore;
use crate::cluster::{Cluster, EventKind, RegionId, RegionState, ServerId, ServerState, TableId};
use crate::cluster::{region_label, server_name};
use crate::key::to_string_binary;

/// How long a server remembers where it sent a region.
const MOVE_MEMORY: Micros = 2 * MINUTE;

#[derive(Clone, Copy, PartialEq)]
struct Location {
    region: RegionId,
    server: ServerId,
}

#[derive(Default)]
pub(super) struct Client {
    pub explains: bool,
    /// By table and start key. An entry stays until a request finds it wrong.
    cache: BTreeMap<(TableId, Vec<u8>), Location>,
    meta_server: Option<ServerId>,
    has_told_of_root: bool,
}

impl Client {
    /// Finds the server that holds `row`, by way of whatever the cache says.
    pub fn reach<R: RowStore>(
        &mut self,
        cluster: &Cluster<R>,
        table: TableId,
        row: &[u8],
        call: &mut Call,
    ) {
        let region = cluster.tables[table].meta.locate(row);
        let actual = Location { region, server: cluster.regions[region].server };
        let mut cached = self.cached(cluster, table, row);
        self.say(call, || match cached {
            Some(location) => format!("cache: {}", location.describe(cluster)),
            None => format!("cache: nothing for '{}'", to_string_binary(row)),
        });
        while let Some(stale) = cached.filter(|&location| location != actual) {
            cached = self.fail(cluster, stale, call);
        }
        if cached.is_none() {
            self.find_meta(cluster, call);
            self.say(call, || {
                let name = &cluster.tables[table].descriptor.name;
                let start = format!("{name},{},99999999999999", to_string_binary(row));
                format!(
                    "hbase:meta: scanning back from '{start}' finds {}",
                    actual.describe(cluster)
                )
            });
        }
        self.cache.insert((table, cluster.regions[region].range.start.clone()), actual);
    }

    /// Narrates, if that is switched on.
    pub fn say(&self, call: &mut Call, text: impl FnOnce() -> String) {
        if self.explains {
            explain::narrate(call, "", &text());
        }
    }

    fn cached<R: RowStore>(
        &self,
        cluster: &Cluster<R>,
        table: TableId,
        row: &[u8],
    ) -> Option<Location> {
        let (_, &location) =
            self.cache.range((table, Vec::new())..=(table, row.into())).next_back()?;
        cluster.regions[location.region].range.contains(row).then_some(location)
    }

    /// A request to a place that the region has left. Returns where it went, if the server knows.
    fn fail<R: RowStore>(
        &mut self,
        cluster: &Cluster<R>,
        stale: Location,
        call: &mut Call,
    ) -> Option<Location> {
        let (region, label) = (&cluster.regions[stale.region], region_label(stale.region));
        self.cache.remove(&(region.table, region.range.start.clone()));
        let has_stopped = cluster.servers[stale.server].state != ServerState::Live;
        let moved_to = recent_move(cluster, stale).filter(|_| !has_stopped);
        if has_stopped {
            self.cache.retain(|_, location| location.server != stale.server);
        }
        self.say(call, || {
            let answer = match (moved_to, region.state) {
                _ if has_stopped => "no answer; the client drops every entry for this server".into(),
                (Some(to), _) => {
                    format!("RegionMovedException, {label} went to {}; the client notes it", server_name(to))
                }
                (None, RegionState::Gone) => format!(
                    "NotServingRegionException, {label} has split or merged; the client drops the entry"
                ),
                (None, _) => {
                    format!("NotServingRegionException, {label} has left; the client drops the entry")
                }
            };
            let pause = format_duration(cluster.spec.config.client_pause);
            format!("{}: {answer}, waits {pause} and retries", server_name(stale.server))
        });
        moved_to.map(|server| Location { server, ..stale })
    }

    /// System tables are not modelled, so `hbase:meta` is said to be on the first live server.
    fn find_meta<R: RowStore>(&mut self, cluster: &Cluster<R>, call: &mut Call) {
        let server = cluster.live_servers()[0];
        if self.meta_server.replace(server) == Some(server) && self.has_told_of_root {
            return;
        }
        self.say(call, || {
            let history = match self.has_told_of_root {
                true => "",
                false => " (it once named -ROOT-, which named meta; -ROOT- went in 0.96)",
            };
            format!("ZooKeeper: hbase:meta is on {}{history}", server_name(server))
        });
        self.has_told_of_root |= self.explains;
    }
}

impl Location {
    fn describe<R: RowStore>(self, cluster: &Cluster<R>) -> String {
        let range = &cluster.regions[self.region].range;
        format!("{} {range} on {}", region_label(self.region), server_name(self.server))
    }
}

/// Where the server last sent the region, if it still remembers.
fn recent_move<R: RowStore>(cluster: &Cluster<R>, left: Location) -> Option<ServerId> {
    let events = cluster.log.events.iter().rev();
    let recent = events.take_while(|event| cluster.clock.now - event.at < MOVE_MEMORY);
    let last = recent.filter_map(|event| match event.kind {
        EventKind::Moved { region, from, to, .. } if region == left.region => Some((from, to)),
        _ => None,
    });
    // A server that has had the region back since has forgotten that it left.
    let (from, to) =
        last.into_iter().find(|&(from, to)| left.server == from || left.server == to)?;
    (from == left.server && from != to).then_some(to)
}
