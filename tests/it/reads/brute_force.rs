//! For generated templates, the planner's scans and counts against a look at every row.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use regionsim::expr::Value;
use regionsim::workload::{KeyMaker, Scan};

use super::read;
use crate::cases;

/// A write a second. `n` changes its sign and its number of digits, and `clock` is text.
const FIELDS: &str = r#"
    writes = 240
    rate = 1
    ts = "now_ms()"
    n = "seq(-150, 5)"
    user = "uniform(12)"
    team = "user / 4"
    tag = "pick('a', 'ab', 'b')"
    clock = "date(ts, 'yyyy-MM-dd HH:mm:ss')"
"#;

/// Apart by `;`.
const PIECES: &str = "_;\\xFF;{user};{user:02};{byte(user)};{team};{tag};{md5(user)[:3]};{id};{id:03};\
    {ts};{long(ts)};{long(MAX_LONG - ts)};{long(-ts)};{ts / 60000};{int(ts / 1000)};{short(ts)};{clock};\
    {date(ts, 'yyyyMMddHHmm')};{date(ts, 'ss')};{99999999999999 - num(date(ts, 'yyyyMMddHHmmss'))};\
    {int(ts - ts % 60000)};{long(n - floor_mod(n, 20))};{n - n % 20};{long(n & -16)};\
    {long(millis(clock))};{reverse(ts)};{n};{n:04};{n:02x};{n:>4};{byte(n)};{long(n)};{long(n ^ MIN_LONG)};\
    {hex(short(n * -3))};{long(MAX_LONG - n)};{str(n)[:2]};{n >>> 4};{min(n, 200)};{n % 3};{n & 3};{ts % 7};\
    {crc32(id) % 4};{crc32(user) % 11};{byte(murmur3(tag) % 3)};{floor_mod(hashcode(ts), 3)};{md5(id)[:1]};\
    {crc32(id) >> 30};{uniform(3)};{pick('x', 'yy')};{str(ts)[-1:]};{concat(tag, '|', n)};{abs(n % 2) + id % 2}";

/// Each row with the writes that went to it.
type Table<'a> = BTreeMap<&'a [u8], Vec<usize>>;

/// The rows that a client sees: all, or those up to the `latest` matches and any that tie with them.
fn scanned<'a>(
    table: &Table<'a>,
    scan: &Scan,
    matching: &BTreeSet<&[u8]>,
    latest: usize,
) -> Vec<&'a [u8]> {
    let mut rows: Vec<_> = table.keys().copied().filter(|row| scan.range.contains(row)).collect();
    let Some(newest) = &scan.newest else { return rows };
    if scan.is_reversed {
        rows.reverse();
    }
    if let Some(last) = rows.iter().copied().filter(|row| matching.contains(row)).nth(latest - 1) {
        let tie = &last[..newest.len().min(last.len())];
        rows.truncate(rows.iter().rposition(|row| row.starts_with(tie)).unwrap() + 1);
    }
    rows
}

fn check(key: &str, salt: u16, by: &[&str], range: Option<(&str, bool, usize)>) {
    let range = range.filter(|(field, ..)| !by.contains(field));
    let extent = range.map_or(String::new(), |(field, is_latest, size)| match is_latest {
        true => format!("; range = '{field}'; latest = {size}"),
        false => format!("; range = '{field}'; last = '{size}s'"),
    });
    let salt = if salt > 1 {
        format!("phoenix_salt = {salt}")
    } else {
        "splits = { sample = 240, regions = 5 }".into()
    };
    let study = cases::run(
        &format!("{FIELDS}key = '''{key}'''\n{salt}{}", read(&format!("by = {by:?}{extent}"))),
        None,
    );
    let (run, result) = (&study.runs[0], &study.results.designs[0].reads[0]);
    let (workload, records) = (&run.plan.workload, run.plan.workload.records(0..240));
    let column = |name: &str| -> Vec<Value> {
        let field = workload.fields.expression(name, "test").unwrap();
        workload.evaluator().values(&field, &records).unwrap()
    };
    let keys = KeyMaker::new(workload).rowkeys(&run.design.tables[0].key, &records).unwrap();
    let mut table = Table::new();
    keys.iter().enumerate().for_each(|(write, key)| table.entry(key).or_default().push(write));
    let known: Vec<_> = by.iter().map(|name| column(name)).collect();
    let ordered = column(range.map_or("0", |(field, ..)| field));
    let window = &ordered[range.filter(|it| !it.1).map_or(0, |it| 240 - it.2)..];
    let wanted = window.iter().min().unwrap()..=window.iter().max().unwrap();
    let latest = range.filter(|it| it.1).map_or(usize::MAX, |it| it.2);

    let plan = run.design.read_plan(workload, &workload.reads[0], 0);
    let (moment, count) = (plan.at(240).unwrap(), run.outcome.reads.each[0].cost.requests);
    let requests = moment.requests(0..count).unwrap();
    let (mut read_rows, mut returned, mut regions, mut stops_early) = (0, 0, 0, false);
    for (request, &asked) in requests.records.seqs.iter().enumerate() {
        let matches = |&write: &usize| {
            known.iter().all(|values| values[write] == values[asked as usize])
                && wanted.contains(&&ordered[write])
        };
        let matching: BTreeSet<_> =
            table.iter().filter(|row| row.1.iter().any(matches)).map(|row| *row.0).collect();
        let scans: Vec<Scan> = requests.scans(request).collect();
        let seen: Vec<_> =
            scans.iter().flat_map(|scan| scanned(&table, scan, &matching, latest)).collect();
        let newest =
            |row: &&[u8]| table[row].iter().filter(|it| matches(it)).map(|&it| &ordered[it]).max();
        let best = |rows: BTreeSet<&[u8]>| {
            let mut values: Vec<_> = rows.iter().filter_map(newest).collect();
            values.sort_unstable_by(|a, b| b.cmp(a));
            values.truncate(latest);
            values
        };
        assert_eq!(best(seen.iter().copied().collect()), best(matching.clone()), "{scans:?}");
        assert_eq!(result.scans, scans.len() as f64);
        read_rows += seen.len();
        returned += matching.len().min(latest);
        stops_early |= scans.iter().any(|scan| scan.newest.is_some());
        let overlaps = |region: &&regionsim::sim::RegionLife| {
            scans.iter().any(|it| {
                it.range.ends_after(&region.range.start) && region.range.ends_after(&it.range.start)
            })
        };
        regions += run.outcome.history.iter().filter(overlaps).count();
    }
    let is_near = |actual: f64, expected: f64| (actual - expected).abs() < 1e-5;
    assert!(is_near(result.rows_read, read_rows as f64 / count as f64), "{result:?} {read_rows}");
    assert!(is_near(result.rows_read_per_row, read_rows as f64 / returned as f64), "{result:?}");
    let regions = regions as f64 / count as f64;
    assert!(
        is_near(result.regions, regions) || stops_early && result.regions < regions,
        "{result:?}"
    );
}

proptest! {
    #![proptest_config(Config { cases: 200, max_shrink_iters: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn scans_hold_every_matching_row_and_the_counts_are_true(
        pieces in prop::collection::vec(select(PIECES.split(';').collect::<Vec<_>>()), 1..5),
        salt in select(vec![0u16, 0, 0, 3]),
        by in subsequence(vec!["user", "team", "tag", "id", "ts"], 0..3),
        range in prop::option::weighted(0.85, (select(vec!["ts", "ts", "n", "n", "id", "clock", "user"]), any::<bool>(), prop_oneof![1..8usize, 1..240usize])),
    ) {
        check(&pieces.concat(), salt, &by, range);
    }
}
