//! Why recording could not start or go on.

use std::io;
use std::path::{Path, PathBuf};

use wfth_model::driver;

/// Why recording could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The app could not be read or listened to.
    #[error(transparent)]
    Driver(#[from] driver::Error),
    /// The lines could not be written.
    #[error("can't write the output: {0}")]
    Output(#[from] io::Error),
    /// This file or folder could not be used.
    #[error("{path}: {1}", path = .0.display())]
    File(PathBuf, io::Error),
    /// This file is there already, and would be lost.
    #[error("{} exists already, and is never overwritten; choose another name", .0.display())]
    Exists(PathBuf),
    /// A picture could not be encoded.
    #[error(transparent)]
    Picture(#[from] wfth_vision::Error),
    /// What was recorded could not be turned into a flow.
    #[error(transparent)]
    Pipeline(#[from] wfth_pipeline::Error),
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| match error.kind() {
            io::ErrorKind::AlreadyExists => Self::Exists(path.into()),
            _ => Self::File(path.into(), error),
        }
    }
}
