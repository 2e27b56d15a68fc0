//! How much work a run is, judged before it starts: for the mode, a warning or a refusal.

use super::{Design, Mode, Plan};
use crate::base::random::spread;
use crate::base::text::grouped;
use crate::base::units::format_size;
use crate::base::{Diagnostic, Fault};
use crate::cluster::SplitPolicy;
use crate::cluster::hfile::{CELL_OVERHEAD, heap_size};
use crate::cluster::rows::NewCell;
use crate::key::KeyBatch;
use crate::workload::KeyMaker;

/// Runs with up to this many cells, over all tables, are exact unless the user says otherwise.
const EXACT_CELLS: f64 = 20e6;
/// And with up to this much memory for them, which only very long keys reach.
const EXACT_BYTES: f64 = 4e9;
/// Beyond this memory, `--exact` is refused.
const MAX_EXACT_BYTES: f64 = 16e9;
pub const MAX_REGIONS: f64 = 500_000.0;
/// Of flushes and rounds of the master's chores together.
pub const MAX_BACKGROUND_EVENTS: f64 = 5e9;

/// Rough costs in seconds, which need only tell a second from a minute.
const SECONDS_PER_CELL: f64 = 3e-7;
const SECONDS_PER_EVENT: f64 = 1e-6;
/// With this many regions an event costs twice that, since they have outgrown the cache.
const REGIONS_TO_DOUBLE: f64 = 20_000.0;
const SECONDS_PER_REGION: f64 = 2e-4;

/// What a design's writes amount to, if none replaces another.
pub(super) struct Volume {
    /// For each table, a KeyValue's length without its row.
    pub cell_lengths: Vec<usize>,
    /// Those that fill one memstore of the design's own table.
    pub writes_per_flush: u64,
    /// The bytes written, in regions of the full size; for the table that has most.
    pub full_regions: f64,
    cells: f64,
    exact_bytes: f64,
    regions: f64,
    events: f64,
}

impl Volume {
    pub fn of(plan: &Plan, design: &Design) -> Result<Self, Diagnostic> {
        let (workload, cluster) = (&plan.workload, &design.cluster);
        let (mut maker, writes) = (KeyMaker::new(workload), workload.writes as f64);
        let records = workload.records(spread(plan.seed, 0..workload.writes, 256));
        let span = workload.span() as f64;
        let chores = span / cluster.config.balancer_period as f64
            + span / cluster.config.normalizer_period as f64;
        let mut volume = Self {
            cell_lengths: Vec::new(),
            writes_per_flush: 1,
            full_regions: 0.0,
            cells: 0.0,
            exact_bytes: 0.0,
            regions: 0.0,
            events: chores,
        };
        for (table, spec) in design.tables.iter().enumerate() {
            let config =
                spec.descriptor.config(&cluster.config).map_err(|it| spec.key.place.blame(it))?;
            let (cells, digits) =
                if table == 0 { (workload.cells, workload.cell_digits()) } else { (1, 0) };
            let qualifier = digits as usize
                + match design.column.as_ref().filter(|_| table == 0) {
                    Some(column) => mean_length(&maker.qualifiers(column, &records)?),
                    None => NewCell::QUALIFIER.len(),
                };
            let row = mean_length(&maker.rowkeys(&spec.key, &records)?);
            let length = CELL_OVERHEAD
                + spec.descriptor.families[0].name.len()
                + qualifier
                + spec.value_size as usize;
            let heap = f64::from(cells) * heap_size(length + row) as f64;
            let bytes = writes * f64::from(cells) * (length + row) as f64 / workload.compression;
            if config.max_filesize < (length + row) as u64 {
                let message = format!(
                    "design `{}` would split at {}, less than one cell of {}",
                    design.name,
                    format_size(config.max_filesize),
                    format_size((length + row) as u64)
                );
                let hint = "raise `split_at` or MAX_FILESIZE; \"1MiB\" suits a lesson";
                return Err(spec.key.place.blame(Fault::new(message, hint)));
            }
            let room = cluster.heap as f64 * config.global_memstore_size;
            let can_split =
                config.split_policy != SplitPolicy::Disabled && spec.descriptor.split_enabled;
            let most_regions =
                if can_split { (config.region_split_limit * cluster.servers) as f64 } else { 0.0 };
            let full_regions = (bytes / config.max_filesize as f64).min(most_regions).min(writes);
            let regions = (2.0 * full_regions).min(most_regions) + spec.splits.regions() as f64;
            let by_age = if config.flush_interval == 0 {
                0.0
            } else {
                regions / 2.0 * span / config.flush_interval as f64
            };
            let by_size = writes * heap / (config.flush_size as f64).min(room);
            let checks = regions * span
                / (config.wake_frequency as f64 * config.compaction_checker_multiplier as f64);
            if table == 0 {
                volume.writes_per_flush = (config.flush_size as f64 / heap) as u64;
            }
            volume.cell_lengths.push(length);
            volume.full_regions = volume.full_regions.max(full_regions);
            volume.cells += writes * f64::from(cells);
            volume.exact_bytes += writes * f64::from(cells) * (32 + row + qualifier) as f64;
            volume.regions += regions;
            volume.events += by_age.max(by_size).min(writes) + checks / 10.0;
        }
        Ok(volume)
    }
}

fn mean_length(keys: &KeyBatch) -> usize {
    (keys.iter().map(<[u8]>::len).sum::<usize>() + keys.len() / 2) / keys.len()
}

/// How a design will be run.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    pub mode: Mode,
    /// Of one core, roughly.
    pub seconds: f64,
}

/// Chooses the mode, unless one is `asked` for, and refuses a run that would not end or not fit.
pub fn forecast(plan: &Plan, design: &Design, asked: Option<Mode>) -> Result<Forecast, Diagnostic> {
    let volume = Volume::of(plan, design)?;
    let is_small = volume.cells <= EXACT_CELLS && volume.exact_bytes <= EXACT_BYTES;
    let mode = asked.unwrap_or(if is_small { Mode::Exact } else { Mode::Sampled });
    let refuse = |what: String, hint| {
        Err(design.tables[0]
            .key
            .place
            .blame(Fault::new(format!("design `{}` {what}", design.name), hint)))
    };
    if mode == Mode::Exact && volume.exact_bytes > MAX_EXACT_BYTES {
        let memory = format_size(volume.exact_bytes as u64);
        return refuse(
            format!("would need {memory} of memory to keep every row"),
            "leave out --exact, and the run is sampled; or shorten it with `writes` or `duration`",
        );
    }
    if volume.regions > MAX_REGIONS {
        return refuse(
            format!(
                "would grow to about {} regions; the limit is 500,000",
                grouped(volume.regions as u64)
            ),
            "raise `split_at` or hbase.hregion.max.filesize, or shorten the run",
        );
    }
    if volume.events > MAX_BACKGROUND_EVENTS {
        return refuse(
            format!(
                "would take about {} flushes and chores; the limit is 5 billion",
                grouped(volume.events as u64)
            ),
            "raise `split_at`, the flush size or the balancer's period, or shorten the run",
        );
    }
    let for_rows = match mode {
        Mode::Exact => volume.cells * SECONDS_PER_CELL,
        Mode::Sampled => {
            volume.regions * SECONDS_PER_REGION
                + 150.0 * plan.workload.burst_size(design.cluster.servers) as f64 * SECONDS_PER_CELL
        }
    };
    let for_events = volume.events * SECONDS_PER_EVENT * (1.0 + volume.regions / REGIONS_TO_DOUBLE);
    Ok(Forecast { mode, seconds: for_rows + for_events })
}
