//! Reads the values of HBase's settings.

use std::str::FromStr;

use crate::base::Fault;
use crate::base::units::{DAY, MILLISECOND, Micros, parse_duration, parse_size};

fn number<T: FromStr>(text: &str, fits: impl Fn(&T) -> bool, wanted: &str) -> Result<T, Fault> {
    let value = text.trim().parse().ok().filter(fits);
    value.ok_or_else(|| Fault::new(format!("`{text}` does not suit this setting"), wanted))
}

pub(super) fn count<const LEAST: usize>(text: &str) -> Result<usize, Fault> {
    let fits = |count: &usize| (LEAST..=i32::MAX as usize).contains(count);
    number(text, fits, &format!("give a whole number, {LEAST} or more"))
}

pub(super) fn share(text: &str) -> Result<f64, Fault> {
    number(text, |share| (0.0..=1.0).contains(share), "give a number from 0 to 1")
}

pub(super) fn positive_share(text: &str) -> Result<f64, Fault> {
    number(text, |&share| share > 0.0 && share <= 1.0, "give a number above 0, and at most 1")
}

/// Java reads `0.05f` too, and site files often have it.
pub(super) fn float(text: &str) -> Result<f32, Fault> {
    number(
        text.trim().trim_end_matches(['F', 'f']),
        |it: &f32| it.is_finite(),
        "write it as 5 or 0.025",
    )
}

pub(super) fn ratio(text: &str) -> Result<f32, Fault> {
    float(text)
        .and_then(|ratio| number(&ratio.to_string(), |&it| it > 0.0, "give a number above 0"))
}

pub(super) fn flag(text: &str) -> Result<bool, Fault> {
    number(&text.to_lowercase(), |_| true, "give true or false")
}

pub(super) fn bytes(text: &str) -> Result<Vec<u8>, Fault> {
    Ok(text.into())
}

pub(super) fn size(text: &str) -> Result<u64, Fault> {
    match parse_size(text)? {
        0 => Err(Fault::new("this size cannot be 0", "give a size such as \"128MB\"")),
        size => Ok(size),
    }
}

/// Milliseconds, as HBase has it, or a duration with its unit.
pub(super) fn millis(text: &str) -> Result<Micros, Fault> {
    // HBase's users switch a timer off with Long.MAX_VALUE; sums of times must not overflow.
    const NEVER: Micros = 100_000 * DAY;
    let time = match text.trim().parse::<i64>() {
        Ok(millis) => millis.saturating_mul(MILLISECOND),
        Err(_) => parse_duration(text)?,
    };
    Ok(time.clamp(0, NEVER))
}

pub(super) fn period(text: &str) -> Result<Micros, Fault> {
    match millis(text)? {
        ..MILLISECOND => Err(Fault::new("this period is too short", "give 1 millisecond or more")),
        period => Ok(period),
    }
}
