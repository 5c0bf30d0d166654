//! A model's constraints as the engine's formulas.

use std::rc::Rc;

use crate::engine::{Formula, Solver};
use crate::model::Predicate;
use crate::{Error, Model};

pub(super) fn constraints(model: &Model) -> Vec<Formula> {
    (model.constraints.iter())
        .map(|constraint| formula(&constraint.predicate, true))
        .collect()
}

/// Holds when `predicate` has the value `truth`.
fn formula(predicate: &Predicate, truth: bool) -> Formula {
    let term = |parameter: usize, set: &[bool]| {
        Formula::In(parameter, set.iter().map(|&is| is == truth).collect())
    };
    let each = |parts: &[Predicate]| parts.iter().map(|part| formula(part, truth)).collect();
    match predicate {
        Predicate::Term(parameter, set) => term(*parameter, set),
        Predicate::Relation(left, right, table) => {
            let given = |(value, set): (usize, &Vec<bool>)| {
                let others = (0..table.len()).map(|other| other != value).collect();
                Formula::Any(vec![Formula::In(*left, others), term(*right, set)])
            };
            Formula::All(table.iter().enumerate().map(given).collect())
        }
        Predicate::Not(inner) => formula(inner, !truth),
        Predicate::And(parts) if truth => Formula::All(each(parts)),
        Predicate::Or(parts) if !truth => Formula::All(each(parts)),
        Predicate::And(parts) | Predicate::Or(parts) => Formula::Any(each(parts)),
        Predicate::If(parts) => {
            let [condition, then, otherwise] = &**parts;
            let branch = |taken: bool, result| {
                Formula::Any(vec![formula(condition, !taken), formula(result, truth)])
            };
            Formula::All(vec![branch(true, then), branch(false, otherwise)])
        }
    }
}

fn negatives(model: &Model) -> Vec<(usize, Rc<[bool]>)> {
    (model.parameters.iter().enumerate())
        .filter(|(_, parameter)| parameter.has_negatives())
        .map(|(index, parameter)| (index, parameter.negatives().into()))
        .collect()
}

/// The rule of each pass: rows without a negative value, then rows that may have one. A negative
/// value may stop the app early, so whatever can be covered without one has to be.
pub(super) fn passes(model: &Model) -> Vec<Formula> {
    let negatives = negatives(model);
    let positive = |(parameter, set): &(usize, Rc<[bool]>)| {
        Formula::In(*parameter, set.iter().map(|&is| !is).collect())
    };
    let mut passes = vec![Formula::All(negatives.iter().map(positive).collect())];
    if !negatives.is_empty() {
        passes.push(Formula::AtMostOne(negatives));
    }
    passes
}

/// Fails if no row is valid, naming the constraints at fault.
pub(crate) fn refuse_contradiction(model: &Model) -> Result<(), Error> {
    let mut formulas = constraints(model);
    formulas.push(Formula::AtMostOne(negatives(model)));
    let Some(faulty) = Solver::contradiction(&model.sizes(), &formulas)? else {
        return Ok(());
    };
    Err(Error::Contradiction {
        constraints: (faulty
            .iter()
            .filter_map(|&index| model.constraints.get(index)))
        .map(|constraint| (constraint.line, constraint.text.clone()))
        .collect(),
        negatives: faulty.contains(&model.constraints.len()),
    })
}
