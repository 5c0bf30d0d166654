//! Writes a table.

use std::borrow::Cow;
use std::io::{self, Write};
use std::str::FromStr;

use crate::{Error, Table};

/// The form in which a table is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    /// Separated by tabs, as PICT writes it.
    #[default]
    Tsv,
    /// Separated by commas, and quoted where needed.
    Csv,
    /// A list with an object for each row. Every value is a string.
    Json,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.to_ascii_lowercase().as_str() {
            "tsv" | "text" => Ok(Self::Tsv),
            "csv" => Ok(Self::Csv),
            "json" => Ok(Self::Json),
            _ => Err(Error::Invalid("a format is `tsv`, `csv` or `json`".into())),
        }
    }
}

impl Table {
    /// Writes the table in UTF-8, with LF line ends.
    pub fn write(&self, format: Format, mut out: impl Write) -> io::Result<()> {
        let lines = std::iter::once(self.columns()).chain(self.rows());
        match format {
            Format::Tsv => {
                let known: std::collections::HashSet<&str> =
                    self.rows().flatten().map(String::as_str).collect();
                for (index, line) in lines.enumerate() {
                    let is_plain = |inner: &str| index > 0 && !known.contains(inner);
                    let cells: Vec<_> = line.iter().map(|cell| tsv_cell(cell, is_plain)).collect();
                    let text = cells.join("\t");
                    // An empty line would not be read as a row.
                    writeln!(out, "{}", if text.is_empty() { "\"\"" } else { &text })?;
                }
            }
            Format::Csv => {
                let mut text = csv::Writer::from_writer(Vec::new());
                for line in lines {
                    text.write_record(line)?;
                }
                out.write_all(&text.into_inner().map_err(|error| error.into_error())?)?;
            }
            Format::Json => {
                write!(out, "[")?;
                for (index, row) in self.rows().enumerate() {
                    let cells = row.iter().map(|cell| cell.as_str().into());
                    let object = self.columns.iter().cloned().zip(cells).collect();
                    let comma = if index == 0 { "" } else { "," };
                    write!(out, "{comma}\n  {}", serde_json::Value::Object(object))?;
                }
                writeln!(out, "\n]")?;
            }
        }
        out.flush()
    }
}

/// PICT quotes nothing, so a cell is quoted only where it could not be read back otherwise.
/// `is_plain` says whether the text inside a pair of quote marks can stand for nothing else.
fn tsv_cell(cell: &str, is_plain: impl Fn(&str) -> bool) -> Cow<'_, str> {
    let inner = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let harmless = |inner: &str| {
        !inner.is_empty() && inner.trim() == inner && !inner.contains('"') && is_plain(inner)
    };
    if cell.contains('\t') || (cell.starts_with('"') && !inner.is_some_and(harmless)) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell.into()
    }
}
