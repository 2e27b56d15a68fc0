//! `scan 'hbase:meta'`: the rows that HBase would hold for the cluster's tables and regions.

use std::collections::BTreeMap;

use super::call::{Call, Result};
use super::read_options::Reading;
use super::reads::print_row;
use super::session::Session;
use crate::base::units::{MILLISECOND, MINUTE, Micros};
use crate::cluster::rows::{self, CellKind, RowStore};
use crate::cluster::{EventKind, FamilyDescriptor, RegionId, RegionState, Row, RowCell};
use crate::cluster::{TableDescriptor, server_name};
use crate::key::{to_string_binary, unescape};
use crate::statement::Value;

pub(super) const NAME: &str = "hbase:meta";
pub(super) const PORT: u16 = 16_020;
/// `hbase.catalogjanitor.interval`: a split parent's row stays until the janitor's next round.
const JANITOR_PERIOD: Micros = 5 * MINUTE;

pub(super) fn is_named(value: &Value) -> bool {
    value.text().is_ok_and(|name| name == NAME)
}

struct MetaRow {
    key: Vec<u8>,
    written_at: Micros,
    family: &'static str,
    columns: Vec<(&'static str, Vec<u8>)>,
}

impl<R: RowStore + 'static> Session<R> {
    pub fn scan_meta(&self, call: &mut Call) -> Result {
        let families = ["info", "table"].map(FamilyDescriptor::new).into();
        let reading =
            Reading::of_scan(call, &TableDescriptor { families, ..TableDescriptor::new(NAME) })?;
        let mut all = self.meta_rows();
        if reading.scan.reversed {
            all.reverse();
        }
        let rows = all.iter().filter(|row| reading.scan.range.contains(&row.key)).map(|row| {
            let cells = row.columns.iter().map(|(qualifier, value)| RowCell {
                family: row.family,
                qualifier: qualifier.as_bytes(),
                timestamp: self.cluster.clock.start_ms + row.written_at / MILLISECOND,
                kind: CellKind::Put,
                value: rows::Value::Bytes(value),
            });
            Row {
                key: row.key.clone(),
                cells: cells.filter(|it| reading.scan.selects(it)).collect(),
            }
        });
        let rows: Vec<Row> =
            rows.filter_map(|row| reading.filtered(row)).take(reading.limit).collect();
        call.print_heading("ROW", "COLUMN+CELL");
        rows.iter().for_each(|row| print_row(call, &reading, row));
        call.print_count(rows.len());
        Ok(())
    }

    /// `{ENCODED => ..., NAME => ...}`, as RegionInfo prints.
    pub fn region_info(&self, id: RegionId) -> String {
        let (name, region) = (self.cluster.region_name(id), &self.cluster.regions[id]);
        let [full, start, end] =
            [&name.full, &region.range.start, &region.range.end].map(|it| to_string_binary(it));
        let split =
            if region.state == RegionState::Gone { ", OFFLINE => true, SPLIT => true" } else { "" };
        let encoded = name.encoded;
        format!(
            "{{ENCODED => {encoded}, NAME => '{full}', STARTKEY => '{start}', ENDKEY => '{end}'{split}}}"
        )
    }

    /// `host,port,startcode`.
    pub fn full_server_name(&self, server: usize) -> String {
        format!("{},{PORT},{}", server_name(server), self.cluster.clock.start_ms)
    }

    /// By table, start key and age, each table's own row first.
    fn meta_rows(&self) -> Vec<MetaRow> {
        let cluster = &self.cluster;
        let janitor_ran = cluster.clock.now / JANITOR_PERIOD * JANITOR_PERIOD;
        let (mut changed_at, mut parents) = (BTreeMap::new(), BTreeMap::new());
        for event in &cluster.log.events {
            match event.kind {
                EventKind::Moved { region, .. } => _ = changed_at.insert(region, event.at),
                EventKind::Split { parent, daughters, .. } if event.at >= janitor_ran => {
                    changed_at.insert(parent, event.at);
                    parents.insert(parent, daughters);
                }
                _ => {}
            }
        }
        let mut rows = Vec::new();
        for name in cluster.table_names() {
            let table = cluster.find_table(name.as_bytes()).expect("the name is a table's");
            let mut regions = cluster.tables[table].meta.regions().to_vec();
            regions.extend(parents.keys().filter(|&&it| cluster.regions[it].table == table));
            regions.sort_by_key(|&it| (&cluster.regions[it].range.start, it));
            let created = cluster.regions.iter().find(|region| region.table == table);
            rows.push(MetaRow {
                key: name.into(),
                written_at: created.map_or(0, |region| region.created_at),
                family: "table",
                // The protobuf of a TableState.
                columns: vec![("state", vec![8, (!cluster.tables[table].is_enabled).into()])],
            });
            rows.extend(regions.into_iter().map(|id| MetaRow {
                key: cluster.region_name(id).full,
                written_at: changed_at.get(&id).copied().unwrap_or(cluster.regions[id].created_at),
                family: "info",
                columns: self.region_columns(id, parents.get(&id)),
            }));
        }
        rows
    }

    fn region_columns(
        &self,
        id: RegionId,
        daughters: Option<&[RegionId; 2]>,
    ) -> Vec<(&'static str, Vec<u8>)> {
        let region = &self.cluster.regions[id];
        let mut columns = vec![
            ("regioninfo", self.region_info(id)),
            ("server", format!("{}:{PORT}", server_name(region.server))),
            ("serverstartcode", self.cluster.clock.start_ms.to_string()),
            ("sn", self.full_server_name(region.server)),
        ];
        let halves = ["splitA", "splitB"].into_iter().zip(daughters.into_iter().flatten());
        columns.extend(halves.map(|(name, &daughter)| (name, self.region_info(daughter))));
        columns.push((
            "state",
            if region.state == RegionState::Open { "OPEN" } else { "CLOSED" }.into(),
        ));
        // The text holds escapes already, which printing its bytes would escape again.
        columns.into_iter().map(|(name, text)| (name, unescape(&text))).collect()
    }
}
