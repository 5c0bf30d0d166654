//! Covers one space: first with rows that have no negative value, then with rows that have one.

use super::formulas;
use crate::engine::{Cell, Formula, Rng, Row, Solver, Space, Task, solve};
use crate::{Error, Model};

/// What the rows of a model must obey.
#[derive(Clone)]
pub(super) struct Passes {
    /// The formulas of each pass. A later pass allows all that an earlier one does.
    formulas: Vec<Vec<Formula>>,
    weights: Vec<Vec<u64>>,
}

impl Passes {
    pub fn new(model: &Model) -> Self {
        let constraints = formulas::constraints(model);
        let weights = model.parameters.iter().map(|parameter| {
            let weights: Vec<u64> = parameter
                .values
                .iter()
                .map(|value| value.weight.into())
                .collect();
            let alike = weights.iter().all(|&weight| weight == weights[0]);
            if alike { Vec::new() } else { weights }
        });
        Self {
            formulas: (formulas::passes(model).into_iter())
                .map(|rule| [constraints.clone(), vec![rule]].concat())
                .collect(),
            weights: weights.collect(),
        }
    }

    pub fn restrict(&mut self, rule: &Formula) {
        self.formulas
            .iter_mut()
            .for_each(|pass| pass.push(rule.clone()));
    }

    pub fn solvers(&self, sizes: &[usize]) -> impl DoubleEndedIterator<Item = Solver> {
        self.formulas.iter().map(|pass| Solver::new(sizes, pass))
    }

    /// `regular` is the columns of which every so many are combined.
    pub fn cover(
        &self,
        space: &Space,
        regular: (Vec<usize>, usize),
        mut seeds: Vec<Vec<Cell>>,
        budget: u64,
        rng: &mut Rng,
    ) -> Result<Vec<Row>, Error> {
        let mut rows = Vec::new();
        let mut regular = Some(regular);
        for formulas in &self.formulas {
            let Some(mut task) = Task::new(space, formulas)? else {
                continue;
            };
            seeds = task.take_seeds(seeds)?;
            task.skip_covered(&rows);
            task.regular = regular.take();
            task.weights.clone_from(&self.weights);
            rows.extend(solve(&mut task, budget / self.formulas.len() as u64, rng)?);
        }
        Ok(rows)
    }
}
