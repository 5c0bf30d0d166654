//! Why a driver call failed, in the kinds that callers treat differently.

/// A driver's result.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a driver call failed. Each text names the cause and, where it can, what to try.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The program, process, window or page to open is not there.
    #[error("{0}")]
    NotFound(String),
    /// What was asked for is malformed, such as a CSS selector or a file of cookies.
    #[error("{0}")]
    Invalid(String),
    /// The app has ended, with this exit code if it is known. A signal is 128 plus its number.
    #[error("the app has exited{}", .0.map(|code| format!(" with code {code}")).unwrap_or_default())]
    Exited(Option<i32>),
    /// The deadline came first. The text says what was being waited for.
    #[error("the app is not responding: {0}")]
    Unresponsive(String),
    /// The element is gone, or the app changed under the call. Reading again may succeed.
    #[error("the element is no longer there")]
    Stale,
    /// No input was sent, since it would not have gone to the app. Trying again may succeed.
    #[error("{0}")]
    NotInFront(String),
    /// This platform or control has no way to do that.
    #[error("{0}")]
    Unsupported(String),
    /// The machine is at fault, not the app: a missing program, a locked desktop, a lost display,
    /// or an app with higher privileges.
    #[error("{0}")]
    Blocked(String),
    /// Anything else.
    #[error("{0}")]
    Failed(String),
}
