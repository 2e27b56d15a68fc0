//! A study as people and programs read it: one module a format. Nothing here prints or opens a file.

mod comparison;
pub mod json;
pub mod terminal;
mod words;
