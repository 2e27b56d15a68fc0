//! A YCSB workload file as fields: `record`, the number that CoreWorkload picks, and its `key`.

use super::properties::Properties;
use crate::base::{Diagnostic, Fault, Source, limits};
use crate::expr::Fields;
use crate::workload::{Pick, Read};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Those that shape the traffic, and those of a stock file that do not matter here.
const KNOWN: &str = "recordcount operationcount insertstart insertcount insertorder zeropadding \
    fieldcount fieldlength fieldlengthdistribution writeallfields readproportion updateproportion \
    insertproportion scanproportion readmodifywriteproportion requestdistribution target \
    hotspotdatafraction hotspotopnfraction exponential.percentile exponential.frac workload \
    readallfields";

/// `ycsb load` inserts the records; `ycsb run` then reads, updates and inserts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phases {
    Load,
    Run,
    Both,
}

impl Phases {
    pub const NAMES: [(&str, Self); 3] =
        [("load", Self::Load), ("run", Self::Run), ("both", Self::Both)];
}

pub(super) struct Ycsb {
    pub fields: Vec<(String, String)>,
    pub writes: u64,
    /// Writes a second, where the file has a `target`.
    pub rate: Option<f64>,
    pub cells: u64,
    pub value_size: u64,
    pub notes: Vec<String>,
    /// Reads for each write, over the whole run.
    reads_per_write: f64,
    pick: Pick,
}

/// Each kind of operation's share of the run.
struct Mix {
    reads: f64,
    scans: f64,
    updates: f64,
    inserts: f64,
}

impl Mix {
    fn read(properties: &Properties) -> Result<Self> {
        let share =
            |name: &str, default| properties.number(&format!("{name}proportion"), default, 100);
        let (reads, updates, both) =
            (share("read", 0.95)?, share("update", 0.05)?, share("readmodifywrite", 0.0)?);
        let (scans, inserts) = (share("scan", 0.0)?, share("insert", 0.0)?);
        let total = (reads + updates + both + scans + inserts).max(f64::MIN_POSITIVE);
        Ok(Self {
            reads: (reads + both) / total,
            scans: scans / total,
            updates: (updates + both) / total,
            inserts: inserts / total,
        })
    }

    fn writes(&self) -> f64 {
        self.updates + self.inserts
    }
}

/// The record numbers of a workload.
struct Records {
    /// The load inserts `count` of them from `first`.
    first: u64,
    count: u64,
    /// The run's inserts count up from this.
    total: u64,
    /// The room that the zipfian generator leaves for the run's inserts.
    expected_inserts: u64,
}

impl Ycsb {
    pub fn read(source: &Source, phases: Phases) -> Result<Self> {
        let properties = &Properties::read(source)?;
        let count = |name, default| properties.count(name, default, limits::WRITES.most);
        let (mix, total, first) =
            (Mix::read(properties)?, count("recordcount", 0)?, count("insertstart", 0)?);
        let operations =
            if phases == Phases::Load { 0.0 } else { count("operationcount", 0)? as f64 };
        let expected_inserts = (2.0 * operations * mix.inserts) as u64;
        let records = Records {
            first,
            count: count("insertcount", total.saturating_sub(first))?,
            total,
            expected_inserts,
        };
        if records.count == 0 {
            let fault = Fault::new(
                "this YCSB workload has no records",
                "set recordcount=1000000 in the file",
            );
            return Err(properties.blame("recordcount", fault));
        }
        let loaded = if phases == Phases::Run { 0 } else { records.count };
        let writes = loaded + (operations * mix.writes()).round() as u64;
        if writes == 0 {
            let fault = Fault::new(
                "the run phase of this workload writes nothing",
                "remove `ycsb_phase`, so that the load runs too",
            );
            return Err(properties.blame("operationcount", fault));
        }
        let (record, pick) = records.expression(properties, &mix, loaded, writes > loaded)?;
        let reads = operations * (mix.reads + mix.scans);
        let target = properties.number("target", 0.0, limits::RATE.most)?;
        let whole_rows =
            loaded > 0 || mix.inserts > 0.0 || properties.text("writeallfields", "false") == "true";
        let length = properties.count("fieldlength", 100, limits::VALUE_SIZE.most)?;
        Ok(Self {
            fields: vec![("record".into(), record), ("key".into(), key_expression(properties)?)],
            writes,
            rate: (target > 0.0).then(|| target * writes as f64 / (loaded as f64 + operations)),
            cells: if whole_rows {
                properties.count("fieldcount", 10, limits::CELLS.most)?.max(1)
            } else {
                1
            },
            value_size: if properties.text("fieldlengthdistribution", "") == "uniform" {
                length.div_ceil(2)
            } else {
                length
            },
            notes: notes(
                source,
                properties,
                whole_rows && operations * mix.updates > 0.0,
                operations * mix.scans > 0.0,
            ),
            reads_per_write: reads / writes as f64,
            pick,
        })
    }

    /// The workload's reads, spread over a run of `writes` that lasts `seconds`.
    pub fn read_by_key(&self, fields: &Fields, seconds: f64, writes: u64) -> Option<Read> {
        let rate = self.reads_per_write * writes as f64 / seconds.max(1e-6);
        let read = Read {
            name: "YCSB read".into(),
            rate,
            by: vec![fields.id("key").ok()?],
            range: None,
            pick: self.pick,
        };
        (rate > 0.0).then_some(read)
    }
}

impl Records {
    /// The record of each write: `loaded` inserts in order, then the run's, if it has any.
    /// The language has no `if`, so each choice is a product with 0 or 1.
    fn expression(
        &self,
        properties: &Properties,
        mix: &Mix,
        loaded: u64,
        runs: bool,
    ) -> Result<(String, Pick)> {
        let step = format!("max(0, seq() - {loaded})");
        let per_mille = (1000.0 * mix.inserts / mix.writes()).round() as u64;
        let inserted = |step: &str| format!("({step} * {per_mille} / 1000)");
        let next = if per_mille == 0 {
            self.total.to_string()
        } else {
            format!("({} + {})", self.total, inserted(&step))
        };
        let (update, pick) = self.chosen(properties, &step, &next)?;
        let choose = |flag: &str, one: &str, zero: &str| {
            format!("{flag} * ({one}) + (1 - {flag}) * ({zero})")
        };
        let run = match per_mille {
            0 => update,
            1000 => next,
            _ => choose(
                &format!("({} - {})", inserted(&format!("({step} + 1)")), inserted(&step)),
                &next,
                &update,
            ),
        };
        let load = format!("seq({}, 1)", self.first);
        let record = match (loaded, runs) {
            (_, false) => load,
            (0, true) => run,
            _ => choose(&format!("min(1, max(0, {loaded} - seq()))"), &load, &run),
        };
        Ok((record, pick))
    }

    /// The record that `requestdistribution` picks, where `next` is the first not yet inserted.
    fn chosen(&self, properties: &Properties, step: &str, next: &str) -> Result<(String, Pick)> {
        const NAMES: [&str; 6] =
            ["uniform", "zipfian", "latest", "hotspot", "sequential", "exponential"];
        let Self { first, count, total, .. } = *self;
        Ok(match properties.text("requestdistribution", "uniform") {
            "uniform" => (format!("{first} + uniform({count})"), Pick::Uniform),
            "sequential" => (format!("{first} + {step} % {count}"), Pick::Uniform),
            "latest" => (format!("max(0, {next} - 1 - zipf({count}))"), Pick::Recent),
            // YCSB draws again where it hits a record that is yet to come; here it wraps round.
            "zipfian" => {
                let room = count + 1 + self.expected_inserts;
                (
                    format!(
                        "{first} + fnv64(zipf(10000000001)) % {room} % max(1, {next} - {first})"
                    ),
                    Pick::Zipf,
                )
            }
            "hotspot" => {
                let hot = (count as f64 * properties.number("hotspotdatafraction", 0.2, 1)?) as u64;
                let share = properties.number("hotspotopnfraction", 0.8, 1)?;
                (format!("{first} + hotspot({count}, {}, {share:.6})", hot.max(1)), Pick::Zipf)
            }
            "exponential" => {
                let within =
                    properties.number("exponential.percentile", 95.0, 100)?.clamp(1.0, 99.999)
                        / 100.0;
                let mean = total as f64
                    * properties.number("exponential.frac", 0.857_142_857_1, 1)?
                    / -libm::log(1.0 - within);
                (
                    format!("floor_mod({next} - 1 - {}, max(1, {next}))", exponential(mean)),
                    Pick::Recent,
                )
            }
            other => {
                return Err(properties
                    .blame("requestdistribution", Fault::unknown("distribution", other, NAMES)));
            }
        })
    }
}

/// An exponential draw as a staircase, with about eight steps to the mean.
fn exponential(mean: f64) -> String {
    let width = (mean / 8.0).ceil().max(1.0);
    let stair =
        |step: u32| format!("{step}, {:.6}", libm::exp(-f64::from(step) * width / mean.max(1e-3)));
    format!(
        "weighted({}) * {width} - uniform({width})",
        (0..64).map(stair).collect::<Vec<_>>().join(", ")
    )
}

fn key_expression(properties: &Properties) -> Result<String> {
    let is_hashed = properties.text("insertorder", "hashed") == "hashed";
    let digits = if is_hashed { "str(fnv64(record))" } else { "str(record)" };
    Ok(match properties.count("zeropadding", 1, 1_000)? as usize {
        0 | 1 => format!("concat('user', {digits})"),
        width => format!(
            "concat('user', {digits}[:-{width}], concat('{}', {digits})[-{width}:])",
            "0".repeat(width)
        ),
    })
}

fn notes(
    source: &Source,
    properties: &Properties,
    updates_as_rows: bool,
    scans: bool,
) -> Vec<String> {
    let unknown: Vec<&str> =
        properties.names().filter(|name| KNOWN.split(' ').all(|known| known != *name)).collect();
    let notes = [
        (
            !unknown.is_empty(),
            format!(
                "These properties of {} are not modelled: {}.",
                source.name,
                unknown.join(", ")
            ),
        ),
        (
            updates_as_rows && properties.text("writeallfields", "false") != "true",
            "A YCSB update writes one field; here it counts as a whole row, like an insert.".into(),
        ),
        (scans, "A YCSB scan counts as a get of its first row.".into()),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}
