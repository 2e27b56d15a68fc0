//! The fields of a record: the definitions, then the columns of a data file.

use std::fmt;
use std::sync::Arc;

use super::check::Checker;
use super::parse::{self, Form, Syntax, is_identifier, too_deep};
use super::{Expr, Kind, MAX_DEPTH, MAX_FIELDS, Type, Value};
use crate::base::Fault;
use crate::key::KeyBatch;

/// A data file, by column. Record `seq` reads row `seq % rows`.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    pub names: Vec<String>,
    pub values: Vec<KeyBatch>,
    /// The values are bytes, not text: a file of finished keys.
    pub binary: bool,
    /// A column's name, and the pattern by which `millis` reads it unless given another.
    pub dated: Option<(String, String)>,
}

impl Columns {
    pub fn rows(&self) -> usize {
        self.values.first().map_or(0, KeyBatch::len)
    }
}

/// A definition has its own position as its index; the columns follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(usize);

impl FieldId {
    pub fn index(self) -> usize {
        self.0
    }
}

/// The epoch millisecond in which the record with a given `seq` is due.
pub type Clock = Arc<dyn Fn(u64) -> i64 + Send + Sync>;

#[derive(Clone, Default)]
pub struct Fields {
    pub(super) table: Arc<Table>,
    seed: u64,
    pub(super) clock: Option<Clock>,
}

#[derive(Default)]
pub(super) struct Table {
    names: Vec<String>,
    /// `None` only while compiling.
    fields: Vec<Option<Field>>,
    defined: usize,
    columns: Columns,
}

pub(super) struct Field {
    pub expr: Expr,
    /// Its value, if that never varies.
    pub constant: Option<Value>,
}

impl Fields {
    /// Definitions are names with their expressions, and may use each other in any order.
    /// A fault comes with the position of its definition.
    pub fn compile(
        definitions: &[(String, String)],
        columns: Columns,
        seed: u64,
    ) -> Result<Self, (usize, Fault)> {
        if definitions.len() > MAX_FIELDS {
            let message = format!("there are more than {MAX_FIELDS} fields");
            return Err((MAX_FIELDS, Fault::new(message, "define only what keys and reads use")));
        }
        let mut table = Table { defined: definitions.len(), ..Table::default() };
        for (position, (name, _)) in definitions.iter().enumerate() {
            if table.names.contains(name) {
                let message = format!("the field `{name}` is defined twice");
                return Err((position, Fault::new(message, "rename one of them")));
            }
            table.names.push(name.clone());
            table.fields.push(None);
        }
        table.add_columns(columns);
        for position in 0..definitions.len() {
            table.define(position, definitions, &mut Vec::new())?;
        }
        Ok(Self { table: Arc::new(table), seed, clock: None })
    }

    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    /// Tells `snowflake` which records share a millisecond, so that its count restarts in each.
    pub fn with_clock(&self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self.clone() }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn columns(&self) -> &Columns {
        &self.table.columns
    }

    /// A definition by its exact name, or else a column in any letter case.
    pub fn id(&self, name: &str) -> Result<FieldId, Fault> {
        self.table.find(name, None)
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = FieldId> + use<> {
        (0..self.table.names.len()).map(FieldId)
    }

    pub fn name(&self, id: FieldId) -> &str {
        &self.table.names[id.0]
    }

    /// The name as an expression spells it: in backticks, if it needs them.
    pub fn spelling(&self, id: FieldId) -> String {
        spelling(self.name(id))
    }

    pub fn is_column(&self, id: FieldId) -> bool {
        id.0 >= self.table.defined
    }

    /// The definition as it was typed; for a column, its name.
    pub fn text(&self, id: FieldId) -> &str {
        &self.expr(id).origin
    }

    pub fn expr(&self, id: FieldId) -> &Expr {
        &self.table.field(id).expr
    }

    /// What `expr` is, if it only names a field.
    pub fn definition<'a>(&'a self, expr: &'a Expr) -> &'a Expr {
        match expr.kind {
            Kind::Field(id) => self.definition(self.expr(id)),
            _ => expr,
        }
    }

    /// The Java pattern of a column's dates, where the scenario gives one.
    pub fn date_pattern(&self, expr: &Expr) -> Option<&str> {
        self.table.date_pattern(expr)
    }

    /// Compiles an expression over these fields; `stream_name` names its own random sources.
    pub fn expression(&self, text: &str, stream_name: &str) -> Result<Expr, Fault> {
        Checker::of_template(&self.table, text, stream_name).check(&parse::expression(text)?)
    }

    /// The nodes of `expr` and of every field that it uses.
    pub fn nodes<'a>(&'a self, expr: &'a Expr) -> impl Iterator<Item = &'a Expr> {
        self.reached(expr).into_iter().map(|id| self.expr(id)).chain([expr]).flat_map(Expr::nodes)
    }

    /// Whether `expr` counts the writes, as `seq()` does, and so goes on when a file starts over.
    pub fn counts_on(&self, expr: &Expr) -> bool {
        self.nodes(expr).any(|node| matches!(node.kind, Kind::Source(_)) && node.depends.seq)
    }

    /// Every field that `expr` uses, directly or through others, each once, the nearest first.
    pub fn reached(&self, expr: &Expr) -> Vec<FieldId> {
        let mut found = expr.fields();
        let mut visited = 0;
        while let Some(&id) = found.get(visited) {
            let mut further = self.expr(id).fields();
            further.retain(|id| !found.contains(id));
            found.extend(further);
            visited += 1;
        }
        found
    }
}

impl fmt::Debug for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.ids().map(|id| (self.name(id), self.text(id)))).finish()
    }
}

fn spelling(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { format!("`{name}`") }
}

impl Table {
    pub fn field(&self, id: FieldId) -> &Field {
        self.fields[id.0].as_ref().expect("a field is compiled before those that use it")
    }

    /// Within the definition of `owner`, a column of the same name wins: `ts = "millis(ts)"`.
    pub fn find(&self, name: &str, owner: Option<FieldId>) -> Result<FieldId, Fault> {
        let (defined, columns) = self.names.split_at(self.defined);
        let definition = defined.iter().position(|known| known == name).map(FieldId);
        if let Some(id) = definition.filter(|_| definition != owner) {
            return Ok(id);
        }
        let matching = |fold: fn(&str) -> String| -> Vec<usize> {
            let wanted = fold(name);
            (0..columns.len()).filter(|&column| fold(&columns[column]) == wanted).collect()
        };
        let mut found = matching(str::to_owned);
        if found.is_empty() {
            found = matching(|name| name.trim().to_lowercase());
        }
        match found[..] {
            [column] => Ok(FieldId(self.defined + column)),
            [] => definition.ok_or_else(|| self.unknown(name)),
            _ => {
                let message = format!("the file has {} columns named `{name}`", found.len());
                Err(Fault::new(message, "give them different headers"))
            }
        }
    }

    pub fn date_pattern(&self, expr: &Expr) -> Option<&str> {
        let (name, pattern) = self.columns.dated.as_ref()?;
        match expr.kind {
            Kind::Field(id) => self.date_pattern(&self.field(id).expr),
            Kind::Column(column) => {
                (self.find(name, None) == Ok(FieldId(self.defined + column))).then_some(pattern)
            }
            _ => None,
        }
    }

    fn unknown(&self, name: &str) -> Fault {
        let mut fault = Fault::unknown("field", name, self.names.iter().map(String::as_str));
        if self.names.iter().any(|known| !is_identifier(known) && fault.hint.contains(known)) {
            fault.hint += " (a name that is not one word goes in backticks)";
        }
        fault
    }

    fn add_columns(&mut self, columns: Columns) {
        for (position, (name, values)) in columns.names.iter().zip(&columns.values).enumerate() {
            let origin: Arc<str> = spelling(name).into();
            let longest = values.longest();
            let expr = Expr {
                ty: if columns.binary { Type::Bytes } else { Type::Text },
                max_bytes: longest,
                widest: longest,
                ..Expr::new(Kind::Column(position), &origin, 0..origin.len())
            };
            self.names.push(name.clone());
            self.fields.push(Some(Field { expr, constant: None }));
        }
        self.columns = columns;
    }

    /// Compiles a definition after those that it uses. `path` holds the ones that wait for it.
    fn define(
        &mut self,
        position: usize,
        definitions: &[(String, String)],
        path: &mut Vec<usize>,
    ) -> Result<(), (usize, Fault)> {
        if self.fields[position].is_some() {
            return Ok(());
        }
        let (name, text) = &definitions[position];
        let (id, blame) = (FieldId(position), |fault| (position, fault));
        let syntax = parse::expression(text).map_err(blame)?;
        path.push(position);
        let mut waiting: Vec<&Syntax> = vec![&syntax];
        while let Some(node) = waiting.pop() {
            waiting.extend(node.form.children().into_iter().rev());
            let Form::Name(used) = &node.form else { continue };
            let Ok(FieldId(used)) = self.find(used, Some(id)) else { continue };
            if let Some(start) = path.iter().position(|&waiting| waiting == used) {
                return Err(blame(self.cycle(&path[start..]).at(node.span.clone())));
            } else if path.len() > MAX_DEPTH {
                return Err(blame(too_deep(node.span.clone())));
            }
            self.define(used, definitions, path)?;
        }
        path.pop();
        let mut checker = Checker::of_field(self, text, id, name);
        let expr = checker.check(&syntax).map_err(blame)?;
        let constant = checker.value(&expr).map_err(blame)?;
        self.fields[position] = Some(Field { expr, constant });
        Ok(())
    }

    fn cycle(&self, ring: &[usize]) -> Fault {
        let names: Vec<&str> = ring.iter().chain(&ring[..1]).map(|&at| &*self.names[at]).collect();
        let message = format!("the field `{}` depends on itself: {}", names[0], names.join(" -> "));
        Fault::new(message, "start from a source, such as seq() or uniform(1000)")
    }
}
