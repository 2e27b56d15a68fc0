//! What planners ask of a compiled key.

use regionsim::expr::{Depends, Evaluator, Given, Target, Value};
use regionsim::key::{KeyBatch, to_string_binary};

use super::{fields, keys, keys_of, records, template};

#[test]
fn a_key_knows_what_it_depends_on() {
    let fields = fields(&[("day", "ts / 86400000"), ("ts", "now_ms()"), ("user", "uniform(9)")]);
    let key = template("{ uniform(4) :02}_{md5(user)[:4]}{day}{user}", &fields);
    let names = |ids: Vec<_>| ids.into_iter().map(|id| fields.name(id)).collect::<Vec<_>>();
    assert_eq!(names(key.fields()), ["user", "day"]);
    assert_eq!(names(fields.reached(key.expr())), ["user", "day", "ts"]);
    assert_eq!(key.expr().depends, Depends { random: true, time: true, ..Depends::default() });
    let parts = key.parts().iter().filter_map(|part| part.expr());
    assert_eq!(
        parts.map(|expr| (expr.text(), expr.has_source())).collect::<Vec<_>>(),
        [("uniform(4)", true), ("md5(user)[:4]", false), ("day", false), ("user", false)]
    );
}

#[test]
fn fields_and_expressions_can_be_given() {
    let fields = fields(&[("id", "seq()"), ("twice", "id * 2")]);
    let key = template("{crc32(id) % 4:02}_{twice}_{md5(id)[:2]}", &fields);
    let ids: Vec<Value> = (0..600).map(|id| Value::Int(id + 1000)).collect();
    let salt = fields.expression("crc32( id )%4", "salt").unwrap();
    let digest = fields.expression("md5(id)", "digest").unwrap();
    let given = [
        Given { target: Target::Field(fields.id("id").unwrap()), values: &ids },
        Given { target: Target::Expr(&salt), values: &[Value::Int(9)] },
        Given { target: Target::Expr(&digest), values: &[Value::Text("xyz".into())] },
    ];
    let mut keys = KeyBatch::default();
    Evaluator::new(&fields).keys_with(&key, &records(600), &given, &mut keys).unwrap();
    assert_eq!((keys.get(0), keys.get(599)), (&b"09_2000_xy"[..], &b"09_3198_xy"[..]));
}

#[test]
fn the_tree_of_a_salted_key_makes_the_same_bytes() {
    let fields = fields(&[("id", "seq(-300, 1)")]);
    let key = template(r"\xF0{uniform(99):02x}{id:>5}{long(id)}", &fields).with_phoenix_salt(256);
    let values = Evaluator::new(&fields).values(key.expr(), &records(600)).unwrap();
    let from_tree: Vec<String> = values.iter().map(|key| to_string_binary(&key.bytes())).collect();
    assert_eq!(from_tree, keys_of(&key, &fields, &records(600)));
}

#[test]
fn a_source_counts_once_in_a_records_chance() {
    let fields = fields(&[("a", "uniform(4)"), ("b", "a + uniform(8)"), ("unused", "uniform(3)")]);
    let (row, column) = (template("{a}{b}", &fields), template("{b}{pick(1, 2)}", &fields));
    let mut evaluator = Evaluator::new(&fields);
    assert_eq!(evaluator.chances(&[&row, &column], &records(1)), [1.0 / 64.0]);
    assert_eq!(evaluator.chances(&[&template("{seq()}", &fields)], &records(1)), [1.0]);
}

#[test]
fn a_constant_field_serves_as_a_constant() {
    let fields = fields(&[("x", "uniform(n / 2)"), ("n", "m * 2"), ("m", "1")]);
    assert_eq!(keys("{x} {seq(5, 1) % n} {'abc'[:n]}", &fields, 1), ["0 1 ab"]);
}
