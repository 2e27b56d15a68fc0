//! What a table is made from, and what a cluster is made from.

use std::collections::BTreeMap;

use super::{Config, SplitPolicy};
use crate::base::Fault;
use crate::base::units::{GIB, MIB, MILLISECOND, Micros};

/// The servers of a cluster and their settings.
#[derive(Clone, Debug)]
pub struct ClusterSpec {
    pub servers: usize,
    /// Of each RegionServer, in bytes.
    pub heap: u64,
    /// Without it, nothing takes time and nothing waits.
    pub capacity: Option<Capacity>,
    pub config: Config,
}

impl Default for ClusterSpec {
    fn default() -> Self {
        Self { servers: 4, heap: 32 * GIB, capacity: None, config: Config::default() }
    }
}

/// What one server can do in a second, and how long a region stays closed.
#[derive(Clone, Debug)]
pub struct Capacity {
    pub writes: f64,
    pub reads: f64,
    /// Bytes of store file that a flush writes.
    pub flush: u64,
    /// Bytes of a dead server's log that each live one replays.
    pub replay: u64,
    /// For a split or a merge, after the last flush.
    pub split_outage: Micros,
    /// For a move, after the last flush.
    pub move_outage: Micros,
}

impl Default for Capacity {
    fn default() -> Self {
        Self {
            writes: 20_000.0,
            reads: 10_000.0,
            flush: 100 * MIB,
            replay: 100 * MIB,
            split_outage: 650 * MILLISECOND,
            move_outage: 350 * MILLISECOND,
        }
    }
}

/// A table's attributes, as `create` gives them.
#[derive(Clone, Debug, PartialEq)]
pub struct TableDescriptor {
    pub name: String,
    /// A workload writes to the first.
    pub families: Vec<FamilyDescriptor>,
    pub max_filesize: Option<u64>,
    pub memstore_flush_size: Option<u64>,
    pub split_policy: Option<SplitPolicy>,
    pub split_enabled: bool,
    pub merge_enabled: bool,
    pub compaction_enabled: bool,
    pub normalization_enabled: Option<bool>,
    pub normalizer_target_region_count: Option<u64>,
    pub normalizer_target_region_size_mb: Option<u64>,
    /// CONFIGURATION and METADATA, and any attribute that is kept but not modelled.
    pub values: BTreeMap<String, String>,
}

impl TableDescriptor {
    /// A table with the one family `f`.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            families: vec![FamilyDescriptor::new("f")],
            max_filesize: None,
            memstore_flush_size: None,
            split_policy: None,
            split_enabled: true,
            merge_enabled: true,
            compaction_enabled: true,
            normalization_enabled: None,
            normalizer_target_region_count: None,
            normalizer_target_region_size_mb: None,
            values: BTreeMap::new(),
        }
    }

    /// The family's place among the families.
    pub fn find_family(&self, name: &str) -> Result<usize, Fault> {
        let mut names = self.families.iter().map(|family| family.name.as_str());
        let known = names.clone();
        names.position(|it| it == name).ok_or_else(|| Fault::unknown("column family", name, known))
    }

    /// The site's settings with this table's laid over them, and those of its first family on top.
    pub fn config(&self, site: &Config) -> Result<Config, Fault> {
        let mut config = site.clone();
        let family = self.families.iter().take(1).flat_map(|family| &family.values);
        for (key, value) in self.values.iter().chain(family) {
            if Config::models(key) {
                config.set(key, value)?;
            }
        }
        config.max_filesize = self.max_filesize.unwrap_or(config.max_filesize);
        config.flush_size = self.memstore_flush_size.unwrap_or(config.flush_size);
        config.split_policy = self.split_policy.unwrap_or(config.split_policy);
        config.normalization_enabled =
            self.normalization_enabled.unwrap_or(config.normalization_enabled);
        Ok(config)
    }
}

/// A column family's attributes.
#[derive(Clone, Debug, PartialEq)]
pub struct FamilyDescriptor {
    pub name: String,
    pub versions: u32,
    pub min_versions: u32,
    /// `None` is FOREVER.
    pub ttl_seconds: Option<u32>,
    pub block_size: Option<u64>,
    /// Whether files carry a row Bloom filter.
    pub bloom_filter: bool,
    /// CONFIGURATION and METADATA, and any attribute that is kept but not modelled.
    pub values: BTreeMap<String, String>,
}

impl FamilyDescriptor {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            versions: 1,
            min_versions: 0,
            ttl_seconds: None,
            block_size: None,
            bloom_filter: true,
            values: BTreeMap::new(),
        }
    }
}
