//! The contents of a grid, which are read apart from the tree because there can be very many.

use std::ops::Range;

use crate::{CellAddress, Handle, Node, Rect, Role};

/// Which rows of a grid to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rows {
    /// Those in view now, with their rectangles.
    Shown,
    /// These, counting from 0, as far as they exist. The driver may scroll to get at them.
    Range(Range<usize>),
}

/// A grid's columns and some of its rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// One header for each column of data, in the order shown. A nameless one has empty text.
    pub headers: Vec<Cell>,
    /// How many rows of data the grid has in all.
    pub total: usize,
    /// The rows that were asked for, in order.
    pub rows: Vec<Row>,
}

/// One row of a grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// Its place among all the rows, from 0.
    pub index: usize,
    /// One cell for each header.
    pub cells: Vec<Cell>,
}

/// One cell or header of a grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// What it shows.
    pub text: String,
    /// Where it is. A driver may leave it out unless [`Rows::Shown`] was asked for.
    pub rect: Option<Rect>,
    /// Whether it is selected, where that can be told.
    pub selected: Option<bool>,
    /// Whether it is ticked, if it is a check box.
    pub checked: Option<bool>,
    /// A handle that [`Driver::reach`](crate::driver::Driver::reach) accepts, also while the cell
    /// is out of view.
    pub handle: Handle,
}

impl Cell {
    fn node(&self, role: Role, address: CellAddress) -> Node {
        Node {
            control_type: role,
            name: self.text.clone(),
            rect: self.rect,
            selected: self.selected,
            checked: self.checked,
            cell: Some(address),
            handle: self.handle,
            ..Node::default()
        }
    }
}

impl Row {
    /// The cell in `column` (from 0) as a node, named by its text.
    pub fn cell_node(&self, column: usize) -> Option<Node> {
        let address = CellAddress {
            row: Some(self.index + 1),
            column: Some(column + 1),
        };
        Some(self.cells.get(column)?.node(Role::DataItem, address))
    }

    /// The row as a node, with its cells as children. Its handle is its first cell's.
    pub fn node(&self) -> Node {
        Node {
            control_type: Role::DataItem,
            rect: self
                .cells
                .iter()
                .filter_map(|cell| cell.rect)
                .reduce(Rect::union),
            selected: self
                .cells
                .iter()
                .filter_map(|cell| cell.selected)
                .reduce(|a, b| a || b),
            cell: Some(CellAddress {
                row: Some(self.index + 1),
                column: None,
            }),
            handle: self
                .cells
                .first()
                .map(|cell| cell.handle)
                .unwrap_or_default(),
            children: (0..self.cells.len())
                .filter_map(|column| self.cell_node(column))
                .collect(),
            ..Node::default()
        }
    }
}

impl Grid {
    /// The header of `column` (from 0) as a node.
    pub fn header_node(&self, column: usize) -> Option<Node> {
        let address = CellAddress {
            row: None,
            column: Some(column + 1),
        };
        Some(self.headers.get(column)?.node(Role::HeaderItem, address))
    }

    /// The headers and then the rows, as children for the grid's node.
    pub fn nodes(&self) -> Vec<Node> {
        let headers = (0..self.headers.len()).filter_map(|column| self.header_node(column));
        headers.chain(self.rows.iter().map(Row::node)).collect()
    }
}
