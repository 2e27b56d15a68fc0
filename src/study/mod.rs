//! Runs the designs and judges them. It alone sees both the templates and the outcomes.

mod caveats;
mod chance;
mod expect;
mod figures;
mod findings;
mod heat;
pub mod heatmap;
mod reads;
mod results;
mod runner;
mod summary;

pub(crate) use chance::chance_heat;
pub use findings::FINDING_CODES;
pub(crate) use heat::{Heat, SKEWED_BELOW};
pub use results::{CountsResult, DesignResult, Expectation, Finding, FindingPlace};
pub use results::{ReadResult, RegionResult};
pub use results::{Results, SeedRanges, ServerResult, Severity, StepResult, Verdict};
pub use runner::{Run, Study, run};
