//! `describe`, in words that `create` and `alter` read back.

use super::call::{Call, Result};
use super::session::Session;
use crate::base::units::{GIB, KIB, MIB};
use crate::cluster::rows::RowStore;
use crate::cluster::{Config, FamilyDescriptor, TableDescriptor};
use crate::statement::{family_attributes, table_attributes};

/// What HBase prints of every family, in its order, with the defaults of those not modelled.
const FAMILY_ATTRIBUTES: [(&str, &str); 12] = [
    ("INDEX_BLOCK_ENCODING", "NONE"),
    ("VERSIONS", ""),
    ("KEEP_DELETED_CELLS", "FALSE"),
    ("DATA_BLOCK_ENCODING", "NONE"),
    ("TTL", ""),
    ("MIN_VERSIONS", ""),
    ("REPLICATION_SCOPE", "0"),
    ("BLOOMFILTER", "ROW"),
    ("IN_MEMORY", "false"),
    ("COMPRESSION", "NONE"),
    ("BLOCKCACHE", "true"),
    ("BLOCKSIZE", ""),
];

impl<R: RowStore + 'static> Session<R> {
    pub fn describe(&self, call: &mut Call) -> Result {
        let table = &self.cluster.tables[self.table(call)?];
        let (name, state) =
            (&table.descriptor.name, if table.is_enabled { "ENABLED" } else { "DISABLED" });
        call.print(&format!("Table {name} is {state}"));
        call.print(&match table_attributes(&table.descriptor, size, is_reserved).join(", ") {
            none if none.is_empty() => name.clone(),
            attributes => format!("{name}, {{TABLE_ATTRIBUTES => {{{attributes}}}}}"),
        });
        call.print("COLUMN FAMILIES DESCRIPTION");
        let mut families: Vec<_> = table.descriptor.families.iter().collect();
        families.sort_by_key(|family| &family.name);
        for family in &families {
            call.print(&format!("{{{}}}", family_line(family, table.config.block_size)));
            call.print("");
        }
        call.print_count(families.len());
        Ok(())
    }
}

/// Names the attributes that were not set `before`, and that the simulator only keeps.
pub(super) fn note_unmodelled(call: &mut Call, table: &TableDescriptor, before: &TableDescriptor) {
    let all = |table: &TableDescriptor| -> Vec<(String, String)> {
        let of_families = table.families.iter().flat_map(|family| family.values.clone());
        table.values.clone().into_iter().chain(of_families).collect()
    };
    let is_heeded = |(key, value): &(String, String)| {
        ["BLOOMFILTER", "SPLITS_FILE"].contains(&key.as_str())
            || Config::models(key)
            || FAMILY_ATTRIBUTES.iter().any(|it| it.0 == key && it.1.eq_ignore_ascii_case(value))
    };
    let old = all(before);
    let new = all(table).into_iter().filter(|it| !is_heeded(it) && !old.contains(it));
    let mut keys: Vec<String> = new.map(|(key, _)| key).collect();
    keys.sort();
    keys.dedup();
    if !keys.is_empty() {
        call.note(&format!("kept for `describe`, but not simulated: {}", keys.join(", ")));
    }
}

/// HBase prints only these by themselves, and the rest within METADATA.
fn is_reserved(key: &str) -> bool {
    let reserved = "DURABILITY ENCRYPTION ENCRYPTION_KEY IS_MOB MAX_FILESIZE MEMSTORE_FLUSHSIZE \
        MOB_THRESHOLD PRIORITY READONLY REGION_REPLICATION";
    reserved.split(' ').any(|it| it == key)
}

fn family_line(family: &FamilyDescriptor, block_size: u64) -> String {
    let value = |name, default: &str| match name {
        "VERSIONS" => family.versions.to_string(),
        "MIN_VERSIONS" => family.min_versions.to_string(),
        "TTL" => family.ttl_seconds.map_or("FOREVER".into(), |seconds| ttl(seconds.into())),
        "BLOCKSIZE" => size(family.block_size.unwrap_or(block_size)),
        _ => family.values.get(name).map_or(default, String::as_str).into(),
    };
    let usual = FAMILY_ATTRIBUTES.map(|(name, default)| (name, value(name, default)));
    let listed = [("NAME", family.name.clone())].into_iter().chain(usual).collect();
    family_attributes(listed, &family.values, is_reserved).join(", ")
}

/// `1610612736 B (1GB 512MB)`.
fn size(bytes: u64) -> String {
    let units = [(GIB * KIB, "TB"), (GIB, "GB"), (MIB, "MB"), (KIB, "KB"), (1, "B")];
    match bytes {
        ..KIB => format!("{bytes} B"),
        _ => format!("{bytes} B ({})", in_units(bytes, &units, |n, unit| format!("{n}{unit}"))),
    }
}

/// `90000 SECONDS (1 DAY 1 HOUR)`.
fn ttl(seconds: u64) -> String {
    let units = [(86_400, "DAY"), (3_600, "HOUR"), (60, "MINUTE"), (1, "SECOND")];
    let spell = |n, unit: &str| format!("{n} {unit}{}", if n == 1 { "" } else { "S" });
    match seconds {
        ..60 => spell(seconds, "SECOND"),
        _ => format!("{seconds} SECONDS ({})", in_units(seconds, &units, spell)),
    }
}

fn in_units(mut amount: u64, units: &[(u64, &str)], spell: fn(u64, &str) -> String) -> String {
    let parts = units.iter().filter_map(|&(unit, name)| {
        let whole = amount / unit;
        amount %= unit;
        (whole > 0).then(|| spell(whole, name))
    });
    parts.collect::<Vec<_>>().join(" ")
}
