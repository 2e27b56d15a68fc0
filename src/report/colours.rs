//! The colour scale of the page and the slides. Its lightness only rises, so it reads without hue.

pub const LEVELS: usize = 64;

/// The first level is for nothing at all, and stands well apart from the least that is something.
pub fn ramp() -> Vec<String> {
    let place = |level| 0.1 + 0.9 * level as f64 / (LEVELS - 1) as f64;
    let warm = (1..LEVELS).map(|it| format!("#{:x}", colorous::INFERNO.eval_continuous(place(it))));
    ["#0b0b14".into()].into_iter().chain(warm).collect()
}

/// By the cube root, so that a band with a hundredth of the peak still shows.
pub fn level(value: f64, peak: f64) -> usize {
    if value > 0.0 { (libm::cbrt(value / peak) * (LEVELS - 1) as f64).ceil() as usize } else { 0 }
}

/// The value that is drawn at `share` of the way along the scale.
pub fn value_at(share: f64, peak: f64) -> f64 {
    peak * share.powi(3)
}
