//! Findings that take days to show: waves, TTLs, launches and growing clusters.

use regionsim::study::Severity;

use super::{finding, judge, problems};

const WAVE: &str = "duration = '2d'\nrate = 40_000\nwave = 0.6\ncapacity = { writes = 15_000 }\n";

#[test]
fn the_servers_that_would_do_carry_the_peak() {
    // 64,000 a second keep 4.3 servers busy, though the mean needs only 2.7.
    let fix = finding(&judge(&format!("{WAVE}key = '{{long(id)}}'")), "saturated", &[]).fix.clone();
    assert!(fix.contains("5 servers would do"), "{fix}");
}

#[test]
fn a_hot_launch_shows_in_a_run_that_is_even_later() {
    // The ids' low bits are 0, so the reversed keys all start in the first region.
    let result = judge(&format!(
        "{WAVE}duration = '7d'\nvalue_size = 300\nid = 'snowflake(32)'
         key = '{{long(reverse_bits(id, 64))}}'\nsplits = {{ algo = 'UniformSplit', regions = 40 }}"
    ));
    assert_eq!(problems(&result), ["saturated"]);
    finding(&result, "saturated", &["before the writer catches up"]);
    finding(&result, "cold-start", &["40 regions"]);
}

#[test]
fn the_normalizer_cures_emptied_regions_only_if_it_does_not_split() {
    let table = |attributes: &str| {
        format!(
            "servers = 3\nduration = '40d'\nrate = 100\nvalue_size = '1KB'\nkey = '{{long(id)}}'
             create = \"create 't', {{NAME => 'f', TTL => '2 DAYS'}}{attributes}\"\n"
        )
    };
    let (off, on) = (judge(&table("")), table(", NORMALIZATION_ENABLED => true"));
    let found = finding(&off, "empty-regions", &[]);
    assert!(found.fix.contains("`hbase.normalizer.split.enabled` to false"), "{}", found.fix);
    let config = "config = { 'hbase.normalizer.split.enabled' = false, 'hbase.normalizer.merge.min_region_size.mb' = 0 }";
    assert!(2 * judge(&format!("{on}{config}")).regions.len() < off.regions.len());
    let splitting = judge(&on);
    assert_eq!(finding(&splitting, "empty-regions", &["normalizer"]).severity, Severity::Problem);
}

#[test]
fn replaced_versions_make_no_row_wide() {
    // The row holds 10 MB, and its files 2 GB.
    let result = judge(
        "writes = 400\nvalue_size = '5MB'\nkey = 'a{min(id, 0)}'
         create = \"create 't', {NAME => 'f', VERSIONS => 2}, COMPACTION_ENABLED => false\"",
    );
    assert!(result.findings.iter().all(|it| it.code != "wide-row"), "{:#?}", result.findings);
}
