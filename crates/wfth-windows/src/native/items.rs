//! The items of list boxes, tabs, toolbars and status bars, which have no windows of their own.

use wfth_model::driver::{Error, Result};
use wfth_model::{Node, Rect, Role, text};
use windows::Win32::UI::Controls::*;
use windows::Win32::UI::WindowsAndMessaging::*;

use super::remote::{Field, Remote};
use super::scale::Scale;
use super::{Control, Kind, ListView, TreeView, parts};
use crate::app::Call;
use crate::element::Element;
use crate::sys::window::Window;
use crate::tree::{Known, Place, Reading};

/// The items of `control` that may be wanted.
pub fn read(reading: Reading, control: &Control, place: Place) -> Result<Vec<Node>> {
    let (call, window) = (reading.call, control.window);
    let (count, roles): (_, &[_]) = match control.kind(call)? {
        Kind::ListBox => (LB_GETCOUNT, &[Role::ListItem]),
        Kind::ListView => (LVM_GETITEMCOUNT, &[Role::ListItem]),
        Kind::StatusBar => (SB_GETPARTS, &[Role::Text]),
        Kind::Tabs => (TCM_GETITEMCOUNT, &[Role::TabItem]),
        Kind::ToolBar => (TB_BUTTONCOUNT, &[Role::Button, Role::Separator]),
        Kind::TreeView => (TVM_GETCOUNT, &[Role::TreeItem]),
        _ => return Ok(Vec::new()),
    };
    let id = Some("").filter(|_| count != TB_BUTTONCOUNT);
    let is_wanted = |role: &Role| {
        reading.may_want(Known {
            id,
            ..Known::part(Some(*role))
        })
    };
    if !roles.iter().any(is_wanted) || control.role(call)? == Role::DataGrid {
        return Ok(Vec::new());
    }
    if count == TVM_GETCOUNT {
        return TreeView { call, window }.nodes(reading, place);
    }
    let (scale, mut nodes) = (Scale::of_client(window)?, Vec::new());
    for index in 0..call.to(window).ask(count, 0)?.max(0) as usize {
        call.check_time("reading a list")?;
        let node = read_one(reading, control, index, scale)?
            .map(|it| placed(call, window, index, it, place));
        nodes.extend(node.filter(|it| reading.query.hidden || !it.hidden));
    }
    Ok(nodes)
}

pub fn item(reading: Reading, window: Window, key: usize, place: Place) -> Result<Node> {
    let call = reading.call;
    let control = call.app.control(window);
    if control.kind(call)? == Kind::TreeView && !(TreeView { call, window }).has(key)? {
        return Err(Error::Stale);
    }
    let node = read_one(reading, &control, key, Scale::of_client(window)?)?;
    Ok(placed(call, window, key, node.ok_or(Error::Stale)?, place))
}

/// Adds what an item takes from its control.
pub fn placed(call: Call, window: Window, key: usize, node: Node, place: Place) -> Node {
    Node {
        enabled: Some(place.enabled && node.enabled != Some(false)),
        hidden: place.hidden || node.hidden,
        handle: call.app.handle(Element::Item(window, key)),
        ..node
    }
}

/// `None` if its name shows that it is not wanted.
fn read_one(reading: Reading, control: &Control, key: usize, scale: Scale) -> Result<Option<Node>> {
    let (call, window) = (reading.call, control.window);
    let kind = control.kind(call)?;
    let list = ListView { call, window };
    let (name, role) = match kind {
        Kind::ListBox => (list_text(call, control, key)?, Role::ListItem),
        Kind::ListView => (list.text(key, 0)?, Role::ListItem),
        Kind::Tabs => (tab_text(call, window, key)?, Role::TabItem),
        Kind::StatusBar => (status_text(call, window, key)?, Role::Text),
        Kind::ToolBar => return tool(call, control, key, scale).map(Some),
        Kind::TreeView => return TreeView { call, window }.node(key, scale).map(Some),
        _ => return Err(Error::Stale),
    };
    if !reading.may_want(Known::part(Some(role)).named(&name)) {
        return Ok(None);
    }
    let mut node = Node {
        name,
        control_type: role,
        ..Node::default()
    };
    let to = call.to(window);
    let rect = |message| Remote::with(call, window, |it| it.ask_rect(message, key, &[], scale));
    match kind {
        Kind::ListBox => {
            let [left, top, right, bottom] = to.list_item_edges(key)?;
            node.rect = Some(scale.apply(Rect::from_edges(left, top, right, bottom)));
            node.selected = Some(to.ask(LB_GETSEL, key)? > 0);
            if is_owner_drawn(window) && control.is_winforms() {
                node.checked = parts::tick_of(control, key as i32 + 1)?;
            }
        }
        Kind::ListView => {
            node.rect = list.label_rect(key, scale)?;
            (node.selected, node.checked) = list.state(key)?;
        }
        Kind::Tabs => {
            node.rect = rect(TCM_GETITEMRECT)?;
            node.selected = Some(to.ask(TCM_GETCURSEL, 0)? == key as i32);
        }
        _ => node.rect = rect(SB_GETRECT)?,
    }
    Ok(Some(node))
}

fn is_owner_drawn(list: Window) -> bool {
    list.style().0 as i32 & (LBS_OWNERDRAWFIXED | LBS_OWNERDRAWVARIABLE) != 0
}

/// Whether a combo box keeps its entries as text, and not as data that its owner draws.
pub fn combo_has_text(combo: Window) -> bool {
    let style = combo.style().0 as i32;
    style & CBS_HASSTRINGS != 0 || style & (CBS_OWNERDRAWFIXED | CBS_OWNERDRAWVARIABLE) == 0
}

fn list_text(call: Call, list: &Control, index: usize) -> Result<String> {
    if list.window.style().0 as i32 & LBS_HASSTRINGS != 0 || !is_owner_drawn(list.window) {
        return call.to(list.window).list_text(index);
    }
    accessible_name(list, index)
}

fn accessible_name(control: &Control, index: usize) -> Result<String> {
    control
        .accessible()?
        .map_or(Ok(String::new()), |it| it.name(index as i32 + 1))
}

/// The selected items of a list box, one to a line.
pub fn list_choice(call: Call, list: &Control) -> Result<String> {
    let to = call.to(list.window);
    let mut chosen = Vec::new();
    match usize::try_from(to.ask(LB_GETSELCOUNT, 0)?) {
        Err(_) => chosen.extend(usize::try_from(to.ask(LB_GETCURSEL, 0)?)),
        Ok(selected) => {
            for index in 0..to.ask(LB_GETCOUNT, 0)?.max(0) as usize {
                if chosen.len() < selected && to.ask(LB_GETSEL, index)? > 0 {
                    chosen.push(index);
                }
            }
        }
    }
    let texts = chosen.into_iter().map(|index| list_text(call, list, index));
    Ok(texts.collect::<Result<Vec<_>>>()?.join("\n"))
}

fn tab_text(call: Call, tabs: Window, index: usize) -> Result<String> {
    let fields = [
        Field::Int(TCIF_TEXT.0),
        Field::Int(0),
        Field::Int(0),
        Field::Text,
        Field::Room,
    ];
    match Remote::with(call, tabs, |it| it.ask_text(TCM_GETITEMW, index, &fields))? {
        (0, _) => Err(Error::Stale),
        (_, text) => Ok(text::drop_mnemonics(&text).into_owned()),
    }
}

/// Asks for text with a message that is not told the size of the buffer.
fn unbounded_text(remote: &Remote, length: i32, message: u32, w: usize) -> Result<String> {
    const LONGEST: i32 = 4000;
    if !(1..LONGEST).contains(&length) {
        return Ok(String::new());
    }
    remote.send_fields(message, w, &[])?;
    remote.text_at(remote.address(), length as usize + 1)
}

fn status_text(call: Call, bar: Window, index: usize) -> Result<String> {
    let length = call.to(bar).ask(SB_GETTEXTLENGTHW, index)? & 0xFFFF;
    Remote::with(call, bar, |it| {
        unbounded_text(it, length, SB_GETTEXTW, index)
    })
}

fn tool(call: Call, bar: &Control, index: usize, scale: Scale) -> Result<Node> {
    let mut node = Remote::with(call, bar.window, |remote| {
        if remote.send_fields(TB_GETBUTTON, index, &[])? as i32 == 0 {
            return Err(Error::Stale);
        }
        let button = remote.numbers(3)?;
        let command = button[1] as usize;
        let [state, style, ..] = button[2].to_le_bytes().map(u32::from);
        if style & BTNS_SEP != 0 {
            return Ok(Node {
                control_type: Role::Separator,
                ..Node::default()
            });
        }
        let length = remote.to.ask(TB_GETBUTTONTEXTW, command)?;
        let text = unbounded_text(remote, length, TB_GETBUTTONTEXTW, command)?;
        Ok(Node {
            automation_id: format!("Item {command}"),
            name: text::drop_mnemonics(&text).into_owned(),
            control_type: Role::Button,
            rect: remote.ask_rect(TB_GETITEMRECT, index, &[], scale)?,
            enabled: Some(state & TBSTATE_ENABLED != 0),
            checked: (style & BTNS_CHECK != 0).then_some(state & TBSTATE_CHECKED != 0),
            hidden: state & TBSTATE_HIDDEN != 0,
            ..Node::default()
        })
    })?;
    if node.name.is_empty() && node.control_type == Role::Button {
        // For a button with only a picture, this is its tip.
        node.name = accessible_name(bar, index)?;
    }
    Ok(node)
}

/// Scrolls a control so that it shows an item.
pub fn reveal(call: Call, window: Window, key: usize) -> Result<()> {
    let to = call.to(window);
    match call.app.control(window).kind(call)? {
        Kind::ListBox => to.send(LB_SETTOPINDEX, key, 0).map(drop),
        Kind::ListView => to.send(LVM_ENSUREVISIBLE, key, 0).map(drop),
        Kind::TreeView => to.send(TVM_ENSUREVISIBLE, 0, key as isize).map(drop),
        Kind::Tabs => {
            let position = (key << 16) | SB_THUMBPOSITION.0 as usize;
            to.send(WM_HSCROLL, position, 0).map(drop)
        }
        _ => Ok(()),
    }
}
