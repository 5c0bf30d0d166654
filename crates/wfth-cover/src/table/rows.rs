//! The table itself.

use std::collections::HashMap;
use std::path::Path;

use crate::{Error, Model, limits};

/// Named columns of text. Each row has a cell for each column.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Table {
    pub(crate) columns: Vec<String>,
    pub(crate) records: Vec<Record>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Record {
    /// Where it stood in its file, if that has a line for each row.
    pub line: Option<usize>,
    pub cells: Vec<String>,
}

impl Table {
    /// A table of rows that are given as names and values. A name that a row lacks is empty.
    pub fn from_settings<R, K, V>(rows: impl IntoIterator<Item = R>) -> Self
    where
        R: IntoIterator<Item = (K, V)>,
        K: Into<String>,
        V: Into<String>,
    {
        let mut table = Self::default();
        let mut places = HashMap::new();
        for row in rows {
            let mut cells = vec![String::new(); table.columns.len()];
            for (name, value) in row {
                let place = *places
                    .entry(name.into())
                    .or_insert_with_key(|name: &String| {
                        table.columns.push(name.clone());
                        cells.push(String::new());
                        cells.len() - 1
                    });
                cells[place] = value.into();
            }
            table.records.push(Record { line: None, cells });
        }
        for record in &mut table.records {
            record.cells.resize(table.columns.len(), String::new());
        }
        table
    }

    /// Reads TSV, CSV or JSON. The model's names show which it is, and where the header is.
    pub fn parse(text: &str, model: &Model) -> Result<Self, Error> {
        super::parse::table(text, model)
    }

    /// Reads a file in UTF-8, UTF-16 or Shift_JIS, as [`parse`](Self::parse) does.
    pub fn read(path: &Path, model: &Model) -> Result<Self, Error> {
        let text = wfth_model::encoding::read_text(path, limits::TABLE_BYTES as u64)?;
        Self::parse(&text, model)
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The cells of each row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[String]> {
        self.records.iter().map(|record| record.cells.as_slice())
    }

    /// The rows whose indexes, from 0, are wanted.
    pub fn select(&self, mut wanted: impl FnMut(usize) -> bool) -> Self {
        let kept = (0..self.records.len()).filter(|&row| wanted(row));
        Self {
            columns: self.columns.clone(),
            records: kept.map(|row| self.records[row].clone()).collect(),
        }
    }
}
