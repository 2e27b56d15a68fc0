//! `hbase-site.xml`, as a cluster's settings.

use std::collections::BTreeSet;

use roxmltree::{Document, Node};

use super::files::line_span;
use crate::base::{Diagnostic, Fault, Source};
use crate::cluster::Config;

/// Applies the properties that are modelled. Returns a note that names the others.
pub(super) fn read_site(
    source: &Source,
    config: &mut Config,
) -> Result<Option<String>, Diagnostic> {
    const HINT: &str = "expected <configuration>, with a <name> and a <value> in each <property>";
    let document = Document::parse(&source.text).map_err(|error| {
        let line = line_span(source, error.pos().row as usize);
        source.blame(Fault::new(format!("this XML cannot be read: {error}"), HINT).at(line))
    })?;
    let root = document.root_element();
    if !root.has_tag_name("configuration") {
        return Err(
            source.blame(Fault::new("this is not an hbase-site.xml", HINT).at(root.range()))
        );
    }
    let mut unmodelled = BTreeSet::new();
    for element in root.descendants() {
        if element.has_tag_name("include") {
            unmodelled
                .insert(format!("the included {}", element.attribute("href").unwrap_or("file")));
        }
        // As in Hadoop, a property without a value sets nothing.
        let Some(((key, _), (value, holder))) = part(element, "name").zip(part(element, "value"))
        else {
            continue;
        };
        if Config::models(&key) {
            config.set(&key, &value).map_err(|fault| source.blame(fault.at(holder.range())))?;
        } else {
            unmodelled.insert(key);
        }
    }
    let names = Vec::from_iter(unmodelled).join(", ");
    Ok((!names.is_empty())
        .then(|| format!("These settings of {} are not modelled: {names}.", source.name)))
}

/// A property's name or value, given as an element or as an attribute, and the element that holds it.
fn part<'a>(property: Node<'a, 'a>, name: &str) -> Option<(String, Node<'a, 'a>)> {
    let (text, holder): (String, _) =
        match property.children().find(|child| child.has_tag_name(name)) {
            Some(child) => (
                child.children().filter(Node::is_text).filter_map(|text| text.text()).collect(),
                child,
            ),
            None => (property.attribute(name)?.into(), property),
        };
    (property.has_tag_name("property") && !text.trim().is_empty())
        .then(|| (text.trim().into(), holder))
}
