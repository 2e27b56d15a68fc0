//! Feeds text to the parser that `PARSER` names. A panic is a bug; any fault is a right answer.

#![no_main]

use std::sync::LazyLock;

use regionsim::base::{Fault, Source};
use regionsim::expr::{Columns, Evaluator, Fields, Records, Template};
use regionsim::statement::{self, Create, Variables};
use regionsim::{key, scenario, sim, study};

type Parser = fn(&str) -> Result<(), Fault>;

static PARSER: LazyLock<Parser> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("expression") => |text| make_keys(text, "{field}"),
    Ok("template") => |text| make_keys("uniform(1000)", text),
    Ok("statement") => read_statements,
    Ok("escape") => read_escapes,
    Ok("scenario") => run_scenario,
    _ => panic!("set PARSER to expression, template, statement, escape or scenario"),
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(fault) = PARSER(text) {
        Source::new("input", text).blame(fault).render(false);
    }
});

fn make_keys(field: &str, template: &str) -> Result<(), Fault> {
    let definitions = [("id", "seq()"), ("ts", "now_ms()"), ("name", "alnum(4)"), ("field", field)];
    let definitions = definitions.map(|(name, text)| (name.to_owned(), text.to_owned()));
    let fields =
        Fields::compile(&definitions, Columns::default(), 1).map_err(|(_, fault)| fault)?;
    let template = Template::compile(template, &fields, "key")?;
    let seqs = vec![0, 1, 999_999_999_999];
    let records = Records { draws: seqs.clone(), seqs, now_ms: vec![0, 1_704_067_200_000, -1] };
    let mut evaluator = Evaluator::new(&fields);
    evaluator.chances(&[&template], &records);
    evaluator.keys(&template, &records, &mut key::KeyBatch::default()).map_err(|error| error.fault)
}

fn read_statements(text: &str) -> Result<(), Fault> {
    statement::is_incomplete(text);
    Variables::default().parse(text)?.iter().try_for_each(|it| match it.command.as_str() {
        "create" => Create::read(it).map(drop),
        _ => statement::admin(it).map(drop),
    })
}

fn read_escapes(text: &str) -> Result<(), Fault> {
    let escaped = key::to_string_binary(text.as_bytes());
    assert_eq!(key::to_bytes_binary(&escaped).unwrap(), text.as_bytes());
    assert_eq!(key::unescape(&escaped), text.as_bytes());
    let _ = (key::unescape(text), key::to_bytes_binary(text));
    statement::splits_file(text).map(drop)
}

/// Runs the scenario too, if that is quick.
fn run_scenario(text: &str) -> Result<(), Fault> {
    // Whatever could spell a setting that opens a file is left out.
    let opens_files = [
        "file ", "file=", "file\t", "file\"", "file'", "keys", "site", "ycsb", "_FILE'", "SPLITS_",
        "\\u", "\\U", "\\x6", "\\x7",
    ];
    if opens_files.iter().any(|word| text.contains(word)) {
        return Ok(());
    }
    let Ok(plan) = scenario::parse(text) else { return Ok(()) };
    let mode = plan.seed.is_multiple_of(2).then_some(sim::Mode::Sampled);
    let is_quick = |design| sim::forecast(&plan, design, mode).is_ok_and(|it| it.seconds < 0.02);
    if plan.designs.iter().all(is_quick) {
        let _ = study::run(
            std::slice::from_ref(&plan),
            1,
            &sim::Options { mode, ..Default::default() },
        );
    }
    Ok(())
}
