//! How many rows a request reads, and how many of them it wants.
//!
//! Both are counted on the stream of writes, not on a cluster: on all of it where it is short, and
//! otherwise on a sample, with a share of its own for the window of a range. One narrow request
//! meets no sample, but thousands of them together do, and each knows the row that it asks about.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::{Access, Moment, Requests, Scan, is_salt};
use crate::base::Diagnostic;
use crate::base::random::spread;
use crate::expr::{Expr, FieldId, Records};
use crate::key::{KeyBatch, KeyRange};
use crate::workload::KeyMaker;

/// A request with fewer matching samples than this goes by the mean of all such requests.
const ENOUGH_MATCHES: usize = 8;
/// Opening a scan is taken to cost as much as reading this many rows.
const ROWS_PER_SCAN: f64 = 50.0;

/// Means for one request.
#[derive(Clone, Debug)]
pub struct ReadCost {
    pub access: Access,
    pub scans: usize,
    pub rows_read: f64,
    pub rows_returned: f64,
    /// How many requests were counted, from the first on.
    pub requests: u64,
    /// The pieces of the key, as typed, that multiply the scans.
    pub fanning: Vec<String>,
    /// Whether all that the reader can tell of the key is a salt.
    pub knows_only_salt: bool,
    /// The piece at which the reader has to give up, and the fields that it lacks for it.
    pub obstacle: Option<(String, Vec<FieldId>)>,
    /// Where nothing ends a piece that the reader knows: that piece, the start of one
    /// reader's scan, and the start of another's that lies inside it.
    pub overlap: Option<(String, [Vec<u8>; 2])>,
}

impl ReadCost {
    pub fn rows_read_per_row(&self) -> f64 {
        self.rows_read / self.rows_returned.max(1.0 / self.requests as f64)
    }

    /// One figure by which to compare ways of serving the same read.
    pub fn effort(&self) -> f64 {
        self.rows_read_per_row() * self.rows_returned.max(1.0) + ROWS_PER_SCAN * self.scans as f64
    }
}

/// What a run knows of a table, which tells a sample how many of the writes it stands for were updates.
pub struct KnownRows<'a> {
    pub rows: u64,
    /// For each of these writes, how many of so many consecutive ones go to its row.
    pub writes_to_row: &'a WritesToRow<'a>,
}

type WritesToRow<'a> = dyn Fn(&[u64], u64) -> Result<Vec<f64>, Diagnostic> + 'a;

/// Distinct rowkeys in their order, each standing for some of the table's rows.
struct Rows {
    keys: KeyBatch,
    /// The weight of the rows before each, and then of all.
    before: Vec<f64>,
    /// For each value of the `by` fields, the rows in the range that have it, and their weight.
    matches: HashMap<u64, (Vec<usize>, f64)>,
    is_complete: bool,
}

/// The rows that one request reads if it does not stop early, and those that match.
struct Count {
    read: f64,
    matching: f64,
    is_sure: bool,
}

impl Moment<'_> {
    /// Counts on up to `samples` writes of the window and as many before it.
    pub fn cost(&self, samples: u64, known: Option<KnownRows>) -> Result<ReadCost, Diagnostic> {
        let (plan, layout) = (self.plan, &self.layout);
        let rows = self.rows(samples, known)?;
        let count = match plan.read.by[..] {
            [] => 1,
            _ => (samples.min(self.live.end) / 4 / self.scans() as u64).max(32),
        };
        let requests = self.requests(0..count)?;
        let (rows_read, rows_returned) = self.totals(&rows, &requests)?;
        let text = |piece: &Expr| piece.text().to_owned();
        Ok(ReadCost {
            access: self.access(),
            scans: self.scans(),
            rows_read: rows_read / count as f64,
            rows_returned: rows_returned / count as f64,
            requests: count,
            fanning: layout.fanning.iter().copied().map(text).collect(),
            knows_only_salt: layout.narrowing.iter().all(|piece| is_salt(plan.workload, piece)),
            obstacle: layout.obstacle.map(|piece| (text(piece), plan.lacking(piece))),
            overlap: requests.overlap().map(|(piece, starts)| (text(piece), starts)),
        })
    }

    fn totals(&self, rows: &Rows, requests: &Requests) -> Result<(f64, f64), Diagnostic> {
        let own_keys =
            KeyMaker::new(self.plan.workload).rowkeys(self.plan.key, &requests.records)?;
        let (mut counts, none) = (Vec::new(), (Vec::new(), 0.0));
        for (request, (group, is_wanted)) in self.groups(&requests.records)?.into_iter().enumerate()
        {
            let (matches, matching) = rows.matches.get(&group).unwrap_or(&none);
            let own = own_keys.get(request);
            // The row asked about is there for certain, and stands for itself alone.
            let own_span = rows.span(&KeyRange::of_row(own));
            let correction = 1.0 - rows.weight(own_span.clone());
            let is_matched = !own_span.is_empty() && matches.binary_search(&own_span.start).is_ok();
            let mut count = Count {
                read: 0.0,
                matching: matching + if is_matched { correction } else { f64::from(is_wanted) },
                is_sure: rows.is_complete || matches.len() >= ENOUGH_MATCHES,
            };
            for scan in requests.scans(request) {
                count.read += rows.weight(rows.read_by(&scan, matches, self.latest()));
                count.read += if scan.range.contains(own) { correction } else { 0.0 };
            }
            counts.push(count);
        }
        let Some(latest) = self.latest() else {
            return Ok(counts
                .iter()
                .fold((0.0, 0.0), |sum, it| (sum.0 + it.read, sum.1 + it.matching)));
        };
        let stops_early = !rows.is_complete && requests.scans(0).all(|scan| scan.newest.is_some());
        let least_share = if stops_early { self.newest_share()? } else { 1.0 };
        Ok(limited(&counts, latest as f64, self.scans() as f64, least_share))
    }

    /// The share of the rows that a key cannot tell from the newest, as when it holds only their day.
    fn newest_share(&self) -> Result<f64, Diagnostic> {
        let (plan, pieces) = (self.plan, &self.layout.narrowing);
        let records = plan.workload.records(spread(self.stream, self.live.clone(), 4_096));
        let values =
            KeyMaker::new(plan.workload).values(plan.key, pieces[pieces.len() - 1], &records)?;
        let ties = values.iter().filter(|value| Some(*value) == values.last()).count();
        Ok((ties - 1) as f64 / values.len() as f64)
    }

    /// For each record, a hash of its `by` fields, and whether it lies in the range.
    fn groups(&self, records: &Records) -> Result<Vec<(u64, bool)>, Diagnostic> {
        let (plan, mut groups) = (self.plan, vec![(0, true); records.len()]);
        let mut maker = KeyMaker::new(plan.workload);
        for &id in &plan.read.by {
            let values = maker.values(plan.key, plan.workload.fields.expr(id), records)?;
            for (group, value) in groups.iter_mut().zip(values) {
                group.0 = FixedState::default().hash_one((group.0, value));
            }
        }
        if let (Some(variable), Some((low, high))) = (plan.variable(), self.range()) {
            let range = plan.rank(low)..=plan.rank(high);
            for (group, value) in groups.iter_mut().zip(maker.values(plan.key, variable, records)?)
            {
                group.1 = range.contains(&plan.rank(&value));
            }
        }
        Ok(groups)
    }

    fn rows(&self, samples: u64, known: Option<KnownRows>) -> Result<Rows, Diagnostic> {
        let (workload, mut writes, mut weights) = (self.plan.workload, Vec::new(), Vec::new());
        for part in [self.live.start..self.window.start, self.window.clone()] {
            let chosen = spread(self.stream, part.clone(), samples);
            weights.extend(
                chosen.iter().map(|_| (part.end - part.start) as f64 / chosen.len() as f64),
            );
            writes.extend(chosen);
        }
        let (is_complete, live) =
            (weights.iter().all(|&it| it == 1.0), self.live.end - self.live.start);
        let repeats = match &known {
            Some(known) if !is_complete && known.rows < live - live / 20 => {
                (known.writes_to_row)(&writes, live)?
            }
            _ => vec![1.0; writes.len()],
        };
        let records = workload.records(writes);
        let keys = KeyMaker::new(workload).rowkeys(self.plan.key, &records)?;
        let groups = self.groups(&records)?;
        let mut order: Vec<(&[u8], usize)> = keys.iter().zip(0..).collect();
        order.sort_unstable();
        let distinct: Vec<_> = order.chunk_by(|a, b| a.0 == b.0).collect();
        // The more writes a row has, the likelier it is to be met, and the fewer others it stands for.
        let unseen = |row: &[(&[u8], usize)]| {
            let weight = weights[row[0].1];
            let writes = repeats[row[0].1].max((row.len() - 1) as f64 * weight);
            match writes {
                1.0 => weight - 1.0,
                _ => 1.0 / libm::expm1(-writes * libm::log1p(-1.0 / weight)),
            }
        };
        let unseen: Vec<f64> = distinct.iter().copied().map(unseen).collect();
        let all_unseen: f64 = unseen.iter().sum();
        let left =
            known.map_or(all_unseen, |it| it.rows.saturating_sub(distinct.len() as u64) as f64);
        let scale = (left / all_unseen.max(1.0)).min(2.0);
        let mut rows = Rows {
            keys: distinct.iter().map(|row| row[0].0).collect(),
            before: vec![0.0],
            matches: HashMap::default(),
            is_complete,
        };
        for (place, row) in distinct.into_iter().enumerate() {
            let weight = 1.0 + scale * unseen[place];
            rows.before.push(rows.before[place] + weight);
            for (group, _) in row.iter().map(|it| groups[it.1]).filter(|group| group.1) {
                let (places, total) = rows.matches.entry(group).or_default();
                if places.last() != Some(&place) {
                    places.push(place);
                    *total += weight;
                }
            }
        }
        Ok(rows)
    }
}

/// The rows read and returned in all, where each scan stops at `latest` matches, but not before
/// `least_share` of its rows.
fn limited(counts: &[Count], latest: f64, scans: f64, least_share: f64) -> (f64, f64) {
    let unsure = counts.iter().filter(|count| !count.is_sure);
    let mean = |figure: fn(&Count) -> f64| {
        unsure.clone().map(figure).sum::<f64>() / unsure.clone().count() as f64
    };
    let usual = (mean(|count| count.read), mean(|count| count.matching));
    counts.iter().fold((0.0, 0.0), |sum, count| {
        let (read, matching) = if count.is_sure { (count.read, count.matching) } else { usual };
        let share = (latest * scans / matching).clamp(least_share, 1.0);
        (sum.0 + read * share, sum.1 + matching.min(latest))
    })
}

impl Rows {
    fn span(&self, range: &KeyRange) -> Range<usize> {
        let first = self.keys.partition_point(|key| key < &range.start[..]);
        first..self.keys.partition_point(|key| range.ends_after(key)).max(first)
    }

    fn weight(&self, span: Range<usize>) -> f64 {
        self.before[span.end] - self.before[span.start]
    }

    /// The rows that a scan passes. One for the `latest` rows stops after those that tie with its
    /// last match; where that is, only a complete count can tell.
    fn read_by(&self, scan: &Scan, matches: &[usize], latest: Option<u64>) -> Range<usize> {
        let span = self.span(&scan.range);
        let (Some(newest), Some(latest), true) = (&scan.newest, latest, self.is_complete) else {
            return span;
        };
        let place = |bound| matches.partition_point(|&place| place < bound);
        let (mut found, skipped) =
            (matches[place(span.start)..place(span.end)].iter(), latest as usize - 1);
        let last = if scan.is_reversed { found.nth_back(skipped) } else { found.nth(skipped) };
        let Some(key) = last.map(|&place| self.keys.get(place)) else { return span };
        let ties = self.span(&KeyRange::with_prefix(&key[..newest.len().min(key.len())]));
        if scan.is_reversed { ties.start..span.end } else { span.start..ties.end }
    }
}
