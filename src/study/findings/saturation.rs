//! A backlog that grows under the rate that the scenario states.

use super::Evidence;
use super::wording::significant;
use crate::base::text::{counted, percent};
use crate::base::units::{MILLISECOND, MINUTE, Micros, format_duration, seconds};
use crate::cluster::Capacity;
use crate::key::KeyRange;
use crate::study::heat::mean_over;
use crate::study::{Finding, Verdict};

/// A backlog worth this long counts, however long the run; a split or a move leaves less.
const LONG_WAIT: Micros = 5 * MINUTE;

pub fn saturated(table: &Evidence) -> Option<Finding> {
    let capacity =
        table.design.cluster.capacity.as_ref().filter(|_| !table.plan.workload.backfill)?;
    growing_backlog(table, capacity).or_else(|| long_wait(table))
}

/// A backlog that came and went within one step of a long run.
fn long_wait(table: &Evidence) -> Option<Finding> {
    let steps = &table.outcome.steps;
    let wait = |at: usize| steps[at].latency.map_or(0, |it| it.p999 as Micros * MILLISECOND);
    let at = (0..steps.len()).max_by_key(|&at| wait(at)).filter(|&at| wait(at) > LONG_WAIT)?;
    let time = table.outcome.time_of_step(at);
    let message = format!(
        "Between {} and {}, writes wait up to {} before the writer catches up. This is modelled \
         from `capacity`.",
        format_duration(time.start),
        format_duration(time.end),
        format_duration(wait(at)),
    );
    let fix = format!(
        "End the run soon after, as with `--set workload.duration={}m`, to see the cause.",
        (time.end / MINUTE).max(1)
    );
    Some(
        Finding::problem("saturated", message, fix)
            .located(table.place(&KeyRange::default(), time)),
    )
}

/// How many servers the busiest step's writes and the reads would keep busy.
fn servers_needed(table: &Evidence, capacity: &Capacity) -> f64 {
    let (schedule, outcome) = (&table.plan.workload.schedule, table.outcome);
    let ends: Vec<Micros> =
        outcome.steps.iter().map(|it| it.at.min(table.plan.workload.span())).collect();
    let rates =
        [0].iter().chain(&ends).zip(&ends).filter(|(from, to)| from < to).map(|(&from, &to)| {
            (schedule.due_before(to) - schedule.due_before(from)) as f64 / seconds(to - from)
        });
    let reads = outcome.reads.by_server.iter().sum::<f64>() / seconds(outcome.elapsed);
    rates.fold(0.0, f64::max) * table.design.tables.len() as f64 / capacity.writes
        + reads / capacity.reads
}

fn growing_backlog(table: &Evidence, capacity: &Capacity) -> Option<Finding> {
    let (workload, steps) = (&table.plan.workload, &table.outcome.steps);
    // The step after the last write falls due shows less than the rate.
    let offering = steps.partition_point(|step| step.at <= workload.span());
    let (at, peak) = steps[..offering].iter().enumerate().max_by_key(|(_, step)| step.backlog)?;
    let calm = steps[..at].iter().rfind(|step| step.backlog <= peak.backlog / 200);
    let (since, position, backlog) = calm.map_or((0, 0, 0), |it| (it.at, it.position, it.backlog));
    let (time, growth) = (seconds(peak.at - since), (peak.backlog - backlog) as f64);
    let sustained = (peak.position - position) as f64 / time;
    let offered = sustained + growth / time;
    let is_lasting = peak.at - since >= workload.span() / 10 && sustained < 0.98 * offered;
    if growth == 0.0 || !(is_lasting || growth > offered * seconds(LONG_WAIT)) {
        return None;
    }
    let message = format!(
        "From {} to {}, {} writes a second are offered and about {} sustained. The backlog grows \
         to {} writes. These figures are modelled from `capacity`.",
        format_duration(since),
        format_duration(peak.at),
        significant(offered, 3),
        significant(sustained, if sustained < 0.9 * offered { 2 } else { 3 }),
        significant(peak.backlog as f64, 3),
    );
    let mean =
        |figure: fn(&_) -> f64| mean_over(&table.outcome.bursts, position..peak.position, figure);
    let (heat, servers) = (mean(|it| it.heat), mean(|it| it.live_servers as f64));
    let needed = servers_needed(table, capacity);
    let enough = counted((1.1 * needed).ceil() as u64, "server");
    let is_uneven = table.judgement.verdict() > Some(Verdict::Even) || heat * servers > 1.2;
    let fix = if needed > 0.95 * servers {
        let spread = if is_uneven { ", and spread the writes over them" } else { "" };
        format!("Lower the rate, or use at least {enough}{spread}.")
    } else if mean(|it| 1.0 / it.rate_limit.unwrap_or(f64::MAX)) * offered > 0.98 {
        match is_uneven {
            true => format!(
                "Spread the writes: the busiest server takes {} of them, and the writer waits for \
                 it. Evenly used, {enough} would do.",
                percent(heat),
            ),
            false => "Add servers, or lower the rate of the writes or the reads.".to_owned(),
        }
    } else if table.outcome.counts.blocked > 0 {
        "Flushes cannot keep up, so full memstores block the writer. Spread the writes over more \
         regions and servers, or write fewer bytes."
            .to_owned()
    } else {
        "The writer waits for regions that are closed by splits, moves or a crash. Pre-split the \
         table, and leave spare capacity to catch up with."
            .to_owned()
    };
    let place = table.place(&KeyRange::default(), since..peak.at);
    Some(Finding::problem("saturated", message, fix).located(place))
}
