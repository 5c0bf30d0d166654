//! The standard tree control.

use wfth_model::driver::{Error, Result};
use wfth_model::{Node, Role};
use windows::Win32::UI::Controls::*;

use super::items;
use super::remote::{Field, Remote};
use super::scale::Scale;
use crate::app::Call;
use crate::sys::window::Window;
use crate::tree::{Place, Reading};

#[derive(Clone, Copy)]
pub struct TreeView<'a> {
    pub call: Call<'a>,
    pub window: Window,
}

impl TreeView<'_> {
    fn relative(self, item: usize, relation: u32) -> Result<Option<usize>> {
        let to = self.call.to(self.window);
        let found = to.send(TVM_GETNEXTITEM, relation as usize, item as isize)?;
        Ok(Some(found as usize).filter(|it| *it != 0))
    }

    pub(super) fn nodes(self, reading: Reading, place: Place) -> Result<Vec<Node>> {
        let scale = Scale::of_client(self.window)?;
        self.from(self.relative(0, TVGN_ROOT)?, reading, place.below(), scale)
    }

    /// An item and its later siblings.
    fn from(
        self,
        mut next: Option<usize>,
        reading: Reading,
        place: Place,
        scale: Scale,
    ) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        while let Some(item) = next {
            self.call.check_time("reading a tree control")?;
            let mut node =
                items::placed(self.call, self.window, item, self.node(item, scale)?, place);
            let inside = Place {
                hidden: place.hidden || node.expanded != Some(true),
                ..place.below()
            };
            if node.expanded.is_some() && reading.shows(inside) {
                node.children =
                    self.from(self.relative(item, TVGN_CHILD)?, reading, inside, scale)?;
            }
            nodes.push(node);
            next = self.relative(item, TVGN_NEXT)?;
        }
        Ok(nodes)
    }

    /// Whether the control still has `item`. Its handle is an address, which the control trusts.
    pub fn has(self, item: usize) -> Result<bool> {
        let mut next = self.relative(0, TVGN_ROOT)?;
        while next.is_some_and(|it| it != item) {
            self.call.check_time("reading a tree control")?;
            next = self.relative(next.unwrap_or(0), TVGN_NEXTVISIBLE)?;
        }
        Ok(next.is_some())
    }

    pub(super) fn node(self, item: usize, scale: Scale) -> Result<Node> {
        Remote::with(self.call, self.window, |remote| {
            let mask = TVIF_HANDLE | TVIF_TEXT | TVIF_CHILDREN;
            let fields = [
                Field::Int(mask.0),
                Field::Pointer(item),
                Field::Int(0),
                Field::Int(0),
                Field::Text,
                Field::Room,
            ];
            let (found, name) = remote.ask_text(TVM_GETITEMW, 0, &fields)?;
            if found as i32 == 0 {
                return Err(Error::Stale);
            }
            // After the fields above come two images, and then whether it has children.
            let after = remote.size_of(&fields) / 4;
            let is_branch = remote.numbers(after + 3)?[after + 2] != 0;
            let state = remote.to.send(TVM_GETITEMSTATE, item, 0xFFFF)? as u32;
            let rect = remote.ask_rect(TVM_GETITEMRECT, 1, &[Field::Pointer(item)], scale)?;
            let has_boxes = self.window.style().0 & TVS_CHECKBOXES != 0;
            Ok(Node {
                name,
                control_type: Role::TreeItem,
                rect,
                selected: Some(state & TVIS_SELECTED.0 != 0),
                expanded: is_branch.then_some(state & TVIS_EXPANDED.0 != 0),
                checked: has_boxes.then_some(state >> 12 == 2),
                ..Node::default()
            })
        })
    }

    /// Opens or closes a branch. The control tells the app, as it does after a click on the sign.
    pub fn expand(self, item: usize, open: bool) -> Result<()> {
        // The control reports this message only for a branch that it thinks was never opened.
        let mask = TVIF_HANDLE | TVIF_STATE;
        let fields = [
            Field::Int(mask.0),
            Field::Pointer(item),
            Field::Int(0),
            Field::Int(TVIS_EXPANDEDONCE.0),
        ];
        Remote::with(self.call, self.window, |it| {
            it.send_fields(TVM_SETITEMW, 0, &fields)
        })?;
        let action = if open { TVE_EXPAND } else { TVE_COLLAPSE };
        // Posted, since the app may answer with a dialog.
        crate::sys::message::post(self.window, TVM_EXPAND, action.0 as usize, item as isize);
        crate::settle::drain(self.call)
    }
}
