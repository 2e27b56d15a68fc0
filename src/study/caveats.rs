//! What a reader should know about a run before trusting its figures.

use super::Run;
use crate::base::text::counted;
use crate::base::units::{format_duration, format_size};
use crate::cluster::{EventKind, SplitCause};

/// Each kind once, for the first run that it concerns.
pub(super) fn caveats(runs: &[Run]) -> impl Iterator<Item = String> {
    [too_short, looped, outgrown, modelled]
        .into_iter()
        .filter_map(|caveat| runs.iter().find_map(caveat))
}

fn too_short(run: &Run) -> Option<String> {
    let period = run.design.cluster.config.balancer_period;
    (run.outcome.elapsed < period).then(|| {
        let period = format_duration(period);
        format!(
            "The run is shorter than one balancer period ({period}), so the balancer never ran."
        )
    })
}

fn looped(run: &Run) -> Option<String> {
    let file = run.plan.workload.file.as_ref()?;
    let laps = run.outcome.sent().saturating_sub(1) / file.lines.len() as u64;
    (laps > 0).then(|| {
        format!(
            "The run starts {} over {}, so its ids and times repeat, and a key made of them alone \
             overwrites itself. `seq()` and `now_ms()` go on.",
            file.name,
            counted(laps, "time")
        )
    })
}

/// Sizes that are scaled down for a lesson meet HBase's timers, which are not.
fn outgrown(run: &Run) -> Option<String> {
    let interval = run.design.cluster.config.discharger_interval;
    let late_splits = run.outcome.events.iter().filter_map(|event| match event.kind {
        EventKind::Split { parent, cause: SplitCause::Size { size, limit }, .. } => {
            let life = &run.outcome.history[parent];
            let was_waiting =
                !life.parents.is_empty() && event.at - life.created_at <= 2 * interval;
            (was_waiting && size / 2 > limit).then_some((size, limit))
        }
        _ => None,
    });
    let (size, limit) = late_splits.max()?;
    Some(format!(
        "Regions grew to {} though they split at {}: a daughter cannot split until its references \
         are archived, which HBase does every {}. A lower `rate` leaves time for that.",
        format_size(size),
        format_size(limit),
        format_duration(interval)
    ))
}

fn modelled(run: &Run) -> Option<String> {
    let note = "Rates, backlog and latency are modelled from `capacity`, not measured on HBase.";
    run.design.cluster.capacity.is_some().then(|| note.to_owned())
}
