//! PICT's model language, with clusters added.

mod constraint;
mod document;
mod group;
mod number;
mod parameter;
mod scanner;
mod term;
mod writer;

pub(crate) use document::parse;
pub(crate) use number::Number;
pub use writer::{Choice, Condition, ModelWriter};
