//! Rows known only by a sample: a file is a span of the stream and a count of writes.

use std::ops::Range;

use super::samples::Samples;
use super::{Census, Chance, Context, Inflow, Recurrence, RowStore, Sample, Written};
use crate::cluster::hfile::{Contents, block_overhead, heap_size, vlong_size};
use crate::cluster::region::Memstore;
use crate::key::{KeyRange, midpoint};

/// What a table's sampled stores know of the stream of writes.
#[derive(Default)]
pub struct Stream {
    /// A KeyValue's length without its row.
    pub cell_length: usize,
    pub cells_per_write: f64,
    pub cell_recurrence: Recurrence,
    pub row_recurrence: Recurrence,
    /// The stores hold samples up to this write, ahead of the writes themselves.
    pub sampled_to: u64,
    /// The weight of the newest samples.
    pub weight: f64,
}

/// A region thins its samples to this many when it has twice as many.
const SAMPLES_KEPT: usize = 4_096;
/// Expired writes need only be counted.
const EXPIRED_SAMPLES_KEPT: usize = 128;

#[derive(Default)]
pub struct Sampled {
    samples: Samples,
    /// Sums over the samples, by weight.
    weight: f64,
    row_bytes: f64,
    heap: f64,
    /// The weight of the samples whose cells recur, and its product with their chance, by class.
    recurring: Vec<(Chance, f64, f64)>,
    /// Writes before this one have expired.
    live_from: u64,
    thin_at: usize,
}

#[derive(Clone)]
pub struct SampledFile {
    span: Range<u64>,
    times_ms: Range<i64>,
    /// Those that fell in the region, replaced or not.
    writes: f64,
    sequence_id_bytes: f64,
    blocks: f64,
}

impl SampledFile {
    /// Narrows the file to a part of its span, through which time is taken to run evenly.
    fn narrow(&mut self, span: Range<u64>) {
        let per_write = (self.times_ms.end - self.times_ms.start) as f64 / self.length().max(1.0);
        let clamp = |index: u64| index.clamp(self.span.start, self.span.end);
        let time =
            |index| self.times_ms.start + ((index - self.span.start) as f64 * per_write) as i64;
        let span = clamp(span.start)..clamp(span.end);
        (self.times_ms, self.span) = (time(span.start)..time(span.end), span);
    }

    fn expire(&mut self, expiry_ms: Option<i64>) {
        let Some(expiry) = expiry_ms.filter(|&expiry| expiry > self.times_ms.start) else { return };
        let Range { start, end } = self.times_ms;
        let live = (end - expiry).max(0) as f64 / (end - start).max(1) as f64;
        self.writes *= live;
        self.narrow(self.span.end - (self.length() * live) as u64..self.span.end);
    }

    fn length(&self) -> f64 {
        (self.span.end - self.span.start) as f64
    }

    /// One file for all that has not expired.
    fn joined(files: impl Iterator<Item = Self>, expiry_ms: Option<i64>) -> Option<Self> {
        let live = files.filter_map(|mut file| {
            file.expire(expiry_ms);
            (file.writes > 0.0).then_some(file)
        });
        live.reduce(|a, b| Self {
            span: a.span.start.min(b.span.start)..a.span.end.max(b.span.end),
            times_ms: a.times_ms.start.min(b.times_ms.start)..a.times_ms.end.max(b.times_ms.end),
            writes: a.writes + b.writes,
            sequence_id_bytes: (a.sequence_id_bytes * a.writes + b.sequence_id_bytes * b.writes)
                / (a.writes + b.writes),
            blocks: 0.0,
        })
    }
}

impl Sampled {
    pub(in crate::cluster) fn add(&mut self, sample: Sample, row: &[u8], stream: &Stream) {
        let weight = f64::from(sample.weight);
        self.weight += weight;
        self.row_bytes += weight * row.len() as f64;
        self.heap += weight * heap_size(stream.cell_length + row.len()) as f64;
        if sample.cell != Chance::NONE {
            let class = sample.cell.class();
            let at = self.recurring.partition_point(|it| it.0.class() < class);
            if self.recurring.get(at).is_none_or(|it| it.0.class() != class) {
                self.recurring.insert(at, (sample.cell, 0.0, 0.0));
            }
            self.recurring[at].1 += weight;
            self.recurring[at].2 += weight * sample.cell.value();
        }
        self.samples.push(sample, row);
    }

    /// Keeps the sample small; to be called when none of it lies ahead of the writes.
    pub(in crate::cluster) fn thin(&mut self) {
        let count = self.samples.all.len();
        if count > self.thin_at.max(2 * SAMPLES_KEPT) {
            let live = self.samples.before(self.live_from);
            let parts = [(0..live, EXPIRED_SAMPLES_KEPT), (live..count, SAMPLES_KEPT)];
            self.samples = self.samples.thinned(parts);
            self.thin_at = 2 * self.samples.all.len();
        }
    }

    /// The share of this store's writes in `span` writes of the stream that are not replaced.
    fn kept(&self, span: f64, context: &Context<Self>) -> f64 {
        let lost = self.recurring.iter().map(|&(class, weight, weighted_chance)| {
            let chance = Chance::new(weighted_chance / weight, class.is_timeless());
            let recurrence = &context.shared.cell_recurrence;
            weight * (1.0 - recurrence.kept(chance, span, context.retention.versions))
        });
        1.0 - lost.sum::<f64>() / self.weight.max(1.0)
    }

    fn write(&self, file: Option<SampledFile>, context: &Context<Self>) -> Written<Self> {
        let Some(mut file) = file else {
            let rows = SampledFile {
                span: 0..0,
                times_ms: 0..0,
                writes: 0.0,
                sequence_id_bytes: 0.0,
                blocks: 0.0,
            };
            let length = context.layout.file_length(&Contents::default());
            return Written { rows, length, oldest_ms: i64::MAX, newest_ms: i64::MIN };
        };
        let rows = file.writes * self.kept(file.length(), context);
        let row_length = self.row_bytes / self.weight.max(1.0);
        let cell_size = context.shared.cell_length as f64 + row_length + file.sequence_id_bytes;
        let cell_bytes = rows * context.shared.cells_per_write * cell_size;
        let block_bytes = (context.layout.block_size as f64 / cell_size).ceil() * cell_size;
        file.blocks = (cell_bytes / block_bytes).ceil();
        let length = context.layout.file_length(&Contents {
            cell_bytes,
            rows,
            blocks: file.blocks,
            block_overhead: file.blocks * block_overhead(block_bytes as u64) as f64,
            index_row_bytes: file.blocks * row_length,
        });
        Written { length, oldest_ms: file.times_ms.start, newest_ms: file.times_ms.end, rows: file }
    }

    /// The part of `file` whose keys are on one side of a split.
    fn side(&self, file: &SampledFile, is_here: impl Fn(&[u8]) -> bool) -> Option<SampledFile> {
        let around = self.samples.around(&file.span);
        let here = || around.clone().filter(|&at| is_here(self.samples.keys.get(at)));
        let (first, last) = (here().next()?, here().next_back()?);
        let weight: f64 = here().map(|at| f64::from(self.samples.all[at].weight)).sum();
        let share = weight / self.samples.weight(around.clone());
        // Too long a stretch without this side's keys is no chance: they follow time.
        let density = weight / self.samples.weight(first..last + 1);
        let is_gap = |samples: usize| samples as f64 * density > 8.0;
        let index = |at: usize| self.samples.all[at].index;
        let start = if is_gap(first - around.start) { index(first) } else { 0 };
        let end = if is_gap(around.end - last - 1) { index(last + 1) } else { u64::MAX };
        let mut side = SampledFile { writes: file.writes * share, ..file.clone() };
        side.narrow(start..end);
        Some(side)
    }
}

impl RowStore for Sampled {
    type Shared = Stream;
    type File = SampledFile;

    fn flush(&mut self, memstore: &Memstore, context: &Context<Self>) -> Option<Written<Self>> {
        let middle_id = context.sequence_id.saturating_sub(memstore.writes as u64 / 2);
        let file = SampledFile {
            span: memstore.since..context.position,
            times_ms: memstore.since_ms..context.now_ms,
            writes: memstore.writes,
            sequence_id_bytes: vlong_size(middle_id).into(),
            blocks: 0.0,
        };
        let live = SampledFile::joined([file].into_iter(), context.retention.expiry_ms);
        (memstore.writes > 0.0).then(|| self.write(live, context))
    }

    fn compact(
        &mut self,
        files: impl Iterator<Item = SampledFile>,
        aged: usize,
        context: &Context<Self>,
    ) -> Written<Self> {
        let files = files.enumerate().map(|(at, file)| match at < aged {
            true => SampledFile { sequence_id_bytes: 1.0, ..file },
            false => file,
        });
        let file = SampledFile::joined(files, context.retention.expiry_ms);
        if context.retention.drops_deletes {
            self.live_from = file.as_ref().map_or(context.position, |file| file.span.start);
        }
        self.write(file, context)
    }

    fn discard(&mut self, file: SampledFile) {
        self.live_from = self.live_from.max(file.span.end);
    }

    fn mid_row(&self, file: &SampledFile, context: &Context<Self>) -> Option<Vec<u8>> {
        let recurrence = &context.shared.cell_recurrence;
        let cells = |sample: &Sample| {
            f64::from(sample.weight)
                * recurrence.kept(sample.cell, file.length(), context.retention.versions)
        };
        let around = self.samples.iter(self.samples.around(&file.span));
        let mut rows: Vec<(&[u8], f64)> =
            around.map(|(sample, row)| (row, cells(sample))).collect();
        rows.sort_unstable_by(|a, b| a.0.cmp(b.0).then(a.1.total_cmp(&b.1)));
        let mut below_middle = rows.iter().map(|row| row.1).sum::<f64>() / 2.0;
        let middle = rows.iter().position(|row| {
            below_middle -= row.1;
            below_middle < 0.0
        })?;
        let row = rows[middle].0;
        let previous = rows[..middle].iter().rfind(|it| it.0 != row)?.0;
        (file.blocks > 1.0 && rows.last()?.0 != row).then(|| midpoint(previous, row))
    }

    fn divide(&self, file: SampledFile, point: &[u8], _: &Stream) -> [Option<SampledFile>; 2] {
        if file.writes == 0.0 {
            return [None, None];
        }
        [self.side(&file, |row| row < point), self.side(&file, |row| row >= point)]
    }

    fn split(self, point: &[u8], stream: &Stream) -> [Self; 2] {
        let mut daughters = [(); 2].map(|()| Self { live_from: self.live_from, ..Self::default() });
        for (sample, row) in self.samples.iter(0..self.samples.all.len()) {
            daughters[usize::from(row >= point)].add(*sample, row, stream);
        }
        daughters
    }

    fn merge(parents: Vec<Self>, stream: &Stream) -> Self {
        let all =
            parents.iter().flat_map(|parent| parent.samples.iter(0..parent.samples.all.len()));
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|(sample, _)| sample.index);
        let live_from = parents.iter().map(|parent| parent.live_from).min().unwrap_or_default();
        let mut merged = Self { live_from, ..Self::default() };
        all.into_iter().for_each(|(sample, row)| merged.add(*sample, row, stream));
        merged
    }

    fn census(&self, files: &[&SampledFile], context: &Context<Self>) -> Census {
        let writes = self.samples.weight(0..self.samples.before(context.position));
        let cells = writes * context.shared.cells_per_write;
        let live = SampledFile::joined(files.iter().copied().cloned(), context.retention.expiry_ms);
        let span = live.map_or(0.0, |file| file.length());
        let rows = self.rows_in(files, &KeyRange::default(), context);
        Census { cells, replaced: cells * (1.0 - self.kept(span, context)), rows }
    }

    fn rows_in(&self, files: &[&SampledFile], range: &KeyRange, context: &Context<Self>) -> f64 {
        let live = SampledFile::joined(files.iter().copied().cloned(), context.retention.expiry_ms);
        let Some(file) = live else { return 0.0 };
        let part = self.samples.before(file.span.start)..self.samples.before(file.span.end);
        let recurrence = &context.shared.row_recurrence;
        let inside = self.samples.iter(part).filter(|(_, row)| range.contains(row));
        inside.map(|(it, _)| f64::from(it.weight) * recurrence.kept(it.row, file.length(), 1)).sum()
    }

    fn inflow(&self, stream: &Stream, position: u64) -> Inflow {
        let writes = self.samples.share(position..stream.sampled_to.max(position), stream.weight);
        let cells = writes * stream.cells_per_write;
        let length = stream.cell_length as f64 + self.row_bytes / self.weight.max(1.0);
        Inflow { writes, heap: cells * self.heap / self.weight.max(1.0), data: cells * length }
    }
}
