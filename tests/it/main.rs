//! The integration tests, linked as one binary.

mod fidelity;
mod language;
