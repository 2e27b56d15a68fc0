//! A checked scenario: all that a run needs, and nothing that it must read from a file.

use crate::base::units::Micros;
use crate::base::{Diagnostic, Place};
use crate::cluster::{Admin, ClusterSpec, TableDescriptor};
use crate::key::quantile_splits;
use crate::workload::{KeyMaker, KeySpec, Workload};

#[derive(Clone)]
pub struct Plan {
    pub title: String,
    pub seed: u64,
    pub workload: Workload,
    pub designs: Vec<Design>,
    pub events: Vec<ScheduledEvent>,
    /// What the user should know of how the input was read, such as settings that are not modelled.
    pub notes: Vec<String>,
    /// The scenario as it was written.
    pub text: String,
}

impl Plan {
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, workload: self.workload.with_seed(seed), ..self.clone() }
    }
}

/// One way to key and split the table. Each design runs on a cluster of its own.
#[derive(Clone, Debug)]
pub struct Design {
    pub name: String,
    /// The scenario's cluster with the design's own `config` laid over it.
    pub cluster: ClusterSpec,
    /// The design's own table, then its indexes.
    pub tables: Vec<TableSpec>,
    /// The qualifier in the design's own table; `q` without it.
    pub column: Option<KeySpec>,
    /// Each `expect` line, unparsed.
    pub expect: Vec<(String, Place)>,
}

#[derive(Clone, Debug)]
pub struct TableSpec {
    pub descriptor: TableDescriptor,
    pub key: KeySpec,
    pub splits: Splits,
    /// Bytes in each cell: the workload's, unless an index has its own.
    pub value_size: u32,
    /// Where HBase reads the `create` statement otherwise than it looks.
    pub traps: Vec<Trap>,
}

#[derive(Clone, Debug)]
pub enum Splits {
    /// Sorted, distinct and not empty.
    Keys(Vec<Vec<u8>>),
    /// Quantiles of the table's first keys.
    Sample { keys: u64, regions: usize },
}

impl Splits {
    /// How many regions the table starts with, at most.
    pub fn regions(&self) -> usize {
        match *self {
            Self::Keys(ref keys) => keys.len() + 1,
            Self::Sample { regions, .. } => regions,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Trap {
    pub message: String,
    pub fix: String,
}

impl TableSpec {
    /// The keys at which the table is split when it is created.
    pub fn split_keys(&self, workload: &Workload) -> Result<Vec<Vec<u8>>, Diagnostic> {
        match self.splits {
            Splits::Keys(ref keys) => Ok(keys.clone()),
            Splits::Sample { keys, regions } => {
                let first = 0..keys.min(workload.writes);
                Ok(quantile_splits(&KeyMaker::new(workload).rowkeys_at(&self.key, first)?, regions))
            }
        }
    }
}

/// An `[[event]]`.
#[derive(Clone, Debug)]
pub struct ScheduledEvent {
    pub at: Micros,
    pub every: Option<Micros>,
    pub admin: Admin,
    pub place: Place,
}
