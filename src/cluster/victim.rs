//! Which memstore is flushed when a server's together pass their limit.

use super::region::Flush;
use super::rows::RowStore;
use super::{Cluster, RegionId, ServerId};

/// A sampled month can hold tens of millions of such flushes, on servers of a thousand regions.
/// Steady inflows keep their order for a while, so one look at them all serves for several.
#[derive(Default)]
pub(super) struct Shortlist {
    /// The largest memstores at that look, the very largest last.
    largest: Vec<RegionId>,
    /// The least of them; one that is now below this has been flushed since.
    floor: f64,
    /// Those that fill so fast that they may overtake.
    fast: Vec<RegionId>,
}

/// The shortlist holds one in so many of a server's regions.
const SHORTLISTED: usize = 8;

type Candidate = (RegionId, f64);

fn largest(candidates: impl Iterator<Item = Candidate>) -> Option<Candidate> {
    candidates.max_by(|a, b| a.1.total_cmp(&b.1))
}

impl<R: RowStore> Cluster<R> {
    /// The largest memstore, unless its region has too many files and another is nearly as large.
    pub(super) fn choose_victim(&mut self, server: ServerId) -> Option<RegionId> {
        let any = self.largest_shortlisted(server).or_else(|| {
            self.shortlist(server);
            self.largest_shortlisted(server)
        })?;
        if !self.has_too_many_files(any.0) {
            return Some(any.0);
        }
        let others = self.candidates(server, &self.servers[server].regions);
        let flushable = largest(others.filter(|it| !self.has_too_many_files(it.0)));
        Some(flushable.filter(|it| any.1 <= 2.0 * it.1).unwrap_or(any).0)
    }

    /// Those of `regions` that the server can flush now, with their heap.
    fn candidates(
        &self,
        server: ServerId,
        regions: &[RegionId],
    ) -> impl Iterator<Item = Candidate> {
        regions.iter().filter_map(move |&id| {
            let region = &self.regions[id];
            let inflow = region.inflow.heap * (self.clock.position - region.settled_to) as f64;
            let is_ready = self.is_open(id) && !matches!(region.flush, Flush::Running { .. });
            (is_ready && region.server == server).then_some((id, region.memstore.heap + inflow))
        })
    }

    fn largest_shortlisted(&mut self, server: ServerId) -> Option<Candidate> {
        loop {
            let list = &self.servers[server].shortlist;
            let head =
                self.candidates(server, &[*list.largest.last()?]).find(|it| it.1 >= list.floor);
            let best =
                head.and_then(|head| largest(self.candidates(server, &list.fast).chain([head])));
            if best == head {
                self.servers[server].shortlist.largest.pop();
            }
            if best.is_some() {
                return best;
            }
        }
    }

    fn shortlist(&mut self, id: ServerId) {
        let server = &self.servers[id];
        let mut all: Vec<Candidate> = self.candidates(id, &server.regions).collect();
        // Writes that are put one by one have no steady inflow, and so no order to keep.
        let count = if server.heap_inflow > 0.0 { (all.len() / SHORTLISTED).max(1) } else { 1 };
        let is_fast =
            |&it: &RegionId| self.regions[it].inflow.heap * 2.0 * count as f64 > server.heap_inflow;
        let fast = all.iter().map(|it| it.0).filter(is_fast).collect();
        let Some(first) = all.len().checked_sub(count) else { return };
        let by_size = |a: &Candidate, b: &Candidate| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0));
        all.select_nth_unstable_by(first, by_size);
        all[first..].sort_unstable_by(by_size);
        let largest = all[first..].iter().map(|it| it.0).collect();
        self.servers[id].shortlist = Shortlist { largest, floor: all[first].1, fast };
    }
}
