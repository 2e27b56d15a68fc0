//! Reads: as a scenario declares them, how a reader must ask a table for them, and what that costs.
//!
//! A [`ReadPlan`] comes from the key's template alone. At any point of the run it gives a
//! [`Moment`], whose requests are lists of [`Scan`]s and which can count the rows that they read.

mod cost;
mod moment;
mod order;
mod pattern;
mod plan;
mod salt;

pub use cost::{KnownRows, ReadCost};
pub use moment::{Moment, Requests};
pub use pattern::{Access, Scan};
pub use plan::ReadPlan;
pub use salt::is_salt;

use crate::base::units::Micros;
use crate::expr::FieldId;

#[derive(Clone, Debug)]
pub struct Read {
    pub name: String,
    /// Requests a second.
    pub rate: f64,
    /// The fields that the reader knows.
    pub by: Vec<FieldId>,
    /// A field over which the reader wants a range, and how much of it.
    pub range: Option<(FieldId, Extent)>,
    pub pick: Pick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The values that the field took in this much time.
    Last(Micros),
    /// This many rows, those with the highest values.
    Latest(u64),
}

/// Which earlier write a reader asks about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Uniform,
    Recent,
    Zipf,
}
