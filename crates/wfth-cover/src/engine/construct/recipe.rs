//! Chooses the constructions that might beat the array in hand.

use super::field::Field;
use super::{Shape, binary, cyclic, hashing, linear, product};
use crate::Error;
use crate::engine::{Rng, Row, Task};

pub(in crate::engine) enum Recipe {
    Binary,
    ZeroSum,
    /// An orthogonal array over the field of this size.
    Orthogonal(usize),
    /// So many orthogonal arrays over the field of this size, stacked.
    Stacked(usize, usize),
    Hashed(usize),
    Product,
    Cyclic,
}

/// The recipes worth trying against an array of `best` rows, the likeliest winner first.
pub(in crate::engine) fn recipes(shape: &Shape, best: usize) -> Vec<Recipe> {
    let (largest, width) = (shape.sizes[0], shape.sizes.len());
    let mut recipes = Vec::new();
    if shape.order == 2 && shape.sizes[1] == 2 {
        recipes.push(Recipe::Binary);
    }
    if shape.large() == shape.order + 1 {
        recipes.push(Recipe::ZeroSum);
    }
    // Fusion frees enough cells that the search wins back some rows.
    let promising = |rows: usize| rows <= best + best / 16;
    let sizes = shape.sizes[shape.order - 1]..=largest + largest / 2;
    let mut partial = Vec::new();
    for size in sizes.filter(|&size| Field::exists(size)).take(3) {
        if !promising(size.saturating_pow(shape.order as u32)) {
            break;
        }
        if shape.order > 2 {
            if size + 1 >= shape.order {
                recipes.push(Recipe::Orthogonal(size));
            }
            if size + 1 < width {
                recipes.push(Recipe::Hashed(size));
            }
            continue;
        }
        for depth in (1..).take_while(|&depth| promising(linear::stacked_rows(size, depth))) {
            let columns = linear::stacked_columns(size, depth);
            if columns >= shape.large() {
                recipes.push(Recipe::Stacked(size, depth));
            } else if columns * 3 >= shape.large() * 2 {
                partial.push(Recipe::Stacked(size, depth));
            }
            if columns >= width {
                break;
            }
        }
    }
    if shape.order == 2 && largest > 2 {
        // A group's array has a row for each column at least.
        if shape.large() < best {
            recipes.push(Recipe::Cyclic);
        }
        if width >= 16 {
            recipes.push(Recipe::Product);
        }
    }
    recipes.extend(partial);
    recipes
}

/// A number of rows that theory shows to be necessary.
pub(in crate::engine) fn proven_minimum(shape: &Shape, task: &Task) -> usize {
    let unbound = !shape.columns.iter().any(|&column| task.rules.binds(column));
    if shape.order == 2 && unbound && task.symmetric {
        binary::rows_for(shape.sizes.len())
    } else {
        0
    }
}

impl Recipe {
    /// The rows, if a search was not in vain, and the work done: a small part of `budget`.
    pub fn make(
        &self,
        shape: &Shape,
        best: usize,
        budget: u64,
        rng: &mut Rng,
    ) -> Result<(Option<Vec<Row>>, u64), Error> {
        let width = shape.sizes.len();
        let rows = match *self {
            Self::Binary => binary::array(width),
            Self::ZeroSum => linear::zero_sum(&shape.sizes[..shape.order]),
            Self::Orthogonal(size) => linear::orthogonal(&Field::new(size), shape.order),
            Self::Stacked(size, depth) => linear::stacked(&Field::new(size), depth, width),
            Self::Hashed(size) => {
                return Ok(hashing::search(
                    &Field::new(size),
                    shape,
                    best,
                    budget / 8,
                    rng,
                ));
            }
            Self::Product => {
                let rows = product::array(&shape.sizes, budget / 8, rng)?;
                return Ok((Some(rows), budget / 8));
            }
            Self::Cyclic => return cyclic::search(shape, best, budget / 3, rng),
        };
        Ok((Some(rows), 0))
    }
}
