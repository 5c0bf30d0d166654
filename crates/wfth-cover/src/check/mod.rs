//! Checks any table against a model. Nothing here comes from the engine that generates tables.

mod audit;
mod oracle;
mod proof;
mod rows;
mod tally;

pub use audit::check;
pub use proof::{Coverage, InvalidRow, Proof, Scope};
