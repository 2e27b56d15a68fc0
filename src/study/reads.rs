//! The figures of each read.

use super::heat::Judgement;
use super::summary::rounded;
use super::{DesignResult, ReadResult};
use crate::sim::{Design, Outcome};
use crate::workload::Workload;

/// Adds the figures of reads to a design's result.
pub(super) fn add(
    result: &mut DesignResult,
    workload: &Workload,
    design: &Design,
    outcome: &Outcome,
) {
    let whole = |reads: &f64| reads.round() as u64;
    for (region, reads) in result.regions.iter_mut().zip(&outcome.reads.by_region) {
        region.reads = whole(reads);
    }
    for (server, reads) in result.servers.iter_mut().zip(&outcome.reads.by_server) {
        server.reads = whole(reads);
    }
    for (read, measured) in workload.reads.iter().zip(&outcome.reads.each) {
        let judgement = Judgement::of(&measured.bursts, outcome.sent());
        let cost = &measured.cost;
        result.reads.push(ReadResult {
            name: read.name.clone(),
            table: design.tables[measured.table].descriptor.name.clone(),
            access: cost.access,
            scans: cost.scans as f64,
            regions: rounded(measured.regions),
            rows_read: rounded(cost.rows_read),
            rows_read_per_row: rounded(cost.rows_read_per_row()),
            hot_share: rounded(judgement.heat.mean),
            verdict: judgement.verdict(),
        });
    }
}
