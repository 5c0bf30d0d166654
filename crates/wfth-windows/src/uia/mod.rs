//! The source called `uia`: UI Automation.

mod act;
mod grid;
mod node;
mod read;
mod session;

pub use act::{bounds, clip, perform, reveal};
pub use grid::AutomatedGrid;
pub use read::{element, focus_in, read};
pub use session::{Session, draws_own_controls, serves};
