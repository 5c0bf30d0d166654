//! Finding a small picture in a large one.
//!
//! `search` proposes places by zero-mean normalised correlation, from the coarse end of a pyramid to
//! the fine one. Correlation is blind to colour and to one wrong letter, so `verify` then looks at
//! every part of each place.

mod plane;
mod probe;
mod search;
mod template;
mod verify;

pub use template::{Match, Template};
