//! The requests that readers make at one point of the run.

use std::ops::Range;

use super::pattern::Layout;
use super::{Access, Extent, Pick, ReadPlan, Scan};
use crate::base::Diagnostic;
use crate::base::random::{below, draw, fraction, spread, stream_id};
use crate::base::units::Micros;
use crate::expr::{Expr, Records, Value, Zipf};
use crate::workload::KeyMaker;

/// The ends of a range are those of this many of its writes, the first and the last among them.
const RANGE_SAMPLES: u64 = 256;

pub struct Moment<'a> {
    pub(super) plan: &'a ReadPlan<'a>,
    /// The writes that have not expired, and those of them that a range goes back over.
    pub(super) live: Range<u64>,
    pub(super) window: Range<u64>,
    /// The values of the range's field in the window, sorted by [`ReadPlan::rank`].
    pub(super) values: Vec<Value>,
    pub(super) layout: Layout<'a>,
    pub(super) stream: u64,
    zipf: Zipf,
}

/// Some requests of one moment.
pub struct Requests<'a> {
    moment: &'a Moment<'a>,
    /// For each request, the write that it asks about.
    pub records: Records,
    /// For each known piece of the key, its value in each request.
    known: Vec<Vec<Value>>,
}

impl<'a> Moment<'a> {
    pub(super) fn new(plan: &'a ReadPlan, position: u64) -> Result<Self, Diagnostic> {
        let (workload, read) = (plan.workload, plan.read);
        let since = |age: Micros| {
            let time = (workload.schedule.due(position) - age).max(0);
            workload.schedule.due_before(time).min(position - 1)
        };
        let live = plan.ttl.map_or(0, since)..position;
        let window = match read.range {
            Some((_, Extent::Last(age))) => since(age).max(live.start)..position,
            _ => live.clone(),
        };
        let stream = stream_id(workload.fields.seed(), &format!("read {}", read.name));
        let mut values = Vec::new();
        if let Some(variable) = plan.variable() {
            let mut writes = spread(stream, window.clone(), RANGE_SAMPLES);
            writes.extend([window.start, position - 1]);
            values =
                KeyMaker::new(workload).values(plan.key, variable, &workload.records(writes))?;
            values.sort_by_cached_key(|value| plan.rank(value));
        }
        let stretch = match &values[..] {
            [low @ Value::Int(_), .., high] => vec![low.clone(), high.clone()],
            all => all.to_vec(),
        };
        let items = if read.pick == Pick::Zipf { workload.writes } else { position - window.start };
        let zipf = Zipf::new(items, Zipf::DEFAULT_THETA);
        Ok(Self { plan, live, window, values, layout: Layout::of(plan, stretch), stream, zipf })
    }

    pub fn access(&self) -> Access {
        self.layout.access()
    }

    /// The scans of each request.
    pub fn scans(&self) -> usize {
        self.layout.patterns.len()
    }

    /// The lowest and the highest value that a range asks for.
    pub fn range(&self) -> Option<(&Value, &Value)> {
        self.values.first().zip(self.values.last())
    }

    /// The requests with these numbers. They are the same for every design.
    pub fn requests(&self, numbers: Range<u64>) -> Result<Requests<'_>, Diagnostic> {
        let (plan, stream) = (self.plan, draw(self.stream, self.live.end));
        let records = plan.workload.records(numbers.map(|number| self.pick(draw(stream, number))));
        let mut maker = KeyMaker::new(plan.workload);
        let values = |piece: &Expr| maker.values(plan.key, piece, &records);
        let known = plan.known.iter().map(values).collect::<Result<_, _>>()?;
        Ok(Requests { moment: self, records, known })
    }

    pub(super) fn latest(&self) -> Option<u64> {
        match self.plan.read.range {
            Some((_, Extent::Latest(rows))) => Some(rows),
            _ => None,
        }
    }

    fn pick(&self, bits: u64) -> u64 {
        let Range { start, end } = self.window;
        match self.plan.read.pick {
            Pick::Uniform => start + below(bits, end - start),
            Pick::Recent => end - 1 - self.zipf.rank(fraction(bits)),
            Pick::Zipf => {
                // Each rank has a chain of ever earlier writes, and stands for the latest that is
                // done, so a popular row stays popular while the table grows.
                let (chain, mut write) =
                    (draw(self.stream, !self.zipf.rank(fraction(bits))), u64::MAX);
                while write >= end {
                    write = below(draw(chain, write), write.min(self.zipf.items));
                }
                if write < self.live.start { start + below(chain, end - start) } else { write }
            }
        }
    }
}

impl Requests<'_> {
    /// The starts of two requests' scans, of which the second lies inside the first, and the piece
    /// whose length differs between them.
    pub(super) fn overlap(&self) -> Option<(&Expr, [Vec<u8>; 2])> {
        let firsts =
            (0..self.records.len()).filter_map(|it| Some((self.scans(it).next()?.range, it)));
        let mut ranges: Vec<_> = firsts.collect();
        ranges.sort_unstable_by(|a, b| (&a.0.start, a.1).cmp(&(&b.0.start, b.1)));
        let mut pairs = ranges.array_windows();
        let [a, b] = pairs.find(|[a, b]| a.0.start != b.0.start && a.0.contains(&b.0.start))?;
        let differs = |values: &Vec<Value>| values[a.1].bytes().len() != values[b.1].bytes().len();
        let piece = &self.moment.plan.known[self.known.iter().position(differs)?];
        Some((piece, [a, b].map(|it| it.0.start.clone())))
    }

    /// The scans of the request at this place among them.
    pub fn scans(&self, request: usize) -> impl Iterator<Item = Scan> {
        let is_latest = self.moment.latest().is_some();
        let patterns = self.moment.layout.patterns.iter();
        patterns.map(move |pattern| pattern.scan(|piece| &self.known[piece][request], is_latest))
    }
}
