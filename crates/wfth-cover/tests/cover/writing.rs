//! Writing models.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wfth_cover::{Choice, Condition, ModelWriter};

use crate::support::settings;

fn valid(values: &[&str]) -> Vec<Choice> {
    values
        .iter()
        .map(|&value| Choice::Valid(value.into()))
        .collect()
}

fn is(name: &str, value: &str) -> Condition {
    Condition::In(name.into(), vec![value.into()])
}

#[test]
fn a_written_model_reads_as_a_person_would_write_it() {
    let mut writer = ModelWriter::default();
    writer.comment("Network\ntab");
    writer.parameter("Proxy", &valid(&["on", "off"])).unwrap();
    let ports = [
        valid(&["80", "Other (2)", "N/A"]),
        vec![Choice::Negative("-1".into())],
    ]
    .concat();
    writer.parameter("Port [TCP]", &ports).unwrap();
    let unused = is("Port [TCP]", "N/A");
    let used = Condition::Not(Box::new(unused.clone()));
    writer
        .rule(&is("Proxy", "off"), &unused, Some(&used))
        .unwrap();
    let expected = r#"# Network
# tab
Proxy: on, off
Port [TCP]: 80, Other (2) (1), N/A, ~-1

IF [Proxy] = "off" THEN [Port [TCP\]] = "N/A" ELSE [Port [TCP\]] <> "N/A";
"#;
    assert_eq!(writer.to_string(), expected);
    assert_eq!(settings(expected, 2).len(), 4);
}

#[test]
fn text_that_the_language_can_not_carry_is_refused_and_changes_nothing() {
    let mut writer = ModelWriter::default();
    writer.parameter("A", &valid(&["x", "X"])).unwrap();
    for value in ["1,000", "a|b", "~/home", " a", "a\nB: b"] {
        assert!(writer.parameter("B", &valid(&[value])).is_err(), "{value}");
    }
    for name in ["a", "Time: zone", "# of rows", "{x}", "[B] = 1", ""] {
        assert!(writer.parameter(name, &valid(&["1"])).is_err(), "{name}");
    }
    for condition in [
        is("A", "x"),
        is("A", "y"),
        is("B", "x"),
        Condition::Any(Vec::new()),
    ] {
        assert!(writer.require(&condition).is_err(), "{condition:?}");
    }
    assert_eq!(writer.to_string(), "A: x, X\n");
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_is_written_reads_back(
        name in r#"(if |not |cluster |a)?[a1(){}\[\]<>"\\#;=顧]{0,4}"#,
        values in prop::collection::btree_set(r#"[a12(){}\[\]<>"\\#:;*顧]{0,4}"#, 2..4),
    ) {
        let values: Vec<&str> = values.iter().map(String::as_str).collect();
        let mut writer = ModelWriter::default();
        writer.parameter("1", &valid(&["other"])).unwrap();
        if writer.parameter(&name, &valid(&values)).is_ok() {
            let not_first = Condition::Not(Box::new(is(&name, values[0])));
            writer.require(&Condition::Any(vec![not_first])).unwrap();
            let rows = settings(&writer.to_string(), 1);
            let found: BTreeSet<&str> = rows.iter().map(|row| &*row[&name]).collect();
            prop_assert_eq!(Vec::from_iter(found), &values[1..]);
        }
    }
}
