//! Naming elements: the locator, what it matches, and the best one for a node.

mod choose;
mod path;
mod search;
mod spec;

pub use path::ElementPath;
pub use search::Search;
pub use spec::{CellRef, Locator, Pick};
