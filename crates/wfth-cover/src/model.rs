//! A model, once it has been read.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::syntax::{self, Number};
use crate::table::Reader;
use crate::{Error, Syntax, Table, Warning, limits};

/// Parameters and their values, with the sub-models, clusters and constraints over them.
#[derive(Debug, Default)]
pub struct Model {
    pub(crate) syntax: Syntax,
    pub(crate) parameters: Vec<Parameter>,
    /// The index of each parameter, by its folded name.
    pub(crate) index: HashMap<String, usize>,
    pub(crate) sub_models: Vec<Group>,
    pub(crate) clusters: Vec<Group>,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) warnings: Vec<Warning>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub line: usize,
    pub values: Vec<Value>,
    /// The values as numbers, if they all are.
    pub numbers: Option<Vec<Number>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Value {
    /// Without the negative prefix. Constraints see the first; the rest are aliases.
    pub names: Vec<String>,
    pub negative: bool,
    pub weight: u32,
}

/// A sub-model or a cluster.
#[derive(Debug)]
pub(crate) struct Group {
    pub name: String,
    pub line: usize,
    pub parameters: Vec<usize>,
    pub order: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Constraint {
    pub line: usize,
    pub text: String,
    pub predicate: Predicate,
}

/// A condition, with each term worked out for every value.
#[derive(Debug)]
pub(crate) enum Predicate {
    /// A parameter, and whether the term is true of each of its values.
    Term(usize, Vec<bool>),
    /// Two parameters, and whether the term is true of each value of the first and the second.
    Relation(usize, usize, Vec<Vec<bool>>),
    Not(Box<Predicate>),
    And(Vec<Predicate>),
    Or(Vec<Predicate>),
    /// The condition, `THEN` and `ELSE`.
    If(Box<[Predicate; 3]>),
}

impl Model {
    /// Reads a model from its text.
    pub fn parse(text: &str, syntax: Syntax) -> Result<Self, Error> {
        syntax::parse(text, syntax)
    }

    /// Reads a model from a file in UTF-8, UTF-16 or Shift_JIS.
    pub fn read(path: &Path, syntax: Syntax) -> Result<Self, Error> {
        let text = wfth_model::encoding::read_text(path, limits::MODEL_BYTES as u64)?;
        Self::parse(&text, syntax)
    }

    /// What looked wrong while it was read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The names of the parameters, in order.
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|each| each.name.as_str())
    }

    /// Each row of `table` as a map from name to the value to enter: the cell's text, less the
    /// prefix of a negative value.
    pub fn settings(&self, table: &Table) -> Vec<BTreeMap<String, String>> {
        let reader = Reader::new(self);
        let setting = |(column, cell): (&String, &String)| {
            let Some(parameter) = self.find(column) else {
                return (column.clone(), cell.clone());
            };
            let Parameter { name, values, .. } = &self.parameters[parameter];
            let negative = (reader.value(parameter, cell)).is_some_and(|at| values[at].negative);
            let bare = cell.strip_prefix(self.syntax.negative).filter(|_| negative);
            (name.clone(), bare.unwrap_or(cell).to_owned())
        };
        (table.rows())
            .map(|row| table.columns().iter().zip(row).map(setting).collect())
            .collect()
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.index.get(&self.syntax.fold(name.trim())).copied()
    }

    pub(crate) fn sizes(&self) -> Vec<usize> {
        (self.parameters.iter())
            .map(|parameter| parameter.values.len())
            .collect()
    }

    /// One of a value's names, as a table shows it.
    pub(crate) fn spell(&self, value: &Value, name: usize) -> String {
        let prefix = value.negative.then_some(self.syntax.negative);
        prefix
            .into_iter()
            .chain(value.names[name].chars())
            .collect()
    }
}

impl Parameter {
    pub fn negatives(&self) -> Vec<bool> {
        self.values.iter().map(|value| value.negative).collect()
    }

    pub fn has_negatives(&self) -> bool {
        self.values.iter().any(|value| value.negative)
    }
}

impl Predicate {
    /// Marks the parameters that it reads.
    pub fn mark(&self, read: &mut [bool]) {
        match self {
            Self::Term(parameter, _) => read[*parameter] = true,
            Self::Relation(left, right, _) => (read[*left], read[*right]) = (true, true),
            Self::Not(inner) => inner.mark(read),
            Self::And(parts) | Self::Or(parts) => parts.iter().for_each(|part| part.mark(read)),
            Self::If(parts) => parts.iter().for_each(|part| part.mark(read)),
        }
    }
}
