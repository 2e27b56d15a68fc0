//! Holds a scenario's tree to the declared settings, so that the readers can trust its shape.

use super::node::{Node, Value};
use super::settings::{RIVALS, SCENARIO, Setting, Shape, paths};
use crate::base::{Diagnostic, Fault};

pub(super) fn check_table(table: &Node, settings: &[Setting]) -> Result<(), Diagnostic> {
    for node in table.children() {
        let setting = find(&node.name, settings).map_err(|mut fault| {
            if node.text().ends_with(')') && !fault.hint.starts_with("did you") {
                fault.hint = "a field goes under [workload.fields]".into();
            }
            node.blame_name(fault)
        })?;
        check_value(node, &setting.shape)?;
    }
    for group in RIVALS {
        let mut given = table.children().iter().filter(|node| group.contains(&node.name.as_str()));
        if let (Some(first), Some(second)) = (given.next(), given.next()) {
            let message = format!("`{}` cannot be given with `{}`", second.name, first.name);
            return Err(second.blame_name(Fault::new(message, "remove one of them")));
        }
    }
    Ok(())
}

pub(super) fn find<'a>(name: &str, settings: &'a [Setting]) -> Result<&'a Setting, Fault> {
    settings.iter().find(|setting| setting.name == name).ok_or_else(|| {
        let fault = Fault::unknown("setting", name, settings.iter().map(|setting| setting.name));
        let all = paths(SCENARIO);
        let homes: Vec<&str> =
            all.iter().filter_map(|path| path.strip_suffix(name)?.strip_suffix('.')).collect();
        let hint = if all.iter().any(|path| path == name) {
            "it belongs at the top of the file, before any [heading]".into()
        } else if name.starts_with("hbase") {
            format!("HBase's own keys go in config = {{ \"{name}\" = ... }}")
        } else if homes.is_empty() {
            return fault;
        } else {
            format!("it belongs under {}", homes.join(" or "))
        };
        Fault { hint, ..fault }
    })
}

fn check_value(node: &Node, shape: &Shape) -> Result<(), Diagnostic> {
    let is_scalar = |node: &Node| matches!(node.value, Value::Scalar(_));
    let is_table = |node: &Node| matches!(node.value, Value::Table(_));
    for choice in shape.choices() {
        return match (choice, &node.value) {
            (Shape::Text | Shape::Number | Shape::Size | Shape::Flag, Value::Scalar(_)) => Ok(()),
            (Shape::List, Value::List(items)) if items.iter().all(is_scalar) => Ok(()),
            (Shape::Map, Value::Table(_)) => {
                node.entries().iter().try_for_each(|(_, value)| check_value(value, &Shape::Text))
            }
            (Shape::Table(settings), Value::Table(_)) => check_table(node, settings),
            (Shape::Tables(settings), _) if node.items().iter().all(is_table) => {
                node.items().iter().try_for_each(|item| check_table(item, settings))
            }
            _ => continue,
        };
    }
    let wanted: Vec<String> = shape.choices().iter().map(describe).collect();
    Err(node.fault(
        format!("`{}` cannot take this value", node.name),
        format!("give {}", wanted.join(", or ")),
    ))
}

fn describe(shape: &Shape) -> String {
    let names =
        || shape.settings().iter().map(|setting| setting.name).collect::<Vec<_>>().join(", ");
    match shape {
        Shape::Number => "a number".into(),
        Shape::Size => "a size, such as \"64MiB\"".into(),
        Shape::Flag => "true or false".into(),
        Shape::List => "a list, such as [\"a\", \"b\"]".into(),
        Shape::Map => "a table of names and values".into(),
        Shape::Table(_) | Shape::Tables(_) => format!("a table with some of: {}", names()),
        Shape::Text | Shape::Either(_) => "text in quotes".into(),
    }
}
