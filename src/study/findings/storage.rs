//! What a design does to regions and files, whatever its heat.

use super::scene::Scene;
use super::{Evidence, wording};
use crate::base::Diagnostic;
use crate::base::text::{counted, grouped, percent};
use crate::base::units::{GIB, SECOND, format_duration, format_size};
use crate::cluster::{
    EventKind, FlushCause, Restriction, ServerState, SplitCause, SplitObstacle, server_name,
};
use crate::key::KeyRange;
use crate::sim::{FinalRegion, NarratedEvent};
use crate::study::{Finding, Severity};

const LONG_KEY: usize = 100;
/// The default of `hbase.table.max.rowsize`. A tenth of it is worth a note.
const MAX_ROW_SIZE: u64 = GIB;
/// What a cell takes beside its value is seldom more than this.
const LONG_CELL: u32 = 200;
const NARROWER_ROWS: &str = "Move part of the qualifier into the rowkey, such as a day or a bucket, or keep fewer VERSIONS.";

/// The obstacle of a region that is still past its limit, and that limit.
fn obstacle(region: &FinalRegion) -> Option<(&SplitObstacle, u64)> {
    use SplitObstacle::{NoMiddleRow, Prefix, RegionLimit};
    let obstacle = region.split_obstacle.as_ref()?;
    let (NoMiddleRow { limit } | Prefix { limit, .. } | RegionLimit { limit }) = *obstacle;
    (region.bytes > limit).then_some((obstacle, limit))
}

/// Whether the busiest region is hot because it cannot split.
pub fn traps_the_heat(scene: &Scene) -> bool {
    let moment = scene.typical();
    let (busiest, writes) = moment.by_region()[0];
    let is_it = |region: &&FinalRegion| region.id == moment.regions[busiest].id as usize;
    moment.share(writes) > scene.bearable()
        && scene.table.final_regions().iter().find(is_it).and_then(obstacle).is_some()
}

pub fn unsplittable(table: &Evidence) -> Option<Finding> {
    let stuck = table.final_regions().iter().filter_map(|it| Some((it, obstacle(it)?)));
    let (region, (obstacle, limit)) = stuck.clone().max_by_key(|(region, _)| region.bytes)?;
    let (config, range) = (table.config(), table.range(region.id));
    let (why, fix) = match obstacle {
        SplitObstacle::Prefix { prefix, .. } => {
            let rule = match config.restriction {
                Restriction::None => config.split_policy.class().to_owned(),
                restriction => format!("The split restriction {restriction:?}"),
            };
            let prefix = wording::key(prefix);
            let why = format!("{rule} keeps all rows that start with {prefix} in one region.");
            (why, "Lengthen the prefix so that it takes in a part that varies, or drop the rule.")
        }
        SplitObstacle::NoMiddleRow { .. } => (
            "One row holds half of its largest file or more, and a row is never split.".to_owned(),
            NARROWER_ROWS,
        ),
        SplitObstacle::RegionLimit { .. } => (
            format!(
                "{} already holds the {} that `hbase.regionserver.regionSplitLimit` allows.",
                server_name(region.server),
                counted(config.region_split_limit as u64, "region"),
            ),
            "Raise MAX_FILESIZE so that there are fewer regions, or add servers.",
        ),
    };
    let others = match stuck.count() - 1 {
        0 => String::new(),
        more => format!(" The same goes for {}.", counted(more as u64, "other region")),
    };
    let message = format!(
        "The region {} holds {}, past its limit of {}, and cannot split. {why}{others}",
        wording::range(range),
        format_size(region.bytes),
        format_size(limit),
    );
    Some(Finding::problem("unsplittable", message, fix.into()).located(table.throughout(range)))
}

/// By the region whose rows are largest on average.
pub fn wide_row(table: &Evidence) -> Option<Finding> {
    let (workload, spec) = (&table.plan.workload, table.spec());
    // Files also hold replaced versions, until they are compacted.
    let most = match table.cell_specs().count() {
        1 => [spec.descriptor.families[0].versions, workload.cells, spec.value_size + LONG_CELL]
            .map(f64::from)
            .iter()
            .product(),
        _ => f64::MAX,
    };
    let size =
        |it: &FinalRegion| most.min(it.bytes as f64 * workload.compression / it.rows as f64) as u64;
    let written = table.final_regions().iter().filter(|it| it.rows > 0);
    let region = written.max_by_key(|it| size(it)).filter(|it| size(it) > MAX_ROW_SIZE / 10)?;
    let range = table.range(region.id);
    let message = format!(
        "A row of the region {} holds {} on average. HBase refuses a get of a whole row over {} \
         (`hbase.table.max.rowsize`), and never splits a row.",
        wording::range(range),
        format_size(size(region)),
        format_size(MAX_ROW_SIZE),
    );
    let severity = if size(region) > MAX_ROW_SIZE { Severity::Problem } else { Severity::Note };
    let finding = Finding::note("wide-row", message, NARROWER_ROWS.into());
    Some(Finding { severity, ..finding }.located(table.throughout(range)))
}

pub fn long_key(table: &Evidence) -> Result<Option<Finding>, Diagnostic> {
    let indexes = table.sample(0..table.sent(), 256);
    let mean = |total: usize| total.div_ceil(indexes.len().max(1));
    let length = mean(table.keys(&indexes)?.iter().map(<[u8]>::len).sum());
    if length <= LONG_KEY {
        return Ok(None);
    }
    let lengths = table.parts().iter().map(|part| {
        mean(table.values(&part.to_expr(), &indexes).iter().map(|it| it.bytes().len()).sum())
    });
    let (part, longest) = lengths.enumerate().max_by_key(|&(_, length)| length).unwrap_or_default();
    let message = format!(
        "A key averages {} bytes, {} of them in {}, beside a value of {}. HBase repeats the key in \
         every cell, in memory and on disk.",
        grouped(length as u64),
        grouped(longest as u64),
        wording::part(table, part),
        counted(table.spec().value_size.into(), "byte"),
    );
    let fix = "Shorten that part: an id in place of a name, `long(x)` for a number, or the 16 \
               bytes of `unhex(md5(x))` for a long text that no read scans by.";
    Ok(Some(Finding::note("long-key", message, fix.into())))
}

pub fn empty_regions(table: &Evidence) -> Option<Finding> {
    let (regions, ttl) = (table.final_regions(), table.spec().descriptor.families[0].ttl_seconds?);
    let emptied: Vec<_> = regions.iter().filter(|it| it.writes > 0 && it.rows == 0).collect();
    if 2 * emptied.len() <= regions.len() {
        return None;
    }
    let is_normalizers = |event: &&NarratedEvent| match event.kind {
        EventKind::Split { parent, cause: SplitCause::Normalizer, .. } => {
            table.outcome.history[parent].table == table.table
        }
        _ => false,
    };
    let splits = table.outcome.events.iter().filter(is_normalizers).count();
    let is_worsened = 2 * splits > regions.len();
    let mut message = format!(
        "{} of {} regions are empty: their rows outlived the TTL of {} ({ttl} seconds), and no new \
         key falls there. HBase keeps them open, and the balancer counts them like busy ones. Their \
         files hold {} until they are compacted.",
        grouped(emptied.len() as u64),
        grouped(regions.len() as u64),
        format_duration(i64::from(ttl) * SECOND),
        format_size(emptied.iter().map(|it| it.bytes).sum()),
    );
    if is_worsened {
        message += &format!(
            " They pull down the mean size, so the normalizer has made {} of regions above it.",
            counted(splits as u64, "split")
        );
    }
    let config = table.config();
    let fix = match config.normalization_enabled
        && !config.normalizer_splits
        && config.merge_min_region_size_mb == 0
    {
        true => {
            "The normalizer merges them only when they are small, and older than \
                 `hbase.normalizer.merge.min_region_age.days`. Lower that, or \
                 `hbase.hregion.majorcompaction` so that their files go sooner."
        }
        false => {
            "Let the normalizer merge them and not split: give the table `NORMALIZATION_ENABLED => true`, \
                  and set `hbase.normalizer.split.enabled` to false and \
                  `hbase.normalizer.merge.min_region_size.mb` to 0."
        }
    };
    let (first, last) = (table.range(emptied[0].id), table.range(emptied[emptied.len() - 1].id));
    let place = table.throughout(&KeyRange::new(&*first.start, &*last.end));
    let severity = if is_worsened { Severity::Problem } else { Severity::Note };
    Some(Finding { severity, ..Finding::note("empty-regions", message, fix.into()) }.located(place))
}

/// Of all the design's tables, since they share their servers' memory.
pub fn small_flushes(table: &Evidence) -> Option<Finding> {
    let (outcome, counts) = (table.outcome, &table.outcome.counts);
    let (aged, pressed) =
        (counts.flushes_for(FlushCause::Age), counts.flushes_for(FlushCause::Memory));
    let servers =
        outcome.servers.iter().filter(|&&state| state == ServerState::Live).count() as u64;
    let filling =
        outcome.steps.last()?.regions.iter().filter(|it| it.memstore > 0.0).count() as u64;
    let (mean, filling) =
        (counts.flush_bytes.checked_div(counts.flushes())?, filling.checked_div(servers)?);
    let (flush_size, raw) =
        (table.config().flush_size, mean as f64 * table.plan.workload.compression);
    let small = flush_size as f64 / 10.0;
    // A slow table flushes little however few its regions are.
    let fewer = (raw * filling as f64 / small) as u64;
    if 2 * (aged + pressed) <= counts.flushes() || raw >= small || filling < 10 || fewer < 2 {
        return None;
    }
    let (why, severity) = match pressed > aged {
        true => ("the server's memstores are full together", Severity::Problem),
        false => ("a memstore has waited too long", Severity::Note),
    };
    let message = format!(
        "A flush writes {} on average, against a flush size of {}. The writes are shared among {} \
         a server, and {} of the flushes come because {why}. Small files mean more compaction.",
        format_size(mean),
        format_size(flush_size),
        counted(outcome.regions.len() as u64 / servers, "region"),
        percent(aged.max(pressed) as f64 / counts.flushes() as f64),
    );
    let fix = format!(
        "Write to at most {} a server: pre-split less, use fewer buckets, or raise MAX_FILESIZE.",
        counted(fewer, "region"),
    );
    Some(Finding { severity, ..Finding::note("small-flushes", message, fix) })
}
