//! Arrays that mathematics provides, as starting points for the search.
//!
//! A construction need not fit the task. Symbols that a column lacks become free cells (fusion),
//! and the greedy pass fills those, adds the columns that are missing, bends rows to the rules and
//! appends what is still uncovered. So no table depends on a construction for being right.

mod binary;
mod cyclic;
mod field;
mod hashing;
mod linear;
mod product;
mod recipe;
mod shape;

pub(super) use recipe::{proven_minimum, recipes};
pub(super) use shape::Shape;
