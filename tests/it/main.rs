//! The integration tests, linked as one binary.

mod fidelity;
mod input;
mod language;

pub mod cases;

mod advice;
mod architecture;
mod capacity;
mod expect;
mod findings;
mod forecast;
mod invariants;
#[cfg(unix)]
mod manual;
mod measured_run;
mod model;
mod reads;
mod report;
mod sampling;
mod shell;
