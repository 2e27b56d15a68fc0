//! The cluster's time, and the work that waits for it.

use super::Cluster;
use super::rows::RowStore;
use crate::base::units::{MILLISECOND, Micros};

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub now: Micros,
    /// The wall time of instant 0, in milliseconds since 1970.
    pub start_ms: i64,
    /// How many writes of the stream have been sent. Sampled memstores fill by this, not by time.
    pub position: u64,
}

impl Clock {
    pub fn now_ms(&self) -> i64 {
        self.start_ms + self.now / MILLISECOND
    }
}

/// Tasks due at one instant run in this order, then by their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Task {
    FinishFlush(u32),
    FinishCompaction(u32),
    RetryFlush(u32),
    CheckAge(u32),
    Close(u32),
    Reopen(u32),
    Recover(u32),
    CheckCompactions,
    Normalize,
    Balance,
}

/// The first multiple of `period` after `time`: when a chore with that period next runs.
pub(super) fn next_tick(time: Micros, period: Micros) -> Micros {
    if period == 0 { time } else { (time / period + 1).saturating_mul(period) }
}

impl<R: RowStore> Cluster<R> {
    /// When the next piece of background work is due.
    #[inline]
    pub fn next_timer(&self) -> Micros {
        self.timers.next_time()
    }

    /// Does all the background work that is due by `time`.
    #[inline]
    pub fn run_until(&mut self, time: Micros) {
        while self.next_timer() <= time {
            self.ring();
        }
        self.clock.now = self.clock.now.max(time);
    }

    fn ring(&mut self) {
        let Some((at, task)) = self.timers.pop() else { return };
        self.clock.now = self.clock.now.max(at);
        // Nearly every timer of a long run is a region's, for a flush by age.
        if let [.., (_, Task::CheckAge(later)), _, (_, Task::CheckAge(next)), _] =
            *self.timers.upcoming()
        {
            self.prefetch_ahead(next as usize, later as usize);
        }
        self.perform(task);
        self.start_moves();
    }

    pub(super) fn at(&mut self, time: Micros, task: Task) {
        self.timers.push(time, task);
    }

    /// Work that takes no time is done before this returns.
    pub(super) fn after(&mut self, delay: Micros, task: Task) {
        match delay {
            0 => self.perform(task),
            _ => self.at(self.clock.now.saturating_add(delay), task),
        }
    }

    /// Sets a chore's timer for its next run.
    pub(super) fn repeat(&mut self, chore: Task) {
        let config = &self.spec.config;
        let period = match chore {
            Task::Balance => config.balancer_period,
            Task::Normalize => config.normalizer_period,
            _ => config.wake_frequency.saturating_mul(config.compaction_checker_multiplier as i64),
        };
        self.at(next_tick(self.clock.now, period), chore);
    }

    fn perform(&mut self, task: Task) {
        match task {
            Task::FinishFlush(region) => self.finish_flush(region as usize),
            Task::FinishCompaction(job) => self.finish_compaction(job),
            Task::RetryFlush(region) => self.retry_flush(region as usize),
            Task::CheckAge(region) => self.check_age(region as usize),
            Task::Close(procedure) => self.close(procedure),
            Task::Reopen(procedure) => self.reopen(procedure),
            Task::Recover(server) => self.recover(server as usize),
            Task::CheckCompactions => self.check_compactions(),
            Task::Normalize => _ = self.normalize(),
            Task::Balance => self.balance_on_schedule(),
        }
        if task >= Task::CheckCompactions {
            self.repeat(task);
        }
    }
}
