//! Heat that the keys do not force: it comes from the split keys, or from where the regions are.

use super::scene::{Moment, Scene, most};
use super::{Evidence, remedy, wording};
use crate::base::Diagnostic;
use crate::base::text::{counted, grouped, percent};
use crate::base::units::format_duration;
use crate::cluster::server_name;
use crate::key::KeyRange;
use crate::study::chance::chance_heat;
use crate::study::heat::{HOT_BELOW, SKEWED_BELOW, burst_limit};
use crate::study::{Finding, Verdict};
use crate::workload::KeyMaker;

/// The last resort, so that every hot or skewed run has a cause.
pub fn cause(scene: &Scene) -> Finding {
    if let Some(written) = written_if_few(scene) {
        mismatch(scene, &written, remedy::pre_split(scene))
    } else if is_still_cold(scene) {
        cold_start(scene)
    } else {
        shared_server(scene).unwrap_or_else(|| uneven_regions(scene))
    }
}

/// Whether the table has too few written regions to be even, whatever its prefixes weigh.
pub fn is_to_blame(scene: &Scene) -> bool {
    is_still_cold(scene) || written_if_few(scene).is_some_and(|it| it.len() < scene.servers)
}

fn is_still_cold(scene: &Scene) -> bool {
    let started_short = scene.table.first_regions().len() < scene.table.design.cluster.servers;
    started_short && scene.typical().by_server().len() < scene.servers
}

fn cold_start(scene: &Scene) -> Finding {
    let latest = scene.moments.iter().rfind(|it| it.by_server().len() < scene.servers);
    let (table, moment) = (&scene.table, latest.unwrap_or(scene.typical()));
    let message = format!(
        "{} After {} it has {}, with writes on {}. The keys would spread, but HBase splits a \
         region only once it has grown.",
        start(table),
        format_duration(moment.time.end),
        counted(moment.regions.len() as u64, "region"),
        counted(moment.by_server().len() as u64, "server"),
    );
    let place = table.place(&KeyRange::default(), 0..moment.time.end);
    Finding::problem("cold-start", message, remedy::pre_split(scene)).located(place)
}

fn start(table: &Evidence) -> String {
    let regions = match table.first_regions().len() {
        1 => "one region".to_owned(),
        count => counted(count as u64, "region"),
    };
    let servers = counted(table.design.cluster.servers as u64, "server");
    format!("The table starts with {regions} for {servers}.")
}

/// A cold start that ended within the run.
pub fn warm_up(table: &Evidence) -> Result<Option<Finding>, Diagnostic> {
    let bursts = &table.outcome.bursts;
    let Some(verdict) = table.judgement.verdict() else { return Ok(None) };
    let chance = chance_heat(bursts[0].size, bursts[0].live_servers);
    // Enough regions do not help if the first keys miss most of them.
    let starts_hot = bursts[0].heat > burst_limit(HOT_BELOW, chance);
    if table.first_regions().len() >= table.design.cluster.servers
        && !(starts_hot && verdict == Verdict::Even && table.design.tables.len() == 1)
    {
        return Ok(None);
    }
    let bearable = burst_limit(SKEWED_BELOW, chance);
    let Some(spread) = bursts.iter().position(|it| it.heat <= bearable).filter(|&at| at > 0) else {
        return Ok(None);
    };
    let message = format!(
        "{} One server takes {} of the first writes, and they spread only after {}.",
        start(table),
        percent(bursts[0].heat),
        format_duration(bursts[spread].at),
    );
    let place = table.place(&KeyRange::default(), 0..bursts[spread].at);
    let fix = remedy::pre_split(&Scene::new(*table)?);
    Ok(Some(Finding::note("cold-start", message, fix).located(place)))
}

/// The first regions that were ever written, if many were not and that leaves too few.
fn written_if_few<'a>(scene: &Scene<'a>) -> Option<Vec<&'a KeyRange>> {
    let (table, first) = (&scene.table, scene.table.first_regions());
    let written = table.final_regions().iter().filter(|region| region.writes > 0);
    let ranges: Vec<&KeyRange> = written.map(|region| table.range(region.id)).collect();
    let is_written = |range: &&KeyRange| {
        let next = ranges.get(ranges.partition_point(|it| !it.ends_after(&range.start)));
        next.is_some_and(|it| range.ends_after(&it.start))
    };
    let written: Vec<&KeyRange> = first.iter().copied().filter(is_written).collect();
    let missed_by_chance = libm::exp(-(table.outcome.samples as f64) / first.len() as f64);
    let missed = 1.0 - written.len() as f64 / first.len() as f64;
    // Splits since then may have mended it.
    let is_felt = scene.typical().by_region().len() < 4 * scene.servers;
    let is_many = missed - missed_by_chance >= 0.25
        && (first.len() - written.len() > 1 || first.len() >= scene.servers);
    (is_many && is_felt).then_some(written)
}

/// For a key that follows time: regions that it misses are wasted, unless they wait for later keys.
pub fn mismatch_now_and_later(scene: &Scene) -> Option<Finding> {
    let (table, workload) = (&scene.table, &scene.table.plan.workload);
    let written = written_if_few(scene).filter(|it| it.len() < scene.servers)?;
    let later = (1..7).flat_map(|doubling| {
        table.sample(table.sent() << (doubling - 1)..table.sent() << doubling, 32)
    });
    let later = KeyMaker::new(workload).rowkeys_at(&table.spec().key, later).unwrap_or_default();
    let stays = later.iter().all(|key| written.iter().any(|range| range.contains(key)));
    let fix = "Change the key first, then split at the new key's own first bytes. A split \
               algorithm only cuts the key space: it hashes nothing.";
    stays.then(|| mismatch(scene, &written, fix.into()))
}

fn mismatch(scene: &Scene, written: &[&KeyRange], fix: String) -> Finding {
    let (table, first) = (&scene.table, scene.table.first_regions());
    let is_written =
        |range: &&&KeyRange| written.binary_search_by_key(&&range.start, |it| &it.start).is_ok();
    // An inner region shows what the split keys look like better than an open-ended one.
    let missed = first[1..].iter().chain(&first[..1]).find(|range| !is_written(range));
    let missed = missed.expect("some regions are not written");
    let (lowest, highest) = (scene.run.iter().min(), scene.run.iter().max());
    let message = format!(
        "Only {} of {} pre-split regions {} written. The keys run from about {} to {}, and none \
         falls in a region such as {}. The busiest region takes {} of a burst.",
        grouped(written.len() as u64),
        grouped(first.len() as u64),
        if written.len() == 1 { "is" } else { "are" },
        wording::key(lowest.unwrap_or_default()),
        wording::key(highest.unwrap_or_default()),
        wording::range(missed),
        percent(scene.region_heat()),
    );
    let moment = scene.typical();
    let busiest = table.range(moment.regions[moment.by_region()[0].0].id as usize);
    Finding::problem("split-mismatch", message, fix).located(table.throughout(busiest))
}

fn shared_server(scene: &Scene) -> Option<Finding> {
    let gain = |it: &&Moment| most(&it.by_server()).saturating_sub(it.busiest_if_well_placed());
    let (table, moment) = (&scene.table, scene.moments.iter().max_by_key(gain)?);
    let (heat, best) = (scene.heat(), scene.mean(|moment| moment.busiest_if_well_placed()));
    if scene.is_hot(best) || best - scene.fair() > 0.4 * (heat - scene.fair()) {
        return None;
    }
    let (server, writes) = moment.by_server()[0];
    let mut regions = moment.by_region();
    regions.retain(|&(region, _)| moment.regions[region].server as usize == server);
    let (hottest, top) = regions[0];
    regions.retain(|&(_, writes)| 4 * writes >= top);
    regions.sort_unstable();
    let names: Vec<String> = regions.iter().map(|(region, _)| format!("#{}", region + 1)).collect();
    let range = table.range(moment.regions[hottest].id as usize);
    let message = format!(
        "At {}, {} holds the busy regions {} (in key order), and takes {} of the writes. The same \
         regions, placed by load, would leave no server more than {}.",
        format_duration(moment.time.end),
        server_name(server),
        wording::listed(&names),
        percent(moment.share(writes)),
        percent(moment.share(moment.busiest_if_well_placed())),
    );
    let weights = &table.design.cluster.config.balancer.weights;
    let fix = match weights.write_requests >= weights.region_count {
        true => remedy::pre_split(scene),
        false => {
            "Move the busy regions apart with `move`. By default the balancer all but ignores \
                  writes: to make it weigh them, set \
                  `hbase.master.balancer.stochastic.writeRequestCost` to 500."
                .into()
        }
    };
    let place = table.place(range, moment.time.clone());
    Some(Finding::problem("hot-regions-share-server", message, fix).located(place))
}

fn uneven_regions(scene: &Scene) -> Finding {
    let (table, moment) = (&scene.table, scene.typical());
    let (regions, (server, _)) = (moment.by_region(), moment.by_server()[0]);
    let holds = regions.iter().filter(|it| moment.regions[it.0].server as usize == server).count();
    let range = table.range(moment.regions[regions[0].0].id as usize);
    let message = format!(
        "The writes go to {}, too few or too unequal to share among {}. The busiest, {}, takes {}. \
         {} holds {} and takes {}, where {} is fair.",
        counted(regions.len() as u64, "region"),
        counted(moment.live_servers as u64, "server"),
        wording::range(range),
        percent(moment.share(regions[0].1)),
        server_name(server),
        counted(holds as u64, "written region"),
        percent(moment.share(moment.by_server()[0].1)),
        percent(1.0 / moment.live_servers as f64),
    );
    let place = table.place(range, moment.time.clone());
    Finding::problem("uneven-regions", message, remedy::pre_split(scene)).located(place)
}
