//! The size and the split point of a flushed file.

use regionsim::cluster::Admin;
use regionsim::key::to_string_binary;
use regionsim::sim::{self, FinalCluster, Options};
use serde::Deserialize;

use super::{Subject, error, plan, recording};

const SCENARIOS: [&str; 5] = ["ordinary", "tiny-values", "big-rows", "two-blocks", "huge-row"];
/// A file's metadata is taken as a constant, though it holds a few copies of a rowkey.
const SIZE_TOLERANCE: f64 = 0.005;

#[derive(Deserialize)]
struct File {
    #[serde(flatten)]
    subject: Subject,
    bytes: u64,
    index_levels: u32,
    split_key: Option<String>,
}

#[test]
fn files_split_where_hbases_do() {
    let (mut files, mut misses, mut worst) = (Vec::new(), Vec::new(), 0.0f64);
    for name in SCENARIOS.map(|name| format!("files/{name}")) {
        let plan = plan(&name, &[]);
        for file in recording::<File>(&name) {
            let run = sim::run(&plan, file.subject.in_plan(&plan), &Options::default());
            let (outcome, FinalCluster::Exact(mut cluster)) = run.unwrap() else { panic!() };
            // A refusal shows below, as a table of one region.
            _ = cluster.administer(&Admin::Split { target: b"t".into(), point: None });
            let upper = cluster.tables[0].meta.regions().get(1);
            let key = upper.map(|&upper| to_string_binary(&cluster.regions[upper].range.start));
            let ours = (key, outcome.regions[0].bytes);
            worst = worst.max(error(ours.1, file.bytes));
            if ours.0 != file.split_key || error(ours.1, file.bytes) > SIZE_TOLERANCE {
                let theirs = (&file.split_key, file.bytes);
                misses.push(format!("{name} {}: {ours:?} for {theirs:?}", file.subject.design));
            }
            files.push(file);
        }
    }
    let multi_level = files.iter().filter(|file| file.index_levels > 1).count();
    let whole = files.iter().filter(|file| file.split_key.is_none()).count();
    println!("{} files, {multi_level} with a multi-level index, {whole} unsplittable", files.len());
    println!("sizes within {:.3}%", 100.0 * worst);
    assert!(misses.is_empty(), "{misses:#?}");
    assert!(files.len() >= 50 && multi_level > 0 && whole > 0);
}
