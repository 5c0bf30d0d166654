//! A wide pairwise array from two narrow ones.

use crate::Error;
use crate::engine::strategy::pairwise;
use crate::engine::{Rng, Row};

/// Lays the columns out on a grid, the largest in a square in one corner. The upper rows tell
/// the grid's lines apart, and the lower rows the places in a line. Columns of one line are equal
/// in the upper rows, so the lower ones need no pairs of equal values.
pub(super) fn array(sizes: &[usize], budget: u64, rng: &mut Rng) -> Result<Vec<Row>, Error> {
    let place = |index: usize| {
        let side = index.isqrt();
        match index - side * side {
            along if along < side => [side, along],
            along => [along - side, side],
        }
    };
    let mut rows = Vec::new();
    for axis in 0..2 {
        // Sizes descend, so the first column on a line is its largest.
        let mut levels = Vec::new();
        for (index, &size) in sizes.iter().enumerate() {
            if place(index)[axis] == levels.len() {
                levels.push(size);
            }
        }
        for factor in pairwise(&levels, axis == 0, budget / 2, rng)? {
            rows.push((0..sizes.len()).map(|at| factor[place(at)[axis]]).collect());
        }
    }
    Ok(rows)
}
