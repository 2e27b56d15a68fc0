//! `get`, `scan` and `count`.

use super::call::{Blame, Call, Options, Result, bytes};
use super::read_options::{GET_OPTIONS, Reading, columns};
use super::session::Session;
use crate::base::text::counted;
use crate::cluster::rows::Exact;
use crate::cluster::{Row, TableId, check_row, region_label, server_name};
use crate::key::{KeyRange, to_string_binary};

impl Session<Exact> {
    pub fn get(&mut self, call: &mut Call) -> Result {
        let (table, arguments) = (self.enabled_table(call)?, call.arguments());
        let descriptor = &self.cluster.tables[table].descriptor;
        let row = bytes(&arguments[1])?;
        check_row(&row).blame(&arguments[1])?;
        let listed = &arguments[2..];
        let options = match listed.iter().position(|it| it.hash().is_ok()) {
            Some(0) => call.options(2, &GET_OPTIONS)?,
            Some(_) => {
                let message = "HBase takes columns or options here, not both";
                return Err(listed[0]
                    .fault(message, "write COLUMN => 'f:q' among the options")
                    .into());
            }
            None => Options::default(),
        };
        let named = options.get("COLUMN").or(options.get("COLUMNS"));
        let listed = listed.iter().filter(|it| it.hash().is_err());
        let mut reading = Reading::new(options, columns(listed.chain(named), descriptor)?)?;
        let has = |name| options.get(name).is_some();
        if has("VERSIONS") && named.is_none() && !has("TIMESTAMP") && !has("TIMERANGE") {
            call.note("HBase's `get` refuses VERSIONS alone; add COLUMN => 'f'");
        }
        reading.scan.range = KeyRange::of_row(&row);
        let mut cells = Vec::new();
        let rows = self.visit(call, table, &reading, |_, _, row| {
            cells.extend(row.cells.iter().map(|cell| (reading.column(cell), reading.cell(cell))));
        })?;
        call.print_heading("COLUMN", "CELL");
        cells.iter().for_each(|(column, cell)| call.print_pair(column, cell));
        call.print_count(rows);
        Ok(())
    }

    pub fn scan(&mut self, call: &mut Call) -> Result {
        let table = self.enabled_table(call)?;
        let reading = Reading::of_scan(call, &self.cluster.tables[table].descriptor)?;
        call.print_heading("ROW", "COLUMN+CELL");
        let print = |call: &mut Call, _, row: &Row| print_row(call, &reading, row);
        let rows = self.visit(call, table, &reading, print)?;
        call.print_count(rows);
        Ok(())
    }

    pub fn count(&mut self, call: &mut Call) -> Result {
        let table = self.enabled_table(call)?;
        let (options, interval) = match call.arguments().get(1) {
            Some(number) if number.hash().is_err() => (Options::default(), Some(number)),
            _ => {
                let options = call.options(1, &["INTERVAL", "FILTER", "CACHE", "CACHE_BLOCKS"])?;
                (options, options.get("INTERVAL"))
            }
        };
        let interval = interval.map_or(Ok(1_000), |it| it.count(1))? as usize;
        let reading = Reading::of_count(options)?;
        let rows = self.visit(call, table, &reading, |call, count, row| {
            if count % interval == 0 {
                call.print(&format!("Current count: {count}, row: {}", to_string_binary(&row.key)));
            }
        })?;
        call.print_count(rows);
        Ok(())
    }

    /// Gives `take` each row with its number, as the client goes from region to region.
    fn visit(
        &mut self,
        call: &mut Call,
        table: TableId,
        reading: &Reading,
        mut take: impl FnMut(&mut Call, usize, &Row),
    ) -> Result<usize> {
        if reading.may_miss_tested_column() {
            call.note(
                "as in HBase, the SingleColumnValueFilter may never see its column, since another \
                 filter (or `count`) skips cells; `scan` with it alone tests every row",
            );
        }
        let (mut count, mut reads) = (0, Vec::new());
        for (id, rows) in self.cluster.scan_by_region(table, reading.scan.clone())? {
            let region = &self.cluster.regions[id];
            let first_row = (&reading.scan.range.start).max(&region.range.start);
            self.client.reach(&self.cluster, table, first_row, call);
            self.client.say(call, || {
                let (server, label) = (server_name(region.server), region_label(id));
                format!(
                    "{server}: reads {label}'s memstore and {}",
                    counted(region.files() as u64, "file")
                )
            });
            let mut read = 0;
            for row in rows {
                read += 1;
                if let Some(row) = reading.filtered(row) {
                    count += 1;
                    take(call, count, &row);
                }
                if count == reading.limit || read % 256 == 0 && call.console.is_interrupted() {
                    break;
                }
            }
            reads.push((id, read.max(1)));
            if call.console.is_interrupted() {
                call.note("interrupted: there may be more rows");
                break;
            } else if count == reading.limit {
                break;
            }
        }
        reads.into_iter().for_each(|(id, rows)| self.cluster.regions[id].reads += f64::from(rows));
        Ok(count)
    }
}

pub(super) fn print_row(call: &mut Call, reading: &Reading, row: &Row) {
    let key = reading.text(&row.key);
    for cell in &row.cells {
        call.print_pair(&key, &format!("column={}, {}", reading.column(cell), reading.cell(cell)));
    }
}
