//! From a hot or skewed verdict to its causes. What no split can cure is looked for first, then the
//! split keys, and last the placement; so the first cause found is the root.

use super::fronts::Fronts;
use super::scene::{Scene, tally};
use super::{Evidence, fronts, heavy, layout, salt, storage};
use crate::base::Diagnostic;
use crate::base::text::percent;
use crate::study::{Finding, Verdict};

/// A table is blamed if it gives the busiest server this much of its writes above the mean.
const BLAME: f64 = 0.3;

pub fn of_heat(tables: &[Evidence]) -> Result<Vec<Finding>, Diagnostic> {
    if tables[0].judgement.verdict().is_none_or(|verdict| verdict == Verdict::Even) {
        return Ok(Vec::new());
    }
    let scenes = tables.iter().map(|&table| Scene::new(table)).collect::<Result<Vec<_>, _>>()?;
    let excess = excess_by_table(&scenes);
    let worst = excess.iter().copied().fold(f64::MIN, f64::max);
    let least = worst.min(BLAME * excess.iter().sum::<f64>());
    let mut found = Vec::new();
    for (scene, _) in scenes.into_iter().zip(excess).filter(|&(_, excess)| excess >= least) {
        let (table, heat) = (scene.table, scene.heat());
        let mut causes = of_table(scene)?.into_iter();
        if table.table > 0 {
            found.extend(causes.next().map(|root| hot_index(&table, heat, root)));
        }
        found.extend(causes.map(|finding| table.attribute(finding)));
    }
    Ok(found)
}

/// Each table's writes to the busiest server of all tables, above an even share.
fn excess_by_table(scenes: &[Scene]) -> Vec<f64> {
    let mut excess = vec![0.0; scenes.len()];
    for at in 0..scenes[0].moments.len() {
        let moments = scenes.iter().map(|scene| &scene.moments[at]);
        let busiest = tally(moments.clone().flat_map(|it| &it.writes).map(|it| it.server))[0].0;
        for (excess, moment) in excess.iter_mut().zip(moments) {
            let writes = moment.writes.iter().filter(|write| write.server == busiest).count();
            *excess += moment.share(writes) - 1.0 / moment.live_servers as f64;
        }
    }
    excess
}

fn hot_index(index: &Evidence, heat: f64, root: Finding) -> Finding {
    let message = format!(
        "The index `{}` is hot: one server takes {} of its writes. {}",
        index.spec().descriptor.name,
        percent(heat),
        root.message
    );
    Finding { code: "hot-index", message, fix: format!("On the index: {}", root.fix), ..root }
}

fn of_table(mut scene: Scene) -> Result<Vec<Finding>, Diagnostic> {
    let mut found = Vec::new();
    if let Some((finding, rows)) = heavy::hot_row(&scene)? {
        found.push(finding);
        if !scene.is_hot_without(|write| rows.contains(&write.key)) {
            return Ok(found);
        }
    }
    let fronts = Fronts::of(&scene);
    if let Some(finding) = fronts.as_ref().and_then(|it| it.moving_lead(&scene)) {
        found.push(finding);
        found.extend(layout::mismatch_now_and_later(&scene));
    } else if let Some(finding) = key_cause(&scene, fronts.as_ref())? {
        found.push(finding);
    } else if !storage::traps_the_heat(&scene) {
        found.push(layout::cause(&scene));
    }
    Ok(found)
}

fn key_cause(scene: &Scene, fronts: Option<&Fronts>) -> Result<Option<Finding>, Diagnostic> {
    let found = salt::hot_negatives(scene)
        .or_else(|| salt::too_few_buckets(scene, fronts))
        .or_else(|| heavy::hot_prefix(scene, fronts))
        .or_else(|| fronts.and_then(|it| it.within_one_part(scene)));
    if found.is_some() { Ok(found) } else { fronts::clumps(scene) }
}
