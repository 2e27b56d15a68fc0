//! Syntax to a typed tree: names resolved, conversions made plain, constants folded.

mod sources;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::date::Pattern;
use super::fields::Table;
use super::function::{Parameter, name_of};
use super::integer::division_by_zero;
use super::parse::{Form, Syntax, too_deep};
use super::{
    Evaluator, Expr, FieldId, Fields, Format, Function, Kind, MAX_DEPTH, MAX_VALUE_BYTES,
    NAMED_CONSTANTS, Operator, Records, SOURCES, Type, Value,
};
use crate::base::Fault;

pub struct Checker<'a> {
    table: &'a Table,
    origin: Arc<str>,
    /// The field being defined, if one is.
    owner: Option<FieldId>,
    stream: String,
    random_sources: usize,
}

impl<'a> Checker<'a> {
    pub fn of_field(table: &'a Table, text: &str, id: FieldId, name: &str) -> Self {
        let stream = format!("field {name}");
        Self { owner: Some(id), stream, ..Self::of_template(table, text, name) }
    }

    pub fn of_template(table: &'a Table, text: &str, name: &str) -> Self {
        let stream = format!("template {name}");
        Self { table, origin: text.into(), owner: None, stream, random_sources: 0 }
    }

    pub fn check(&mut self, syntax: &Syntax) -> Result<Expr, Fault> {
        let span = syntax.span.clone();
        let kind = match &syntax.form {
            Form::Literal(value) => Kind::Constant(value.clone()),
            Form::Decimal(_) => {
                let message = format!("`{}` is not a Java long", &self.origin[span.clone()]);
                let hint = "write whole numbers in full; for a fraction, write x * 3 / 4";
                return Err(Fault::new(message, hint).at(span));
            }
            Form::Name(name) => return self.name(name, span),
            Form::Binary(operator, left, right) => {
                let left = self.argument(left, Parameter::Int)?;
                let right = self.argument(right, Parameter::Int)?;
                if matches!(operator, Operator::Divide | Operator::Remainder) {
                    self.divisor(&right)?;
                }
                Kind::Binary(*operator, left.into(), right.into())
            }
            Form::Slice(of, start, end) => self.slice(of, start.as_deref(), end.as_deref())?,
            Form::Call(name, arguments) => return self.call(name.clone(), arguments, span),
        };
        self.node(kind, span)
    }

    /// An expression converted to what `format` needs.
    pub fn formatted(&mut self, syntax: &Syntax, format: Option<Format>) -> Result<Expr, Fault> {
        let parameter = match format {
            None => Parameter::Any,
            Some(format) if format.is_numeric() => Parameter::Int,
            Some(_) => Parameter::Bytes,
        };
        self.argument(syntax, parameter)
    }

    /// The value of an expression that never varies.
    pub fn value(&self, expr: &Expr) -> Result<Option<Value>, Fault> {
        match &expr.kind {
            _ if !expr.depends.is_constant() => Ok(None),
            Kind::Constant(value) => Ok(Some(value.clone())),
            Kind::Field(id) => Ok(self.table.field(*id).constant.clone()),
            _ => {
                let mut plain = expr.clone();
                for child in plain.kind.children_mut() {
                    child.kind = Kind::Constant(self.constant(child)?);
                }
                let one = Records { draws: vec![0], seqs: vec![0], now_ms: vec![0] };
                let values = Evaluator::new(&Fields::default()).values(&plain, &one);
                values.map(|mut values| values.pop()).map_err(|error| error.fault)
            }
        }
    }

    fn constant(&self, expr: &Expr) -> Result<Value, Fault> {
        self.value(expr)?.ok_or_else(|| {
            let message = format!("`{}` varies from record to record", expr.text());
            Fault::new(message, "a constant is needed here").at(expr.span.clone())
        })
    }

    fn integer(&mut self, syntax: &Syntax, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let expr = self.argument(syntax, Parameter::Int)?;
        match self.constant(&expr)? {
            Value::Int(number) if range.contains(&number) => Ok(number),
            value => {
                let hint = match range.into_inner() {
                    (least, i64::MAX) => format!("use {least} or more"),
                    (least, most) => format!("use {least} to {most}"),
                };
                Err(Fault::new(format!("{value} is out of range"), hint).at(expr.span))
            }
        }
    }

    fn node(&self, kind: Kind, span: Range<usize>) -> Result<Expr, Fault> {
        let expr = within_limits(Expr::new(kind, &self.origin, span))?;
        let children = expr.children();
        if children.is_empty() || !children.iter().all(|c| matches!(c.kind, Kind::Constant(_))) {
            return Ok(expr);
        }
        Ok(Expr::new(Kind::Constant(self.constant(&expr)?), &self.origin, expr.span))
    }

    fn name(&self, name: &str, span: Range<usize>) -> Result<Expr, Fault> {
        let id = match self.table.find(name, self.owner) {
            Ok(id) => id,
            Err(mut fault) => {
                let is_alike = |known: &str| known.eq_ignore_ascii_case(name);
                if let Some((_, number)) = NAMED_CONSTANTS.iter().find(|named| is_alike(named.0)) {
                    return self.node(Kind::Constant(Value::Int(*number)), span);
                } else if let Some(usage) = SOURCES.iter().find(|usage| is_alike(name_of(usage))) {
                    fault.hint = format!("a source needs brackets: {usage}");
                }
                return Err(fault.at(span));
            }
        };
        let Expr { ty, depends, max_bytes, depth, widest, .. } = self.table.field(id).expr;
        let (kind, origin) = (Kind::Field(id), self.origin.clone());
        within_limits(Expr { kind, ty, depends, max_bytes, span, origin, depth: depth + 1, widest })
    }

    fn divisor(&self, divisor: &Expr) -> Result<(), Fault> {
        match self.value(divisor)? {
            Some(Value::Int(0)) => Err(division_by_zero().at(divisor.span.clone())),
            _ => Ok(()),
        }
    }

    fn slice(
        &mut self,
        of: &Syntax,
        start: Option<&Syntax>,
        end: Option<&Syntax>,
    ) -> Result<Kind, Fault> {
        let of = self.argument(of, Parameter::Bytes)?.into();
        let mut bound = |bound| self.integer(bound, i64::MIN..=i64::MAX);
        let first = start.map(&mut bound).transpose()?.unwrap_or(0);
        let last = end.map(&mut bound).transpose()?;
        if let (Some(end), Some(last)) = (end, last)
            && last <= first
            && (last >= 0 || first < 0)
        {
            let hint = "x[a:b] runs from position a up to position b: x[2:6] has 4 characters";
            return Err(Fault::new("the slice is always empty", hint).at(end.span.clone()));
        }
        Ok(Kind::Slice { of, start: first, end: last })
    }

    fn call(
        &mut self,
        name_span: Range<usize>,
        arguments: &[Syntax],
        span: Range<usize>,
    ) -> Result<Expr, Fault> {
        let name = self.origin[name_span.clone()].to_lowercase();
        if let Some(usage) = SOURCES.iter().find(|usage| name_of(usage) == name) {
            let source = self.source(usage, arguments).map_err(|fault| fault.at(span.clone()))?;
            return self.node(Kind::Source(source), span);
        }
        let Some(&function) = Function::ALL.iter().find(|function| function.name() == name) else {
            let usages = Function::ALL.iter().map(|function| function.usage()).chain(SOURCES);
            let typed = &self.origin[name_span.clone()];
            return Err(Fault::unknown("function", typed, usages.map(name_of)).at(name_span));
        };
        if !function.takes(arguments.len()) {
            return Err(wrong_count(function.usage(), arguments.len()).at(span));
        }
        let mut checked = Vec::new();
        for (argument, &parameter) in arguments.iter().zip(function.parameters().iter().cycle()) {
            checked.push(self.argument(argument, parameter)?);
        }
        match function {
            // Its argument is a number by now.
            Function::Num => return Ok(Expr { span, ..checked.swap_remove(0) }),
            Function::FloorMod => self.divisor(&checked[1])?,
            Function::Hashcode if checked[0].ty == Type::Bytes => {
                let message = "Java's hashCode of a byte array is not a hash of its bytes";
                return Err(
                    Fault::new(message, "use bytes_hash, which is Arrays.hashCode").at(span)
                );
            }
            _ => {}
        }
        self.applied(function, checked, span)
    }

    fn applied(
        &self,
        function: Function,
        mut arguments: Vec<Expr>,
        span: Range<usize>,
    ) -> Result<Expr, Fault> {
        if let (Function::Millis, [text]) = (function, &arguments[..])
            && let Some(pattern) = self.table.date_pattern(text)
        {
            arguments.push(self.node(Kind::Constant(Value::Text(pattern.into())), span.clone())?);
        }
        self.node(Kind::Call(function, arguments), span)
    }

    fn argument(&mut self, syntax: &Syntax, parameter: Parameter) -> Result<Expr, Fault> {
        let span = syntax.span.clone();
        if let Parameter::Width(most) = parameter {
            let width = self.integer(syntax, 1..=most)?;
            return self.node(Kind::Constant(Value::Int(width)), span);
        }
        let expr = self.check(syntax)?;
        let conversion = match (parameter, expr.ty) {
            (Parameter::Pattern, _) => {
                let text = String::from_utf8_lossy(&self.constant(&expr)?.bytes()).into_owned();
                Pattern::parse(&text).map_err(|fault| fault.at(span.clone()))?;
                return self.node(Kind::Constant(Value::Text(text)), span);
            }
            (Parameter::Int, Type::Text) if is_hex_digest(&expr) => {
                let message = format!("`{}` is hex text, but a number is needed", expr.text());
                let hint =
                    "use crc32(x), or unsigned(unhex(md5(x))[:4]) for a digest's first bytes";
                return Err(Fault::new(message, hint).at(span));
            }
            (Parameter::Int, Type::Text) => Function::Num,
            (Parameter::Time, Type::Text) => Function::Millis,
            (Parameter::Text | Parameter::Bytes, Type::Int) => Function::Str,
            (Parameter::Int | Parameter::Time | Parameter::Text, Type::Bytes) => {
                let wanted = if parameter == Parameter::Text { "text" } else { "a number" };
                let message = format!("`{}` is bytes, but {wanted} is needed", expr.text());
                let hint = "convert it: signed or unsigned gives a number, hex or str gives text";
                return Err(Fault::new(message, hint).at(span));
            }
            _ => return Ok(expr),
        };
        self.applied(conversion, vec![expr], span)
    }
}

fn is_hex_digest(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Slice { of, .. } => is_hex_digest(of),
        Kind::Call(function, _) => function.is_digest(),
        _ => false,
    }
}

fn wrong_count(usage: &str, count: usize) -> Fault {
    let arguments = crate::base::text::counted(count as u64, "argument");
    Fault::new(format!("`{}` does not take {arguments}", name_of(usage)), format!("write {usage}"))
}

pub fn within_limits(expr: Expr) -> Result<Expr, Fault> {
    // A file's cell is already in memory, however long it is.
    let is_made = !matches!(expr.kind, Kind::Field(_) | Kind::Slice { .. });
    if expr.depth > MAX_DEPTH {
        Err(too_deep(expr.span))
    } else if is_made && expr.max_bytes > MAX_VALUE_BYTES {
        let message = format!("this could be {} bytes long", expr.max_bytes);
        let hint = format!("a value has at most {MAX_VALUE_BYTES} bytes: hash it or slice it");
        Err(Fault::new(message, hint).at(expr.span))
    } else {
        Ok(expr)
    }
}
