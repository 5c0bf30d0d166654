//! From a recording to a test, without touching a platform.
//!
//! [`aggregate`] joins raw input into actions. [`correlate`] gives each action its target and what
//! it changed, from the readings of the app's tree, and writes a session. [`codegen`] turns a session
//! into the steps that a person would have written. The first two stream, in memory that does not
//! grow with the input. [`lines`] has the NDJSON lines that they share with the recorder.

pub mod aggregate;
pub mod codegen;
pub mod correlate;
mod error;
mod feed;
pub mod lines;
mod volatile;

pub use error::Error;
pub use volatile::has_time;
