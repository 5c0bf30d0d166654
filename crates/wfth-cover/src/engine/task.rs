//! One covering problem.

use super::rules::Rules;
use super::{Cell, Formula, Row, Solver, Space, for_each_subset};
use crate::Error;

pub(crate) struct Task<'a> {
    pub(super) space: &'a Space,
    pub(super) rules: Rules,
    pub(super) solver: Solver,
    /// For each tuple: false once it is known to be impossible or covered elsewhere.
    pub(super) needed: Vec<bool>,
    /// For each column, the values that some valid row has.
    pub(super) live: Vec<Vec<u16>>,
    /// Whether no tuple was left out for being covered elsewhere.
    pub(super) symmetric: bool,
    /// Cells that the first rows must have.
    pub(super) seeds: Vec<Vec<Cell>>,
    /// How much each value is preferred. Empty for a column whose values are alike.
    pub weights: Vec<Vec<u64>>,
    /// Columns of which every so many are combined: the part that a construction can cover.
    pub regular: Option<(Vec<usize>, usize)>,
}

impl<'a> Task<'a> {
    /// The task of covering `space` with rows that satisfy `formulas`, if any row does.
    pub fn new(space: &'a Space, formulas: &[Formula]) -> Result<Option<Self>, Error> {
        let mut solver = Solver::new(&space.sizes, formulas);
        if solver.complete(&[])?.is_none() {
            return Ok(None);
        }
        let mut task = Self {
            space,
            rules: Rules::new(&space.sizes, formulas),
            solver,
            needed: vec![true; space.tuples()],
            live: Vec::new(),
            symmetric: true,
            seeds: Vec::new(),
            weights: Vec::new(),
            regular: None,
        };
        task.rule_out()?;
        Ok(Some(task))
    }

    /// Drops the tuples that propagation shows to be impossible, at one question for each value.
    /// The greedy construction finds the rest, at one question for each tuple.
    fn rule_out(&mut self) -> Result<(), Error> {
        let space = self.space;
        let combined = (0..space.blocks()).any(|block| space.members(block).len() > 1);
        let mut excluded = Vec::new();
        for (column, &size) in space.sizes.iter().enumerate() {
            let mut by_value = Vec::new();
            for value in 0..size as u16 {
                by_value.push(self.solver.excluded_by((column, value))?.map(|cells| {
                    let wanted = cells.into_iter().filter(|_| combined);
                    let mut keys: Vec<u32> = wanted.map(key).collect();
                    keys.sort_unstable();
                    keys
                }));
            }
            let live = (0..size as u16).filter(|&value| by_value[usize::from(value)].is_some());
            self.live.push(live.collect());
            excluded.push(by_value);
        }
        let mut cells = Vec::new();
        for block in 0..space.blocks() {
            let members = space.members(block);
            if !(members.iter()).any(|member| self.rules.binds(member.column as usize)) {
                continue;
            }
            for tuple in space.range(block) {
                cells.clear();
                cells.extend(space.cells(block, tuple));
                cells.retain(|cell| self.rules.binds(cell.0));
                self.needed[tuple] = cells.iter().all(|&(column, value)| {
                    let keys = excluded[column][usize::from(value)].as_ref();
                    keys.is_some_and(|keys| {
                        let mut others = cells.iter().filter(|other| other.0 != column);
                        others.all(|&other| keys.binary_search(&key(other)).is_err())
                    })
                });
            }
        }
        Ok(())
    }

    /// Begins the array with each of `seeds` that fits a valid row, and returns the others.
    pub fn take_seeds(&mut self, seeds: Vec<Vec<Cell>>) -> Result<Vec<Vec<Cell>>, Error> {
        let mut unfit = Vec::new();
        for seed in seeds {
            match self.solver.complete(&seed)? {
                Some(_) => self.seeds.push(seed),
                None => unfit.push(seed),
            }
        }
        Ok(unfit)
    }

    /// Asks for no tuple that these rows have.
    pub fn skip_covered(&mut self, rows: &[Row]) {
        self.symmetric &= rows.is_empty();
        for block in 0..self.space.blocks() {
            for tuple in rows.iter().filter_map(|row| self.space.tuple(block, row)) {
                self.needed[tuple] = false;
            }
        }
    }

    /// No array has fewer rows. Only right once every impossible tuple has been dropped.
    pub(super) fn lower_bound(&self) -> usize {
        let needed = |block| (self.needed[self.space.range(block)].iter()).filter(|&&is| is);
        let fullest = (0..self.space.blocks()).map(|block| needed(block).count());
        fullest.max().unwrap_or(0).max(self.seeds.len())
    }
}

fn key((column, value): Cell) -> u32 {
    (column as u32) << 16 | u32::from(value)
}

/// The space of all pairs of columns with these sizes.
pub(super) fn all_pairs(sizes: &[usize]) -> Space {
    let mut space = Space::new(sizes.to_vec());
    let columns: Vec<usize> = (0..sizes.len()).collect();
    for_each_subset(&columns, 2, |pair| space.add(pair));
    space
}
