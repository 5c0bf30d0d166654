//! Sub-models, `{ A, B } @ 2`, and clusters, `CLUSTER name { A, B, C } @ 3`.

use super::term::unknown_parameter;
use crate::error::quoted;
use crate::model::Group;
use crate::{Error, Model, Warning};

/// As in PICT, a sub-model with an unknown parameter is skipped.
pub(super) fn add_sub_model(model: &mut Model, text: &str, line: usize) -> Result<(), Error> {
    let (names, order) = split(model, text, line)?;
    if let Some(unknown) = names.iter().find(|name| model.find(name).is_none()) {
        let message = format!(
            "{}; the sub-model is skipped",
            unknown_parameter(model, unknown)
        );
        model.warnings.push(Warning::at(line, message));
        return Ok(());
    }
    let group = resolve(model, None, &names, order, line)?;
    model.sub_models.push(group);
    Ok(())
}

/// A cluster is required, so any fault in it is an error.
pub(super) fn add_cluster(model: &mut Model, text: &str, line: usize) -> Result<(), Error> {
    let (name, list) = text.split_at(text.find('{').unwrap_or(0));
    let name = name.trim();
    if name.is_empty() {
        return Err(Error::at(
            line,
            "a cluster needs a name: `CLUSTER name { A, B, C } @ 3`",
        ));
    }
    let same = |other: &&Group| model.syntax.fold(&other.name) == model.syntax.fold(name);
    if let Some(earlier) = model.clusters.iter().find(same) {
        let message = format!(
            "cluster {} is already defined on line {}",
            quoted(name),
            earlier.line
        );
        return Err(Error::at(line, message));
    }
    let (names, order) = split(model, list, line)?;
    let group = resolve(model, Some(name), &names, order, line)?;
    model.clusters.push(group);
    Ok(())
}

/// The names between the braces, and the order after them.
fn split<'t>(
    model: &Model,
    text: &'t str,
    line: usize,
) -> Result<(Vec<&'t str>, Option<usize>), Error> {
    let Some((list, tail)) = text
        .strip_prefix('{')
        .and_then(|rest| rest.rsplit_once('}'))
    else {
        return Err(Error::at(line, "`{` is not closed on this line"));
    };
    if list.trim().is_empty() {
        return Err(Error::at(
            line,
            "there are no parameters between `{` and `}`",
        ));
    }
    let tail = tail.trim();
    let order = (tail.strip_prefix('@')).and_then(|order| order.trim().parse().ok());
    if !tail.is_empty() && order.unwrap_or(0) == 0 {
        let message = format!(
            "expected `@` and an order from 1 after `}}`, found {}",
            quoted(tail)
        );
        return Err(Error::at(line, message));
    }
    let by = |separator| list.split(separator).map(str::trim).collect::<Vec<_>>();
    let with_commas = by(',');
    if with_commas.iter().all(|name| model.find(name).is_some()) {
        return Ok((with_commas, order));
    }
    Ok((by(model.syntax.separator), order))
}

fn resolve(
    model: &Model,
    name: Option<&str>,
    names: &[&str],
    order: Option<usize>,
    line: usize,
) -> Result<Group, Error> {
    let find = |name: &&str| {
        (model.find(name)).ok_or_else(|| Error::at(line, unknown_parameter(model, name)))
    };
    let mut parameters = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    parameters.sort_unstable();
    parameters.dedup();
    if let Some(order) = order.filter(|&order| order > parameters.len()) {
        let message = format!(
            "order {order} is more than the {} parameters listed",
            parameters.len()
        );
        return Err(Error::at(line, message));
    }
    let listed = || {
        let names: Vec<&str> = parameters
            .iter()
            .map(|&at| &*model.parameters[at].name)
            .collect();
        names.join(", ")
    };
    Ok(Group {
        name: name.map_or_else(listed, str::to_owned),
        line,
        parameters,
        order,
    })
}
