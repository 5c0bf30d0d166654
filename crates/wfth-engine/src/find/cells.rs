//! Rows, columns and cells of a grid, also those far out of view.

use std::ops::ControlFlow;

use wfth_model::{CellRef, Grid, Handle, Node, Pick, Row, Rows, text};

use super::{Found, Sighting};
use crate::FailureKind;
use crate::actor::Actor;
use crate::problem::{Attempt, Problem};

/// How many rows are read at a time.
const BATCH: usize = 100;
/// Up to this many rows, a row's text must be unique. In a longer grid the first such row is meant,
/// since proving that there is no second could take minutes.
const CHECKED_FOR_TWINS: usize = 1000;

/// A cell, a row or a column of a grid. Both count from 0.
#[derive(Clone, Copy)]
pub struct GridPart {
    pub grid: Handle,
    pub row: Option<usize>,
    pub column: Option<usize>,
}

/// What a reader of rows says after each: go on, or that is enough.
pub type Scan = ControlFlow<()>;

impl Actor<'_> {
    /// Shows the rows of `grid` to `visit` in order, and returns how many the grid has.
    pub fn scan(
        &mut self,
        grid: Handle,
        mut visit: impl FnMut(&Row, usize) -> Scan,
    ) -> Attempt<usize> {
        let mut total = None;
        let limit = self.call();
        for start in (0..).step_by(BATCH) {
            let batch =
                self.app
                    .driver
                    .grid(grid, &Rows::Range(start..start + BATCH), self.call())?;
            let due = batch.total.saturating_sub(start).min(BATCH);
            if *total.get_or_insert(batch.total) != batch.total || batch.rows.len() != due {
                return Err(
                    Problem::not_yet(FailureKind::Action, "the grid keeps changing").soon(),
                );
            }
            let is_enough = batch
                .rows
                .iter()
                .any(|row| visit(row, batch.total).is_break());
            if is_enough || start + BATCH >= batch.total {
                break;
            }
            if limit.has_passed() || crate::interrupt::is_requested() {
                let message = format!(
                    "only {} of the grid's {} rows could be read in time; give the step a longer timeout, or name the row by number",
                    start + BATCH,
                    batch.total
                );
                return Err(Problem::not_yet(FailureKind::Other, message));
            }
        }
        Ok(total.unwrap_or(0))
    }

    /// The part of `grid` that `cell` names. A column is represented by its header.
    pub(super) fn grid_part(&mut self, grid: Found, cell: &CellRef) -> Attempt<Sighting> {
        let handle = grid.node.handle;
        let index = match &cell.row {
            None => None,
            Some(Pick::Number(number)) => Some(number.saturating_sub(1)),
            Some(Pick::Text(wanted)) => match self.row_with(&grid.node, wanted)? {
                Ok(index) => Some(index),
                Err(missing) => return Ok(Sighting::Absent(missing)),
            },
        };
        let range = index.map_or(0..0, |index| index..index.saturating_add(1));
        let contents = self
            .app
            .driver
            .grid(handle, &Rows::Range(range), self.call())?;
        let column = match cell
            .column
            .as_ref()
            .map(|pick| column_of(&grid.node, &contents, pick))
            .transpose()
        {
            Ok(column) => column,
            Err(missing)
                if index.is_none() && missing.failure.kind == FailureKind::ElementNotFound =>
            {
                return Ok(Sighting::Absent(missing));
            }
            Err(problem) => return Err(problem),
        };

        let node = match (index, contents.rows.first(), column) {
            (None, _, column) => column.and_then(|column| contents.header_node(column)),
            (Some(_), row, Some(column)) => row.and_then(|row| row.cell_node(column)),
            (Some(_), row, None) => row.map(Row::node),
        };
        let Some(node) = node else {
            let message = format!(
                "{} has {} rows, so there is no {cell}",
                grid.node, contents.total
            );
            let missing = Problem::not_yet(FailureKind::ElementNotFound, message);
            let is_certain =
                matches!(cell.row, Some(Pick::Number(number)) if number > contents.total);
            return if is_certain {
                Ok(Sighting::Absent(missing))
            } else {
                Err(missing)
            };
        };
        let node = Node {
            enabled: grid.node.enabled,
            hidden: grid.node.hidden,
            ..node
        };
        let part = Some(GridPart {
            grid: handle,
            row: index,
            column,
        });
        Ok(Sighting::Present(Box::new(Found { node, part, ..grid })))
    }

    /// The row in which a cell has the whole text `wanted`, or why there is certainly none.
    fn row_with(&mut self, grid: &Node, wanted: &str) -> Attempt<Result<usize, Problem>> {
        let wanted = text::fold(wanted);
        let (mut rows, mut others) = (Vec::new(), Vec::new());
        self.scan(grid.handle, |row, total| {
            let texts = || row.cells.iter().map(|cell| cell.text.as_str());
            if texts().any(|text| text::fold(text) == wanted) {
                rows.push((row.index, texts().collect::<Vec<_>>().join(" | ")));
            } else if row.index < CHECKED_FOR_TWINS {
                others.extend(texts().map(String::from));
            }
            if total > CHECKED_FOR_TWINS && !rows.is_empty() {
                Scan::Break(())
            } else {
                Scan::Continue(())
            }
        })?;
        let wanted_shown = text::excerpt(&wanted);
        match rows.as_slice() {
            [(index, _)] => Ok(Ok(*index)),
            [] => {
                let near = text::nearest(&wanted, others.iter().map(String::as_str));
                let message = format!("no row of {grid} has a cell {wanted_shown}");
                let missing = Problem::not_yet(FailureKind::ElementNotFound, message);
                Ok(Err(missing.suggesting(near.into_iter().map(text::excerpt))))
            }
            several => {
                let message = format!(
                    "{} rows of {grid} have a cell {wanted_shown}",
                    several.len()
                );
                let rows = several
                    .iter()
                    .map(|(index, all)| format!("row {}: {}", index + 1, text::excerpt(all)));
                Err(Problem::not_yet(FailureKind::Ambiguous, message).suggesting(rows))
            }
        }
    }
}

fn column_of(grid: &Node, contents: &Grid, pick: &Pick) -> Attempt<usize> {
    let headers = &contents.headers;
    let matching = (0..headers.len()).filter(|index| match pick {
        Pick::Number(number) => index + 1 == *number,
        Pick::Text(name) => text::name_matches(&headers[*index].text, name),
    });
    let (kind, count) = match matching.collect::<Vec<_>>().as_slice() {
        [one] => return Ok(*one),
        [] => (FailureKind::ElementNotFound, "no"),
        _ => (FailureKind::Ambiguous, "more than one"),
    };
    let all = headers
        .iter()
        .enumerate()
        .map(|(at, it)| format!("column {}: {}", at + 1, text::excerpt(&it.text)));
    Err(Problem::not_yet(kind, format!("{grid} has {count} column {pick}")).suggesting(all))
}
