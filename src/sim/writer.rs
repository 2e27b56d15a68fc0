//! The client under a capacity: it sends no faster than its busiest server can take.

use crate::base::units::{Micros, SECOND};
use crate::cluster::rows::RowStore;
use crate::cluster::{Capacity, Cluster};

/// Reads never take all of a server from its writes, since both wait in the same queues.
const LEAST_WRITE_SHARE: f64 = 0.05;

#[derive(Default)]
pub(super) struct Writer {
    /// The earliest time at which the next write may be sent.
    pub free_at: f64,
    /// The least time between two writes.
    pub pace: f64,
    /// For each write of the burst, the time from its sending until its servers have done it.
    pub waits: Vec<f64>,
    /// When each server will have worked off its queue.
    queues: Vec<f64>,
}

impl Writer {
    /// When the write that is due at `due` and is `ahead` places from the next one will be sent.
    #[inline]
    pub fn send_time(&self, due: Micros, ahead: u64) -> f64 {
        (due as f64).max(self.free_at + ahead as f64 * self.pace)
    }

    /// Sets the pace by a burst, and queues its writes. `servers` has an entry for each table and
    /// write, write by write, and `counts` sums it by server.
    pub fn take_burst<R: RowStore>(
        &mut self,
        cluster: &Cluster<R>,
        capacity: &Capacity,
        servers: &[u32],
        counts: &[u32],
        dues: impl Iterator<Item = Micros>,
    ) {
        let service = service_times(cluster, capacity);
        let busiest = counts.iter().zip(&service).map(|(&count, time)| f64::from(count) * time);
        let writes = servers.chunks(cluster.tables.len());
        self.pace = busiest.fold(0.0, f64::max) / writes.len() as f64;
        self.queues.resize(counts.len(), 0.0);
        self.waits.clear();
        let mut free_at = self.free_at;
        for (targets, due) in writes.zip(dues) {
            // A writer that lags has waited for its last burst, and that wait is in its lag.
            if self.waits.is_empty() && free_at > due as f64 {
                self.queues.fill(0.0);
            }
            let sent = free_at.max(due as f64);
            let done = targets.iter().fold(sent, |done, &server| {
                let queue = &mut self.queues[server as usize];
                *queue = queue.max(sent) + service[server as usize];
                done.max(*queue)
            });
            self.waits.push(done - sent);
            free_at = sent + self.pace;
        }
    }
}

/// The time that a write takes on each server, beside the reads that it serves.
fn service_times<R: RowStore>(cluster: &Cluster<R>, capacity: &Capacity) -> Vec<f64> {
    let time = |reads: f64| {
        SECOND as f64 / (capacity.writes * (1.0 - reads / capacity.reads).max(LEAST_WRITE_SHARE))
    };
    let reads = |regions: &[usize]| regions.iter().map(|&it| cluster.regions[it].read_rate).sum();
    cluster.servers.iter().map(|server| time(reads(&server.regions))).collect()
}
