//! The split check, and the making of daughters and merged regions.

use super::procedure::Change;
use super::rows::RowStore;
use super::store::Store;
use super::{
    Cluster, EventKind, Head, RegionId, RegionState, SplitCause, SplitObstacle, SplitPolicy,
};
use crate::key::KeyRange;

/// A region's wish to split.
pub(super) struct Split {
    pub point: Vec<u8>,
    pub cause: SplitCause,
}

impl<R: RowStore> Cluster<R> {
    /// Splits the region if it is large enough and may; says whether it began to.
    pub(super) fn request_split(&mut self, region: RegionId) -> bool {
        self.check_split(region).is_some_and(|split| self.submit_split(region, split))
    }

    /// The size that the region must pass to split, as things stand on its server.
    pub fn split_size(&self, region: RegionId) -> Option<u64> {
        let region = &self.regions[region];
        let siblings = self.servers[region.server].regions_of(region.table);
        self.tables[region.table].config.split_size(region.max_filesize, siblings)
    }

    /// HRegion.checkSplit.
    pub(super) fn check_split(&mut self, id: RegionId) -> Option<Split> {
        let (region, limit) = (&self.regions[id], self.split_size(id)?);
        let size = match self.tables[region.table].config.split_overall_files {
            true => region.size(),
            false => region.stores.iter().map(Store::size).max()?,
        };
        if size <= limit || !self.can_split(id) {
            return None;
        }
        let point = self.split_point(id);
        self.regions[id].split_obstacle =
            point.is_none().then_some(SplitObstacle::NoMiddleRow { limit });
        Some(Split { point: point?, cause: SplitCause::Size { size, limit } })
    }

    pub(super) fn can_split(&self, id: RegionId) -> bool {
        let policy = self.tables[self.regions[id].table].config.split_policy;
        self.obstacle(id, policy != SplitPolicy::Disabled).is_none()
    }

    /// The middle row of the largest file of the largest store that has one, cut as the table asks.
    pub(super) fn split_point(&self, region: RegionId) -> Option<Vec<u8>> {
        let region = &self.regions[region];
        let table = &self.tables[region.table];
        let proposals = region.stores.iter().enumerate().rev().filter_map(|(family, store)| {
            let context = table.context(family, self.clock, false);
            Some((store.size(), store.mid_row(&context)?))
        });
        let mut point = proposals.max_by_key(|&(size, _)| size)?.1.to_vec();
        table.config.cut_by_policy(&mut point);
        table.config.cut_by_restriction(&mut point);
        Some(point)
    }

    /// The server's own conditions, then the master's.
    pub(super) fn submit_split(&mut self, id: RegionId, split: Split) -> bool {
        let region = &mut self.regions[id];
        let table = &self.tables[region.table];
        if let SplitCause::Size { limit, .. } = split.cause {
            if self.servers[region.server].regions.len() >= table.config.region_split_limit {
                region.split_obstacle = Some(SplitObstacle::RegionLimit { limit });
                return false;
            }
            if split.point <= region.range.start {
                region.split_obstacle =
                    Some(SplitObstacle::Prefix { limit, prefix: split.point.clone() });
            }
            if region.most_files() >= table.config.blocking_store_files
                && !table.config.split_ignores_blocking
            {
                return false;
            }
        }
        let is_inside = split.point > region.range.start && region.range.ends_after(&split.point);
        if !is_inside || !table.descriptor.split_enabled {
            return false;
        }
        let server = region.server;
        self.record(EventKind::Splitting { region: id, server });
        self.begin(vec![id], Change::Split(split));
        true
    }

    /// Replaces a closed region by its daughters, which open on its server.
    pub(super) fn finish_split(&mut self, parent: RegionId, Split { point, cause }: Split) {
        let stores = self.retire(parent);
        let region = &self.regions[parent];
        let (table, server, range) = (region.table, region.server, region.range.clone());
        let shared = &self.tables[table].shared;
        let (lower, upper): (Vec<_>, Vec<_>) =
            stores.into_iter().map(|store| <(_, _)>::from(store.split(&point, shared))).unzip();
        let files = || lower.iter().chain(&upper).flat_map(|store| &store.files);
        let references = files().filter(|file| file.is_reference).count();
        let links = files().count() - references;
        let daughters = [
            self.add_region(table, KeyRange::new(range.start, point.clone()), lower, &[parent]),
            self.add_region(table, KeyRange::new(point, range.end), upper, &[parent]),
        ];
        self.replace_in_meta(1, &daughters);
        self.record(EventKind::Split { parent, daughters, server, cause, references, links });
        let elsewhere = match self.tables[table].config.separate_daughters {
            true => self.round_robin().take(2).find(|&other| other != server),
            false => None,
        };
        self.reopen_on(&[(daughters[0], server), (daughters[1], elsewhere.unwrap_or(server))]);
    }

    /// Replaces closed neighbours by one region, which opens on the server of the first.
    pub(super) fn finish_merge(&mut self, parents: &[RegionId], by_normalizer: bool) {
        let mut stores: Vec<_> =
            parents.iter().map(|&parent| self.retire(parent).into_iter()).collect();
        let (first, last) = (&self.regions[parents[0]], &self.regions[parents[parents.len() - 1]]);
        let (table, server) = (first.table, first.server);
        let range = KeyRange::new(first.range.start.clone(), last.range.end.clone());
        let shared = &self.tables[table].shared;
        let families = 0..stores[0].len();
        let merged = families
            .map(|_| Store::merge(stores.iter_mut().filter_map(Iterator::next).collect(), shared));
        let region = self.add_region(table, range, merged.collect(), parents);
        self.replace_in_meta(parents.len(), &[region]);
        self.record(EventKind::Merged { region, server, by_normalizer });
        self.reopen_on(&[(region, server)]);
    }

    /// Takes a closed region off its server for good, and returns its stores.
    pub(super) fn retire(&mut self, id: RegionId) -> Vec<Store<R>> {
        self.detach(id);
        let region = &mut self.regions[id];
        (region.state, region.gone_at) = (RegionState::Gone, Some(self.clock.now));
        (region.full_at, region.age_timer) = (None, None);
        std::mem::take(&mut region.stores).into_vec()
    }

    fn replace_in_meta(&mut self, parents: usize, successors: &[RegionId]) {
        let entries: Vec<_> =
            successors.iter().map(|&it| (self.regions[it].range.start.clone(), it)).collect();
        let meta = &mut self.tables[self.regions[successors[0]].table].meta;
        let first = meta.position(Head::of(&entries[0].0), || &entries[0].0);
        meta.replace(first..first + parents, &entries);
    }
}
