//! Rowkey bytes: batches, ranges, escapes and the split algorithms.

mod batch;
mod escape;
mod range;

pub use batch::KeyBatch;
pub use escape::to_string_binary;
pub use range::KeyRange;

/// The longest rowkey that HBase takes.
pub const MAX_ROW_LENGTH: usize = 32_767;
