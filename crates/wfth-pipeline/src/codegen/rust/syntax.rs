//! Rust's literals and layout.

use std::fmt::Write;
use std::time::Duration;

/// Rust's keywords, and the names that generated code uses itself.
pub(super) const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
    static struct super trait true try type typeof unsafe unsized use virtual where while yield \
    new window var new_case_dir case_dir Page";

/// As rustfmt has it.
const WIDEST_CHAIN: usize = 60;

/// A string literal that reads back as `text`.
pub(super) fn string(text: &str) -> String {
    let escaped = format!("{text:?}");
    match escaped.contains("\\\\") && escaped.replace("\\\\", "\\") == format!("\"{text}\"") {
        true => format!("r\"{text}\""),
        false => escaped,
    }
}

pub(super) fn duration(duration: Duration) -> String {
    match duration.subsec_millis() {
        0 => format!("Duration::from_secs({})", duration.as_secs()),
        _ => format!("Duration::from_millis({})", duration.as_millis()),
    }
}

/// A value, and the methods that are called on it in turn.
#[derive(Clone)]
pub(super) struct Chain {
    head: String,
    calls: Vec<String>,
}

impl Chain {
    pub fn new(head: impl Into<String>) -> Self {
        Self {
            head: head.into(),
            calls: Vec::new(),
        }
    }

    pub fn call(mut self, method: &str, arguments: impl AsRef<str>) -> Self {
        self.calls
            .push(format!(".{method}({})", arguments.as_ref()));
        self
    }

    pub fn inline(&self) -> String {
        self.head.clone() + &self.calls.concat()
    }

    /// As a statement of the test, with a call to a line if it is long.
    pub fn lines(&self) -> String {
        let inline = self.inline();
        if inline.chars().count() < WIDEST_CHAIN || self.calls.len() < 2 {
            return inline;
        }
        let mut text = self.head.clone();
        for (index, call) in self.calls.iter().enumerate() {
            let stays = index == 0 && self.head.len() <= 4;
            _ = write!(text, "{}{call}", if stays { "" } else { "\n        " });
        }
        text
    }
}
