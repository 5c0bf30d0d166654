//! Live recording, on whichever platform the [`Driver`](wfth_model::driver::Driver) speaks to.
//!
//! [`record`] runs four things side by side, so that none waits for another. The driver puts what it
//! hears in a [`Queue`]. A watcher reads the tree after every input and change, and takes secrets out
//! of it. The calling thread holds each key back until those readings show that it was no part of a
//! password, and writes the lines. A photographer takes pictures. A [`SessionFolder`] holds all of
//! that, and ends in a flow. [`watch`] and [`capture`] are the watcher and the photographer alone.

mod app_log;
mod capture;
mod error;
mod glance;
mod mask;
mod queue;
mod recorder;
mod session;
mod transcribe;
mod watcher;

pub use app_log::LogCopier;
pub use capture::{CaptureOptions, Folder, Level, Quality, Schedule, capture};
pub use error::Error;
pub use queue::Queue;
pub use recorder::{Filter, Options, Outputs, record};
pub use session::SessionFolder;
pub use watcher::watch;
