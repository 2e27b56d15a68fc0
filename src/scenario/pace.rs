//! When writes fall due, and how many there are.

use super::node::{Node, Result};
use crate::base::text::{counted, grouped};
use crate::base::units::{DAY, MILLISECOND, Micros, format_duration};
use crate::base::{Fault, limits};
use crate::cluster::ClusterSpec;
use crate::expr::{Evaluator, Fields, Records, Type, Value, parse_millis};
use crate::workload::{DataFile, Phase, Schedule};

/// 2024-01-01T00:00:00Z.
pub const DEFAULT_START_MS: i64 = 1_704_067_200_000;
pub(super) const DEFAULT_RATE: f64 = 1_000.0;
const DEFAULT_WRITES: u64 = 1_000_000;

pub(super) struct Pace {
    pub schedule: Schedule,
    pub start_ms: i64,
    pub backfill: bool,
}

impl Pace {
    /// From `rate` or the phases.
    pub fn from_rate(table: &Node, cluster: &ClusterSpec, default_rate: f64) -> Result<Self> {
        let start_ms = table.read("start", |start| {
            let ms = parse_millis(start.text(), None)
                .ok()
                .filter(|ms| ms.unsigned_abs() < 10u64.pow(14));
            ms.ok_or_else(|| start.unsuitable("a date, such as \"2024-01-01T00:00:00Z\""))
        })?;
        let start_ms = start_ms.unwrap_or(DEFAULT_START_MS);
        let at_most = table.get("rate").filter(|rate| rate.text().eq_ignore_ascii_case("max"));
        let rate = match (at_most, &cluster.capacity) {
            (Some(_), Some(capacity)) => cluster.servers as f64 * capacity.writes,
            (Some(node), None) => {
                let hint = "add capacity = true under [cluster], or capacity = { writes = 20_000 }";
                return Err(node.fault("rate = \"max\" needs the servers' capacity", hint));
            }
            (None, _) => table.read("rate", Node::positive_rate)?.unwrap_or(default_rate),
        };
        let schedule = match table.list("phase") {
            [] if table.get("wave").is_none() => Schedule::Steady(rate),
            [] => Schedule::phased(&[phase(table, period(table)?, rate)?]),
            phases => phased(phases)?,
        };
        Ok(Self { schedule, start_ms, backfill: at_most.is_some() })
    }

    /// From the times in a file. A row that is a little late goes out with the one before it.
    pub fn from_times(
        table: &Node,
        time: &Node,
        fields: &Fields,
        file: &DataFile,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let written = read_times(table, time, fields, file)?;
        let start_ms = written[0];
        let running = |latest: &mut i64, &ms: &i64| {
            *latest = ms.max(*latest);
            Some(*latest)
        };
        let due: Vec<i64> = written.iter().scan(start_ms, running).collect();
        let span_ms = due[due.len() - 1].abs_diff(start_ms);
        time.within(limits::DAYS, span_ms / (DAY / MILLISECOND) as u64)?;
        let delay = |row: usize| due[row].abs_diff(written[row]);
        let later_than = |ms: u64| (0..due.len()).filter(move |&row| delay(row) > ms);
        let very_late = later_than(span_ms / 10).count();
        if let Some(row) = later_than(span_ms / 10).next().filter(|_| very_late > due.len() / 4) {
            let message = format!(
                "{}:{}: the rows are not in time order: this is the first of {} far earlier than a row above",
                file.name,
                file.lines[row],
                grouped(very_late as u64),
            );
            return Err(time.fault(
                message,
                "sort the file by this column, oldest first, or give a `rate` in place of `time`",
            ));
        }
        if let Some(most) = later_than(0).map(delay).max() {
            notes.push(format!(
                "{} has {} out of time order, by up to {}; each is written with the row above it.",
                file.name,
                counted(later_than(0).count() as u64, "row"),
                format_duration(
                    Micros::try_from(most).unwrap_or(Micros::MAX).saturating_mul(MILLISECOND)
                ),
            ));
        }
        let times = due.into_iter().map(|ms| (ms - start_ms) * MILLISECOND).collect();
        Ok(Self { schedule: Schedule::timed(times), start_ms, backfill: false })
    }

    /// The writes that fall due, and the duration if the run stops on time.
    /// `natural` is how many the data file or the YCSB workload holds.
    pub fn length(&self, table: &Node, natural: Option<u64>) -> Result<(u64, Option<Micros>)> {
        let writes = table.read("writes", |writes| writes.count(limits::WRITES))?.or(natural);
        let duration = match (table.read("duration", Node::duration)?, writes, &self.schedule) {
            (None, None, Schedule::Phased { lap, .. }) => Some(*lap),
            (duration, ..) => duration,
        };
        let writes = duration
            .map_or(writes.unwrap_or(DEFAULT_WRITES), |time| self.schedule.due_before(time));
        let blamed = table.get("duration").or(table.get("writes")).unwrap_or(table);
        if writes == 0 {
            return Err(blamed
                .fault("no write falls due in this time", "lengthen the run, or raise the rate"));
        }
        blamed.within(limits::WRITES, writes)?;
        blamed.within(limits::DAYS, (self.schedule.due(writes - 1) / DAY) as u64)?;
        Ok((writes, duration))
    }
}

fn period(table: &Node) -> Result<Micros> {
    Ok(table.read("period", Node::duration)?.unwrap_or(DAY))
}

fn phase(table: &Node, duration: Micros, rate: f64) -> Result<Phase> {
    let wave =
        |wave: &Node| wave.number(|share| (0.0..=1.0).contains(&share), "a share from 0 to 1");
    let (to, wave) = (table.read("to", Node::rate)?, table.read("wave", wave)?);
    Ok(Phase {
        duration,
        rate,
        to: to.unwrap_or(rate),
        wave: wave.unwrap_or(0.0),
        period: period(table)?,
    })
}

fn phased(tables: &[Node]) -> Result<Schedule> {
    let (mut phases, mut steps, mut lap) = (Vec::new(), 0, 0);
    for table in tables {
        table.needs("period", &["wave"])?;
        let duration = table.require("duration", "\"1h\"")?.duration()?;
        let phase = phase(table, duration, table.require("rate", "5000")?.rate()?)?;
        steps = table.within(limits::STEPS, steps + phase.steps() as u64)?;
        lap += duration;
        table.within(limits::DAYS, (lap / DAY) as u64)?;
        phases.push(phase);
    }
    if phases.iter().all(|phase| phase.rate == 0.0 && phase.to == 0.0) {
        return Err(tables[0].fault("no phase has any writes", "give one a rate above 0"));
    }
    Ok(Schedule::phased(&phases))
}

/// Each row's time, in milliseconds since 1970.
fn read_times(table: &Node, time: &Node, fields: &Fields, file: &DataFile) -> Result<Vec<i64>> {
    const CHUNK: usize = 1 << 16;
    let field = time.with(|name| fields.id(name))?;
    let depends = fields.expr(field).depends;
    if !depends.file || depends.time || depends.random {
        return Err(
            time.unsuitable("a column of the file, or a field that is made from its columns")
        );
    }
    let (name, format) = (fields.spelling(field), table.get("time_format"));
    let text = match format {
        Some(format) => format!("millis({name}, \"{}\")", format.text()),
        None if fields.expr(field).ty == Type::Int => name,
        None => format!("millis({name})"),
    };
    let unplaced = |fault| Fault { span: None, ..fault };
    let expression =
        format.unwrap_or(time).with(|_| fields.expression(&text, "time").map_err(unplaced))?;
    let (mut evaluator, mut times) = (Evaluator::new(fields), Vec::new());
    for first in (0..file.lines.len()).step_by(CHUNK) {
        let mut records = Records::default();
        (first..file.lines.len().min(first + CHUNK)).for_each(|row| records.push(0, row as u64, 0));
        let values = evaluator.values(&expression, &records).map_err(|error| {
            let message = format!(
                "{}:{}: {}",
                file.name, file.lines[error.seq as usize], error.fault.message
            );
            time.fault(
                message,
                format!(
                    "{}; `time` may name a field that does so, and `time_format` takes a pattern",
                    error.fault.hint
                ),
            )
        })?;
        times.extend(
            values
                .into_iter()
                .filter_map(|value| if let Value::Int(ms) = value { Some(ms) } else { None }),
        );
    }
    Ok(times)
}
