//! What a request costs, where that can be worked out by hand.

use regionsim::sim::Mode;
use regionsim::study::{DesignResult, Severity};
use regionsim::workload::Access;

use super::run;
use crate::cases::{assert_near, settings};

const HOSTS: &str = "duration = '1h'\nrate = 1000\nts = 'now_ms()'\nhost = 'uniform(1000)'\n";
const ALL: &str = "name = 'all'; by = []; range = 'ts'; last = '600s'";
const ONE: &str = "name = 'one'; by = ['host']; range = 'ts'; last = '600s'";
const EXPORT: &str = "servers = 8\nduration = '100d'\nrate = 10\nts = 'now_ms()'\n";
const DAY: &str = "by = []; range = 'ts'; last = '1d'";

/// Scans, regions and rows read for each row returned.
#[track_caller]
fn assert_costs(result: &DesignResult, expected: &[(u32, u32, u32)]) {
    assert_eq!(result.reads.len(), expected.len());
    for (read, &(scans, regions, rows)) in result.reads.iter().zip(expected) {
        assert_eq!((read.scans, read.regions), (scans.into(), regions.into()), "{read:?}");
        assert_near(read.rows_read_per_row, rows.into(), 0.1);
    }
}

/// The messages of the findings with this code.
fn raised<'a>(result: &'a DesignResult, code: &str) -> Vec<&'a str> {
    result.findings.iter().filter(|it| it.code == code).map(|it| it.message.as_str()).collect()
}

fn splits(keys: impl Iterator<Item = String>) -> String {
    format!("\nsplits = ['{}']\n", keys.collect::<Vec<_>>().join("', '"))
}

#[test]
fn a_prefix_under_phoenix_salt_takes_a_scan_a_bucket() {
    let salted = run(&settings("A12"), &["by = ['k1']", "by = ['k1', 'k2']"]);
    assert_costs(&salted, &[(20, 20, 1), (1, 1, 1)]);
    assert_eq!([salted.reads[0].access, salted.reads[1].access], [Access::FanOut, Access::Get]);
    assert!(raised(&salted, "full-scan").is_empty());
    let plain = settings("A12") + "\nphoenix_salt =\n";
    assert_costs(&run(&plain, &["by = ['k1']"]), &[(1, 1, 1)]);
    let own_salt = plain
        + "key = '{byte(crc32(k1) % 20)}{long(k1)}{long(k2)}'"
        + &splits((1..20).map(|byte| format!("\\x{byte:02X}")));
    assert_costs(&run(&own_salt, &["by = ['k1']"]), &[(1, 1, 1)]);
}

#[test]
fn a_salt_fans_out_only_for_those_who_cannot_rebuild_it() {
    let salt = "(hashcode(concat(ds, '|', str(id))) & 268435455) % 100";
    let result = run(&settings("A11"), &["name = 'set'; by = ['ds']", "by = ['ds', 'id']"]);
    assert_costs(&result, &[(100, 100, 1), (1, 1, 1)]);
    let [message] = raised(&result, "scan-fan-out")[..] else { panic!("{:?}", result.findings) };
    assert!(message.contains("\"set\" takes 100 scans") && message.contains(salt), "{message}");
    assert!(result.findings.iter().all(|finding| finding.severity == Severity::Note));
}

#[test]
fn time_first_serves_all_hosts_and_host_first_serves_one() {
    let by_time =
        format!("{HOSTS}key = '{{ts % 4}}{{long(ts)}}{{host:03}}'\nsplits = ['1', '2', '3']");
    assert_costs(&run(&by_time, &[ALL, ONE]), &[(4, 4, 1), (4, 4, 1_000)]);
    let splits = "splits = { algo = 'DecimalStringSplit', regions = 10 }";
    let by_host = run(&format!("{HOSTS}key = '{{host:03}}{{long(ts)}}'\n{splits}"), &[ALL, ONE]);
    assert_costs(&by_host, &[(1, 10, 6), (1, 1, 1)]);
    let [message] = raised(&by_host, "full-scan")[..] else { panic!("{:?}", by_host.findings) };
    assert!(message.contains("\"all\"") && message.contains("does not know `host`"), "{message}");
}

#[test]
fn a_signed_salt_has_nearly_twice_the_values() {
    let key = "key = '{short(hashcode(md5(id)) % 8)}{long(ts)}{id}'";
    let splits = splits((1..8).map(|byte| format!("\\x00\\x{byte:02X}")));
    assert_costs(&run(&format!("{HOSTS}{key}{splits}"), &[ALL]), &[(15, 8, 1)]);
}

#[test]
fn a_hashed_key_exports_a_day_by_reading_everything() {
    let design = "key = '{sha256(id)}'\nsplits = { algo = 'HexStringSplit', regions = 16 }";
    let result = run(&format!("{EXPORT}{design}"), &[DAY, "by = ['id']"]);
    assert_eq!(result.mode, Mode::Sampled);
    assert_costs(&result, &[(1, result.regions.len() as u32, 100), (1, 1, 1)]);
    assert_eq!((result.regions.len(), raised(&result, "full-scan").len()), (16, 1));
}

#[test]
fn a_salted_time_exports_a_day_but_cannot_find_an_id() {
    let key = "key = '{crc32(id) % 16:02}:events:{long(ts)}:{id}'";
    let splits = splits((1..16).map(|bucket| format!("{bucket:02}")));
    let result = run(&format!("{EXPORT}{key}{splits}"), &[DAY, "by = ['id']"]);
    assert_costs(&result, &[(16, 16, 1), (1, 1, 86_400_000 / 16)]);
}

#[test]
fn a_sample_counts_ranges_too_narrow_to_hold_one() {
    let devices = "duration = '7d'\nrate = 50_000\nts = 'now_ms()'\ndevice = 'uniform(100000)'\n";
    let reads = [
        "by = ['device']; range = 'ts'; last = '1h'",
        "by = ['device']; range = 'ts'; latest = 10",
    ];
    for (key, expected) in [
        ("{device:05}{long(MAX_LONG - ts)}{id}", [1.0, 1.0]),
        ("{device:05}{md5(id)}", [168.0, 30_240.0]),
        ("{crc32(id) % 8}{device:05}{ts}{id}", [1.0, 8.0]),
        ("{ts}{device:05}{id}", [100_000.0, 100_000.0]),
    ] {
        let result = run(&format!("{devices}key = '{key}'"), &reads);
        for (read, expected) in result.reads.iter().zip(expected) {
            assert_near(read.rows_read_per_row, expected, 0.1);
        }
    }
}

#[test]
fn ranges_are_tight_over_every_encoding_that_sorts() {
    let fields = "writes = 3_000\nrate = 0.01\nts = 'now_ms()'\nuser = 'uniform(10)'\n";
    let reads =
        ["by = ['user']; range = 'ts'; last = '2d'", "by = ['user']; range = 'ts'; latest = 5"];
    for key in [
        "{user}_{ts}",
        "{user}{long(MAX_LONG - ts)}",
        "{user}{long(~ts)}",
        "{user}{long(ts ^ MIN_LONG)}",
        "{user}{ts / 1000:012x}",
        "{user}{long(ts - ts % 1000)}",
        "{user}{long(ts & -1024)}",
        "{user}{date(ts, 'yyyy-MM-dd')}T{date(ts, 'yyyyMMddHHmmss')}",
        "{concat(user, '/', 99999999999999 - num(date(ts, 'yyyyMMddHHmmss')))}",
    ] {
        let result = run(&format!("{fields}key = \"{key}\""), &reads);
        for read in &result.reads {
            assert_eq!((read.scans, read.rows_read_per_row), (1.0, 1.0), "{key}");
        }
    }
    // 48 hours that do not start at midnight touch three days.
    let by_day =
        run(&format!("{fields}key = \"{{date(ts, 'yyyyMMdd')}}{{user}}{{ts}}\""), &reads[..1]);
    assert_costs(&by_day, &[(3, 1, 1)]);
}

#[test]
fn a_range_of_dates_in_text_goes_by_the_pattern_that_the_key_reads_them_with() {
    let fields = "writes = 3_000\nrate = 0.0001\nat = \"date(now_ms(), 'dd/MM/yyyy HH:mm')\"\n";
    let key = "key = \"{long(millis(at, 'dd/MM/yyyy HH:mm'))}\"";
    assert_costs(&run(&format!("{fields}{key}"), &["range = 'at'; latest = 20"]), &[(1, 1, 1)]);
}

#[test]
fn a_prefix_that_nothing_ends_takes_in_other_readers_rows() {
    let raises = |key: &str| {
        let result = run(&format!("user = 'uniform(500)'\nkey = '{key}'"), &["by = ['user']"]);
        raised(&result, "ambiguous-prefix").concat()
    };
    assert!(raises("{user}{uuid()}").contains("where `user` ends"));
    assert!(raises("{crc32(user) % 16}{user:03}{id}").contains("where `crc32(user) % 16` ends"));
    for sound in ["{user}_{id}", "{user:03}{id}", "{user}", "{crc32(user) % 4}_{id}_{user}"] {
        assert_eq!(raises(sound), "", "{sound}");
    }
}

#[test]
fn a_busy_row_counts_once_however_often_it_is_updated() {
    // Each of the 50 ads of a campaign is written every hour of the week, in all but the rarest.
    let ads = "duration = '7d'\nrate = 30_000\nad = 'zipf(100000, 0.9)'\ncampaign = 'ad / 50'
        key = '{campaign:04}_{ad:06}_{now_s() / 3600}'";
    assert_near(run(ads, &["by = ['campaign']"]).reads[0].rows_read, 50.0 * 168.0, 0.1);
}

#[test]
fn a_uuid_sorts_as_bytes_as_it_does_as_text() {
    let result = run("id = 'uuid7()'\nkey = '{unhex(id)}'", &["range = 'id'; last = '1s'"]);
    assert_costs(&result, &[(1, 1, 1)]);
}

#[test]
fn expired_rows_are_not_read() {
    let design = "key = '{md5(id)}'\ncreate = \"create 't', {NAME => 'f', TTL => 10}\"";
    let result = run(design, &["by = []; range = 'id'; last = '1s'"]);
    assert_near(result.reads[0].rows_read_per_row, 10.0, 0.01);
}

#[test]
fn a_read_takes_the_cheapest_table() {
    let design = "writes = 5_000\nuser = 'uniform(100)'\nkey = '{md5(id)}'\n\
                  [[design.index]]\nname = 'by_user'\nkey = '{user:02}_{id}'";
    let result = run(design, &["by = ['user']", "by = ['id']"]);
    assert_costs(&result, &[(1, 1, 1), (1, 1, 1)]);
    assert_eq!([&result.reads[0].table, &result.reads[1].table], ["by_user", "t"]);
    assert!(raised(&result, "full-scan").is_empty());
}
