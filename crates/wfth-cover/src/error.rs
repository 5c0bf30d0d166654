//! What can go wrong, and what is only suspicious.

use std::fmt;

use wfth_model::encoding::ReadError;

/// Why a model or a table was refused. The caller knows the file, and names it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read as text.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// A fault at one place in a model or a table.
    #[error("line {line}: {message}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// The cause.
        message: String,
    },
    /// A fault in the input as a whole, or in an option.
    #[error("{0}")]
    Invalid(String),
    /// No row is valid.
    #[error("no row can satisfy {}", describe(constraints, *negatives))]
    Contradiction {
        /// The line and text of each constraint at fault. Without any one, the rest can hold.
        constraints: Vec<(usize, String)>,
        /// Whether the rule that a row has at most one negative value plays a part.
        negatives: bool,
    },
    /// Past a limit on size.
    #[error("too large: {0}")]
    TooLarge(String),
    /// The SAT solver gave up.
    #[error(
        "the constraints are too hard to decide within {} conflicts of the SAT solver; simplify them",
        crate::limits::CONFLICTS
    )]
    TooHard,
    /// Text that PICT's language has no way to write.
    #[error("{text:?} can't be written in a model: {reason}")]
    Unwritable {
        /// The name or value.
        text: String,
        /// What is wrong with it.
        reason: String,
    },
}

impl Error {
    pub(crate) fn at(line: usize, message: impl Into<String>) -> Self {
        Self::Line {
            line,
            message: message.into(),
        }
    }
}

fn describe(constraints: &[(usize, String)], negatives: bool) -> String {
    let mut text = String::from(match constraints.len() {
        1 => "this constraint",
        _ => "these constraints together",
    });
    if negatives {
        text += " with at most one negative value";
    }
    text += ":";
    for (line, constraint) in constraints {
        text += &format!("\n  line {line}: {}", printable(constraint));
    }
    text
}

/// Something that is allowed, but may not be what was meant.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Warning {
    /// The line of the model, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What was noticed, and what was done about it.
    pub message: String,
}

impl Warning {
    pub(crate) fn at(line: usize, message: String) -> Self {
        Self {
            line: Some(line),
            message,
        }
    }

    pub(crate) fn general(message: String) -> Self {
        Self {
            line: None,
            message,
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// A user's text for one line of a terminal: shortened, and with control characters escaped.
pub(crate) fn printable(text: &str) -> String {
    const LONGEST: usize = 200;
    let mut shown = String::new();
    for (index, character) in text.chars().enumerate() {
        if index == LONGEST {
            return shown + "…";
        }
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", printable(text))
}
