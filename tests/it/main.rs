//! The integration tests, linked as one binary.

mod advice;
mod architecture;
mod background;
mod capacity;
pub mod cases;
mod expect;
mod fidelity;
mod findings;
mod forecast;
mod input;
mod invariants;
mod language;
#[cfg(unix)]
mod manual;
mod measured_run;
mod model;
mod reads;
mod report;
mod sampling;
mod shell;
