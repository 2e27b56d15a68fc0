//! When each write falls due.

use std::f64::consts::TAU;
use std::sync::Arc;

use crate::base::units::{Micros, SECOND, seconds};

/// A ramp is this many steps of steady rate, and so is each period of a wave.
const STEPS: i64 = 96;

/// A stretch of time with its own rate, in writes a second.
#[derive(Clone, Debug)]
pub struct Phase {
    pub duration: Micros,
    pub rate: f64,
    /// The rate at the end: a ramp where it differs from `rate`.
    pub to: f64,
    /// The rate swings by this share of itself, lowest when a period starts and highest halfway.
    pub wave: f64,
    pub period: Micros,
}

impl Phase {
    /// How many steps of steady rate stand for this phase.
    pub fn steps(&self) -> i64 {
        let for_ramp = if self.to == self.rate { 1 } else { STEPS };
        let for_wave =
            if self.wave == 0.0 { 1 } else { self.duration.saturating_mul(STEPS) / self.period };
        for_ramp.max(for_wave).min(self.duration)
    }

    fn rate_at(&self, time: f64) -> f64 {
        let level = self.rate + (self.to - self.rate) * time / self.duration as f64;
        level * (1.0 - self.wave * libm::cos(TAU * time / self.period as f64))
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    start: Micros,
    writes_before: f64,
    rate: f64,
}

/// Maps the index of a write to its time since the start, and back.
#[derive(Clone, Debug)]
pub enum Schedule {
    /// Writes a second.
    Steady(f64),
    /// Steps that start over every `lap`, which holds `writes`.
    Phased { steps: Arc<[Step]>, lap: Micros, writes: f64 },
    /// A file's own times, which start over every `lap`.
    Timed { times: Arc<[Micros]>, lap: Micros },
}

impl Schedule {
    /// The phases in turn, again and again. At least one must have a rate above 0.
    pub fn phased(phases: &[Phase]) -> Self {
        let (mut steps, mut lap, mut writes) = (Vec::new(), 0, 0.0);
        for phase in phases {
            let count = phase.steps();
            let edge =
                |step| (i128::from(phase.duration) * i128::from(step) / i128::from(count)) as i64;
            for (from, to) in (0..count).map(|step| (edge(step), edge(step + 1))) {
                let rate = phase.rate_at((from + to) as f64 / 2.0);
                steps.push(Step { start: lap + from, writes_before: writes, rate });
                writes += rate * seconds(to - from);
            }
            lap += phase.duration;
        }
        Self::Phased { steps: steps.into(), lap, writes }
    }

    /// Rows at the given times, which start at 0 and never fall; there must be at least one.
    pub fn timed(times: Vec<Micros>) -> Self {
        let last = times[times.len() - 1];
        let mean_gap = last / (times.len() as Micros - 1).max(1);
        Self::Timed { times: times.into(), lap: last + mean_gap.max(1) }
    }

    #[inline]
    pub fn due(&self, index: u64) -> Micros {
        match self {
            Self::Steady(rate) => (index as f64 * SECOND as f64 / rate) as Micros,
            Self::Phased { steps, lap, writes } => {
                let laps = (index as f64 / writes).floor();
                let within = (index as f64 - laps * writes).max(0.0);
                let step = &steps[steps.partition_point(|step| step.writes_before <= within) - 1];
                let into = (within - step.writes_before) * SECOND as f64 / step.rate.max(1e-9);
                (laps * *lap as f64 + (step.start as f64 + into).min(*lap as f64)) as Micros
            }
            Self::Timed { times, lap } => {
                let rows = times.len() as u64;
                lap.saturating_mul((index / rows) as i64)
                    .saturating_add(times[(index % rows) as usize])
            }
        }
    }

    /// How many writes fall due before `time`.
    pub fn due_before(&self, time: Micros) -> u64 {
        let writes = match self {
            Self::Steady(rate) => time as f64 * rate / SECOND as f64,
            Self::Phased { steps, lap, writes } => {
                let within = time % lap;
                let step = &steps[steps.partition_point(|step| step.start <= within) - 1];
                (time / lap) as f64 * writes
                    + step.writes_before
                    + step.rate * seconds(within - step.start)
            }
            Self::Timed { times, lap } => {
                let within = times.partition_point(|&due| due < time % lap);
                (time / lap) as f64 * times.len() as f64 + within as f64
            }
        };
        // A sum of steps that should be whole may come out a hair over.
        (writes - 1e-6).ceil() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::units::{DAY, HOUR};

    fn phase(duration: Micros, rate: f64, to: f64, wave: f64) -> Phase {
        Phase { duration, rate, to, wave, period: DAY }
    }

    #[test]
    fn a_ramp_holds_the_area_under_it() {
        let schedule = Schedule::phased(&[phase(96 * SECOND, 0.0, 200.0, 0.0)]);
        assert_eq!(schedule.due_before(48 * SECOND), 2_400);
        assert_eq!(schedule.due_before(96 * SECOND), 9_600);
    }

    #[test]
    fn a_wave_keeps_its_mean_and_peaks_at_noon() {
        let schedule = Schedule::phased(&[phase(DAY, 100.0, 100.0, 0.5)]);
        assert_eq!(schedule.due_before(DAY), 8_640_000);
        let at_noon = schedule.due_before(12 * HOUR + SECOND) - schedule.due_before(12 * HOUR);
        assert!((149..=151).contains(&at_noon), "{at_noon}");
    }

    #[test]
    fn phases_repeat_and_skip_silence() {
        let schedule =
            Schedule::phased(&[phase(SECOND, 0.0, 0.0, 0.0), phase(SECOND, 2.0, 2.0, 0.0)]);
        assert_eq!([0, 1, 2].map(|index| schedule.due(index)), [1_000_000, 1_500_000, 3_000_000]);
    }

    #[test]
    fn a_file_starts_over_one_gap_after_its_end() {
        let schedule = Schedule::timed(vec![0, 5, 20]);
        assert_eq!([2, 3, 4].map(|index| schedule.due(index)), [20, 30, 35]);
        assert_eq!(schedule.due_before(35), 4);
    }
}
