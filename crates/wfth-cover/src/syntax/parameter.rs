//! Lines of the form `Name: value, ~negative, alias | alias, weighted (10), <Reused>`.

use std::collections::HashSet;

use super::Number;
use crate::error::quoted;
use crate::model::{Parameter, Value};
use crate::{Error, Model, Syntax, Warning, limits};

/// Adds the parameter on this line. `names` counts the names of values in the model so far.
pub(super) fn add(
    model: &mut Model,
    text: &str,
    line: usize,
    names: &mut usize,
) -> Result<(), Error> {
    let refuse = |message: String| Err(Error::at(line, message));
    let separator = model.syntax.separator;
    // PICT's older form has the separator in place of the colon.
    let (name, list) =
        (text.split_once(':').or_else(|| text.split_once(separator))).unwrap_or((text, ""));
    let name = name.trim();
    if name.contains('：') && !text.contains(':') {
        return refuse("write an ASCII `:` after the name, not the full-width `：`".into());
    }
    if list.trim().is_empty() {
        let name = quoted(name);
        return refuse(format!(
            "{name} has no values; write `Name: value{separator} value`"
        ));
    }
    if let Some(earlier) = model.find(name) {
        let (name, earlier) = (quoted(name), model.parameters[earlier].line);
        return refuse(format!(
            "parameter {name} is already defined on line {earlier}"
        ));
    }
    if model.parameters.len() == limits::PARAMETERS {
        return refuse(format!(
            "a model has at most {} parameters",
            limits::PARAMETERS
        ));
    }
    let mut values = Vec::new();
    // Columns may be lined up with a separator that is white space.
    let items = (list.split(separator).map(str::trim))
        .filter(|item| !(item.is_empty() && separator.is_whitespace()));
    for item in items {
        if [name, item]
            .iter()
            .any(|text| text.chars().count() > limits::TEXT)
        {
            return refuse(format!(
                "a name or value has at most {} characters",
                limits::TEXT
            ));
        }
        let first = values.len();
        let reference = item
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'));
        match reference.and_then(|name| model.find(name)) {
            Some(source) => values.extend_from_slice(&model.parameters[source].values),
            None => values.push(value(item, model.syntax)),
        }
        *names += values[first..]
            .iter()
            .map(|value| value.names.len())
            .sum::<usize>();
        if values.len() > limits::VALUES || *names > limits::NAMES {
            return refuse(format!(
                "a parameter has at most {} values, and a model {} values and aliases",
                limits::VALUES,
                limits::NAMES
            ));
        }
    }
    if values.iter().all(|value| value.negative) {
        return refuse(format!(
            "{} needs a value that is not negative",
            quoted(name)
        ));
    }
    let mut doubts = doubts(&values, name);
    let values = distinct(values, name, &mut doubts);
    (model.warnings).extend(doubts.into_iter().map(|doubt| Warning::at(line, doubt)));
    (model.index).insert(model.syntax.fold(name), model.parameters.len());
    model.parameters.push(Parameter {
        name: name.to_owned(),
        line,
        numbers: values
            .iter()
            .map(|value| Number::parse(&value.names[0]))
            .collect(),
        values,
    });
    Ok(())
}

fn value(item: &str, syntax: Syntax) -> Value {
    let (text, weight) = split_weight(item).unwrap_or((item, 1));
    let bare = text.strip_prefix(syntax.negative);
    let names = bare.unwrap_or(text).split(syntax.alias);
    Value {
        names: names.map(|name| name.trim().to_owned()).collect(),
        negative: bare.is_some(),
        weight,
    }
}

pub(super) fn split_weight(item: &str) -> Option<(&str, u32)> {
    let (text, weight) = item.strip_suffix(')')?.rsplit_once('(')?;
    Some((
        text,
        weight.trim().parse().ok().filter(|&weight| weight > 0)?,
    ))
}

/// Slips that leave a valid model with too few values, or odd ones.
fn doubts(values: &[Value], parameter: &str) -> Vec<String> {
    let mut doubts = Vec::new();
    let parameter = quoted(parameter);
    for name in values.iter().map(|value| &value.names[0]) {
        if name.contains('，') || (values.len() == 1 && name.contains(['、', ';', ','])) {
            let name = quoted(name);
            doubts.push(format!(
                "{name} is one value of {parameter}; check its separators"
            ));
        } else if name.contains(" # ") {
            let name = quoted(name);
            doubts.push(format!(
                "{name} is a value of {parameter}; a comment needs its own line"
            ));
        }
    }
    doubts
}

/// Drops repeated names, since no table could show which value they stand for.
fn distinct(mut values: Vec<Value>, parameter: &str, doubts: &mut Vec<String>) -> Vec<Value> {
    let mut seen = HashSet::new();
    let mut is_new = |negative: bool, name: &String| {
        let new = seen.insert((negative, name.clone()));
        if !new {
            let (name, parameter) = (quoted(name), quoted(parameter));
            doubts.push(format!(
                "{parameter} has {name} more than once; it counts once"
            ));
        }
        new
    };
    values.retain(|value| is_new(value.negative, &value.names[0]));
    for value in &mut values {
        let mut aliases = value.names.split_off(1);
        aliases.retain(|alias| is_new(value.negative, alias));
        value.names.extend(aliases);
    }
    values
}
