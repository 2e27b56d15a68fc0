//! A table: its descriptor, the settings that follow from it, and its regions.

use super::hfile::Layout;
use super::rows::{Context, Retention, RowStore};
use super::{Clock, Config, Meta, TableDescriptor};
use crate::base::Fault;

pub type TableId = usize;

pub struct Table<R: RowStore> {
    pub descriptor: TableDescriptor,
    pub config: Config,
    /// Empty once the table is dropped.
    pub meta: Meta,
    /// Bytes before compression for each byte on disk.
    pub compression: f64,
    pub shared: R::Shared,
    /// The regions of a disabled table are closed.
    pub is_enabled: bool,
}

impl<R: RowStore> Table<R> {
    /// Refuses a table that serves no requests.
    pub fn check_enabled(&self) -> Result<(), Fault> {
        self.check_exists()?;
        if self.is_enabled {
            return Ok(());
        }
        let name = &self.descriptor.name;
        Err(Fault::new(
            format!("table `{name}` is disabled"),
            format!("first run: enable '{name}'"),
        ))
    }

    pub(super) fn check_exists(&self) -> Result<(), Fault> {
        if !self.meta.regions().is_empty() {
            return Ok(());
        }
        let message = format!("table `{}` has been dropped", self.descriptor.name);
        Err(Fault::new(message, "a table that is created again or truncated has a new id"))
    }

    /// What a read of `family` sees now.
    pub fn retention(&self, family: usize, clock: Clock) -> Retention {
        let family = &self.descriptor.families[family];
        Retention {
            versions: family.versions,
            min_versions: family.min_versions,
            expiry_ms: family.ttl_seconds.map(|ttl| clock.now_ms() - i64::from(ttl) * 1_000),
            drops_deletes: true,
        }
    }

    /// For work on a store; `all_files` if that work sees every cell of it.
    pub fn context(&self, family: usize, clock: Clock, all_files: bool) -> Context<'_, R> {
        let descriptor = &self.descriptor.families[family];
        Context {
            shared: &self.shared,
            layout: Layout {
                block_size: descriptor.block_size.unwrap_or(self.config.block_size),
                index_block_size: self.config.index_block_size,
                compression: self.compression,
                bloom_filter: descriptor.bloom_filter,
            },
            retention: Retention { drops_deletes: all_files, ..self.retention(family, clock) },
            now_ms: clock.now_ms(),
            position: clock.position,
            sequence_id: 0,
        }
    }
}
