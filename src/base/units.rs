//! Sizes and durations, read and printed as HBase's users write them.

use bytesize::ByteSize;
use jiff::{Span, SpanRelativeTo};

use super::Fault;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

/// Simulated time in microseconds: an instant since the run began, or a duration.
pub type Micros = i64;

pub const MILLISECOND: Micros = 1_000;
pub const SECOND: Micros = 1_000_000;
pub const MINUTE: Micros = 60 * SECOND;
pub const HOUR: Micros = 60 * MINUTE;
pub const DAY: Micros = 24 * HOUR;

pub fn seconds(time: Micros) -> f64 {
    time as f64 / SECOND as f64
}

/// Reads `200B`, `64MiB` or `10GB`. Every unit is binary, as in HBase.
pub fn parse_size(text: &str) -> Result<u64, Fault> {
    let plain = text.trim().to_lowercase().replace('_', "");
    let stem = plain.trim_end_matches('b').trim_end_matches('i');
    let binary = stem.ends_with(['k', 'm', 'g', 't', 'p']);
    let spelt = if binary { format!("{stem}ib") } else { plain.clone() };
    spelt.parse::<ByteSize>().map(|size| size.as_u64()).map_err(|_| {
        Fault::new(format!("`{text}` is not a size"), "write it as \"200B\", \"64MiB\" or \"10GB\"")
    })
}

/// Reads `250ms`, `1h30m` or `7d`.
pub fn parse_duration(text: &str) -> Result<Micros, Fault> {
    let duration = text
        .trim()
        .to_lowercase()
        .parse::<Span>()
        .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    duration.ok().and_then(|d| Micros::try_from(d.as_micros()).ok()).filter(|&d| d >= 0).ok_or_else(
        || {
            Fault::new(
                format!("`{text}` is not a duration"),
                "write it as \"250ms\", \"90s\", \"1h30m\" or \"7d\"; a year is \"365d\"",
            )
        },
    )
}

/// `1.5 GiB`.
pub fn format_size(bytes: u64) -> String {
    ByteSize(bytes).display().iec().to_string()
}

/// The two largest units of a duration: `250ms`, `42s`, `1h 30m`, `7d`.
pub fn format_duration(time: Micros) -> String {
    const UNITS: [(Micros, &str); 5] =
        [(DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (SECOND, "s"), (MILLISECOND, "ms")];
    let Some(first) = UNITS[..4].iter().position(|&(unit, _)| time >= unit) else {
        return if time == 0 { "0s".into() } else { format!("{}ms", time / MILLISECOND) };
    };
    let ((unit, name), (small, small_name)) = (UNITS[first], UNITS[first + 1]);
    match time % unit / small {
        0 => format!("{}{name}", time / unit),
        rest if unit == SECOND => format!("{}s", (time / unit * 10 + rest / 100) as f64 / 10.0),
        rest => format!("{}{name} {rest}{small_name}", time / unit),
    }
}

/// Rounded to so many digits.
pub fn significant(value: f64, digits: i32) -> f64 {
    if value <= 0.0 {
        return 0.0;
    }
    let shift = libm::log10(value).floor() as i32 + 1 - digits;
    let unit = libm::exp10(shift.abs().into());
    if shift < 0 { (value * unit).round() / unit } else { (value / unit).round() * unit }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_binary() {
        for text in ["10GB", "10GiB", "10g", "10 gb", "10240M"] {
            assert_eq!(parse_size(text), Ok(10 * GIB), "{text}");
        }
        assert_eq!(parse_size("200B"), Ok(200));
        assert_eq!(parse_size("1.5KB"), Ok(1536));
        assert!(parse_size("ten").is_err());
    }

    #[test]
    fn durations_read_and_print() {
        assert_eq!(parse_duration("1h30m"), Ok(90 * MINUTE));
        assert_eq!(parse_duration("7 Days"), Ok(7 * DAY));
        assert!(parse_duration("-1s").is_err());
        assert_eq!(format_duration(90 * MINUTE), "1h 30m");
        assert_eq!(format_duration(1_500 * MILLISECOND), "1.5s");
    }
}
