//! The words and symbols of constraints.

use super::Number;
use crate::error::quoted;
use crate::{Error, limits};

pub(super) struct Scanner<'t> {
    /// What is still to be read, with no space or comment in front.
    pub rest: &'t str,
    pub line: usize,
    /// The line of the last thing read.
    previous: usize,
}

/// What follows `word`, if `text` begins with it in any letter case.
pub(super) fn strip_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (head, tail) = text.split_at_checked(word.len())?;
    let goes_on = tail.starts_with(|next: char| next.is_alphanumeric() || next == '_');
    (head.eq_ignore_ascii_case(word) && !goes_on).then_some(tail)
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str, line: usize) -> Self {
        let mut scanner = Self {
            rest: text,
            line,
            previous: line,
        };
        scanner.advance_to(text);
        scanner
    }

    fn advance_to(&mut self, rest: &'t str) {
        self.previous = self.line;
        let mut rest = rest.trim_start();
        while rest.starts_with('#') {
            rest = rest
                .split_once('\n')
                .map_or("", |(_, next)| next.trim_start());
        }
        self.line += self.rest[..self.rest.len() - rest.len()]
            .matches('\n')
            .count();
        self.rest = rest;
    }

    pub fn word(&mut self, word: &str) -> bool {
        strip_word(self.rest, word)
            .map(|rest| self.advance_to(rest))
            .is_some()
    }

    pub fn symbol(&mut self, symbol: &str) -> bool {
        (self.rest.strip_prefix(symbol))
            .map(|rest| self.advance_to(rest))
            .is_some()
    }

    pub fn require(&mut self, symbol: &str, expected: &str) -> Result<(), Error> {
        if self.symbol(symbol) {
            Ok(())
        } else {
            Err(self.expected(expected))
        }
    }

    /// The text between `open` and `close`, if `open` is next.
    pub fn enclosed(&mut self, open: char, close: char) -> Result<Option<String>, Error> {
        let Some(inside) = self.rest.strip_prefix(open) else {
            return Ok(None);
        };
        let mut text = String::new();
        let mut characters = inside.chars();
        for _ in 0..=limits::TEXT {
            match characters.next() {
                Some(character) if character == close => {
                    self.advance_to(characters.as_str());
                    return Ok(Some(text));
                }
                Some('\\') => match characters.next() {
                    Some(escaped @ ('\\' | '"' | ']')) => text.push(escaped),
                    _ => {
                        let message =
                            r#"only `\"`, `\]` and `\\` are escapes; write a backslash twice"#;
                        return Err(Error::at(self.line, message));
                    }
                },
                // A function's argument may sit on a line of its own.
                Some(character) if character != '\n' || open == '(' => text.push(character),
                _ => {
                    return Err(Error::at(
                        self.line,
                        format!("`{open}` is not closed by `{close}`"),
                    ));
                }
            }
        }
        let message = format!("a name or value has at most {} characters", limits::TEXT);
        Err(Error::at(self.line, message))
    }

    pub fn number(&mut self) -> Option<(Number, &'t str)> {
        let ends = |next: char| !(next.is_ascii_digit() || "+-.eE".contains(next));
        let digits = &self.rest[..self.rest.find(ends).unwrap_or(self.rest.len())];
        // The `E` of an `ELSE` that follows without a space is no exponent.
        let digits = digits.trim_end_matches(['e', 'E']);
        let number = Number::parse(digits)?;
        self.advance_to(&self.rest[digits.len()..]);
        Some((number, digits))
    }

    pub fn expected(&self, what: &str) -> Error {
        let Some(next) = self.rest.split_whitespace().next() else {
            return Error::at(
                self.previous,
                format!("expected {what}, but the model ends"),
            );
        };
        let hint = match next.chars().next() {
            Some('“' | '”' | '！'..='～') => "; use the ASCII character",
            Some('!') => "; `<>` means not equal",
            _ => "",
        };
        let after = if self.previous < self.line {
            format!(" after line {}", self.previous)
        } else {
            String::new()
        };
        Error::at(
            self.line,
            format!("expected {what}{after}, found {}{hint}", quoted(next)),
        )
    }
}
