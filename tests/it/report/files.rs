//! What `--out` writes.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use super::folder;
use crate::input::Folder;

/// Each file's text under its name.
fn written(folder: &Folder, arguments: &str) -> BTreeMap<String, String> {
    folder.stdout(&format!("run {arguments} --out new/out"));
    let entries = fs::read_dir(folder.0.path().join("new/out")).unwrap().map(Result::unwrap);
    let read = |it: fs::DirEntry| {
        (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap())
    };
    entries.map(read).collect()
}

fn rows(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_files_are_the_same_at_any_thread_count() {
    let folder = folder();
    let files = written(&folder, "s.toml --threads 1");
    let names = "events.csv heatmap-1-rising.svg heatmap-2-salted.svg regions.csv report.html \
        results.json timeline.csv";
    assert!(files.keys().eq(names.split(' ')), "{:?}", files.keys());
    assert!(files == written(&folder, "s.toml --threads 3"));
    assert!(files["results.json"] == folder.stdout("run s.toml --json"));
    assert!(files["report.html"] == folder.stdout("run s.toml --html -"));
}

#[test]
fn the_tables_agree_with_the_json() {
    let files = written(&folder(), "s.toml --design rising --set cluster.capacity.writes=80");
    let results: Value = serde_json::from_str(&files["results.json"]).unwrap();
    let design = &results["designs"][0];
    let agree = |file: &str, list: &str, columns: &[(&str, &str)]| {
        let (rows, items) = (rows(&files[file]), design[list].as_array().unwrap());
        assert!(rows.len() == items.len() && rows.len() > 3);
        for (row, item) in rows.iter().zip(items) {
            assert_eq!((&row["design"][..], &row["mode"][..]), ("rising", "exact"));
            for (column, field) in columns {
                match item.pointer(field).unwrap() {
                    Value::String(text) => assert_eq!(&row[*column], text),
                    number => assert_eq!(row[*column].parse().ok(), number.as_f64()),
                }
            }
        }
    };
    let columns =
        [("start", "/start"), ("server", "/server"), ("rows", "/rows"), ("bytes", "/bytes")];
    agree("regions.csv", "regions", &columns);
    let columns = [("t_s", "/t_s"), ("writes", "/writes"), ("modelled_backlog", "/backlog")];
    agree("timeline.csv", "timeline", &columns);
    let splits = rows(&files["events.csv"]).iter().filter(|row| row["kind"] == "split").count();
    assert_eq!(design["counts"]["splits"], splits);
}

#[test]
fn awkward_text_stays_text() {
    let files = written(&folder(), "awkward.toml");
    for name in ["regions.csv", "timeline.csv", "events.csv"] {
        for cell in rows(&files[name]).iter().flat_map(BTreeMap::values) {
            assert!(!cell.starts_with(['=', '+', '-', '@']) && !cell.contains(char::is_control));
        }
    }
    let second = &rows(&files["regions.csv"])[1];
    assert_eq!(second["design"], r#"\x3Dcmd("计算") </script>\x07"#);
    assert!(
        regionsim::key::unescape(&second["start"]).starts_with("=cmd()</script>\"键".as_bytes())
    );

    let slide = roxmltree::Document::parse(&files["heatmap-1-cmd-计算-script.svg"]).unwrap();
    let tags = ["svg", "title", "rect", "text", "g", "path"];
    assert!(slide.descendants().all(|it| !it.is_element() || tags.contains(&it.tag_name().name())));
    let text: String =
        slide.descendants().filter(|it| it.is_text()).filter_map(|it| it.text()).collect();
    assert!(
        text.contains(r#"=cmd("计算") </script>\x07"#) && text.contains("exact mode"),
        "{text}"
    );
    assert!(files.contains_key("heatmap-2-sum-1-2-第二行.svg"), "{:?}", files.keys());
}
