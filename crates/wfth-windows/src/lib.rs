//! The Windows driver. On other platforms this crate is empty.
//!
//! [`open`] gives a driver whose calls each run on a worker thread, which is abandoned if the app
//! keeps it past the deadline. A call works on an `App`, which knows the app's processes and
//! windows and hands out the handles of elements. Trees come from two sources: `native` asks each
//! window with messages and MSAA, and `uia` asks UI Automation. Input, `settle`, the camera and
//! `listen` are the same for both. Only `sys` calls the system.

#![cfg(windows)]

mod app;
mod camera;
mod changes;
mod doctor;
mod driver;
mod element;
mod foreground;
mod grid;
mod input;
mod listen;
mod native;
mod open;
mod perform;
mod reach;
mod settle;
mod sys;
mod tree;
mod uia;
mod worker;

pub use doctor::doctor;
#[doc(hidden)]
pub use listen::time_hook_callback;
pub use open::{list, open};
