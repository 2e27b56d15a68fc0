//! HBase's settings, under their own keys and with the defaults of 2.6.

use std::str::FromStr;

use super::balancer::BalancerConfig;
use super::setting::{bytes, count, flag, millis, period, positive_share, ratio, share, size};
use super::split_policy::{Restriction, SplitPolicy};
use crate::base::Fault;
use crate::base::units::{
    DAY, GIB, HOUR, KIB, MIB, MILLISECOND, MINUTE, Micros, SECOND, parse_size,
};

/// Declares each setting once: its field, default, reader and keys.
macro_rules! settings {
    ($($field:ident: $type:ty = $default:expr, $read:expr, $($key:literal)|+;)+) => {
        /// The settings in force for a cluster or, with its descriptor laid over them, a table.
        #[derive(Clone, Debug)]
        pub struct Config {
            $(pub $field: $type,)+
            /// For families that name no BLOCKSIZE.
            pub block_size: u64,
            pub balancer: BalancerConfig,
        }

        impl Default for Config {
            fn default() -> Self {
                Self { $($field: $default,)+ block_size: 64 * KIB, balancer: Default::default() }
            }
        }

        impl Config {
            /// Every key that the simulator models.
            pub fn keys() -> impl Iterator<Item = &'static str> {
                [$($($key,)+)+].into_iter().chain(BalancerConfig::KEYS.iter().copied())
            }

            pub fn models(key: &str) -> bool {
                Self::keys().any(|known| known == key)
            }

            /// Sets one of [`Config::keys`], from text as `hbase-site.xml` holds it.
            pub fn set(&mut self, key: &str, value: &str) -> Result<(), Fault> {
                match key {
                    $($($key)|+ => self.$field = $read(value)?,)+
                    _ if BalancerConfig::KEYS.contains(&key) => self.balancer.set(key, value)?,
                    _ => return Err(unknown_key(key)),
                }
                Ok(())
            }
        }
    };
}

settings! {
    split_policy: SplitPolicy = SplitPolicy::Stepping, SplitPolicy::from_str,
        "hbase.regionserver.region.split.policy";
    max_filesize: u64 = 10 * GIB, size, "hbase.hregion.max.filesize";
    max_filesize_jitter: f64 = 0.25, share, "hbase.hregion.max.filesize.jitter";
    initial_split_size: u64 = 0, parse_size, "hbase.increasing.policy.initial.size";
    split_overall_files: bool = false, flag, "hbase.hregion.split.overallfiles";
    region_split_limit: usize = 1000, count::<1>, "hbase.regionserver.regionSplitLimit";
    split_ignores_blocking: bool = false, flag, "hbase.hregion.split.ignore.blocking.enabled";
    policy_prefix_length: usize = 0, count::<0>,
        "KeyPrefixRegionSplitPolicy.prefix_length" | "prefix_split_key_policy.prefix_length";
    policy_delimiter: Vec<u8> = Vec::new(), bytes, "DelimitedKeyPrefixRegionSplitPolicy.delimiter";
    restriction: Restriction = Restriction::None, Restriction::from_str,
        "hbase.regionserver.region.split_restriction.type";
    restriction_prefix_length: usize = 0, count::<0>,
        "hbase.regionserver.region.split_restriction.prefix_length";
    restriction_delimiter: Vec<u8> = Vec::new(), bytes,
        "hbase.regionserver.region.split_restriction.delimiter";
    separate_daughters: bool = false, flag,
        "hbase.master.auto.separate.child.regions.after.split.enabled";

    sanity_checks: bool = true, flag, "hbase.table.sanity.checks";
    // HBase's default is 16, which leaves it to chance which new regions share a server.
    creation_threads: usize = 1, count::<1>, "hbase.hregion.open.and.init.threads.max";

    flush_size: u64 = 128 * MIB, size, "hbase.hregion.memstore.flush.size";
    block_multiplier: usize = 4, count::<1>, "hbase.hregion.memstore.block.multiplier";
    global_memstore_size: f64 = 0.4, positive_share,
        "hbase.regionserver.global.memstore.size" | "hbase.regionserver.global.memstore.upperLimit";
    global_memstore_lower_limit: f64 = 0.95, positive_share,
        "hbase.regionserver.global.memstore.size.lower.limit";
    flush_interval: Micros = HOUR, millis, "hbase.regionserver.optionalcacheflushinterval";
    preclose_flush_size: u64 = 5 * MIB, parse_size, "hbase.hregion.preclose.flush.size";
    flusher_count: usize = 2, count::<1>, "hbase.hstore.flusher.count";
    blocking_store_files: usize = 16, count::<1>, "hbase.hstore.blockingStoreFiles";
    blocking_wait_time: Micros = 90 * SECOND, millis, "hbase.hstore.blockingWaitTime";
    index_block_size: u64 = 128 * KIB, size, "hfile.index.block.max.size";

    compaction_min: usize = 3, count::<0>,
        "hbase.hstore.compaction.min" | "hbase.hstore.compactionThreshold";
    compaction_max: usize = 10, count::<2>, "hbase.hstore.compaction.max";
    compaction_ratio: f32 = 1.2, ratio, "hbase.hstore.compaction.ratio";
    compaction_min_size: u64 = 128 * MIB, parse_size, "hbase.hstore.compaction.min.size";
    compaction_max_size: u64 = u64::MAX, size, "hbase.hstore.compaction.max.size";
    compaction_throttle: u64 = 2560 * MIB, parse_size,
        "hbase.regionserver.thread.compaction.throttle";
    small_compaction_threads: usize = 1, count::<1>, "hbase.regionserver.thread.compaction.small";
    large_compaction_threads: usize = 1, count::<1>, "hbase.regionserver.thread.compaction.large";
    throughput_lower_bound: u64 = 50 * MIB, size, "hbase.hstore.compaction.throughput.lower.bound";
    throughput_higher_bound: u64 = 100 * MIB, size,
        "hbase.hstore.compaction.throughput.higher.bound";
    major_compaction_period: Micros = 7 * DAY, millis, "hbase.hregion.majorcompaction";
    major_compaction_jitter: f64 = 0.5, share, "hbase.hregion.majorcompaction.jitter";
    delete_expired_files: bool = true, flag, "hbase.store.delete.expired.storefile";
    discharger_interval: Micros = 2 * MINUTE, millis, "hbase.hfile.compaction.discharger.interval";
    wake_frequency: Micros = 10 * SECOND, period, "hbase.server.thread.wakefrequency";
    compaction_checker_multiplier: usize = 1000, count::<1>,
        "hbase.server.compactchecker.interval.multiplier";

    balancer_period: Micros = 5 * MINUTE, period, "hbase.balancer.period";
    normalizer_period: Micros = 5 * MINUTE, period, "hbase.normalizer.period";
    normalization_enabled: bool = false, flag, "hbase.table.normalization.enabled";
    normalizer_splits: bool = true, flag, "hbase.normalizer.split.enabled";
    normalizer_merges: bool = true, flag, "hbase.normalizer.merge.enabled";
    merge_min_region_count: usize = 3, count::<0>,
        "hbase.normalizer.merge.min.region.count" | "hbase.normalizer.min.region.count";
    merge_min_region_age_days: usize = 3, count::<0>, "hbase.normalizer.merge.min_region_age.days";
    merge_min_region_size_mb: usize = 1, count::<0>, "hbase.normalizer.merge.min_region_size.mb";
    merge_max_regions: usize = 100, count::<2>,
        "hbase.normalizer.merge.merge_request_max_number_of_regions";

    session_timeout: Micros = 90 * SECOND, millis, "zookeeper.session.timeout";
    client_pause: Micros = 100 * MILLISECOND, period, "hbase.client.pause";
    client_retries: usize = 15, count::<0>, "hbase.client.retries.number";
}

impl Config {
    /// The textbook model: a region splits at `size`, and the other sizes shrink in proportion.
    pub fn split_at(&mut self, size: u64) {
        self.split_policy = SplitPolicy::ConstantSize;
        self.sanity_checks = false;
        self.max_filesize = size;
        self.max_filesize_jitter = 0.0;
        self.flush_size = (size / 8).max(1);
        self.block_size = (size / 256).max(1);
        self.compaction_min_size = self.flush_size;
        self.compaction_throttle = self.flush_size.saturating_mul(20);
        self.preclose_flush_size = self.flush_size / 25;
    }
}

fn unknown_key(key: &str) -> Fault {
    let fault = Fault::unknown("HBase setting", key, Config::keys());
    if fault.hint.starts_with("did you") {
        return fault;
    }
    Fault {
        hint: "remove it: docs/cluster.md lists the settings that are modelled".into(),
        ..fault
    }
}
