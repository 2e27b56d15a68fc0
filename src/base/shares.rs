//! Whole numbers that keep their sum.

/// Shares `total` out by `weights`. Weights that are whole and sum to it come back unchanged.
pub fn apportion(total: u64, weights: &[f64]) -> Vec<u64> {
    let all: f64 = weights.iter().sum();
    let (mut weight_so_far, mut given) = (0.0, 0);
    let shares = weights.iter().map(|weight| {
        weight_so_far += weight;
        let share = (weight_so_far / all * total as f64).round() as u64 - given;
        given += share;
        share
    });
    shares.collect()
}
