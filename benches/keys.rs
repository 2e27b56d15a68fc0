//! The cost of a key, for each source and function. `cargo bench --bench keys -- md5` times a few.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use regionsim::base::random::{below, draw};
use regionsim::expr::{Columns, Evaluator, Fields, Records, Template};
use regionsim::key::KeyBatch;

const RECORDS: u64 = 8192;
const SALTED: &str = "{crc32(device) % 16:02}_{device:05}_{ts}";

const KEYS: &[(&str, &str)] = &[
    ("salted", SALTED),
    ("seq", "{id}"),
    ("uniform", "{device}"),
    ("zipf", "{zipf(1000000)}"),
    ("hotspot", "{hotspot(1000000, 1000, 0.8)}"),
    ("weighted", "{weighted('eu', 0.5, 'us', 0.3, 'ap', 0.2)}"),
    ("digits", "{digits(11)}"),
    ("alnum", "{alnum(16)}"),
    ("uuid", "{uuid()}"),
    ("uuid7", "{uuid7()}"),
    ("snowflake", "{snowflake(4)}"),
    ("remainder", "{id % 10}"),
    ("floor_mod", "{floor_mod(id, 10)}"),
    ("abs_min_max", "{max(1, min(9, abs(id)))}"),
    ("reverse_bits", "{long(reverse_bits(id, 64))}"),
    ("format_hex", "{id:016x}"),
    ("format_padded", "{id:<12}"),
    ("md5", "{md5(id)}"),
    ("md5_prefix", "{md5(id)[:4]}_{id}"),
    ("sha1", "{sha1(id)}"),
    ("sha256", "{sha256(id)}"),
    ("crc32", "{crc32(id)}"),
    ("murmur3", "{murmur3(id)}"),
    ("hashcode", "{hashcode(str(id))}"),
    ("bytes_hash", "{bytes_hash(id)}"),
    ("fnv64", "user{fnv64(id)}"),
    ("long", "{long(MAX_LONG - ts)}"),
    ("int_short_byte_be", "{byte(id)}{short(id)}{int(id)}{be(id, 6)}"),
    ("hex", "{hex(long(id))}"),
    ("unhex", "{unhex(str(ts * 10))}"),
    ("signed_unsigned", "{signed(int(id)) + unsigned(short(id))}"),
    ("concat", "{concat('user', id)}"),
    ("num_len", "{num(str(id)) + len(day)}"),
    ("upper_lower", "{lower(upper(day))}"),
    ("reverse", "{reverse(ts)}"),
    ("date", "{date(ts, 'yyyyMMddHH')}"),
    ("millis", "{millis(day)}"),
];

fn keys(criterion: &mut Criterion) {
    let definitions = [("id", "seq()"), ("ts", "now_ms()"), ("device", "uniform(100000)")]
        .map(|(name, text)| (name.to_owned(), text.to_owned()));
    let days = (1..=28).map(|day| format!("2024-02-{day:02}T08:30:00Z")).collect();
    let columns =
        Columns { names: vec!["day".into()], values: vec![days], binary: false, dated: None };
    let fields = Fields::compile(&definitions, columns, 1).expect("the fields compile");
    let mut records = Records::default();
    for seq in 1_000_000..1_000_000 + RECORDS {
        records.push(seq, seq, 1_700_000_000_000 + seq as i64);
    }
    let compile = |text| Template::compile(text, &fields, "key").expect("the key compiles");
    let phoenix = ("phoenix_salt", compile("{long(device)}{long(ts)}").with_phoenix_salt(16));
    let (mut evaluator, mut out) = (Evaluator::new(&fields), KeyBatch::default());
    let mut group = criterion.benchmark_group("keys");
    group.throughput(Throughput::Elements(RECORDS));
    for (name, key) in KEYS.iter().map(|&(name, text)| (name, compile(text))).chain([phoenix]) {
        group.bench_function(name, |bencher| {
            bencher.iter(|| evaluator.keys(&key, black_box(&records), &mut out).expect("keys"));
        });
    }
    group.bench_function("salted_by_hand", |bencher| {
        bencher.iter(|| salted_by_hand(black_box(&records), &mut out));
    });
    group.finish();
}

/// [`SALTED`] as a plain loop: the yardstick for the evaluator.
fn salted_by_hand(records: &Records, out: &mut KeyBatch) {
    out.clear();
    let (mut device_buffer, mut ts_buffer) = (itoa::Buffer::new(), itoa::Buffer::new());
    for (&index, &ts) in records.draws.iter().zip(&records.now_ms) {
        let device = device_buffer.format(below(draw(1, index), 100_000)).as_bytes();
        let salt = (crc32fast::hash(device) % 16) as u8;
        out.push_with(|key| {
            key.extend_from_slice(&[b'0' + salt / 10, b'0' + salt % 10, b'_']);
            key.extend_from_slice(&b"00000"[device.len()..]);
            key.extend_from_slice(device);
            key.push(b'_');
            key.extend_from_slice(ts_buffer.format(ts).as_bytes());
        });
    }
}

criterion_group!(benches, keys);
criterion_main!(benches);
