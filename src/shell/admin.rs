//! The commands that ask something of the master, and the passing of time.

use super::call::{Blame, Call, Result};
use super::session::Session;
use crate::base::text::counted;
use crate::base::units::{DAY, HOUR, Micros, SECOND, format_duration, parse_duration};
use crate::base::{Fault, limits};
use crate::cluster::rows::RowStore;
use crate::cluster::{Admin, Counts};
use crate::report::terminal::clock;
use crate::statement::admin;

impl<R: RowStore + 'static> Session<R> {
    pub fn administer(&mut self, call: &mut Call) -> Result {
        let mut request = admin(call.statement)?;
        if let Admin::Flush(target)
        | Admin::Compact(target)
        | Admin::MajorCompact(target)
        | Admin::Split { target, .. } = &mut request
        {
            *target = target.strip_prefix(b"default:").unwrap_or(target).into();
            if self.cluster.find_table(target).is_some() {
                self.enabled_table(call)?;
            }
        }
        let (was_balancing, was_normalizing) =
            (self.cluster.balancer_enabled, self.cluster.normalizer_enabled);
        match (&request, self.cluster.administer(&request)?) {
            (Admin::Balance, None) => call.print("Balancer ran"),
            (Admin::Balance, Some(reason)) => {
                call.print(&format!("Balancer did not run: {reason}"))
            }
            (Admin::Normalize, refusal) => call.print(&refusal.is_none().to_string()),
            (Admin::BalanceSwitch(_), _) => {
                call.print(&format!("Previous balancer state : {was_balancing}"));
            }
            (Admin::NormalizerSwitch(_), _) => call.print(&was_normalizing.to_string()),
            (_, Some(reason)) => return Err(self.refused(reason).into()),
            (_, None) => {}
        }
        Ok(())
    }

    fn refused(&self, reason: String) -> Fault {
        let wait = format_duration(self.cluster.spec.config.discharger_interval);
        let hint = if reason.contains("references") {
            format!("after a split or a merge, let the old files be archived: advance '{wait}'")
        } else if reason.contains("split point") {
            "load more rows, or name the key: split 't', 'key'".into()
        } else {
            "`regions` and `describe` show a table, and `status 'simple'` the servers".into()
        };
        Fault::new(reason, hint)
    }

    /// The commands that print one fact.
    pub fn answer(&self, call: &mut Call) -> Result {
        call.print(&match call.command() {
            "balancer_enabled" => self.cluster.balancer_enabled.to_string(),
            "normalizer_enabled" => self.cluster.normalizer_enabled.to_string(),
            "whoami" => "hbase (auth:SIMPLE)".into(),
            _ => format!("2.6, as simulated by regionsim {}", env!("CARGO_PKG_VERSION")),
        });
        Ok(())
    }

    pub fn advance(&mut self, call: &mut Call) -> Result {
        let value = &call.arguments()[0];
        let text = value.text()?;
        let time = match text.parse::<u32>() {
            Ok(seconds) => Micros::from(seconds) * SECOND,
            Err(_) => parse_duration(&text).blame(value)?,
        };
        let (start, end) = (self.cluster.clock.now, self.time_after(time).blame(value)?);
        while self.cluster.clock.now < end && !call.console.is_interrupted() {
            self.cluster.run_until(end.min(self.cluster.clock.now + HOUR));
            call.console.progress((self.cluster.clock.now - start) as f64 / time as f64);
        }
        self.explain_events(call);
        let now = clock(self.cluster.clock.now);
        call.print(&format!("The time is {now}{}.", happenings(&self.cluster.log.counts)));
        Ok(())
    }

    pub fn time_after(&self, time: Micros) -> Result<Micros, Fault> {
        let end = self.cluster.clock.now.saturating_add(time);
        limits::DAYS.check((end / DAY) as u64).and(Ok(end))
    }
}

/// `, after 3 flushes, 1 split`, or nothing.
pub(super) fn happenings(counts: &Counts) -> String {
    let all = [
        (counts.flushes(), "flush"),
        (counts.compactions, "compaction"),
        (counts.splits, "split"),
        (counts.merges, "merge"),
        (counts.moves, "move"),
    ];
    let some: Vec<_> = all.iter().filter(|it| it.0 > 0).map(|it| counted(it.0, it.1)).collect();
    if some.is_empty() { String::new() } else { format!(", after {}", some.join(", ")) }
}
