//! Shares a budget of work between the constructions and the search.
//!
//! A unit of work is meant to take about a nanosecond.

use super::construct::{self, Shape};
use super::search::Search;
use super::space::FREE;
use super::task::all_pairs;
use super::{Rng, Row, Task, greedy};
use crate::Error;

/// A small task gets one part in this many of the budget for each of its tuples.
const TUPLES_FOR_FULL_BUDGET: u64 = 2_000;

/// A complete array, and how near the search came to one with a row less.
struct Entry {
    rows: Vec<Row>,
    nearest: usize,
}

struct Race<'t, 'a> {
    task: &'t mut Task<'a>,
    rng: &'t mut Rng,
    /// No array is smaller.
    floor: usize,
    left: u64,
    /// Best first.
    entries: Vec<Entry>,
}

/// Rows that satisfy the task's rules and have each of its tuples that such a row can have.
pub(crate) fn solve(task: &mut Task, budget: u64, rng: &mut Rng) -> Result<Vec<Row>, Error> {
    let tuples = (task.space.tuples() as u64).min(TUPLES_FOR_FULL_BUDGET);
    let budget = budget / TUPLES_FOR_FULL_BUDGET * tuples;
    let (rows, build_work) = greedy::build(task, &[], rng)?;
    let mut race = Race {
        floor: task.lower_bound(),
        left: budget,
        entries: Vec::new(),
        task,
        rng,
    };
    // With no budget for a second start, there is no use in a short trial of the first.
    let trial = budget / if budget < build_work { 2 } else { 40 };
    race.enter(rows, trial)?;
    race.try_constructions(budget, build_work, trial)?;
    let rows = race.finish()?;
    if task.weights.iter().all(Vec::is_empty) {
        return Ok(rows);
    }
    Ok(Search::new(task, rows).favour_weights(task, rng))
}

/// A pairwise array without constraints, as a part of a construction. Unless `diagonal`, it may
/// leave out the pairs of equal values.
pub(super) fn pairwise(
    sizes: &[usize],
    diagonal: bool,
    budget: u64,
    rng: &mut Rng,
) -> Result<Vec<Row>, Error> {
    let space = all_pairs(sizes);
    let Some(mut task) = Task::new(&space, &[])? else {
        return Ok(Vec::new());
    };
    if !diagonal {
        let largest = sizes.iter().copied().max().unwrap_or(0) as u16;
        let constant = |value| {
            let fit = |&size: &usize| {
                if usize::from(value) < size {
                    value
                } else {
                    FREE
                }
            };
            sizes.iter().map(fit).collect()
        };
        task.skip_covered(&(0..largest).map(constant).collect::<Vec<Row>>());
    }
    task.regular = Some(((0..sizes.len()).collect(), 2));
    solve(&mut task, budget, rng)
}

impl Race<'_, '_> {
    fn best(&self) -> usize {
        self.entries[0].rows.len()
    }

    fn is_over(&self) -> bool {
        self.best() <= self.floor || self.left == 0
    }

    fn spend(&mut self, work: u64) {
        self.left = self.left.saturating_sub(work);
    }

    /// Searches from `rows` for a while, and ranks the result.
    fn enter(&mut self, rows: Vec<Row>, budget: u64) -> Result<(), Error> {
        let mut entry = Entry { rows, nearest: 0 };
        if entry.rows.len() > self.floor {
            let mut search = Search::new(self.task, entry.rows);
            search.run(self.task, self.floor, budget, self.rng)?;
            self.spend(search.work());
            entry = Entry {
                nearest: search.nearest,
                rows: search.best,
            };
        }
        self.entries.push(entry);
        (self.entries).sort_by_key(|entry| (entry.rows.len(), entry.nearest));
        Ok(())
    }

    /// Spends up to about half of `budget` on other starting points.
    fn try_constructions(&mut self, budget: u64, build_work: u64, trial: u64) -> Result<(), Error> {
        let Some(shape) = Shape::of(self.task) else {
            return Ok(());
        };
        if self.task.seeds.is_empty() {
            self.floor = self.floor.max(construct::proven_minimum(&shape, self.task));
        }
        for recipe in construct::recipes(&shape, self.best()) {
            // The first recipe is tried whenever the budget can pay for it at all.
            let reserve = if self.entries.len() > 1 {
                budget / 2
            } else {
                0
            };
            if self.is_over() || self.left < reserve + build_work {
                break;
            }
            let (start, work) = recipe.make(&shape, self.best(), budget, self.rng)?;
            self.spend(work);
            if let Some(start) = start {
                let start = shape.place(&start, self.task, self.rng);
                let (rows, work) = greedy::build(self.task, &start, self.rng)?;
                self.spend(work);
                self.enter(rows, trial)?;
            }
        }
        Ok(())
    }

    /// Gives the two best arrays a longer trial, and the better of them the rest.
    fn finish(mut self) -> Result<Vec<Row>, Error> {
        self.entries.truncate(2);
        if self.entries.len() == 2 && !self.is_over() {
            let share = self.left / 6;
            for entry in std::mem::take(&mut self.entries) {
                self.enter(entry.rows, share)?;
            }
        }
        if !self.is_over() {
            let leader = self.entries.remove(0);
            self.enter(leader.rows, self.left)?;
        }
        Ok(self.entries.remove(0).rows)
    }
}
