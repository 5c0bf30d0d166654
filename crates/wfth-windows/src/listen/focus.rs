//! Which field a key goes to. A hook sees a key before the app does, so the app may not yet have
//! moved the focus for an earlier Tab or click.

use wfth_model::Key;
use wfth_model::driver::Result;
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::app::Call;
use crate::element::Element;
use crate::native;
use crate::sys::hooks::{Raw, WinEvent};
use crate::sys::window::Window;
use crate::tree;

/// Whether this is input that commonly moves the focus.
pub fn may_move_focus(raw: Raw) -> bool {
    match raw {
        Raw::Mouse { message, .. } => matches!(message, WM_LBUTTONDOWN | WM_RBUTTONDOWN),
        Raw::Key { code, down, .. } => {
            down && [Key::TAB, Key::ENTER, Key::ESCAPE].contains(&Key(code))
        }
        _ => false,
    }
}

/// The window to which this says that the focus has moved.
pub fn focus_of(raw: Raw) -> Option<Window> {
    match raw {
        Raw::Event(WinEvent {
            kind: EVENT_OBJECT_FOCUS,
            window,
            object,
            ..
        }) if ![OBJID_MENU.0, OBJID_SYSMENU.0].contains(&object) => Some(window),
        _ => None,
    }
}

/// How many of the `moves` of the focus that the app has made since came before a key, if that
/// can be told from the presses that may have caused them, before and after the key.
pub fn moves_before_key(moves: usize, earlier: usize, later: usize) -> (usize, bool) {
    let is_certain = moves == 0 || moves == earlier + later || (later == 0 && moves <= earlier);
    (
        moves.saturating_sub(later).max(earlier.min(moves)),
        is_certain,
    )
}

/// Whether `window` is a text box that masks its text. The app is not asked.
pub fn is_password_window(window: Window) -> bool {
    let class = window.class().to_ascii_lowercase();
    (class.contains("edit") || class.contains("textbox")) && native::is_password(window)
}

/// Whether a password might be typed into this top-level window.
pub fn may_hold_password(call: Call, top: Window) -> bool {
    call.app.automation.has_seen_password(top)
        || top.descendants().into_iter().any(is_password_window)
}

/// The element with the focus in `window`, and whether it is a password field.
pub fn identify(call: Call, window: Window) -> Result<(Element, bool)> {
    let element = tree::focus_in(call, window)?;
    let is_password = match element {
        Element::Window(_) => is_password_window(window),
        _ => tree::element(call, &element)?.is_password,
    };
    Ok((element, is_password))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_of_the_focus_are_placed_only_when_the_presses_account_for_them() {
        assert_eq!(moves_before_key(1, 1, 0), (1, true));
        assert_eq!(moves_before_key(1, 0, 1), (0, true));
        assert_eq!(moves_before_key(2, 1, 1), (1, true));
        assert_eq!(moves_before_key(1, 1, 1), (1, false));
        assert_eq!(moves_before_key(1, 0, 0), (1, false));
    }
}
