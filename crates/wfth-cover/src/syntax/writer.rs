//! Writes a model in which every name and value reads back as it was given.

use std::fmt;

use super::document::{Kind, classify};
use super::parameter::{self, split_weight};
use crate::model::Parameter;
use crate::{Error, Model};

/// A value of a parameter that is being written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Choice {
    /// One that the app accepts.
    Valid(String),
    /// One that the app should refuse. A row has at most one.
    Negative(String),
}

/// A condition on parameters that have been written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Condition {
    /// The parameter has one of the values.
    In(String, Vec<String>),
    /// The condition is false.
    Not(Box<Condition>),
    /// Each is true.
    All(Vec<Condition>),
    /// One at least is true.
    Any(Vec<Condition>),
}

/// Builds the text of a model in the default [`Syntax`](crate::Syntax); `to_string` gives it.
///
/// Text is escaped where the language has a way, and refused where it has none. A call that is
/// refused changes nothing, so the caller can try again with another label.
#[derive(Debug, Default)]
pub struct ModelWriter {
    model: Model,
    names: usize,
    parameters: String,
    constraints: String,
}

fn refuse<T>(text: &str, reason: impl Into<String>) -> Result<T, Error> {
    Err(Error::Unwritable {
        text: text.to_owned(),
        reason: reason.into(),
    })
}

impl ModelWriter {
    /// Adds comment lines before the next parameter.
    pub fn comment(&mut self, text: &str) {
        for line in text.split(['\n', '\r']) {
            self.parameters += format!("# {}", line.replace(char::is_control, " ")).trim_end();
            self.parameters.push('\n');
        }
    }

    /// Refuses a value that [`parameter`](Self::parameter) would refuse whatever the others are.
    pub fn check_value(text: &str) -> Result<(), Error> {
        check_text(text, &[',', '|'])?;
        if text.starts_with('~') {
            return refuse(text, "`~` in front marks a negative value");
        }
        Ok(())
    }

    /// Adds a parameter.
    pub fn parameter(&mut self, name: &str, choices: &[Choice]) -> Result<(), Error> {
        check_text(name, &[':'])?;
        let mut items = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for choice in choices {
            let (prefix, text) = match choice {
                Choice::Valid(text) => ("", text),
                Choice::Negative(text) => ("~", text),
            };
            Self::check_value(text)?;
            if !seen.insert(text) {
                return refuse(text, "the parameter has it twice");
            }
            // A weight keeps `(2)` from being read as one, `<A>` as a reference, and nothing as
            // a slip.
            let guard = split_weight(text).is_some() || text.ends_with('>') || text.is_empty();
            items.push(format!("{prefix}{text}{}", if guard { " (1)" } else { "" }));
        }
        let line = format!("{name}: {}", items.join(", "));
        if name.is_empty() || !matches!(classify(&line), Kind::Parameter) {
            return refuse(name, "the line would not be read as a parameter");
        }
        let (number, mut names) = (self.parameters.lines().count() + 1, self.names);
        match parameter::add(&mut self.model, &line, number, &mut names) {
            Err(Error::Line { message, .. }) => return refuse(name, message),
            other => other?,
        }
        self.names = names;
        self.parameters += &(line + "\n");
        Ok(())
    }

    /// Adds a constraint that always holds.
    pub fn require(&mut self, condition: &Condition) -> Result<(), Error> {
        let line = format!("{};\n", self.spell(condition)?);
        self.constraints += &line;
        Ok(())
    }

    /// Adds `IF condition THEN then ELSE otherwise`.
    pub fn rule(
        &mut self,
        condition: &Condition,
        then: &Condition,
        otherwise: Option<&Condition>,
    ) -> Result<(), Error> {
        let mut line = format!("IF {} THEN {}", self.spell(condition)?, self.spell(then)?);
        if let Some(otherwise) = otherwise {
            line += &format!(" ELSE {}", self.spell(otherwise)?);
        }
        self.constraints += &(line + ";\n");
        Ok(())
    }

    fn spell(&self, condition: &Condition) -> Result<String, Error> {
        let (parts, word) = match condition {
            Condition::In(name, values) => return self.term(name, values, ["=", "IN"]),
            Condition::Not(inner) => {
                return match &**inner {
                    Condition::In(name, values) => self.term(name, values, ["<>", "NOT IN"]),
                    inner => Ok(format!("NOT ({})", self.spell(inner)?)),
                };
            }
            Condition::All(parts) => (parts, " AND "),
            Condition::Any(parts) => (parts, " OR "),
        };
        if parts.is_empty() {
            return refuse(word.trim(), "it joins no conditions");
        }
        let operand = |part: &Condition| match part {
            Condition::All(_) | Condition::Any(_) => Ok(format!("({})", self.spell(part)?)),
            _ => self.spell(part),
        };
        Ok(parts
            .iter()
            .map(operand)
            .collect::<Result<Vec<_>, _>>()?
            .join(word))
    }

    fn term(&self, name: &str, values: &[String], [one, many]: [&str; 2]) -> Result<String, Error> {
        let Some(parameter) = self.model.find(name).map(|at| &self.model.parameters[at]) else {
            return refuse(name, "no such parameter has been written");
        };
        let literals = values.iter().map(|value| self.literal(parameter, value));
        let literals = literals.collect::<Result<Vec<_>, _>>()?;
        let escaped = escape(name, ']');
        match literals.as_slice() {
            [] => refuse(name, "its condition lists no values"),
            [only] => Ok(format!("[{escaped}] {one} {only}")),
            _ => Ok(format!("[{escaped}] {many} {{{}}}", literals.join(", "))),
        }
    }

    fn literal(&self, parameter: &Parameter, text: &str) -> Result<String, Error> {
        let name = |at: usize| &parameter.values[at].names[0];
        let Some(own) = (0..parameter.values.len()).find(|&at| name(at) == text) else {
            return refuse(text, format!("it is not a value of {:?}", parameter.name));
        };
        let is_twin = |&at: &usize| match &parameter.numbers {
            Some(numbers) => numbers[at].compare(numbers[own]).is_eq(),
            None => self.model.syntax.fold(name(at)) == self.model.syntax.fold(text),
        };
        match (0..parameter.values.len())
            .filter(|&at| at != own)
            .find(is_twin)
        {
            Some(twin) => refuse(
                text,
                format!("a constraint can't tell it from {:?}", name(twin)),
            ),
            None if parameter.numbers.is_some() => Ok(text.to_owned()),
            None => Ok(format!("\"{}\"", escape(text, '"'))),
        }
    }
}

impl fmt::Display for ModelWriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.constraints.is_empty() {
            ""
        } else {
            "\n"
        };
        write!(f, "{}{gap}{}", self.parameters, self.constraints)
    }
}

fn check_text(text: &str, reserved: &[char]) -> Result<(), Error> {
    let unfit = |c: &char| c.is_control() || *c == '\u{FEFF}' || reserved.contains(c);
    match text.chars().find(unfit) {
        Some(character) => refuse(text, format!("it contains {character:?}")),
        None if text.trim() != text => refuse(text, "it begins or ends with white space"),
        None => Ok(()),
    }
}

fn escape(text: &str, close: char) -> String {
    text.replace('\\', r"\\")
        .replace(close, &format!("\\{close}"))
}
