//! Writes as a steady flow: memstores fill between events, and their limits are scheduled.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::rows::{Inflow, RowStore, Sample, Sampled};
use super::{Cluster, Head, Refusal, RegionId, RegionState, ServerId, Table};
use crate::base::units::{Micros, SECOND};
use crate::key::KeyBatch;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fill {
    Region(u32),
    Server(u32),
}

/// The memstores that will reach a limit before the samples run out, by the write that does it.
#[derive(Default)]
pub(super) struct Fills {
    queue: BinaryHeap<Reverse<(u64, Fill)>>,
    horizon: u64,
    /// Writes of the stream a second, to tell when an empty memstore gets its first.
    stream_rate: f64,
    /// Regions with an inflow that may be refusing it.
    troubled: Vec<RegionId>,
}

impl Fills {
    /// Schedules `fill` for when `inflow` has used up `room`, unless it is already due by then.
    #[inline]
    fn schedule(
        &mut self,
        fill: Fill,
        due: &mut Option<u64>,
        position: u64,
        room: f64,
        inflow: f64,
    ) {
        if room >= inflow * self.horizon.saturating_sub(position) as f64 {
            return;
        }
        let at = position + (room.max(0.0) / inflow) as u64 + 1;
        if due.is_none_or(|due| at < due) {
            *due = Some(at);
            self.queue.push(Reverse((at, fill)));
        }
    }
}

impl<R: RowStore> Cluster<R> {
    /// Brings the counters of a region and of its server up to the stream's position.
    #[inline]
    pub(super) fn settle(&mut self, id: RegionId) {
        let region = &mut self.regions[id];
        let passed = (self.clock.position - region.settled_to) as f64;
        let writes = region.inflow.writes * passed;
        region.settled_to = self.clock.position;
        region.writes += writes;
        region.sequence_id += writes;
        region.memstore.writes += writes;
        region.memstore.data += region.inflow.data * passed;
        region.memstore.heap += region.inflow.heap * passed;
        let server = &mut self.servers[region.server];
        server.writes += writes;
        server.settle(self.clock.position);
    }

    /// Brings every counter up to the stream's position.
    pub fn settle_all(&mut self) {
        self.visit(&self.current_regions().collect::<Vec<_>>(), Self::settle);
    }

    pub(super) fn set_inflow(&mut self, id: RegionId, inflow: Inflow) {
        self.settle(id);
        let region = &mut self.regions[id];
        self.servers[region.server].heap_inflow += inflow.heap - region.inflow.heap;
        region.inflow = inflow;
        if region.memstore.writes == 0.0 {
            (region.memstore.since, region.memstore.since_ms) =
                (self.clock.position, self.clock.now_ms());
        }
    }

    /// Asks a region's rows how fast they grow.
    pub(super) fn estimate_inflow(&mut self, id: RegionId) {
        let region = &self.regions[id];
        let shared = &self.tables[region.table].shared;
        self.set_inflow(id, region.stores[0].rows.inflow(shared, self.clock.position));
        self.watch(id);
        if self.refusal(id).is_some() {
            self.mark_troubled(id);
        }
    }

    /// Schedules what the inflow of a settled region will set off.
    #[inline]
    pub(super) fn watch(&mut self, id: RegionId) {
        let region = &mut self.regions[id];
        if region.inflow.writes == 0.0 {
            return;
        }
        let (fill, room) = (Fill::Region(id as u32), region.heap_limit - region.memstore.heap);
        self.fills.schedule(
            fill,
            &mut region.full_at,
            self.clock.position,
            room,
            region.inflow.heap,
        );
        let server = region.server;
        if region.memstore.writes < 1.0 {
            let wait =
                (1.0 - region.memstore.writes) / (region.inflow.writes * self.fills.stream_rate);
            self.start_ageing(id, self.clock.now.saturating_add((wait * SECOND as f64) as Micros));
        }
        self.watch_server(server);
    }

    #[inline]
    fn watch_server(&mut self, id: ServerId) {
        let server = &mut self.servers[id];
        let to_low = self.global_low - (server.memstore_heap - server.snapshot_heap);
        let to_high = self.global_high - server.memstore_heap;
        let room =
            [to_low, to_high].into_iter().filter(|&room| room > 0.0).fold(f64::MAX, f64::min);
        let (fill, position) = (Fill::Server(id as u32), self.clock.position);
        self.fills.schedule(fill, &mut server.full_at, position, room, server.heap_inflow);
    }

    pub(super) fn mark_troubled(&mut self, region: RegionId) {
        if self.spec.capacity.is_some()
            && self.regions[region].inflow.writes > 0.0
            && !self.fills.troubled.contains(&region)
        {
            self.fills.troubled.push(region);
        }
    }

    /// The next write at which some memstore reaches a limit.
    #[inline]
    pub fn next_fill(&self) -> u64 {
        self.fills.queue.peek().map_or(u64::MAX, |fill| fill.0.0)
    }

    /// Moves the stream on to `position` and the clock to `time`, and does what is due there.
    #[inline]
    pub fn advance(&mut self, time: Micros, position: u64) {
        self.clock.position = position;
        self.run_until(time);
        while self.next_fill() <= position
            && let Some(Reverse((at, fill))) = self.fills.queue.pop()
        {
            match fill {
                Fill::Region(region) => self.on_region_fill(region as usize, at),
                Fill::Server(server) => self.on_server_fill(server as usize, at),
            }
        }
    }

    fn on_region_fill(&mut self, id: RegionId, at: u64) {
        if self.regions[id].full_at.take_if(|due| *due == at).is_none() {
            return;
        }
        self.settle(id);
        if self.regions[id].memstore.heap > self.regions[id].heap_limit {
            self.on_heap_limit(id);
        } else {
            self.watch(id);
        }
    }

    fn on_server_fill(&mut self, id: ServerId, at: u64) {
        if self.servers[id].full_at.take_if(|due| *due == at).is_none() {
            return;
        }
        self.servers[id].settle(self.clock.position);
        self.relieve_memory(id);
        if self.servers[id].memstore_heap >= self.global_high {
            self.servers[id].regions.clone().into_iter().for_each(|it| self.mark_troubled(it));
        }
        self.watch_server(id);
    }
}

impl Cluster<Sampled> {
    /// Lets the writes up to `horizon` flow at about `rate` a second, as samples of them say.
    /// `samples` has them for each table, with their rowkeys.
    pub fn start_flow(&mut self, samples: &[(Vec<Sample>, KeyBatch)], horizon: u64, rate: f64) {
        (self.fills.horizon, self.fills.stream_rate) = (horizon, rate);
        for (table, (samples, rows)) in samples.iter().enumerate() {
            let Table { meta, shared, .. } = &mut self.tables[table];
            shared.sampled_to = horizon;
            shared.weight = samples.first().map_or(1.0, |sample| sample.weight.into());
            // Taken region by region, since there are too many regions for the cache.
            let heads: Vec<Head> = rows.iter().map(Head::of).collect();
            let mut order = Vec::with_capacity(heads.len());
            meta.positions(
                &heads,
                |at| rows.get(at),
                |at, place| order.push((place as u32, at as u32)),
            );
            order.sort_unstable_by_key(|&(place, at)| u64::from(place) << 32 | u64::from(at));
            let mut order = order.into_iter().peekable();
            let (regions, mut place) = (meta.regions().to_vec(), 0);
            self.visit(&regions, |cluster, region| {
                let store = &mut cluster.regions[region].stores[0].rows;
                store.thin();
                while let Some((_, at)) = order.next_if(|next| next.0 == place) {
                    store.add(
                        samples[at as usize],
                        rows.get(at as usize),
                        &cluster.tables[table].shared,
                    );
                }
                cluster.estimate_inflow(region);
                place += 1;
            });
        }
    }

    /// The share of the stream's writes that would be refused now, and the gravest reason.
    pub fn refused_flow(&mut self) -> Option<(f64, Refusal)> {
        let mut troubled = std::mem::take(&mut self.fills.troubled);
        troubled.retain(|&it| {
            self.regions[it].state != RegionState::Gone && self.refusal(it).is_some()
        });
        let share = troubled.iter().map(|&it| self.regions[it].inflow.writes).sum::<f64>();
        let reason = troubled.iter().filter_map(|&it| self.refusal(it)).max();
        self.fills.troubled = troubled;
        reason.filter(|_| share > 0.0).map(|reason| (share.min(1.0), reason))
    }

    /// As [`Cluster::relocate`], for every region that has refused its inflow.
    pub fn relocate_all(&mut self) {
        self.fills.troubled.clone().into_iter().for_each(|region| self.relocate(region));
    }

    /// Moves the stream on to `position` past the regions that refuse it, and returns how many
    /// writes to the first table were lost so.
    pub fn flow_past_refusals(&mut self, position: u64) -> f64 {
        let refusing = self.fills.troubled.iter().map(|&it| (it, self.regions[it].inflow));
        let refusing: Vec<(RegionId, Inflow)> = refusing.collect();
        let passed = (position - self.clock.position) as f64;
        refusing.iter().for_each(|&(region, _)| self.set_inflow(region, Inflow::default()));
        self.advance(self.clock.now, position);
        refusing.iter().for_each(|&(region, inflow)| self.set_inflow(region, inflow));
        let own = refusing.iter().filter(|it| self.regions[it.0].table == 0);
        own.map(|it| it.1.writes).sum::<f64>().min(1.0) * passed
    }
}
