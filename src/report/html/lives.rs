//! Each region's size and rate through its life, for playback.

use serde::Serialize;

use crate::base::units::{Micros, seconds, significant};
use crate::cluster::{EventKind, SplitCause};
use crate::sim::{Outcome, RegionAtStep, Step};

/// A life is cut at every frame that falls inside it. Few digits keep the page small.
#[derive(Serialize)]
pub struct Life {
    /// Of store files and memstore: at its start, at each cut and at its end.
    pub sizes: Vec<f64>,
    /// Writes a second from each of those times to the next.
    pub rates: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Point {
    at: Micros,
    size: f64,
    writes: f64,
}

/// By region.
pub fn lives(outcome: &Outcome, frames: &[&Step]) -> Vec<Life> {
    let history = &outcome.history;
    let end = |id: usize| history[id].gone_at.unwrap_or(outcome.elapsed);
    let mut cuts = vec![Vec::new(); history.len()];
    for step in frames {
        for region in &step.regions {
            let id = region.id as usize;
            if history[id].created_at < step.at && step.at < end(id) {
                cuts[id].push(Point { at: step.at, size: size(region), writes: region.writes });
            }
        }
    }
    let mut last_sizes = last_sizes(outcome);
    let lives = history.iter().zip(cuts).enumerate().map(|(id, (region, cuts))| {
        let inherited: f64 = region.parents.iter().filter_map(|&parent| last_sizes[parent]).sum();
        let first = if region.parents.len() == 1 { inherited / 2.0 } else { inherited };
        let last = *last_sizes[id].get_or_insert(first);
        let born = Point { at: region.created_at, size: first, writes: 0.0 };
        let gone = Point { at: end(id), size: last, writes: region.writes };
        let points: Vec<Point> = [born].into_iter().chain(cuts).chain([gone]).collect();
        let rate = |[a, b]: &[Point; 2]| (b.writes - a.writes) / seconds((b.at - a.at).max(1));
        Life {
            sizes: points.iter().map(|point| significant(point.size, 3)).collect(),
            rates: points.array_windows().map(|pair| significant(rate(pair), 2)).collect(),
        }
    });
    lives.collect()
}

fn size(region: &RegionAtStep) -> f64 {
    region.bytes as f64 + f64::from(region.memstore)
}

/// The last that is known of each region's size.
fn last_sizes(outcome: &Outcome) -> Vec<Option<f64>> {
    let mut sizes = vec![None; outcome.history.len()];
    for region in outcome.steps.iter().flat_map(|step| &step.regions) {
        sizes[region.id as usize] = Some(size(region));
    }
    for event in &outcome.events {
        if let EventKind::Split { parent, cause: SplitCause::Size { size, .. }, .. } = event.kind {
            sizes[parent] = Some(size as f64);
        }
    }
    sizes
}
