//! Finds small covering arrays. It knows columns, values and rules by number only.
//!
//! [`solve`] builds complete arrays greedily, from nothing and from each construction that might
//! win, and lets a local search take rows out of the most promising ones. Every decision is made
//! with integers and a seeded generator, and work is counted rather than timed.

mod construct;
mod coverage;
mod formula;
mod greedy;
mod rng;
mod rules;
mod search;
mod solver;
mod space;
mod strategy;
mod task;

pub(crate) use formula::Formula;
pub(crate) use rng::Rng;
pub(crate) use solver::Solver;
pub(crate) use space::{Cell, Row, Space, for_each_subset};
pub(crate) use strategy::solve;
pub(crate) use task::Task;
