//! One row, or one value of the key's leading parts, that is too much for a server.

use std::collections::BTreeSet;

use super::fronts::Fronts;
use super::salt::Salt;
use super::scene::{Scene, Write, most, tally};
use super::{layout, remedy, wording};
use crate::base::Diagnostic;
use crate::base::text::{counted, percent};
use crate::key::KeyRange;
use crate::study::Finding;

type Rows = BTreeSet<Vec<u8>>;

/// Enough writes to give a share to the nearest percent.
pub const SHARE_SAMPLE: u64 = 100_000;

/// The values of the key's first `depth` parts that explain the heat, the heaviest first.
fn heavy<'a>(scene: &'a Scene, depth: usize) -> Vec<(&'a [u8], f64)> {
    let counts = tally(scene.writes().map(|write| write.prefix(depth)));
    let usual = scene.share(scene.writes().count()) / counts.len() as f64;
    // A server has its share of the other writes too, so a lesser outlier can tip it over.
    let outlier = (0.4 * (scene.heat() - scene.fair())).max(2.0 * usual).max(0.15 * scene.fair());
    let is_steady = |prefix: &[u8]| {
        let recurs = |writes: &[Write]| {
            writes.iter().filter(|write| write.prefix(depth) == prefix).nth(1).is_some()
        };
        3 * scene.moments.iter().filter(|it| recurs(&it.writes)).count() >= 2 * scene.moments.len()
    };
    let shares = counts.into_iter().map(|(prefix, count)| (prefix, scene.share(count)));
    let heavy = shares.take_while(|&(_, share)| share > outlier.min(scene.bearable()));
    let moment = scene.typical();
    let busiest = moment.by_server().first().map(|&(server, _)| server);
    let tips = |prefix: &[u8]| {
        moment.writes.iter().any(|it| it.prefix(depth) == prefix && Some(it.server) == busiest)
    };
    heavy.filter(|&(it, share)| (share > scene.fair() || tips(it)) && is_steady(it)).collect()
}

fn load(scene: &Scene, share: f64) -> String {
    let lift = match share > scene.fair() {
        true => String::new(),
        false => format!(", which lifts one server to {}", percent(scene.heat())),
    };
    format!(
        "{} of the writes{lift}; a server's fair share is {}",
        percent(share),
        percent(scene.fair())
    )
}

/// The finding, and the rows that it covers.
pub fn hot_row(scene: &Scene) -> Result<Option<(Finding, Rows)>, Diagnostic> {
    let (table, depth) = (&scene.table, scene.table.parts().len());
    let rows = heavy(scene, depth);
    let Some(&(row, seen)) = rows.first() else { return Ok(None) };
    let (first, last) = (&scene.moments[0], &scene.moments[scene.moments.len() - 1]);
    let indexes = table.sample(first.burst.start..last.burst.end, table.affordable(SHARE_SAMPLE)?);
    let writes = table.keys(&indexes)?.iter().filter(|key| *key == row).count();
    let share = if writes == 0 { seen } else { writes as f64 / indexes.len() as f64 };
    let owner = wording::owner(scene, depth, row).map(|owner| format!(" ({owner})"));
    let others = match rows.len() - 1 {
        0 => String::new(),
        more => format!(" The same goes for {}.", counted(more as u64, "other row")),
    };
    let message = format!(
        "The row {}{} takes {}. A row is never split, \
         so one server takes them all.{others}",
        wording::key(row),
        owner.unwrap_or_default(),
        load(scene, share),
    );
    let fix = format!(
        "No hash, salt or split of the same fields can help. Gather this row's updates in the \
         client before writing, or share them among {} that readers put together.",
        counted((4.0 * share / scene.fair()).ceil().max(2.0) as u64, "row"),
    );
    let place = table.throughout(&KeyRange::of_row(row));
    let finding = Finding::problem("hot-row", message, fix).located(place);
    Ok(Some((finding, rows.iter().map(|(row, _)| row.to_vec()).collect())))
}

pub fn hot_prefix(scene: &Scene, fronts: Option<&Fronts>) -> Option<Finding> {
    let table = &scene.table;
    let deepest = fronts.map_or(table.parts().len().saturating_sub(1), |fronts| fronts.part);
    let (depth, (prefix, share)) = (table.lead() + 1..=deepest)
        .rev()
        .find_map(|depth| Some((depth, *heavy(scene, depth).first()?)))?;
    let on_one_server = scene.mean(|moment| {
        let writes = moment.writes.iter().filter(|write| write.prefix(depth) == prefix);
        most(&tally(writes.map(|write| write.server)))
    });
    let is_next = |part| table.parts()[depth..part].iter().all(|it| it.expr().is_none());
    let follows_time = fronts.filter(|fronts| fronts.total > share / 2.0 && is_next(fronts.part));
    let is_splits_fault = follows_time.is_none() && (share > 0.98 || layout::is_to_blame(scene));
    if on_one_server < 0.6 * share || is_splits_fault {
        return None;
    }
    let (why, fix) = match follows_time {
        Some(fronts) => {
            let next = wording::part(table, fronts.part);
            let why = format!("Next comes {next}, which follows time, so no split can part them.");
            (why, remedy::salt(scene, Salt::of(table).filter(|salt| salt.part < depth)))
        }
        None => ("No split key parts them.".to_owned(), remedy::pre_split(scene)),
    };
    let owner = wording::owner(scene, depth, prefix).map(|owner| format!(" ({owner})"));
    let message = format!(
        "Keys that start with {}{} take {}. {why}",
        wording::key(prefix),
        owner.unwrap_or_default(),
        load(scene, share),
    );
    let place = table.throughout(&KeyRange::with_prefix(prefix));
    Some(Finding::problem("hot-prefix", message, fix).located(place))
}
