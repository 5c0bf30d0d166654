//! Numbers every combination that has to be covered.

use std::ops::Range;

/// A value for each column.
pub(crate) type Row = Vec<u16>;

/// A column and its value.
pub(crate) type Cell = (usize, u16);

/// In a row under construction, a cell that may take any value.
pub(super) const FREE: u16 = u16::MAX;

/// A *block* is a set of columns, and a *tuple* gives a value to each column of one block.
pub(crate) struct Space {
    pub sizes: Vec<usize>,
    /// Where each block's tuples begin, and then their total.
    bases: Vec<u32>,
    /// Where each block's members begin, and then their total.
    offsets: Vec<u32>,
    members: Vec<Member>,
    /// For each column, its blocks of two columns. They are most of the work, so they are flat.
    pairs: Vec<Vec<Pair>>,
    /// For each column, its other blocks and its stride in each.
    others: Vec<Vec<(u32, u32)>>,
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub column: u32,
    pub stride: u32,
}

struct Pair {
    block: u32,
    base: u32,
    stride: u32,
    other: Member,
}

/// The tuples of one block that differ only in one column.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub block: usize,
    first: usize,
    stride: usize,
}

impl Line {
    pub fn at(self, value: u16) -> usize {
        self.first + self.stride * usize::from(value)
    }
}

impl Space {
    pub fn new(sizes: Vec<usize>) -> Self {
        Self {
            bases: vec![0],
            offsets: vec![0],
            members: Vec::new(),
            pairs: sizes.iter().map(|_| Vec::new()).collect(),
            others: vec![Vec::new(); sizes.len()],
            sizes,
        }
    }

    /// Adds a block. The caller has checked the total against the limits.
    pub fn add(&mut self, columns: &[usize]) {
        let (block, base) = (self.blocks() as u32, self.tuples() as u32);
        let first = self.members.len();
        let mut stride = 1;
        for &column in columns {
            self.members.push(Member {
                column: column as u32,
                stride,
            });
            stride *= self.sizes[column] as u32;
        }
        self.bases.push(base + stride);
        self.offsets.push(self.members.len() as u32);
        if let [left, right] = self.members[first..] {
            for (own, other) in [(left, right), (right, left)] {
                self.pairs[own.column as usize].push(Pair {
                    block,
                    base,
                    stride: own.stride,
                    other,
                });
            }
        } else {
            for member in &self.members[first..] {
                self.others[member.column as usize].push((block, member.stride));
            }
        }
    }

    pub fn blocks(&self) -> usize {
        self.bases.len() - 1
    }

    pub fn tuples(&self) -> usize {
        self.bases[self.blocks()] as usize
    }

    pub fn range(&self, block: usize) -> Range<usize> {
        self.bases[block] as usize..self.bases[block + 1] as usize
    }

    pub(super) fn members(&self, block: usize) -> &[Member] {
        &self.members[self.offsets[block] as usize..self.offsets[block + 1] as usize]
    }

    /// The work of visiting every line through a column.
    pub(super) fn degree(&self, column: usize) -> u64 {
        (self.pairs[column].len() + 3 * self.others[column].len()) as u64
    }

    /// The tuple that `row` has in `block`, unless a cell of it is free.
    pub fn tuple(&self, block: usize, row: &[u16]) -> Option<usize> {
        let mut tuple = self.bases[block] as usize;
        for member in self.members(block) {
            let value = row[member.column as usize];
            if value == FREE {
                return None;
            }
            tuple += usize::from(value) * member.stride as usize;
        }
        Some(tuple)
    }

    pub fn cells(&self, block: usize, tuple: usize) -> impl Iterator<Item = Cell> {
        let mut rest = tuple as u32 - self.bases[block];
        self.members(block).iter().map(move |member| {
            let size = self.sizes[member.column as usize] as u32;
            let value = rest % size;
            rest /= size;
            (member.column as usize, value as u16)
        })
    }

    /// Visits the line along `column` through `row` in each block whose other cells are not free.
    #[inline]
    pub(super) fn lines(&self, row: &[u16], column: usize, mut visit: impl FnMut(Line)) {
        for pair in &self.pairs[column] {
            let value = row[pair.other.column as usize];
            if value != FREE {
                visit(Line {
                    block: pair.block as usize,
                    first: (pair.base + u32::from(value) * pair.other.stride) as usize,
                    stride: pair.stride as usize,
                });
            }
        }
        'blocks: for &(block, stride) in &self.others[column] {
            let block = block as usize;
            let mut first = self.bases[block];
            for member in self.members(block) {
                if member.column as usize != column {
                    let value = row[member.column as usize];
                    if value == FREE {
                        continue 'blocks;
                    }
                    first += u32::from(value) * member.stride;
                }
            }
            visit(Line {
                block,
                first: first as usize,
                stride: stride as usize,
            });
        }
    }
}

/// Visits each way to take `size` of `items`, keeping their order.
pub(crate) fn for_each_subset(items: &[usize], size: usize, mut visit: impl FnMut(&[usize])) {
    let Some(slack) = items.len().checked_sub(size) else {
        return;
    };
    let mut places: Vec<usize> = (0..size).collect();
    let mut subset = items[..size].to_vec();
    loop {
        visit(&subset);
        let Some(moved) = (0..size).rfind(|&index| places[index] < index + slack) else {
            return;
        };
        let start = places[moved] + 1;
        for index in moved..size {
            places[index] = start + index - moved;
            subset[index] = items[places[index]];
        }
    }
}
