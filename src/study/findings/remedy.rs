//! Fixes as settings to paste, chosen by trying them on the scene's own writes.

use super::fronts::Fronts;
use super::room::kept_fields;
use super::salt::Salt;
use super::scene::{Scene, most, tally};
use super::{Evidence, wording};
use crate::base::text::counted;
use crate::expr::{Expr, FieldId, Fields, Part};
use crate::key::{SplitAlgorithm, to_string_binary};

/// Two regions a server leave the balancer something to move.
const REGIONS_A_SERVER: usize = 2;
/// More split keys than this are not spelt out.
const MOST_SPELT: usize = 64;

/// The fewest that go evenly, to within 10%, to each number of servers that the run has.
fn regions_for(scene: &Scene) -> usize {
    let live = tally(scene.table.outcome.bursts.iter().map(|burst| burst.live_servers));
    let most = live.iter().map(|it| it.0).max().unwrap_or(scene.servers);
    let suits =
        |regions: &usize| live.iter().all(|it| 10 * regions.next_multiple_of(it.0) <= 11 * regions);
    (REGIONS_A_SERVER * most..10 * most).find(suits).unwrap_or(10 * most)
}

/// A salt of what differs between consecutive writes, in place of `old` or before the whole key.
pub fn salt(scene: &Scene, old: Option<Salt>) -> String {
    let (table, buckets) = (&scene.table, regions_for(scene));
    let template = &table.spec().key.template;
    if let Some(fix) = phoenix_buckets(scene) {
        return fix;
    }
    let is_phoenix = template.phoenix_salt().is_some();
    let (old, first) = if is_phoenix { (None, "Drop `phoenix_salt`. ") } else { (old, "") };
    let (source, last) = (salt_source(scene), (buckets - 1).to_string());
    let width = last.len();
    let format = if width > 1 { format!(":0{width}") } else { String::new() };
    let salt = match &source {
        Some(source) => format!("{{crc32({source}) % {buckets}{format}}}"),
        None => format!("{{uniform({buckets}){format}}}"),
    };
    let rest = old.and_then(|old| without(table, old.part)).unwrap_or(template.text().to_owned());
    let key = toml::Value::from(format!("{salt}_{}", rest.trim_start_matches('_')));
    let lead = match source {
        Some(_) => "Lead with a salt of what differs between consecutive writes",
        None => {
            "No field of the key differs enough between consecutive writes, so add one. Or, if readers \
             can put together the several rows that each row then becomes, lead with a random salt"
        }
    };
    format!(
        "{first}{lead}, and give each bucket a region: `key = {key}` with `splits = {{ algo = \
         \"DecimalStringSplit\", regions = {buckets}, first = \"{:0width$}\", last = \"{last}\" }}`. \
         A range then takes a scan a bucket; `regionsim advise` weighs the choices against your reads.",
        0
    )
}

/// For a table that Phoenix salts, a count of buckets that goes evenly to the servers.
fn phoenix_buckets(scene: &Scene) -> Option<String> {
    let old = usize::from(scene.table.spec().key.template.phoenix_salt()?);
    let counts = [REGIONS_A_SERVER * scene.servers, scene.servers];
    let buckets = counts.into_iter().find(|&buckets| buckets <= 256 && old % scene.servers != 0)?;
    let servers = counted(scene.servers as u64, "server");
    Some(format!("Use a count of buckets that {servers} share evenly: `phoenix_salt = {buckets}`."))
}

/// The template's text less one part, if the other parts keep all its fields.
fn without(table: &Evidence, part: usize) -> Option<String> {
    let (text, expr) = (table.spec().key.template.text(), table.parts()[part].expr()?);
    let others = table.parts().iter().enumerate().filter(|&(at, _)| at != part);
    let kept: Vec<FieldId> =
        others.filter_map(|it| it.1.expr()).flat_map(|it| it.fields()).collect();
    let open = text[..expr.span.start].rfind('{')?;
    let close = expr.span.end + text[expr.span.end..].find('}')?;
    let is_spare = expr.fields().iter().all(|field| kept.contains(field));
    is_spare.then(|| [&text[..open], &text[close + 1..]].concat())
}

/// One of the key's fields that has many values in a burst, or else all of them together.
fn salt_source(scene: &Scene) -> Option<String> {
    let (table, moment) = (&scene.table, scene.typical());
    let indexes: Vec<u64> = moment.writes.iter().map(|write| write.index).collect();
    let can_repeat = |part: &&Expr| part.sources().all(|source| !source.depends().random);
    let parts = || table.parts().iter().filter_map(Part::expr).filter(can_repeat);
    let (mut named, kept) = (table.spec().key.template.fields(), kept_fields(table, parts()));
    // A salt of more than the key holds, as of the time where it has the hour, would scatter a row.
    let together =
        named.iter().all(|field| kept.contains(field)).then(|| joined(table.fields(), &named));
    let of_parts = concatenated(parts().map(|part| part.text().to_owned()).collect());
    named.retain(|field| kept.contains(field));
    // A reader is likelier to know a device or a user than a time.
    named.sort_by_key(|&field| table.fields().expr(field).depends.time);
    let alone = named.iter().map(|&field| table.fields().spelling(field));
    let spreads = |source: &String| {
        let Ok(expr) = table.fields().expression(source, "salt") else { return false };
        let counts = tally(table.values(&expr, &indexes));
        let enough = (100 * scene.servers).min(indexes.len() * 3 / 4);
        counts.len() >= enough && most(&counts) <= 2 + indexes.len() / (20 * scene.servers)
    };
    alone.chain(together).chain([of_parts]).find(spreads)
}

/// An expression over all of `named`.
pub fn joined(fields: &Fields, named: &[FieldId]) -> String {
    concatenated(named.iter().map(|&field| fields.spelling(field)).collect())
}

fn concatenated(expressions: Vec<String>) -> String {
    match &expressions[..] {
        [only] => only.clone(),
        all => format!("concat({})", all.join(", ")),
    }
}

/// Split keys that suit the keys as they are; a new salt where none can.
pub fn pre_split(scene: &Scene) -> String {
    let (table, regions) = (&scene.table, regions_for(scene));
    if table.spec().key.template.phoenix_salt().is_some() {
        return salt(scene, None);
    }
    let moving = Fronts::of(scene).filter(|fronts| fronts.total > 0.5).map(|fronts| fronts.part);
    if let Some(part) = moving {
        return at_buckets(scene, part).unwrap_or_else(|| salt(scene, Salt::of(table)));
    }
    let suits = |algorithm: &SplitAlgorithm| {
        algorithm.split(regions, None, None).is_ok_and(|splits| is_even(scene, &splits))
    };
    let setting = match SplitAlgorithm::ALL.into_iter().find(suits) {
        Some(algorithm) => format!("algo = \"{}\", regions = {regions}", algorithm.class()),
        None => format!("sample = {}, regions = {regions}", 1_000 * regions),
    };
    format!("Pre-split where the keys fall, several regions a server: `splits = {{ {setting} }}`.")
}

/// A split between buckets, as many as go evenly to the servers. One inside a bucket would leave
/// its lower half idle.
fn at_buckets(scene: &Scene, depth: usize) -> Option<String> {
    let mut starts: Vec<&[u8]> = scene.writes().map(|write| write.prefix(depth)).collect();
    starts.sort_unstable();
    let cut = |regions: usize| {
        let middle = starts.len() / starts.chunk_by(|a, b| a == b).count() / 2;
        let at = |region: usize| (region * starts.len() / regions + middle).min(starts.len() - 1);
        (1..regions).map(|region| starts[at(region)].to_vec()).collect::<Vec<_>>()
    };
    let fits = |splits: &Vec<Vec<u8>>| {
        splits.len() <= MOST_SPELT && splits.is_sorted_by(|a, b| a < b) && is_even(scene, splits)
    };
    let splits =
        [REGIONS_A_SERVER * scene.servers, scene.servers].map(cut).into_iter().find(fits)?;
    let spelt = splits.iter().map(|key| toml::Value::from(to_string_binary(key)));
    let next = wording::part(&scene.table, depth);
    let list = toml::Value::Array(spelt.collect());
    Some(format!("Pre-split on what comes before {next}: `splits = {list}`."))
}

/// Whether the scene's writes would spread over these regions, given to the servers in turn.
fn is_even(scene: &Scene, splits: &[Vec<u8>]) -> bool {
    let server = |key: &Vec<u8>| splits.partition_point(|split| split <= key) % scene.servers;
    let counts = tally(scene.writes().map(|write| server(&write.key)));
    let mean = scene.writes().count() as f64 / scene.servers as f64;
    most(&counts) as f64 <= 1.05 * mean + 3.0 * mean.sqrt()
}
