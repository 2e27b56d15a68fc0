//! Split keys for a candidate.

use std::ops::Range;

use crate::base::Diagnostic;
use crate::base::random::spread;

use crate::workload::{KeyMaker, KeySpec, Workload};

/// A split key may move by this part of a region, if that makes it shorter.
const SLACK: usize = 32;

/// The digits of a salt with so many buckets.
pub fn salt_width(buckets: usize) -> usize {
    (buckets - 1).to_string().len()
}

pub fn by_bucket(buckets: usize) -> Vec<Vec<u8>> {
    let width = salt_width(buckets);
    (1..buckets).map(|bucket| format!("{bucket:0width$}").into_bytes()).collect()
}

/// The sorted keys of writes from all over a part of the run.
pub struct Sample(Vec<Vec<u8>>);

impl Sample {
    pub fn of(
        workload: &Workload,
        key: &KeySpec,
        part: Range<u64>,
        count: u64,
    ) -> Result<Self, Diagnostic> {
        let writes = spread(workload.fields.seed(), part, count);
        let mut keys: Vec<_> =
            KeyMaker::new(workload).rowkeys_at(key, writes)?.iter().map(Vec::from).collect();
        keys.sort_unstable();
        Ok(Self(keys))
    }

    /// Equal parts.
    pub fn quantiles(&self, regions: usize) -> Vec<Vec<u8>> {
        let places: Vec<_> = (1..regions).map(|part| part * self.0.len() / regions).collect();
        self.splits_at(&places, self.0.len() / regions / SLACK)
    }

    /// Parts of which the largest is as small as it can be, though a busy row cannot be divided.
    pub fn level(&self, regions: usize) -> Vec<Vec<u8>> {
        let keys = &self.0;
        let places = |most: usize| {
            let next = |&place: &usize| {
                let limit = keys.get(place + most)?;
                let (first, after) = (
                    keys.partition_point(|key| key < limit),
                    keys.partition_point(|key| key <= limit),
                );
                Some(if first > place { first } else { after }).filter(|&next| next < keys.len())
            };
            std::iter::successors(Some(0), next).skip(1).take(regions).collect::<Vec<_>>()
        };
        let sizes: Vec<usize> = (1..=keys.len()).collect();
        let most = sizes[sizes.partition_point(|&most| places(most).len() >= regions)];
        self.splits_at(&places(most), most / SLACK / 4)
    }

    /// The keys at these places, each cut as short as it can be within `slack` places.
    fn splits_at(&self, places: &[usize], slack: usize) -> Vec<Vec<u8>> {
        let keys = &self.0;
        let shortest = |place: usize| {
            let near = [place, (place + slack).min(keys.len() - 1)];
            let prefixes =
                (1..keys[place].len()).flat_map(|length| near.map(|at| keys[at].get(..length)));
            let is_near = |prefix: &&[u8]| {
                keys.partition_point(|key| &key[..] < *prefix).abs_diff(place) <= slack
            };
            prefixes.flatten().find(is_near).unwrap_or(&keys[place]).to_vec()
        };
        let mut splits: Vec<_> = places.iter().copied().map(shortest).collect();
        splits.retain(|split| *split > keys[0]);
        splits.sort_unstable();
        splits.dedup();
        splits
    }
}
