//! The colour scale of the page and the slides. Its lightness only rises, so it reads without hue.

const LEVELS: usize = 64;
/// For keys that no write has reached yet.
pub const UNWRITTEN: &str = "#08080f";

/// The first level is for nothing, and stands apart from the least that is something.
pub fn ramp() -> Vec<String> {
    let place = |level| 0.16 + 0.84 * level as f64 / (LEVELS - 1) as f64;
    let warm = (1..LEVELS).map(|it| format!("#{:x}", colorous::INFERNO.eval_continuous(place(it))));
    ["#1a1b2c".into()].into_iter().chain(warm).collect()
}

/// By the cube root, so that a band with a hundredth of the peak still shows.
pub fn level(value: f64, peak: f64) -> usize {
    if value > 0.0 { (libm::cbrt(value / peak) * (LEVELS - 1) as f64).ceil() as usize } else { 0 }
}

/// The value that is drawn at `share` of the way along the scale.
pub fn value_at(share: f64, peak: f64) -> f64 {
    peak * share.powi(3)
}

pub fn peak<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().copied().fold(0.0, f64::max)
}
