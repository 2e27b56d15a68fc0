//! The attributes of tables and families, as `create` and `alter` read them.

use std::collections::BTreeMap;

use super::{Kind, Value};
use crate::base::Fault;
use crate::base::units::{GIB, KIB, MIB, MILLISECOND, format_size, parse_duration, parse_size};
use crate::cluster::{Config, FamilyDescriptor, SplitPolicy, TableDescriptor};

/// Those that the simulator does not model are kept in the descriptor's `values`.
const FAMILY_ATTRIBUTES: &str = "NAME VERSIONS MIN_VERSIONS TTL BLOCKSIZE BLOOMFILTER COMPRESSION \
    BLOCKCACHE CACHE_BLOOMS_ON_WRITE CACHE_DATA_IN_L1 CACHE_DATA_ON_WRITE CACHE_INDEX_ON_WRITE \
    COMPRESSION_COMPACT COMPRESSION_COMPACT_MAJOR COMPRESSION_COMPACT_MINOR COMPRESS_TAGS \
    DATA_BLOCK_ENCODING DFS_REPLICATION ENCODE_ON_DISK ENCRYPTION ENCRYPTION_KEY \
    EVICT_BLOCKS_ON_CLOSE INDEX_BLOCK_ENCODING IN_MEMORY IN_MEMORY_COMPACTION IS_MOB \
    KEEP_DELETED_CELLS MOB_COMPACT_PARTITION_POLICY MOB_THRESHOLD NEW_VERSION_BEHAVIOR \
    PREFETCH_BLOCKS_ON_OPEN REPLICATION_SCOPE STORAGE_POLICY CONFIGURATION METADATA";

const TABLE_ATTRIBUTES: &str = "SPLITS SPLITS_FILE NUMREGIONS SPLITALGO METHOD MAX_FILESIZE \
    MEMSTORE_FLUSHSIZE SPLIT_POLICY SPLIT_ENABLED MERGE_ENABLED COMPACTION_ENABLED \
    NORMALIZATION_ENABLED NORMALIZER_TARGET_REGION_COUNT NORMALIZER_TARGET_REGION_SIZE \
    NORMALIZER_TARGET_REGION_SIZE_MB COPROCESSOR DEFERRED_LOG_FLUSH DURABILITY \
    ERASURE_CODING_POLICY FLUSH_POLICY OWNER PRIORITY READONLY REGION_MEMSTORE_REPLICATION \
    REGION_REPLICATION CONFIGURATION METADATA";

const CODECS: [&str; 9] = ["NONE", "GZ", "LZO", "SNAPPY", "LZ4", "BZIP2", "ZSTD", "LZMA", "BROTLI"];
const BLOOM_FILTERS: [&str; 4] = ["NONE", "ROW", "ROWCOL", "ROWPREFIX_FIXED_LENGTH"];
const ENCODINGS: [&str; 5] = ["NONE", "PREFIX", "DIFF", "FAST_DIFF", "ROW_INDEX_V1"];
const DURABILITIES: [&str; 5] = ["USE_DEFAULT", "SKIP_WAL", "ASYNC_WAL", "SYNC_WAL", "FSYNC_WAL"];
const PREFIX_LENGTH: &str = "RowPrefixBloomFilter.prefix_length";

/// Applies a hash that holds NAME. Returns a trap for each key that HBase ignores.
pub fn set_family_attributes(
    family: &mut FamilyDescriptor,
    hash: &Value,
) -> Result<Vec<Fault>, Fault> {
    let mut traps = Vec::new();
    let ignored = each_attribute(hash, FAMILY_ATTRIBUTES, |name, value| {
        match name {
            "NAME" => {}
            "VERSIONS" => family.versions = value.count(1)?,
            "MIN_VERSIONS" => family.min_versions = value.count(0)?,
            "TTL" => family.ttl_seconds = ttl(value)?,
            "BLOCKSIZE" => family.block_size = Some(size(value)?),
            "CONFIGURATION" | "METADATA" => {
                for (key, value) in value.hash()? {
                    traps.extend(copy_setting(key.text()?, value, &mut family.values)?);
                }
            }
            _ => _ = family.values.insert(name.into(), kept(name, value)?),
        }
        Ok(())
    })?;
    let bloom_filter = family.values.get("BLOOMFILTER").map_or("ROW", String::as_str);
    family.bloom_filter = bloom_filter != "NONE";
    if bloom_filter == "ROWPREFIX_FIXED_LENGTH" && !family.values.contains_key(PREFIX_LENGTH) {
        traps.push(hash.fault(
            "HBase refuses this Bloom filter without the length of the prefix",
            format!("add CONFIGURATION => {{'{PREFIX_LENGTH}' => '4'}} to the family"),
        ));
    }
    if family.min_versions > family.versions {
        return Err(hash.fault("MIN_VERSIONS is above VERSIONS", "raise VERSIONS"));
    }
    Ok([ignored, traps].concat())
}

/// Applies a hash without NAME, but for its split keys. Returns a trap for each key that HBase ignores.
pub fn set_table_attributes(
    table: &mut TableDescriptor,
    hash: &Value,
) -> Result<Vec<Fault>, Fault> {
    let mut settings = Vec::new();
    let mut traps = each_attribute(hash, TABLE_ATTRIBUTES, |name, value| {
        match name {
            "SPLITS" | "NUMREGIONS" | "SPLITALGO" | "METHOD" | "COPROCESSOR" => {}
            "CONFIGURATION" | "METADATA" => settings.extend(value.hash()?.iter().cloned()),
            _ if set_modelled(table, name, value)? => {}
            _ => _ = table.values.insert(name.into(), kept(name, value)?),
        }
        Ok(())
    })?;
    // A table keeps attributes and settings in one map, and the shell writes the settings last.
    for (key, value) in &settings {
        let key = key.text()?;
        let is_size = matches!(key.as_str(), "MAX_FILESIZE" | "MEMSTORE_FLUSHSIZE");
        if is_size && value.text()?.parse::<u64>().is_err() {
            let hint = format!("write '{}'", size(value)?);
            return Err(value.fault(format!("HBase reads {key} here only in bytes"), hint));
        }
        if !set_modelled(table, &key, value)? {
            traps.extend(copy_setting(key, value, &mut table.values)?);
        }
    }
    Ok(traps)
}

/// Returns whether the simulator models this attribute.
fn set_modelled(table: &mut TableDescriptor, name: &str, value: &Value) -> Result<bool, Fault> {
    match name {
        "MAX_FILESIZE" => table.max_filesize = Some(size(value)?),
        "MEMSTORE_FLUSHSIZE" => table.memstore_flush_size = Some(size(value)?),
        "SPLIT_POLICY" => table.split_policy = Some(split_policy(value)?),
        "SPLIT_ENABLED" => table.split_enabled = value.boolean()?,
        "MERGE_ENABLED" => table.merge_enabled = value.boolean()?,
        "COMPACTION_ENABLED" => table.compaction_enabled = value.boolean()?,
        "NORMALIZATION_ENABLED" => table.normalization_enabled = Some(value.boolean()?),
        "NORMALIZER_TARGET_REGION_COUNT" => {
            table.normalizer_target_region_count = Some(value.count(1)?.into());
        }
        "NORMALIZER_TARGET_REGION_SIZE" | "NORMALIZER_TARGET_REGION_SIZE_MB" => {
            table.normalizer_target_region_size_mb = Some(value.count(1)?.into());
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// The text that HBase keeps of an attribute.
fn kept(name: &str, value: &Value) -> Result<String, Fault> {
    let upper = value.text()?.to_uppercase();
    let (what, text, known): (_, _, &[&str]) = match name {
        "COMPRESSION" => ("codec", upper, &CODECS),
        "BLOOMFILTER" => ("Bloom filter", upper, &BLOOM_FILTERS),
        "KEEP_DELETED_CELLS" => ("choice", upper, &["FALSE", "TRUE", "TTL"]),
        "DATA_BLOCK_ENCODING" => ("encoding", value.text()?, &ENCODINGS),
        "DURABILITY" => ("durability", value.text()?, &DURABILITIES),
        _ => return value.boolean().map(|flag| flag.to_string()).or_else(|_| value.text()),
    };
    if !known.contains(&text.as_str()) {
        return Err(Fault::unknown(what, &text, known.iter().copied()).at(value.span.clone()));
    }
    value.check_quoted().and(Ok(text))
}

fn each_attribute(
    hash: &Value,
    known: &str,
    mut set: impl FnMut(&str, &Value) -> Result<(), Fault>,
) -> Result<Vec<Fault>, Fault> {
    let mut traps = Vec::new();
    for (key, value) in hash.hash()? {
        let name = key.text()?;
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        let (why, fix) = if matches!(key.kind, Kind::Symbol(_)) {
            ("the key is a Ruby symbol", format!("write `{name} => ...`"))
        } else if is_among(known) {
            set(&name, value)?;
            continue;
        } else if is_among(TABLE_ATTRIBUTES) {
            let fix =
                format!("put the family in braces of its own: {{NAME => 'f'}}, {name} => ...");
            ("it stands in a hash with NAME, which describes a column family", fix)
        } else if is_among(FAMILY_ATTRIBUTES) {
            let fix = format!("put it in the family's hash: {{NAME => 'f', {name} => ...}}");
            ("it belongs to a column family, and stands outside any", fix)
        } else {
            let names = FAMILY_ATTRIBUTES.split(' ').chain(TABLE_ATTRIBUTES.split(' '));
            let unknown = Fault::unknown("attribute", &name, names).at(key.span.clone());
            // The shell has no such constant, but a newer HBase may have one that is like none of ours.
            if matches!(key.kind, Kind::Constant(_)) && unknown.hint.starts_with("did you") {
                return Err(unknown);
            }
            (
                "it is no attribute",
                format!("a setting goes in CONFIGURATION => {{'{name}' => ...}}"),
            )
        };
        traps.push(key.fault(format!("HBase ignores {name} here: {why}"), fix));
    }
    Ok(traps)
}

/// Keeps a setting as HBase needs it written. Returns a trap if it was written otherwise.
fn copy_setting(
    key: String,
    value: &Value,
    settings: &mut BTreeMap<String, String>,
) -> Result<Option<Fault>, Fault> {
    let text = value.text()?;
    let plain = plain_setting(&key, &text).map_err(|fault| fault.at(value.span.clone()))?;
    let trap = plain.as_ref().map(|plain| {
        value.fault(format!("HBase cannot read `{text}` as {key}"), format!("write '{plain}'"))
    });
    settings.insert(key, plain.unwrap_or(text));
    Ok(trap)
}

/// The same value without the units or the short class name that only the simulator reads.
fn plain_setting(key: &str, text: &str) -> Result<Option<String>, Fault> {
    if !Config::models(key) {
        return Ok(None);
    }
    let effect = |text: &str| {
        let mut config = Config::default();
        config.set(key, text).map(|()| format!("{config:?}"))
    };
    let meant = effect(text)?;
    let readings = [
        parse_size(text).ok().map(|bytes| bytes.to_string()),
        parse_duration(text).ok().map(|time| (time / MILLISECOND).to_string()),
        text.parse().ok().map(SplitPolicy::qualified_class),
    ];
    let mut readings = readings.into_iter().flatten();
    let plain = readings.find(|plain| effect(plain).is_ok_and(|its| its == meant));
    Ok(plain.filter(|plain| plain != text && text.trim().parse::<f64>().is_err()))
}

fn split_policy(value: &Value) -> Result<SplitPolicy, Fault> {
    let text = value.text()?;
    let policy: SplitPolicy = text.parse().map_err(|fault: Fault| fault.at(value.span.clone()))?;
    let class = policy.qualified_class();
    if text != class {
        return Err(
            value.fault(format!("HBase finds no class `{text}`"), format!("write '{class}'"))
        );
    }
    Ok(policy)
}

fn size(value: &Value) -> Result<u64, Fault> {
    let unit = |name: &str| match name.strip_suffix('B').unwrap_or(name) {
        "" => Some(1),
        "K" => Some(KIB),
        "M" => Some(MIB),
        "G" => Some(GIB),
        "T" => Some(GIB * KIB),
        _ => None,
    };
    let text = value.text()?;
    sum_of_units(&text, unit).ok_or_else(|| {
        let hint = "give bytes or whole units, as '10GB' or '1G 512M', and more than 0";
        value.fault(format!("HBase cannot read `{text}` as a size"), hint)
    })
}

fn ttl(value: &Value) -> Result<Option<u32>, Fault> {
    let unit = |name: &str| match name.strip_suffix('S').unwrap_or(name) {
        "" | "SECOND" => Some(1),
        "MINUTE" => Some(60),
        "HOUR" => Some(3_600),
        "DAY" => Some(86_400),
        _ => None,
    };
    let text = value.text()?;
    match sum_of_units(&text, unit).map(i32::try_from) {
        _ if text.eq_ignore_ascii_case("FOREVER") => Ok(None),
        Some(Ok(i32::MAX)) => Ok(None),
        Some(Ok(seconds)) => Ok(Some(seconds.unsigned_abs())),
        _ => {
            let hint = "give 1 to 2147483647 seconds, '1 DAY 2 HOURS' or 'FOREVER'";
            Err(value.fault(format!("HBase cannot read `{text}` as a TTL"), hint))
        }
    }
}

/// Reads `1G 512M`, or `86400 SECONDS (1 DAY)` as `describe` prints it. The units must fall,
/// and the sum is above 0.
fn sum_of_units(text: &str, unit: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    let text = text.split('(').next()?.to_uppercase();
    let (mut rest, mut sum, mut last_unit) = (text.trim(), 0u64, u64::MAX);
    while !rest.is_empty() {
        let (number, after) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let (name, after) =
            after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        last_unit = unit(name.trim()).filter(|&unit| unit < last_unit)?;
        sum = sum.checked_add(number.parse::<u64>().ok()?.checked_mul(last_unit)?)?;
        rest = after;
    }
    (sum > 0).then_some(sum)
}

/// Refuses the sizes that HBase's `TableDescriptorChecker` refuses, unless it is switched off.
pub fn check_sizes(table: &TableDescriptor, site: &Config) -> Result<(), Fault> {
    let config = table.config(site)?;
    if !config.sanity_checks {
        return Ok(());
    }
    let blocks = table.families.iter().filter_map(|family| family.block_size);
    let sizes = [
        ("MAX_FILESIZE (hbase.hregion.max.filesize)", config.max_filesize, 2 * MIB, u64::MAX),
        (
            "MEMSTORE_FLUSHSIZE (hbase.hregion.memstore.flush.size)",
            config.flush_size,
            MIB,
            u64::MAX,
        ),
    ];
    for (name, size, least, most) in
        sizes.into_iter().chain(blocks.map(|size| ("BLOCKSIZE", size, KIB, 16 * MIB)))
    {
        let hint = match size {
            _ if size < least => {
                format!("give {} or more; for a toy cluster, use `split_at`", format_size(least))
            }
            _ if size > most => format!("give {} or less", format_size(most)),
            _ => continue,
        };
        return Err(Fault::new(format!("HBase refuses a {name} of {}", format_size(size)), hint));
    }
    Ok(())
}
