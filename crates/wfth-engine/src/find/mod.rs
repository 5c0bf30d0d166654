//! From a locator to the one element that it means now.

mod cells;
mod chain;
mod sight;

pub use cells::{GridPart, Scan};
pub use chain::{Among, Found, Sighting, ambiguous};
