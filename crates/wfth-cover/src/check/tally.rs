//! Counts the combinations that a table has, and those that it should have.

use std::collections::HashMap;

use super::oracle::Oracle;
use super::rows::ValidRow;
use super::{Coverage, Scope};
use crate::{Error, Model};

/// How many missing combinations each count keeps.
const MOST_MISSING: usize = 1_000;

/// A parameter and one of its values.
pub(super) type Setting = (usize, usize);

/// Something that is combined with others: a parameter, or a sub-model.
pub(super) struct Axis {
    pub options: Vec<Vec<Setting>>,
    /// The option that each valid row takes.
    taken: Vec<usize>,
}

impl Axis {
    pub fn parameter(model: &Model, parameter: usize, rows: &[ValidRow]) -> Self {
        let values = 0..model.parameters[parameter].values.len();
        Self {
            options: values.map(|value| vec![(parameter, value)]).collect(),
            taken: rows.iter().map(|row| row.values[parameter]).collect(),
        }
    }

    /// Its options are the configurations that occur in the rows.
    pub fn sub_model(parameters: &[usize], rows: &[ValidRow]) -> Self {
        let (mut options, mut taken, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
        for row in rows {
            let option: Vec<Setting> = parameters.iter().map(|&at| (at, row.values[at])).collect();
            taken.push(*numbers.entry(option).or_insert_with_key(|option| {
                options.push(option.clone());
                options.len() - 1
            }));
        }
        Self { options, taken }
    }
}

/// The best row in which a combination occurs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    Nowhere,
    WithNegative,
    Plainly,
}

pub(super) struct Tally<'a> {
    model: &'a Model,
    rows: &'a [ValidRow],
    any_row: Oracle,
    plain_row: Oracle,
}

impl<'a> Tally<'a> {
    /// Counts as feasible only what is possible with the options of `limited`.
    pub fn new(model: &'a Model, rows: &'a [ValidRow], limited: &[Axis]) -> Self {
        Self {
            model,
            rows,
            any_row: Oracle::new(model, limited, true),
            plain_row: Oracle::new(model, limited, false),
        }
    }

    pub fn count(&mut self, scope: Scope, axes: &[&Axis], order: usize) -> Result<Coverage, Error> {
        let mut coverage = Coverage {
            scope,
            order,
            covered: 0,
            feasible: 0,
            missing: Vec::new(),
        };
        let mut picked = Vec::new();
        let mut next = 0;
        loop {
            if picked.len() < order && axes.len() - next >= order - picked.len() {
                picked.push(next);
                next += 1;
                continue;
            }
            if picked.len() == order {
                let set: Vec<&Axis> = picked.iter().map(|&at| axes[at]).collect();
                self.count_set(&set, &mut coverage)?;
            }
            match picked.pop() {
                Some(last) => next = last + 1,
                None => return Ok(coverage),
            }
        }
    }

    fn count_set(&mut self, set: &[&Axis], coverage: &mut Coverage) -> Result<(), Error> {
        let mut seen = vec![Seen::Nowhere; set.iter().map(|axis| axis.options.len()).product()];
        for (index, row) in self.rows.iter().enumerate() {
            let place = (set.iter()).fold(0, |place, axis| {
                place * axis.options.len() + axis.taken[index]
            });
            let here = if row.has_negative {
                Seen::WithNegative
            } else {
                Seen::Plainly
            };
            seen[place] = seen[place].max(here);
        }
        let mut settings = Vec::new();
        for (mut place, seen) in seen.into_iter().enumerate() {
            if seen == Seen::Plainly {
                coverage.covered += 1;
                coverage.feasible += 1;
                continue;
            }
            settings.clear();
            for axis in set.iter().rev() {
                settings.extend(&axis.options[place % axis.options.len()]);
                place /= axis.options.len();
            }
            if seen == Seen::Nowhere && !self.any_row.allows(&settings)? {
                continue;
            }
            coverage.feasible += 1;
            // A negative value masks the rest of its row, unless there is no other way to run it.
            if seen == Seen::WithNegative && !self.plain_row.allows(&settings)? {
                coverage.covered += 1;
            } else if coverage.missing.len() < MOST_MISSING {
                settings.sort_unstable();
                settings.dedup();
                coverage
                    .missing
                    .push(settings.iter().map(|&each| self.spell(each)).collect());
            }
        }
        Ok(())
    }

    fn spell(&self, (parameter, value): Setting) -> (String, String) {
        let parameter = &self.model.parameters[parameter];
        (
            parameter.name.clone(),
            self.model.spell(&parameter.values[value], 0),
        )
    }
}
