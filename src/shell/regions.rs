//! A table's regions, listed.

use super::call::{Call, Result, bytes};
use super::meta::PORT;
use super::session::Session;
use crate::base::text::grouped;
use crate::base::units::format_size;
use crate::cluster::rows::RowStore;
use crate::cluster::{Region, RegionId, Scan, region_label, server_name};
use crate::key::to_string_binary;
use crate::report::terminal::layout::{self, Column};
use crate::report::words::fit;

/// The columns of `list_regions`, with their least widths.
const COLUMNS: [(&str, usize); 7] = [
    ("SERVER_NAME", 12),
    ("REGION_NAME", 12),
    ("START_KEY", 10),
    ("END_KEY", 10),
    ("SIZE", 5),
    ("REQ", 5),
    ("LOCALITY", 10),
];

impl<R: RowStore + 'static> Session<R> {
    pub fn list_regions(&self, call: &mut Call) -> Result {
        let regions = self.cluster.tables[self.enabled_table(call)?].meta.regions();
        let row = |&id: &RegionId| {
            let region = &self.cluster.regions[id];
            let key = |key: &[u8]| to_string_binary(key).trim().to_owned();
            [
                self.full_server_name(region.server),
                key(&self.cluster.region_name(id).full),
                key(&region.range.start),
                key(&region.range.end),
                region.size_mb().to_string(),
                ((region.writes + region.reads) as u64).to_string(),
                // Locality is not modelled.
                String::new(),
            ]
        };
        let rows: Vec<[String; 7]> = regions.iter().map(row).collect();
        let widths: [usize; 7] = std::array::from_fn(|at| {
            rows.iter().map(|row| row[at].len()).fold(COLUMNS[at].1, usize::max)
        });
        let heading = [COLUMNS.map(|it| it.0.to_owned()), widths.map(|it| "-".repeat(it))];
        for row in heading.iter().chain(&rows) {
            let cells = row.iter().zip(widths).map(|(cell, width)| format!(" {cell:>width$} |"));
            call.print(&cells.collect::<String>());
        }
        call.print(&format!(" {} rows", rows.len()));
        Ok(())
    }

    pub fn get_splits(&self, call: &mut Call) -> Result {
        let regions = self.cluster.tables[self.table(call)?].meta.regions();
        call.print(&format!("Total number of splits = {}", regions.len()));
        for &region in &regions[1..] {
            call.print(&to_string_binary(&self.cluster.regions[region].range.start));
        }
        Ok(())
    }

    pub fn locate_region(&mut self, call: &mut Call) -> Result {
        let (table, row) = (self.enabled_table(call)?, bytes(&call.arguments()[1])?);
        self.client.reach(&self.cluster, table, &row, call);
        let region = self.cluster.tables[table].meta.locate(&row);
        let host = format!("{}:{PORT}", server_name(self.cluster.regions[region].server));
        call.print_heading("HOST", "REGION");
        call.print_pair(&host, &self.region_info(region));
        call.print_count(1);
        Ok(())
    }

    pub fn regions(&mut self, call: &mut Call) -> Result {
        let ids = self.cluster.tables[self.enabled_table(call)?].meta.regions().to_vec();
        let rows =
            ids.iter().map(|&id| self.rows_of(id).map(grouped)).collect::<Result<Vec<_>>>()?;
        let cells = |cell: fn(&Region<R>) -> String| -> Vec<String> {
            ids.iter().map(|&id| cell(&self.cluster.regions[id])).collect()
        };
        let columns = [
            Column::text(
                "start key",
                cells(|it| fit(&format!("'{}'", to_string_binary(&it.range.start)), 22, 5)),
            ),
            Column::text("server", cells(|it| server_name(it.server))),
            Column::figures("rows", rows),
            Column::figures("writes", cells(|it| grouped(it.writes as u64))),
            Column::figures("memstore", cells(|it| format_size(it.memstore.heap as u64))),
            Column::figures("files", cells(|it| it.files().to_string())),
            Column::figures("size", cells(|it| format_size(it.bytes_held()))),
        ];
        let labels = Column::text("region", ids.iter().map(|&id| region_label(id)));
        call.console.write(&layout::table_within(usize::MAX, &labels, &columns));
        Ok(())
    }

    /// Counting one family is much faster than a scan, and all that a sample allows.
    fn rows_of(&mut self, region: RegionId) -> Result<u64> {
        let Region { table, ref range, ref stores, .. } = self.cluster.regions[region];
        let (range, has_several) = (range.clone(), stores.len() > 1);
        match self.with_rows() {
            Ok(exact) if has_several => {
                Ok(exact.cluster.scan(table, Scan::from(range))?.count() as u64)
            }
            _ => Ok(self.cluster.rows_in(table, &range).round() as u64),
        }
    }
}
