//! Splits regions far above a table's mean size, and merges those below it (SimpleRegionNormalizer).

use super::procedure::Change;
use super::rows::RowStore;
use super::split::Split;
use super::{Cluster, Config, RegionId, SplitCause, TableId};
use crate::base::units::{DAY, Micros};

struct Measured {
    id: RegionId,
    size_mb: u64,
    age: Micros,
}

impl<R: RowStore> Cluster<R> {
    /// Runs the normalizer, and says whether it was free to run.
    pub(super) fn normalize(&mut self) -> bool {
        if !self.normalizer_enabled || self.is_in_transition() {
            return false;
        }
        for table in 0..self.tables.len() {
            if self.tables[table].config.normalization_enabled {
                self.normalize_table(table);
            }
        }
        true
    }

    fn normalize_table(&mut self, id: TableId) {
        let (ids, mut regions) = (self.tables[id].meta.regions().to_vec(), Vec::new());
        self.visit(&ids, |cluster, id| {
            let region = &cluster.regions[id];
            regions.push(Measured {
                id,
                size_mb: region.size_mb(),
                age: cluster.clock.now - region.created_at,
            });
        });
        let table = &self.tables[id];
        let total_mb: u64 = regions.iter().map(|region| region.size_mb).sum();
        let count = table.descriptor.normalizer_target_region_count.unwrap_or(regions.len() as u64);
        let target = table.descriptor.normalizer_target_region_size_mb;
        let mean_mb = target.map_or(total_mb as f64 / count.max(1) as f64, |size| size as f64);
        let is_large = |region: &&Measured| {
            table.config.normalizer_splits && region.size_mb as f64 > 2.0 * mean_mb
        };
        let large: Vec<RegionId> = regions.iter().filter(is_large).map(|it| it.id).collect();
        let runs = runs_to_merge(&regions, mean_mb as u64, &table.config);
        for region in large {
            if self.can_split(region)
                && let Some(point) = self.split_point(region)
            {
                self.submit_split(region, Split { point, cause: SplitCause::Normalizer });
            }
        }
        for run in runs {
            if run.iter().all(|&region| self.can_merge(region)) {
                self.begin(run, Change::Merge { by_normalizer: true });
            }
        }
    }

    pub(super) fn can_merge(&self, id: RegionId) -> bool {
        self.obstacle(id, self.tables[self.regions[id].table].descriptor.merge_enabled).is_none()
    }
}

fn runs_to_merge(regions: &[Measured], mean_mb: u64, config: &Config) -> Vec<Vec<RegionId>> {
    let least_mb = config.merge_min_region_size_mb as u64;
    if !config.normalizer_merges
        || regions.len() < config.merge_min_region_count
        || mean_mb < least_mb
    {
        return Vec::new();
    }
    let least_age = DAY.saturating_mul(config.merge_min_region_age_days as i64);
    let (mut runs, mut run, mut run_mb) = (Vec::new(), Vec::new(), 0);
    for &Measured { id, size_mb, age } in regions {
        let is_candidate = size_mb >= least_mb && age > least_age;
        let fits = run_mb + size_mb <= mean_mb || size_mb == 0 || (run.len() == 1 && run_mb == 0);
        if !is_candidate || !fits || run.len() == config.merge_max_regions {
            runs.extend((run.len() > 1).then(|| run.clone()));
            run.clear();
            run_mb = 0;
        }
        if is_candidate {
            run.push(id);
            run_mb += size_mb;
        }
    }
    runs.extend((run.len() > 1).then_some(run));
    runs
}
