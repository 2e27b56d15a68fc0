//! YCSB workload files give YCSB's keys, in its proportions.

use std::collections::BTreeSet;

use regionsim::sim::Plan;
use regionsim::workload::Pick;

use super::{Folder, rowkeys};

fn plan(properties: &str, phase: &str, key: &str) -> Plan {
    let scenario =
        format!("[workload]\nycsb = 'w'\nycsb_phase = '{phase}'\n[[design]]\nkey = '{key}'");
    let properties = format!("recordcount = 1000\n{}", properties.replace(' ', "\n"));
    Folder::with(&[("s.toml", &scenario), ("w", &properties)]).load(&[]).unwrap()
}

/// The records that the run phase updates under a distribution.
fn updated(distribution: &str) -> Vec<u64> {
    let properties =
        format!("operationcount=50000 readproportion=0 requestdistribution={distribution}");
    rowkeys(&plan(&properties, "run", "{record}"))
        .iter()
        .map(|record| record.parse().unwrap())
        .collect()
}

fn share(records: &[u64], wanted: impl Fn(u64) -> bool) -> f64 {
    records.iter().filter(|&&record| wanted(record)).count() as f64 / records.len() as f64
}

#[test]
fn the_load_comes_first_with_hashed_keys() {
    let plan = plan(
        "operationcount=1000 readproportion=0.5 updateproportion=0.5 target=400",
        "both",
        "{key}",
    );
    let keys = rowkeys(&plan);
    assert_eq!(
        keys[..3],
        ["user6284781860667377211", "user8517097267634966620", "user1820151046732198393"]
    );
    assert_eq!((keys.len(), BTreeSet::from_iter(&keys).len()), (1_500, 1_000));
    let (workload, read) = (&plan.workload, &plan.workload.reads[0]);
    assert_eq!((workload.cells, workload.value_size, read.pick), (10, 100, Pick::Uniform));
    // 2,000 operations at 400 a second, 500 of them reads.
    assert_eq!((workload.span(), read.rate), (5_000_000, 100.0));
}

#[test]
fn ordered_keys_are_padded_but_never_cut() {
    let keys = rowkeys(&plan("insertorder=ordered zeropadding=2", "load", "{key}"));
    assert_eq!([&keys[7], &keys[42], &keys[999]], ["user07", "user42", "user999"]);
}

#[test]
fn inserts_count_up_from_the_last_record() {
    let mix = "operationcount=400 readproportion=0 updateproportion=0.75 insertproportion=0.25";
    let records =
        rowkeys(&plan(mix, "run", "{record}")).into_iter().map(|record| record.parse().unwrap());
    assert!(records.filter(|&record: &u64| record >= 1_000).eq(1_000..1_100));
}

#[test]
fn distributions_favour_the_records_that_ycsb_does() {
    let zipfian = updated("zipfian");
    for (record, least) in [(144, 0.0378), (610, 0.0190)] {
        let found = share(&zipfian, |other| other == record);
        assert!((least - 0.003..least + 0.004).contains(&found), "{record}: {found}");
    }
    let cases = [
        (share(&updated("latest"), |record| record == 999), 0.1294),
        (share(&updated("hotspot"), |record| record < 200), 0.8),
        (share(&updated("uniform"), |record| record < 200), 0.2),
        // 95% fall within 857 records of the newest, so 1 - 0.05^(286/857) of them within 286.
        (share(&updated("exponential"), |record| record >= 714), 0.632 / 0.970),
    ];
    for (found, expected) in cases {
        assert!((found - expected).abs() < 0.01, "{found} against {expected}");
    }
    assert_eq!(updated("sequential")[999..1002], [999, 0, 1]);
}
