//! Answers whether some cells can be part of a valid row.

use std::collections::HashMap;

use super::{Cell, Formula, Row};
use crate::Error;
use crate::sat::{Lit, Sat};

pub(crate) struct Solver {
    sat: Sat,
    /// A literal for each value of each column that a formula reads.
    values: Vec<Vec<Lit>>,
    /// Sets of cells that no valid row has, under their first cell.
    refuted: HashMap<Cell, Vec<Vec<Cell>>>,
    /// The cell that each literal rules out, by the literal's index.
    denials: Vec<Option<Cell>>,
}

impl Solver {
    pub fn new(sizes: &[usize], formulas: &[Formula]) -> Self {
        let mut solver = Self::unbound(sizes, formulas);
        for formula in formulas {
            let holds = solver.encode(formula);
            solver.sat.add([holds]);
        }
        solver
    }

    fn unbound(sizes: &[usize], formulas: &[Formula]) -> Self {
        let mut columns = Vec::new();
        formulas.iter().for_each(|each| each.columns(&mut columns));
        columns.sort_unstable();
        columns.dedup();
        let mut sat = Sat::new();
        let mut values = vec![Vec::new(); sizes.len()];
        let mut denials = Vec::new();
        for column in columns {
            values[column] = sat.choice(sizes[column]);
            for (value, &literal) in values[column].iter().enumerate() {
                let index = (!literal).idx() as usize;
                denials.resize(denials.len().max(index + 1), None);
                denials[index] = Some((column, value as u16));
            }
        }
        Self {
            sat,
            values,
            refuted: HashMap::new(),
            denials,
        }
    }

    /// If no row satisfies all of `formulas`: the indexes of a minimal set that none satisfies.
    pub fn contradiction(
        sizes: &[usize],
        formulas: &[Formula],
    ) -> Result<Option<Vec<usize>>, Error> {
        let mut solver = Self::unbound(sizes, formulas);
        let switches: Vec<Lit> = formulas.iter().map(|each| solver.encode(each)).collect();
        if solver.sat.solve(&switches)? {
            return Ok(None);
        }
        let mut suspects: Vec<usize> = (0..formulas.len()).collect();
        suspects.retain(|&index| solver.sat.blames(switches[index]));
        for spared in suspects.clone() {
            let rest: Vec<usize> = suspects.iter().copied().filter(|&i| i != spared).collect();
            let assumed: Vec<Lit> = rest.iter().map(|&index| switches[index]).collect();
            if !solver.sat.solve(&assumed)? {
                suspects = rest;
            }
        }
        Ok(Some(suspects))
    }

    /// A literal that implies the formula.
    fn encode(&mut self, formula: &Formula) -> Lit {
        let holds = self.sat.fresh();
        match formula {
            Formula::In(column, set) => {
                let values = self.values[*column].iter().zip(set.iter());
                let allowed = values.clone().filter(|(_, marked)| **marked);
                self.sat.add(allowed.map(|(&is, _)| is).chain([!holds]));
                for (&is, _) in values.filter(|(_, marked)| !**marked) {
                    self.sat.add([!holds, !is]);
                }
            }
            Formula::All(parts) => {
                for part in parts {
                    let part = self.encode(part);
                    self.sat.add([!holds, part]);
                }
            }
            Formula::Any(parts) => {
                let parts: Vec<Lit> = parts.iter().map(|part| self.encode(part)).collect();
                self.sat.add(parts.into_iter().chain([!holds]));
            }
            Formula::AtMostOne(sets) => {
                let mut flags = Vec::new();
                for (column, set) in sets {
                    let flag = self.sat.fresh();
                    let values = self.values[*column].iter().zip(set.iter());
                    for (&is, _) in values.filter(|(_, marked)| **marked) {
                        self.sat.add([!holds, !is, flag]);
                    }
                    flags.push(flag);
                }
                self.sat.at_most_one(&flags);
            }
        }
        holds
    }

    /// A valid row that has `cells`, if there is one.
    pub fn complete(&mut self, cells: &[Cell]) -> Result<Option<Row>, Error> {
        let known = cells.iter().filter_map(|cell| self.refuted.get(cell));
        if (known.flatten()).any(|core| core.iter().all(|cell| cells.contains(cell))) {
            return Ok(None);
        }
        let literal = |&(column, value): &Cell| self.values[column].get(usize::from(value));
        let assumed: Vec<Lit> = cells.iter().filter_map(literal).copied().collect();
        if !self.sat.solve(&assumed)? {
            let blamed = |cell: &&Cell| literal(cell).is_some_and(|&is| self.sat.blames(is));
            let core: Vec<Cell> = cells.iter().filter(blamed).copied().collect();
            // A core as long as the question will not be asked about again.
            if !core.is_empty() && core.len() < cells.len() {
                self.refuted.entry(core[0]).or_default().push(core);
            }
            return Ok(None);
        }
        let chosen = |values: &Vec<Lit>| values.iter().position(|&is| self.sat.holds(is));
        let mut row: Row = (self.values.iter())
            .map(|values| chosen(values).unwrap_or(0) as u16)
            .collect();
        for &(column, value) in cells {
            row[column] = value;
        }
        Ok(Some(row))
    }

    /// Cells that plainly can't be in a row with this one, or `None` if no valid row has it.
    pub fn excluded_by(&mut self, (column, value): Cell) -> Result<Option<Vec<Cell>>, Error> {
        let Some(&is) = self.values[column].get(usize::from(value)) else {
            return Ok(Some(Vec::new()));
        };
        let denied = |literal: &Lit| *self.denials.get(literal.idx() as usize)?;
        let other = |cell: &Cell| cell.0 != column;
        let consequences = self.sat.consequences(is)?;
        Ok(consequences.map(|all| all.iter().filter_map(denied).filter(other).collect()))
    }

    /// The work of one question.
    pub(super) fn work(&self) -> u64 {
        500 + 100 * self.denials.len() as u64
    }
}
