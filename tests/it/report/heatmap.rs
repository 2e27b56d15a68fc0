//! The heatmap against workloads whose rates are known.

use regionsim::report::Subject;
use regionsim::study::heatmap::{Grid, Heatmap};
use regionsim::{scenario, sim, study};

fn heatmap(workload: &str, design: &str) -> Heatmap {
    let text =
        format!("[workload]\n{workload}\n[workload.fields]\nid = 'seq()'\n[[design]]\n{design}");
    let study =
        study::run(&[scenario::parse(&text).unwrap()], 1, &sim::Options::default()).unwrap();
    Subject::all(&study, 1).unwrap().remove(0).tables.remove(0).heatmap
}

fn warm_bands(grid: &Grid, column: usize) -> Vec<usize> {
    (0..grid.bands).filter(|&band| grid.rate(band, column) > 0.0).collect()
}

fn assert_column_rates(grid: &Grid, rate: f64) {
    for column in 1..grid.columns - 1 {
        let sum: f64 = (0..grid.bands).map(|band| grid.rate(band, column)).sum();
        assert!((sum / rate - 1.0).abs() < 0.02, "column {column}: {sum}");
    }
}

#[test]
fn a_rising_key_is_a_diagonal_above_the_regions_that_it_never_reaches() {
    let map = heatmap("duration = '1d'\nrate = 1000", "key = '{id:09}'\nsplits = ['a', 'b', 'c']");
    assert_column_rates(&map.writes, 1000.0);
    // The first region has a quarter of one half of the axis, and all of the other.
    for column in 0..map.writes.columns {
        let expected = (column as f64 + 0.5) / map.writes.columns as f64 * 0.625 * 256.0;
        let bands = warm_bands(&map.writes, column);
        assert!(bands.iter().all(|&band| (band as f64 + 0.5 - expected).abs() < 1.5), "{bands:?}");
    }
}

#[test]
fn a_salt_that_falls_in_step_with_the_index_still_shows_every_line() {
    let map = heatmap("writes = 1_638_400_000\nrate = 10_000", "key = '{id % 16:02}{id:010}'");
    let bands = warm_bands(&map.writes, 60);
    assert_eq!(bands.chunk_by(|a, b| a + 1 == *b).count(), 16, "{bands:?}");
}

#[test]
fn writes_that_wait_are_drawn_when_they_are_done() {
    let slow = "key = '{id:09}'\n[cluster]\ncapacity = { writes = 250 }";
    assert_column_rates(&heatmap("writes = 50_000\nrate = 1000", slow).writes, 250.0);
}

#[test]
fn gets_of_earlier_rows_fall_above_the_diagonal_at_their_rate() {
    let design = "key = '{id:09}'\n[[workload.read]]\nrate = 30\nby = ['id']";
    let reads = heatmap("writes = 50_000", design).reads.unwrap();
    assert_column_rates(&reads, 30.0);
    let bands = warm_bands(&reads, reads.columns / 2);
    assert!(bands.len() > 100 && bands.iter().all(|&band| band <= 130), "{bands:?}");
}
