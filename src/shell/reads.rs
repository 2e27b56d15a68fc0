//! `get`, `scan` and `count`.

use super::call::{Blame, Call, Result, bytes};
use super::read_options::{GET_OPTIONS, Reading, column};
use super::session::Session;
use crate::base::text::counted;
use crate::cluster::rows::Exact;
use crate::cluster::{Row, Scan, TableId, check_row, region_label, server_name};
use crate::key::{KeyRange, to_string_binary};
use crate::statement::Value;

impl Session<Exact> {
    pub fn get(&mut self, call: &mut Call) -> Result {
        let (table, arguments) = (self.enabled_table(call)?, call.arguments());
        let descriptor = &self.cluster.tables[table].descriptor;
        let row = bytes(&arguments[1])?;
        check_row(&row).blame(&arguments[1])?;
        let columns = arguments[2..].iter().take_while(|it| it.hash().is_err());
        let options = call.options(2 + columns.clone().count(), &GET_OPTIONS)?;
        let mut reading = Reading::new(options, descriptor)?;
        for name in columns.flat_map(Value::flatten) {
            reading.scan.columns.push(column(name, descriptor)?);
        }
        reading.scan.range = KeyRange::of_row(&row);
        let mut cells = Vec::new();
        let rows = self.visit(call, table, reading.scan.clone(), 1, |_, _, row| {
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
        let rows = self.visit(call, table, reading.scan.clone(), reading.limit, print)?;
        call.print_count(rows);
        Ok(())
    }

    pub fn count(&mut self, call: &mut Call) -> Result {
        let table = self.enabled_table(call)?;
        let interval = match call.arguments().get(1) {
            Some(number) if number.hash().is_err() => Some(number),
            _ => call.options(1, &["INTERVAL", "CACHE", "CACHE_BLOCKS"])?.get("INTERVAL"),
        };
        let interval = interval.map_or(Ok(1_000), |it| it.count(1))? as usize;
        let rows = self.visit(call, table, Scan::default(), usize::MAX, |call, count, row| {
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
        scan: Scan,
        limit: usize,
        mut take: impl FnMut(&mut Call, usize, &Row),
    ) -> Result<usize> {
        let (start, mut count, mut reads) = (scan.range.start.clone(), 0, Vec::new());
        for (id, rows) in self.cluster.scan_by_region(table, scan)? {
            let (region, before) = (&self.cluster.regions[id], count);
            self.client.reach(&self.cluster, table, (&start).max(&region.range.start), call);
            self.client.say(call, || {
                let files = region.stores.iter().map(|store| store.files.len() as u64).sum();
                let (server, label) = (server_name(region.server), region_label(id));
                format!("{server}: reads {label}'s memstore and {}", counted(files, "file"))
            });
            for row in rows.take(limit - count) {
                count += 1;
                take(call, count, &row);
                if count % 256 == 0 && call.console.is_interrupted() {
                    call.note("interrupted: there may be more rows");
                    return Ok(count);
                }
            }
            reads.push((id, (count - before).max(1)));
            if count == limit {
                break;
            }
        }
        reads.into_iter().for_each(|(id, rows)| self.cluster.regions[id].reads += rows as f64);
        Ok(count)
    }
}

pub(super) fn print_row(call: &mut Call, reading: &Reading, row: &Row) {
    let key = reading.text(&row.key);
    for cell in &row.cells {
        call.print_pair(&key, &format!("column={}, {}", reading.column(cell), reading.cell(cell)));
    }
}
