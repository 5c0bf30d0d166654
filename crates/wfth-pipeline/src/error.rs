//! Why a stage had to stop.

use std::io;

use wfth_model::ndjson;

/// Why a stage had to stop.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An input can't be read.
    #[error(transparent)]
    Read(#[from] ndjson::Error),
    /// An input can be read, but is not what this stage takes.
    #[error("{0}")]
    WrongInput(String),
    /// The output can't be written.
    #[error("can't write the output: {0}")]
    Write(#[from] io::Error),
}
