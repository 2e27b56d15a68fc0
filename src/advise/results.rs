//! Advice as it is reported. As JSON, fields may be added to it, and any other change raises `format`.

use serde::Serialize;

use super::candidate::Candidate;
use super::java::{self, Sample};
use crate::base::Diagnostic;
use crate::key::to_string_binary;
use crate::sim::{Design, TableSpec};
use crate::statement::create_table;
use crate::study::{DesignResult, Finding, ReadResult, Verdict};
use crate::workload::Workload;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    pub format: u32,
    pub seed: u64,
    pub conclusion: Conclusion,
    pub summary: String,
    pub own: Entry,
    /// The best first. They are even if the conclusion is `better`, and else only less hot.
    pub advice: Vec<Entry>,
    /// For each table of the first advice, or of the user's design if that is as good.
    pub recipes: Vec<Recipe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    Better,
    AlreadyAsGood,
    Narrow,
    NoKeyCanHelp,
    NoneEven,
}

/// A design, and how it ran; the figures are those of `run`.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: String,
    pub idea: String,
    pub key: String,
    /// When the table is created.
    pub regions: usize,
    pub verdict: Option<Verdict>,
    pub hot_share: f64,
    pub effective_servers: f64,
    pub writes: u64,
    pub rows: u64,
    pub reads: Vec<ReadResult>,
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub design: Design,
}

impl Entry {
    pub(super) fn of(candidate: &Candidate, result: &DesignResult) -> Self {
        Self {
            name: result.name.clone(),
            idea: candidate.idea.clone(),
            key: result.key.clone(),
            regions: candidate.design.tables[0].splits.regions(),
            verdict: result.verdict,
            hot_share: result.hot_share,
            effective_servers: result.effective_servers,
            writes: result.writes,
            rows: result.rows,
            reads: result.reads.clone(),
            findings: result.findings.clone(),
            design: candidate.design.clone(),
        }
    }
}

/// All that it takes to put one table into production.
#[derive(Clone, Debug, Serialize)]
pub struct Recipe {
    pub table: String,
    pub key: String,
    /// For the HBase shell.
    pub create: String,
    /// As `Bytes.toStringBinary` prints them.
    pub splits: Vec<String>,
    /// A class that builds the key, and whose `main` checks the samples.
    pub java: String,
    pub samples: Vec<Sample>,
}

impl Recipe {
    pub(super) fn all(
        workload: &Workload,
        design: &Design,
        samples: u64,
    ) -> Result<Vec<Self>, Diagnostic> {
        let recipe = |(place, table): (usize, &TableSpec)| {
            let class = if place == 0 { "RowKey".into() } else { format!("IndexKey{place}") };
            let (splits, samples) =
                (table.split_keys(workload)?, java::samples(workload, &table.key, samples)?);
            Ok(Self {
                table: table.descriptor.name.clone(),
                key: table.key.template.text().into(),
                create: create_table(&table.descriptor, &splits),
                splits: splits.iter().map(|key| to_string_binary(key)).collect(),
                java: java::class(&class, &table.key.template, &workload.fields, &samples),
                samples,
            })
        };
        design.tables.iter().enumerate().map(recipe).collect()
    }
}
