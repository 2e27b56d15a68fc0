//! Rows kept one by one, so that blocks and split points are HBase's to the byte.

use std::borrow::Cow;

use super::sort::{merge_runs, sort};
use super::{Cell, CellLog, Census, Context, Fate, RowStore, Scanner, Written};
use crate::cluster::Head;
use crate::cluster::hfile::{Contents, Layout, block_overhead};
use crate::cluster::region::Memstore;
use crate::key::{KeyRange, midpoint};

#[derive(Default)]
pub struct Exact {
    /// In the order of arrival; sorting once, at the flush, is far cheaper than a sorted map.
    pub(in crate::cluster) memstore: Vec<Cell>,
    /// Cells that are gone, kept so that a key range's writes can be counted after any split.
    dropped: Vec<Cell>,
    replaced: u64,
}

pub struct ExactFile {
    cells: Vec<Cell>,
    mid_row: Option<Vec<u8>>,
}

impl Exact {
    /// The cells of `range` in each file and in the memstore, each in HBase's order.
    pub(in crate::cluster) fn runs_in<'a>(
        &self,
        files: &[&'a ExactFile],
        range: &KeyRange,
        log: &CellLog,
    ) -> Vec<Cow<'a, [Cell]>> {
        let (start, end) = (Head::of(&range.start), Head::of(&range.end));
        let is_below = |cell: &Cell| log.is_before(cell, start, &range.start);
        let is_short_of_end =
            |cell: &Cell| range.end.is_empty() || log.is_before(cell, end, &range.end);
        let parts = files.iter().map(|file| {
            let from_start = &file.cells[file.cells.partition_point(is_below)..];
            Cow::Borrowed(&from_start[..from_start.partition_point(is_short_of_end)])
        });
        let unflushed = self.memstore.iter().filter(|it| !is_below(it) && is_short_of_end(it));
        let mut unflushed: Vec<Cell> = unflushed.copied().collect();
        sort(&mut unflushed, log);
        parts.chain([unflushed.into()]).collect()
    }

    /// Every cell of `range` in the memstore and the files, in HBase's order, judged by no one yet.
    pub fn cells_in(&self, files: &[&ExactFile], range: &KeyRange, log: &CellLog) -> Vec<Cell> {
        let mut cells = self.runs_in(files, range, log).concat();
        merge_runs(&mut cells, log);
        cells
    }

    /// Counts the cells from `since_ms` on, with those that are gone.
    pub(in crate::cluster) fn census_since(
        &self,
        files: &[&ExactFile],
        since_ms: i64,
        context: &Context<Self>,
    ) -> Census {
        let (log, mut cells) = (context.shared, Vec::<Cell>::new());
        for run in files.iter().map(|file| &file.cells).chain([&self.memstore, &self.dropped]) {
            cells.extend(log.fetching(run).filter(|cell| log.column(cell).1 >= since_ms));
        }
        merge_runs(&mut cells, log);
        let Survey { rows, replaced, .. } = Survey::of(&cells, context, |_| ());
        Census { cells: cells.len() as f64, replaced: replaced as f64, rows: rows as f64 }
    }

    /// Passes sorted cells through the scanner and into blocks.
    fn write(&mut self, mut cells: Vec<Cell>, context: &Context<Self>) -> Written<Self> {
        let mut gone = Vec::new();
        let Survey { rows, replaced, oldest_ms, newest_ms } =
            Survey::of(&cells, context, |at| gone.push(at));
        if !gone.is_empty() {
            let (mut gone, mut places) = (gone.into_iter().peekable(), 0..);
            let is_gone =
                |_: &mut Cell| places.next().and_then(|at| gone.next_if_eq(&at)).is_some();
            self.dropped.extend(cells.extract_if(.., is_gone));
        }
        self.replaced += replaced;
        cells.shrink_to_fit();
        let (length, mid_row) = lay_out(&cells, rows, context.shared, &context.layout);
        Written { rows: ExactFile { cells, mid_row }, length, oldest_ms, newest_ms }
    }
}

/// What the scanner finds in sorted cells.
struct Survey {
    /// Those with a cell that is kept.
    rows: u64,
    replaced: u64,
    /// Bounds on the timestamps of the cells that are kept.
    oldest_ms: i64,
    newest_ms: i64,
}

impl Survey {
    /// Tells `gone` the place of each cell that is not kept.
    fn of(cells: &[Cell], context: &Context<Exact>, mut gone: impl FnMut(usize)) -> Self {
        let (log, has_ttl) = (context.shared, context.retention.expiry_ms.is_some());
        let mut scanner = Scanner::new(log, context.retention);
        // Only a TTL needs the true bounds.
        let (oldest_ms, newest_ms) =
            if has_ttl { (i64::MAX, i64::MIN) } else { (i64::MIN, i64::MAX) };
        let mut survey = Self { rows: 0, replaced: 0, oldest_ms, newest_ms };
        if scanner.keeps_all(cells) {
            return Self { rows: cells.len() as u64, ..survey };
        }
        let mut last_kept = None;
        for (at, cell) in log.fetching(cells).enumerate() {
            let fate = scanner.judge(cell);
            if fate != Fate::Kept {
                survey.replaced += u64::from(fate == Fate::Replaced);
                gone(at);
                continue;
            }
            survey.rows +=
                u64::from(last_kept.replace(cell).is_none_or(|it| !log.same_row(it, cell)));
            if has_ttl {
                let (_, time, _) = log.column(cell);
                (survey.oldest_ms, survey.newest_ms) =
                    (survey.oldest_ms.min(time), survey.newest_ms.max(time));
            }
        }
        survey
    }
}

/// The length of a file of these cells, and its middle row unless that is its first or last.
fn lay_out(cells: &[Cell], rows: u64, log: &CellLog, layout: &Layout) -> (u64, Option<Vec<u8>>) {
    let mut contents = Contents { rows: rows as f64, ..Contents::default() };
    let mut index_rows = Vec::new();
    let (mut next, mut before, mut after) = (0, Vec::new(), Vec::new());
    while let Some(first) = cells.get(next) {
        index_rows.push(match next {
            0 => log.row(first),
            _ => midpoint(
                log.copy_row(&cells[next - 1], &mut before),
                log.copy_row(first, &mut after),
            ),
        });
        let mut bytes = 0;
        while bytes < layout.block_size && next < cells.len() {
            bytes += cells[next].stored_size();
            next += 1;
        }
        contents.cell_bytes += bytes as f64;
        contents.block_overhead += block_overhead(bytes) as f64;
    }
    contents.blocks = index_rows.len() as f64;
    contents.index_row_bytes = index_rows.iter().map(Vec::len).sum::<usize>() as f64;
    let is_inner =
        |row: &Vec<u8>| [0, cells.len() - 1].iter().all(|&end| log.row(&cells[end]) != *row);
    let mid_row = index_rows.into_iter().nth(layout.middle_block(&contents)).filter(is_inner);
    (layout.file_length(&contents), mid_row)
}

impl RowStore for Exact {
    type Shared = CellLog;
    type File = ExactFile;

    fn flush(&mut self, _: &Memstore, context: &Context<Self>) -> Option<Written<Self>> {
        let mut cells = std::mem::take(&mut self.memstore);
        sort(&mut cells, context.shared);
        (!cells.is_empty()).then(|| self.write(cells, context))
    }

    fn compact(
        &mut self,
        files: impl Iterator<Item = ExactFile>,
        aged: usize,
        context: &Context<Self>,
    ) -> Written<Self> {
        let mut runs: Vec<Vec<Cell>> = files.map(|file| file.cells).collect();
        runs[..aged].iter_mut().flatten().for_each(Cell::reset_sequence_id);
        let mut cells = runs.remove(0);
        cells.reserve_exact(runs.iter().map(Vec::len).sum());
        runs.into_iter().for_each(|run| cells.extend(run));
        merge_runs(&mut cells, context.shared);
        self.write(cells, context)
    }

    fn discard(&mut self, file: ExactFile) {
        self.dropped.extend(file.cells);
    }

    fn mid_row(&self, file: &ExactFile, _: &Context<Self>) -> Option<Vec<u8>> {
        file.mid_row.clone()
    }

    fn divide(&self, mut file: ExactFile, point: &[u8], log: &CellLog) -> [Option<ExactFile>; 2] {
        let head = Head::of(point);
        match file.cells.partition_point(|cell| log.is_before(cell, head, point)) {
            _ if file.cells.is_empty() => [None, None],
            0 => [None, Some(file)],
            below if below == file.cells.len() => [Some(file), None],
            below => {
                let upper = file.cells.split_off(below);
                [file.cells, upper].map(|cells| Some(ExactFile { cells, mid_row: None }))
            }
        }
    }

    fn split(self, point: &[u8], log: &CellLog) -> [Self; 2] {
        let head = Head::of(point);
        let (lower, upper) = self.dropped.iter().partition(|cell| log.is_before(cell, head, point));
        [Self { dropped: lower, ..self }, Self { dropped: upper, ..Self::default() }]
    }

    fn merge(parents: Vec<Self>, _: &CellLog) -> Self {
        let replaced = parents.iter().map(|parent| parent.replaced).sum();
        let dropped = parents.into_iter().flat_map(|parent| parent.dropped).collect();
        Self { memstore: Vec::new(), dropped, replaced }
    }

    fn census(&self, files: &[&ExactFile], context: &Context<Self>) -> Census {
        let cells: Cow<[Cell]> = match files {
            [file] => (&file.cells).into(),
            _ => self.cells_in(files, &KeyRange::default(), context.shared).into(),
        };
        let Survey { rows, replaced, .. } = Survey::of(&cells, context, |_| ());
        let held: usize = files.iter().map(|file| file.cells.len()).sum();
        Census {
            cells: (held + self.dropped.len()) as f64,
            replaced: (self.replaced + replaced) as f64,
            rows: rows as f64,
        }
    }

    fn rows_in(&self, files: &[&ExactFile], range: &KeyRange, context: &Context<Self>) -> f64 {
        Survey::of(&self.cells_in(files, range, context.shared), context, |_| ()).rows as f64
    }
}
