//! Joins raw input into actions: presses into clicks and drags, keys into text and shortcuts.

mod event;
mod keys;
mod machine;
mod mouse;
mod outbox;
mod stream;

pub use stream::{Timeouts, run};
