//! Changes to a whole table: disable, enable, alter, drop and truncate.

use super::rows::RowStore;
use super::{Cluster, RegionState, Store, TableDescriptor, TableId};
use crate::base::Fault;

impl<R: RowStore> Cluster<R> {
    /// Flushes and closes the table's regions. They keep their files, and no server holds them.
    pub fn disable_table(&mut self, table: TableId) -> Result<(), Fault> {
        self.tables[table].check_enabled()?;
        self.await_transitions();
        self.tables[table].is_enabled = false;
        for region in self.tables[table].meta.regions().to_vec() {
            self.close_region(region);
            self.detach(region);
        }
        self.placement_version += 1;
        Ok(())
    }

    /// Opens each region on the server that held it, if that is still live.
    pub fn enable_table(&mut self, table: TableId) -> Result<(), Fault> {
        self.check_disabled(table)?;
        self.tables[table].is_enabled = true;
        let regions = self.tables[table].meta.regions().iter();
        self.reopen_on(&regions.map(|&it| (it, self.regions[it].server)).collect::<Vec<_>>());
        Ok(())
    }

    /// Gives the table new attributes and families, but not a new name. A family that is left out
    /// loses its cells. Open regions are closed and opened again, which flushes them.
    pub fn alter_table(&mut self, id: TableId, descriptor: TableDescriptor) -> Result<(), Fault> {
        check_families(&descriptor)?;
        self.tables[id].check_exists()?;
        let config = descriptor.config(&self.spec.config)?;
        let was_enabled = self.disable_table(id).is_ok();
        let table = &mut self.tables[id];
        let places: Vec<_> = descriptor
            .families
            .iter()
            .map(|it| table.descriptor.find_family(&it.name).ok())
            .collect();
        for &region in table.meta.regions() {
            let stores = &mut self.regions[region].stores;
            let mut old: Vec<_> = stores.drain(..).map(Some).collect();
            let kept = places.iter().map(|place| place.and_then(|family| old[family].take()));
            stores
                .extend(kept.map(|it| it.unwrap_or_else(|| Store::new(R::default(), Vec::new()))));
        }
        let name = std::mem::take(&mut table.descriptor.name);
        (table.descriptor, table.config) = (TableDescriptor { name, ..descriptor }, config);
        if was_enabled { self.enable_table(id) } else { Ok(()) }
    }

    /// Removes a disabled table. Its [`TableId`] is never used again.
    pub fn drop_table(&mut self, id: TableId) -> Result<(), Fault> {
        self.check_disabled(id)?;
        let table = &mut self.tables[id];
        table.shared = R::Shared::default();
        for &region in std::mem::take(&mut table.meta).regions() {
            let region = &mut self.regions[region];
            (region.state, region.gone_at) = (RegionState::Gone, Some(self.clock.now));
            region.stores.clear();
        }
        Ok(())
    }

    /// Drops the table and creates it again, with one region unless it keeps its split keys.
    pub fn truncate_table(&mut self, id: TableId, keeps_splits: bool) -> Result<TableId, Fault> {
        if self.tables[id].is_enabled {
            self.disable_table(id)?;
        }
        let table = &self.tables[id];
        let later = table.meta.regions().iter().skip(1).filter(|_| keeps_splits);
        let split_keys: Vec<_> = later.map(|&it| self.regions[it].range.start.clone()).collect();
        let (descriptor, compression) = (table.descriptor.clone(), table.compression);
        self.drop_table(id)?;
        let table = self.create_table(descriptor, &split_keys)?;
        self.tables[table].compression = compression;
        Ok(table)
    }

    /// Lets time pass until no split, merge, move or recovery is under way.
    pub fn await_transitions(&mut self) {
        while self.is_in_transition() {
            self.run_until(self.next_timer());
        }
    }

    pub(super) fn check_new_table(
        &self,
        descriptor: &TableDescriptor,
        split_keys: &[Vec<u8>],
    ) -> Result<(), Fault> {
        let name = &descriptor.name;
        if self.find_table(name.as_bytes()).is_some() {
            let hint = format!("choose another name, or empty it with: truncate '{name}'");
            return Err(Fault::new(format!("table `{name}` already exists"), hint));
        }
        if !split_keys.is_sorted_by(|a, b| a < b) || split_keys.first().is_some_and(Vec::is_empty) {
            let hint = "give them in byte order, each once and none empty";
            return Err(Fault::new("the split keys do not rise", hint));
        }
        check_families(descriptor)
    }

    fn check_disabled(&self, table: TableId) -> Result<(), Fault> {
        let table = &self.tables[table];
        table.check_exists()?;
        if !table.is_enabled {
            return Ok(());
        }
        let name = &table.descriptor.name;
        Err(Fault::new(
            format!("table `{name}` is enabled"),
            format!("first run: disable '{name}'"),
        ))
    }
}

fn check_families(descriptor: &TableDescriptor) -> Result<(), Fault> {
    if descriptor.families.is_empty() {
        return Err(Fault::new("the table would have no column family", "keep at least one"));
    }
    Ok(())
}
