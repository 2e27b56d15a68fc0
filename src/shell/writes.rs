//! The commands that change a row.

use super::call::{Blame, Call, Result, bytes, long};
use super::read_options::column;
use super::session::Session;
use crate::base::Fault;
use crate::cluster::rows::{self, Exact};
use crate::cluster::{Column, Mutation, Scan, TableId, check_row, region_label, server_name};
use crate::key::{KeyRange, to_string_binary};
use crate::statement::{Kind, Value};

impl Session<Exact> {
    pub fn put(&mut self, call: &mut Call) -> Result {
        let (table, row, column) = self.cell(call)?;
        let mutation = Mutation::Put(column, bytes(&call.arguments()[3])?);
        self.write(call, table, &row, &mutation, last_number(call, 4)?)
    }

    pub fn delete(&mut self, call: &mut Call) -> Result {
        let (table, arguments) = (self.enabled_table(call)?, call.arguments());
        let named = arguments.get(2).filter(|it| it.to_s().is_ok_and(|it| !it.bytes.is_empty()));
        let column = named.map(|it| self.column(call, table, it));
        let mutation = match (call.command(), column.transpose()?) {
            ("delete", Some(column)) => Mutation::DeleteVersion(column),
            ("delete", None) => {
                let hint = "name one, or delete the whole row with `deleteall`";
                return Err(arguments[2].fault("`delete` needs a column", hint).into());
            }
            (_, Some(column)) => Mutation::DeleteColumns(column),
            (_, None) => Mutation::DeleteRow,
        };
        if arguments.get(2).is_some_and(|it| it.to_s().is_err()) {
            call.options(2, &[])?;
        }
        let timestamp = last_number(call, 3)?;
        for row in self.rows_to_delete(table, &arguments[1])? {
            match &mutation {
                Mutation::DeleteVersion(family) if family.qualifier.is_none() => {
                    self.delete_family_version(call, table, &row, family, timestamp)?;
                }
                _ => self.write(call, table, &row, &mutation, timestamp)?,
            }
            if call.console.is_interrupted() {
                break;
            }
        }
        Ok(())
    }

    /// Marks each of the family's cells that has the timestamp, where HBase has one marker for all.
    fn delete_family_version(
        &mut self,
        call: &mut Call,
        table: TableId,
        row: &[u8],
        family: &Column,
        timestamp: Option<i64>,
    ) -> Result {
        check_row(row).blame(&call.arguments()[1])?;
        let Some(time) = timestamp else {
            call.note("as in HBase, `delete` leaves a family's older cells; use `deleteall`");
            return Ok(());
        };
        let (columns, range) = (vec![family.clone()], KeyRange::of_row(row));
        let scan = Scan { columns, timestamps: time..=time, ..range.into() };
        let cells = self.cluster.scan(table, scan)?.flat_map(|row| row.cells);
        for qualifier in cells.map(|cell| cell.qualifier.to_vec()).collect::<Vec<_>>() {
            let column = Column { qualifier: Some(qualifier), ..family.clone() };
            self.write(call, table, row, &Mutation::DeleteVersion(column), timestamp)?;
        }
        Ok(())
    }

    fn rows_to_delete(&self, table: TableId, row: &Value) -> Result<Vec<Vec<u8>>> {
        let Kind::Hash(pairs) = &row.kind else { return Ok(vec![bytes(row)?]) };
        let tuning = usize::from(row.get("CACHE").is_some());
        let Some(prefix) = row.get("ROWPREFIXFILTER").filter(|_| pairs.len() == 1 + tuning) else {
            let hint = "name a row, or write {ROWPREFIXFILTER => 'prefix'}";
            return Err(row.fault("this does not say which rows to delete", hint).into());
        };
        let rows = self.cluster.scan(table, KeyRange::with_prefix(&bytes(prefix)?))?;
        Ok(rows.map(|row| row.key).collect())
    }

    /// `incr` and `get_counter`.
    pub fn counter(&mut self, call: &mut Call) -> Result {
        let (table, row, column) = self.cell(call)?;
        let read = |bytes: Vec<u8>| {
            let message = format!("`{column}` holds {} bytes, so it is no counter", bytes.len());
            let fault =
                Fault::new(message, "a counter is 8 bytes: start it with `incr`, not `put`");
            bytes.try_into().map(i64::from_be_bytes).map_err(|_| fault)
        };
        let (stored, time) = self.value(call, table, &row, &column)?;
        let mut count = stored.map(read).transpose().blame(&call.arguments()[2])?;
        if call.command() == "incr" {
            let sum = count.unwrap_or(0).wrapping_add(last_number(call, 3)?.unwrap_or(1));
            self.write(call, table, &row, &Mutation::Put(column, sum.to_be_bytes().into()), time)?;
            count = Some(sum);
        }
        call.print(&match count {
            Some(count) => format!("COUNTER VALUE = {count}"),
            None => "No counter found at specified coordinates".into(),
        });
        Ok(())
    }

    pub fn append(&mut self, call: &mut Call) -> Result {
        call.options(4, &[])?;
        let (table, row, column) = self.cell(call)?;
        let (stored, time) = self.value(call, table, &row, &column)?;
        let mut value = stored.unwrap_or_default();
        value.extend(bytes(&call.arguments()[3])?);
        let shown = to_string_binary(&value);
        self.write(call, table, &row, &Mutation::Put(column, value), time)?;
        call.print(&format!("CURRENT VALUE = {shown}"));
        Ok(())
    }

    /// The table, row and column that the first three arguments name.
    fn cell(&self, call: &mut Call) -> Result<(TableId, Vec<u8>, Column)> {
        let (table, arguments) = (self.enabled_table(call)?, call.arguments());
        Ok((table, bytes(&arguments[1])?, self.column(call, table, &arguments[2])?))
    }

    fn column(&self, call: &mut Call, table: TableId, name: &Value) -> Result<Column> {
        let (column, converter) = column(name, &self.cluster.tables[table].descriptor)?;
        if let Some(rest) = converter {
            call.note(&format!("HBase's shell drops `{rest}`, so the column is `{column}`"));
        }
        Ok(column)
    }

    /// A column's value and, if that lies in the future, the timestamp that will supersede it.
    fn value(
        &self,
        call: &Call,
        table: TableId,
        row: &[u8],
        column: &Column,
    ) -> Result<(Option<Vec<u8>>, Option<i64>)> {
        let found = self.cluster.get(table, row).blame(&call.arguments()[1])?;
        let cell = found.and_then(|row| row.cell(column.clone()));
        let next = cell.map(|cell| cell.timestamp.saturating_add(1));
        let next = next.filter(|&next| next > self.cluster.clock.now_ms());
        match cell.map(|cell| cell.value) {
            None => Ok((None, None)),
            Some(rows::Value::Bytes(bytes)) => Ok((Some(bytes.into()), next)),
            Some(rows::Value::Filler(_)) => {
                let message = "this cell was loaded, so its value has a size but no bytes";
                Err(call.arguments()[2].fault(message, "use another column").into())
            }
        }
    }

    fn write(
        &mut self,
        call: &mut Call,
        table: TableId,
        row: &[u8],
        mutation: &Mutation,
        timestamp: Option<i64>,
    ) -> Result {
        check_row(row).blame(&call.arguments()[1])?;
        self.client.reach(&self.cluster, table, row, call);
        let server = self.cluster.regions[self.cluster.tables[table].meta.locate(row)].server;
        let region = self.cluster.write(table, row, mutation, timestamp)?;
        self.client.say(call, || {
            let what = if matches!(mutation, Mutation::Put(..)) { "cell" } else { "delete marker" };
            let (server, region) = (server_name(server), region_label(region));
            format!("{server}: writes the {what} to its log (the WAL), then to {region}'s memstore")
        });
        Ok(())
    }
}

/// The timestamp or amount that may end the arguments at `place`. Options are refused by name.
fn last_number(call: &Call, place: usize) -> Result<Option<i64>> {
    let number = call.arguments().get(place).filter(|value| value.hash().is_err());
    call.options(place + usize::from(number.is_some()), &[])?;
    number.map(long).transpose()
}
