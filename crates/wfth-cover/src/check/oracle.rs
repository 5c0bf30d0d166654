//! Decides whether some valid row could have a combination.

use std::collections::{HashMap, HashSet};

use super::tally::{Axis, Setting};
use crate::model::Predicate;
use crate::sat::{Lit, Sat};
use crate::{Error, Model};

/// How many of the solver's solutions are kept to answer later questions.
const MOST_EXAMPLES: usize = 1 << 14;

pub(super) struct Oracle {
    sat: Sat,
    /// A literal for each value of each parameter that is not free.
    values: Vec<Vec<Lit>>,
    /// For each of those, a bit for each kept solution that has the value.
    examples: Vec<Vec<Vec<u64>>>,
    kept: usize,
    /// For some literals: the sorted literals that follow from it, or `None` if it is never true.
    implied: HashMap<Lit, Option<Vec<Lit>>>,
    refuted: HashSet<Vec<Lit>>,
}

impl Oracle {
    /// For rows that satisfy the constraints, take one option of each of `limited`, and have no
    /// negative value or, if `negative`, at most one.
    pub fn new(model: &Model, limited: &[Axis], negative: bool) -> Self {
        let mut bound: Vec<bool> = model
            .parameters
            .iter()
            .map(|each| each.has_negatives())
            .collect();
        for constraint in &model.constraints {
            constraint.predicate.mark(&mut bound);
        }
        for &(parameter, _) in limited.iter().flat_map(|axis| &axis.options).flatten() {
            bound[parameter] = true;
        }
        let mut sat = Sat::new();
        let values: Vec<Vec<Lit>> = (model.sizes().into_iter().zip(bound))
            .map(|(size, bound)| if bound { sat.choice(size) } else { Vec::new() })
            .collect();
        let mut oracle = Self {
            sat,
            examples: values
                .iter()
                .map(|each| vec![Vec::new(); each.len()])
                .collect(),
            values,
            kept: 0,
            implied: HashMap::new(),
            refuted: HashSet::new(),
        };
        for constraint in &model.constraints {
            let truth = oracle.gate(&constraint.predicate);
            oracle.sat.add([truth]);
        }
        for axis in limited {
            let mut taken = Vec::new();
            for option in &axis.options {
                let literals = option.iter().map(|&(at, value)| oracle.values[at][value]);
                taken.push(oracle.all(literals.collect()));
            }
            oracle.sat.add(taken);
        }
        let negatives: Vec<Lit> = (model.parameters.iter().zip(&oracle.values))
            .flat_map(|(parameter, literals)| parameter.values.iter().zip(literals))
            .filter_map(|(value, &literal)| value.negative.then_some(literal))
            .collect();
        if negative {
            oracle.sat.at_most_one(&negatives);
        } else {
            negatives
                .into_iter()
                .for_each(|literal| oracle.sat.add([!literal]));
        }
        oracle
    }

    /// A literal that is true just when the predicate is.
    fn gate(&mut self, predicate: &Predicate) -> Lit {
        match predicate {
            Predicate::Term(parameter, truth) => self.among(*parameter, truth),
            Predicate::Relation(left, right, truth) => {
                let output = self.sat.fresh();
                for (value, truth) in truth.iter().enumerate() {
                    let (given, holds) = (self.values[*left][value], self.among(*right, truth));
                    self.sat.add([!given, !holds, output]);
                    self.sat.add([!given, holds, !output]);
                }
                output
            }
            Predicate::Not(inner) => !self.gate(inner),
            Predicate::And(parts) => {
                let inputs = parts.iter().map(|part| self.gate(part)).collect();
                self.all(inputs)
            }
            Predicate::Or(parts) => {
                let inputs = parts.iter().map(|part| !self.gate(part)).collect();
                !self.all(inputs)
            }
            Predicate::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.gate(part));
                let failures = [
                    self.all(vec![condition, !then]),
                    self.all(vec![!condition, !otherwise]),
                ];
                self.all(failures.map(|failure| !failure).to_vec())
            }
        }
    }

    fn among(&mut self, parameter: usize, truth: &[bool]) -> Lit {
        let values = self.values[parameter].iter().zip(truth);
        let (inside, outside): (Vec<_>, Vec<_>) = values.partition(|(_, is)| **is);
        let [inside, outside] =
            [inside, outside].map(|side| side.iter().map(|(is, _)| !**is).collect());
        // Saying it both ways lets propagation alone settle most questions.
        let (none_outside, none_inside) = (self.all(outside), self.all(inside));
        self.sat.add([none_outside, none_inside]);
        self.sat.add([!none_outside, !none_inside]);
        none_outside
    }

    fn all(&mut self, inputs: Vec<Lit>) -> Lit {
        let output = self.sat.fresh();
        inputs
            .iter()
            .for_each(|&input| self.sat.add([!output, input]));
        self.sat
            .add(inputs.into_iter().map(|input| !input).chain([output]));
        output
    }

    pub fn allows(&mut self, settings: &[Setting]) -> Result<bool, Error> {
        let bound = settings
            .iter()
            .filter(|(at, _)| !self.values[*at].is_empty());
        let assumed: Vec<Lit> = bound
            .clone()
            .map(|&(at, value)| self.values[at][value])
            .collect();
        let excludes = |literal: &Lit| match self.implied.get(literal) {
            None => false,
            Some(None) => true,
            Some(Some(implied)) => assumed
                .iter()
                .any(|&other| implied.binary_search(&!other).is_ok()),
        };
        if assumed.iter().any(excludes) {
            return Ok(false);
        }
        let shared = |word: usize| {
            let bits = bound
                .clone()
                .map(|&(at, value)| self.examples[at][value].get(word));
            bits.fold(u64::MAX, |all, bits| all & bits.unwrap_or(&0))
        };
        if (0..self.kept.div_ceil(64))
            .rev()
            .any(|word| shared(word) != 0)
        {
            return Ok(true);
        }
        if self.refuted.contains(&assumed) {
            return Ok(false);
        }
        if self.sat.solve(&assumed)? {
            self.keep_example();
            return Ok(true);
        }
        for &literal in &assumed {
            if !self.implied.contains_key(&literal) {
                let mut implied = self.sat.consequences(literal)?;
                implied
                    .iter_mut()
                    .for_each(|implied| implied.sort_unstable());
                self.implied.insert(literal, implied);
            }
        }
        self.refuted.insert(assumed);
        Ok(false)
    }

    fn keep_example(&mut self) {
        if self.kept == MOST_EXAMPLES {
            return;
        }
        for (literals, examples) in self.values.iter().zip(&mut self.examples) {
            if let Some(value) = literals.iter().position(|&literal| self.sat.holds(literal)) {
                examples[value].resize(self.kept / 64 + 1, 0);
                examples[value][self.kept / 64] |= 1 << (self.kept % 64);
            }
        }
        self.kept += 1;
    }
}
