//! Runs flows as the cases of one run.
//!
//! A [`Request`] says what to run. [`Run::prepare`] reads and checks all of it before any app is
//! started, and [`Run::execute`] runs the cases into a run directory.

mod run;

pub use run::{Error, Request, Run};
