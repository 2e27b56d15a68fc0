//! `expect` lines: a figure, an operator and a value, checked before the run and judged after it.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::ops::Range;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::figures::figures;
use super::findings::FINDING_CODES;
use super::{DesignResult, Expectation};
use crate::base::units::{parse_duration, parse_size, seconds};
use crate::base::{Diagnostic, Fault, Place};
use crate::sim::{Design, Plan};

/// Each operator, with the orders of figure and value under which it holds.
const OPERATORS: [(&str, &[Ordering]); 6] = [
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("<", &[Less]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    (">=", &[Greater, Equal]),
];
const QUOTES: [char; 2] = ['\'', '"'];

pub(super) struct Check<'a> {
    line: &'a str,
    figure: String,
    orders: &'static [Ordering],
    value: Value,
}

/// A figure's name, and the words that it can be; none for a number.
type Known = (String, Vec<String>);

pub(super) fn checks<'a>(plan: &Plan, design: &'a Design) -> Result<Vec<Check<'a>>, Diagnostic> {
    let known = if design.expect.is_empty() { Vec::new() } else { known_figures(plan) };
    let check = |(line, place): &'a (String, Place)| {
        Check::parse(line, &known).map_err(|fault| narrowed(place, line, &fault).blame(fault))
    };
    design.expect.iter().map(check).collect()
}

/// The place of the fault within the line, unless TOML's escapes hide where the line's text is.
fn narrowed(place: &Place, line: &str, fault: &Fault) -> Place {
    let start = place.text[place.span.start..].find(line).map(|at| place.span.start + at);
    let span = start.zip(fault.span.as_ref()).map(|(at, span)| at + span.start..at + span.end);
    Place { span: span.unwrap_or(place.span.clone()), ..place.clone() }
}

impl<'a> Check<'a> {
    fn parse(line: &'a str, known: &[Known]) -> Result<Self, Fault> {
        let is_sign = |c: char| "<>=!".contains(c);
        // A read's name may hold such signs too, so the operator is the last of them.
        let Some(end) = line.rfind(is_sign).map(|last| last + 1) else {
            let hint = "write a figure, an operator and a value, as in \"effective_servers >= 7\" \
                        or \"problems == 0\"";
            return Err(Fault::new("this `expect` line compares nothing", hint));
        };
        let start = line[..end].trim_end_matches(is_sign).len();
        let (name, name_span) = trimmed(line, 0..start);
        let (figure, words) = find_figure(name, known).map_err(|fault| fault.at(name_span))?;
        let (sign, usable) = (&line[start..end], if words.is_empty() { 6 } else { 2 });
        let Some(&(_, orders)) = OPERATORS[..usable].iter().find(|it| it.0 == sign) else {
            let signs: Vec<&str> = OPERATORS[..usable].iter().map(|it| it.0).collect();
            let hint = format!("use one of: {}", signs.join(" "));
            return Err(
                Fault::new(format!("`{sign}` cannot compare `{figure}`"), hint).at(start..end)
            );
        };
        let (text, span) = trimmed(line, end..line.len());
        let value = value(figure, words, text.trim_matches(QUOTES)).map_err(|it| it.at(span))?;
        Ok(Self { line, figure: figure.clone(), orders, value })
    }

    /// For each seed's result in turn, from `first_seed`. The line must hold for all of them.
    pub fn judge(&self, seeds: &[&DesignResult], first_seed: u64) -> Expectation {
        let actuals: Vec<Value> = seeds.iter().map(|it| measured(it, &self.figure)).collect();
        let failure = actuals.iter().position(|actual| !self.holds(actual));
        let at = failure.unwrap_or(0);
        let mut actual = match &actuals[at] {
            Value::Null => format!("null: {}", why_null(&self.figure)),
            Value::String(word) => word.clone(),
            number => number.to_string(),
        };
        if failure.is_some() && seeds.len() > 1 {
            actual += &format!(" with seed {}", first_seed.wrapping_add(at as u64));
        }
        Expectation { expect: self.line.to_owned(), actual, holds: failure.is_none() }
    }

    fn holds(&self, actual: &Value) -> bool {
        let order = match (actual, &self.value) {
            (Value::Null, _) => None,
            (Value::String(actual), Value::String(word)) => Some(actual.cmp(word)),
            (Value::Bool(actual), Value::String(word)) => Some(actual.to_string().cmp(word)),
            (actual, value) => actual.as_f64().partial_cmp(&value.as_f64()),
        };
        order.is_some_and(|order| self.orders.contains(&order))
    }
}

fn trimmed(line: &str, span: Range<usize>) -> (&str, Range<usize>) {
    let start = span.end - line[span.clone()].trim_start().len();
    let text = line[span].trim();
    (text, start..start + text.len())
}

fn find_figure<'a>(name: &str, known: &'a [Known]) -> Result<&'a Known, Fault> {
    let bare = name.replace(QUOTES, "");
    known.iter().find(|it| it.0.replace(QUOTES, "") == bare).ok_or_else(|| {
        if name.contains(['<', '>', '=']) {
            return Fault::new(
                "an `expect` line makes one comparison",
                "give each a line of its own",
            );
        }
        // Only the figures of the same family are worth listing.
        let family = |name: &str| name.split_once('.').map(|(family, _)| family.to_owned());
        let names = known.iter().map(|it| it.0.as_str());
        let fault = Fault::unknown("figure", name, names.clone());
        let near: Vec<&str> = names.filter(|it| family(it) == family(name)).collect();
        if fault.hint.starts_with("did you") || near.is_empty() {
            fault
        } else {
            Fault::unknown("figure", name, near)
        }
    })
}

fn value(figure: &str, words: &[String], text: &str) -> Result<Value, Fault> {
    if !words.is_empty() {
        let word = words.iter().find(|word| word.eq_ignore_ascii_case(text));
        let unknown = || Fault::unknown(figure, text, words.iter().map(String::as_str));
        return word.map(|word| word.as_str().into()).ok_or_else(unknown);
    }
    let number =
        |text: &str| text.trim().replace('_', "").parse().ok().filter(|it: &f64| it.is_finite());
    let is_share = figure.ends_with("share") || figure.ends_with("spread");
    let number = match (number(text), text.strip_suffix('%').and_then(number)) {
        (Some(number), _) if figure.ends_with("share") && number > 1.0 => {
            let hint = format!("write {}, or {number}%", number / 100.0);
            return Err(Fault::new(format!("`{figure}` is never above 1"), hint));
        }
        (Some(number), _) => number,
        (_, Some(percent)) if is_share => percent / 100.0,
        _ if figure.ends_with("bytes") => parse_size(text)? as f64,
        _ if figure.starts_with("latency_ms") => parse_duration(text)? as f64 / 1e3,
        _ if figure == "elapsed_s" => seconds(parse_duration(text)?),
        _ => {
            let message = format!("`{figure}` is compared with a number, and `{text}` is none");
            return Err(Fault::new(message, "write it as 7, 0.25 or 1_000_000"));
        }
    };
    Ok(number.into())
}

fn measured(result: &DesignResult, figure: &str) -> Value {
    let findings = result.findings.iter();
    match (figure, figure.strip_prefix("findings.")) {
        ("problems", _) => findings.filter(|it| it.is_problem()).count().into(),
        ("findings", _) => findings.count().into(),
        (_, Some(code)) => findings.filter(|it| it.code == code).count().into(),
        _ => {
            figures(result).into_iter().find(|it| it.0 == figure).map(|it| it.1).unwrap_or_default()
        }
    }
}

fn why_null(figure: &str) -> &'static str {
    match figure {
        "verdict" | "spread" => "a verdict needs 2 servers and 100 writes",
        _ if figure.starts_with("reads.") => "too few servers, rows or requests to judge this read",
        _ => "it is modelled only when [cluster] has a `capacity` and writes get done",
    }
}

/// The results' own schema lists the figures, so that each new one can be expected at once.
fn known_figures(plan: &Plan) -> Vec<Known> {
    let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<DesignResult>().to_value();
    let mut known = Vec::new();
    add_figures("", &schema, &mut known);
    for read in &plan.workload.reads {
        let prefix = format!("reads.{}.", read.name);
        add_figures(&prefix, &schema["properties"]["reads"]["items"], &mut known);
    }
    let counts = ["regions", "servers", "problems", "findings"].map(String::from).into_iter();
    let counts = counts.chain(FINDING_CODES.map(|code| format!("findings.{code}")));
    known.extend(counts.map(|name| (name, Vec::new())));
    known
}

fn add_figures(prefix: &str, object: &Value, known: &mut Vec<Known>) {
    for (name, schema) in object["properties"].as_object().into_iter().flatten() {
        let path = format!("{prefix}{name}");
        let is = |kind: &str| schema["type"] == kind || schema["type"][0] == kind;
        let words = if is("boolean") { vec!["true".into(), "false".into()] } else { words(schema) };
        if is("object") && name != "seeds" {
            add_figures(&format!("{path}."), schema, known);
        } else if is("number") || is("integer") || !words.is_empty() {
            known.push((path, words));
        }
    }
}

/// The names of an enum's variants.
fn words(schema: &Value) -> Vec<String> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let own = list("enum").chain([&schema["const"]]).filter_map(Value::as_str).map(String::from);
    own.chain(list("oneOf").chain(list("anyOf")).flat_map(words)).collect()
}
