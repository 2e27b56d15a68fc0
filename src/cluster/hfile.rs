//! The bytes that cells take in a memstore and in an HFile, and where an HFile's middle is.

use crate::base::units::KIB;

/// A KeyValue without its row, family, qualifier and value.
pub const CELL_OVERHEAD: usize = 20;
/// What a memstore counts before its first cell.
pub const EMPTY_MEMSTORE: f64 = 256.0;

const BLOCK_HEADER: u64 = 33;
const BYTES_PER_CHECKSUM: u64 = 16 * KIB;
/// A root index entry without its row; a leaf entry takes three bytes more.
const INDEX_ENTRY: f64 = 25.0;
const LEAF_INDEX_ENTRY: f64 = 28.0;
const BLOOM_CHUNK: u64 = 128 * KIB;
const BLOOM_CHUNK_ROWS: u64 = 109_306;
/// The trailer, the file info and the headers of the root index and of one Bloom chunk.
const FILE_OVERHEAD: u64 = 4_900;

/// The heap that a cell of `length` bytes takes in a memstore: its copy, object and skip-list entry.
#[inline]
pub fn heap_size(length: usize) -> usize {
    length.next_multiple_of(8) + 72
}

/// The bytes of a sequence id as a Hadoop vlong.
#[inline]
pub fn vlong_size(id: u64) -> u8 {
    if id < 128 { 1 } else { 2 + (id.ilog2() / 8) as u8 }
}

/// A block's header and checksums.
pub fn block_overhead(cell_bytes: u64) -> u64 {
    BLOCK_HEADER + 4 * (BLOCK_HEADER + cell_bytes).div_ceil(BYTES_PER_CHECKSUM)
}

/// How a family's files are written.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub block_size: u64,
    pub index_block_size: u64,
    pub compression: f64,
    pub bloom_filter: bool,
}

/// What a file holds, as far as its length depends on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    /// With their sequence ids.
    pub cell_bytes: f64,
    pub rows: f64,
    pub blocks: f64,
    pub block_overhead: f64,
    /// The rows of all index keys together.
    pub index_row_bytes: f64,
}

impl Layout {
    pub fn file_length(&self, contents: &Contents) -> u64 {
        let entry = if self.is_multi_level(contents) { LEAF_INDEX_ENTRY } else { INDEX_ENTRY };
        let index = entry * contents.blocks + contents.index_row_bytes;
        let data = contents.cell_bytes / self.compression + contents.block_overhead;
        let bloom = if self.bloom_filter { bloom_size(contents.rows as u64) } else { 0 };
        (data + index) as u64 + bloom + FILE_OVERHEAD
    }

    /// The block whose index key is the file's mid key, counted from 0.
    pub fn middle_block(&self, contents: &Contents) -> usize {
        (contents.blocks as usize - usize::from(self.is_multi_level(contents))) / 2
    }

    fn is_multi_level(&self, contents: &Contents) -> bool {
        let index = 8.0 + LEAF_INDEX_ENTRY * contents.blocks + contents.index_row_bytes;
        contents.blocks > 0.0 && index >= self.index_block_size as f64
    }
}

fn bloom_size(rows: u64) -> u64 {
    let Some(before_last) = rows.checked_sub(1) else { return 0 };
    let (full_chunks, last_rows) =
        (before_last / BLOOM_CHUNK_ROWS, before_last % BLOOM_CHUNK_ROWS + 1);
    let folds = (0..).take_while(|&folds| BLOOM_CHUNK_ROWS >> folds > 2 * last_rows).count();
    full_chunks * (BLOOM_CHUNK + block_overhead(BLOOM_CHUNK)) + (BLOOM_CHUNK >> folds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_takes_more_heap_than_data() {
        assert_eq!(heap_size(CELL_OVERHEAD + 16 + 1 + 4 + 100), 216);
    }

    #[test]
    fn sequence_ids_grow_a_byte_at_a_time() {
        assert_eq!([0, 127, 128, 255, 256, 65_535, 65_536].map(vlong_size), [1, 1, 2, 2, 3, 3, 4]);
    }

    #[test]
    fn the_last_bloom_chunk_is_folded() {
        assert_eq!(bloom_size(5_041), 8 * KIB);
        assert_eq!(bloom_size(109_306), 128 * KIB);
    }
}
