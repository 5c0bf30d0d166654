//! Sorts a table's rows into valid and invalid ones.

use super::InvalidRow;
use crate::error::{printable, quoted};
use crate::model::Predicate;
use crate::table::Reader;
use crate::{Error, Model, Table, Warning};

pub(super) struct ValidRow {
    pub values: Vec<usize>,
    pub has_negative: bool,
}

pub(super) fn sort(
    model: &Model,
    table: &Table,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<ValidRow>, Vec<InvalidRow>), Error> {
    let reader = Reader::new(model);
    let found = reader.columns(table, warnings)?;
    if let Some(absent) = found.iter().position(Option::is_none)
        && !table.records.is_empty()
    {
        let name = quoted(&model.parameters[absent].name);
        return Err(Error::Invalid(format!(
            "the table has no column for {name}"
        )));
    }
    let (mut valid, mut invalid) = (Vec::new(), Vec::new());
    for (row, record) in (1..).zip(&table.records) {
        let cells = found.iter().flatten().map(|&column| &*record.cells[column]);
        match judge(model, &reader, cells) {
            Ok(values) => valid.push(values),
            Err(reason) => invalid.push(InvalidRow {
                row,
                line: record.line,
                reason,
            }),
        }
    }
    Ok((valid, invalid))
}

fn judge<'t>(
    model: &Model,
    reader: &Reader,
    cells: impl Iterator<Item = &'t str>,
) -> Result<ValidRow, String> {
    let (mut values, mut negatives) = (Vec::new(), Vec::new());
    for (index, (parameter, cell)) in model.parameters.iter().zip(cells).enumerate() {
        let Some(value) = reader.value(index, cell) else {
            let name = quoted(&parameter.name);
            return Err(match cell {
                "" => format!("it has no value for {name}"),
                _ => format!("{} is not a value of {name}", quoted(cell)),
            });
        };
        if parameter.values[value].negative {
            negatives.push(&parameter.name);
        }
        values.push(value);
    }
    if let [first, second, ..] = negatives[..] {
        return Err(format!(
            "both {} and {} are negative",
            quoted(first),
            quoted(second)
        ));
    }
    if let Some(broken) = (model.constraints.iter()).find(|each| !is_true(&each.predicate, &values))
    {
        let (line, text) = (broken.line, printable(&broken.text));
        return Err(format!("it breaks line {line} of the model: {text}"));
    }
    Ok(ValidRow {
        values,
        has_negative: !negatives.is_empty(),
    })
}

fn is_true(predicate: &Predicate, row: &[usize]) -> bool {
    match predicate {
        Predicate::Term(parameter, truth) => truth[row[*parameter]],
        Predicate::Relation(left, right, truth) => truth[row[*left]][row[*right]],
        Predicate::Not(inner) => !is_true(inner, row),
        Predicate::And(parts) => parts.iter().all(|part| is_true(part, row)),
        Predicate::Or(parts) => parts.iter().any(|part| is_true(part, row)),
        Predicate::If(parts) => is_true(&parts[if is_true(&parts[0], row) { 1 } else { 2 }], row),
    }
}
