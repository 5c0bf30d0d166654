//! Where an app runs: a display and an accessibility bus, the person's or of our own making.

mod choice;
mod connect;
mod private;

pub use choice::Session;
pub use connect::Desktop;
pub use private::{MANAGERS, find_program};
