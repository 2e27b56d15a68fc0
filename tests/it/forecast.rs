//! Runs that are refused before they start, or that come with a warning.

use regionsim::sim::{self, Mode};

use crate::cases::{plan, run};

fn forecast(settings: &str, mode: Option<Mode>) -> Result<sim::Forecast, String> {
    let plan = plan(&format!("key = '{{md5(id)}}'\n{settings}"));
    sim::forecast(&plan, &plan.designs[0], mode).map_err(|error| error.to_string())
}

#[test]
fn twenty_million_cells_are_the_most_that_are_exact_unasked() {
    let mode = |settings| forecast(settings, None).unwrap().mode;
    assert_eq!(mode("writes = 20_000_000"), Mode::Exact);
    assert_eq!(mode("writes = 20_000_001"), Mode::Sampled);
    assert_eq!(mode("writes = 5_000_000\ncells = 5"), Mode::Sampled);
}

#[test]
fn a_run_that_would_explode_is_told_what_to_change() {
    for (settings, mode, hint) in [
        ("split_at = '1B'", None, "raise `split_at`"),
        ("writes = 1_000_000_000_000", Some(Mode::Exact), "leave out --exact"),
        ("writes = 1_000_000_000_000\nsplit_at = '64KiB'", None, "the flush size"),
        (
            "writes = 100_000_000_000\nrate = 1_000_000\nservers = 1000\nsplit_at = '8MiB'",
            None,
            "500,000",
        ),
    ] {
        let error = forecast(settings, mode).unwrap_err();
        assert!(error.contains(hint), "{error}");
    }
}

#[test]
fn regions_that_outgrow_a_small_limit_are_explained() {
    let is_noted = |rate| {
        let settings = format!("key = '{{long(id)}}'\nsplit_at = '256KiB'\nrate = {rate}");
        run(&settings, None).results.notes.iter().any(|note| note.contains("archived"))
    };
    assert!(is_noted(250));
    assert!(!is_noted(5));
}
