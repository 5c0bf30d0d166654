//! Finds the parameter that a column means, and the value that a cell means.

use std::collections::HashMap;

use crate::error::quoted;
use crate::syntax::Number;
use crate::{Error, Model, Table, Warning};

/// Spellings of one parameter's values. One that two values share means neither.
#[derive(Default)]
struct Spellings(HashMap<String, Option<usize>>);

impl Spellings {
    fn add(&mut self, text: String, value: usize) {
        let known = self.0.entry(text).or_insert(Some(value));
        *known = known.filter(|&other| other == value);
    }

    fn get(&self, text: &str) -> Option<usize> {
        *self.0.get(text)?
    }
}

pub(crate) struct Reader<'m> {
    model: &'m Model,
    exact: Vec<Spellings>,
    /// Folded, and with or without the negative prefix.
    loose: Vec<Spellings>,
}

impl<'m> Reader<'m> {
    pub fn new(model: &'m Model) -> Self {
        let (mut exact, mut loose) = (Vec::new(), Vec::new());
        for parameter in &model.parameters {
            let (mut as_written, mut folded) = (Spellings::default(), Spellings::default());
            for (index, value) in parameter.values.iter().enumerate() {
                for (alias, name) in value.names.iter().enumerate() {
                    let spelt = model.spell(value, alias);
                    folded.add(model.syntax.fold(&spelt), index);
                    folded.add(model.syntax.fold(name), index);
                    as_written.add(spelt, index);
                }
            }
            exact.push(as_written);
            loose.push(folded);
        }
        Self {
            model,
            exact,
            loose,
        }
    }

    /// A spreadsheet saves `true` as `TRUE` and `1.0` as `1`, and takes quote marks for its own.
    /// Such a cell counts where it can mean only one value.
    pub fn value(&self, parameter: usize, cell: &str) -> Option<usize> {
        let exact = &self.exact[parameter];
        (exact.get(cell))
            .or_else(|| exact.get(&format!("\"{cell}\"")))
            .or_else(|| self.loose[parameter].get(&self.model.syntax.fold(cell)))
            .or_else(|| {
                let number = Number::parse(cell)?;
                let numbers = self.model.parameters[parameter].numbers.as_ref()?;
                let mut equal =
                    (0..numbers.len()).filter(|&at| numbers[at].compare(number).is_eq());
                equal.next().filter(|_| equal.next().is_none())
            })
    }

    /// The column of each parameter. Other columns get a warning.
    pub fn columns(
        &self,
        table: &Table,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Option<usize>>, Error> {
        let mut columns = vec![None; self.model.parameters.len()];
        for (column, name) in table.columns.iter().enumerate() {
            match self.model.find(name) {
                Some(parameter) if columns[parameter].is_none() => {
                    columns[parameter] = Some(column)
                }
                _ if name.is_empty() => {}
                Some(_) => {
                    return Err(Error::Invalid(format!(
                        "the table has two columns for {}",
                        quoted(name)
                    )));
                }
                None => warnings.push(Warning::general(format!(
                    "the table's column {} is not a parameter, and is ignored",
                    quoted(name)
                ))),
            }
        }
        Ok(columns)
    }
}
