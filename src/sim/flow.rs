//! Moves a sampled stream on from one event to the next.

use super::driver::Driver;
use crate::base::Diagnostic;
use crate::base::units::Micros;
use crate::cluster::rows::Sampled;

/// The latency of writes that lag is recorded at this many points between two events.
const LAG_POINTS: u64 = 16;
/// That of the others, from this many of the probe's writes for each stretch.
const WAIT_POINTS: usize = 4_096;

impl Driver<'_, Sampled> {
    /// When the write `index` will be sent if nothing is refused before it.
    #[inline]
    pub fn time_of(&self, index: u64) -> Micros {
        let due = self.plan.workload.schedule.due(index);
        self.writer.send_time(due, index - self.cluster.clock.position) as Micros
    }

    /// How many writes will have been sent before `time` if none is refused.
    #[inline]
    pub fn position_at(&self, time: Micros) -> u64 {
        let position = self.cluster.clock.position;
        let due = self.plan.workload.schedule.due_before(time).max(position);
        if !self.is_timed() {
            return due;
        }
        let paced = ((time as f64 - self.writer.free_at) / self.writer.pace).ceil() as u64;
        due.min(position.saturating_add(paced))
    }

    /// Runs until the write `last` is next, or the run's time is up.
    pub fn flow_to(&mut self, last: u64) -> Result<(), Diagnostic> {
        let (mut refused_at, mut prompt_writes) = (u64::MAX, 0);
        while self.cluster.clock.position < last && self.cluster.clock.now < self.end {
            let position = self.cluster.clock.position;
            let mut target = last.min(self.cluster.next_fill()).max(position);
            if self.is_timed() {
                // A region is found closed by the next write that goes to it.
                let refused = self.cluster.refused_flow();
                refused_at = refused.map_or(u64::MAX, |(share, _)| {
                    refused_at.min(position.saturating_add((1.0 / share - 1.0) as u64))
                });
                if refused_at <= position {
                    self.wait_for_regions(last)?;
                    refused_at = u64::MAX;
                    continue;
                }
                target = self.end_of_lag(target.min(refused_at));
            }
            let (mut time, stop) = (self.time_of(target), self.next_stop());
            if stop < time {
                (time, target) = (stop, self.position_at(stop).min(target));
            }
            if self.is_timed() {
                prompt_writes += self.send_to(target);
                if time >= self.recorder.next_step() {
                    self.record_waits(std::mem::take(&mut prompt_writes));
                }
            }
            self.advance(time, target)?;
        }
        self.record_waits(prompt_writes);
        Ok(())
    }

    /// Retries a burst; if the client gives up, the burst's writes to those regions fail.
    fn wait_for_regions(&mut self, last: u64) -> Result<(), Diagnostic> {
        let is_taken = self.retry(|cluster, is_retry| {
            if is_retry {
                cluster.relocate_all();
            }
            cluster.refused_flow().map(|(_, refusal)| refusal)
        })?;
        if !is_taken && self.cluster.clock.now < self.end {
            let position = self.cluster.clock.position;
            let due = self.plan.workload.schedule.due_before(self.cluster.clock.now);
            let target = last.min(position + self.burst_size()).min(due.max(position + 1));
            self.send_to(target);
            self.recorder.failed += self.cluster.flow_past_refusals(target).round() as u64;
        }
        Ok(())
    }

    fn lag(&self, index: u64) -> Micros {
        self.time_of(index) - self.plan.workload.schedule.due(index)
    }

    /// The write at which a lagging writer catches up, if that is before `target`.
    fn end_of_lag(&self, target: u64) -> u64 {
        let (mut lagging, mut prompt) = (self.cluster.clock.position, target);
        if self.lag(lagging) == 0 || self.lag(prompt) > 0 {
            return target;
        }
        while prompt - lagging > 1 {
            let middle = lagging.midpoint(prompt);
            *(if self.lag(middle) > 0 { &mut lagging } else { &mut prompt }) = middle;
        }
        prompt
    }

    /// Moves the writer on to `target`. Records the latency of writes that lag, or else returns
    /// how many did not.
    fn send_to(&mut self, target: u64) -> u64 {
        let (position, schedule) = (self.cluster.clock.position, &self.plan.workload.schedule);
        let (writes, is_prompt) =
            (target - position, self.lag(position).max(self.lag(target)) == 0);
        let points = if is_prompt { 0 } else { LAG_POINTS.min(writes) };
        for point in 0..points {
            let (from, to) = (writes * point / points, writes * (point + 1) / points);
            let index = position + from.midpoint(to);
            let wait = self.writer.waits[index as usize % self.writer.waits.len()];
            self.recorder.record_latency(self.lag(index) as f64 + wait, to - from);
        }
        self.writer.free_at = self.writer.send_time(schedule.due(target), writes);
        if is_prompt { writes } else { 0 }
    }

    /// Gives writes that did not lag the waits that the probe found in its servers' queues.
    fn record_waits(&mut self, writes: u64) {
        let waits = &self.writer.waits;
        let points = WAIT_POINTS.min(waits.len()).min(writes as usize);
        for point in 0..points {
            let edge = |point: usize| (u128::from(writes) * point as u128 / points as u128) as u64;
            self.recorder
                .record_latency(waits[point * waits.len() / points], edge(point + 1) - edge(point));
        }
    }
}
