//! Tells the sections of a model apart.

use super::scanner::strip_word;
use super::{constraint, group, parameter};
use crate::error::quoted;
use crate::{Error, Model, Syntax, limits};

pub(super) enum Kind<'t> {
    /// Blank, or a comment.
    Nothing,
    Parameter,
    SubModel,
    /// With what follows the keyword.
    Cluster(&'t str),
    Constraint,
}

pub(crate) fn parse(text: &str, syntax: Syntax) -> Result<Model, Error> {
    if text.len() > limits::MODEL_BYTES {
        let limit = limits::MODEL_BYTES >> 20;
        return Err(Error::TooLarge(format!("a model has at most {limit} MiB")));
    }
    let Syntax {
        separator,
        alias,
        negative,
        ..
    } = syntax;
    if separator == alias || separator == negative || alias == negative {
        let message =
            "the value separator, the alias separator and the negative prefix must differ";
        return Err(Error::Invalid(message.into()));
    }
    let mut model = Model {
        syntax,
        ..Model::default()
    };
    let mut rest = text.trim_start_matches('\u{FEFF}');
    let (mut line, mut names, mut groups) = (0, 0, 0);
    while !rest.is_empty() {
        line += 1;
        let (content, after) = rest.split_once('\n').unwrap_or((rest, ""));
        match classify(content.trim()) {
            Kind::Nothing => {}
            Kind::Parameter if groups > 0 => {
                let message = format!(
                    "{} is not a sub-model, a cluster or a constraint, and parameters must come \
                     before those",
                    quoted(content.trim())
                );
                return Err(Error::at(line, message));
            }
            Kind::Parameter => parameter::add(&mut model, content, line, &mut names)?,
            _ if model.parameters.is_empty() => {
                return Err(Error::at(line, "a model must begin with its parameters"));
            }
            Kind::Constraint => {
                constraint::add_all(&mut model, rest, line)?;
                break;
            }
            _ if groups == limits::GROUPS => {
                let message = format!("a model has at most {groups} sub-models and clusters");
                return Err(Error::at(line, message));
            }
            Kind::SubModel => {
                groups += 1;
                group::add_sub_model(&mut model, content.trim(), line)?;
            }
            Kind::Cluster(definition) => {
                groups += 1;
                group::add_cluster(&mut model, definition, line)?;
            }
        }
        rest = after;
    }
    if model.parameters.is_empty() {
        let message = "the model has no parameters; write one as `Name: value, value`";
        return Err(Error::at(line.max(1), message));
    }
    Ok(model)
}

/// What a trimmed line begins. Keywords are not reserved: `If idle: sleep, lock` is a parameter.
pub(super) fn classify(line: &str) -> Kind<'_> {
    if line.is_empty() || line.starts_with('#') {
        return Kind::Nothing;
    }
    if line.starts_with('{') {
        return Kind::SubModel;
    }
    if let Some(definition) = strip_word(line, "cluster")
        && (definition.split_once('{')).is_some_and(|(name, _)| !name.contains([':', ',']))
    {
        return Kind::Cluster(definition);
    }
    if begins_constraint(line) {
        Kind::Constraint
    } else {
        Kind::Parameter
    }
}

fn begins_constraint(line: &str) -> bool {
    let condition = strip_word(line, "if");
    // Even with its brackets forgotten, this must not pass for a list of values.
    let has_then = (line.split_whitespace()).any(|word| word.eq_ignore_ascii_case("then"));
    if condition.is_some() && has_then && (line.ends_with(';') || !line.contains(':')) {
        return true;
    }
    let mut rest = condition.unwrap_or(line).trim_start();
    while let Some(after) = rest.strip_prefix('(').or_else(|| strip_word(rest, "not")) {
        rest = after.trim_start();
    }
    if rest.starts_with('[') {
        // `[Tab] Label: a, b` is a parameter: no operator comes before its colon.
        let after = rest.split_once(']').map_or("", |(_, after)| after);
        return (after.split_once(':'))
            .is_none_or(|(label, _)| label.contains(['=', '<', '>', '"', '#', ']']));
    }
    let call = strip_word(rest, "IsPositive").or_else(|| strip_word(rest, "IsNegative"));
    rest.is_empty() || call.is_some_and(|after| after.trim_start().starts_with('('))
}
