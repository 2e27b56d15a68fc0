//! A region's name, as `RegionInfo` builds it.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegionName {
    /// `table,startKey,id.ENCODED.`
    pub full: Vec<u8>,
    /// The MD5 of `table,startKey,id`, in hex.
    pub encoded: String,
}

/// `id` is the region's creation time in milliseconds.
pub fn region_name(table: &str, start: &[u8], id: i64) -> RegionName {
    let stem = [table.as_bytes(), start, id.to_string().as_bytes()].join(&b',');
    let encoded = const_hex::encode(md5_many::md5(&stem));
    RegionName { full: [&stem, encoded.as_bytes(), b""].join(&b'.'), encoded }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ends_with_the_md5_of_the_rest() {
        let name = region_name("t1", b"40000000", 1_700_000_000_000);
        assert_eq!(name.encoded, "e205befe753603e884b0b5b44143e9fc");
        assert_eq!(name.full, b"t1,40000000,1700000000000.e205befe753603e884b0b5b44143e9fc.");
    }
}
