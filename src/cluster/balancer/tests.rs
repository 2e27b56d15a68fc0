use super::cost::Skew;
use super::*;
use crate::base::random::stream;

fn config(settings: &[(&str, &str)]) -> BalancerConfig {
    let mut config = BalancerConfig::default();
    for (ending, value) in settings {
        let key = BalancerConfig::KEYS.iter().find(|key| key.ends_with(ending)).unwrap();
        config.set(key, value).unwrap();
    }
    config
}

/// Idle regions of one table, `counts[server]` of them on each server.
fn holding(counts: &[usize]) -> Vec<RegionLoad> {
    let servers = counts.iter().enumerate().flat_map(|(server, &count)| vec![server; count]);
    servers.zip(0..).map(|(server, id)| RegionLoad { server, id, ..Default::default() }).collect()
}

fn reason(config: &BalancerConfig, counts: &[usize]) -> Option<Trigger> {
    needs_balance(config, &ServerLoads::of(counts.len(), 1, &holding(counts)))
}

fn balanced(config: &BalancerConfig, servers: usize, regions: &[RegionLoad]) -> Vec<RegionLoad> {
    let mut placed = regions.to_vec();
    for step in plan(config, servers, 2, regions, &mut stream(1, "test")) {
        assert_ne!(placed[step.region].server, step.to);
        placed[step.region].server = step.to;
    }
    placed
}

/// Four servers of four regions; those of the first take all the load.
fn one_hot_server() -> Vec<RegionLoad> {
    let mut regions = holding(&[4; 4]);
    for region in &mut regions[..4] {
        (region.write_rate, region.memstore_rate, region.storefile_mb) = (1500.0, 10.0, 100.0);
    }
    regions
}

#[test]
fn skew_matches_worked_values() {
    for (values, expected) in [
        ([12.0, 8.0, 10.0, 10.0], 0.08165),
        ([3.0, 1.0, 1.0, 1.0], 0.17446),
        ([700.0, 100.0, 100.0, 100.0], 0.6),
        ([9.0, 0.0, 0.0, 0.0], 1.0),
        ([1.0, 0.0, 0.0, 0.0], 0.0),
        ([3.0, 3.0, 2.0, 2.0], 0.0),
        ([0.0; 4], 0.0),
    ] {
        let cost = Skew::new(1.0, values.into_iter()).cost;
        assert!((cost - expected).abs() < 1e-5, "{values:?}: {cost}");
    }
}

#[test]
fn the_shorter_search_of_a_large_cluster_still_levels_the_counts() {
    let mut counts = [100; 20];
    counts[0] = 700;
    let placed = balanced(&config(&[]), 20, &holding(&counts));
    assert_eq!(ServerLoads::of(20, 1, &placed).counts[0], [130; 20]);
}

#[test]
fn triggers_come_in_order() {
    let default = config(&[]);
    assert_eq!(reason(&default, &[9]), None);
    assert_eq!(reason(&default, &[1, 1, 0]), None);
    assert_eq!(reason(&default, &[2, 1, 0]), Some(Trigger::Idle));
    assert_eq!(reason(&default, &[13, 9, 9, 9]), Some(Trigger::Sloppy));
    let Some(Trigger::Cost(cost)) = reason(&default, &[12, 8, 10, 10]) else { panic!() };
    assert!((cost - 535.0 * 0.08165 / 602.0).abs() < 1e-5, "{cost}");
    assert_eq!(reason(&config(&[("class", "SimpleLoadBalancer")]), &[12, 8, 10, 10]), None);
}

#[test]
fn write_heat_alone_moves_nothing() {
    // Its three costs come to 15 at most, and the bar is 602 x 0.025 = 15.05.
    assert_eq!(balanced(&config(&[]), 4, &one_hot_server()), one_hot_server());
}

#[test]
fn a_heavy_write_weight_parts_hot_regions() {
    let placed = balanced(&config(&[("writeRequestCost", "500")]), 4, &one_hot_server());
    let mut servers: Vec<usize> = placed[..4].iter().map(|region| region.server).collect();
    servers.sort_unstable();
    assert_eq!(servers, [0, 1, 2, 3]);
}

#[test]
fn a_new_server_is_filled_with_the_fewest_moves() {
    let mut regions = holding(&[10; 100]);
    for region in &mut regions {
        region.write_rate = 5.0 + (region.id % 3) as f64;
    }
    let moves = plan(&config(&[]), 101, 1, &regions, &mut stream(1, "test"));
    assert_eq!(moves.iter().map(|step| step.to).collect::<Vec<_>>(), [100; 9]);
}

#[test]
fn the_simple_balancer_moves_the_newest_regions() {
    let placed = balanced(&config(&[("class", "SimpleLoadBalancer")]), 3, &holding(&[6, 0, 0]));
    let servers: Vec<usize> = placed.iter().map(|region| region.server).collect();
    assert!(servers == [0, 0, 1, 2, 2, 1] || servers == [0, 0, 2, 1, 1, 2], "{servers:?}");
}

#[test]
fn by_table_spreads_tables_that_even_totals_hide() {
    let mut regions = holding(&[4, 4]);
    for region in &mut regions {
        region.table = region.server;
    }
    let simple = ("class", "SimpleLoadBalancer");
    assert_eq!(balanced(&config(&[simple]), 2, &regions), regions);
    for settings in [&[simple, ("bytable", "TRUE")][..], &[("bytable", "true")]] {
        let placed = balanced(&config(settings), 2, &regions);
        assert_eq!(ServerLoads::of(2, 2, &placed).counts, [[2, 2], [2, 2]]);
    }
}

#[test]
fn every_key_is_read_and_checked() {
    for key in BalancerConfig::KEYS {
        let mut config = BalancerConfig::default();
        assert!(config.set(key, "NaN").is_err(), "{key}");
        assert!(["2", "true", "SimpleLoadBalancer"].iter().any(|v| config.set(key, v).is_ok()));
        assert_ne!(config, BalancerConfig::default(), "{key}");
    }
}
