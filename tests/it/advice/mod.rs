//! `advise`: its first advice is run again, as the scenario that it writes, with another seed.

mod command;

use regionsim::advise::{Advice, Conclusion, advise, scenario_text};
use regionsim::key::to_string_binary;
use regionsim::scenario::{self, EXAMPLES, Scenario};
use regionsim::sim::{Mode, Options};
use regionsim::study::{self, DesignResult, Verdict};

use crate::cases::{self, settings};
use crate::reads::read;

fn load(settings: &str) -> Scenario {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, cases::scenario(settings)).unwrap();
    scenario::load(file.path(), &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// Long runs are sampled, to keep the tests quick.
fn options(scenario: &Scenario) -> Options<'static> {
    let mode = (scenario.plan.workload.writes > 450_000).then_some(Mode::Sampled);
    Options { mode, ..Options::default() }
}

fn advice_on(scenario: &Scenario, design: usize) -> Advice {
    advise(&scenario.plan, &scenario.plan.designs[design], 1, &options(scenario)).unwrap()
}

/// The first advice as it runs with seed 2, after `change` is made to the written scenario.
#[track_caller]
fn retried(scenario: &Scenario, advice: &Advice, change: (&str, &str)) -> DesignResult {
    assert!(!advice.advice.is_empty(), "{}", advice.summary);
    let text = scenario_text(scenario, advice).unwrap();
    assert!(text.contains(change.0), "{text}");
    let text = text.replace(change.0, change.1);
    let mut plan = scenario::parse(&text).unwrap_or_else(|error| panic!("{error}")).with_seed(2);
    plan.designs.truncate(1);
    let result = study::run(&[plan], 1, &options(scenario)).unwrap().results.designs.remove(0);
    assert_eq!(result.verdict, Some(Verdict::Even), "{}", result.key);
    result
}

#[track_caller]
fn cured(settings: &str) -> DesignResult {
    let scenario = load(settings);
    let advice = advice_on(&scenario, 0);
    assert_eq!(advice.conclusion, Conclusion::Better, "{}", advice.summary);
    retried(&scenario, &advice, ("", ""))
}

#[test]
fn the_classic_mistakes_are_cured_and_keep_their_rows() {
    for name in ["A1a", "A2a", "A6b", "A7a", "A8a", "A9a", "A13a", "A14a"] {
        let result = cured(&settings(name));
        assert_eq!(result.rows, result.writes, "{name}: {}", result.key);
    }
}

#[test]
fn every_hot_example_is_cured() {
    let mut count = 0;
    for example in EXAMPLES.iter().filter(|it| !["outage", "production-month"].contains(&it.name)) {
        let scenario = scenario::load(example.name, &[]).unwrap();
        for (place, design) in scenario.plan.designs.iter().enumerate() {
            if design.expect.iter().all(|(line, _)| line != "verdict == 'even'") {
                let advice = advice_on(&scenario, place);
                if advice.own.verdict == Some(Verdict::Hot) {
                    retried(&scenario, &advice, ("", ""));
                    count += 1;
                }
            }
        }
    }
    assert!(count >= 15, "{count}");
}

#[test]
fn a_key_that_only_lacks_splits_is_kept() {
    let advice = advice_on(&load(&settings("A7a")), 0);
    assert_eq!(advice.advice[0].key, "{md5(id)}");
    let expected = "create 't', 'f', NUMREGIONS => 20, SPLITALGO => 'HexStringSplit'";
    assert_eq!(advice.recipes[0].create, expected);
    // The MD5 of "0".
    assert_eq!(advice.recipes[0].samples[0].key, "cfcd208495d565ef66e7dff9f98764da");
}

#[test]
fn a_field_with_values_enough_for_the_servers_is_split_between_them() {
    let design = "metric = 'id % 50'\nkey = '{be(metric, 3)}{long(now_ms())}{id}'";
    let advice = advice_on(&load(&(design.to_owned() + &read("by = ['metric']"))), 0);
    let every_fifth: Vec<_> = (1..10).map(|it| to_string_binary(&[0, 0, 5 * it])).collect();
    assert_eq!((&*advice.advice[0].name, &advice.recipes[0].splits), ("pre-split", &every_fifth));
}

#[test]
fn a_design_that_is_even_only_in_key_order_is_split_anew() {
    let design = "servers = 8\nkey = '{crc32(id) % 8:x}_{id}'
        splits = { algo = 'HexStringSplit', regions = 16, first = '0', last = 'f' }";
    let scenario = load(design);
    let advice = advice_on(&scenario, 0);
    assert_eq!((advice.own.verdict, advice.conclusion), (Some(Verdict::Even), Conclusion::Better));
    let threads = "[cluster]\nconfig = { 'hbase.hregion.open.and.init.threads.max' = 16 }\n";
    retried(&scenario, &advice, ("[cluster]\n", threads));
}

#[test]
fn a_hot_index_of_a_phoenix_table_gets_phoenixs_salt() {
    let index = r"{status}\x00{long(id)}";
    let design = format!(
        "status = \"pick('a', 'b')\"\nkey = '{{long(id)}}'\nphoenix_salt = 10
         [[design.index]]\nkey = '{index}'{}",
        read("by = ['status']; range = 'id'; last = '1s'")
    );
    let advice = advice_on(&load(&design), 0);
    let key = &advice.advice[0].design.tables[1].key.template;
    assert_eq!((key.text(), key.phoenix_salt()), (index, Some(10)));
}

#[test]
fn a_declared_read_stays_cheap() {
    let design = "duration = '1h'\nrate = 1000\nts = 'now_ms()'\nhost = 'uniform(1000)'\n\
                  key = '{ts % 4}{long(ts)}{host:03}'\nsplits = ['1', '2', '3']";
    let one = cured(&(design.to_owned() + &read("by = ['host']; range = 'ts'; last = '600s'")));
    assert!(one.reads[0].rows_read_per_row < 1.1 && one.reads[0].scans == 1.0, "{:?}", one.reads);
    let all = cured(&(design.to_owned() + &read("by = []; range = 'ts'; last = '600s'")));
    assert!(all.reads[0].rows_read_per_row < 1.1 && all.reads[0].scans == 10.0, "{:?}", all.reads);
}

#[test]
fn an_even_design_is_improved_if_its_readers_suffer() {
    let design = settings("A1b") + "\nuser = 'uniform(5000)'\nkey = '{md5(id)}_{user}'";
    let result = cured(&(design + &read("by = ['user']")));
    assert_eq!((result.reads[0].scans, result.reads[0].rows_read_per_row), (1.0, 1.0));
}

#[test]
fn advice_holds_after_the_run() {
    // Within the run `slot` takes each value alike, and a year on it has left them all behind.
    let design = "slot = 'now_s() / 86400 * 1000 + uniform(1000)'\nkey = '{slot}_{id}'";
    let scenario = load(design);
    let a_year_on = ("[workload]\n", "[workload]\nstart = '2025-01-01T00:00:00Z'\n");
    retried(&scenario, &advice_on(&scenario, 0), a_year_on);
    let fitted = load(&format!("{design}\nsplits = {{ sample = 20_000, regions = 10 }}"));
    let advice = advice_on(&fitted, 0);
    assert_eq!((advice.own.verdict, advice.conclusion), (Some(Verdict::Even), Conclusion::Better));
}

#[test]
fn a_wide_row_stays_one_row() {
    let design =
        "ts = 'now_ms()'\nhost = 'uniform(2000)'\nkey = '{ts / 25000}_{host}'\ncolumn = '{id}'";
    let result = cured(design);
    // Three periods, the first and the last in part.
    assert!((4_000..=6_000).contains(&result.rows), "{}: {}", result.key, result.rows);
    assert_eq!(result.cells_lost, 0);
}

#[test]
fn a_key_without_fields_is_advised_by_its_sources() {
    for key in ["{seq()}", "{now_ms()}_{uuid()}", "{uniform(2)}_{id}"] {
        let result = cured(&format!("writes = 20_000\nkey = '{key}'"));
        assert_eq!(result.rows, 20_000, "{}", result.key);
        assert!(!result.key.contains("uniform"), "{}", result.key);
    }
}

#[test]
fn a_hot_index_gets_a_key_of_its_own() {
    let design =
        settings("A1b") + "\nwrites = 20_000\n[[design.index]]\nname = 'by_id'\nkey = '{id}'";
    let scenario = load(&design);
    let advice = advice_on(&scenario, 0);
    assert_eq!(retried(&scenario, &advice, ("", "")).key, "{md5(id)[:16]}");
    assert_eq!(advice.recipes[1].table, "by_id");
}

#[test]
fn the_table_keeps_its_name_and_attributes() {
    let create = "create 'ns:log', {NAME => 'd', TTL => 86400, COMPRESSION => 'GZ'}, 'e', \
                  MAX_FILESIZE => '5GB', CONFIGURATION => {'hbase.hstore.blockingStoreFiles' => '40'}";
    let scenario = load(&format!("writes = 20_000\nkey = '{{id}}'\ncreate = \"{create}\""));
    let text = scenario_text(&scenario, &advice_on(&scenario, 0)).unwrap();
    let advised = scenario::parse(&text).unwrap().designs.remove(0);
    assert_eq!(advised.tables[0].descriptor, scenario.plan.designs[0].tables[0].descriptor);
}

#[test]
fn no_key_helps_one_hot_row() {
    for name in ["A18a", "A18b"] {
        let advice = advice_on(&load(&settings(name)), 0);
        assert_eq!(advice.conclusion, Conclusion::NoKeyCanHelp);
        assert!(advice.summary.contains("row = 0, takes 40%"), "{}", advice.summary);
    }
}

#[test]
fn a_sound_design_is_already_as_good() {
    let scenario = load(&settings("A20"));
    for advice in [advice_on(&scenario, 0), advice_on(&scenario, 1)] {
        assert_eq!((advice.conclusion, advice.advice.len()), (Conclusion::AlreadyAsGood, 0));
        assert_eq!(advice.recipes[0].key, "{md5(id)}");
    }
}
