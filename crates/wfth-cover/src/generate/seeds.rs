//! Matches seed rows to a model, by PICT's rules.

use std::collections::HashSet;

use crate::engine::{Cell, Solver};
use crate::error::quoted;
use crate::table::Reader;
use crate::{Error, Model, Table, Warning};

/// The cells of each usable row, once. What can't be used gets a warning.
pub(super) fn cells(
    model: &Model,
    table: &Table,
    valid: &mut Solver,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Vec<Cell>>, Error> {
    let reader = Reader::new(model);
    let columns = reader.columns(table, warnings)?;
    let (mut seeds, mut seen) = (Vec::new(), HashSet::new());
    for (number, row) in (1..).zip(table.rows()) {
        let mut warn = |text| warnings.push(Warning::general(format!("seed row {number}: {text}")));
        let mut cells = Vec::new();
        for (parameter, column) in columns.iter().enumerate() {
            let Some(text) = column.map(|column| &row[column]) else {
                continue;
            };
            match reader.value(parameter, text) {
                Some(value) => cells.push((parameter, value as u16)),
                None if text.is_empty() => {}
                None => warn(format!(
                    "{} is not a value of {}, and is ignored",
                    quoted(text),
                    quoted(&model.parameters[parameter].name)
                )),
            }
        }
        if valid.complete(&cells)?.is_none() {
            warn("it breaks a constraint or has two negative values, and is skipped".into());
        } else if !cells.is_empty() && seen.insert(cells.clone()) {
            seeds.push(cells);
        }
    }
    Ok(seeds)
}
