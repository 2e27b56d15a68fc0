//! A file gives the same result however it was saved.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use regionsim::base::units::{GIB, MINUTE, SECOND};

use super::{Folder, rowkeys};

const SCENARIO: &str = "[workload]\nfile = 'data'\n[[design]]\nkey = '{city}/{id}'\n";
const CSV: &str = "id,city\n007,Zürich\n8,\"Paris, TX\"\n";
const KEYS: [&str; 2] = [r"Z\xC3\xBCrich/007", "Paris, TX/8"];

/// `text` as editors and archivers save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        format!("{text}\n\n").into(),
        gzip.finish().unwrap(),
    ]
}

#[test]
fn a_table_in_any_layout() {
    let layouts = [
        "ID;City\n007;Zürich\n8;Paris, TX\n",
        "id\tcity\n007\tZürich\n8\tParis, TX\n",
        "id|city\n007|Zürich\n8|Paris, TX\n",
        "sep=~\nid~city\n007~Zürich\n8~Paris, TX\n",
        "Orders by city, March\n\nid,city\n007,Zürich\n,\n\n8,\"Paris, TX\"\n",
        "Orders;;\n;id;city\n0;007;Zürich\n1;8;Paris, TX\n",
        "id; city\n007; Zürich\n8; \"Paris, TX\"\n",
        "id,city,note\n007,Zürich\nid,city,note\n8,\"Paris, TX\",\"two\nlines\",\n",
    ];
    let folder = Folder::with(&[("s.toml", SCENARIO)]);
    for bytes in layouts.map(Vec::from).into_iter().chain(savings(CSV)) {
        folder.write("data", &bytes);
        assert_eq!(
            rowkeys(&folder.load(&[]).unwrap()),
            KEYS,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_title_above_a_single_column() {
    let folder = Folder::with(&[("s.toml", SCENARIO), ("data", "Our users\nid\n1\n2\n")]);
    assert_eq!(rowkeys(&folder.load(&["design.1.key={id}"]).unwrap()), ["1", "2"]);
}

#[test]
fn what_cannot_be_seen_in_a_table_is_a_setting() {
    let folder = Folder::with(&[("s.toml", SCENARIO)]);
    folder.write("data", b"007^Z\xFCrich\n8^Paris, TX\n");
    let settings =
        ["workload.encoding=latin1", "workload.separator=^", "workload.columns=['id', 'city']"];
    assert_eq!(rowkeys(&folder.load(&settings).unwrap()), KEYS);
}

#[test]
fn every_other_file_however_saved() {
    let files = [
        (
            "s.toml",
            "[cluster]\nsite = 'site'\n[workload]\nkeys = 'keys'\n[[design]]\nkey = '{key}'\nsplits = { file = 'splits' }\n",
        ),
        ("keys", "a b\n\n\\x00\\xff\n"),
        ("splits", "m\n\\x80\n"),
        (
            "site",
            "<?xml version=\"1.0\"?>\n<configuration>\n\
             <property><name>hbase.rootdir</name><value>${home}/hbase</value></property>\n\
             <property><name> hbase.hregion.max.filesize </name><value>\n5368709120</value></property>\n\
             </configuration>\n",
        ),
    ];
    for (name, text) in files {
        let folder = Folder::with(&files);
        for bytes in savings(text) {
            folder.write(name, bytes);
            let plan = folder.load(&[]).unwrap();
            let design = &plan.designs[0];
            assert_eq!(rowkeys(&plan), ["a b", r"\x00\xFF"]);
            assert_eq!(design.tables[0].split_keys(&plan.workload).unwrap(), [b"m", b"\x80"]);
            assert_eq!(design.cluster.config.max_filesize, 5 * GIB);
            assert!(plan.notes[0].ends_with("not modelled: hbase.rootdir."), "{:?}", plan.notes);
        }
    }
}

#[test]
fn data_or_a_scenario_from_standard_input() {
    let folder = Folder::with(&[("s.toml", SCENARIO), ("data", CSV)]);
    for (arguments, input) in
        [("keys s.toml --raw --set workload.file=-", CSV), ("keys - --raw", SCENARIO)]
    {
        let output = String::from_utf8(folder.run(arguments, input).stdout).unwrap();
        assert_eq!(output.lines().collect::<Vec<_>>(), KEYS);
    }
}

#[test]
fn rows_start_over_while_the_count_goes_on() {
    let folder = Folder::with(&[("s.toml", SCENARIO), ("data", CSV)]);
    let plan = folder.load(&["workload.writes=5", "design.1.key={id}-{seq()}"]).unwrap();
    assert_eq!(rowkeys(&plan), ["007-0", "8-1", "007-2", "8-3", "007-4"]);
}

#[test]
fn a_column_paces_the_rows() {
    let data = "id,city,at\n1,a,01/02/2024 00:00\n2,a,01/02/2024 00:02\n3,a,01/02/2024 00:01\n4,a,01/02/2024 01:00\n";
    let folder = Folder::with(&[("s.toml", SCENARIO), ("data", data)]);
    let plan = folder.load(&["workload.time=At", "workload.time_format=dd/MM/yyyy HH:mm"]).unwrap();
    assert_eq!(plan.workload.start_ms, 1_706_745_600_000);
    assert_eq!([0, 1, 2, 3].map(|row| plan.workload.schedule.due(row) / MINUTE), [0, 2, 2, 60]);
    assert!(plan.notes[0].contains("1 row out of time order, by up to 1m"), "{:?}", plan.notes);
    let ambiguous = folder.load(&["workload.time=at"]).err().unwrap();
    assert!(
        ambiguous.message.contains("data:2") && ambiguous.hint.contains("time_format"),
        "{ambiguous}"
    );

    let plan = folder.load(&["workload.fields.ms=num(id) * 1000", "workload.time=ms"]).unwrap();
    assert_eq!((plan.workload.start_ms, plan.workload.schedule.due(3)), (1_000, 3 * SECOND));
}

#[test]
fn the_time_columns_format_holds_wherever_it_is_read_as_a_time() {
    let scenario = "[workload]\nfile = 'd.csv'\ntime = 'AT'\ntime_format = 'dd/MM/yyyy'
        [[design]]\nkey = \"{millis(at)}_{date(at, 'MM')}\"";
    let folder = Folder::with(&[("s.toml", scenario), ("d.csv", "at\n01/02/1970\n02/02/1970\n")]);
    // 31 and 32 days.
    assert_eq!(rowkeys(&folder.load(&[]).unwrap()), ["2678400000_02", "2764800000_02"]);
}

#[test]
fn keys_from_a_scan_are_not_taken_for_writes_unawares() {
    let scenario = ("s.toml", "[workload]\nkeys = 'k.txt'\n[[design]]\nkey = '{key}'");
    let output = "ROW  COLUMN+CELL\n a column=f:q, timestamp=1, value=v\n";
    let refusal = Folder::with(&[scenario, ("k.txt", output)]).refusal("run s.toml");
    assert!(refusal.contains("k.txt:2") && refusal.contains("output of `scan`"), "{refusal}");
    let sorted: String = (100..300).map(|key| format!("{key}\n")).collect();
    let plan = Folder::with(&[scenario, ("k.txt", &sorted)]).load(&[]).unwrap();
    assert!(plan.notes[0].contains("are sorted"), "{:?}", plan.notes);
}
