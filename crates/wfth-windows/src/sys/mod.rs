//! Safe wrappers around the system's calls. All of the crate's `unsafe` is here.

#![allow(unsafe_code)]

pub mod accessible;
pub mod automation;
pub mod clr;
pub mod com;
pub mod desktop;
pub mod hooks;
pub mod keyboard;
pub mod menu;
pub mod message;
pub mod process;
pub mod screen;
pub mod send_input;
pub mod window;
