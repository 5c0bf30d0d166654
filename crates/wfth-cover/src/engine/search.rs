//! Shrinks a covering array: takes out a row, then changes cells until nothing is missing.
//!
//! Each step picks a missing tuple and writes it where that costs least. If even that costs too
//! much, the tuple gains weight instead. A cell that has just changed is left alone for a step.

use std::cmp::Reverse;

use super::coverage::Coverage;
use super::rules::{Edit, Guide};
use super::{Cell, Rng, Row, Task};
use crate::Error;

/// The time stamp of a cell that a seed row fixes.
const LOCKED: u64 = u64::MAX;
/// The most rows that one step tries to repair.
const REPAIRS: usize = 6;
/// The most weight that a step may lose. The best figure depends on the model, so they take turns.
const TOLERANCES: [i64; 4] = [1, 2, 4, 2];
/// How seldom a tuple that no row can take with one change is forced into one.
const FORCE_ONE_IN: usize = 8;

/// A row that could take the missing tuple.
#[derive(Clone, Copy)]
struct Candidate {
    row: usize,
    /// Weight gained less weight lost, leaving repairs aside.
    score: i64,
    changed: u64,
}

pub(super) struct Search<'a> {
    coverage: Coverage<'a>,
    /// The smallest complete array so far.
    pub best: Vec<Row>,
    /// The fewest gaps that there have been since a row was last taken out.
    pub nearest: usize,
    /// The step at which each cell last changed.
    changed: Vec<Vec<u64>>,
    step: u64,
    edit: Edit,
    wanted: Vec<Cell>,
    /// For each wanted cell, the gaps that have it.
    related: Vec<Vec<usize>>,
    candidates: Vec<Candidate>,
    plan: Vec<Cell>,
    scratch: Row,
    /// The work that is done at each tolerance.
    period: u64,
}

impl<'a> Search<'a> {
    pub fn new(task: &Task<'a>, rows: Vec<Row>) -> Self {
        let mut changed = vec![vec![0; task.space.sizes.len()]; rows.len()];
        for (row, seed) in task.seeds.iter().enumerate() {
            for &(column, _) in seed {
                changed[row][column] = LOCKED;
            }
        }
        Self {
            coverage: Coverage::new(task, &rows),
            best: rows,
            nearest: usize::MAX,
            changed,
            step: 100,
            edit: Edit::default(),
            wanted: Vec::new(),
            related: Vec::new(),
            candidates: Vec::new(),
            plan: Vec::new(),
            scratch: Vec::new(),
            period: 30_000_000 + 100 * task.space.tuples() as u64,
        }
    }

    pub fn work(&self) -> u64 {
        self.coverage.work + self.edit.work
    }

    /// Goes on until `best` has `floor` rows, or `budget` more work is done.
    pub fn run(
        &mut self,
        task: &mut Task,
        floor: usize,
        budget: u64,
        rng: &mut Rng,
    ) -> Result<(), Error> {
        let end = self.work() + budget;
        while self.best.len() > floor && self.work() < end {
            if self.coverage.gaps.is_empty() {
                self.drop_row(task);
            } else {
                self.advance(task, rng)?;
            }
            self.nearest = self.nearest.min(self.coverage.gaps.len());
            if self.coverage.gaps.is_empty() {
                self.best = self.coverage.rows();
            }
        }
        Ok(())
    }

    fn drop_row(&mut self, task: &Task) {
        let coverage = &mut self.coverage;
        let unseeded = coverage.alive[task.seeds.len()..].iter().copied();
        if let Some(row) = unseeded.min_by_key(|&row| coverage.row_loss(row)) {
            coverage.remove(row);
        }
        coverage.work += (coverage.alive.len() * (task.space.sizes.len() + 40)) as u64;
        self.nearest = usize::MAX;
    }

    fn advance(&mut self, task: &mut Task, rng: &mut Rng) -> Result<(), Error> {
        self.step += 1;
        let gap = rng.below(self.coverage.gaps.len());
        self.wanted.clone_from(&self.coverage.gaps[gap].cells);
        self.list_candidates(rng.below(2) as u64);
        let tolerance = TOLERANCES[(self.work() / self.period) as usize % TOLERANCES.len()];
        match self.choose(task, rng) {
            Some((row, score)) if score >= -tolerance => self.apply(row),
            Some(_) => self.coverage.stress(gap),
            None => {
                self.coverage.stress(gap);
                if rng.below(FORCE_ONE_IN) == 0 {
                    self.force(task, rng)?;
                }
            }
        }
        Ok(())
    }

    /// Scores the rows that lack just one of the wanted cells.
    fn list_candidates(&mut self, tenure: u64) {
        let coverage = &self.coverage;
        self.related.resize(self.wanted.len(), Vec::new());
        for (related, cell) in self.related.iter_mut().zip(&self.wanted) {
            related.clear();
            related.extend(
                (0..coverage.gaps.len()).filter(|&gap| coverage.gaps[gap].cells.contains(cell)),
            );
        }
        self.candidates.clear();
        let mut work = 100 + (coverage.gaps.len() + coverage.alive.len()) * self.wanted.len() * 3;
        for &row in &coverage.alive {
            let cells = coverage.row(row);
            let (mut lacking, mut last) = (0, 0);
            for (index, &(column, value)) in self.wanted.iter().enumerate() {
                let differs = usize::from(cells[column] != value);
                lacking += differs;
                last += differs * index;
            }
            if lacking != 1 {
                continue;
            }
            let column = self.wanted[last].0;
            let changed = self.changed[row][column];
            if changed >= self.step - tenure {
                continue;
            }
            let mut gain = 0;
            for &gap in &self.related[last] {
                let fits = |&(other, value): &Cell| other == column || cells[other] == value;
                if coverage.gaps[gap].cells.iter().all(fits) {
                    gain += coverage.weight(gap);
                }
            }
            work += 15 + 6 * self.related[last].len();
            self.candidates.push(Candidate {
                row,
                score: gain as i64 - coverage.loss(row, column) as i64,
                changed,
            });
        }
        self.coverage.work += work as u64;
    }

    /// The best candidate and its score once repairs are paid for. Leaves its changes in `plan`.
    fn choose(&mut self, task: &Task, rng: &mut Rng) -> Option<(usize, i64)> {
        let mut best: Option<(usize, i64)> = None;
        for _ in 0..REPAIRS {
            let rank = |&index: &usize| {
                let candidate = self.candidates[index];
                (candidate.score, Reverse(candidate.changed))
            };
            let Some(index) = (0..self.candidates.len()).max_by_key(rank) else {
                break;
            };
            let Candidate { row, score, .. } = self.candidates.swap_remove(index);
            if best.is_some_and(|(_, best)| best >= score) {
                break;
            }
            if !self.try_in(task, row, Guide::Random(rng)) {
                continue;
            }
            let repairs = self.edit.undo[1..].iter();
            let cost: u64 = repairs.map(|cell| self.coverage.loss(row, cell.0)).sum();
            let score = score - cost as i64;
            if best.is_none_or(|(_, best)| score > best) {
                best = Some((row, score));
                self.keep_plan();
            }
            if cost == 0 {
                break;
            }
        }
        best
    }

    /// Writes the wanted cells into a random row, however many changes that takes.
    fn force(&mut self, task: &mut Task, rng: &mut Rng) -> Result<(), Error> {
        if self.coverage.alive.is_empty() {
            return Ok(());
        }
        let row = self.coverage.alive[rng.below(self.coverage.alive.len())];
        let fixed: Vec<Cell> = task.seeds.get(row).cloned().unwrap_or_default();
        let clashes = |&(column, value): &Cell| {
            self.changed[row][column] == LOCKED && self.coverage.row(row)[column] != value
        };
        if self.wanted.iter().any(clashes) {
            return Ok(());
        }
        if !self.try_in(task, row, Guide::Random(rng)) {
            self.edit.work += task.solver.work();
            let valid = task.solver.complete(&[&fixed[..], &self.wanted].concat())?;
            if !valid.is_some_and(|valid| self.try_in(task, row, Guide::Towards(&valid))) {
                return Ok(());
            }
        }
        self.keep_plan();
        self.apply(row);
        Ok(())
    }

    /// Works out in `scratch` what `row` becomes when it takes the wanted cells.
    fn try_in(&mut self, task: &Task, row: usize, guide: Guide) -> bool {
        self.coverage.row(row).clone_into(&mut self.scratch);
        let locked = |column: usize| self.changed[row][column] == LOCKED;
        (task.rules).impose(
            &mut self.scratch,
            &self.wanted,
            locked,
            guide,
            &mut self.edit,
        )
    }

    fn keep_plan(&mut self) {
        self.plan.clear();
        let changes = self.edit.undo.iter();
        (self.plan).extend(changes.map(|&(column, _)| (column, self.scratch[column])));
    }

    fn apply(&mut self, row: usize) {
        for &cell in &self.plan {
            self.coverage.set(row, cell);
            self.changed[row][cell.0] = self.step;
        }
    }

    /// Draws each cell of `best` that coverage does not depend on again, by the task's weights.
    pub fn favour_weights(&mut self, task: &Task, rng: &mut Rng) -> Vec<Row> {
        for row in 0..self.best.len() {
            for (column, weights) in task.weights.iter().enumerate() {
                let spare = self.coverage.loss(row, column) == 0;
                if weights.is_empty() || !spare || self.changed[row][column] == LOCKED {
                    continue;
                }
                self.wanted = vec![(column, rng.weighted(weights) as u16)];
                if self.try_in(task, row, Guide::Random(rng)) && self.edit.undo.len() == 1 {
                    self.keep_plan();
                    self.apply(row);
                }
            }
        }
        self.coverage.rows()
    }
}
