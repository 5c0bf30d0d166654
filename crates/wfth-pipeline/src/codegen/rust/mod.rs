//! Writes a [`Program`](super::Program) as page objects and a test for the `wfth` crate.

mod file;
mod launch;
mod steps;
mod syntax;
mod values;
