//! A progress bar on standard error, for work that turns out to be long.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner shows no progress.
const QUIET: Duration = Duration::from_millis(700);

/// The bar is cleared when this is dropped.
pub struct Progress {
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn start() -> Self {
        Self { started: Instant::now(), bar: OnceLock::new() }
    }

    pub fn show(&self, share: f64) {
        let make = || {
            let style = ProgressStyle::with_template("simulating {bar:40} {percent}% in {elapsed}");
            let style = style.expect("the template is well formed");
            ProgressBar::new(1_000).with_style(style).with_finish(ProgressFinish::AndClear)
        };
        if self.started.elapsed() > QUIET {
            self.bar.get_or_init(make).set_position((share * 1e3) as u64);
        }
    }
}
