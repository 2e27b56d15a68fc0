//! How much input is too much. Each limit is well above real use; `docs/limits.md` lists them.

use super::Fault;
use super::text::grouped;
use super::units::{GIB, MIB};

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: u64,
    /// What is counted, in the plural.
    pub what: &'static str,
    hint: &'static str,
}

impl Limit {
    /// Gives `amount` back if it is within the limit.
    pub fn check(self, amount: u64) -> Result<u64, Fault> {
        if amount <= self.most {
            return Ok(amount);
        }
        let message = format!("too many {}: the limit is {}", self.what, grouped(self.most));
        Err(Fault::new(message, self.hint))
    }
}

macro_rules! limits {
    ($($name:ident = $most:expr, $what:literal, $hint:literal;)+) => {
        $(pub const $name: Limit = Limit { most: $most, what: $what, hint: $hint };)+
        pub const ALL: &[Limit] = &[$($name),+];
    };
}

limits! {
    SERVERS = 10_000, "servers", "simulate fewer servers, and lower the rate in proportion";
    REGIONS = 100_000, "regions in a new table", "ask for fewer: 10 to 200 a server is usual";
    DESIGNS = 100, "designs", "divide them among several scenarios";
    INDEXES = 32, "indexes in a design", "keep those that take the most writes";
    READS = 100, "reads", "keep those that matter most";
    WRITES = 10u64.pow(15), "writes", "shorten the run, or lower the rate";
    RATE = 10u64.pow(10), "requests a second", "lower the rate";
    DAYS = 36_500, "days of simulated time", "shorten the run, or raise the rate";
    STEPS = 1_000_000, "steps in the rate schedule", "shorten the phase, or lengthen its `period`";
    EVENTS = 100_000, "events, with their repeats", "lengthen `every`, or shorten the run";
    BURST = 10_000_000, "writes in a burst", "give the number of writes that clients have in flight";
    SAMPLE = 10_000_000, "sampled keys", "1,000 keys a region is plenty";
    VALUE_SIZE = 10 * MIB, "bytes in a value", "HBase's client refuses a cell over 10 MiB too";
    CELLS = 100_000, "cells in a write", "spread a row this wide over several writes with `column`";
    DATA_FILE = GIB, "bytes in a data file", "replay a slice of it, and set `duration` to repeat the rows";
    COLUMNS = 10_000, "columns in a data file", "keep the columns that the keys use";
    DATA_VALUES = 250_000_000, "values in a data file", "keep the columns that the keys use";
    TEXT_FILE = 16 * MIB, "bytes in a scenario, settings or splits file", "check that this is the file you meant";
    LOAD = 20_000_000, "writes in one `load`", "a scenario takes any number: see `regionsim examples`";
    STATEMENT_DEPTH = 64, "levels in a statement", "simplify it, or name its parts with variables";
    STATEMENT_SIZE = 256 * MIB, "bytes built by a statement", "shorten its ranges and loops";
}
