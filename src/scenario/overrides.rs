//! `--set a.b=c`, grafted on to the scenario's tree before it is checked.

use std::rc::Rc;

use toml::de::DeValue;

use super::check::find;
use super::node::{Node, Result, Value};
use super::settings::{RIVALS, SCENARIO, Setting, Shape};
use crate::base::{Diagnostic, Fault, Source};

/// The name under which diagnostics show an override.
pub(super) const COMMAND_LINE: &str = "--set";

pub(super) fn apply(root: &mut Node, text: &str) -> Result<()> {
    let source = Rc::new(Source::new(COMMAND_LINE, text));
    let Some((path, _)) = text.split_once('=') else {
        let hint = "write it as cluster.servers=8; `name=` removes a setting";
        return Err(source.blame(Fault::new("this override has no `=`", hint)));
    };
    let change = Override { source, path_length: path.len() };
    change.set(root, SCENARIO, &path.trim().replace('"', ""))
}

struct Override {
    source: Rc<Source>,
    path_length: usize,
}

impl Override {
    fn blame(&self, fault: Fault) -> Diagnostic {
        self.source.blame(fault.at(0..self.path_length))
    }

    fn node(&self, name: &str, value: Value) -> Node {
        let (name_span, span) = (0..self.path_length, self.path_length + 1..self.source.text.len());
        Node { name: name.into(), value, source: self.source.clone(), name_span, span }
    }

    /// The children of `node`, which becomes a table if it was something else.
    fn children(node: &mut Node) -> &mut Vec<Node> {
        if !matches!(node.value, Value::Table(_)) {
            node.value = Value::Table(Vec::new());
        }
        let Value::Table(children) = &mut node.value else {
            unreachable!("it was just made a table")
        };
        children
    }

    fn set(&self, table: &mut Node, settings: &[Setting], path: &str) -> Result<()> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let shape = &find(name, settings).map_err(|fault| self.blame(fault))?.shape;
        let children = Self::children(table);
        if self.value_text().is_empty() && rest.is_empty() {
            children.retain(|child| child.name != name);
            return Ok(());
        }
        if self.value_text().is_empty() && children.iter().all(|child| child.name != name) {
            return Ok(());
        }
        let are_rivals = |other: &str| {
            RIVALS.iter().any(|group| group.contains(&name) && group.contains(&other))
                // The file's `splits` would win over those of the new statement.
                || (name, other) == ("create", "splits")
        };
        children.retain(|child| child.name == name || !are_rivals(&child.name));
        if rest.is_empty() {
            return self.replace(children, name, shape);
        }
        let at = children.iter().position(|child| child.name == name).unwrap_or_else(|| {
            let is_list = matches!(shape, Shape::Tables(_));
            children.push(self.node(
                name,
                if is_list { Value::List(Vec::new()) } else { Value::Table(Vec::new()) },
            ));
            children.len() - 1
        });
        match shape {
            Shape::Map => {
                // TOML reads a key with dots and no quotes as tables within tables.
                let entries = children[at].entries().into_iter();
                let flat = entries.map(|(name, node)| Node { name, ..node.clone() }).collect();
                children[at].value = Value::Table(flat);
                self.replace(Self::children(&mut children[at]), rest, &Shape::Text)
            }
            Shape::Tables(settings) => self.set_in_item(&mut children[at], settings, rest),
            _ => self.set(&mut children[at], shape.settings(), rest),
        }
    }

    /// `path` starts with an item's name, which may hold dots, or its number from 1.
    fn set_in_item(&self, list: &mut Node, settings: &[Setting], path: &str) -> Result<()> {
        let label = |(at, item): (usize, &Node)| {
            item.get("name").map_or((at + 1).to_string(), |name| name.text().into())
        };
        let labels: Vec<String> = list.items().iter().enumerate().map(label).collect();
        let after = |label: &str| path.strip_prefix(label)?.strip_prefix('.');
        let matches = labels
            .iter()
            .enumerate()
            .filter_map(|(at, label)| Some((at, after(label).or(after(&(at + 1).to_string()))?)));
        let Some((at, rest)) = matches.min_by_key(|(_, rest)| rest.len()) else {
            let fault = match path.split_once('.') {
                Some((name, _)) => {
                    Fault::unknown(&list.name, name, labels.iter().map(String::as_str))
                }
                None => Fault::new(
                    format!("say which {} this is for", list.name),
                    format!("write {}.NAME.{path}, or its number for NAME", list.name),
                ),
            };
            return Err(self.blame(fault));
        };
        match &mut list.value {
            Value::List(items) => self.set(&mut items[at], settings, rest),
            _ => self.set(list, settings, rest),
        }
    }

    fn value_text(&self) -> &str {
        self.source.text[self.path_length + 1..].trim()
    }

    /// The value is TOML where that reads, and otherwise text, since a shell takes quotes away.
    fn replace(&self, children: &mut Vec<Node>, name: &str, shape: &Shape) -> Result<()> {
        let text = self.value_text();
        children.retain(|child| child.name != name);
        let offset = self.source.text.trim_end().len() - text.len();
        let is_toml = !matches!(shape, Shape::Text) || text.starts_with(['"', '\'']);
        match DeValue::parse(text) {
            _ if text.is_empty() => {}
            Ok(value) if is_toml => children.push(Node::from_toml(
                name,
                0..self.path_length,
                &value,
                &self.source,
                offset,
            )?),
            _ => children.push(Node {
                span: offset..offset + text.len(),
                ..self.node(name, Value::Scalar(text.into()))
            }),
        }
        Ok(())
    }
}
