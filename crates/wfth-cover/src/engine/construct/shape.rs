//! A task as the constructions see it.

use std::cmp::Reverse;

use crate::engine::space::FREE;
use crate::engine::{Rng, Row, Task};

pub(in crate::engine) struct Shape {
    pub order: usize,
    /// The task's columns that have a choice of values, largest first.
    pub columns: Vec<usize>,
    /// How many values each of those can take.
    pub sizes: Vec<usize>,
}

impl Shape {
    pub fn of(task: &Task) -> Option<Self> {
        let (mut columns, order) = task.regular.clone()?;
        columns.retain(|&column| task.live[column].len() > 1);
        columns.sort_by_key(|&column| Reverse(task.live[column].len()));
        let sizes = columns.iter().map(|&at| task.live[at].len()).collect();
        (order > 1 && columns.len() > order).then_some(Self {
            order,
            columns,
            sizes,
        })
    }

    /// How many columns are nearly as large as those of the largest block.
    pub fn large(&self) -> usize {
        let large = |&&size: &&usize| size * 5 > self.sizes[self.order - 1] * 4;
        self.sizes.iter().filter(large).count().max(self.order + 1)
    }

    /// Turns rows of symbols, for the first so many of this shape's columns, into rows of the task.
    pub fn place(&self, symbols: &[Row], task: &Task, rng: &mut Rng) -> Vec<Row> {
        let mut rows = vec![vec![FREE; task.live.len()]; symbols.len()];
        for (index, &column) in self.columns.iter().enumerate() {
            let mut values = task.live[column].clone();
            if task.symmetric {
                rng.shuffle(&mut values);
            }
            for (row, symbols) in rows.iter_mut().zip(symbols) {
                let value = (symbols.get(index)).and_then(|&at| values.get(usize::from(at)));
                row[column] = value.copied().unwrap_or(FREE);
            }
        }
        rows.retain(|row| row.iter().filter(|&&value| value != FREE).count() >= self.order);
        rows
    }
}
