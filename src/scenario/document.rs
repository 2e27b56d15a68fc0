//! A scenario as plain TOML that means the same in any folder.

use toml::Value as Toml;

use super::files::Files;
use super::node::{Node, Value};
use crate::sim::Design;

/// The settings outside a design that name a file.
const PATHS: [&str; 4] = ["cluster.site", "workload.file", "workload.keys", "workload.ycsb"];

pub(super) fn document(root: &Node, files: &Files, designs: &[Design]) -> toml::Table {
    let named = root.list("design").iter().zip(designs).map(|(node, design)| {
        let mut typed = table(node, "design.", files);
        typed.insert("name".into(), design.name.as_str().into());
        typed
    });
    let mut document = table(root, "", files);
    document.insert("design".into(), named.collect::<Vec<_>>().into());
    document
}

fn table(node: &Node, prefix: &str, files: &Files) -> toml::Table {
    let entry = |child: &Node| {
        (child.name.clone(), value(child, &format!("{prefix}{}", child.name), files))
    };
    node.children().iter().map(entry).collect()
}

fn value(node: &Node, setting: &str, files: &Files) -> Toml {
    match &node.value {
        Value::Table(_) => table(node, &format!("{setting}."), files).into(),
        Value::List(items) => {
            Toml::Array(items.iter().map(|item| value(item, setting, files)).collect())
        }
        Value::Scalar(name) if PATHS.contains(&setting) => {
            // A built-in example's data, and standard input, have no path.
            let path = files.path(node, name).canonicalize();
            path.map_or(name.clone(), |path| path.to_string_lossy().into()).into()
        }
        Value::Scalar(text) => {
            let is_bare = node.source.text.get(node.span.clone()) == Some(text);
            let spells_it = |it: &Toml| it.is_float() || it.to_string() == text.replace('_', "");
            text.parse()
                .ok()
                .filter(|it| is_bare && spells_it(it))
                .unwrap_or_else(|| text.as_str().into())
        }
    }
}
