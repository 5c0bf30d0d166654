//! What a handle stands for.

use std::collections::HashMap;

use wfth_model::Handle;
use wfth_model::driver::{Error, Result};

use crate::sys::menu::Menu;
use crate::sys::window::Window;

/// The address of a live element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Window(Window),
    /// An item of a standard control, by its index, or in a tree by its handle.
    Item(Window, usize),
    /// An MSAA child, by the child ids that lead to it from its window's object.
    Part(Window, Vec<i32>),
    MenuBar(Window),
    /// An entry of the classic menu that a window shows.
    MenuEntry(Window, Menu, u32),
    /// A UI Automation element inside a window, by its runtime id.
    Automated(Window, Vec<i32>),
    /// A cell, or without a row a header.
    Cell {
        window: Window,
        grid: Handle,
        row: Option<usize>,
        column: usize,
    },
}

impl Element {
    /// The window that it is, or is drawn in.
    pub fn window(&self) -> Window {
        match *self {
            Self::Window(window)
            | Self::Item(window, _)
            | Self::Part(window, _)
            | Self::MenuBar(window)
            | Self::MenuEntry(window, ..)
            | Self::Automated(window, _)
            | Self::Cell { window, .. } => window,
        }
    }
}

/// The handles given out so far.
#[derive(Default)]
pub struct Handles {
    by_element: HashMap<Element, Handle>,
    by_handle: HashMap<Handle, Element>,
    issued: u64,
}

impl Handles {
    pub fn of(&mut self, element: Element) -> Handle {
        *self
            .by_element
            .entry(element)
            .or_insert_with_key(|element| {
                self.issued += 1;
                self.by_handle.insert(Handle(self.issued), element.clone());
                Handle(self.issued)
            })
    }

    pub fn element(&self, handle: Handle) -> Result<Element> {
        self.by_handle.get(&handle).cloned().ok_or(Error::Stale)
    }

    pub fn forget(&mut self, is_gone: impl Fn(Window) -> bool) {
        self.by_element
            .retain(|element, _| !is_gone(element.window()));
        self.by_handle
            .retain(|_, element| !is_gone(element.window()));
    }
}
