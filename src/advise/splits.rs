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
        self.splits_at(&self.places(regions), self.0.len() / regions / SLACK)
    }

    /// Roughly equal parts that begin where a leading field changes. A split within one of its
    /// values would be outgrown, if time comes next.
    pub fn by_prefix(&self, regions: usize) -> Vec<Vec<u8>> {
        self.splits_at(&self.places(regions), self.0.len() / regions / 2)
    }

    fn places(&self, regions: usize) -> Vec<usize> {
        (1..regions).map(|part| part * self.0.len() / regions).collect()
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
            let distance =
                |prefix: &&[u8]| keys.partition_point(|key| &key[..] < *prefix).abs_diff(place);
            let nearest = |length| {
                let own = &keys[place][..length];
                let next =
                    keys.get(place + keys[place..].partition_point(|it| it.starts_with(own)));
                [Some(own), next.and_then(|it| it.get(..length))]
                    .into_iter()
                    .flatten()
                    .min_by_key(distance)
            };
            let mut prefixes = (1..keys[place].len()).filter_map(nearest);
            prefixes.find(|prefix| distance(prefix) <= slack).unwrap_or(&keys[place]).to_vec()
        };
        let mut splits: Vec<_> = places.iter().copied().map(shortest).collect();
        splits.retain(|split| *split > keys[0]);
        splits.sort_unstable();
        splits.dedup();
        splits
    }
}
