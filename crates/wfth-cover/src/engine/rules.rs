//! Keeps a row valid while it changes, without the cost of the SAT solver.

use super::{Cell, Formula, Rng};

pub(super) struct Rules {
    sizes: Vec<usize>,
    /// Each rule, and the work of evaluating it.
    rules: Vec<(Formula, u64)>,
    by_column: Vec<Vec<usize>>,
}

/// A change to a row, with the further changes that it forced.
#[derive(Default)]
pub(super) struct Edit {
    /// Each changed column, and the value that it had.
    pub undo: Vec<Cell>,
    pub work: u64,
    /// The columns that this edit has settled are those marked with `round`.
    settled: Vec<u64>,
    round: u64,
    culprits: Vec<usize>,
}

impl Edit {
    pub fn revert(&self, row: &mut [u16]) {
        for &(column, value) in &self.undo {
            row[column] = value;
        }
    }

    fn set(&mut self, row: &mut [u16], (column, value): Cell) {
        self.settled[column] = self.round;
        if row[column] != value {
            self.undo.push((column, row[column]));
            row[column] = value;
        }
    }
}

/// Where a repair finds its values.
pub(super) enum Guide<'a> {
    /// Any value that mends the broken rule. This can reach a dead end.
    Random(&'a mut Rng),
    /// A valid row that has the wanted and the pinned cells. This always succeeds.
    Towards(&'a [u16]),
}

impl Rules {
    pub fn new(sizes: &[usize], formulas: &[Formula]) -> Self {
        let mut by_column = vec![Vec::new(); sizes.len()];
        let mut rules = Vec::new();
        for rule in formulas.iter().flat_map(Formula::conjuncts) {
            let mut columns = Vec::new();
            rule.columns(&mut columns);
            let work = 6 + 2 * columns.len() as u64;
            columns.sort_unstable();
            columns.dedup();
            for column in columns {
                by_column[column].push(rules.len());
            }
            rules.push((rule, work));
        }
        Self {
            sizes: sizes.to_vec(),
            rules,
            by_column,
        }
    }

    pub fn binds(&self, column: usize) -> bool {
        !self.by_column[column].is_empty()
    }

    /// Puts `cells` into a valid row, then changes cells that are not `pinned` until it is valid
    /// again. If that fails, the row is left as it was.
    pub fn impose(
        &self,
        row: &mut [u16],
        cells: &[Cell],
        pinned: impl Fn(usize) -> bool,
        mut guide: Guide,
        edit: &mut Edit,
    ) -> bool {
        edit.undo.clear();
        edit.settled.resize(row.len(), 0);
        edit.round += 1;
        for &cell in cells {
            edit.set(row, cell);
        }
        let mut next = 0;
        while let Some(&(changed, _)) = edit.undo.get(next) {
            next += 1;
            for &index in &self.by_column[changed] {
                let (rule, work) = &self.rules[index];
                edit.work += work;
                if rule.holds(row) {
                    continue;
                }
                edit.work += 40 + 4 * work;
                edit.culprits.clear();
                rule.culprits(row, &mut edit.culprits);
                (edit.culprits).retain(|&at| edit.settled[at] != edit.round && !pinned(at));
                let Some(cell) = self.mend(rule, row, &edit.culprits, &mut guide) else {
                    edit.revert(row);
                    return false;
                };
                // The rule reads this column, so it is evaluated again when the column's turn comes.
                edit.set(row, cell);
            }
        }
        true
    }

    fn mend(
        &self,
        rule: &Formula,
        row: &mut [u16],
        culprits: &[usize],
        guide: &mut Guide,
    ) -> Option<Cell> {
        match guide {
            Guide::Towards(valid) => (culprits.iter())
                .find(|&&column| row[column] != valid[column])
                .map(|&column| (column, valid[column])),
            Guide::Random(rng) => {
                let start = rng.below(culprits.len());
                for &column in culprits[start..].iter().chain(&culprits[..start]) {
                    let (old, size) = (row[column], self.sizes[column]);
                    let first = rng.below(size);
                    let found = (first..size).chain(0..first).find(|&value| {
                        row[column] = value as u16;
                        rule.holds(row)
                    });
                    row[column] = old;
                    if let Some(value) = found {
                        return Some((column, value as u16));
                    }
                }
                None
            }
        }
    }
}
