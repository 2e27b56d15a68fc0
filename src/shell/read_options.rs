//! The options of `get` and `scan`, and how they print a cell.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::call::{Blame, Call, Options, Result, bytes, long};
use super::filter::Filter;
use crate::cluster::rows::{self, CellKind};
use crate::cluster::{Column, Row, RowCell, Scan, TableDescriptor};
use crate::key::{KeyRange, to_string_binary};
use crate::statement::{Kind, Value};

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
    pub fn new(options: Options, columns: Vec<Column>) -> Result<Self> {
        let mut scan = Scan { columns, ..Scan::default() };
        let versions = options.get("VERSIONS").map_or(Ok(1), |it| it.integer().and(it.count(1)))?;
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
        let named = options.get("COLUMNS").or(options.get("COLUMN"));
        let mut reading = Self::new(options, columns(named, table)?)?;
        (reading.scan.reversed, reading.scan.raw) =
            (flag(options, "REVERSED")?, flag(options, "RAW")?);
        let has_qualifier = reading.scan.columns.iter().any(|it| it.qualifier.is_some());
        if let Some(named) = named.filter(|_| reading.scan.raw && has_qualifier) {
            let message = "HBase refuses a column in a RAW scan";
            return Err(named.fault(message, "name only its family").into());
        }
        reading.scan.range = key_range(options, reading.scan.reversed)?;
        Ok(reading)
    }

    /// `count` reads no further into a row than it takes to find one cell.
    pub fn of_count(options: Options) -> Result<Self> {
        let reading = Self::new(options, Vec::new())?;
        let filter = reading.filter.map(|own| Filter::All(vec![own, Filter::first_key_only()]));
        Ok(Self { filter, ..reading })
    }

    pub fn may_miss_tested_column(&self) -> bool {
        self.filter.as_ref().is_some_and(Filter::may_miss_tested_column)
    }

    /// What the filter leaves of a row, if anything.
    pub fn filtered<'a>(&self, mut row: Row<'a>) -> Option<Row<'a>> {
        if let Some(filter) = &self.filter {
            filter.apply(&row.key, &mut row.cells, self.versions);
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

/// A column or a family of the table. The shell takes what follows a second colon for the name of
/// a converter, which is returned too.
pub(super) fn column(value: &Value, table: &TableDescriptor) -> Result<(Column, Option<String>)> {
    let mut column = Column::from(&bytes(value)?[..]);
    table.find_family(&column.family).blame(value)?;
    let converter = column.qualifier.as_mut().and_then(|qualifier| {
        let colon = qualifier.iter().position(|&byte| byte == b':')?;
        Some(to_string_binary(&qualifier.split_off(colon)))
    });
    Ok((column, converter))
}

/// The columns to read. As in HBase, a family and its columns override each other in turn.
pub(super) fn columns<'a>(
    names: impl IntoIterator<Item = &'a Value>,
    table: &TableDescriptor,
) -> Result<Vec<Column>> {
    let mut columns: Vec<Column> = Vec::new();
    for name in names.into_iter().flat_map(Value::flatten) {
        let (new, converter) = column(name, table)?;
        if let Some(converter) = converter {
            let message = format!("the simulator does not support the converter `{converter}`");
            let hint = match converter.trim_start_matches(':').starts_with("to") {
                true => "use FORMATTER => 'toString' for text, or `get_counter` for a long",
                false => {
                    "as in HBase, a second colon starts one; read such a column by a QualifierFilter"
                }
            };
            return Err(name.fault(message, hint).into());
        }
        columns.retain(|old| {
            old.family != new.family || old.qualifier.is_some() && new.qualifier.is_some()
        });
        columns.push(new);
    }
    Ok(columns)
}

fn flag(options: Options, name: &str) -> Result<bool> {
    let Some(value) = options.get(name) else { return Ok(false) };
    match value.kind {
        Kind::Boolean(flag) => Ok(flag),
        _ => Err(value.fault("expected a boolean", "write true or false, without quotes").into()),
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
        return Ok(KeyRange::with_prefix(&prefix.string()?.bytes));
    }
    let [start, stop] = [start, stop].map(|key| key.map(Value::string).transpose());
    let (start, stop) = (start?.unwrap_or_default().bytes, stop?.unwrap_or_default().bytes);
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
