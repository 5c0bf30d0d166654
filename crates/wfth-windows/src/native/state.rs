//! What a control holds: its value, its tick, its size.

use wfth_model::driver::{Error, Result};
use wfth_model::{Node, Role};
use windows::Win32::UI::Controls::*;
use windows::Win32::UI::WindowsAndMessaging::*;

use super::remote::Remote;
use super::{Control, Kind, items, menu, parts};
use crate::app::Call;
use crate::grid;
use crate::sys::accessible::ITSELF;
use crate::sys::window::Window;

const TBM_GETPOS: u32 = WM_USER;

pub fn add(call: Call, control: &Control, node: &mut Node) -> Result<()> {
    let window = control.window;
    let to = call.to(window);
    let number = |message| to.ask(message, 0).map(|it| Some(it.to_string()));
    match (control.kind(call)?, node.control_type) {
        (Kind::Edit, _) => add_text(call, window, node)?,
        (Kind::ComboBox, _) => {
            node.expanded = Some(to.ask(CB_GETDROPPEDSTATE, 0)? != 0);
            let is_typed_in = window.style().0 as i32 & CBS_DROPDOWNLIST != CBS_DROPDOWNLIST;
            node.value = match usize::try_from(to.ask(CB_GETCURSEL, 0)?) {
                _ if is_typed_in => Some(to.text()?),
                Ok(index) if items::combo_has_text(window) => Some(to.combo_text(index)?),
                Ok(_) => Some(to.text()?).filter(|it| !it.is_empty()),
                Err(_) => Some(String::new()),
            };
        }
        (Kind::ListBox, _) => node.value = Some(items::list_choice(call, control)?),
        (Kind::PopupMenu, _) => node.children_omitted = menu::menu_of(call, window)?.is_none(),
        (Kind::DatePicker, _) => node.value = Some(date(call, window)?),
        (Kind::TrackBar, _) => node.value = number(TBM_GETPOS)?,
        (Kind::Progress, _) => node.value = number(PBM_GETPOS)?,
        (Kind::UpDown, _) => node.value = number(UDM_GETPOS32)?,
        (Kind::Button, Role::CheckBox | Role::RadioButton)
            if control.standard_role(call)?.is_some() =>
        {
            node.checked = [Some(false), Some(true)]
                .get(to.ask(BM_GETCHECK, 0)? as usize)
                .copied()
                .flatten();
        }
        (_, Role::DataGrid) => {
            node.summary = grid::summary(call, &crate::element::Element::Window(window))?
        }
        (Kind::Other, Role::Spinner) if let Some(inner) = text_box_in(call, window)? => {
            add_text(call, inner, node)?;
        }
        (Kind::Button | Kind::Other, role) if role.holds_value() || parts::can_be_ticked(role) => {
            if let Some(object) = control.accessible()? {
                let state = object.state(ITSELF)?.ok_or(Error::Stale)?;
                parts::add_value(object, ITSELF, state, node)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// The range of a slider or of a pair of arrows. A WinForms spin box tells no one its own.
pub fn bounds(call: Call, window: Window) -> Result<Option<(f64, f64)>> {
    let to = call.to(window);
    let ends = match call.app.control(window).kind(call)? {
        Kind::TrackBar => vec![to.ask(TBM_GETRANGEMIN, 0)?, to.ask(TBM_GETRANGEMAX, 0)?],
        Kind::UpDown => Remote::with(call, window, |remote| {
            remote.send(UDM_GETRANGE32, remote.address() + 4)?;
            remote.numbers(2)
        })?,
        _ => return Ok(None),
    };
    Ok(Some((
        ends[0].min(ends[1]).into(),
        ends[0].max(ends[1]).into(),
    )))
}

pub fn text_box_in(call: Call, window: Window) -> Result<Option<Window>> {
    for child in window.children() {
        if call.app.control(child).kind(call)? == Kind::Edit {
            return Ok(Some(child));
        }
    }
    Ok(None)
}

/// A password is never asked for.
fn add_text(call: Call, edit: Window, node: &mut Node) -> Result<()> {
    node.is_password = is_password(edit) || call.to(edit).ask(EM_GETPASSWORDCHAR, 0)? != 0;
    if !node.is_password {
        node.value = Some(
            call.to(edit)
                .text()?
                .replace("\r\n", "\n")
                .replace('\r', "\n"),
        );
    }
    Ok(())
}

/// Whether an edit control masks its text. The app is not asked.
pub fn is_password(edit: Window) -> bool {
    edit.style().0 as i32 & ES_PASSWORD != 0
}

/// A date picker's date as `YYYY-MM-DD`, its time if it shows only that, or nothing if unticked.
pub fn date(call: Call, picker: Window) -> Result<String> {
    Remote::with(call, picker, |remote| {
        match remote.send(DTM_GETSYSTEMTIME, 0)? as i32 {
            0 => {}
            1 => return Ok(String::new()),
            _ => return Err(Error::Stale),
        }
        let halves = remote
            .numbers(4)?
            .into_iter()
            .flat_map(|it| [it as u16, (it >> 16) as u16]);
        let time: Vec<_> = halves.collect();
        Ok(match picker.style().0 & DTS_TIMEFORMAT == DTS_TIMEFORMAT {
            true => format!("{:02}:{:02}:{:02}", time[4], time[5], time[6]),
            false => format!("{:04}-{:02}-{:02}", time[0], time[1], time[3]),
        })
    })
}

/// Sets the date and keeps the time, without the app being told. Says whether it was taken.
pub fn set_date(call: Call, picker: Window, [year, month, day]: [u16; 3]) -> Result<bool> {
    Remote::with(call, picker, |remote| {
        remote.send_fields(DTM_GETSYSTEMTIME, 0, &[])?;
        remote.put(&[year, month, 0, day].map(u16::to_le_bytes).concat())?;
        Ok(remote.send(DTM_SETSYSTEMTIME, 0)? as i32 != 0)
    })
}
