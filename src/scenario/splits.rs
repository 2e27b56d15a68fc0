//! `splits`, in each of its forms.

use encoding_rs::UTF_8;

use super::Loader;
use super::node::{Node, Result, Value};
use crate::base::{Fault, limits};
use crate::key::{SplitAlgorithm, escaped_byte, split_between, unescape};
use crate::sim::Splits;
use crate::statement::{self, SplitKeys};

pub(super) fn read_splits_file(
    node: &Node,
    path: &str,
    traps: &mut Vec<Fault>,
    loader: &mut Loader,
) -> Result<Vec<Vec<u8>>> {
    let source = loader.files.read_as(node, path, limits::TEXT_FILE, UTF_8)?;
    let SplitKeys { keys, traps: found } =
        statement::splits_file(&source.text).map_err(|fault| source.blame(fault))?;
    if source.text.ends_with("\n\n") {
        loader.notes.push(format!(
            "{} ends with a blank line: remove it, or HBase will refuse the file.",
            source.name
        ));
    }
    traps.extend(found);
    Ok(keys)
}

pub(super) fn read_splits(
    node: &Node,
    traps: &mut Vec<Fault>,
    loader: &mut Loader,
) -> Result<Splits> {
    const FORMS: [&[&str]; 4] = [
        &["file"],
        &["algo", "regions", "first", "last"],
        &["start", "end", "regions"],
        &["sample", "regions"],
    ];
    if let Value::List(items) = &node.value {
        let listed = listed_keys(node, items)?;
        traps.extend(listed.traps);
        return Ok(Splits::Keys(listed.keys));
    }
    let Some(form) = FORMS.into_iter().find(|form| node.get(form[0]).is_some()) else {
        let hint = "give a list of keys, or a table with `file`, `algo`, `start` or `sample`";
        return Err(node.fault("this does not say how to split the table", hint));
    };
    if let Some(stray) = node.children().iter().find(|child| !form.contains(&child.name.as_str())) {
        let message = format!("`{}` cannot be given with `{}`", stray.name, form[0]);
        return Err(stray.blame_name(Fault::new(
            message,
            format!("this way of splitting takes: {}", form.join(", ")),
        )));
    }
    let chosen = node.require(form[0], "")?;
    let regions =
        || -> Result<usize> { Ok(node.require("regions", "16")?.count(limits::REGIONS)? as usize) };
    let keys = match form[0] {
        "file" => return read_splits_file(chosen, chosen.text(), traps, loader).map(Splits::Keys),
        "sample" => {
            return Ok(Splits::Sample { keys: chosen.count(limits::SAMPLE)?, regions: regions()? });
        }
        "algo" => {
            let [first, last] = ["first", "last"].map(|bound| node.get(bound).map(Node::text));
            chosen.with(str::parse::<SplitAlgorithm>)?.split(regions()?, first, last)
        }
        _ => split_between(&key_of(chosen)?, &key_of(node.require("end", "\"z\"")?)?, regions()?),
    };
    let checked = keys.and_then(|keys| {
        statement::check_split_keys(keys.into_iter().map(|key| (key, 0..0)).collect())
    });
    checked.map(Splits::Keys).map_err(|fault| node.place().blame(fault))
}

fn listed_keys(list: &Node, items: &[Node]) -> Result<SplitKeys> {
    let keys =
        items.iter().map(|item| Ok((key_of(item)?, item.span.clone()))).collect::<Result<_>>()?;
    SplitKeys::listed(keys).map_err(|fault| list.source.blame(fault.at(list.span.clone())))
}

fn key_of(node: &Node) -> Result<Vec<u8>> {
    let text = node.text();
    match text.match_indices(r"\x").find(|(at, _)| escaped_byte(&text.as_bytes()[*at..]).is_none())
    {
        Some((at, _)) => {
            let fault = Fault::new(
                r"\x needs two hex digits after it",
                r"write a byte as \x0A, and a backslash as \x5C",
            );
            Err(node.blame(fault.at(at..at + 2)))
        }
        None => Ok(unescape(text)),
    }
}
