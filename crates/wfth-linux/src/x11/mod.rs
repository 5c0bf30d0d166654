//! The X server: windows, the keyboard's layout, and events.

pub mod connection;
pub mod keymap;
pub mod keys;
pub mod windows;
