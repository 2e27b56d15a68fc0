//! Where in the key space the reads go, for the heatmap.

use super::{Design, Outcome, Plan, ReadOutcome};
use crate::base::Diagnostic;
use crate::cluster::TableId;
use crate::key::KeyRange;

/// A stretch of a table's keys that readers ask for.
#[derive(Clone, Debug)]
pub struct ReadPosition {
    pub table: TableId,
    pub range: KeyRange,
    /// The scans a second that it stands for.
    pub rate: f64,
}

/// Where the reads go when each of `positions` writes are done: about `scans` for each kind of read.
pub fn read_positions(
    plan: &Plan,
    design: &Design,
    outcome: &Outcome,
    positions: &[u64],
    scans: usize,
) -> Result<Vec<Vec<ReadPosition>>, Diagnostic> {
    let mut all = vec![Vec::new(); positions.len()];
    for (read, &ReadOutcome { table, .. }) in plan.workload.reads.iter().zip(&outcome.reads.each) {
        let read_plan = design.read_plan(&plan.workload, read, table);
        for (found, &position) in
            all.iter_mut().zip(positions).filter(|(_, position)| **position > 0)
        {
            let moment = read_plan.at(position)?;
            let count = scans.div_ceil(moment.scans());
            let (requests, rate) = (moment.requests(0..count as u64)?, read.rate / count as f64);
            found.extend(
                (0..count).flat_map(|request| requests.scans(request)).map(|scan| ReadPosition {
                    table,
                    range: scan.visited(),
                    rate,
                }),
            );
        }
    }
    Ok(all)
}
