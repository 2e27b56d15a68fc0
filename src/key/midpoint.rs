//! The shortened key under which an HFile indexes a block, and at which a region splits.

/// The row of a block's index key, from the last row of the block before and its own first row.
pub fn midpoint(last_row: &[u8], first_row: &[u8]) -> Vec<u8> {
    match last_row.iter().zip(first_row).position(|(last, first)| last != first) {
        Some(at) => [&last_row[..at], &[last_row[at] + 1]].concat(),
        None if last_row.len() < first_row.len() => [last_row, &[0]].concat(),
        None => first_row.to_vec(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_the_shortest_key_between_the_rows() {
        assert_eq!(midpoint(b"user1234", b"user1299"), b"user124");
        assert_eq!(midpoint(b"a9", b"b0"), b"b");
        assert_eq!(midpoint(b"ab", b"abc"), b"ab\0");
        assert_eq!(midpoint(b"ab", b"ab"), b"ab");
    }
}
