//! A table that is even only because its regions were dealt in key order.

use super::Evidence;
use crate::base::Diagnostic;
use crate::base::text::{counted, percent};
use crate::cluster::heats_as_dealt;
use crate::study::chance::chance_heat;
use crate::study::heat::{SKEWED_BELOW, burst_limit};
use crate::study::{Finding, Verdict};

const DEALS: usize = 40;
const WRITES_A_SERVER: u64 = 500;

pub fn lucky_placement(table: &Evidence) -> Result<Option<Finding>, Diagnostic> {
    let (regions, servers) = (table.first_regions(), table.design.cluster.servers);
    // After a move, the regions are no longer as they were dealt.
    if table.judgement.verdict() != Some(Verdict::Even)
        || table.design.tables.len() > 1
        || table.outcome.counts.moves > 0
        || regions.len() <= servers
    {
        return Ok(None);
    }
    let (sent, mut writes) = (table.sent(), vec![0; regions.len()]);
    let count = table.affordable(WRITES_A_SERVER * servers as u64)?.min(sent / 2);
    for key in table.keys(&Vec::from_iter(sent - count..sent))?.iter() {
        writes[regions.partition_point(|range| !range.ends_after(key))] += 1;
    }
    let chance = chance_heat(count, servers);
    let bearable = burst_limit(SKEWED_BELOW, chance);
    let uneven: Vec<f64> =
        heats_as_dealt(&writes, servers, DEALS).filter(|&it| it > bearable).collect();
    if 4 * uneven.len() < DEALS {
        return Ok(None);
    }
    let message = format!(
        "The {} are unequally busy, and even out only as they were dealt here. HBase deals them in \
         an order that is left to chance. Of {DEALS} such orders, {} would not be even, with up to {} \
         of the writes on one server where {} is fair.",
        counted(regions.len() as u64, "region"),
        uneven.len(),
        percent(uneven.iter().copied().fold(0.0, f64::max)),
        percent(1.0 / servers as f64),
    );
    let fix = "Split so that the regions are equally busy, as `regionsim advise` does; or `move` the \
               busy ones apart once the table is created.";
    Ok(Some(Finding::note("lucky-placement", message, fix.into())))
}
