//! A table's descriptor as the attributes of a statement.

use std::collections::BTreeMap;

use super::render::{quoted, ruby_key};
use crate::cluster::{FamilyDescriptor, SplitPolicy, TableDescriptor};
use crate::key::SplitAlgorithm;

/// A `create` statement goes on to the next line before it passes this column.
const WIDTH: usize = 78;

/// The statement that creates this table with these split keys, by algorithm where one gives them.
pub fn create_table(table: &TableDescriptor, keys: &[Vec<u8>]) -> String {
    let mut attributes = table_attributes(table, |bytes| bytes.to_string(), is_in_capitals);
    // HBase would read the old file in place of these keys.
    attributes.retain(|attribute| !attribute.starts_with("SPLITS_FILE "));
    let gives_keys =
        |it: &SplitAlgorithm| it.split(keys.len() + 1, None, None).is_ok_and(|its| its == keys);
    match SplitAlgorithm::ALL.into_iter().find(gives_keys) {
        Some(algorithm) => attributes.extend([
            format!("NUMREGIONS => {}", keys.len() + 1),
            format!("SPLITALGO => '{}'", algorithm.class()),
        ]),
        None => attributes.extend(keys.iter().enumerate().map(|(place, key)| {
            let opener = if place == 0 { "SPLITS => [" } else { "" };
            format!("{opener}{}{}", ruby_key(key), if place + 1 == keys.len() { "]" } else { "" })
        })),
    }
    let (mut lines, mut line) = (String::new(), format!("create {}", quoted(&table.name)));
    for argument in table.families.iter().map(family).chain(attributes) {
        if line.len() + argument.len() + 2 > WIDTH {
            lines += &(std::mem::replace(&mut line, format!("  {argument}")) + ",\n");
        } else {
            line += &format!(", {argument}");
        }
    }
    lines + &line
}

fn family(family: &FamilyDescriptor) -> String {
    let set = [
        ("NAME", Some(family.name.clone())),
        ("VERSIONS", (family.versions != 1).then(|| family.versions.to_string())),
        ("MIN_VERSIONS", (family.min_versions != 0).then(|| family.min_versions.to_string())),
        ("TTL", family.ttl_seconds.map(|seconds| seconds.to_string())),
        ("BLOCKSIZE", family.block_size.map(|bytes| bytes.to_string())),
    ];
    let set = set.into_iter().filter_map(|(name, value)| Some((name, value?)));
    match &family_attributes(set.collect(), &family.values, is_in_capitals)[..] {
        [_] => quoted(&family.name),
        pairs => format!("{{{}}}", pairs.join(", ")),
    }
}

/// Those that differ from a plain table's, each as `NAME => 'value'` if it `stands_alone`, or else
/// in METADATA.
pub fn table_attributes(
    table: &TableDescriptor,
    size: fn(u64) -> String,
    stands_alone: fn(&str) -> bool,
) -> Vec<String> {
    let unless_on = |is_on: bool| (!is_on).then(|| "false".into());
    let count = |count: Option<u64>| count.map(|it| it.to_string());
    let set = [
        ("COMPACTION_ENABLED", unless_on(table.compaction_enabled)),
        ("MAX_FILESIZE", table.max_filesize.map(size)),
        ("MEMSTORE_FLUSHSIZE", table.memstore_flush_size.map(size)),
        ("MERGE_ENABLED", unless_on(table.merge_enabled)),
        ("NORMALIZATION_ENABLED", table.normalization_enabled.map(|it| it.to_string())),
        ("NORMALIZER_TARGET_REGION_COUNT", count(table.normalizer_target_region_count)),
        ("NORMALIZER_TARGET_REGION_SIZE_MB", count(table.normalizer_target_region_size_mb)),
        ("SPLIT_ENABLED", unless_on(table.split_enabled)),
        ("SPLIT_POLICY", table.split_policy.map(SplitPolicy::qualified_class)),
    ];
    let mut all = table.values.clone();
    all.extend(set.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
    grouped(&all, |key| (!stands_alone(key)).then_some("METADATA"))
}

/// The `listed` attributes, then the others. Only a family keeps its CONFIGURATION apart.
pub fn family_attributes(
    listed: Vec<(&str, String)>,
    others: &BTreeMap<String, String>,
    stands_alone: fn(&str) -> bool,
) -> Vec<String> {
    let mut others = others.clone();
    others.retain(|key, _| listed.iter().all(|it| it.0 != key));
    let group = |key: &str| match key {
        _ if stands_alone(key) => None,
        _ if key.contains('.') => Some("CONFIGURATION"),
        _ => Some("METADATA"),
    };
    let listed = listed.iter().map(|(key, value)| format!("{key} => {}", quoted(value)));
    listed.chain(grouped(&others, group)).collect()
}

/// The attributes that are in no group, and then a hash for each group.
fn grouped(
    all: &BTreeMap<String, String>,
    group_of: impl Fn(&str) -> Option<&'static str>,
) -> Vec<String> {
    let pairs = |group: Option<&str>| -> Vec<String> {
        let members = all.iter().filter(|(key, _)| group_of(key) == group);
        let name = |key: &str| if group.is_some() { quoted(key) } else { key.into() };
        members.map(|(key, value)| format!("{} => {}", name(key), quoted(value))).collect()
    };
    let hashes = ["METADATA", "CONFIGURATION"].into_iter().filter_map(|group| {
        let members = pairs(Some(group));
        (!members.is_empty()).then(|| format!("{group} => {{{}}}", members.join(", ")))
    });
    pairs(None).into_iter().chain(hashes).collect()
}

fn is_in_capitals(key: &str) -> bool {
    key.chars().all(|c| c.is_ascii_uppercase() || c == '_')
}
