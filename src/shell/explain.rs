//! `explain`: the cluster's own events, told step by step.

use super::call::{Call, Result};
use super::session::Session;
use crate::base::text::{counted, grouped};
use crate::cluster::rows::RowStore;
use crate::cluster::{EventKind, region_label};
use crate::report::terminal::clock;
use crate::report::terminal::layout::{CYAN, DIM, paint, paragraph};

/// A line that is the simulator's, not HBase's.
pub(super) fn narrate(call: &mut Call, label: &str, text: &str) {
    call.console.write(&paragraph(&paint(DIM, &format!("  # {label}")), text, CYAN));
}

impl<R: RowStore + 'static> Session<R> {
    pub fn explain(&mut self, call: &mut Call) -> Result {
        self.client.explains = match call.arguments().first() {
            None => true,
            Some(switch) => match switch.text()?.as_str() {
                "on" | "true" => true,
                "off" | "false" => false,
                _ => {
                    return Err(switch
                        .fault("this is neither on nor off", "write: explain on")
                        .into());
                }
            },
        };
        Ok(())
    }

    /// Tells what has happened since it was last called, if that is switched on.
    pub fn explain_events(&mut self, call: &mut Call) {
        let first = std::mem::replace(&mut self.told, self.cluster.log.events.len());
        let omitted = std::mem::take(&mut self.cluster.log.omitted);
        if !self.client.explains {
            return;
        }
        let events = self.cluster.log.events[first..].iter();
        for event in events.filter(|it| !matches!(it.kind, EventKind::Noted(_))) {
            let time = format!("{}  ", clock(event.at));
            narrate(call, &time, &self.cluster.narrate(&event.kind));
            for step in self.steps_of(&event.kind) {
                narrate(call, &" ".repeat(time.len()), &step);
            }
        }
        if omitted > 0 {
            let omitted = grouped(omitted);
            narrate(
                call,
                "",
                &format!("{omitted} later flushes, compactions and the like are left out"),
            );
        }
    }

    fn steps_of(&self, event: &EventKind) -> Vec<String> {
        let &EventKind::Split { parent, daughters, references, links, .. } = event else {
            return Vec::new();
        };
        let (parent, many) = (region_label(parent), |count, noun| counted(count as u64, noun));
        let pointers = [
            (references > 0)
                .then(|| format!("{} (half a file each)", many(references, "reference"))),
            (links > 0).then(|| format!("{} (a whole file each)", many(links, "link"))),
        ];
        let files = match pointers.into_iter().flatten().collect::<Vec<_>>().join(" and ") {
            none if none.is_empty() => format!("{parent} has no files to hand on"),
            some => {
                format!("no data is copied: the daughters read {parent}'s files through {some}")
            }
        };
        let [lower, upper] =
            daughters.map(|it| format!("{} {}", region_label(it), self.cluster.regions[it].range));
        vec![files, format!("hbase:meta marks {parent} as split, and gains {lower} and {upper}")]
    }
}
