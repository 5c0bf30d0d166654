//! Classic menu bars and popup menus.

use wfth_model::driver::{Error, Result};
use wfth_model::{Node, Rect, Role, text};
use windows::Win32::UI::WindowsAndMessaging::MN_GETHMENU;

use crate::app::Call;
use crate::element::Element;
use crate::sys::menu::Menu;
use crate::sys::window::Window;
use crate::tree::{Place, Reading};

/// The menu bar of a top-level window, if it has one.
pub fn menu_bar(reading: Reading, window: Window, place: Place) -> Result<Vec<Node>> {
    let Some(menu) = Menu::bar_of(window) else {
        return Ok(Vec::new());
    };
    let children = entries(reading.call, window, menu)?;
    Ok(vec![Node {
        automation_id: "MenuBar".into(),
        control_type: Role::MenuBar,
        rect: children.iter().filter_map(|it| it.rect).reduce(Rect::union),
        enabled: Some(place.enabled),
        children,
        children_omitted: menu.count().is_none(),
        handle: reading.call.app.handle(Element::MenuBar(window)),
        ..Node::default()
    }])
}

/// The menu that a popup window shows, unless the system does not tell what is in it.
pub fn menu_of(call: Call, popup: Window) -> Result<Option<Menu>> {
    let menu = Menu::from_bits(call.to(popup).send(MN_GETHMENU, 0, 0)?);
    Ok(menu.filter(|it| it.count().is_some()))
}

pub fn popup_entries(reading: Reading, popup: Window) -> Result<Vec<Node>> {
    menu_of(reading.call, popup)?.map_or(Ok(Vec::new()), |menu| entries(reading.call, popup, menu))
}

fn entries(call: Call, window: Window, menu: Menu) -> Result<Vec<Node>> {
    let indices = 0..menu.count().unwrap_or(0);
    indices
        .map(|index| menu_entry(call, window, menu, index))
        .collect()
}

pub fn menu_entry(call: Call, window: Window, menu: Menu, index: u32) -> Result<Node> {
    let entry = menu.entry(index).ok_or(Error::Stale)?;
    let is_command = entry.submenu.is_none() && !entry.is_separator;
    // A tab or a backspace sets the shortcut apart.
    let caption = entry.text.split(['\t', '\u{8}']).next().unwrap_or_default();
    Ok(Node {
        automation_id: if is_command {
            entry.command.to_string()
        } else {
            String::new()
        },
        name: text::drop_mnemonics(caption).into_owned(),
        control_type: if entry.is_separator {
            Role::Separator
        } else {
            Role::MenuItem
        },
        rect: menu.entry_rect(window, index),
        enabled: Some(entry.enabled),
        checked: is_command.then_some(entry.checked),
        handle: call.app.handle(Element::MenuEntry(window, menu, index)),
        ..Node::default()
    })
}
