//! A run measured on HBase 2.6.4: one server, rising keys, 1 MiB flushes and 6 MiB regions.

use regionsim::cluster::EventKind;
use regionsim::sim::{self, Options};

use crate::cases::{assert_near, plan};

#[test]
fn splits_and_flushes_are_those_of_hbase() {
    let plan = plan(
        r#"
        servers = 1
        writes = 150_000
        rate = 20
        value_size = "100B"
        key = "{now_ms()}"
        config = { "hbase.hregion.memstore.flush.size" = "1MB", "hbase.hregion.max.filesize" = "6MB", "hbase.hregion.max.filesize.jitter" = "0" }
        "#,
    );
    let options = Options { routine_events: 1, ..Options::default() };
    let (outcome, _) = sim::run(&plan, &plan.designs[0], &options).unwrap();

    let splits = outcome.events.iter().filter_map(|event| match event.kind {
        EventKind::Split { daughters: [_, upper], .. } => Some((
            event.at / 50_000 + 1,
            str::from_utf8(&outcome.history[upper].range.start).unwrap(),
        )),
        _ => None,
    });
    let measured = [
        (15_123, "17040675708"),
        (55_451, "17040685208"),
        (75_615, "170406949451"),
        (90_738, "170407049191"),
        (110_902, "170407136511"),
        (131_066, "170407230911"),
    ];
    assert_eq!(splits.collect::<Vec<_>>(), measured);
    let rows: Vec<u64> = outcome.regions.iter().map(|region| region.rows).collect();
    assert_eq!(rows[..6], [7_416, 19_000, 19_475, 19_948, 17_464, 18_880]);
    assert_eq!(outcome.counts.flushes(), 29);

    let EventKind::Flushed { length, .. } = outcome.events[0].kind else {
        panic!("a flush comes first")
    };
    assert_eq!(outcome.events[0].at / 50_000 + 1, 5_041);
    assert_near(length as f64, 709_355.0, 0.0002);
    assert_near(
        outcome.regions.iter().map(|region| region.bytes).sum::<u64>() as f64,
        21_119_645.0,
        0.0002,
    );
}
