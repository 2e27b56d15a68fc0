//! A design that might be advised, and how it compares with another before either is simulated.

use crate::sim::Design;
use crate::workload::{Access, ReadCost};

/// Efforts within this factor are a tie, since they come from a small sample.
const TIE: f64 = 1.3;

/// What is done to the user's design, from the simplest change to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Nothing,
    Index,
    Splits,
    Order,
    PhoenixSalt,
    Hash,
    Salt,
    Reversal,
}

impl Change {
    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "unchanged",
            Self::Index => "new-index-key",
            Self::Splits => "pre-split",
            Self::Order => "reordered",
            Self::PhoenixSalt => "phoenix-salt",
            Self::Hash => "hash-prefix",
            Self::Salt => "salted",
            Self::Reversal => "reversed",
        }
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub design: Design,
    pub change: Change,
    /// The change in words.
    pub idea: String,
    /// By the screen.
    pub spreads: bool,
    pub heat: f64,
    /// For each read, its rate and its cost on the cheapest table.
    pub reads: Vec<(f64, ReadCost)>,
    /// By what it costs the readers, from 0; candidates that tie share one.
    pub standing: usize,
}

impl Candidate {
    pub fn full_scans(&self) -> impl Iterator<Item = bool> {
        self.reads.iter().map(|(_, cost)| cost.access == Access::FullScan)
    }

    /// The geometric mean over requests, so that a read which no key serves does not drown the rest.
    pub fn effort(&self) -> f64 {
        let all: f64 = self.reads.iter().map(|(rate, _)| rate).sum();
        libm::exp(self.reads.iter().map(|(rate, cost)| rate / all * libm::log(cost.effort())).sum())
    }

    /// Whether some read is plainly cheaper here, so that `other` does not beat this.
    pub fn wins_a_read(&self, other: &Self) -> bool {
        self.reads.iter().zip(&other.reads).any(|(own, its)| TIE * own.1.effort() < its.1.effort())
    }

    /// How many reads that `other` serves need the whole table here.
    pub fn reads_lost(&self, other: &Self) -> usize {
        self.full_scans().zip(other.full_scans()).filter(|&(own, its)| own && !its).count()
    }

    pub fn is_cheaper_than(&self, other: &Self) -> bool {
        TIE * self.effort() < other.effort() && self.reads_lost(other) == 0
    }

    pub fn ties_with(&self, cheaper: &Self) -> bool {
        self.effort() <= TIE * cheaper.effort()
    }
}
