//! Hearing a person's input.
//!
//! One thread reads what X RECORD reports and keeps what was meant for the app. A second follows
//! the app's focus on the accessibility bus, and marks the keys that went to a password field.

mod attribute;
mod focus;
mod keyboard;
mod record;
mod stage;

pub use record::start;
