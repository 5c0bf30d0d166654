//! The choices that a caller makes.

use std::str::FromStr;

use crate::{Error, Table};

/// How a model is written: PICT's `/d`, `/a`, `/n` and `/c`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Syntax {
    /// Between values.
    pub separator: char,
    /// Between the names of one value.
    pub alias: char,
    /// Before a negative value.
    pub negative: char,
    /// Whether letter case tells names and values apart.
    pub case_sensitive: bool,
}

impl Default for Syntax {
    fn default() -> Self {
        Self {
            separator: ',',
            alias: '|',
            negative: '~',
            case_sensitive: false,
        }
    }
}

impl Syntax {
    /// The form in which text is compared.
    pub(crate) fn fold(self, text: &str) -> String {
        if self.case_sensitive {
            text.to_owned()
        } else {
            text.to_uppercase()
        }
    }
}

/// How many parameters are combined. The default is 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// So many, or all if the model has fewer.
    Of(usize),
    /// All of them.
    Max,
}

impl Default for Order {
    fn default() -> Self {
        Self::Of(2)
    }
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse() {
            Ok(order @ 1..) => Ok(Self::Of(order)),
            _ if text.eq_ignore_ascii_case("max") => Ok(Self::Max),
            _ => Err(Error::Invalid(
                "an order is a whole number from 1, or `max`".into(),
            )),
        }
    }
}

/// How much work goes into making a table smaller. It is counted, never timed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Effort {
    /// A fraction of a second.
    Low,
    /// Up to about two seconds.
    #[default]
    Normal,
    /// Under a minute.
    High,
}

impl Effort {
    pub(crate) fn budget(self) -> u64 {
        match self {
            Self::Low => 80_000_000,
            Self::Normal => 1_600_000_000,
            Self::High => 30_000_000_000,
        }
    }
}

impl FromStr for Effort {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "low" => Ok(Self::Low),
            "normal" => Ok(Self::Normal),
            "high" => Ok(Self::High),
            _ => Err(Error::Invalid(
                "an effort is `low`, `normal` or `high`".into(),
            )),
        }
    }
}

/// What to generate. The same model and options give the same table on any machine.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// How many parameters are combined.
    pub order: Order,
    /// How hard to try for fewer rows.
    pub effort: Effort,
    /// Another seed gives another table.
    pub seed: u64,
    /// Rows, whole or partial, that the table must contain: PICT's `/e`.
    pub seed_rows: Option<Table>,
}
