//! Small random models, against an enumeration of all their rows that uses nothing of the library.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wfth_cover::{Error, Scope, Table, check, generate};

use crate::support::{model, quick};

type Row = Vec<usize>;
type Combination = Vec<(usize, usize)>;

/// Parameter numbers wrap around.
#[derive(Debug, Clone)]
enum Rule {
    Value(usize, usize, usize),
    Other(usize, usize, usize),
    In(usize, Vec<usize>),
    Not(Box<Rule>),
    And(Box<[Rule; 2]>),
    Or(Box<[Rule; 2]>),
}

const RELATIONS: [&str; 6] = ["=", "<>", "<", "<=", ">", ">="];

impl Rule {
    fn holds(&self, row: &[usize]) -> bool {
        let at = |parameter: &usize| row[parameter % row.len()];
        let relate =
            |a, relation: &usize, b| [a == b, a != b, a < b, a <= b, a > b, a >= b][*relation];
        match self {
            Self::Value(left, relation, value) => relate(at(left), relation, *value),
            Self::Other(left, relation, right) => relate(at(left), relation, at(right)),
            Self::In(left, values) => values.contains(&at(left)),
            Self::Not(inner) => !inner.holds(row),
            Self::And(parts) => parts.iter().all(|part| part.holds(row)),
            Self::Or(parts) => parts.iter().any(|part| part.holds(row)),
        }
    }

    fn text(&self, width: usize) -> String {
        let name = |parameter: &usize| format!("[P{}]", parameter % width);
        match self {
            Self::Value(left, relation, value) => {
                format!("{} {} {value}", name(left), RELATIONS[*relation])
            }
            Self::Other(left, relation, right) => {
                format!("{} {} {}", name(left), RELATIONS[*relation], name(right))
            }
            Self::In(left, values) => {
                let values: Vec<String> = values.iter().map(usize::to_string).collect();
                format!("{} IN {{{}}}", name(left), values.join(", "))
            }
            Self::Not(inner) => format!("NOT {}", inner.text(width)),
            Self::And(parts) => format!("({} AND {})", parts[0].text(width), parts[1].text(width)),
            Self::Or(parts) => format!("({} OR {})", parts[0].text(width), parts[1].text(width)),
        }
    }
}

fn rule() -> impl Strategy<Value = Rule> {
    let term = prop_oneof![
        (0..6usize, 0..6usize, 0..3usize).prop_map(|(a, b, c)| Rule::Value(a, b, c)),
        (0..6usize, 0..6usize, 0..6usize).prop_map(|(a, b, c)| Rule::Other(a, b, c)),
        (0..6usize, vec(0..4usize, 1..3)).prop_map(|(a, b)| Rule::In(a, b)),
    ];
    term.prop_recursive(2, 6, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|rule| Rule::Not(Box::new(rule))),
            [inner.clone(), inner.clone()].prop_map(|parts| Rule::And(Box::new(parts))),
            [inner.clone(), inner].prop_map(|parts| Rule::Or(Box::new(parts))),
        ]
    })
}

#[derive(Debug, Clone)]
struct Case {
    /// For each parameter: how many values, and whether the last is negative.
    parameters: Vec<(usize, bool)>,
    constraints: Vec<(Rule, Rule, Option<Rule>)>,
    order: usize,
    seed: u64,
}

fn case() -> impl Strategy<Value = Case> {
    let parameters = vec((1..5usize, prop::bool::weighted(0.2)), 3..7);
    let constraints = vec((rule(), rule(), prop::option::weighted(0.2, rule())), 0..4);
    (parameters, constraints, 1..4usize, any::<u64>()).prop_map(
        |(parameters, constraints, order, seed)| Case {
            parameters,
            constraints,
            order,
            seed,
        },
    )
}

impl Case {
    fn is_negative(&self, parameter: usize, value: usize) -> bool {
        let (size, negative) = self.parameters[parameter];
        negative && value > 0 && value == size - 1
    }

    fn negatives(&self, row: &[usize]) -> usize {
        (0..row.len())
            .filter(|&at| self.is_negative(at, row[at]))
            .count()
    }

    /// `groups` is one line, so the constraints always begin on the same one.
    fn text(&self, groups: &str) -> String {
        let width = self.parameters.len();
        let mut text = String::new();
        for (at, &(size, _)) in self.parameters.iter().enumerate() {
            let spell = |value| {
                format!(
                    "{}{value}",
                    if self.is_negative(at, value) { "~" } else { "" }
                )
            };
            text += &format!(
                "P{at}: {}\n",
                (0..size).map(spell).collect::<Vec<_>>().join(", ")
            );
        }
        text += &format!("{groups}\n");
        for (condition, then, otherwise) in &self.constraints {
            let otherwise = otherwise
                .as_ref()
                .map(|rule| format!(" ELSE {}", rule.text(width)));
            let (condition, then) = (condition.text(width), then.text(width));
            text += &format!(
                "IF {condition} THEN {then}{};\n",
                otherwise.unwrap_or_default()
            );
        }
        text
    }

    /// The rows that satisfy the constraints whose indexes are `enforced`.
    fn rows(&self, enforced: impl Fn(usize) -> bool) -> Vec<Row> {
        let mut rows = vec![Row::new()];
        for &(size, _) in &self.parameters {
            let longer = |row: Row| (0..size).map(move |value| [&row[..], &[value]].concat());
            rows = rows.into_iter().flat_map(longer).collect();
        }
        rows.retain(|row| self.negatives(row) <= 1);
        for (index, (condition, then, otherwise)) in self.constraints.iter().enumerate() {
            let branch = |row: &Row| {
                if condition.holds(row) {
                    Some(then)
                } else {
                    otherwise.as_ref()
                }
            };
            rows.retain(|row| !enforced(index) || branch(row).is_none_or(|rule| rule.holds(row)));
        }
        rows
    }

    /// Covered and feasible combinations of `order` of the first `width` parameters.
    fn count(&self, table: &[Row], valid: &[Row], width: usize, order: usize) -> (u64, u64) {
        let combinations = |rows: &[Row], most_negatives: usize| {
            let mut found = BTreeSet::<Combination>::new();
            for set in (0..1u32 << width).filter(|set| set.count_ones() as usize == order) {
                for row in rows
                    .iter()
                    .filter(|row| self.negatives(row) <= most_negatives)
                {
                    found.insert(
                        (0..width)
                            .filter(|at| set >> at & 1 == 1)
                            .map(|at| (at, row[at]))
                            .collect(),
                    );
                }
            }
            found
        };
        let unmaskable = &combinations(table, 1) - &combinations(valid, 0);
        let covered = &combinations(table, 0) | &unmaskable;
        (covered.len() as u64, combinations(valid, 1).len() as u64)
    }
}

fn numbers(table: &Table) -> Vec<Row> {
    let number = |cell: &String| cell.trim_start_matches('~').parse().unwrap();
    table
        .rows()
        .map(|row| row.iter().map(number).collect())
        .collect()
}

fn table(rows: &[Row]) -> Table {
    let setting = |(at, value): (usize, &usize)| (format!("P{at}"), value.to_string());
    Table::from_settings(rows.iter().map(|row| row.iter().enumerate().map(setting)))
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn tables_and_proofs_agree_with_brute_force(case in case(), kept in any::<u64>()) {
        let width = case.parameters.len();
        let model = model(&case.text("CLUSTER first { P0, P1, P2 }"));
        let valid = case.rows(|_| true);
        let mut options = quick(case.order);
        options.seed = case.seed;
        let seeded: Vec<Row> = valid.iter().rev().take(case.seed as usize % 3).cloned().collect();
        options.seed_rows = Some(table(&seeded));
        let generated = match generate(&model, &options) {
            Err(Error::Contradiction { constraints, .. }) => {
                let named = |index| constraints.iter().any(|(line, _)| *line == width + 2 + index);
                prop_assert!(case.rows(named).is_empty());
                for spared in (0..case.constraints.len()).filter(|&index| named(index)) {
                    prop_assert!(!case.rows(|index| named(index) && index != spared).is_empty());
                }
                return Ok(());
            }
            outcome => outcome.unwrap(),
        };
        let rows = numbers(&generated.table);
        prop_assert!(rows.iter().all(|row| valid.contains(row)));
        prop_assert!(seeded.iter().all(|row| rows.contains(row)));
        for (width, order) in [(width, case.order), (3, 3)] {
            let (covered, feasible) = case.count(&rows, &valid, width, order);
            prop_assert_eq!(covered, feasible);
        }
        let values: usize = case.parameters.iter().map(|each| each.0).sum();
        let possible = case.count(&rows, &valid, width, 1).1 as usize;
        prop_assert_eq!(generated.warnings.len(), values - possible);

        // The checker, on some of those rows and some that may be invalid.
        let mut some = numbers(&generated.table.select(|row| kept >> (row % 64) & 1 == 1));
        some.extend(case.rows(|_| false).into_iter().step_by(17).take(3));
        let proof = check(&model, options.order, &table(&some)).unwrap();
        prop_assert_eq!(proof.invalid_rows.len(), some.iter().filter(|row| !valid.contains(row)).count());
        some.retain(|row| valid.contains(row));
        prop_assert_eq!(proof.coverage.len(), case.order + 1);
        for each in &proof.coverage {
            let width = if each.scope == Scope::Model { width } else { 3 };
            prop_assert_eq!((each.covered, each.feasible), case.count(&some, &valid, width, each.order));
        }
    }

    #[test]
    fn models_with_sub_models_get_valid_tables_that_pass_the_check(
        case in case(),
        groups in prop::sample::select(&[
            "{ P0, P1 } @ 1",
            "{ P0, P1, P2 } @ 2",
            "{ P0, P1 } @ 1\n{ P1, P2 } @ 1\nCLUSTER ends { P0, P2 }",
        ]),
    ) {
        let valid = case.rows(|_| true);
        prop_assume!(!valid.is_empty());
        let model = model(&case.text(groups));
        let mut options = quick(case.order.min(2));
        options.seed_rows = Some(table(&valid[..case.seed as usize % 2]));
        let table = generate(&model, &options).unwrap().table;
        let proof = check(&model, options.order, &table).unwrap();
        prop_assert!(proof.complete, "{}", proof);
        let rows = numbers(&table);
        prop_assert!(rows.iter().all(|row| valid.contains(row)));
        prop_assert!(valid[..case.seed as usize % 2].iter().all(|row| rows.contains(row)));
        let (covered, feasible) = case.count(&rows, &valid, case.parameters.len(), 1);
        prop_assert_eq!(covered, feasible);
    }
}
