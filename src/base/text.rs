//! Words and numbers as the reports spell them.

/// Spells out control and direction characters, so that a user's text cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => shown.extend(c.escape_unicode()),
            c if c.is_control() => shown.push_str(&format!("\\x{:02X}", c as u32)),
            c => shown.push(c),
        }
    }
    shown
}

/// An expression in backticks, which a column's name may already have.
pub fn code(expression: &str) -> String {
    format!("`{}`", expression.trim_matches('`'))
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 region`, `2,000 regions`.
pub fn counted(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(number))
}

/// A share of 1 as `44%`, with a decimal where it is small.
pub fn percent(share: f64) -> String {
    let decimals = usize::from(share > 0.0 && share < 0.0995);
    format!("{:.decimals$}%", share * 100.0)
}
