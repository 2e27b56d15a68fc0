//! A source's arguments, which are all constants.

use std::ops::RangeInclusive;

use super::{Checker, wrong_count};
use crate::base::Fault;
use crate::expr::function::name_of;
use crate::expr::parse::{Form, Syntax};
use crate::expr::{Choice, Distribution, MAX_VALUE_BYTES, Source, Type, Value, Zipf};

impl Checker<'_> {
    pub(super) fn source(&mut self, usage: &str, arguments: &[Syntax]) -> Result<Source, Fault> {
        let mut any = |syntax| self.integer(syntax, i64::MIN..=i64::MAX);
        Ok(match (name_of(usage), arguments) {
            ("seq", []) => Source::Seq { start: 0, step: 1 },
            ("seq", [start]) => Source::Seq { start: any(start)?, step: 1 },
            ("seq", [start, step]) => Source::Seq { start: any(start)?, step: any(step)? },
            ("now_ms", []) => Source::NowMs,
            ("now_s", []) => Source::NowS,
            ("snowflake", [workers]) => Source::Snowflake { workers: self.count(workers, 1024)? },
            _ => {
                let distribution = self.distribution(usage, arguments)?;
                self.random_sources += 1;
                let stream = format!("{} {}", self.stream, self.random_sources).into();
                Source::Random { stream, distribution }
            }
        })
    }

    fn distribution(&mut self, usage: &str, arguments: &[Syntax]) -> Result<Distribution, Fault> {
        const LONGEST: i64 = MAX_VALUE_BYTES as i64;
        Ok(match (name_of(usage), arguments) {
            ("uniform", [items]) => Distribution::Uniform(self.count(items, i64::MAX)?),
            ("zipf", [items]) => {
                Distribution::Zipf(Zipf::new(self.count(items, i64::MAX)?, Zipf::DEFAULT_THETA))
            }
            ("zipf", [items, theta]) => Distribution::Zipf(Zipf::new(
                self.count(items, i64::MAX)?,
                self.decimal(theta, "theta", 0.0..=Zipf::MAX_THETA)?,
            )),
            ("hotspot", [items, hot, share]) => {
                let items = self.count(items, i64::MAX)?;
                let hot = self.count(hot, items as i64)?;
                let share = self.decimal(share, "share", 0.0..=1.0)?;
                Distribution::Hotspot { items, hot, share: if hot == items { 1.0 } else { share } }
            }
            ("pick", [_, ..]) => self.choice(arguments.iter().map(|value| (value, None)))?,
            ("weighted", [_, ..]) if arguments.len().is_multiple_of(2) => {
                self.choice(arguments.chunks(2).map(|pair| (&pair[0], Some(&pair[1]))))?
            }
            ("digits", [length]) => Distribution::Digits(self.count(length, LONGEST)? as usize),
            ("alnum", [length]) => Distribution::Alnum(self.count(length, LONGEST)? as usize),
            ("uuid", []) => Distribution::Uuid,
            ("uuid7", []) => Distribution::Uuid7,
            _ => return Err(wrong_count(usage, arguments.len())),
        })
    }

    fn choice<'s>(
        &mut self,
        options: impl Iterator<Item = (&'s Syntax, Option<&'s Syntax>)>,
    ) -> Result<Distribution, Fault> {
        let mut weighted = Vec::new();
        for (value, weight) in options {
            let value = self.check(value)?;
            let weight =
                weight.map_or(Ok(1.0), |weight| self.decimal(weight, "weight", 0.0..=1e18));
            weighted.push((self.constant(&value)?, weight?));
        }
        if weighted.iter().all(|(_, weight)| *weight == 0.0) {
            return Err(Fault::new("every weight is 0", "give some value a weight above 0"));
        }
        let ty = weighted.iter().map(|(value, _)| value.ty()).max();
        for (value, _) in &mut weighted {
            match (ty, &*value) {
                (Some(Type::Bytes), _) => *value = Value::Bytes(value.bytes().into_owned()),
                (Some(Type::Text), Value::Int(number)) => *value = Value::Text(number.to_string()),
                _ => {}
            }
        }
        Ok(Distribution::Choice(Choice::new(weighted)))
    }

    fn count(&mut self, syntax: &Syntax, most: i64) -> Result<u64, Fault> {
        self.integer(syntax, 1..=most).map(i64::unsigned_abs)
    }

    fn decimal(
        &mut self,
        syntax: &Syntax,
        what: &str,
        range: RangeInclusive<f64>,
    ) -> Result<f64, Fault> {
        let number = match syntax.form {
            Form::Decimal(number) => number,
            Form::Literal(Value::Int(number)) => number as f64,
            // Worked out in whole numbers, 1 / 3 would be 0.
            _ => f64::NAN,
        };
        if range.contains(&number) {
            return Ok(number);
        }
        let message = format!("`{}` cannot be a {what}", &self.origin[syntax.span.clone()]);
        let hint =
            format!("write a plain number from {} to {}, such as 0.8", range.start(), range.end());
        Err(Fault::new(message, hint).at(syntax.span.clone()))
    }
}
