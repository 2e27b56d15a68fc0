//! The command itself.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

/// The exit status, and all that was printed.
fn regionsim(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = cargo_bin_cmd!("regionsim");
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// A scenario with its data in the folder `in`.
fn home() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    let scenario = "[workload]\nfile = 'orders.csv'\n[[workload.read]]\nby = ['Order No']\n\
                    [[design]]\nkey = '{`Order No`}'\nexpect = [\"verdict == 'even'\"]\n\
                    config = { 'hbase.hregion.max.filesize' = '7GB' }";
    let orders: String = (0..5_000).map(|order| format!("A{order:06}\n")).collect();
    fs::create_dir(home.path().join("in")).unwrap();
    fs::write(home.path().join("in/orders.csv"), format!("Order No\n{orders}")).unwrap();
    fs::write(home.path().join("in/s.toml"), scenario).unwrap();
    home
}

#[test]
fn the_written_scenario_runs_anywhere_with_the_same_figures() {
    let (home, elsewhere) = (home(), tempfile::tempdir().unwrap());
    let (status, advice) =
        regionsim(home.path(), "advise in/s.toml --set cluster.servers=6 --json --write out.toml");
    assert_eq!(status, 0, "{advice}");
    fs::copy(home.path().join("out.toml"), elsewhere.path().join("out.toml")).unwrap();
    assert!(fs::read_to_string(home.path().join("out.toml")).unwrap().contains("7GB"));
    let (status, results) = regionsim(elsewhere.path(), "run out.toml --json");
    assert_eq!(status, 0, "{results}");
    let [advice, results] =
        [advice, results].map(|text| serde_json::from_str::<Value>(&text).unwrap());
    for figure in ["name", "key", "verdict", "hot_share", "reads"] {
        assert_eq!(advice["advice"][0][figure], results["designs"][0][figure]);
    }
    assert_eq!(results["designs"][0]["servers"].as_array().unwrap().len(), 6);
}

#[test]
fn an_input_is_never_replaced() {
    let home = home();
    for input in ["in/s.toml", "in/orders.csv"] {
        let before = fs::read(home.path().join(input)).unwrap();
        let (status, message) =
            regionsim(home.path(), &format!("advise in/s.toml --write {input}"));
        assert!(status == 2 && message.contains("is an input"), "{message}");
        assert_eq!(fs::read(home.path().join(input)).unwrap(), before);
    }
}

#[test]
fn the_report_fits_80_columns_at_any_thread_count() {
    let home = home();
    let (_, text) = regionsim(home.path(), "advise in/s.toml --threads 1");
    let (report, java) = text.split_once("import ").unwrap();
    assert!(report.lines().all(|line| line.chars().count() <= 80), "{report}");
    assert!(report.contains("create 't', 'f', NUMREGIONS => 16"), "{report}");
    assert!(java.contains("of(String orderNo)"), "{java}");
    assert_eq!(regionsim(home.path(), "advise in/s.toml --threads 3").1, text);
}

#[test]
fn one_server_leaves_nothing_to_advise() {
    let (status, message) = regionsim(home().path(), "advise in/s.toml --set cluster.servers=1");
    assert!(status == 2 && message.contains("one server"), "{message}");
}
