//! Where and when a table's writes fell, from a sample of their keys.
//!
//! Keys have no natural spacing, so the axis is made for the run. Half of its length is shared
//! equally among the regions that the table was created with, which keeps unwritten ones in sight;
//! the other half goes by distinct sampled keys, which makes a rising key a straight diagonal.

use std::ops::Range;

use super::Run;
use crate::base::Diagnostic;
use crate::base::random::{spread, stream_id};
use crate::base::units::{Micros, seconds};
use crate::cluster::TableId;
use crate::key::{KeyBatch, KeyRange};
use crate::sim::{Outcome, ReadPosition};
use crate::workload::KeyMaker;

/// A sample stops growing at about this many bytes of keys.
const MAX_SAMPLE_BYTES: u64 = 32 << 20;

/// Some of a table's writes.
#[derive(Clone, Debug, Default)]
pub struct KeySamples {
    pub keys: KeyBatch,
    /// When each was sent, in rising order.
    pub times: Vec<Micros>,
    /// How many writes each stands for.
    pub weight: f64,
}

impl KeySamples {
    /// Up to `count` of the writes that the run sent to `table`, evenly through the stream.
    pub fn of(run: &Run, table: TableId, count: u64) -> Result<Self, Diagnostic> {
        let (workload, spec) = (&run.plan.workload, &run.design.tables[table].key);
        let sent = run.outcome.sent();
        let choose = |count| spread(stream_id(run.plan.seed, "heatmap"), 0..sent, count);
        let mut maker = KeyMaker::new(workload);
        let longest = maker.rowkeys_at(spec, choose(64))?.longest();
        let indexes = choose(count.min(MAX_SAMPLE_BYTES / longest.max(1) as u64));
        let time = |&index: &u64| match run.design.cluster.capacity {
            None => workload.schedule.due(index),
            Some(_) => workload.schedule.due(index).max(sent_at(&run.outcome, index)),
        };
        Ok(Self {
            times: indexes.iter().map(time).collect(),
            weight: sent as f64 / indexes.len().max(1) as f64,
            keys: maker.rowkeys_at(spec, indexes)?,
        })
    }

    /// How many writes had been sent by the middle of each of the grid's columns.
    pub fn positions(&self, grid: &Grid) -> Vec<u64> {
        let position = |column| {
            let middle = (column as f64 + 0.5) / grid.columns as f64 * grid.elapsed as f64;
            (self.times.partition_point(|&at| at as f64 <= middle) as f64 * self.weight) as u64
        };
        (0..grid.columns).map(position).collect()
    }
}

/// When a write was sent, if those of its step went at an even pace.
fn sent_at(outcome: &Outcome, index: u64) -> Micros {
    let step = outcome.steps.partition_point(|step| step.position <= index);
    let before = outcome.steps[..step].last().map_or((0, 0), |it| (it.at, it.position));
    let after = &outcome.steps[step];
    let share = (index - before.1) as f64 / (after.position - before.1) as f64;
    before.0 + (share * (after.at - before.0) as f64) as Micros
}

/// Maps keys to positions from 0 to 1.
#[derive(Clone, Debug)]
pub struct KeyAxis {
    /// Rising, from the empty key.
    marks: KeyBatch,
    /// Where each mark starts, then 1.
    positions: Vec<f64>,
}

impl KeyAxis {
    /// Both lists rise without repeats, and the first of `starts` is empty.
    fn new(starts: &[&[u8]], keys: &[&[u8]]) -> Self {
        let by_keys = if keys.is_empty() { 0.0 } else { 0.5 };
        let (mut marks, mut positions) = (KeyBatch::default(), Vec::new());
        let (mut rest, mut position) = (keys, 0.0);
        for (region, start) in starts.iter().enumerate() {
            let end = starts.get(region + 1);
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|key| end.is_none_or(|it| key < it)));
            let length = (1.0 - by_keys) / starts.len() as f64
                + by_keys * own.len() as f64 / keys.len().max(1) as f64;
            if own.first() != Some(start) {
                marks.push(start);
                positions.push(position);
            }
            for (rank, key) in own.iter().enumerate() {
                marks.push(key);
                positions.push(position + length * rank as f64 / own.len() as f64);
            }
            position += length;
        }
        positions.push(1.0);
        Self { marks, positions }
    }

    pub fn position(&self, key: &[u8]) -> f64 {
        self.positions[self.marks.partition_point(|mark| mark < key)]
    }

    pub fn extent(&self, range: &KeyRange) -> Range<f64> {
        let end = if range.end.is_empty() { 1.0 } else { self.position(&range.end) };
        self.position(&range.start)..end
    }

    /// The key that is drawn at `position`.
    pub fn key_at(&self, position: f64) -> &[u8] {
        let after = self.positions.partition_point(|&it| it <= position + 1e-9);
        self.marks.get(after.min(self.marks.len()) - 1)
    }
}

/// Requests a second, in equal bands of the key axis and equal columns of time.
#[derive(Clone, Debug)]
pub struct Grid {
    pub bands: usize,
    pub columns: usize,
    pub elapsed: Micros,
    /// Band after band.
    pub rates: Vec<f64>,
    /// For each column, with each request counted once.
    pub totals: Vec<f64>,
}

impl Grid {
    fn new(bands: usize, columns: usize, elapsed: Micros) -> Self {
        let (rates, totals) = (vec![0.0; bands * columns], vec![0.0; columns]);
        Self { bands, columns, elapsed: elapsed.max(1), rates, totals }
    }

    pub fn rate(&self, band: usize, column: usize) -> f64 {
        self.rates[band * self.columns + column]
    }

    /// The bands that `extent` touches, each with its share of it.
    fn touched(&self, extent: Range<f64>) -> impl Iterator<Item = (usize, f64)> + use<> {
        // The margin keeps rounding from warming a neighbour that has no requests.
        let (bands, margin) = (self.bands as f64, 1e-7);
        let low = (extent.start * bands + margin).min(bands - margin);
        let high = (extent.end * bands - margin).max(low + margin / 2.0);
        (low as usize..high.ceil() as usize).map(move |band| {
            (band, (high.min(band as f64 + 1.0) - low.max(band as f64)) / (high - low))
        })
    }

    /// Shares `writes` out among the bands that `extent` covers.
    fn add_writes(&mut self, extent: Range<f64>, at: Micros, writes: f64) {
        let column = (at as f64 / self.elapsed as f64 * self.columns as f64) as usize;
        let rate = writes * self.columns as f64 / seconds(self.elapsed);
        let column = column.min(self.columns - 1);
        self.totals[column] += rate;
        for (band, share) in self.touched(extent) {
            self.rates[band * self.columns + column] += rate * share;
        }
    }
}

#[derive(Clone, Debug)]
pub struct Heatmap {
    pub table: TableId,
    pub axis: KeyAxis,
    pub writes: Grid,
    pub reads: Option<Grid>,
}

impl Heatmap {
    /// Of the outcome it reads only `history` and `elapsed`.
    pub fn new(
        samples: &KeySamples,
        outcome: &Outcome,
        table: TableId,
        bands: usize,
        columns: usize,
    ) -> Self {
        let mut starts: Vec<&[u8]> =
            outcome.first_regions(table).map(|life| &life.range.start[..]).collect();
        starts.sort_unstable();
        starts.dedup();
        let mut timed: Vec<(&[u8], Micros)> =
            samples.keys.iter().zip(samples.times.iter().copied()).collect();
        timed.sort_unstable();
        let rows = timed.chunk_by(|a, b| a.0 == b.0);
        let axis = KeyAxis::new(&starts, &rows.clone().map(|row| row[0].0).collect::<Vec<_>>());
        let (mut writes, mut mark) = (Grid::new(bands, columns, outcome.elapsed), 0);
        for row in rows {
            while axis.marks.get(mark) != row[0].0 {
                mark += 1;
            }
            for &(_, at) in row {
                writes.add_writes(
                    axis.positions[mark]..axis.positions[mark + 1],
                    at,
                    samples.weight,
                );
            }
        }
        Self { table, axis, writes, reads: None }
    }

    /// From the reads of each column. A scan counts in every band that it crosses.
    pub fn add_reads(&mut self, columns: &[Vec<ReadPosition>]) {
        let Grid { bands, elapsed, .. } = self.writes;
        for (column, reads) in columns.iter().enumerate() {
            for read in reads.iter().filter(|read| read.table == self.table) {
                let grid =
                    self.reads.get_or_insert_with(|| Grid::new(bands, columns.len(), elapsed));
                grid.totals[column] += read.rate;
                for (band, _) in grid.touched(self.axis.extent(&read.range)) {
                    grid.rates[band * grid.columns + column] += read.rate;
                }
            }
        }
    }

    /// The key at `share` of the way down each band.
    pub fn band_keys(&self, share: f64) -> impl Iterator<Item = &[u8]> {
        let bands = self.writes.bands;
        (0..bands).map(move |band| self.axis.key_at((band as f64 + share) / bands as f64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::units::SECOND;

    #[test]
    fn an_unwritten_region_keeps_its_share_of_half_the_axis() {
        let axis = KeyAxis::new(&[b"", b"b", b"c", b"d"], &[b"b", b"b1", b"b2", b"b3", b"b4"]);
        assert_eq!(axis.extent(&KeyRange::new("", "b")), 0.0..0.125);
        assert_eq!(axis.extent(&KeyRange::new("b", "c")), 0.125..0.75);
        assert_eq!(axis.extent(&KeyRange::new("d", "")), 0.875..1.0);
        assert_eq!((axis.position(b"b2"), axis.key_at(0.4)), (0.375, &b"b2"[..]));
    }

    #[test]
    fn requests_are_shared_among_the_bands_that_they_cover() {
        let mut grid = Grid::new(4, 2, 20 * SECOND);
        grid.add_writes(0.125..0.5, 15 * SECOND, 300.0);
        let rates: Vec<f64> = grid.rates.iter().map(|rate| rate.round()).collect();
        assert_eq!(rates, [0.0, 10.0, 0.0, 20.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(grid.rate(2, 1), 0.0);
    }
}
