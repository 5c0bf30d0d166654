//! The standard list view, which is a grid when it shows details.

use wfth_model::driver::{Error, Result};
use wfth_model::{Cell, Rect, Summary};
use windows::Win32::UI::Controls::*;

use super::remote::{Field, Remote};
use super::scale::Scale;
use crate::app::Call;
use crate::grid::{Detail, Table};
use crate::sys::window::Window;

#[derive(Clone, Copy)]
pub struct ListView<'a> {
    pub call: Call<'a>,
    pub window: Window,
}

impl ListView<'_> {
    fn ask(self, message: u32) -> Result<usize> {
        Ok(self.call.to(self.window).ask(message, 0)?.max(0) as usize)
    }

    pub(super) fn text(self, row: usize, column: usize) -> Result<String> {
        let mut fields = [LVIF_TEXT.0, row as u32, column as u32, 0, 0]
            .map(Field::Int)
            .to_vec();
        fields.extend([Field::Text, Field::Room]);
        Ok(Remote::with(self.call, self.window, |it| {
            it.ask_text(LVM_GETITEMTEXTW, row, &fields)
        })?
        .1)
    }

    pub(super) fn label_rect(self, row: usize, scale: Scale) -> Result<Option<Rect>> {
        let part = [Field::Int(LVIR_LABEL)];
        Remote::with(self.call, self.window, |it| {
            it.ask_rect(LVM_GETITEMRECT, row, &part, scale)
        })
    }

    /// Whether a row is selected, and whether it is ticked.
    pub(super) fn state(self, row: usize) -> Result<(Option<bool>, Option<bool>)> {
        let state = self
            .call
            .to(self.window)
            .send(LVM_GETITEMSTATE, row, 0xFFFF)? as u32;
        let has_boxes = state >> 12 != 0
            && self.ask(LVM_GETEXTENDEDLISTVIEWSTYLE)? as u32 & LVS_EX_CHECKBOXES != 0;
        Ok((
            Some(state & LVIS_SELECTED.0 != 0),
            has_boxes.then_some(state >> 12 == 2),
        ))
    }

    fn header(self) -> Result<Option<Window>> {
        Ok(Window::from_bits(
            self.call.to(self.window).send(LVM_GETHEADER, 0, 0)? as u64,
        ))
    }

    /// The control's numbers for its columns, in the order shown.
    fn order(self) -> Result<Vec<usize>> {
        let Some(header) = self.header()? else {
            return Ok(Vec::new());
        };
        let to = self.call.to(header);
        let places = 0..to.ask(HDM_GETITEMCOUNT, 0)?.max(0) as usize;
        places
            .map(|place| Ok(to.ask(HDM_ORDERTOINDEX, place)?.max(0) as usize))
            .collect()
    }
}

impl Table for ListView<'_> {
    fn size(&self) -> Result<Summary> {
        Ok(Summary {
            rows: self.ask(LVM_GETITEMCOUNT)?,
            columns: self.order()?.len(),
        })
    }

    fn headers(&self) -> Result<Vec<Cell>> {
        let Some(header) = self.header()? else {
            return Ok(Vec::new());
        };
        let scale = Scale::of_client(header)?;
        let fields = [
            Field::Int(HDI_TEXT.0),
            Field::Int(0),
            Field::Text,
            Field::Pointer(0),
            Field::Room,
        ];
        let read = |column| {
            Remote::with(self.call, header, |remote| {
                Ok(Cell {
                    text: remote.ask_text(HDM_GETITEMW, column, &fields)?.1,
                    rect: remote.ask_rect(HDM_GETITEMRECT, column, &[], scale)?,
                    ..Cell::default()
                })
            })
        };
        self.order()?.into_iter().map(read).collect()
    }

    fn shown(&self, total: usize) -> Result<Vec<usize>> {
        let first = self.ask(LVM_GETTOPINDEX)?;
        let rows = first..total.min(first + self.ask(LVM_GETCOUNTPERPAGE)? + 1);
        Ok(rows.collect())
    }

    fn row(&self, row: usize, headers: &[Cell], detail: Detail) -> Result<Vec<Cell>> {
        let (selected, checked) = self.state(row)?;
        let label = match detail != Detail::Text {
            true => self.label_rect(row, Scale::of_client(self.window)?)?,
            false => None,
        };
        let order = self.order()?;
        if order.len() != headers.len() {
            return Err(Error::Stale);
        }
        let read = |(column, header): (usize, &Cell)| {
            let under = |label: Rect| match column {
                0 => Some(label),
                _ => header
                    .rect
                    .map(|it| Rect::new(it.x, label.y, it.w, label.h)),
            };
            Ok(Cell {
                text: self.text(row, column)?,
                rect: label.and_then(under),
                selected,
                checked: checked.filter(|_| column == 0),
                ..Cell::default()
            })
        };
        order.into_iter().zip(headers).map(read).collect()
    }

    fn reveal(&self, row: Option<usize>, column: usize) -> Result<()> {
        let to = self.call.to(self.window);
        if let Some(row) = row {
            to.send(LVM_ENSUREVISIBLE, row, 0)?;
        }
        let header = self.headers()?.get(column).and_then(|it| it.rect);
        if let (Some(header), Some(view)) = (header, self.window.client_rect())
            && !view.contains(wfth_model::Point::new(header.center().x, view.y))
        {
            to.send(LVM_SCROLL, (header.x - view.x) as usize, 0)?;
        }
        Ok(())
    }
}
