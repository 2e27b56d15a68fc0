//! Modules import only from those below them, and the manual names every HBase setting.

use std::path::{Path, PathBuf};

use regionsim::cluster::Config;

/// From the bottom.
const LAYERS: [&[&str]; 12] = [
    &["base"],
    &["key"],
    &["expr"],
    &["cluster"],
    &["workload"],
    &["statement"],
    &["sim"],
    &["scenario"],
    &["study"],
    &["report"],
    &["advise", "shell"],
    &["cli"],
];

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

#[test]
fn imports_run_one_way() {
    for (level, module) in
        (0..).zip(LAYERS).flat_map(|(level, it)| it.iter().map(move |it| (level, it)))
    {
        let allowed: Vec<_> = LAYERS[..level].concat().into_iter().chain([*module]).collect();
        for file in rust_files(&Path::new("src").join(module)) {
            for path in std::fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
                let named = path
                    .trim_start_matches('{')
                    .split(|c: char| !c.is_alphabetic())
                    .next()
                    .unwrap();
                assert!(allowed.contains(&named), "{} imports {named}", file.display());
            }
        }
    }
}

#[test]
fn the_manual_lists_every_hbase_setting() {
    let page = include_str!("../../docs/cluster.md");
    let missing: Vec<_> =
        Config::keys().filter(|key| !page.contains(&format!("`{key}`"))).collect();
    assert_eq!(missing, [""; 0]);
}
