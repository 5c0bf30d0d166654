//! What can go wrong.

use std::path::PathBuf;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a picture could not be read, written or searched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be used, for the reason inside.
    #[error("cannot use {}: {why}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// A picture cannot be decoded, encoded or used as a template.
    #[error("{0}")]
    Picture(String),
    /// A pattern is not a regular expression.
    #[error(transparent)]
    Pattern(#[from] regex::Error),
    /// Tesseract, or one of its languages, is not installed.
    #[error("{what}; to get it: {fix}")]
    OcrMissing {
        /// What is missing.
        what: String,
        /// The command that installs it.
        fix: String,
    },
    /// Tesseract had not answered by the deadline.
    #[error(
        "OCR did not finish in time; give the step a longer timeout, or a smaller element to read"
    )]
    OcrTimeout,
    /// Tesseract failed.
    #[error("tesseract failed: {0}")]
    Ocr(String),
}

impl Error {
    pub(crate) fn in_file(path: impl Into<PathBuf>, why: impl ToString) -> Self {
        Self::File {
            path: path.into(),
            why: why.to_string(),
        }
    }
}
