//! What an array covers, and what each of its cells is worth, kept up to date as it changes.

use super::{Cell, Row, Space, Task};

/// The bookkeeping of one tuple.
#[derive(Clone, Copy)]
struct Slot {
    /// Rows that have the tuple. One that is not needed starts at 2, so it never matters.
    count: u32,
    /// The XOR of those rows' numbers, which is the row itself when there is one. When there is
    /// none: the tuple's place among the gaps.
    owner: u32,
    weight: u32,
}

/// A needed tuple that no row has.
pub(super) struct Gap {
    tuple: usize,
    pub cells: Vec<Cell>,
}

pub(super) struct Coverage<'a> {
    space: &'a Space,
    width: usize,
    /// The numbers of the rows that have not been removed.
    pub alive: Vec<usize>,
    cells: Vec<u16>,
    /// For each cell, the weight of the tuples that no other row has.
    losses: Vec<u64>,
    slots: Vec<Slot>,
    pub gaps: Vec<Gap>,
    spare: Vec<Vec<Cell>>,
    scratch: Row,
    /// The work of moving a row from one tuple to another, which grows as caches overflow.
    touch: u64,
    pub work: u64,
}

impl<'a> Coverage<'a> {
    /// `rows` must cover every needed tuple.
    pub fn new(task: &Task<'a>, rows: &[Row]) -> Self {
        let space = task.space;
        let width = space.sizes.len();
        let slot = |&needed: &bool| Slot {
            count: if needed { 0 } else { 2 },
            owner: 0,
            weight: 1,
        };
        let mut slots: Vec<Slot> = task.needed.iter().map(slot).collect();
        let mut losses = vec![0; rows.len() * width];
        let columns: Vec<Vec<u16>> = (0..width)
            .map(|column| rows.iter().map(|row| row[column]).collect())
            .collect();
        let mut tuples = vec![0; rows.len()];
        for block in 0..space.blocks() {
            tuples.fill(space.range(block).start as u32);
            for member in space.members(block) {
                for (tuple, &value) in tuples.iter_mut().zip(&columns[member.column as usize]) {
                    *tuple += u32::from(value) * member.stride;
                }
            }
            for (row, &tuple) in tuples.iter().enumerate() {
                slots[tuple as usize].count += 1;
                slots[tuple as usize].owner ^= row as u32;
            }
            for slot in (slots[space.range(block)].iter()).filter(|slot| slot.count == 1) {
                for member in space.members(block) {
                    losses[slot.owner as usize * width + member.column as usize] += 1;
                }
            }
        }
        let scale = u64::from(space.tuples().max(1).ilog2());
        Self {
            space,
            width,
            alive: (0..rows.len()).collect(),
            cells: rows.concat(),
            losses,
            slots,
            gaps: Vec::new(),
            spare: Vec::new(),
            scratch: Vec::new(),
            touch: 2 * (scale.max(12) - 5 + scale.saturating_sub(16).pow(2)),
            work: (8 * space.tuples() + 3 * space.blocks() * rows.len()) as u64,
        }
    }

    pub fn row(&self, row: usize) -> &[u16] {
        &self.cells[row * self.width..][..self.width]
    }

    pub fn rows(&self) -> Vec<Row> {
        (self.alive.iter())
            .map(|&row| self.row(row).to_vec())
            .collect()
    }

    pub fn loss(&self, row: usize, column: usize) -> u64 {
        self.losses[row * self.width + column]
    }

    pub fn row_loss(&self, row: usize) -> u64 {
        self.losses[row * self.width..][..self.width].iter().sum()
    }

    pub fn weight(&self, gap: usize) -> u64 {
        self.slots[self.gaps[gap].tuple].weight.into()
    }

    /// Makes a gap count for more, so that the search does not keep leaving it.
    pub fn stress(&mut self, gap: usize) {
        let weight = &mut self.slots[self.gaps[gap].tuple].weight;
        *weight = weight.saturating_add(1);
    }

    pub fn set(&mut self, row: usize, (column, value): Cell) {
        let mut cells = std::mem::take(&mut self.scratch);
        self.row(row).clone_into(&mut cells);
        let old = cells[column];
        let space = self.space;
        space.lines(&cells, column, |line| {
            self.leave(row, line.block, line.at(old));
            self.enter(row, line.block, line.at(value));
        });
        self.cells[row * self.width + column] = value;
        self.scratch = cells;
        self.work += self.touch * space.degree(column);
    }

    pub fn remove(&mut self, row: usize) {
        for block in 0..self.space.blocks() {
            if let Some(tuple) = self.space.tuple(block, self.row(row)) {
                self.leave(row, block, tuple);
            }
        }
        self.alive.retain(|&other| other != row);
        self.work += self.touch * self.space.blocks() as u64;
    }

    #[inline(always)]
    fn leave(&mut self, row: usize, block: usize, tuple: usize) {
        let slot = &mut self.slots[tuple];
        slot.count -= 1;
        slot.owner ^= row as u32;
        let slot = *slot;
        if slot.count == 1 {
            self.charge(slot.owner as usize, block, slot.weight.into());
        } else if slot.count == 0 {
            self.charge(row, block, -i64::from(slot.weight));
            self.open(block, tuple);
        }
    }

    #[inline(always)]
    fn enter(&mut self, row: usize, block: usize, tuple: usize) {
        let slot = self.slots[tuple];
        self.slots[tuple].count += 1;
        self.slots[tuple].owner ^= row as u32;
        if slot.count == 1 {
            self.charge(slot.owner as usize, block, -i64::from(slot.weight));
        } else if slot.count == 0 {
            self.slots[tuple].owner = row as u32;
            self.charge(row, block, slot.weight.into());
            self.close(slot.owner as usize);
        }
    }

    #[inline(always)]
    fn charge(&mut self, row: usize, block: usize, amount: i64) {
        for member in self.space.members(block) {
            let loss = &mut self.losses[row * self.width + member.column as usize];
            *loss = loss.wrapping_add_signed(amount);
        }
    }

    fn open(&mut self, block: usize, tuple: usize) {
        let mut cells = self.spare.pop().unwrap_or_default();
        cells.clear();
        cells.extend(self.space.cells(block, tuple));
        self.slots[tuple].owner = self.gaps.len() as u32;
        self.gaps.push(Gap { tuple, cells });
        self.work += 60;
    }

    fn close(&mut self, gap: usize) {
        self.spare.push(self.gaps.swap_remove(gap).cells);
        if let Some(moved) = self.gaps.get(gap) {
            self.slots[moved.tuple].owner = gap as u32;
        }
    }
}
