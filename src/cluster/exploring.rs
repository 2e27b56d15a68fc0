//! Which files a minor compaction takes (ExploringCompactionPolicy).

use std::ops::Range;

use super::Config;

/// The best run of files, given oldest first. A store that `is_stuck` takes one at any price.
pub(super) fn select<F>(
    files: &[F],
    length: impl Fn(&F) -> u64,
    is_stuck: bool,
    config: &Config,
) -> Option<Range<usize>> {
    let (least, most) = (config.compaction_min.max(2), config.compaction_max);
    let mut best: Option<(Range<usize>, u64)> = None;
    let mut smallest: Option<(Range<usize>, u64)> = None;
    for start in 0..files.len() {
        let (mut total, mut largest) = (0, 0);
        for (count, file) in (1..).zip(files[start..].iter().take(most)) {
            total += length(file);
            largest = largest.max(length(file));
            if count < least {
                continue;
            }
            if is_stuck && smallest.as_ref().is_none_or(|it| total < it.1) {
                smallest = Some((start..start + count, total));
            }
            let is_in_ratio =
                largest as f64 <= (total - largest) as f64 * f64::from(config.compaction_ratio);
            let is_valid = total <= config.compaction_max_size
                && (total < config.compaction_min_size || is_in_ratio);
            let is_better = |(run, bytes): &(Range<usize>, u64)| match is_stuck {
                true => count as f64 / total as f64 > 1.05 * run.len() as f64 / *bytes as f64,
                false => count > run.len() || (count == run.len() && total < *bytes),
            };
            if is_valid && best.as_ref().is_none_or(is_better) {
                best = Some((start..start + count, total));
            }
        }
    }
    best.or(smallest).map(|(run, _)| run)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::units::MIB;

    fn chosen(megabytes: &[u64], is_stuck: bool) -> Option<Range<usize>> {
        select(megabytes, |size| size * MIB, is_stuck, &Config::default())
    }

    #[test]
    fn leaves_out_a_file_that_outweighs_the_rest() {
        assert_eq!(chosen(&[1000, 100, 100, 100], false), Some(1..4));
        assert_eq!(chosen(&[300, 100, 100, 100], false), Some(0..4));
        assert_eq!(chosen(&[300, 100, 100], false), None);
    }

    #[test]
    fn small_files_need_no_ratio() {
        assert_eq!(chosen(&[100, 1, 1], false), Some(0..3));
    }

    #[test]
    fn takes_ten_at_most_and_then_the_fewest_bytes() {
        assert_eq!(chosen(&[90, 80, 80, 80, 80, 80, 80, 80, 80, 80, 80], false), Some(1..11));
    }

    #[test]
    fn a_stuck_store_takes_its_smallest_run() {
        assert_eq!(chosen(&[9000, 2700, 900, 200], true), Some(1..4));
    }
}
