//! The driver for Qt and GTK apps on Linux. On other systems this crate is empty.
//!
//! [`open`] finds or starts a `desktop` (an X display and its accessibility bus) and returns the
//! driver of one app there. Elements come from `atspi`, which pipelines its calls and keeps a
//! mirror of the app that events invalidate. Windows, input, pictures and listening go through
//! `x11`. The other modules each put the two together for one call of the driver interface.

#![cfg(target_os = "linux")]

mod actions;
mod app;
mod assembly;
mod atspi;
mod camera;
mod changes;
mod desktop;
mod doctor;
mod driver;
mod grid;
mod handles;
mod input;
mod listen;
mod open;
mod processes;
mod reach;
mod scene;
mod scroll;
mod settle;
mod tree;
mod wait;
mod x11;

pub use doctor::doctor;
pub use open::{list, open};
