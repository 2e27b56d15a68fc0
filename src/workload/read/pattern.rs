//! The scans of a request, with gaps for what each reader knows.

use serde::Serialize;

use super::order::Stretch;
use super::plan::Role;
use super::salt::MAX_SCANS;
use super::{Extent, ReadPlan};
use crate::expr::{Evaluator, Expr, Value};
use crate::key::KeyRange;

/// A reader scans a range in this many parts at most, where its encoding wraps or grows a digit.
const MAX_STRETCHES: usize = 20;
/// And opens a scan for each of this many days or hours, to reach a field that follows them.
const MAX_PERIODS: usize = 400;

/// How a reader must ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Get,
    Scan,
    /// A get or a scan for each bucket.
    FanOut,
    FullScan,
}

/// A get is a scan of one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scan {
    pub range: KeyRange,
    /// For a scan that starts among the newest rows and stops when it has enough: what their keys
    /// start with.
    pub newest: Option<Vec<u8>>,
    /// Whether such a scan runs backwards.
    pub is_reversed: bool,
}

impl Scan {
    /// The keys whose regions it visits. One for the latest rows is taken to find them in the first.
    pub fn visited(self) -> KeyRange {
        self.newest.map_or(self.range, |newest| KeyRange::with_prefix(&newest))
    }
}

#[derive(Clone)]
enum Token {
    Bytes(Vec<u8>),
    Known(usize),
}

#[derive(Clone)]
enum Tail {
    Nothing,
    Anything,
    /// The bytes for the range's lowest value and for its highest, which may sort either way.
    Between([Vec<u8>; 2]),
    /// The same, where other parts of the range lie among these rows, so the newest may be anywhere.
    Among([Vec<u8>; 2]),
}

#[derive(Clone)]
pub(super) struct Pattern {
    prefix: Vec<Token>,
    tail: Tail,
}

impl Pattern {
    /// The scan of the reader whose known pieces are `known`.
    pub fn scan<'v>(&self, known: impl Fn(usize) -> &'v Value, is_latest: bool) -> Scan {
        let mut prefix = Vec::new();
        for token in &self.prefix {
            match token {
                Token::Bytes(bytes) => prefix.extend(bytes),
                Token::Known(place) => prefix.extend(known(*place).bytes().iter()),
            }
        }
        let whole = |range| Scan { range, newest: None, is_reversed: false };
        match &self.tail {
            Tail::Nothing => whole(KeyRange::of_row(&prefix)),
            Tail::Anything => whole(KeyRange::with_prefix(&prefix)),
            Tail::Between(ends) | Tail::Among(ends) => {
                let ends = ends.each_ref().map(|end| [&prefix[..], end].concat());
                let (range, [low, high]) = (spanned(&ends), ends);
                let stops_early = is_latest && matches!(self.tail, Tail::Between(_));
                Scan { range, is_reversed: low < high, newest: stops_early.then_some(high) }
            }
        }
    }
}

/// The keys from those that start with one end to those that start with the other.
fn spanned([a, b]: &[Vec<u8>; 2]) -> KeyRange {
    KeyRange::new(a.min(b).clone(), KeyRange::with_prefix(a.max(b)).end)
}

/// The narrowest scans that a reader can make.
pub(super) struct Layout<'a> {
    pub patterns: Vec<Pattern>,
    /// The pieces that select rows, and those that multiply the scans.
    pub narrowing: Vec<&'a Expr>,
    pub fanning: Vec<&'a Expr>,
    /// The piece at which the reader has to give up.
    pub obstacle: Option<&'a Expr>,
}

/// The start of a scan's keys, and the values of the range that it stands for.
type Branch = (Vec<Token>, Stretch);

impl<'a> Layout<'a> {
    /// Walks the key from the left, and keeps the scans as they stood after the last piece that
    /// narrowed them: a salt is worth trying only if something useful follows it.
    pub fn of(plan: &'a ReadPlan, range: Stretch) -> Self {
        let mut evaluator = plan.workload.evaluator();
        let (patterns, narrowing, mut fanning) = (Vec::new(), Vec::new(), Vec::new());
        let mut layout = Self { patterns, narrowing, fanning: Vec::new(), obstacle: None };
        let (mut branches, mut is_current) = (vec![(Vec::new(), range)], true);
        layout.patterns = closed(&branches, Tail::Anything);
        for (at, (piece, role)) in plan.pieces.iter().enumerate() {
            if let Role::Ordered(_) = role
                && let Some(patterns) = ranges(&mut evaluator, &plan.pieces[at..], &branches)
            {
                layout.narrow(piece, patterns, &fanning);
                if layout.patterns.len() > branches.len() {
                    layout.fanning.push(piece);
                }
            }
            let Some(next) = extended(plan, &mut evaluator, at, &branches) else {
                return Self { obstacle: Some(piece), ..layout };
            };
            if next.len() > branches.len() {
                fanning.push(piece);
            }
            branches = next;
            match role {
                Role::Known(_) => {
                    is_current = true;
                    layout.narrow(piece, closed(&branches, Tail::Anything), &fanning);
                }
                Role::Literal(_) if is_current => {
                    layout.patterns = closed(&branches, Tail::Anything)
                }
                _ => is_current = false,
            }
        }
        if is_current && plan.obstacle.is_none() {
            layout.patterns = closed(&branches, Tail::Nothing);
        }
        Self { obstacle: plan.obstacle.as_ref(), ..layout }
    }

    fn narrow(&mut self, piece: &'a Expr, patterns: Vec<Pattern>, fanning: &[&'a Expr]) {
        self.narrowing.push(piece);
        self.fanning = fanning.to_vec();
        self.patterns = patterns;
    }

    pub fn access(&self) -> Access {
        match &self.patterns[..] {
            _ if self.narrowing.is_empty() => Access::FullScan,
            [Pattern { tail: Tail::Nothing, .. }] => Access::Get,
            [_] => Access::Scan,
            _ => Access::FanOut,
        }
    }
}

fn closed(branches: &[Branch], tail: Tail) -> Vec<Pattern> {
    let pattern = |(prefix, _): &Branch| Pattern { prefix: prefix.clone(), tail: tail.clone() };
    branches.iter().map(pattern).collect()
}

/// The branches with each value of the piece `at` after them, unless those are too many.
fn extended(
    plan: &ReadPlan,
    evaluator: &mut Evaluator,
    at: usize,
    branches: &[Branch],
) -> Option<Vec<Branch>> {
    let mut next = Vec::new();
    for group in branches.chunk_by(|a, b| a.1 == b.1) {
        let stretch = &group[0].1;
        let fixed = |bytes: &Vec<u8>| (Token::Bytes(bytes.clone()), stretch.clone());
        let choices = match &plan.pieces[at].1 {
            Role::Literal(bytes) => vec![fixed(bytes)],
            Role::Known(place) => vec![(Token::Known(*place), stretch.clone())],
            Role::Salt(values) => values.iter().map(fixed).collect(),
            Role::Ordered(ordered) => {
                plan.pieces[at..].iter().find(|(_, role)| matches!(role, Role::Known(_)))?;
                let is_latest = matches!(plan.read.range, Some((_, Extent::Latest(_))));
                let most = if is_latest { 1 } else { MAX_PERIODS };
                let periods = ordered.cut(evaluator, stretch, true, most)?;
                let firsts: Vec<Value> = periods.iter().map(|period| period[0].clone()).collect();
                let values = ordered.bytes(evaluator, &firsts)?;
                values.into_iter().map(Token::Bytes).zip(periods).collect()
            }
        };
        if next.len() + choices.len() * group.len() > MAX_SCANS {
            return None;
        }
        for (token, stretch) in choices {
            let longer =
                |(prefix, _): &Branch| [&prefix[..], std::slice::from_ref(&token)].concat();
            next.extend(group.iter().map(|branch| (longer(branch), stretch.clone())));
        }
    }
    Some(next)
}

/// For each branch, scans over the range by the first of `pieces`.
fn ranges(
    evaluator: &mut Evaluator,
    pieces: &[(Expr, Role)],
    branches: &[Branch],
) -> Option<Vec<Pattern>> {
    let Role::Ordered(first) = &pieces[0].1 else { return None };
    let mut patterns = Vec::new();
    for group in branches.chunk_by(|a, b| a.1 == b.1) {
        let stretches = first.cut(evaluator, &group[0].1, false, MAX_STRETCHES)?;
        let all = stretches.iter().map(|stretch| ends(evaluator, pieces, stretch));
        let all = all.collect::<Option<Vec<_>>>()?;
        for own in &all {
            let range = spanned(own);
            let meets = |it: &KeyRange| it.ends_after(&range.start) && range.ends_after(&it.start);
            let is_alone = all.iter().map(spanned).filter(meets).count() == 1;
            let tail = if is_alone { Tail::Between } else { Tail::Among };
            patterns.extend(closed(group, tail(own.clone())));
        }
    }
    (patterns.len() <= MAX_SCANS).then_some(patterns)
}

/// The bytes at both ends of a stretch, of as many pieces as sort the same way: `{day}_{ts}`.
fn ends(
    evaluator: &mut Evaluator,
    pieces: &[(Expr, Role)],
    stretch: &Stretch,
) -> Option<[Vec<u8>; 2]> {
    let mut ends = [Vec::new(), Vec::new()];
    for (_, role) in pieces {
        let bytes = match role {
            Role::Literal(bytes) => vec![bytes.clone()],
            Role::Ordered(it) if it.cut(evaluator, stretch, false, 1).is_some() => {
                it.bytes(evaluator, stretch)?
            }
            _ => break,
        };
        let (low, high) = (&bytes[0], &bytes[bytes.len() - 1]);
        if low.cmp(high).is_ne() && ends[0].cmp(&ends[1]) == high.cmp(low) {
            break;
        }
        // Text of several lengths sorts only as far as the shortest goes.
        let shortest = bytes.iter().map(Vec::len).min()?;
        ends[0].extend(&low[..shortest]);
        ends[1].extend(&high[..shortest]);
        if bytes.iter().any(|it| it.len() > shortest) {
            break;
        }
    }
    Some(ends)
}
