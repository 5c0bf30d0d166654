//! Classic menus, which are the system's objects and not windows.

use wfth_model::Rect;
use windows::Win32::Foundation::RECT;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::PWSTR;

use super::message::text_until_zero;
use super::window::{Window, rect_from};

/// A menu bar or a popup menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Menu(u32);

/// One entry of a menu.
pub struct Entry {
    /// With its mnemonic and its shortcut.
    pub text: String,
    pub command: u32,
    pub is_separator: bool,
    pub enabled: bool,
    pub checked: bool,
    pub submenu: Option<Menu>,
}

impl Menu {
    pub fn from_bits(bits: isize) -> Option<Self> {
        (bits as u32 != 0).then_some(Self(bits as u32))
    }

    /// The menu bar of a top-level window.
    pub fn bar_of(window: Window) -> Option<Self> {
        // SAFETY: the system checks the handle.
        Self::from_bits(unsafe { GetMenu(window.raw()) }.0 as isize)
    }

    fn raw(self) -> HMENU {
        HMENU(self.0 as i32 as isize as _)
    }

    /// `None` if the system does not tell.
    pub fn count(self) -> Option<u32> {
        // SAFETY: the system checks the handle.
        unsafe { GetMenuItemCount(Some(self.raw())) }
            .try_into()
            .ok()
    }

    pub fn entry(self, index: u32) -> Option<Entry> {
        let mut text = [0_u16; 512];
        let mut info = MENUITEMINFOW {
            cbSize: size_of::<MENUITEMINFOW>() as u32,
            fMask: MIIM_FTYPE | MIIM_ID | MIIM_STATE | MIIM_STRING | MIIM_SUBMENU,
            dwTypeData: PWSTR(text.as_mut_ptr()),
            cch: text.len() as u32,
            ..Default::default()
        };
        // SAFETY: `info` states its own size and that of `text`.
        unsafe { GetMenuItemInfoW(self.raw(), index, true, &mut info) }.ok()?;
        Some(Entry {
            text: text_until_zero(&text),
            command: info.wID,
            is_separator: info.fType.contains(MFT_SEPARATOR),
            enabled: info.fState.0 & MFS_DISABLED.0 == 0,
            checked: info.fState.contains(MFS_CHECKED),
            submenu: Self::from_bits(info.hSubMenu.0 as isize),
        })
    }

    /// Where an entry is, while `window` shows the menu.
    pub fn entry_rect(self, window: Window, index: u32) -> Option<Rect> {
        let mut rect = RECT::default();
        // SAFETY: `rect` outlives the call.
        unsafe { GetMenuItemRect(Some(window.raw()), self.raw(), index, &mut rect) }.ok()?;
        Some(rect_from(rect))
    }
}
