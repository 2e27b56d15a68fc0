//! The options of `get` and `scan`, and how they print a cell.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::call::{Blame, Call, Options, Result, bytes, long};
use super::filter::Filter;
use crate::base::Fault;
use crate::cluster::rows::{self, CellKind};
use crate::cluster::{Column, Row, RowCell, Scan, TableDescriptor};
use crate::key::{KeyRange, to_string_binary};
use crate::statement::Value;

pub(super) const GET_OPTIONS: [&str; 8] =
    ["COLUMN", "COLUMNS", "VERSIONS", "TIMESTAMP", "TIMERANGE", "FILTER", "MAXLENGTH", "FORMATTER"];
/// CACHE and CACHE_BLOCKS change how fast a scan is, and never what it returns.
const SCAN_OPTIONS: [&str; 9] = [
    "STARTROW",
    "STOPROW",
    "ENDROW",
    "ROWPREFIXFILTER",
    "LIMIT",
    "REVERSED",
    "RAW",
    "CACHE",
    "CACHE_BLOCKS",
];
/// A column's name may end with one of these, to say how its values print.
const CONVERTERS: [&str; 7] =
    [":toInt", ":toLong", ":toShort", ":toString", ":toFloat", ":toDouble", ":toBoolean"];

pub(super) struct Reading {
    pub scan: Scan,
    /// Of rows.
    pub limit: usize,
    filter: Option<Filter>,
    /// Of each column, counted after the filter.
    versions: usize,
    /// Of the text of a cell.
    max_length: usize,
    as_utf8: bool,
}

impl Reading {
    /// From the options that `get` and `scan` share.
    pub fn new(options: Options, table: &TableDescriptor) -> Result<Self> {
        let mut scan = Scan::default();
        let named = ["COLUMN", "COLUMNS"].into_iter().filter_map(|name| options.get(name));
        scan.columns =
            named.flat_map(Value::flatten).map(|it| column(it, table)).collect::<Result<_>>()?;
        let versions = options.get("VERSIONS").map_or(Ok(1), |versions| versions.count(1))?;
        let filter =
            options.get("FILTER").map(|it| Filter::parse(&bytes(it)?).blame(it)).transpose()?;
        scan.versions = if filter.is_some() { u32::MAX } else { versions };
        if let Some(time) = options.get("TIMESTAMP").map(long).transpose()? {
            scan.timestamps = time..=time;
        }
        if let Some(range) = options.get("TIMERANGE") {
            let times = range.array()?.iter().map(long).collect::<Result<Vec<_>>>()?;
            scan.timestamps = match times[..] {
                [from, to] if (0..=to).contains(&from) => from..=to - 1,
                _ => Err(range
                    .fault("this is no range of time", "write it as [from, to], in milliseconds"))?,
            };
        }
        let as_utf8 = options.get("FORMATTER").map(|value| match value.text()?.as_str() {
            known @ ("toString" | "toStringBinary") => Ok(known == "toString"),
            other => Err(value.fault(
                format!("the simulator does not support the FORMATTER `{other}`"),
                "use 'toString' or 'toStringBinary'",
            )),
        });
        Ok(Self {
            scan,
            filter,
            versions: versions as usize,
            limit: most(options.get("LIMIT"))?,
            max_length: most(options.get("MAXLENGTH"))?,
            as_utf8: as_utf8.transpose()?.unwrap_or(false),
        })
    }

    pub fn of_scan(call: &Call, table: &TableDescriptor) -> Result<Self> {
        let options = call.options(1, &[&SCAN_OPTIONS[..], &GET_OPTIONS].concat())?;
        let mut reading = Self::new(options, table)?;
        let flag = |name| options.get(name).map_or(Ok(false), Value::boolean);
        (reading.scan.reversed, reading.scan.raw) = (flag("REVERSED")?, flag("RAW")?);
        reading.scan.range = key_range(options, reading.scan.reversed)?;
        Ok(reading)
    }

    /// What the filter leaves of a row, if anything.
    pub fn filtered<'a>(&self, mut row: Row<'a>) -> Option<Row<'a>> {
        if let Some(filter) = &self.filter {
            filter.apply(&row.key, &mut row.cells);
            let columns =
                row.cells.chunk_by(|a, b| (a.family, a.qualifier) == (b.family, b.qualifier));
            row.cells =
                columns.flat_map(|cells| cells.iter().take(self.versions)).copied().collect();
        }
        (!row.cells.is_empty()).then_some(row)
    }

    pub fn text(&self, bytes: &[u8]) -> String {
        if self.as_utf8 { String::from_utf8_lossy(bytes).into() } else { to_string_binary(bytes) }
    }

    pub fn column(&self, cell: &RowCell) -> String {
        format!("{}:{}", cell.family, self.text(cell.qualifier))
    }

    /// `timestamp=..., value=...`.
    pub fn cell(&self, cell: &RowCell) -> String {
        let content = match (cell.kind, cell.value) {
            (CellKind::Put, rows::Value::Bytes(bytes)) => format!("value={}", self.text(bytes)),
            (CellKind::Put, rows::Value::Filler(length)) => format!("value=<{length} bytes>"),
            (marker, _) => format!("type={marker:?}"),
        };
        let text = format!("timestamp={}, {content}", timestamp(cell.timestamp));
        text.chars().take(self.max_length).collect()
    }
}

/// A column or a family of the table.
pub(super) fn column(value: &Value, table: &TableDescriptor) -> Result<Column> {
    let column = Column::from(&bytes(value)?[..]);
    table.find_family(&column.family).blame(value)?;
    let qualifier = column.qualifier.as_deref().unwrap_or_default();
    match CONVERTERS.iter().find(|it| qualifier.ends_with(it.as_bytes())) {
        None => Ok(column),
        Some(converter) => Err(Fault::new(
            format!("the simulator does not support the converter `{converter}`"),
            "use FORMATTER => 'toString' for text, or `get_counter` for a long",
        ))
        .blame(value),
    }
}

/// As in HBase, a limit of 0 or less is none.
fn most(value: Option<&Value>) -> Result<usize> {
    let given = value.map(long).transpose()?.filter(|&most| most > 0);
    Ok(given.map_or(usize::MAX, |most| most as usize))
}

fn key_range(options: Options, reversed: bool) -> Result<KeyRange> {
    let (start, stop) = (options.get("STARTROW"), options.get("STOPROW").or(options.get("ENDROW")));
    if let Some(prefix) = options.get("ROWPREFIXFILTER") {
        if start.is_some() || stop.is_some() || reversed {
            let message = "ROWPREFIXFILTER sets the start and the stop of a forward scan itself";
            return Err(prefix.fault(message, "give STARTROW and STOPROW in its place").into());
        }
        return Ok(KeyRange::with_prefix(&bytes(prefix)?));
    }
    let [start, stop] = [start, stop].map(|key| key.map_or(Ok(Vec::new()), bytes));
    let (start, stop) = (start?, stop?);
    let after = |key: &[u8]| if key.is_empty() { Vec::new() } else { KeyRange::of_row(key).end };
    Ok(match reversed {
        // HBase takes a scan that stops where it starts for a get.
        _ if start == stop && !start.is_empty() => KeyRange::of_row(&start),
        true => KeyRange::new(after(&stop), after(&start)),
        false => KeyRange::new(start, stop),
    })
}

/// As Java's LocalDateTime prints in UTC, which leaves out seconds and milliseconds that are 0.
fn timestamp(millis: i64) -> String {
    let Ok(time) = Timestamp::from_millisecond(millis) else { return millis.to_string() };
    let pattern = match millis {
        _ if millis % 60_000 == 0 => "%Y-%m-%dT%H:%M",
        _ if millis % 1_000 == 0 => "%Y-%m-%dT%H:%M:%S",
        _ => "%Y-%m-%dT%H:%M:%S%.3f",
    };
    TimeZone::UTC.to_datetime(time).strftime(pattern).to_string()
}
