//! Rowkey bytes: batches, ranges, escapes and the split algorithms.

mod batch;
mod escape;
mod midpoint;
mod range;
mod region_name;
mod splitter;

pub use batch::KeyBatch;
pub use escape::{escaped_byte, to_bytes_binary, to_string_binary, unescape};
pub use midpoint::midpoint;
pub use range::KeyRange;
pub use region_name::{RegionName, region_name};
pub use splitter::{SplitAlgorithm, quantile_splits, split_between};

/// The longest rowkey that HBase takes.
pub const MAX_ROW_LENGTH: usize = 32_767;
