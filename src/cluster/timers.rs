//! Tasks in the order of their times.
//!
//! Every region has a timer about an hour ahead, and one heap of them all would not fit in the
//! cache. So they wait unsorted in slots of some seconds, and a slot is sorted when its turn comes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::clock::Task;
use crate::base::units::{Micros, SECOND};

const SLOT: Micros = 30 * SECOND;

type Timer = (Micros, Task);

#[derive(Default)]
pub(super) struct Timers {
    /// The slot whose turn it is, its first timer last. It is empty only if `later` is.
    sorted: Vec<Timer>,
    slot: i64,
    /// Those for that slot or before it that came after the sorting.
    latecomers: BinaryHeap<Reverse<Timer>>,
    later: BTreeMap<i64, Vec<Timer>>,
}

impl Timers {
    pub fn push(&mut self, time: Micros, task: Task) {
        match time / SLOT {
            slot if slot <= self.slot => self.latecomers.push(Reverse((time, task))),
            slot => self.later.entry(slot).or_default().push((time, task)),
        }
        self.turn();
    }

    #[inline]
    pub fn next_time(&self) -> Micros {
        let firsts = [self.sorted.last(), self.latecomers.peek().map(|it| &it.0)];
        firsts.into_iter().flatten().fold(Micros::MAX, |least, timer| least.min(timer.0))
    }

    pub fn pop(&mut self) -> Option<Timer> {
        let late = self.latecomers.peek().map(|it| it.0);
        let Some(timer) = self.sorted.pop_if(|own| late.is_none_or(|late| *own < late)) else {
            return self.latecomers.pop().map(|it| it.0);
        };
        self.turn();
        Some(timer)
    }

    /// Most of the next timers, the first last.
    pub fn upcoming(&self) -> &[Timer] {
        &self.sorted
    }

    fn turn(&mut self) {
        if self.sorted.is_empty()
            && let Some(next) = self.later.pop_first()
        {
            (self.slot, self.sorted) = next;
            self.sorted.sort_unstable_by_key(|&timer| Reverse(timer));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{below, draw};

    #[test]
    fn timers_ring_as_from_one_heap() {
        let (mut timers, mut heap, mut now) = (Timers::default(), BinaryHeap::new(), 0);
        for step in 0..20_000 {
            if below(draw(1, step), 100) < 52 {
                let time = now + below(draw(2, step), 200) as Micros * SECOND;
                timers.push(time, Task::CheckAge(step as u32 % 7));
                heap.push(Reverse((time, Task::CheckAge(step as u32 % 7))));
            } else {
                let expected = heap.pop().map(|it| it.0);
                assert_eq!(timers.next_time(), expected.map_or(Micros::MAX, |it| it.0));
                assert_eq!(timers.pop(), expected);
                now = expected.map_or(now, |it| it.0);
            }
        }
    }
}
