//! Runs the tree over records: a chunk at a time, each node over the whole chunk, each field once.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::format::read_number;
use super::source::Chunk;
use super::vector::{Failure, Stretch, Vector, join};
use super::{
    Expr, FieldId, Fields, Function, Kind, Part, Source, Template, Type, Value, apply, integer,
};
use crate::base::Fault;
use crate::base::random::{draw, stream_id};
use crate::key::KeyBatch;

/// Which records to evaluate, as three parallel vectors. Normally `draws` equals `seqs`; they part
/// to ask what a record's key would be at another time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records {
    /// Random sources depend on these alone.
    pub draws: Vec<u64>,
    /// For `seq()` and a file's columns.
    pub seqs: Vec<u64>,
    pub now_ms: Vec<i64>,
}

impl Records {
    pub fn len(&self) -> usize {
        self.seqs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.seqs.is_empty()
    }

    pub fn clear(&mut self) {
        self.draws.clear();
        self.seqs.clear();
        self.now_ms.clear();
    }

    pub fn push(&mut self, draw: u64, seq: u64, now_ms: i64) {
        self.draws.push(draw);
        self.seqs.push(seq);
        self.now_ms.push(now_ms);
    }

    fn chunk(&self, range: Range<usize>) -> Chunk<'_> {
        let (draws, seqs) = (&self.draws[range.clone()], &self.seqs[range.clone()]);
        Chunk { draws, seqs, now_ms: &self.now_ms[range] }
    }
}

/// The first record that has no value, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvalError {
    pub seq: u64,
    pub fault: Fault,
    /// The file's column whose text was at fault, if one was.
    pub column: Option<String>,
    /// The field in whose definition the fault's span lies; with `None`, it lies in the text of
    /// the template or expression that was evaluated.
    pub field: Option<FieldId>,
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "record {}: {}", self.seq, self.fault.message)
    }
}

impl std::error::Error for EvalError {}

/// Values to use in place of computed ones: one for each record, or a single one for all.
#[derive(Clone, Copy, Debug)]
pub struct Given<'a> {
    pub target: Target<'a>,
    pub values: &'a [Value],
}

#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    Field(FieldId),
    /// Every node that equals this one.
    Expr(&'a Expr),
}

/// Owns the scratch buffers, so each thread has its own.
pub struct Evaluator {
    fields: Fields,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    vectors: Vec<Vector>,
    free: Vec<usize>,
    /// The vector that holds each field, once the chunk has needed it.
    of_field: Vec<Option<usize>>,
}

const CHUNK_RECORDS: usize = 1_024;
/// Long values get shorter chunks, so that no vector outgrows this.
const CHUNK_BYTES: usize = 1 << 18;

impl Evaluator {
    pub fn new(fields: &Fields) -> Self {
        let of_field = vec![None; fields.ids().len()];
        Self { fields: fields.clone(), scratch: Scratch { of_field, ..Scratch::default() } }
    }

    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    /// Fills `out` with a key for each record.
    pub fn keys(
        &mut self,
        template: &Template,
        records: &Records,
        out: &mut KeyBatch,
    ) -> Result<(), EvalError> {
        self.keys_with(template, records, &[], out)
    }

    pub fn keys_with(
        &mut self,
        template: &Template,
        records: &Records,
        given: &[Given],
        out: &mut KeyBatch,
    ) -> Result<(), EvalError> {
        out.clear();
        self.run(template.expr(), records, given, |pass| pass.keys(template, out))
    }

    pub fn values(&mut self, expr: &Expr, records: &Records) -> Result<Vec<Value>, EvalError> {
        self.values_with(expr, records, &[])
    }

    pub fn values_with(
        &mut self,
        expr: &Expr,
        records: &Records,
        given: &[Given],
    ) -> Result<Vec<Value>, EvalError> {
        let mut values = Vec::with_capacity(records.len());
        self.run(expr, records, given, |pass| {
            let slot = pass.evaluate(expr)?;
            let vector = &pass.scratch.vectors[slot.index];
            values.extend((0..pass.len()).map(|position| vector.get(position, expr.ty)));
            Ok(())
        })?;
        Ok(values)
    }

    /// For each record, the probability of all that it drew for these templates: the product over
    /// the distinct random sources on which they depend.
    pub fn chances(&mut self, templates: &[&Template], records: &Records) -> Vec<f64> {
        let mut streams = BTreeMap::new();
        for node in templates.iter().flat_map(|template| self.fields.nodes(template.expr())) {
            if let Kind::Source(Source::Random { stream, distribution }) = &node.kind {
                streams.insert(stream, distribution);
            }
        }
        let mut chances = vec![1.0; records.len()];
        for (name, distribution) in streams {
            let stream = stream_id(self.fields.seed(), name);
            for (chance, &index) in chances.iter_mut().zip(&records.draws) {
                *chance *= distribution.chance(draw(stream, index));
            }
        }
        chances
    }

    fn run(
        &mut self,
        root: &Expr,
        records: &Records,
        given: &[Given],
        mut step: impl FnMut(&mut Pass) -> Result<(), EvalError>,
    ) -> Result<(), EvalError> {
        let mut attempt = |range: Range<usize>| {
            let Self { fields, scratch } = self;
            scratch.free.clear();
            scratch.free.extend(0..scratch.vectors.len());
            scratch.of_field.fill(None);
            step(&mut Pass {
                fields,
                scratch,
                given,
                first: range.start,
                chunk: records.chunk(range),
            })
        };
        let size = (CHUNK_BYTES / root.widest.max(1)).clamp(1, CHUNK_RECORDS);
        for start in (0..records.len()).step_by(size) {
            let range = start..records.len().min(start + size);
            if let Err(error) = attempt(range.clone()) {
                // The first node to fail may not have met the first bad record.
                return range.into_iter().try_for_each(|at| attempt(at..at + 1)).and(Err(error));
            }
        }
        Ok(())
    }
}

/// A vector of the scratch. A field's is shared, and lasts until the chunk ends.
#[derive(Clone, Copy)]
struct Slot {
    index: usize,
    shared: bool,
}

/// The evaluation of one chunk.
struct Pass<'a> {
    fields: &'a Fields,
    scratch: &'a mut Scratch,
    given: &'a [Given<'a>],
    /// The chunk's position among the records.
    first: usize,
    chunk: Chunk<'a>,
}

impl Pass<'_> {
    fn len(&self) -> usize {
        self.chunk.seqs.len()
    }

    fn keys(&mut self, template: &Template, out: &mut KeyBatch) -> Result<(), EvalError> {
        // Phoenix's salt is quicker to fill in afterwards than to evaluate, which makes the key twice.
        let buckets = template.phoenix_salt().filter(|_| self.given.is_empty());
        let parts = &template.parts()[usize::from(buckets.is_some())..];
        let mut slots = Vec::with_capacity(parts.len());
        for part in parts {
            if let Some(expr) = self.big_endian_number(part).or(part.expr()) {
                slots.push(self.evaluate(expr)?);
            }
        }
        let mut vectors = slots.iter().map(|slot| &self.scratch.vectors[slot.index]);
        let stretches = parts.iter().filter_map(|part| match part {
            Part::Literal(bytes) => Some(Stretch::Literal(bytes)),
            Part::Value { expr, .. } if self.big_endian_number(part).is_some() => {
                Some(Stretch::BigEndian(&vectors.next()?.ints, expr.max_bytes))
            }
            Part::Value { expr, format } => Some(Stretch::new(vectors.next()?, expr.ty, *format)),
        });
        let salt = buckets.map(|_| Stretch::Literal(&[0]));
        let stretches: Vec<_> = salt.into_iter().chain(stretches).collect();
        match (buckets, &stretches[..]) {
            (None, [Stretch::Strings(whole)]) => out.append(whole),
            (None, _) => join(&stretches, self.len(), out, |_| ()),
            (Some(buckets), _) => join(&stretches, self.len(), out, |key| {
                key[0] =
                    (apply::bytes_hash(&key[1..]) as i32 % i32::from(buckets)).unsigned_abs() as u8;
            }),
        }
        Ok(())
    }

    /// The `n` of a part such as `{long(n)}`, which can be written straight into the key.
    fn big_endian_number<'p>(&self, part: &'p Part) -> Option<&'p Expr> {
        use Function::{Be, Byte, Int, Long, Short};
        let Part::Value { expr, format: None } = part else { return None };
        let Kind::Call(Long | Int | Short | Byte | Be, arguments) = &expr.kind else { return None };
        self.given(expr).is_none().then(|| &arguments[0])
    }

    fn given(&self, expr: &Expr) -> Option<&[Value]> {
        let is_target = |given: &&Given| match given.target {
            Target::Field(id) => expr.kind == Kind::Field(id),
            Target::Expr(target) => target == expr,
        };
        self.given.iter().find(is_target).map(|given| given.values)
    }

    fn evaluate(&mut self, expr: &Expr) -> Result<Slot, EvalError> {
        let operands = match &expr.kind {
            _ if self.given(expr).is_some() => Vec::new(),
            Kind::Field(id) => return self.field(*id),
            Kind::Slice { of, .. } if self.is_digest(of) => of.children(),
            _ => expr.children(),
        };
        let slots = operands.iter().map(|operand| self.evaluate(operand));
        let slots = slots.collect::<Result<Vec<Slot>, EvalError>>()?;
        let index = self.scratch.free.pop().unwrap_or_else(|| {
            self.scratch.vectors.push(Vector::default());
            self.scratch.vectors.len() - 1
        });
        let mut out = std::mem::take(&mut self.scratch.vectors[index]);
        out.clear();
        let inputs: Vec<_> = slots.iter().map(|slot| &self.scratch.vectors[slot.index]).collect();
        let outcome = self.compute(expr, &inputs, &mut out);
        self.scratch.vectors[index] = out;
        self.scratch.free.extend(slots.iter().filter(|slot| !slot.shared).map(|slot| slot.index));
        outcome.map(|()| Slot { index, shared: false }).map_err(|failure| self.blame(expr, failure))
    }

    fn field(&mut self, id: FieldId) -> Result<Slot, EvalError> {
        let index = match self.scratch.of_field[id.index()] {
            Some(index) => index,
            None => {
                let slot = self.evaluate(self.fields.expr(id));
                slot.map_err(|error| EvalError { field: error.field.or(Some(id)), ..error })?.index
            }
        };
        self.scratch.of_field[id.index()] = Some(index);
        Ok(Slot { index, shared: true })
    }

    /// Whether a slice of `expr` can be cut straight from a digest.
    fn is_digest(&self, expr: &Expr) -> bool {
        matches!(expr.kind, Kind::Call(function, _) if function.is_digest())
            && self.given(expr).is_none()
    }

    fn compute(&self, expr: &Expr, inputs: &[&Vector], out: &mut Vector) -> Result<(), Failure> {
        if let Some(values) = self.given(expr) {
            return self.substitute(values, expr.ty, out);
        }
        let (fields, count) = (self.fields, self.len());
        match &expr.kind {
            Kind::Constant(Value::Int(number)) => out.ints.resize(count, *number),
            Kind::Constant(value) => (0..count).for_each(|_| out.push(value)),
            Kind::Field(_) => unreachable!("a field shares its definition's vector"),
            Kind::Column(column) => self.column(&fields.columns().values[*column], out)?,
            Kind::Source(source) => {
                source.fill(self.chunk, fields.seed(), fields.clock.as_ref(), out);
            }
            Kind::Binary(operator, _, right) => {
                let (a, b) = (&inputs[0].ints, &inputs[1].ints);
                integer::binary(*operator, a, b, right.as_int(), &mut out.ints)?;
            }
            Kind::Slice { of, start, end } => match of.kind {
                Kind::Call(function, _) if self.is_digest(of) => {
                    apply::digest(function, &inputs[0].strings, *start, *end, &mut out.strings);
                }
                _ => apply::slice(&inputs[0].strings, of.ty, *start, *end, out),
            },
            Kind::Call(function, arguments) => {
                apply::call(*function, arguments, inputs, count, out)?
            }
            Kind::Format(of, format) => {
                join(
                    &[Stretch::new(inputs[0], of.ty, Some(*format))],
                    count,
                    &mut out.strings,
                    |_| (),
                );
            }
        }
        Ok(())
    }

    fn column(&self, cells: &KeyBatch, out: &mut Vector) -> Result<(), Failure> {
        let rows = cells.len() as u64;
        if rows == 0 {
            return Err((0, Fault::new("the file has no rows", "add rows below its header")));
        }
        for &seq in self.chunk.seqs {
            out.strings.push(cells.get(if seq < rows { seq } else { seq % rows } as usize));
        }
        Ok(())
    }

    fn substitute(&self, values: &[Value], ty: Type, out: &mut Vector) -> Result<(), Failure> {
        for position in 0..self.len() {
            match (&values[(self.first + position) % values.len()], ty) {
                (Value::Int(number), Type::Int) => out.ints.push(*number),
                (value, Type::Int) => {
                    out.ints.push(read_number(&value.bytes()).map_err(|fault| (position, fault))?);
                }
                (value, _) => out.strings.push(&value.bytes()),
            }
        }
        Ok(())
    }

    fn blame(&self, expr: &Expr, (position, fault): Failure) -> EvalError {
        // A division fails by its divisor, and all else by its first argument.
        let culprit = match &expr.kind {
            Kind::Binary(_, _, right) => right,
            Kind::Call(Function::FloorMod, arguments) => &arguments[1],
            _ => expr,
        };
        let column = self.fields.reached(culprit).into_iter().find(|&id| self.fields.is_column(id));
        EvalError {
            seq: self.chunk.seqs[position],
            fault: fault.at(culprit.span.clone()),
            column: column.map(|id| self.fields.name(id).to_owned()),
            field: None,
        }
    }
}
