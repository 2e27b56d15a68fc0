//! A study as people and programs read it: one module a format. Nothing here prints or opens a file.

mod colours;
mod comparison;
pub mod csv;
pub mod html;
pub mod json;
mod subject;
pub mod svg;
pub mod terminal;
pub(crate) mod words;

pub use subject::{Subject, TableMap};
