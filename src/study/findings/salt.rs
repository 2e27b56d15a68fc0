//! Salts: a part of the key that puts each record in one of a few buckets.

use super::fronts::Fronts;
use super::heavy::SHARE_SAMPLE;
use super::scene::{Scene, most, tally};
use super::{Evidence, remedy, wording};
use crate::base::text::{counted, grouped, percent};
use crate::expr::{Distribution, Expr, Fields, Function, Kind, Operator, Source, Type, Value};
use crate::key::KeyRange;
use crate::study::{Finding, Severity};

/// A part with more values than this is a field in its own right.
const MOST_BUCKETS: u64 = 1 << 16;
/// Enough writes to tell whether a salt has some trait at all.
const GLANCE: u64 = 512;

#[derive(Clone, Copy)]
pub struct Salt<'a> {
    pub part: usize,
    /// How many buckets it was meant to have.
    pub buckets: u64,
    /// What limits its values, such as the remainder; and the number that goes into the key.
    core: &'a Expr,
    number: Option<&'a Expr>,
}

impl<'a> Salt<'a> {
    /// The key's first salt. A last part is none: it has nothing to spread.
    pub fn of(table: &Evidence<'a>) -> Option<Self> {
        (0..table.parts().len().saturating_sub(1)).find_map(|part| Self::at(table, part))
    }

    fn at(table: &Evidence<'a>, part: usize) -> Option<Self> {
        let expr = table.parts()[part].expr()?;
        let mut layers = layers(table.fields(), expr);
        let number = layers.clone().find(|layer| layer.ty == Type::Int);
        let (core, buckets) = layers.find_map(|core| Some((core, buckets(core, expr)?)))?;
        (buckets <= MOST_BUCKETS).then_some(Self { part, buckets, core, number })
    }

    fn negative_share(&self, table: &Evidence, indexes: &[u64]) -> f64 {
        let Some(number) = self.number.filter(|_| self.dividend().is_some()) else { return 0.0 };
        let values = table.values(number, indexes);
        values.iter().filter(|&value| *value < Value::Int(0)).count() as f64 / indexes.len() as f64
    }

    fn dividend(&self) -> Option<&'a Expr> {
        match &self.core.kind {
            Kind::Binary(Operator::Remainder, dividend, _) => Some(dividend),
            _ => None,
        }
    }

    fn negatives(&self, table: &Evidence, share: f64, effect: String) -> Finding {
        let core = self.core.text();
        let message = format!(
            "`{core}` is negative for {} of the writes, since Java's % keeps the sign of what it \
             divides. {effect}",
            percent(share),
        );
        let dividend = self.dividend().map_or("", Expr::text);
        let fix = format!(
            "Write `floor_mod({dividend}, {})`: in Java, Math.floorMod. Rows already in `{}` must \
             be written again.",
            self.buckets,
            table.spec().descriptor.name,
        );
        Finding::problem("negative-salt", message, fix)
    }
}

/// An expression, and each below it that it only names, encodes or shifts.
pub fn layers<'a>(fields: &'a Fields, expr: &'a Expr) -> impl Iterator<Item = &'a Expr> + Clone {
    use Function::{Abs, Be, Byte, Hex, Int, Long, Lower, Num, Short, Str, Unhex, Upper};
    std::iter::successors(Some(expr), |layer| match &layer.kind {
        Kind::Field(id) => Some(fields.expr(*id)),
        Kind::Binary(Operator::Add, of, shift) if shift.depends.is_constant() => Some(of),
        Kind::Slice { of, .. } => Some(of),
        Kind::Call(Abs | Be | Byte | Short | Int | Long | Num | Str, of) => of.first(),
        Kind::Call(Hex | Unhex | Upper | Lower, of) => of.first(),
        _ => None,
    })
}

/// How many values a layer of `part` limits it to.
pub fn buckets(layer: &Expr, part: &Expr) -> Option<u64> {
    match &layer.kind {
        Kind::Binary(Operator::Remainder, _, count) => Some(count.as_int()?.unsigned_abs()),
        Kind::Call(Function::FloorMod, arguments) => Some(arguments[1].as_int()?.unsigned_abs()),
        Kind::Binary(Operator::And, _, mask) => 1u64.checked_shl(mask.as_int()?.count_ones()),
        Kind::Slice { of, .. } if matches!(of.kind, Kind::Call(it, _) if it.is_digest()) => {
            16u64.checked_pow(layer.max_bytes as u32)
        }
        // In a field, such a source is the record's own data.
        Kind::Source(Source::Random { distribution, .. }) if part.has_source() => {
            match distribution {
                Distribution::Uniform(count) => Some(*count),
                Distribution::Choice(choice) => Some(choice.values.len() as u64),
                Distribution::Digits(length) => 10u64.checked_pow(*length as u32),
                Distribution::Alnum(length) => 62u64.checked_pow(*length as u32),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether a part is a salt or a hash, whose order means nothing.
pub fn is_scattered(table: &Evidence, part: usize) -> bool {
    let is_hash = |layer: &Expr| matches!(layer.kind, Kind::Call(it, _) if it.is_hash());
    let expr = table.parts()[part].expr();
    Salt::at(table, part).is_some()
        || expr.is_some_and(|it| layers(table.fields(), it).any(is_hash))
}

/// Negative salts that gather in one region and heat it.
pub fn hot_negatives(scene: &Scene) -> Option<Finding> {
    let (table, salt, moment) = (&scene.table, Salt::of(&scene.table)?, scene.typical());
    let (region, count) = *moment.by_region().first()?;
    let there = moment.writes.iter().filter(|write| write.region == region);
    let there: Vec<u64> = there.map(|write| write.index).collect();
    // With one region, everything gathers.
    if moment.regions.len() == 1
        || salt.negative_share(table, &there) * moment.share(count)
            <= 0.5 * (scene.heat() - scene.fair())
    {
        return None;
    }
    let range = table.range(moment.regions[region].id as usize);
    let effect = format!(
        "They sort together, into the region {}, which takes {} of a burst.",
        wording::range(range),
        percent(moment.share(count)),
    );
    let share = salt.negative_share(table, &table.sample(0..table.sent(), SHARE_SAMPLE));
    Some(salt.negatives(table, share, effect).located(table.throughout(range)))
}

/// Negative salts that are no cause of heat in this run.
pub fn harmless_negatives(table: &Evidence) -> Option<Finding> {
    let salt = Salt::of(table)?;
    let share = |count| salt.negative_share(table, &table.sample(0..table.sent(), count));
    (share(GLANCE) > 0.0).then(|| {
        let effect = format!(
            "So there are up to {} buckets, and a reader who scans only {} of them misses rows.",
            grouped(2 * salt.buckets - 1),
            grouped(salt.buckets),
        );
        Finding { severity: Severity::Note, ..salt.negatives(table, share(SHARE_SAMPLE), effect) }
    })
}

pub fn random_salt(table: &Evidence) -> Option<Finding> {
    let salt = Salt::of(table)?;
    let expr = table.parts()[salt.part].expr()?;
    let named = table.spec().key.template.fields();
    if !expr.has_source() || named.is_empty() || salt.buckets < 2 {
        return None;
    }
    let reads = &table.plan.workload.reads;
    let get = reads.iter().find(|read| named.iter().all(|field| read.by.contains(field)));
    let message = format!(
        "No reader can rebuild the salt `{}`: it comes from no field. {} must try {}, and a \
         record that is written again lands in a second row.",
        expr.text(),
        get.map_or("A get".to_owned(), |read| format!("The read `{}`", read.name)),
        counted(salt.buckets, "bucket"),
    );
    let fix = format!(
        "Make the salt from what a reader knows, as in `crc32({}) % {}`.",
        remedy::joined(table.fields(), &named),
        salt.buckets,
    );
    let severity = if get.is_some() { Severity::Problem } else { Severity::Note };
    Some(Finding { severity, ..Finding::note("random-salt", message, fix) })
}

/// Fewer values before the moving part of the key, or of its salt, than there are servers.
pub fn too_few_buckets(scene: &Scene, fronts: Option<&Fronts>) -> Option<Finding> {
    let (table, moment) = (&scene.table, scene.typical());
    let moving = fronts.filter(|it| it.total > 0.5 && it.part > table.lead()).map(|it| it.part);
    let salt = Salt::of(table).filter(|salt| moving.is_none_or(|part| salt.part < part));
    let depth = moving.or(salt.map(|salt| salt.part + 1))?;
    let buckets = tally(scene.writes().map(|write| write.prefix(depth)));
    let (count, top) = (buckets.len(), scene.share(most(&buckets)));
    let regions = moment.by_region().len();
    let is_cause = count < scene.servers
        && 4 * count <= scene.writes().count()
        && top > scene.bearable()
        && top * (count as f64) < 2.0
        && (moving.is_some() || regions <= count);
    if !is_cause {
        return None;
    }
    let names: Vec<String> = (table.lead()..depth)
        .filter(|&part| table.parts()[part].expr().is_some())
        .map(|part| wording::part(table, part))
        .collect();
    let unused = salt.filter(|salt| salt.buckets > count as u64).map(|salt| {
        let start = wording::key(buckets[0].0);
        format!(
            " It has {} buckets, with only {count} in use; the busiest is {start}.",
            salt.buckets
        )
    });
    let why = moving.map_or("Each lies in one region.".to_owned(), |part| {
        let next = wording::part(table, part);
        format!("Next comes {next}, which follows time, so a bucket keeps moving on to keys that no split has parted.")
    });
    let message = format!(
        "The writes fall in {} for {}, by {}.{} {why}",
        counted(count as u64, "bucket"),
        counted(scene.servers as u64, "server"),
        wording::listed(&names),
        unused.unwrap_or_default(),
    );
    let place = table.throughout(&KeyRange::with_prefix(buckets[0].0));
    Some(Finding::problem("too-few-buckets", message, remedy::salt(scene, salt)).located(place))
}
