//! A window and the windows inside it, as nodes.

use wfth_model::driver::{Error, Result};
use wfth_model::{Node, Role, text};
use windows::Win32::UI::WindowsAndMessaging::*;

use super::{Control, Kind, items, layout, menu, parts, state};
use crate::app::{self, Call};
use crate::element::Element;
use crate::sys::accessible::ITSELF;
use crate::sys::window::Window;
use crate::tree::{Known, Place, Reading};

/// What a source says that a window is.
pub struct Identity {
    pub id: String,
    pub role: Role,
    /// Its name for accessibility, if that is known already.
    pub name: Option<String>,
}

pub fn read(reading: Reading, window: Window, place: Place) -> Result<Vec<Node>> {
    let call = reading.call;
    let control = call.app.control(window);
    let known = Known {
        id: Some(control.id(call)?),
        class: Some(&control.class),
        ..Known::default()
    };
    let mut node = None;
    if place.is_top || (reading.may_want(known) && may_be_wanted(reading, &control, known)?) {
        let identity = Identity {
            id: control.id(call)?.into(),
            role: control.role(call)?,
            name: None,
        };
        node = describe(reading, &control, identity, place)?;
    }
    let windows = inner_windows(reading, &control, place)?;
    if reading.stops_at(place) {
        node.iter_mut()
            .for_each(|it| it.children_omitted = !windows.is_empty() || holds_items(it));
        return Ok(node.into_iter().collect());
    }
    let mut children = items_of(reading, &control, place)?;
    if control.kind(call)? == Kind::Other {
        children.extend(parts::read(reading, &control, !windows.is_empty(), place)?);
    }
    let mut groups = Vec::new();
    for (child, place) in &windows {
        groups.push(reading.window(*child, *place)?);
    }
    children.extend(in_reading_order(&windows, groups));
    Ok(match node {
        Some(node) => vec![Node { children, ..node }],
        None => children,
    })
}

/// Rules out a button by its caption, which is far cheaper to ask for than its role.
fn may_be_wanted(reading: Reading, control: &Control, known: Known) -> Result<bool> {
    if reading.query.wanted.is_empty() || control.kind(reading.call)? != Kind::Button {
        return Ok(true);
    }
    let as_role = |role| {
        reading.may_want(Known {
            role: Some(role),
            ..known
        })
    };
    let caption = caption(reading.call, control.window)?;
    Ok(
        (caption.is_empty() || reading.may_want(known.named(&caption)))
            && [
                Role::Button,
                Role::CheckBox,
                Role::RadioButton,
                Role::Group,
                Role::MenuItem,
            ]
            .into_iter()
            .any(as_role),
    )
}

fn holds_items(node: &Node) -> bool {
    use Role::*;
    matches!(
        node.control_type,
        List | Menu | MenuBar | StatusBar | Tab | ToolBar | Tree
    )
}

fn reading_order(windows: &[(Window, Place)]) -> Vec<usize> {
    let rects: Vec<_> = windows
        .iter()
        .map(|it| it.0.rect().unwrap_or_default())
        .collect();
    layout::reading_order(&rects)
}

pub fn sort_windows(windows: &mut Vec<(Window, Place)>) {
    *windows = reading_order(windows)
        .into_iter()
        .map(|it| windows[it])
        .collect();
}

/// The nodes that were read from each of `windows`, which are only measured if that matters.
fn in_reading_order(windows: &[(Window, Place)], mut groups: Vec<Vec<Node>>) -> Vec<Node> {
    if groups.iter().filter(|it| !it.is_empty()).count() < 2 {
        return groups.into_iter().flatten().collect();
    }
    let order = reading_order(windows).into_iter();
    order
        .flat_map(|index| std::mem::take(&mut groups[index]))
        .collect()
}

/// The menu bar of a window, and the items of a standard control.
pub fn items_of(reading: Reading, control: &Control, place: Place) -> Result<Vec<Node>> {
    match control.kind(reading.call)? {
        Kind::PopupMenu => menu::popup_entries(reading, control.window),
        Kind::Dialog | Kind::Other if place.is_top => {
            menu::menu_bar(reading, control.window, place)
        }
        _ => items::read(reading, control, place),
    }
}

/// The child windows that are controls in their own right, and not just parts of this one.
pub fn inner_windows(
    reading: Reading,
    control: &Control,
    place: Place,
) -> Result<Vec<(Window, Place)>> {
    let call = reading.call;
    let children = match control.kind(call)? {
        Kind::ComboBox => return Ok(Vec::new()),
        _ => control.window.children(),
    };
    let mut windows = Vec::new();
    for child in children {
        let place = place.for_child(child);
        if !reading.shows(place) {
            continue;
        }
        let is_part = match call.app.control(child).kind(call) {
            Ok(Kind::Header) => control.kind(call)? == Kind::ListView,
            Ok(Kind::UpDown) => matches!(control.kind(call)?, Kind::Tabs | Kind::DatePicker),
            Ok(Kind::ScrollBar) => control.is_winforms() && control.role(call)? == Role::DataGrid,
            Ok(Kind::Edit) if is_spin_box(call, control)? => return Ok(Vec::new()),
            Ok(_) => false,
            Err(Error::Stale) if !child.exists() => true,
            Err(error) => return Err(error),
        };
        if !is_part {
            windows.push((child, place));
        }
    }
    Ok(windows)
}

fn is_spin_box(call: Call, control: &Control) -> Result<bool> {
    Ok(control.is_winforms()
        && control.kind(call)? == Kind::Other
        && control.role(call)? == Role::Spinner)
}

/// The combo box or spin box whose text box `window` is, or else `window`.
pub fn outer_control(call: Call, window: Window) -> Result<Window> {
    let Some(parent) = window.parent() else {
        return Ok(window);
    };
    let outer = call.app.control(parent);
    let is_inside = call.app.control(window).kind(call)? == Kind::Edit
        && (outer.kind(call)? == Kind::ComboBox || is_spin_box(call, &outer)?);
    Ok(if is_inside { parent } else { window })
}

/// The node of a window without its children, unless it turns out not to be wanted.
pub fn describe(
    reading: Reading,
    control: &Control,
    identity: Identity,
    place: Place,
) -> Result<Option<Node>> {
    let (call, window) = (reading.call, control.window);
    let is_frame = match place.is_top {
        true => app::has_caption(window) || !app::is_popup(window),
        false => identity.role == Role::Pane && window.extended_style().contains(WS_EX_MDICHILD),
    };
    let role = match identity.role {
        Role::Pane | Role::Custom if is_frame => Role::Window,
        role => role,
    };
    let known = Known {
        id: Some(&identity.id),
        class: Some(&control.class),
        role: Some(role),
        name: None,
    };
    if !place.is_top && !reading.may_want(known) {
        return Ok(None);
    }
    let name = name(call, control, role, identity.name.as_deref())?;
    if !place.is_top && !reading.may_want(known.named(&name)) {
        return Ok(None);
    }
    let mut node = Node {
        automation_id: identity.id,
        name,
        control_type: role,
        class_name: control.class.clone(),
        rect: Some(window.rect().ok_or(Error::Stale)?),
        enabled: Some(place.enabled),
        hidden: place.hidden,
        focused: reading.focus == Some(window),
        handle: call.app.handle(Element::Window(window)),
        ..Node::default()
    };
    if let (Role::ComboBox | Role::Spinner, Some(focus)) = (role, reading.focus) {
        node.focused |= focus.parent() == Some(window);
    }
    state::add(call, control, &mut node)?;
    Ok(Some(node))
}

fn caption(call: Call, window: Window) -> Result<String> {
    Ok(text::drop_mnemonics(&call.to(window).text()?).replace("\r\n", "\n"))
}

fn name(call: Call, control: &Control, role: Role, given: Option<&str>) -> Result<String> {
    const SS_NOPREFIX: u32 = 0x80;
    let window = control.window;
    let accessible_name = || match given {
        Some(name) => Ok(name.to_owned()),
        None if control.is_winforms() => control
            .accessible()?
            .map_or(Ok(String::new()), |it| it.name(ITSELF)),
        None => Ok(String::new()),
    };
    let shown = match role {
        _ if role.holds_value() || matches!(role, Role::List | Role::Tree | Role::ProgressBar) => {
            return label(call, window)?.map_or_else(accessible_name, Ok);
        }
        Role::Window => return call.to(window).text(),
        Role::Text if !control.is_winforms() && window.style().0 & SS_NOPREFIX != 0 => {
            return Ok(call.to(window).text()?.replace("\r\n", "\n"));
        }
        // The text of these is a resource's number, or that of their first part.
        Role::Image | Role::StatusBar if control.kind(call)? != Kind::Other => {
            return Ok(String::new());
        }
        _ => caption(call, window)?,
    };
    let needs_no_name =
        role == Role::Text || (role.is_container() && role != Role::Pane && role != Role::DataGrid);
    if !shown.is_empty() || needs_no_name {
        return Ok(shown);
    }
    // WinForms names a control without text after whichever label comes before it in the tab order.
    let name = accessible_name()?;
    if !name.is_empty() {
        for other in window.root().descendants() {
            if call.app.control(other).kind(call)? == Kind::Static && caption(call, other)? == name
            {
                return Ok(String::new());
            }
        }
    }
    Ok(name)
}

/// The text of the label that a person would take as this field's.
fn label(call: Call, field: Window) -> Result<Option<String>> {
    let (Some(parent), Some(rect)) = (field.parent(), field.rect()) else {
        return Ok(None);
    };
    if call.app.control(parent).class == "ComboBoxEx32" {
        return label(call, parent);
    }
    let (mut windows, mut neighbours) = (Vec::new(), Vec::new());
    for other in parent.children() {
        let Some(area) = other
            .rect()
            .filter(|it| other != field && it.y < rect.bottom() && it.x < rect.right())
        else {
            continue;
        };
        if rect.y - area.bottom() < area.h && other.style().contains(WS_VISIBLE) {
            let role = call.app.control(other).standard_role(call)?;
            windows.push(other);
            neighbours.push((area, role == Some(Role::Text)));
        }
    }
    let found = layout::label_for(rect, &neighbours).map(|index| caption(call, windows[index]));
    Ok(found.transpose()?.filter(|text| !text.trim().is_empty()))
}
