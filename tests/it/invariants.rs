//! What holds after any run, whatever the key, the sizes and the events.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regionsim::cluster::rows::RowStore;
use regionsim::sim::{self, FinalCluster, Mode, Options, Outcome, Plan};
use regionsim::study;
use regionsim::workload::KeyMaker;

use crate::cases::{plan, scenario};

const KEYS: [&str; 8] = [
    "{md5(id)}",
    "{now_ms()}_{id}",
    "{id % 7}_{long(MAX_LONG - id)}",
    "{zipf(300)}",
    "a prefix that is longer than any head/{uniform(5000)}",
    "{byte(uniform(3))}",
    "{reverse(str(id))}",
    "{now_s() % 4}{uuid()}",
];

const STATEMENTS: [&str; 14] = [
    "split 't'",
    "split 't', '5'",
    "merge_region '#1', '#2'",
    "move 't,5'",
    "move 't,', 'rs2'",
    "crash 'rs1'",
    "crash 'rs2'",
    "drain 'rs3'",
    "add_servers 1",
    "flush 't'",
    "major_compact 't'",
    "balancer",
    "normalize",
    "balance_switch false",
];

const CAPACITIES: [&str; 4] =
    ["", "{ writes = 1000 }", "{ writes = 8 }", "{ writes = 1000, flush = '2KB', replay = '1KB' }"];

const TABLES: [&str; 3] = [
    "'f'",
    "{NAME => 'f', TTL => 200}, NORMALIZATION_ENABLED => true",
    "{NAME => 'f', VERSIONS => 3}",
];

prop_compose! {
    fn settings()(
        seed in 0..1000u32,
        (key, capacity, table) in (0..KEYS.len(), 0..CAPACITIES.len(), 0..TABLES.len()),
        (servers, split_kb, regions, cells) in (3..7u32, 24..200u32, 13..20u32, 1..3u32),
        (is_by_time, has_index, is_heap_small) in any::<(bool, bool, bool)>(),
        events in prop::collection::vec((0..600u32, 0..STATEMENTS.len()), 0..8),
    ) -> String {
        let mut lines = vec![
            format!("seed = {seed}\nservers = {servers}\nsplit_at = '{split_kb}KiB'\nrate = 10\ncells = {cells}"),
            format!("key = '{}'\ncapacity = {}", KEYS[key], CAPACITIES[capacity]),
            format!("create = \"create 't', {}, NUMREGIONS => {regions}, SPLITALGO => 'HexStringSplit'\"", TABLES[table]),
            if is_by_time { "duration = '10m'" } else { "writes = 6_000" }.into(),
        ];
        if is_heap_small {
            lines.push("config = { 'hbase.regionserver.global.memstore.size' = '0.000002' }".into());
        }
        if has_index {
            lines.push("[[design.index]]\nname = 'i'\nkey = '{sha1(id)}'".into());
        }
        lines.extend(events.iter().map(|&(at, statement)| format!("[[event]]\nat = '{at}s'\ndo = \"{}\"", STATEMENTS[statement])));
        lines.join("\n")
    }
}

fn run(plan: &Plan, mode: Mode) -> (Outcome, FinalCluster) {
    sim::run(plan, &plan.designs[0], &Options { mode: Some(mode), ..Options::default() }).unwrap()
}

fn check_tiling_and_counts(plan: &Plan, outcome: &Outcome) {
    for table in 0..plan.designs[0].tables.len() {
        let regions = || outcome.regions.iter().filter(|it| outcome.history[it.id].table == table);
        let ranges: Vec<_> = regions().map(|region| &outcome.history[region.id].range).collect();
        assert!(ranges[0].start.is_empty() && ranges[ranges.len() - 1].end.is_empty());
        assert!(
            ranges
                .windows(2)
                .all(|pair| pair[0].end == pair[1].start && pair[0].start < pair[1].start)
        );
        assert_eq!(regions().map(|region| region.writes).sum::<u64>(), outcome.writes);
    }
    assert_eq!(outcome.writes + outcome.failed + outcome.backlog, 6_000);
    if plan.designs[0].cluster.capacity.is_none() {
        assert_eq!(outcome.writes, 6_000);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_write_is_in_the_region_that_covers_it(settings in settings()) {
        let plan = plan(&settings);
        let (outcome, FinalCluster::Exact(cluster)) = run(&plan, Mode::Exact) else { unreachable!() };
        check_tiling_and_counts(&plan, &outcome);

        let mut held: Vec<_> = cluster.servers.iter().enumerate().flat_map(|(server, it)| it.regions.iter().map(move |&id| (id, server))).collect();
        let mut listed: Vec<_> = outcome.regions.iter().map(|region| (region.id, region.server)).collect();
        held.sort_unstable();
        listed.sort_unstable();
        prop_assert_eq!(held, listed);

        let sent = outcome.writes + outcome.failed;
        let keys = KeyMaker::new(&plan.workload).rowkeys_at(&plan.designs[0].tables[0].key, 0..sent).unwrap();
        let (log, mut stored) = (&cluster.tables[0].shared, 0);
        for region in &outcome.regions[..cluster.tables[0].meta.regions().len()] {
            let (range, store) = (&cluster.regions[region.id].range, &cluster.regions[region.id].stores[0]);
            let cells = store.rows.cells_in(&store.file_rows(), &Default::default(), log);
            prop_assert!(cells.iter().all(|cell| range.contains(&log.row(cell))));
            stored += store.rows.census(&store.file_rows(), &cluster.tables[0].context(0, cluster.clock, true)).cells as u64;
            if outcome.failed == 0 {
                let mut own: Vec<_> = keys.iter().filter(|key| range.contains(key)).collect();
                prop_assert_eq!(region.writes, own.len() as u64);
                own.sort_unstable();
                own.dedup();
                prop_assert!(settings.contains("TTL") || region.rows == own.len() as u64);
            }
        }
        prop_assert_eq!(stored, outcome.writes * u64::from(plan.workload.cells));
    }

    #[test]
    fn a_sampled_run_keeps_its_books(settings in settings()) {
        let plan = plan(&settings);
        check_tiling_and_counts(&plan, &run(&plan, Mode::Sampled).0);
    }
}

#[test]
fn the_thread_count_never_reaches_the_results() {
    let text = scenario(
        "writes = 300_000\nrate = 200\nsplit_at = '1MiB'\ncapacity = { writes = 150 }\nkey = '{zipf(90000)}'
         [[design]]\nname = 'other'\nkey = '{uuid()}'",
    );
    let plans = [regionsim::scenario::parse(&text).unwrap()];
    for mode in [Mode::Exact, Mode::Sampled] {
        let [one, many] = [1, 7].map(|threads| {
            let study =
                study::run(&plans, 2, &Options { mode: Some(mode), threads, ..Options::default() });
            serde_json::to_string(&study.unwrap().results).unwrap()
        });
        assert_eq!(one, many);
    }
}
