//! Which server gets each region of a new table.

use rand::RngExt;

use super::ServerId;
use crate::base::random::{self, Rng};

/// HBase's own default for `hbase.hregion.open.and.init.threads.max`.
const HBASE_THREADS: usize = 16;

/// The master gives the regions to servers in turn, in the order in which a pool of threads finishes
/// making them. So only one thread keeps them in key order.
pub(super) fn deal(
    regions: usize,
    turns: impl Iterator<Item = ServerId>,
    threads: usize,
    rng: &mut Rng,
) -> Vec<ServerId> {
    let mut servers = vec![0; regions];
    let (mut waiting, mut started) = (0..regions, Vec::new());
    for server in turns.take(regions) {
        started.extend(waiting.by_ref().take(threads - started.len()));
        let done = match started.len() {
            1 => 0,
            count => rng.random_range(0..count as u32) as usize,
        };
        servers[started.swap_remove(done)] = server;
    }
    servers
}

/// For each of `deals` ways in which a real master may deal regions that take these `writes`, the
/// busiest server's share.
pub fn heats_as_dealt(writes: &[u32], servers: usize, deals: usize) -> impl Iterator<Item = f64> {
    let (mut rng, total) = (random::stream(0, "deals"), writes.iter().sum::<u32>());
    (0..deals).map(move |_| {
        let mut loads = vec![0; servers];
        let hosts = deal(writes.len(), (0..servers).cycle(), HBASE_THREADS, &mut rng);
        hosts.into_iter().zip(writes).for_each(|(server, writes)| loads[server] += writes);
        f64::from(loads.into_iter().max().unwrap_or(0)) / f64::from(total)
    })
}
