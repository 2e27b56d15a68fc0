//! What every other module needs: diagnostics, units, seeded randomness and worker threads.

pub mod diagnostic;
pub mod limits;
pub mod parallel;
pub mod random;
pub mod shares;
pub mod text;
pub mod units;

pub use diagnostic::{Diagnostic, Fault, Place, Source};
