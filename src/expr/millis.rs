//! Dates as people write them, read as epoch milliseconds.

use std::sync::LazyLock;

use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use super::date::{MONTHS, Pattern, Token, WEEKDAYS};
use super::format::{quoted, read_number};
use crate::base::Fault;

/// Reads a time by a Java `pattern`; or with none, as ISO 8601, as any everyday spelling that has
/// one meaning, or as epoch milliseconds. A time with no offset is UTC.
pub fn parse_millis(text: &str, pattern: Option<&str>) -> Result<i64, Fault> {
    read_millis(text.as_bytes(), pattern.map(Pattern::parse).transpose()?.as_ref())
}

pub(super) fn read_millis(text: &[u8], pattern: Option<&Pattern>) -> Result<i64, Fault> {
    let text = text.trim_ascii();
    let Some(pattern) = pattern else { return read_everyday(text) };
    Reading::of(text).then(pattern).and_then(Reading::finish).ok_or_else(|| {
        let message = format!("{} is not a date of the form `{}`", quoted(text), pattern.text);
        Fault::new(message, "the pattern's letters are Java's: yyyy MM dd HH mm ss SSS")
    })
}

fn patterns(texts: &[&str]) -> Vec<Pattern> {
    texts.iter().map(|text| Pattern::parse(text).expect("a built-in pattern")).collect()
}

static DATES: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    patterns(&[
        "yyyy-M-d",
        "yyyy/M/d",
        "yyyy.M.d",
        "yyyyMMdd",
        "d.M.yyyy",
        "d MMM yyyy",
        "d-MMM-yyyy",
        "d/MMM/yyyy",
        "MMM d, yyyy",
        "MMM d yyyy",
        "E, d MMM yyyy",
        "E, MMM d, yyyy",
        "yyyy年M月d日",
    ])
});
static EITHER_WAY: LazyLock<Vec<Pattern>> =
    LazyLock::new(|| patterns(&["d/M/yyyy", "M/d/yyyy", "d-M-yyyy", "M-d-yyyy"]));
static TIMES: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    patterns(&[
        "H:m:s",
        "H:m:s.S",
        "H:m",
        "H:m:s,S",
        "h:m:s a",
        "h:m:s.S a",
        "h:m a",
        "h a",
        "HHmmss",
        "HHmmss.S",
        "HHmm",
        "HH",
    ])
});

fn read_everyday(text: &[u8]) -> Result<i64, Fault> {
    const HINT: &str =
        "give a pattern, as in millis(day, 'dd/MM/yyyy') or millis(day, 'MM/dd/yyyy')";
    let by = |date: &Pattern| Reading::of(text).then(date)?.finish_with_time();
    if text.iter().skip(1).all(|byte| matches!(byte, b'0'..=b'9' | b'.'))
        && let Ok(number) = read_number(text)
    {
        return read_digits(number);
    }
    if let Some(ms) = DATES.iter().find_map(by) {
        return Ok(ms);
    }
    let mut meanings = EITHER_WAY.iter().filter_map(by);
    match (meanings.next(), meanings.next()) {
        (Some(one), Some(other)) if one != other => {
            Err(Fault::new(format!("{} may have the day or the month first", quoted(text)), HINT))
        }
        (Some(ms), _) => Ok(ms),
        (None, _) => {
            let hint = format!("write it as 2024-01-31 08:00:00, or {HINT}");
            Err(Fault::new(format!("{} is not a date", quoted(text)), hint))
        }
    }
}

/// A bare number is epoch milliseconds, unless it is far likelier to be something else.
fn read_digits(number: i64) -> Result<i64, Fault> {
    static COMPACT: LazyLock<Vec<Pattern>> =
        LazyLock::new(|| patterns(&["yyyyMMdd", "yyyyMMddHHmm", "yyyyMMddHHmmss"]));
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    let by = |pattern| Reading::of(digits.as_bytes()).then(pattern)?.finish();
    let date = ("19".."22").contains(&digits).then(|| COMPACT.iter().find_map(by)).flatten();
    match (digits.len(), date) {
        (8 | 14, Some(ms)) => Ok(ms),
        (9 | 10, _) | (12, Some(_)) if number > 0 => Err(Fault::new(
            format!("`{number}` may be seconds, milliseconds or a date"),
            "write num(t) * 1000 for seconds, num(t) for milliseconds, or millis(t, 'yyyyMMddHH')",
        )),
        _ => Ok(number),
    }
}

/// What has been read of a date so far, and the text that is left.
#[derive(Clone, Copy, Default)]
struct Reading<'a> {
    rest: &'a [u8],
    year: i16,
    month: i8,
    day: i8,
    day_of_year: Option<i16>,
    hour: i8,
    afternoon: Option<bool>,
    minute: i8,
    second: i8,
    millisecond: i64,
    offset_minutes: i64,
}

impl<'a> Reading<'a> {
    fn of(text: &'a [u8]) -> Self {
        Self { rest: text, year: 1970, month: 1, day: 1, ..Self::default() }
    }

    fn then(mut self, pattern: &Pattern) -> Option<Self> {
        let is_number = |token: &Token| match *token {
            Token::Letter(b'M', count) => count < 3,
            Token::Letter(letter, _) => !b"EaXZ".contains(&letter),
            Token::Literal(_) => false,
        };
        let mut follows_number = false;
        for (position, token) in pattern.tokens.iter().enumerate() {
            match *token {
                Token::Literal(b' ') => self.rest = self.rest.trim_ascii_start(),
                Token::Literal(byte) => self.rest = self.rest.strip_prefix(&[byte])?,
                Token::Letter(letter, count) if is_number(token) => {
                    let abuts =
                        follows_number || pattern.tokens.get(position + 1).is_some_and(is_number);
                    self.number(letter, count, abuts && count > 1)?;
                }
                Token::Letter(b'M', _) => self.month = self.name(&MONTHS)? as i8 + 1,
                Token::Letter(b'E', _) => _ = self.name(&WEEKDAYS)?,
                Token::Letter(b'a', _) => self.afternoon = Some(self.name(&["AM", "PM"])? == 1),
                Token::Letter(..) => self.offset()?,
            }
            follows_number = is_number(token);
        }
        Some(self)
    }

    /// A number that abuts another has exactly `count` digits.
    fn number(&mut self, letter: u8, count: usize, exact: bool) -> Option<()> {
        let (least, most) = match letter {
            _ if exact => (count, count),
            b'y' if count == 2 => (2, 2),
            b'y' => (4, 4),
            b'D' => (1, 3),
            b'S' => (1, 9),
            _ => (1, 2),
        };
        let (number, digits) = self.digits(least, most)?;
        match letter {
            b'y' if count == 2 => self.year = 2000 + number as i16,
            b'y' => self.year = number.try_into().ok()?,
            b'M' => self.month = number.try_into().ok()?,
            b'd' => self.day = number.try_into().ok()?,
            b'D' => self.day_of_year = Some(number.try_into().ok()?),
            b'H' | b'h' => self.hour = number.try_into().ok()?,
            b'm' => self.minute = number.try_into().ok()?,
            b's' => self.second = number.try_into().ok()?,
            b'S' => self.millisecond = number * 1000 / 10i64.pow(digits as u32),
            _ => return None,
        }
        Some(())
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<(i64, usize)> {
        let count = self.rest.iter().take(most.min(9)).take_while(|b| b.is_ascii_digit()).count();
        let digits = self.rest.split_off(..count).filter(|_| count >= least)?;
        Some((digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0')), count))
    }

    fn word(&mut self, word: &str) -> bool {
        let next = self.rest.get(..word.len());
        next.is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()))
            && self.rest.split_off(..word.len()).is_some()
    }

    /// One of `names`, whole or as its first three letters.
    fn name(&mut self, names: &[&str]) -> Option<usize> {
        names.iter().position(|name| self.word(name) || self.word(name.get(..3).unwrap_or(name)))
    }

    fn offset(&mut self) -> Option<()> {
        let named = self.name(&["Z", "UTC", "GMT"]);
        let Some(sign) = self.name(&["-", "+"]) else { return named.map(drop) };
        let (hours, _) = self.digits(1, 2)?;
        let has_minutes = self.word(":") || self.rest.first().is_some_and(u8::is_ascii_digit);
        let minutes = if has_minutes { self.digits(2, 2)?.0 } else { 0 };
        self.offset_minutes = (hours * 60 + minutes) * [-1, 1][sign];
        (hours <= 18 && minutes < 60).then_some(())
    }

    /// After a date: nothing, or a time of day and perhaps an offset.
    fn finish_with_time(mut self) -> Option<i64> {
        if self.rest.is_empty() {
            return self.finish();
        }
        self.name(&["T", " ", ",", ":", "_"])?;
        self.rest = self.rest.trim_ascii_start();
        TIMES.iter().find_map(|time| {
            let mut reading = self.then(time)?;
            reading.rest = reading.rest.trim_ascii_start();
            if !reading.rest.is_empty() {
                reading.offset()?;
            }
            reading.finish()
        })
    }

    fn finish(self) -> Option<i64> {
        let hour = match self.afternoon {
            _ if !self.rest.is_empty() => return None,
            Some(afternoon) if self.hour <= 12 => self.hour % 12 + 12 * i8::from(afternoon),
            Some(false) => return None,
            _ => self.hour,
        };
        let mut date = Date::new(self.year, self.month, self.day).ok()?;
        if let Some(day) = self.day_of_year {
            date = date.with().day_of_year(day).build().ok()?;
        }
        let time = date.to_datetime(Time::new(hour, self.minute, self.second, 0).ok()?);
        let ms = Offset::UTC.to_timestamp(time).ok()?.as_millisecond();
        Some(ms + self.millisecond - self.offset_minutes * 60_000)
    }
}
