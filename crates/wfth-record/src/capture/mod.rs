//! Pictures of the app, with its secrets blanked: alone, or before and after a person's input.

mod darkroom;
mod folder;
mod options;
mod periodic;
mod photographer;

#[cfg(test)]
mod tests;

pub use folder::Folder;
pub use options::{CaptureOptions, Level, Quality};
pub use periodic::{Schedule, capture};
pub use photographer::{Photographer, Studio};
