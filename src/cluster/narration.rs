//! Events in words.

use super::balancer::Trigger;
use super::rows::RowStore;
use super::{
    Cluster, CompactionCause, EventKind, FlushCause, MoveCause, RegionId, SplitCause, server_name,
};
use crate::base::text::counted;
use crate::base::units::{format_duration, format_size};
use crate::key::to_string_binary;

/// Regions are named from `r1`, in the order in which they were made.
pub fn region_label(region: RegionId) -> String {
    format!("r{}", region + 1)
}

impl<R: RowStore> Cluster<R> {
    /// One sentence: what happened, and the reason.
    pub fn narrate(&self, event: &EventKind) -> String {
        let (region, server) = event.subject();
        let name = region.map(region_label).unwrap_or_default();
        let host = server.map(server_name).unwrap_or_default();
        let many = |count: usize, noun| counted(count as u64, noun);
        match *event {
            EventKind::Flushed { cause, heap, length, .. } => format!(
                "{name} on {host} flushes {} of memstore to a file of {}: {}",
                format_size(heap),
                format_size(length),
                cause.reason()
            ),
            EventKind::Compacted { cause, files, length, .. } => format!(
                "{name} on {host} compacts {} into one of {}: {}",
                many(files, "file"),
                format_size(length),
                cause.reason()
            ),
            EventKind::Expired { files, length, .. } => format!(
                "{name} on {host} drops {} of {}: every cell has outlived the TTL",
                many(files, "file"),
                format_size(length)
            ),
            EventKind::Blocked { heap, .. } => format!(
                "{name} on {host} refuses writes with RegionTooBusyException: its memstore holds {}",
                format_size(heap)
            ),
            EventKind::Splitting { .. } => format!("{name} on {host} is marked SPLITTING"),
            EventKind::Closed { .. } => format!("{name} closes on {host} and serves nothing"),
            EventKind::Opened { .. } => format!("{name} opens on {host}"),
            EventKind::Split { daughters, cause, .. } => {
                let point = to_string_binary(&self.regions[daughters[1]].range.start);
                let [lower, upper] = daughters.map(region_label);
                format!(
                    "{name} on {host} splits into {lower} and {upper} at '{point}': {}",
                    cause.reason()
                )
            }
            EventKind::Merged { region, by_normalizer, .. } => {
                let parents: Vec<_> =
                    self.regions[region].parents.iter().map(|&it| region_label(it)).collect();
                let reason = if by_normalizer { "the normalizer found them small" } else { ASKED };
                format!("{} merge into {name} on {host}: {reason}", parents.join(" and "))
            }
            EventKind::Moved { from, cause, .. } => {
                format!("{name} moves from {} to {host}: {}", server_name(from), cause.reason())
            }
            EventKind::Balanced { trigger, moves } => {
                format!("the balancer plans {}: {}", many(moves, "move"), trigger_reason(trigger))
            }
            EventKind::ServerAdded { .. } => format!("{host} joins the cluster, with no regions"),
            EventKind::ServerDrained { regions, .. } => {
                format!("{host} is drained of its {}", many(regions, "region"))
            }
            EventKind::ServerCrashed { regions, outage: 0, .. } => {
                format!("{host} crashes with {}", many(regions, "region"))
            }
            EventKind::ServerCrashed { regions, outage, .. } => format!(
                "{host} crashes with {}: detection and log replay take {}",
                many(regions, "region"),
                format_duration(outage)
            ),
            EventKind::Noted(ref text) => text.clone(),
        }
    }
}

const ASKED: &str = "an administrator asked";

impl FlushCause {
    fn reason(self) -> &'static str {
        match self {
            Self::Size => "it passed the flush size",
            Self::Age => "its oldest edit passed the flush interval",
            Self::Memory => "the server's memstores passed their share of the heap",
            Self::Close => "the region is closing",
            Self::Admin => ASKED,
            Self::Replay => "its edits were replayed from the log",
        }
    }
}

impl CompactionCause {
    fn reason(self) -> &'static str {
        match self {
            Self::Minor => "enough files of a like size",
            Self::References => "it still read its parent's files",
            Self::Major => "a major compaction",
        }
    }
}

impl SplitCause {
    fn reason(self) -> String {
        match self {
            Self::Size { size, limit } => format!(
                "its files passed the {} limit by {}, and the middle block of the largest starts there",
                format_size(limit),
                format_size(size - limit)
            ),
            Self::Admin => ASKED.into(),
            Self::Normalizer => "the normalizer found it over twice the mean size".into(),
        }
    }
}

impl MoveCause {
    fn reason(self) -> &'static str {
        match self {
            Self::Balancer => "the balancer's plan",
            Self::Admin => ASKED,
            Self::Drain => "its server is being drained",
            Self::Crash => "its server crashed",
        }
    }
}

fn trigger_reason(trigger: Trigger) -> String {
    match trigger {
        Trigger::Idle => "one server has no region while another has several".into(),
        Trigger::Sloppy => "a server's region count is too far from the mean".into(),
        Trigger::Cost(cost) => format!("the weighted imbalance has reached {cost:.3}"),
    }
}
