//! Turns a model into tasks for the engine, and the engine's rows into a table.

mod formulas;
mod passes;
mod seeds;
mod sub_models;
mod whole;

pub(crate) use formulas::refuse_contradiction;
pub use whole::{Generated, generate};
