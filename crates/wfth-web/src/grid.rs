//! The rows of a table or an ARIA grid.

use serde::Deserialize;
use serde_json::json;
use wfth_model::driver::{Error, Result};
use wfth_model::{Cell, Deadline, Grid, Handle, Rect, Row, Rows};

use crate::document::{Document, Documents};

/// A grid as an agent reads it.
#[derive(Clone, Deserialize)]
pub struct GridReading {
    headers: Vec<CellReading>,
    total: usize,
    rows: Vec<RowReading>,
}

#[derive(Clone, Deserialize)]
struct RowReading {
    index: usize,
    cells: Vec<CellReading>,
}

#[derive(Clone, Deserialize)]
struct CellReading {
    text: String,
    rect: Option<Rect>,
    selected: Option<bool>,
    checked: Option<bool>,
    handle: u32,
}

impl Documents {
    pub fn grid(&self, handle: Handle, rows: &Rows, deadline: Deadline) -> Result<Grid> {
        let (document, local) = self.holding(handle, deadline)?;
        let (method, args) = match rows {
            Rows::Shown => ("shownRows", json!([local])),
            Rows::Range(range) => {
                let limit = deadline.remaining().as_secs_f64() * 1000.0;
                ("rows", json!([local, range.start, range.end, limit]))
            }
        };
        let reading = match self.ask(&document, method, args, deadline)? {
            Some(reading) => reading,
            None => self
                .frozen_grid(&document, local, rows)
                .ok_or(Error::Stale)?,
        };
        let cells = |cells: Vec<CellReading>| {
            let cells = cells.into_iter().map(|cell| Cell {
                text: cell.text,
                rect: cell.rect.map(|rect| document.shift(rect)),
                selected: cell.selected,
                checked: cell.checked,
                handle: document.context.handle(cell.handle),
            });
            cells.collect()
        };
        let rows = reading.rows.into_iter().map(|row| Row {
            index: row.index,
            cells: cells(row.cells),
        });
        Ok(Grid {
            rows: rows.collect(),
            headers: cells(reading.headers),
            total: reading.total,
        })
    }

    /// The grid behind a message box, if all the rows asked for were in the document.
    fn frozen_grid(&self, document: &Document, local: u32, rows: &Rows) -> Option<GridReading> {
        let state = self.browser.state();
        let frozen = state.context(document.context.serial)?.frozen.as_ref()?;
        let mut grid = frozen.grids.iter().find(|it| it.0 == local)?.1.clone();
        let Rows::Range(range) = rows else {
            return Some(grid);
        };
        grid.rows.retain(|row| range.contains(&row.index));
        (grid.rows.len() == (range.start..range.end.min(grid.total)).len()).then_some(grid)
    }
}
