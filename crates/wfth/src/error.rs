//! What a failed step returns.

use std::fmt;
use std::path::Path;

use wfth_engine::Failure;

use crate::ErrorKind;

/// The result of a step. A test that returns it prints the whole report when it fails.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A step that failed. Both `Display` and `Debug` give the full report: the step and its line, what
/// was expected and seen, what may have been meant, and where the evidence is.
pub struct Error(pub(crate) Box<Failure>);

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self(Box::new(Failure::new(ErrorKind::Invalid, message)))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The picture of the app at the failure.
    pub fn screenshot(&self) -> Option<&Path> {
        self.0.screenshot.as_deref()
    }

    /// The file that holds the app's tree at the failure.
    pub fn tree(&self) -> Option<&Path> {
        self.0.tree.as_deref()
    }

    /// The app's exit code, if it had exited.
    pub fn exit_code(&self) -> Option<i32> {
        self.0.exit_code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
