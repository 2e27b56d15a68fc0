//! Finding tables, regions and servers by the names that people type.

use super::rows::RowStore;
use super::{Cluster, RegionId, ServerId, TableId, region_label, server_name};
use crate::base::Fault;
use crate::base::units::MILLISECOND;
use crate::key::{RegionName, region_name, to_string_binary};

impl<R: RowStore> Cluster<R> {
    pub fn region_name(&self, id: RegionId) -> RegionName {
        let region = &self.regions[id];
        // A daughter's id must pass its parent's even within one millisecond.
        let generation = std::iter::successors(Some(id), |&it| {
            let parents = self.regions[it].parents.iter().copied();
            parents.max().filter(|&parent| {
                self.regions[parent].created_at / MILLISECOND == region.created_at / MILLISECOND
            })
        });
        let created_ms =
            self.clock.start_ms + region.created_at / MILLISECOND + generation.count() as i64 - 1;
        region_name(&self.tables[region.table].descriptor.name, &region.range.start, created_ms)
    }

    /// Of the tables that have not been dropped, sorted.
    pub fn table_names(&self) -> Vec<&str> {
        let tables = self.tables.iter().filter(|table| !table.meta.regions().is_empty());
        let mut names: Vec<&str> = tables.map(|table| table.descriptor.name.as_str()).collect();
        names.sort_unstable();
        names
    }

    pub fn find_table(&self, name: &[u8]) -> Option<TableId> {
        self.tables
            .iter()
            .position(|it| it.descriptor.name.as_bytes() == name && !it.meta.regions().is_empty())
    }

    /// All the regions of a table, or the one region, that a [`super::Target`] names.
    pub fn find_regions(&self, target: &[u8]) -> Result<Vec<RegionId>, Fault> {
        match self.find_table(target) {
            Some(table) => Ok(self.tables[table].meta.regions().to_vec()),
            None => Ok(vec![self.find_region(target)?]),
        }
    }

    pub fn find_region(&self, target: &[u8]) -> Result<RegionId, Fault> {
        let by_place = || {
            let place: usize = str::from_utf8(target.strip_prefix(b"#")?).ok()?.parse().ok()?;
            let table = self.tables.iter().find(|table| !table.meta.regions().is_empty())?;
            table.meta.regions().get(place.checked_sub(1)?).copied()
        };
        let by_name = || {
            self.current_regions().find(|&region| {
                let name = self.region_name(region);
                [&name.full[..], name.encoded.as_bytes(), region_label(region).as_bytes()]
                    .contains(&target)
            })
        };
        let by_key = || {
            let comma = target.iter().position(|&byte| byte == b',')?;
            let table = self.find_table(&target[..comma]).filter(|_| !is_full_name(target))?;
            Some(self.tables[table].meta.locate(&target[comma + 1..]))
        };
        by_place().or_else(by_key).or_else(by_name).ok_or_else(|| {
            Fault::new(
                format!("no table or region is called `{}`", to_string_binary(target)),
                "name a region by its encoded name, as 'TABLE,KEY' by a key in it, or as '#3' by its place",
            )
        })
    }

    pub fn find_server(&self, name: &str) -> Result<ServerId, Fault> {
        let host = name.split([',', ':']).next().unwrap_or_default().trim();
        (0..self.servers.len()).find(|&it| server_name(it).eq_ignore_ascii_case(host)).ok_or_else(
            || {
                let last = server_name(self.servers.len() - 1);
                Fault::new(
                    format!("no server is called `{name}`"),
                    format!("the servers are rs1 to {last}"),
                )
            },
        )
    }
}

/// Whether the text ends as a region's full name does, with its encoded name between dots.
fn is_full_name(target: &[u8]) -> bool {
    matches!(target.last_chunk::<34>(), Some([b'.', .., b'.']))
}
