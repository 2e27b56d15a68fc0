//! What an administrator can ask of a running cluster.

use rand::seq::IndexedRandom;

use super::procedure::Change;
use super::rows::RowStore;
use super::split::Split;
use super::{
    Cluster, EventKind, FlushCause, MoveCause, RegionId, ServerId, ServerState, SplitCause,
    SplitPolicy, region_label,
};
use crate::base::{Fault, limits};

/// A table or region as it was typed: a table's name, a region's full or encoded name,
/// `TABLE,KEY` for the region that holds a key, `#3` for the first table's third region, or a label such as `r7`.
pub type Target = Vec<u8>;

/// Servers are named `rs1`, `rs2` and so on; a port and start code may follow, as in HBase.
#[derive(Clone, Debug, PartialEq)]
pub enum Admin {
    Flush(Target),
    Compact(Target),
    MajorCompact(Target),
    Split {
        target: Target,
        point: Option<Vec<u8>>,
    },
    Merge(Vec<Target>),
    Move {
        region: Target,
        server: Option<String>,
    },
    Balance,
    BalanceSwitch(bool),
    Normalize,
    NormalizerSwitch(bool),
    AddServers(usize),
    /// Moves a server's regions off it, then stops it.
    Drain(String),
    Crash(String),
}

impl<R: RowStore> Cluster<R> {
    /// Carries out a request. A name that means nothing is a fault. A request that the master turns
    /// down is logged, and its reason returned.
    pub fn administer(&mut self, request: &Admin) -> Result<Option<String>, Fault> {
        let refusal = match request {
            Admin::Flush(target) => self.for_open_regions(target, |cluster, region| {
                cluster.start_flush(region, FlushCause::Admin);
                None
            })?,
            Admin::Compact(target) => {
                self.for_open_regions(target, |it, region| it.compact(region, false))?
            }
            Admin::MajorCompact(target) => {
                self.for_open_regions(target, |it, region| it.compact(region, true))?
            }
            Admin::Split { target, point: None } => {
                self.for_open_regions(target, |it, region| it.split(region, None))?
            }
            Admin::Split { target, point: Some(point) } => {
                let regions = self.find_regions(target)?;
                let holder = regions.iter().find(|&&it| self.regions[it].range.contains(point));
                self.split(*holder.unwrap_or(&regions[0]), Some(point.clone()))
            }
            Admin::Merge(targets) => {
                let regions = targets.iter().map(|target| self.find_region(target));
                self.merge(regions.collect::<Result<_, _>>()?)
            }
            Admin::Move { region, server } => {
                let server = server.as_deref().map(|name| self.find_server(name)).transpose()?;
                self.move_region(self.find_region(region)?, server)
            }
            Admin::Balance => (!self.balance()).then(|| held_back("balancer")),
            Admin::Normalize => (!self.normalize()).then(|| held_back("normalizer")),
            &Admin::BalanceSwitch(on) => {
                self.balancer_enabled = on;
                self.note_switch("balancer", on)
            }
            &Admin::NormalizerSwitch(on) => {
                self.normalizer_enabled = on;
                self.note_switch("normalizer", on)
            }
            &Admin::AddServers(count) => {
                limits::SERVERS.check(self.servers.len().saturating_add(count) as u64)?;
                (0..count).for_each(|_| self.add_server());
                None
            }
            Admin::Drain(name) => self.stop_server(name, Self::drain)?,
            Admin::Crash(name) => self.stop_server(name, Self::crash)?,
        };
        if let Some(reason) = &refusal {
            self.record(EventKind::Noted(format!("refused: {reason}")));
        }
        Ok(refusal)
    }

    /// Refused only if every region refuses.
    fn for_open_regions(
        &mut self,
        target: &[u8],
        act: impl Fn(&mut Self, RegionId) -> Option<String>,
    ) -> Result<Option<String>, Fault> {
        let regions = self.find_regions(target)?.into_iter();
        let answers =
            regions.map(|it| if self.is_open(it) { act(self, it) } else { Some(not_open(it)) });
        Ok(answers.reduce(|first, next| next.and(first)).flatten())
    }

    fn compact(&mut self, region: RegionId, is_major: bool) -> Option<String> {
        for family in 0..self.regions[region].stores.len() {
            if self.is_open(region) {
                self.request_compaction(region, family, is_major);
            }
        }
        None
    }

    fn split(&mut self, region: RegionId, mut point: Option<Vec<u8>>) -> Option<String> {
        let name = region_label(region);
        let table = &self.tables[self.regions[region].table];
        let is_allowed =
            table.descriptor.split_enabled && table.config.split_policy != SplitPolicy::Disabled;
        if let Some(obstacle) = self.obstacle(region, is_allowed) {
            return Some(format!("{name} cannot split: {obstacle}"));
        }
        match &mut point {
            Some(point) => self.tables[self.regions[region].table].config.cut_by_restriction(point),
            None => {
                point = self.split_point(region).or_else(|| {
                    self.start_flush(region, FlushCause::Admin);
                    self.end_flush(region);
                    self.resume_flushes(self.regions[region].server);
                    self.split_point(region)
                });
            }
        }
        let Some(point) = point else {
            return Some(format!("{name} has no split point: its largest file has no middle row"));
        };
        let is_start = point == self.regions[region].range.start;
        let has_begun = self.submit_split(region, Split { point, cause: SplitCause::Admin });
        let place = if is_start { "starts at" } else { "does not hold" };
        (!has_begun).then(|| format!("{name} cannot split: it {place} that key"))
    }

    /// What keeps a region from a split or a merge, which its table may allow or not.
    pub(super) fn obstacle(&self, region: RegionId, is_allowed: bool) -> Option<&'static str> {
        let has_references = self.regions[region].has_references(self.clock.now);
        let obstacles = [
            (!self.is_open(region), "it is not open"),
            (!is_allowed, "its table's attributes or split policy forbid it"),
            (has_references, "its references to its parent's files are not archived yet"),
        ];
        obstacles.into_iter().find_map(|(applies, obstacle)| applies.then_some(obstacle))
    }

    fn merge(&mut self, mut regions: Vec<RegionId>) -> Option<String> {
        regions.sort_by_key(|&region| &self.regions[region].range.start);
        let are_neighbours = |pair: &[RegionId]| {
            let (lower, upper) = (&self.regions[pair[0]], &self.regions[pair[1]]);
            lower.table == upper.table
                && !lower.range.end.is_empty()
                && lower.range.end == upper.range.start
        };
        if regions.len() < 2 || !regions.windows(2).all(are_neighbours) {
            return Some("only two or more neighbouring regions of one table can merge".into());
        }
        let is_allowed = self.tables[self.regions[regions[0]].table].descriptor.merge_enabled;
        for &region in &regions {
            if let Some(obstacle) = self.obstacle(region, is_allowed) {
                return Some(format!("{} cannot merge: {obstacle}", region_label(region)));
            }
        }
        self.begin(regions, Change::Merge { by_normalizer: false });
        None
    }

    fn move_region(&mut self, region: RegionId, server: Option<ServerId>) -> Option<String> {
        let mut others = self.live_servers();
        others.retain(|&other| {
            other != self.regions[region].server && server.is_none_or(|it| it == other)
        });
        match others.choose(&mut self.rng) {
            _ if !self.is_open(region) => return Some(not_open(region)),
            Some(&to) => self.begin(vec![region], Change::Move { to, cause: MoveCause::Admin }),
            None => {
                return Some(format!(
                    "{} can only move to another live server",
                    region_label(region)
                ));
            }
        }
        None
    }

    fn stop_server(
        &mut self,
        name: &str,
        stop: fn(&mut Self, ServerId),
    ) -> Result<Option<String>, Fault> {
        let server = self.find_server(name)?;
        if self.servers[server].state != ServerState::Live {
            return Ok(Some(format!("{name} has already stopped")));
        }
        if self.live_servers().len() == 1 {
            return Ok(Some(format!("{name} is the last live server")));
        }
        stop(self, server);
        Ok(None)
    }

    fn note_switch(&mut self, chore: &str, on: bool) -> Option<String> {
        self.record(EventKind::Noted(format!(
            "the {chore} is switched {}",
            if on { "on" } else { "off" }
        )));
        None
    }
}

fn held_back(chore: &str) -> String {
    format!("the {chore} is switched off, or regions are in transition")
}

fn not_open(region: RegionId) -> String {
    format!("{} is not open", region_label(region))
}
