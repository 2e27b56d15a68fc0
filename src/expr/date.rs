//! Java's date patterns, and times written by them: always UTC, with English names.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::format::write_decimal;
use crate::base::Fault;

/// No letter of a pattern makes more bytes than this.
pub const MAX_GROWTH: usize = 5;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Literal(u8),
    /// A pattern letter, and how many times it is repeated.
    Letter(u8, usize),
}

#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub text: String,
    pub tokens: Vec<Token>,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        if text.starts_with('%') {
            let message = "the pattern is strftime's, not Java's";
            return Err(Fault::new(message, "write yyyy-MM-dd HH:mm:ss for %Y-%m-%d %H:%M:%S"));
        }
        let (mut tokens, mut rest, mut quoting) = (Vec::new(), text.as_bytes(), false);
        while let Some(&byte) = rest.first() {
            let mut taken = 1;
            match byte {
                b'\'' if rest.starts_with(b"''") => {
                    tokens.push(Token::Literal(byte));
                    taken = 2;
                }
                b'\'' => quoting = !quoting,
                _ if quoting || byte == b'T' || !byte.is_ascii_alphabetic() => {
                    tokens.push(Token::Literal(byte));
                }
                _ if b"yYMwdDEaHhmsSXZ".contains(&byte) => {
                    taken = rest.iter().take_while(|&&next| next == byte).count();
                    tokens.push(Token::Letter(byte, taken));
                }
                _ => {
                    let message = format!("unknown pattern letter `{}`", char::from(byte));
                    let hint =
                        "use Java's yyyy MM dd HH mm ss SSS, and put other letters in quotes";
                    return Err(Fault::new(message, hint));
                }
            }
            rest = &rest[taken..];
        }
        if quoting {
            return Err(Fault::new(
                "a quote in the pattern is never closed",
                "write '' for a quote",
            ));
        }
        Self { text: text.to_owned(), tokens }.without_slips()
    }

    pub fn has(&self, letter: u8) -> bool {
        self.tokens.iter().any(|token| matches!(*token, Token::Letter(found, _) if found == letter))
    }

    /// Refuses what Java accepts but nobody means.
    fn without_slips(self) -> Result<Self, Fault> {
        let (message, hint) = if self.has(b'Y') && !self.has(b'w') {
            ("in Java, `Y` is the year of the week", "write yyyy for the year")
        } else if self.has(b'D') && self.has(b'M') {
            ("in Java, `D` is the day of the year", "write dd for the day of the month")
        } else if self.has(b'm')
            && self.has(b'y')
            && !self.has(b'M')
            && (self.has(b'd') || !(self.has(b'H') || self.has(b'h')))
        {
            ("in Java, `m` is the minute", "write MM for the month")
        } else {
            return Ok(self);
        };
        Err(Fault::new(message, hint))
    }

    pub fn writer(self) -> Writer {
        let tick_ms = if self.has(b'S') { 1 } else { 1000 };
        Writer { pattern: self, tick_ms, tick: 0..0, text: Vec::new() }
    }
}

/// Keeps the last text, which consecutive records mostly share.
pub struct Writer {
    pattern: Pattern,
    tick_ms: i64,
    /// The times for which `text` is right.
    tick: std::ops::Range<i64>,
    text: Vec<u8>,
}

impl Writer {
    #[inline]
    pub fn write(&mut self, ms: i64, out: &mut Vec<u8>) -> Result<(), Fault> {
        if !self.tick.contains(&ms) {
            self.move_to(ms)?;
        }
        out.extend_from_slice(&self.text);
        Ok(())
    }

    fn move_to(&mut self, ms: i64) -> Result<(), Fault> {
        let time = Timestamp::from_millisecond(ms).map_err(|_| {
            let hint = "date takes milliseconds since 1970; divide microseconds by 1000";
            Fault::new(format!("{ms} ms is outside the years -9999 to 9999"), hint)
        })?;
        let time = Offset::UTC.to_datetime(time);
        self.text.clear();
        for token in &self.pattern.tokens {
            match *token {
                Token::Literal(byte) => self.text.push(byte),
                Token::Letter(letter, count) => write_letter(&mut self.text, letter, count, time),
            }
        }
        let start = ms - ms.rem_euclid(self.tick_ms);
        self.tick = start..start + self.tick_ms;
        Ok(())
    }
}

fn write_letter(out: &mut Vec<u8>, letter: u8, count: usize, time: DateTime) {
    let name = |name: &'static str| if count < 4 { &name[..3] } else { name };
    let year = |year: i16| if count == 2 { year.rem_euclid(100) } else { year };
    let number: i16 = match letter {
        b'y' => year(time.year()),
        b'Y' => year(time.iso_week_date().year()),
        b'M' if count < 3 => time.month().into(),
        b'w' => time.iso_week_date().week().into(),
        b'd' => time.day().into(),
        b'D' => time.day_of_year(),
        b'H' => time.hour().into(),
        b'h' => ((time.hour() + 11) % 12 + 1).into(),
        b'm' => time.minute().into(),
        b's' => time.second().into(),
        b'S' => {
            let end = out.len() + count;
            write_decimal(out, time.millisecond().into(), 3);
            return out.resize(end, b'0');
        }
        _ => {
            let word = match letter {
                b'M' => name(MONTHS[time.month() as usize - 1]),
                b'E' => name(WEEKDAYS[time.weekday().to_monday_zero_offset() as usize]),
                b'a' => ["AM", "PM"][usize::from(time.hour() >= 12)],
                b'X' => "Z",
                _ => "+0000",
            };
            return out.extend_from_slice(word.as_bytes());
        }
    };
    write_decimal(out, number.into(), count);
}
