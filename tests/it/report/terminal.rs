//! The report as a terminal shows it without colour.

use unicode_width::UnicodeWidthStr;

use super::{folder, json};

fn row<'a>(text: &'a str, first: &str) -> Vec<&'a str> {
    let line = text.lines().find(|line| line.trim_start().starts_with(first));
    line.unwrap_or_else(|| panic!("no `{first}` in\n{text}")).split_whitespace().collect()
}

#[test]
fn the_table_comes_first_and_has_the_figures_of_the_json() {
    let folder = folder();
    let (text, results) = (folder.stdout("run s.toml"), json(&folder, "--exact"));
    let top = text.lines().take(8).collect::<Vec<_>>().join("\n");
    assert!(top.contains("exact mode, seed 1"), "{top}");
    for design in results["designs"].as_array().unwrap() {
        let row = row(&top, design["name"].as_str().unwrap());
        let effective = format!("{:.1}", design["effective_servers"].as_f64().unwrap());
        assert_eq!(row[1..5], [design["verdict"].as_str().unwrap(), &effective, "of", "4"]);
        let regions = design["regions"].as_array().unwrap().len().to_string();
        let [splits, moves] = ["splits", "moves"].map(|it| design["counts"][it].to_string());
        assert_eq!(row[6..], [regions, splits, moves]);
    }
}

#[test]
fn a_rising_key_is_a_diagonal_that_one_server_takes_at_a_time() {
    let text = folder().stdout("run s.toml --design rising");
    let lanes: Vec<&str> = text.lines().filter_map(|line| line.split('│').nth(1)).collect();
    for (band, lane) in lanes[..8].iter().enumerate() {
        let middle = (band * 50 + 25) / 8;
        let glyphs: Vec<char> = lane.chars().collect();
        assert_eq!(glyphs[middle], '█', "{text}");
        assert!((0..50usize).all(|at| at.abs_diff(middle) < 5 || glyphs[at] == ' '), "{text}");
    }
    assert_eq!(lanes[8], "█".repeat(50), "{text}");
    assert_eq!(lanes[9..].iter().filter(|lane| lane.starts_with('█')).count(), 1, "{text}");
}

#[test]
fn seeds_give_ranges_and_a_capacity_gives_figures_marked_as_modelled() {
    let options = "--set cluster.capacity.writes=50 --set workload.burst=40 --seeds 4";
    let text = folder().stdout(&format!("run s.toml {options}"));
    assert!(text.contains("4 seeds from 1") && text.contains("* Modelled"), "{text}");
    assert!(text.contains("sustains*") && text.contains("p99*"), "{text}");
    assert!(text.lines().any(|line| line.starts_with("  salted") && line.contains('–')), "{text}");
}

#[test]
fn the_log_gives_reasons_and_owns_up_to_what_it_omits() {
    let small = "--set cluster.config.hbase.hregion.memstore.flush.size=4KB";
    let text = folder().stdout(&format!("run s.toml --design rising --events {small}"));
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("and the middle block of the largest starts there"));
    assert!(text.contains("more routine ones, such as flushes, are omitted"));
}

#[test]
fn a_setting_in_a_fix_stays_on_one_line() {
    let key = "{id}_a_long_fixed_part_that_takes_the_salted_key_past_the_end_of_a_line";
    let text =
        folder().stdout(&format!("run s.toml --design rising --set design.rising.key={key}"));
    let setting = text.lines().find(|line| line.contains("`key = "));
    assert!(setting.is_some_and(|line| line.contains(&format!("{key}\"`"))), "{text}");
}

#[test]
fn every_line_fits_and_holds_no_control_character() {
    let folder = folder();
    let long = "很长的名字".repeat(30);
    for arguments in [
        "awkward.toml --events".into(),
        "s.toml --set workload.writes=1".into(),
        "s.toml --set cluster.servers=1".into(),
        "s.toml --sweep cluster.servers=4,1000 --seeds 2 --set cluster.capacity.writes=50".into(),
        format!(
            "s.toml --set title={long} --set design.1.name={long} --set design.2.key={long}{{id}}"
        ),
    ] {
        let text = folder.stdout(&format!("run {arguments}"));
        assert!(text.lines().count() < 600, "{text}");
        for line in text.lines() {
            let is_setting = ["`key = ", "`splits = "].iter().any(|it| line.trim().starts_with(it));
            assert!(
                (line.width() <= 80 || is_setting) && !line.contains(char::is_control),
                "{line:?}"
            );
        }
    }
    // Without colour the stream drops escape sequences, so only this shows that none was there.
    assert!(folder.stdout("run awkward.toml").contains(r"\x1B[31m\x07"));
}
