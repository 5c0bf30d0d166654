//! Completes a set of partial rows into a covering array, a cell at a time.

use std::cmp::Reverse;

use super::rules::{Edit, Guide};
use super::space::FREE;
use super::{Cell, Rng, Row, Task};
use crate::Error;

/// A valid row, and the cells of it that are final.
struct Draft {
    row: Row,
    decided: Row,
}

struct Greedy<'t, 'a> {
    task: &'t mut Task<'a>,
    rng: &'t mut Rng,
    open: Vec<bool>,
    /// Open tuples in each block.
    left: Vec<u32>,
    /// Open tuples that have each value of each column.
    demand: Vec<Vec<u64>>,
    edit: Edit,
    work: u64,
}

/// The seeds, then `start` as far as the rules allow, then the rows that are still needed; and
/// the work that it took. Drops from the task each tuple that turns out to be impossible.
pub(super) fn build(
    task: &mut Task,
    start: &[Row],
    rng: &mut Rng,
) -> Result<(Vec<Row>, u64), Error> {
    let space = task.space;
    let mut greedy = Greedy {
        open: task.needed.clone(),
        left: vec![0; space.blocks()],
        demand: space.sizes.iter().map(|&size| vec![0; size]).collect(),
        edit: Edit::default(),
        work: 0,
        task,
        rng,
    };
    let mut drafts = Vec::new();
    for seed in greedy.task.seeds.clone() {
        drafts.extend(greedy.draft(&seed)?);
    }
    for wishes in start {
        if let Some(mut draft) = greedy.draft(&[])? {
            for (column, &value) in wishes.iter().enumerate() {
                if value != FREE {
                    greedy.decide(&mut draft, (column, value));
                }
            }
            drafts.push(draft);
        }
    }
    greedy.count_open(&drafts);
    let mut rows: Vec<Row> = drafts.into_iter().map(|draft| greedy.fill(draft)).collect();
    while let Some(draft) = greedy.next_draft()? {
        rows.push(greedy.fill(draft));
    }
    Ok((rows, greedy.work + greedy.edit.work))
}

/// A row that is free but for `cells`.
fn partial(width: usize, cells: &[Cell]) -> Row {
    let mut row = vec![FREE; width];
    for &(column, value) in cells {
        row[column] = value;
    }
    row
}

impl Greedy<'_, '_> {
    fn draft(&mut self, cells: &[Cell]) -> Result<Option<Draft>, Error> {
        self.work += self.task.solver.work();
        Ok(self.task.solver.complete(cells)?.map(|row| Draft {
            decided: partial(row.len(), cells),
            row,
        }))
    }

    fn decide(&mut self, draft: &mut Draft, cell: Cell) -> bool {
        let pinned = |column: usize| draft.decided[column] != FREE;
        let guide = Guide::Random(self.rng);
        let done = (self.task.rules).impose(&mut draft.row, &[cell], pinned, guide, &mut self.edit);
        if done {
            draft.decided[cell.0] = cell.1;
        }
        done
    }

    fn count_open(&mut self, drafts: &[Draft]) {
        let space = self.task.space;
        for block in 0..space.blocks() {
            for draft in drafts {
                if let Some(tuple) = space.tuple(block, &draft.decided) {
                    self.open[tuple] = false;
                }
            }
            // Count the whole block and take away what is closed, which is usually nothing.
            let range = space.range(block);
            self.left[block] = range.len() as u32;
            for member in space.members(block) {
                let demands = &mut self.demand[member.column as usize];
                let share = (range.len() / demands.len()) as u64;
                demands.iter_mut().for_each(|demand| *demand += share);
            }
            for tuple in range.filter(|&tuple| !self.open[tuple]) {
                self.left[block] -= 1;
                for (column, value) in space.cells(block, tuple) {
                    self.demand[column][usize::from(value)] -= 1;
                }
            }
        }
        self.work += 4 * (space.tuples() + space.blocks() * drafts.len()) as u64;
    }

    /// `row` has the tuple.
    #[inline]
    fn close(&mut self, block: usize, tuple: usize, row: &[u16]) {
        if std::mem::take(&mut self.open[tuple]) {
            self.left[block] -= 1;
            for member in self.task.space.members(block) {
                let column = member.column as usize;
                self.demand[column][usize::from(row[column])] -= 1;
            }
            self.work += 8;
        }
    }

    /// A row that begins with an open tuple of the block that has most of them.
    fn next_draft(&mut self) -> Result<Option<Draft>, Error> {
        let space = self.task.space;
        loop {
            self.work += space.blocks() as u64;
            let most = self.left.iter().copied().max().unwrap_or(0);
            if most == 0 {
                return Ok(None);
            }
            // Going through all the fullest blocks keeps a run of impossible tuples linear.
            for block in 0..space.blocks() {
                if self.left[block] == most
                    && let Some(draft) = self.draft_from(block)?
                {
                    return Ok(Some(draft));
                }
            }
        }
    }

    fn draft_from(&mut self, block: usize) -> Result<Option<Draft>, Error> {
        let space = self.task.space;
        let range = space.range(block);
        let first = range.start + self.rng.below(range.len());
        for tuple in (first..range.end).chain(range.start..first) {
            if !self.open[tuple] {
                continue;
            }
            let cells: Vec<Cell> = space.cells(block, tuple).collect();
            let Some(mut draft) = self.draft(&cells)? else {
                self.task.needed[tuple] = false;
                self.close(block, tuple, &partial(space.sizes.len(), &cells));
                continue;
            };
            draft.decided.fill(FREE);
            for (column, value) in cells {
                draft.decided[column] = value;
                self.cover(&draft.decided, column);
            }
            return Ok(Some(draft));
        }
        Ok(None)
    }

    /// Closes the tuples that a newly decided cell completes.
    fn cover(&mut self, decided: &[u16], column: usize) {
        let space = self.task.space;
        space.lines(decided, column, |line| {
            self.close(line.block, line.at(decided[column]), decided);
        });
    }

    fn fill(&mut self, mut draft: Draft) -> Row {
        let space = self.task.space;
        let mut columns: Vec<usize> = (0..draft.row.len()).collect();
        columns.retain(|&column| draft.decided[column] == FREE);
        self.rng.shuffle(&mut columns);
        columns.sort_by_cached_key(|&column| Reverse(self.demand[column].iter().max().copied()));
        let mut gains = Vec::new();
        for column in columns {
            gains.clear();
            gains.resize(space.sizes[column], 0u32);
            space.lines(&draft.decided, column, |line| {
                for (value, gain) in gains.iter_mut().enumerate() {
                    *gain += u32::from(self.open[line.at(value as u16)]);
                }
            });
            self.work += (space.degree(column) / 2 + 4) * (gains.len() as u64 + 6);
            let mut values = self.task.live[column].clone();
            self.rng.shuffle(&mut values);
            // The value that the row has now always fits, so this ends.
            while let Some(best) = (0..values.len()).max_by_key(|&index| {
                let value = usize::from(values[index]);
                (gains[value], self.demand[column][value])
            }) && !self.decide(&mut draft, (column, values[best]))
            {
                values.swap_remove(best);
            }
            self.cover(&draft.decided, column);
        }
        draft.row
    }
}
