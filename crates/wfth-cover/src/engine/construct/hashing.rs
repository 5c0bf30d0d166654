//! Arrays of order 3 and more from covering perfect hash families, found by search.
//!
//! In each layer, a column is a vector over a field, and the rows are all the linear forms. A set
//! of columns is covered by any layer in which its vectors are independent. All vectors begin
//! with 1, so the layers share their constant rows.

use super::Shape;
use super::field::Field;
use crate::engine::{Rng, Row, for_each_subset};

/// How many vectors are tried for a cell at each step.
const SAMPLES: usize = 24;

struct Family<'f> {
    field: &'f Field,
    order: usize,
    /// A vector for each layer and column.
    layers: Vec<Vec<Vec<u16>>>,
    matrix: Vec<u16>,
    work: u64,
}

/// The array with the fewest layers that could be found under `best` rows, and the work done.
pub(super) fn search(
    field: &Field,
    shape: &Shape,
    best: usize,
    budget: u64,
    rng: &mut Rng,
) -> (Option<Vec<Row>>, u64) {
    let layer_rows = field.size.pow(shape.order as u32) - field.size;
    let mut family = Family {
        field,
        order: shape.order,
        layers: Vec::new(),
        matrix: Vec::new(),
        work: 0,
    };
    for _ in 0..best.saturating_sub(field.size) / layer_rows {
        let layer = (0..shape.large()).map(|_| family.random_vector(rng));
        family.layers.push(layer.collect());
    }
    let mut found = None;
    while !family.layers.is_empty() && family.mend(budget, rng) {
        found = Some(family.rows());
        family.layers.pop();
    }
    (found, family.work)
}

impl Family<'_> {
    fn random_vector(&self, rng: &mut Rng) -> Vec<u16> {
        let rest = (1..self.order).map(|_| rng.below(self.field.size) as u16);
        std::iter::once(1).chain(rest).collect()
    }

    /// Changes vectors until every set of columns is covered, unless the budget runs out first.
    fn mend(&mut self, budget: u64, rng: &mut Rng) -> bool {
        let (depth, width) = (self.layers.len(), self.layers[0].len());
        // Columns in a row that were found with all their sets covered. Mending one column
        // completely uncovers no set of another.
        let mut sound = 0;
        for column in (0..width).cycle() {
            if sound == width || self.work > budget {
                break;
            }
            let layer = rng.below(depth);
            let others: Vec<usize> = (0..width).filter(|&other| other != column).collect();
            let mut exposed = Vec::new();
            for_each_subset(&others, self.order - 1, |rest| {
                let set = [rest, &[column]].concat();
                if !(0..depth).any(|other| other != layer && self.covers(other, &set)) {
                    exposed.push(set);
                }
            });
            let mut fewest = self.misses(layer, &exposed, usize::MAX);
            for _ in 0..SAMPLES {
                let vector = self.random_vector(rng);
                let old = std::mem::replace(&mut self.layers[layer][column], vector);
                match self.misses(layer, &exposed, fewest + 1) {
                    misses if misses <= fewest => fewest = misses,
                    _ => self.layers[layer][column] = old,
                }
            }
            sound = if fewest == 0 { sound + 1 } else { 0 };
        }
        sound == width
    }

    fn misses(&mut self, layer: usize, sets: &[Vec<usize>], enough: usize) -> usize {
        let missed = sets.iter().filter(|set| !self.covers(layer, set));
        missed.take(enough).count()
    }

    /// Whether the vectors of `set` are independent in `layer`, by Gaussian elimination.
    fn covers(&mut self, layer: usize, set: &[usize]) -> bool {
        let (field, order) = (self.field, self.order);
        self.work += 30 + 2 * order.pow(3) as u64;
        let matrix = &mut self.matrix;
        matrix.clear();
        for &column in set {
            matrix.extend(&self.layers[layer][column]);
        }
        for row in 0..order {
            let (above, below) = matrix.split_at_mut((row + 1) * order);
            let pivots = &above[row * order..];
            let Some(lead) = pivots.iter().position(|&entry| entry != 0) else {
                return false;
            };
            for other in below.chunks_mut(order) {
                let factor = other[lead];
                for (entry, &pivot) in other.iter_mut().zip(pivots) {
                    let scaled = field.multiply(*entry, pivots[lead]);
                    *entry = field.subtract(scaled, field.multiply(pivot, factor));
                }
            }
        }
        true
    }

    fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            let first = if index == 0 { 0 } else { self.field.size };
            for number in first..self.field.size.pow(self.order as u32) {
                let form = self.field.vector(number, self.order);
                rows.push(layer.iter().map(|at| self.field.dot(&form, at)).collect());
            }
        }
        rows
    }
}
