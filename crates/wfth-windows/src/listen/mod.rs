//! Hearing a person's input.
//!
//! The hooks' callbacks only stamp and queue what they get. The `interpreter` takes it from there
//! on a thread of its own, and keeps what was meant for the app.

mod focus;
mod health;
mod interpreter;
mod keys;
mod queue;
mod screen;

pub use interpreter::start;
pub use queue::time_hook_callback;
