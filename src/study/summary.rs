//! One run's outcome as the figures that are reported.

use super::heat::{Judgement, mean_over};
use super::{CountsResult, DesignResult, RegionResult, Run, ServerResult, StepResult};
use crate::base::shares::apportion;
use crate::base::units::seconds;
use crate::cluster::{ServerState, server_name};
use crate::key::to_string_binary;
use crate::sim::{Design, Outcome};

impl Run {
    /// The verdict and the figures of its writes, without findings.
    pub fn summary(&self) -> DesignResult {
        let outcome = &self.outcome;
        summarise(&self.design, outcome, &Judgement::of(&outcome.bursts, outcome.sent()))
    }
}

pub(super) fn summarise(design: &Design, outcome: &Outcome, judgement: &Judgement) -> DesignResult {
    let is_timed = design.cluster.capacity.is_some();
    let (timeline, counts) = (timeline(outcome, is_timed), &outcome.counts);
    DesignResult {
        name: design.name.clone(),
        key: design.tables[0].key.template.text().to_owned(),
        mode: outcome.mode,
        samples: outcome.samples,
        verdict: judgement.verdict(),
        rank: 1,
        hot_share: rounded(judgement.heat.mean),
        peak_hot_share: timeline.iter().map(|step| step.hot_share).fold(0.0, f64::max),
        effective_servers: rounded(1.0 / judgement.heat.mean),
        ideal_servers: rounded(1.0 / judgement.heat.by_chance),
        spread: judgement.spread.map(rounded),
        writes: outcome.writes,
        rows: outcome.rows,
        cells_lost: outcome.cells_lost,
        flush_bytes: counts.flush_bytes,
        bytes: outcome.regions.iter().map(|region| region.bytes).sum(),
        elapsed_s: seconds(outcome.elapsed),
        backlog: is_timed.then_some(outcome.backlog),
        failed: is_timed.then_some(outcome.failed),
        max_writes_per_s: is_timed.then(|| sustainable_rate(outcome).round()),
        latency_ms: outcome.latency,
        counts: CountsResult {
            flushes: counts.flushes(),
            compactions: counts.compactions,
            splits: counts.splits,
            merges: counts.merges,
            moves: counts.moves,
            blocked: counts.blocked,
        },
        regions: regions(design, outcome),
        servers: servers(outcome),
        timeline,
        reads: Vec::new(),
        findings: Vec::new(),
        expectations: Vec::new(),
        seeds: None,
    }
}

/// Six decimals are more than any figure here can claim.
pub(super) fn rounded(figure: f64) -> f64 {
    (figure * 1e6).round() / 1e6
}

/// What the busiest server allows after the first tenth; or, where memstores were too full to
/// keep up with that, what got through while writes were waiting.
fn sustainable_rate(outcome: &Outcome) -> f64 {
    let sent = outcome.sent();
    let pace = mean_over(&outcome.bursts, sent / 10..sent, |burst| {
        1.0 / burst.rate_limit.unwrap_or(f64::MAX)
    });
    let steps = outcome.steps[outcome.steps.len() / 10..].windows(2);
    let lagging: Vec<_> =
        steps.clone().filter(|pair| pair.iter().all(|step| step.backlog > 0)).collect();
    if outcome.counts.blocked == 0 || 2 * lagging.len() <= steps.len() {
        return 1.0 / pace;
    }
    let writes: u64 = lagging.iter().map(|pair| pair[1].position - pair[0].position).sum();
    let time = lagging.iter().map(|pair| pair[1].at - pair[0].at).sum();
    (writes as f64 / seconds(time)).min(1.0 / pace)
}

fn regions(design: &Design, outcome: &Outcome) -> Vec<RegionResult> {
    let regions = outcome.regions.iter().map(|region| {
        let life = &outcome.history[region.id];
        RegionResult {
            table: design.tables[life.table].descriptor.name.clone(),
            start: to_string_binary(&life.range.start),
            end: to_string_binary(&life.range.end),
            server: server_name(region.server),
            writes: region.writes,
            reads: 0,
            rows: region.rows,
            bytes: region.bytes,
        }
    });
    regions.collect()
}

fn servers(outcome: &Outcome) -> Vec<ServerResult> {
    let served = &outcome.steps[outcome.steps.len() - 1].server_writes;
    let writes = apportion(outcome.regions.iter().map(|region| region.writes).sum(), served);
    let servers =
        outcome.servers.iter().zip(writes).enumerate().map(|(id, (&state, writes))| ServerResult {
            name: server_name(id),
            live: state == ServerState::Live,
            regions: 0,
            writes,
            reads: 0,
        });
    let mut servers: Vec<ServerResult> = servers.collect();
    outcome.regions.iter().for_each(|region| servers[region.server].regions += 1);
    servers
}

fn timeline(outcome: &Outcome, is_timed: bool) -> Vec<StepResult> {
    let (mut position, mut failed) = (0, 0);
    let steps = outcome.steps.iter().map(|step| {
        let sent = position..step.position;
        let writes = (step.position - position) - (step.failed - failed);
        (position, failed) = (step.position, step.failed);
        StepResult {
            t_s: seconds(step.at),
            hot_share: if sent.is_empty() {
                0.0
            } else {
                rounded(mean_over(&outcome.bursts, sent, |it| it.heat))
            },
            regions: step.regions.len(),
            writes,
            bytes: step.regions.iter().map(|region| region.bytes).sum(),
            backlog: is_timed.then_some(step.backlog),
            latency_ms: step.latency,
        }
    });
    steps.collect()
}
