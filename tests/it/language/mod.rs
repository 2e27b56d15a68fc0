//! The field and key language, through its public interface.

mod analysis;
mod errors;
mod sources;
mod values;

use regionsim::expr::{Columns, Evaluator, Fields, Function, Operator, Records, SOURCES, Template};
use regionsim::key::{KeyBatch, to_string_binary};

const NOW_MS: i64 = 1_700_000_000_000;

fn records(count: u64) -> Records {
    let mut records = Records::default();
    (0..count).for_each(|seq| records.push(seq, seq, NOW_MS + seq as i64));
    records
}

fn owned(definitions: &[(&str, &str)]) -> Vec<(String, String)> {
    definitions.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

fn fields_over(definitions: &[(&str, &str)], columns: &[(&str, &[&str])]) -> Fields {
    let names = columns.iter().map(|(name, _)| name.to_string()).collect();
    let values = columns.iter().map(|(_, cells)| cells.iter().collect()).collect();
    Fields::compile(&owned(definitions), Columns { names, values, binary: false, dated: None }, 1)
        .unwrap()
}

fn fields(definitions: &[(&str, &str)]) -> Fields {
    fields_over(definitions, &[])
}

fn template(text: &str, fields: &Fields) -> Template {
    Template::compile(text, fields, "key").unwrap_or_else(|fault| panic!("{text}: {fault:?}"))
}

fn keys_of(template: &Template, fields: &Fields, records: &Records) -> Vec<String> {
    let mut keys = KeyBatch::default();
    Evaluator::new(fields).keys(template, records, &mut keys).unwrap();
    keys.iter().map(to_string_binary).collect()
}

fn keys(text: &str, fields: &Fields, count: u64) -> Vec<String> {
    keys_of(&template(text, fields), fields, &records(count))
}

const MANUAL: &str = include_str!("../../../docs/keys.md");

#[test]
fn the_manual_names_every_source_operator_and_function() {
    let usages = Function::ALL.iter().map(|function| function.usage()).chain(SOURCES);
    let symbols = Operator::ALL.map(Operator::symbol);
    let constants = regionsim::expr::NAMED_CONSTANTS.map(|(name, _)| name);
    let formats = [":05", ":02x", ":02X", ":<12", ":>12"];
    let manual = MANUAL.replace("\\|", "|");
    for name in usages.chain(symbols).chain(constants).chain(formats) {
        assert!(manual.contains(&format!("`{name}`")), "docs/keys.md lacks `{name}`");
    }
}

#[test]
fn the_manuals_examples_give_what_it_says() {
    let rows = MANUAL.lines().filter_map(|line| line.strip_suffix("` |")?.rsplit_once("` | `"));
    let examples = rows.filter_map(|(row, key)| Some((row.rsplit_once('`')?.1, key)));
    let examples: Vec<_> = examples.filter(|(text, _)| text.contains('{')).collect();
    assert!(examples.len() >= 40, "only {} examples were found", examples.len());
    let fields = fields(&[("id", "seq(101, 1)"), ("ts", "now_ms()")]);
    for (text, key) in examples {
        assert_eq!(keys(text, &fields, 1), [key], "{text}");
    }
}
