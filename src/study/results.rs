//! The answer to a scenario. As JSON this is a format that users store: fields may be added to it,
//! and any other change raises `format`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::sim::{Latency, Mode};
use crate::workload::Access;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Results {
    pub format: u32,
    pub title: String,
    pub seed: u64,
    /// What to know before trusting the figures.
    pub notes: Vec<String>,
    pub designs: Vec<DesignResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Even,
    Skewed,
    Hot,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Even => "even",
            Self::Skewed => "skewed",
            Self::Hot => "hot",
        }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DesignResult {
    pub name: String,
    /// The rowkey's template.
    pub key: String,
    pub mode: Mode,
    /// How many writes stood for all of them.
    pub samples: u64,
    /// Null with one server or under 100 writes.
    pub verdict: Option<Verdict>,
    /// From 1, by `hot_share`; designs that are as good share one.
    pub rank: usize,
    /// The busiest server's mean share of a burst, after the run's first tenth.
    pub hot_share: f64,
    /// That of the worst step of the timeline.
    pub peak_hot_share: f64,
    /// 1 / `hot_share`.
    pub effective_servers: f64,
    /// The effective servers of keys that go to any server alike.
    pub ideal_servers: f64,
    /// From 0, where one server does all, to 1, as good as chance. It decides the verdict.
    pub spread: Option<f64>,
    pub writes: u64,
    /// Distinct rowkeys at the end.
    pub rows: u64,
    /// Cells that a later write replaced.
    pub cells_lost: u64,
    pub flush_bytes: u64,
    /// Of all store files at the end.
    pub bytes: u64,
    pub elapsed_s: f64,
    /// Modelled, as the next three; null without a capacity.
    pub backlog: Option<u64>,
    pub failed: Option<u64>,
    pub max_writes_per_s: Option<f64>,
    pub latency_ms: Option<Latency>,
    pub counts: CountsResult,
    /// At the end, in key order, the design's own table first.
    pub regions: Vec<RegionResult>,
    pub servers: Vec<ServerResult>,
    pub timeline: Vec<StepResult>,
    pub reads: Vec<ReadResult>,
    pub findings: Vec<Finding>,
    pub expectations: Vec<Expectation>,
    /// With several seeds, how the figures range over them. All else is of the first seed.
    pub seeds: Option<SeedRanges>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CountsResult {
    pub flushes: u64,
    pub compactions: u64,
    pub splits: u64,
    pub merges: u64,
    pub moves: u64,
    /// Times that the writer waited for memstore room.
    pub blocked: u64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RegionResult {
    pub table: String,
    /// As `Bytes.toStringBinary` prints it; empty where the range is open.
    pub start: String,
    pub end: String,
    pub server: String,
    /// All that fell in its key range during the run.
    pub writes: u64,
    pub reads: u64,
    pub rows: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ServerResult {
    pub name: String,
    /// False once it is drained or has crashed.
    pub live: bool,
    pub regions: usize,
    /// To every table, while it held the region.
    pub writes: u64,
    pub reads: u64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StepResult {
    /// The end of the step.
    pub t_s: f64,
    /// 0 for a step without writes.
    pub hot_share: f64,
    pub regions: usize,
    /// Done in this step.
    pub writes: u64,
    /// Of all store files.
    pub bytes: u64,
    /// Modelled; null without a capacity.
    pub backlog: Option<u64>,
    pub latency_ms: Option<Latency>,
}

/// Means for one request at the end of the run.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReadResult {
    pub name: String,
    /// The table that serves it most cheaply.
    pub table: String,
    pub access: Access,
    /// A get is one.
    pub scans: f64,
    /// Distinct regions touched.
    pub regions: f64,
    pub rows_read: f64,
    pub rows_read_per_row: f64,
    /// Of the requests' visits to regions, after the run's first tenth.
    pub hot_share: f64,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
    /// Where and when it shows, if it is about a stretch of keys.
    pub at: Option<FindingPlace>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FindingPlace {
    pub table: String,
    /// As `Bytes.toStringBinary` prints it; empty where the range is open.
    pub start: String,
    pub end: String,
    pub from_s: f64,
    pub to_s: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Problem,
    Note,
}

impl Finding {
    pub fn is_problem(&self) -> bool {
        self.severity == Severity::Problem
    }
}

/// An `expect` line, judged.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Expectation {
    pub expect: String,
    /// The figure as measured.
    pub actual: String,
    pub holds: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SeedRanges {
    pub count: usize,
    /// For each seed in turn.
    pub verdicts: Vec<Option<Verdict>>,
    /// The least and the most of each figure, under its name in `expect`.
    pub ranges: BTreeMap<String, [f64; 2]>,
}
