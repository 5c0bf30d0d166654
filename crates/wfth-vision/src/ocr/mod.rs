//! Reading text from pictures, with the Tesseract program.

mod ink;
mod lines;
mod page;
mod program;
mod reader;
mod spelling;

pub use lines::{TextLine, Word};
pub use reader::{Ocr, diagnose};
pub use spelling::normalise;
