//! Exact mode beside two baselines on the same 10 million salted keys, and sampled mode at scale.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use regionsim::base::random::{below, draw};
use regionsim::sim::{Options, Plan};
use regionsim::workload::KeyMaker;
use regionsim::{scenario, study};

const SCENARIO: &str = "benches/salted.toml";
const VALUE: [u8; 80] = [b'v'; 80];
const SPLIT_AT: usize = 64 << 20;

type Key = [u8; 22];

/// The scenario's keys, by hand.
fn keys(plan: &Plan) -> impl Iterator<Item = Key> {
    let stream = regionsim::base::random::stream_id(plan.seed, "field device 1");
    let (start_ms, crc) = (plan.workload.start_ms as u64, crc32fast::Hasher::new());
    (0..plan.workload.writes).map(move |index| {
        let mut key = *b"00_00000_0000000000000";
        let mut digits = itoa::Buffer::new();
        let device = digits.format(below(draw(stream, index), 100_000)).as_bytes();
        key[8 - device.len()..8].copy_from_slice(device);
        let mut crc = crc.clone();
        crc.update(device);
        let salt = (crc.finalize() % 16) as u8;
        key[..2].copy_from_slice(&[b'0' + salt / 10, b'0' + salt % 10]);
        key[9..].copy_from_slice(digits.format(start_ms + index).as_bytes());
        key
    })
}

fn split_keys(plan: &Plan) -> Vec<Vec<u8>> {
    plan.designs[0].tables[0].split_keys(&plan.workload).unwrap()
}

/// Makes, routes and sorts the keys, and does nothing else.
fn bare_loop(plan: &Plan) -> Vec<Vec<Key>> {
    let splits = split_keys(plan);
    let mut regions = vec![Vec::new(); splits.len() + 1];
    for key in keys(plan) {
        regions[splits.partition_point(|split| split[..] <= key[..])].push(key);
    }
    regions.iter_mut().for_each(|region| region.sort_unstable());
    regions
}

/// The obvious simulator: a map of regions that hold maps of rows, halved at `split_at` bytes.
fn maps(plan: &Plan, split_at: usize) -> usize {
    let starts = split_keys(plan).into_iter().chain([Vec::new()]);
    let mut regions: BTreeMap<Vec<u8>, BTreeMap<Vec<u8>, Vec<u8>>> =
        starts.map(|start| (start, BTreeMap::new())).collect();
    for key in keys(plan).map(Vec::from) {
        let (_, rows) = regions.range_mut::<Vec<u8>, _>(..=&key).next_back().unwrap();
        rows.insert(key, VALUE.to_vec());
        if rows.len() * (size_of::<Key>() + VALUE.len()) > split_at {
            let middle = rows.keys().nth(rows.len() / 2).unwrap().clone();
            let upper = rows.split_off(&middle);
            regions.insert(middle, upper);
        }
    }
    regions.len()
}

fn load(name: &str, overrides: &[&str]) -> Plan {
    scenario::load(name, &overrides.iter().map(|&it| it.into()).collect::<Vec<_>>()).unwrap().plan
}

fn simulate(plan: &Plan, threads: usize) -> study::Study {
    study::run(std::slice::from_ref(plan), 1, &Options { threads, ..Options::default() }).unwrap()
}

fn exact(criterion: &mut Criterion) {
    let plan = load(SCENARIO, &[]);
    let textbook = load(SCENARIO, &["cluster.split_at=64MiB"]);
    let own = KeyMaker::new(&plan.workload)
        .rowkeys_at(&plan.designs[0].tables[0].key, 0..10_000)
        .unwrap();
    assert!(own.iter().zip(keys(&plan)).all(|(a, b)| a == b), "the baselines make other keys");

    let mut group = criterion.benchmark_group("exact");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(plan.workload.writes));
    group.bench_function("bare loop", |it| it.iter(|| bare_loop(black_box(&plan))));
    for (name, plan, split_at) in [("defaults", &plan, usize::MAX), ("64 MiB", &textbook, SPLIT_AT)]
    {
        for threads in [1, 2] {
            group.bench_function(format!("{name}/{threads} threads"), |it| {
                it.iter(|| simulate(plan, threads))
            });
        }
        group.bench_function(format!("{name}/BTreeMap"), |it| it.iter(|| maps(plan, split_at)));
    }
}

/// Throughput here is flushes and compactions a second.
fn sampled(criterion: &mut Criterion) {
    // With the same load on each region, so that only their number differs.
    let steady = |regions: u32, days: u32| {
        let settings = [
            format!("design.hashed.splits.regions={regions}"),
            format!("workload.rate={regions}"),
            format!("workload.duration={days}d"),
        ];
        load("production-month", &settings.each_ref().map(String::as_str))
    };
    let mut group = criterion.benchmark_group("sampled");
    for (name, plan) in [
        ("month", load("production-month", &[])),
        ("1,000 regions", steady(1_000, 150)),
        ("10,000 regions", steady(10_000, 15)),
    ] {
        let counts = simulate(&plan, 2).results.designs.remove(0).counts;
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(counts.flushes + counts.compactions));
        group.bench_function(name, |it| it.iter(|| simulate(&plan, 2)));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(1));
    targets = exact, sampled
}
criterion_main!(benches);
