//! Tables of rows: as text, and as the values of a model.

mod parse;
mod reader;
mod rows;
mod write;

pub(crate) use reader::Reader;
pub use rows::Table;
pub use write::Format;
