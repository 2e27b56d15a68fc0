//! A Java class that builds a template's keys with the JDK alone.

mod expression;

use serde::Serialize;

use self::expression::{Parameters, bytes_literal, literal, quoted};
use super::identity::inputs;
use crate::base::Diagnostic;
use crate::expr::{Fields, Template, Type};
use crate::key::to_string_binary;
use crate::workload::{KeyMaker, KeySpec, Workload};

/// Methods apart by blank lines, of which a class gets those that it calls.
const HELPERS: &str = include_str!("helpers.java");
const CLASSES: &str = "java.io.ByteArrayOutputStream java.math.BigDecimal java.math.BigInteger \
    java.nio.ByteBuffer java.nio.ByteOrder java.nio.charset.StandardCharsets \
    java.security.MessageDigest java.security.NoSuchAlgorithmException java.time.Instant \
    java.time.LocalDate java.time.LocalTime java.time.ZoneOffset java.time.format.DateTimeFormatter \
    java.time.format.DateTimeFormatterBuilder java.time.temporal.ChronoField \
    java.time.temporal.TemporalAccessor java.time.temporal.TemporalQueries java.util.Arrays \
    java.util.Locale java.util.zip.CRC32";

/// One write's inputs, and the key that the simulator made of them.
#[derive(Clone, Debug, Serialize)]
pub struct Sample {
    /// As Java literals, in the order of the method's parameters.
    pub inputs: Vec<String>,
    /// As `Bytes.toStringBinary` prints it.
    pub key: String,
    #[serde(skip)]
    bytes: Vec<u8>,
}

/// Of the first `count` writes.
pub fn samples(workload: &Workload, key: &KeySpec, count: u64) -> Result<Vec<Sample>, Diagnostic> {
    let (mut maker, records) =
        (KeyMaker::new(workload), workload.records(0..count.min(workload.writes)));
    let columns =
        inputs(key.template.expr()).into_iter().map(|input| maker.values(key, input, &records));
    let columns = columns.collect::<Result<Vec<_>, _>>()?;
    let sample = |(at, key): (usize, &[u8])| Sample {
        inputs: columns.iter().map(|column| literal(&column[at])).collect(),
        key: to_string_binary(key),
        bytes: key.into(),
    };
    Ok(maker.rowkeys(key, &records)?.iter().enumerate().map(sample).collect())
}

pub fn class(name: &str, template: &Template, fields: &Fields, samples: &[Sample]) -> String {
    let parameters = Parameters::of(template.expr(), fields);
    let declared = parameters.iter().map(|(input, name)| {
        let ty = match input.ty {
            Type::Int => "long",
            Type::Text => "String",
            Type::Bytes => "byte[]",
        };
        format!("{ty} {name}")
    });
    let parts: Vec<String> =
        template.parts().iter().map(|part| parameters.bytes(&part.to_expr())).collect();
    let key = match &parts[..] {
        [only] => only.clone(),
        _ => format!("join(\n        {})", parts.join(",\n        ")),
    };
    let check = |sample: &Sample| {
        let expected = bytes_literal(&sample.bytes);
        format!("    check(of({}), {expected});\n", sample.inputs.join(", "))
    };
    let own = format!(
        "  // {}\n  public static byte[] of({}) {{\n    return {key};\n  }}\n\n  \
         public static void main(String[] args) {{\n{}    System.out.println(\"ok\");\n  }}\n",
        quoted(template.text()),
        declared.collect::<Vec<_>>().join(", "),
        samples.iter().map(check).collect::<String>(),
    );
    let body = with_helpers(own);
    let is_used = |class: &&str| class.rsplit('.').next().is_some_and(|name| names(&body, name));
    let imports: String =
        CLASSES.split(' ').filter(is_used).map(|class| format!("import {class};\n")).collect();
    format!("{imports}\npublic final class {name} {{\n{body}}}\n")
}

fn names(code: &str, name: &str) -> bool {
    code.split(|c: char| !c.is_alphanumeric()).any(|word| word == name)
}

fn with_helpers(mut code: String) -> String {
    let mut unused: Vec<&str> = HELPERS.trim_end().split("\n\n").collect();
    let is_called = |code: &str, helper: &str| {
        let name =
            helper.split('(').next().and_then(|start| start.rsplit(' ').next()).unwrap_or_default();
        [' ', '('].iter().any(|before| code.contains(&format!("{before}{name}(")))
    };
    while let Some(place) = unused.iter().position(|helper| is_called(&code, helper)) {
        code += &format!("\n{}\n", unused.remove(place));
    }
    code
}
