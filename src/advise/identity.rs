//! What identifies a row: the fields of the user's key, each with a way to write it in another.

use std::collections::BTreeSet;

use crate::base::Diagnostic;
use crate::base::random::spread;
use crate::expr::{Expr, FieldId, Function, Kind, Part, Records, Source, Template, Type, Value};
use crate::workload::{KeyMaker, KeySpec, Workload, is_salt};

/// Of consecutive writes, and as many again from all over the run.
const SAMPLES: u64 = 256;
/// The first that no value holds ends each part of a key, so that no two rows get the same.
const SEPARATORS: [(&str, u8); 4] = [("_", b'_'), ("|", b'|'), ("#", b'#'), (r"\x00", 0)];
/// A counter is padded so that it still sorts when it has grown a thousandfold.
const SPARE_DIGITS: usize = 3;

/// A field of the key, or a source that stands in the key itself.
pub struct Atom {
    /// An expression for it, and its piece of a template.
    pub value: String,
    pub piece: String,
    /// The field, and those that it comes from.
    pub lineage: Vec<FieldId>,
    /// A random source gives another value each time that it is named.
    pub can_repeat: bool,
    pub is_counter: bool,
    /// Bytes of one length, which need no separator.
    is_packed: bool,
}

pub struct Identity {
    /// In the order of the user's key, its salts aside.
    pub atoms: Vec<Atom>,
    pub separator: &'static str,
    pub has_random_salt: bool,
}

/// The fields and sources that an expression names, each once.
pub fn inputs(expr: &Expr) -> Vec<&Expr> {
    let mut found = Vec::new();
    for node in expr.nodes().filter(|node| matches!(node.kind, Kind::Field(_) | Kind::Source(_))) {
        if !found.contains(&node) {
            found.push(node);
        }
    }
    found
}

struct Examiner<'a> {
    workload: &'a Workload,
    key: &'a KeySpec,
    records: Records,
    parts: Vec<&'a Part>,
}

impl Identity {
    pub fn of(workload: &Workload, key: &KeySpec) -> Result<Self, Diagnostic> {
        let is_random = |part: &&Part| {
            part.expr().is_some_and(|it| {
                it.depends.random && it.fields().is_empty() && is_salt(workload, it)
            })
        };
        let (random, parts): (Vec<&Part>, _) =
            typed_parts(&key.template).iter().partition(is_random);
        let writes =
            (0..SAMPLES.min(workload.writes)).chain(spread(0, 0..workload.writes, SAMPLES));
        let records = workload.records(writes.chain([workload.writes - 1]));
        let examiner = Examiner { workload, key, records, parts };
        let (salts, rest): (Vec<&Expr>, Vec<_>) = examiner
            .parts
            .iter()
            .filter_map(|part| part.expr())
            .partition(|it| is_salt(workload, it));
        let (mut seen, mut atoms, mut bytes) = (Vec::new(), Vec::new(), BTreeSet::<u8>::new());
        for input in rest.into_iter().chain(salts).flat_map(inputs) {
            if !seen.contains(&input) {
                seen.push(input);
                let values = examiner.values(input)?;
                values.iter().for_each(|value| bytes.extend(value.bytes().iter()));
                atoms.push(examiner.atom(input, &values)?);
            }
        }
        let separator =
            SEPARATORS.iter().find(|it| !bytes.contains(&it.1)).unwrap_or(&SEPARATORS[3]).0;
        Ok(Self { atoms, separator, has_random_salt: !random.is_empty() })
    }

    /// A template of these atoms.
    pub fn body(&self, order: &[usize]) -> String {
        let piece = |(place, &atom): (usize, &usize)| {
            let Atom { piece, is_packed, .. } = &self.atoms[atom];
            format!(
                "{piece}{}",
                if *is_packed || place + 1 == order.len() { "" } else { self.separator }
            )
        };
        order.iter().enumerate().map(piece).collect()
    }

    /// One expression for these atoms together.
    pub fn joined(&self, atoms: &[usize]) -> String {
        let values: Vec<&str> = atoms.iter().map(|&atom| self.atoms[atom].value.as_str()).collect();
        match values[..] {
            [one] => one.into(),
            _ => format!("concat({})", values.join(", '_', ")),
        }
    }
}

/// Without Phoenix's salt.
fn typed_parts(template: &Template) -> &[Part] {
    &template.parts()[usize::from(template.phoenix_salt().is_some())..]
}

impl Examiner<'_> {
    fn values(&self, expr: &Expr) -> Result<Vec<Value>, Diagnostic> {
        KeyMaker::new(self.workload).values(self.key, expr, &self.records)
    }

    /// Keeps the user's spelling of an input where that serves; and must, where the key holds only
    /// a part of it on purpose, as the hour of a time.
    fn atom(&self, input: &Expr, values: &[Value]) -> Result<Atom, Diagnostic> {
        let fields = &self.workload.fields;
        let lineage = fields.reached(input);
        let is_range = self
            .workload
            .reads
            .iter()
            .any(|read| read.range.is_some_and(|it| lineage.contains(&it.0)));
        let value = match input.kind {
            Kind::Field(id) => fields.spelling(id),
            _ => input.text().to_owned(),
        };
        let is_binary =
            self.parts.iter().filter_map(|part| part.expr()).any(|it| it.ty == Type::Bytes);
        let (piece, is_packed) = encoding(input, &value, values, is_range, is_binary);
        let mut atom = Atom {
            can_repeat: !matches!(input.kind, Kind::Source(Source::Random { .. })),
            is_counter: input.ty == Type::Int && (input.depends.seq || input.depends.time),
            value,
            piece,
            lineage,
            is_packed,
        };
        let mentions = self.parts.iter().filter_map(|part| Some((*part, part.expr()?)));
        let mentions: Vec<_> = mentions.filter(|(_, expr)| inputs(expr).contains(&input)).collect();
        for &(part, expr) in
            mentions.iter().filter(|(_, expr)| inputs(expr).len() == 1 && !scatters(expr))
        {
            let own = self.values(&part.to_expr())?;
            let is_fixed = own.iter().all(|value| value.bytes().len() == own[0].bytes().len());
            let is_whole = BTreeSet::from_iter(&own).len() == BTreeSet::from_iter(values).len();
            let core = unencoded(expr);
            let is_all = mentions.iter().all(|(_, other)| other.nodes().any(|node| node == core));
            if is_whole && (is_fixed || !is_range) || !is_whole && is_all {
                let Part::Value { format, .. } = part else { continue };
                let format = format.map_or(String::new(), |format| format!(":{format}"));
                atom.piece = format!("{{{}{format}}}", expr.text());
                atom.is_packed = is_fixed && expr.ty == Type::Bytes;
                atom.value = if is_whole { atom.value } else { expr.text().into() };
                atom.is_counter &= is_whole;
                break;
            }
        }
        Ok(atom)
    }
}

fn scatters(expr: &Expr) -> bool {
    let scatters =
        |it: Function| it.is_hash() || matches!(it, Function::Reverse | Function::ReverseBits);
    expr.nodes().any(|node| matches!(node.kind, Kind::Call(function, _) if scatters(function)))
}

/// The `n` of `long(n)`.
fn unencoded(expr: &Expr) -> &Expr {
    match &expr.kind {
        Kind::Call(Function::Long | Function::Int, arguments) => &arguments[0],
        _ => expr,
    }
}

/// A piece that holds the whole value, and sorts as it does if readers want ranges of it. Also says
/// whether that piece is bytes of one length.
fn encoding(
    input: &Expr,
    name: &str,
    values: &[Value],
    is_range: bool,
    is_binary: bool,
) -> (String, bool) {
    match (values.iter().min(), values.iter().max()) {
        (Some(Value::Int(..0)), _) if is_range => (format!("{{long({name} ^ MIN_LONG)}}"), true),
        (Some(Value::Int(_)), _) if is_binary => (format!("{{long({name})}}"), true),
        (_, Some(Value::Int(most))) if is_range => {
            let width = most.to_string().len() + if input.depends.seq { SPARE_DIGITS } else { 0 };
            (format!("{{{name}:0{}}}", width.min(19)), false)
        }
        _ => (format!("{{{name}}}"), false),
    }
}
