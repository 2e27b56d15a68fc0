//! When a region is large enough to split, and where a split may fall.

use std::str::FromStr;

use super::Config;
use crate::base::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitPolicy {
    Stepping,
    ConstantSize,
    IncreasingToUpperBound,
    KeyPrefix,
    DelimitedKeyPrefix,
    Disabled,
}

impl SplitPolicy {
    const ALL: [Self; 6] = [
        Self::Stepping,
        Self::ConstantSize,
        Self::IncreasingToUpperBound,
        Self::KeyPrefix,
        Self::DelimitedKeyPrefix,
        Self::Disabled,
    ];

    pub fn qualified_class(self) -> String {
        format!("org.apache.hadoop.hbase.regionserver.{}", self.class())
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Stepping => "SteppingSplitPolicy",
            Self::ConstantSize => "ConstantSizeRegionSplitPolicy",
            Self::IncreasingToUpperBound => "IncreasingToUpperBoundRegionSplitPolicy",
            Self::KeyPrefix => "KeyPrefixRegionSplitPolicy",
            Self::DelimitedKeyPrefix => "DelimitedKeyPrefixRegionSplitPolicy",
            Self::Disabled => "DisabledRegionSplitPolicy",
        }
    }
}

impl FromStr for SplitPolicy {
    type Err = Fault;

    /// Takes the full class name, the bare one, or its first words, as `ConstantSize`.
    fn from_str(text: &str) -> Result<Self, Fault> {
        let name = text.trim().rsplit('.').next().unwrap_or_default();
        let is_named = |policy: &Self| {
            name.eq_ignore_ascii_case(policy.class())
                || name.eq_ignore_ascii_case(&format!("{policy:?}"))
        };
        let known = Self::ALL.map(Self::class);
        Self::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| Fault::unknown("split policy", name, known))
    }
}

/// A rule that keeps rows with a common prefix in one region, under any policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    None,
    KeyPrefix,
    DelimitedKeyPrefix,
}

impl FromStr for Restriction {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        match text.trim().to_lowercase().as_str() {
            "none" => Ok(Self::None),
            "keyprefix" => Ok(Self::KeyPrefix),
            "delimitedkeyprefix" => Ok(Self::DelimitedKeyPrefix),
            _ => Err(Fault::unknown(
                "restriction",
                text,
                ["None", "KeyPrefix", "DelimitedKeyPrefix"],
            )),
        }
    }
}

impl Config {
    /// The size at which a region splits in the long run; `draw` is uniform in `[0, 1)`.
    pub(super) fn jittered_max_filesize(&self, draw: f64) -> u64 {
        let jitter = self.max_filesize as f64 * (draw - 0.5) * self.max_filesize_jitter;
        self.max_filesize.saturating_add_signed(jitter as i64)
    }

    /// The size to pass, for a region whose server holds `siblings` regions of its table.
    pub(super) fn split_size(&self, max_filesize: u64, siblings: u32) -> Option<u64> {
        let initial = match self.initial_split_size {
            0 => self.flush_size.saturating_mul(2),
            size => size,
        };
        match (self.split_policy, siblings) {
            (SplitPolicy::Disabled, _) => None,
            (SplitPolicy::Stepping, 1) => Some(initial),
            (SplitPolicy::Stepping | SplitPolicy::ConstantSize, _) | (_, 0 | 101..) => {
                Some(max_filesize)
            }
            _ => Some(max_filesize.min(initial.saturating_mul(u64::from(siblings).pow(3)))),
        }
    }

    /// Cuts a store's middle row as the policy asks.
    pub(super) fn cut_by_policy(&self, point: &mut Vec<u8>) {
        match self.split_policy {
            SplitPolicy::KeyPrefix => cut_to_length(point, self.policy_prefix_length),
            SplitPolicy::DelimitedKeyPrefix => cut_at_delimiter(point, &self.policy_delimiter),
            _ => {}
        }
    }

    /// Cuts any split point, an administrator's too, as the restriction asks.
    pub(super) fn cut_by_restriction(&self, point: &mut Vec<u8>) {
        match self.restriction {
            Restriction::None => {}
            Restriction::KeyPrefix => cut_to_length(point, self.restriction_prefix_length),
            Restriction::DelimitedKeyPrefix => cut_at_delimiter(point, &self.restriction_delimiter),
        }
    }
}

fn cut_to_length(point: &mut Vec<u8>, length: usize) {
    if length > 0 {
        point.truncate(length);
    }
}

fn cut_at_delimiter(point: &mut Vec<u8>, delimiter: &[u8]) {
    if !delimiter.is_empty()
        && let Some(at) = point.windows(delimiter.len()).position(|window| window == delimiter)
    {
        point.truncate(at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::units::{GIB, MIB};

    fn config(policy: &str) -> Config {
        Config { split_policy: policy.parse().unwrap(), ..Config::default() }
    }

    #[test]
    fn thresholds_follow_the_count_of_regions_on_the_server() {
        let sizes = |policy| [1, 2, 3, 4, 101].map(|n| config(policy).split_size(10 * GIB, n));
        let cubic = [256 * MIB, 2 * GIB, 6912 * MIB, 10 * GIB, 10 * GIB].map(Some);
        assert_eq!(sizes("IncreasingToUpperBound"), cubic);
        assert_eq!(sizes("org.apache.hadoop.hbase.regionserver.KeyPrefixRegionSplitPolicy"), cubic);
        assert_eq!(sizes("Stepping")[..2], [Some(256 * MIB), Some(10 * GIB)]);
        assert_eq!(sizes("ConstantSize"), [Some(10 * GIB); 5]);
        assert_eq!(sizes("Disabled"), [None; 5]);
    }

    #[test]
    fn jitter_spans_an_eighth_either_way() {
        assert_eq!(Config::default().jittered_max_filesize(0.0), 8960 * MIB);
        assert_eq!(Config::default().jittered_max_filesize(1.0), 11520 * MIB);
    }

    #[test]
    fn a_delimiter_cuts_only_a_point_that_holds_it() {
        let config = Config { policy_delimiter: b"_".into(), ..config("DelimitedKeyPrefix") };
        for (point, cut) in [("acme_17_x", "acme"), ("acm", "acm")] {
            let mut point = point.into();
            config.cut_by_policy(&mut point);
            assert_eq!(point, cut.as_bytes());
        }
    }
}
