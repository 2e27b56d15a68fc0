//! `[[event]]`: admin statements at set times.

use super::node::{Node, Result};
use crate::base::limits;
use crate::base::units::format_duration;
use crate::cluster::Admin;
use crate::sim::ScheduledEvent;
use crate::statement::{Variables, admin};
use crate::workload::Workload;

pub(super) fn read_events(
    root: &Node,
    servers: usize,
    workload: &Workload,
    notes: &mut Vec<String>,
) -> Result<Vec<ScheduledEvent>> {
    let (mut events, mut occurrences, mut servers) = (Vec::new(), 0, servers as u64);
    for table in root.list("event") {
        let every = table.read("every", Node::duration)?;
        let at = match (table.get("at"), every) {
            (None, Some(every)) => every,
            _ => table.require("at", "\"1h\"")?.delay()?,
        };
        let action = table.require("do", "\"add_servers 2\"")?;
        let requests: Vec<Admin> =
            action.with(|text| Variables::default().parse(text)?.iter().map(admin).collect())?;
        if requests.is_empty() {
            return Err(action.unsuitable("a statement, such as \"add_servers 2\""));
        }
        if at > workload.span() {
            let [at, span] = [at, workload.span()].map(format_duration);
            notes.push(format!(
                "The event `{}` is due at {at}, but the workload ends at {span}.",
                action.text()
            ));
        }
        let times = 1 + every.map_or(0, |every| (workload.span() - at).max(0) / every) as u64;
        let place = action.place();
        for admin in requests {
            occurrences =
                table.get("every").unwrap_or(action).within(limits::EVENTS, occurrences + times)?;
            if let Admin::AddServers(count) = admin {
                servers = action.within(limits::SERVERS, servers + count as u64 * times)?;
            }
            events.push(ScheduledEvent { at, every, admin, place: place.clone() });
        }
    }
    Ok(events)
}
