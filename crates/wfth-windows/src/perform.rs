//! What is done to an element in Windows' own way.

use std::sync::mpsc;

use wfth_model::driver::{Action, Button, Error, Input, Reach, Result};
use wfth_model::{Handle, Key, Modifiers};
use windows::Win32::UI::Controls::{
    TB_ENDTRACK, TB_THUMBPOSITION, TB_THUMBTRACK, TBM_SETPOS, TBS_VERT,
};
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::app::Call;
use crate::element::Element;
use crate::native::{self, Kind, TreeView};
use crate::sys::accessible::ITSELF;
use crate::sys::message::post;
use crate::sys::window::{self, Window};
use crate::{foreground, input, reach, settle, uia, worker};

pub fn options(call: Call, handle: Handle) -> Result<Option<Vec<String>>> {
    let Element::Window(combo) = call.app.element(handle)? else {
        return Ok(None);
    };
    if call.app.control(combo).kind(call)? != Kind::ComboBox || !native::combo_has_text(combo) {
        return Ok(None);
    }
    let to = call.to(combo);
    let entries = (0..to.ask(CB_GETCOUNT, 0)?.max(0) as usize).map(|index| to.combo_text(index));
    // An app may fill the list only when it is opened.
    Ok(Some(entries.collect::<Result<Vec<_>>>()?).filter(|it| !it.is_empty()))
}

pub fn perform(call: Call, element: &Element, action: &Action) -> Result<()> {
    let window = element.window();
    settle::settle(call)?;
    match (element, call.app.control(window).kind(call)?, action) {
        (Element::Automated(_, id), _, _) => uia::perform(call, window, id, action),
        (_, _, Action::Invoke) => invoke(call, element),
        (Element::Part(_, path), _, Action::Focus) => {
            foreground::activate(call, window.root())?;
            let (parent, child) = native::resolve_part(call, window, path)?;
            parent
                .take_focus(child)?
                .then_some(())
                .ok_or_else(|| cannot("take the focus"))
        }
        (_, _, Action::Focus) => focus(call, window),
        (Element::Window(_), Kind::ComboBox, Action::Choose(index)) => choose(call, window, *index),
        (Element::Window(_), Kind::DatePicker, Action::Enter(text)) => {
            enter_date(call, window, text)
        }
        (Element::Window(_), Kind::TrackBar, Action::Enter(text)) => {
            let invalid = |_| Error::Invalid(format!("{text:?} is not a whole number"));
            slide(call, window, text.trim().parse().map_err(invalid)?)
        }
        (Element::Item(_, item), Kind::TreeView, Action::Expand(open)) => {
            let tree = TreeView { call, window };
            tree.has(*item)?.then_some(()).ok_or(Error::Stale)?;
            tree.expand(*item, *open)
        }
        (_, _, Action::Choose(_)) => Err(cannot("be chosen from")),
        (_, _, Action::Enter(_)) => Err(cannot("be set except by typing")),
        (_, _, Action::Expand(_)) => Err(cannot("be opened or closed")),
    }
}

pub fn cannot(what: &str) -> Error {
    Error::Unsupported(format!("this element can't {what}"))
}

/// Runs `action` on a thread of its own, and returns when it ends or the app waits in a dialog.
pub fn without_blocking(
    call: Call,
    action: impl FnOnce() -> Result<bool> + Send + 'static,
) -> Result<()> {
    let before = call.app.windows();
    let (reply, answer) = mpsc::channel();
    worker::spawn(move || drop(reply.send(action())));
    let mut outcome = None;
    let has_ended = call.poll(|| {
        outcome = answer.try_recv().ok();
        Ok(outcome.is_some() || call.app.windows().iter().any(|it| !before.contains(it)))
    })?;
    match outcome {
        Some(Ok(false)) => Err(cannot("be operated without the pointer")),
        Some(Err(error)) if error != Error::Stale => Err(error),
        None if !has_ended => Err(Error::Unresponsive("the action has not ended".into())),
        _ => settle::drain(call),
    }
}

fn invoke(call: Call, element: &Element) -> Result<()> {
    let window = element.window();
    let control = call.app.control(window);
    let (object, child) = match element {
        Element::Window(_) if control.kind(call)? == Kind::Button => {
            foreground::activate(call, window.root())?;
            match window.parent().filter(|_| {
                control.is_winforms() && control.role(call) == Ok(wfth_model::Role::Button)
            }) {
                // A WinForms button ignores the click message unless the pointer is on it.
                Some(parent) => post(
                    parent,
                    WM_COMMAND,
                    window.control_id() as u16 as usize,
                    window.bits(),
                ),
                None if control.is_winforms() => return press_accessible(call, &control, ITSELF),
                None => post(window, BM_CLICK, 0, 0),
            }
            return settle::drain(call);
        }
        Element::MenuEntry(_, menu, index) => {
            let entry = menu
                .entry(*index)
                .filter(|it| it.enabled && it.submenu.is_none());
            let command = entry
                .ok_or_else(|| cannot("be operated without the pointer"))?
                .command;
            let owner = window::input_state(window.thread())
                .menu_owner
                .unwrap_or(window);
            post(owner, WM_CANCELMODE, 0, 0);
            post(owner, WM_COMMAND, command as usize, 0);
            return settle::drain(call);
        }
        Element::Window(_) => return press_accessible(call, &control, ITSELF),
        Element::Item(_, index) if control.kind(call)? != Kind::TreeView => {
            return press_accessible(call, &control, *index as i32 + 1);
        }
        Element::Part(_, path) => native::resolve_part(call, window, path)?,
        _ => return Err(cannot("be operated without the pointer")),
    };
    without_blocking(call, move || object.do_default_action(child))
}

fn press_accessible(call: Call, control: &native::Control, child: i32) -> Result<()> {
    let object = control.accessible()?.cloned();
    without_blocking(call, move || {
        object.map_or(Ok(false), |it| it.do_default_action(child))
    })
}

fn focus(call: Call, window: Window) -> Result<()> {
    foreground::activate(call, window.root())?;
    let has_focus = || {
        window::input_state(window.thread())
            .focus
            .is_some_and(|it| it.lineage().any(|it| it == window))
    };
    if !has_focus() {
        window.take_focus();
        settle::drain(call)?;
    }
    has_focus()
        .then_some(())
        .ok_or_else(|| cannot("take the focus"))
}

/// Opens the list and clicks the entry.
fn choose(call: Call, combo: Window, index: usize) -> Result<()> {
    let to = call.to(combo);
    if index >= to.ask(CB_GETCOUNT, 0)?.max(0) as usize {
        return Err(Error::Stale);
    }
    focus(call, combo)?;
    post(combo, CB_SHOWDROPDOWN, 1, 0);
    settle::drain(call)?;
    let list = combo.combo_parts().1.ok_or(Error::Stale)?;
    let clicked = reach::reach(call, &Element::Item(list, index)).and_then(|reach| {
        let Reach::At { point, .. } = reach else {
            return Err(Error::NotInFront(
                "the combo box's list is covered or out of view".into(),
            ));
        };
        let click = Input::Click {
            at: point,
            button: Button::Left,
            count: 1,
            modifiers: Modifiers::default(),
        };
        input::send(call, &[click])
    });
    if clicked.is_err() {
        post(combo, CB_SHOWDROPDOWN, 0, 0);
    }
    clicked.and(settle::drain(call))
}

/// Moves the thumb, and tells the app what the slider does when a person drags it there.
fn slide(call: Call, slider: Window, position: i32) -> Result<()> {
    let (least, most) = native::bounds(call, slider)?.ok_or(Error::Stale)?;
    if !(least..=most).contains(&position.into()) {
        return Err(Error::Invalid(format!(
            "the slider goes from {least} to {most}, not to {position}"
        )));
    }
    call.to(slider).send(TBM_SETPOS, 1, position as isize)?;
    let message = if slider.style().0 & TBS_VERT == 0 {
        WM_HSCROLL
    } else {
        WM_VSCROLL
    };
    let parent = slider.parent().ok_or(Error::Stale)?;
    for stage in [TB_THUMBTRACK, TB_THUMBPOSITION, TB_ENDTRACK] {
        post(
            parent,
            message,
            ((position as u32) << 16 | stage) as usize,
            slider.bits(),
        );
    }
    settle::drain(call)
}

fn parse_date(text: &str) -> Option<[u16; 3]> {
    let numbers: Option<Vec<_>> = text.trim().split('-').map(|it| it.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The picker tells the app only of changes made with keys, so the date is set and then nudged
/// away and back. Where a field does not come back, as the month does not on the 31st, the next
/// field is tried.
fn enter_date(call: Call, picker: Window, text: &str) -> Result<()> {
    const FIELDS: usize = 8;
    let refused = || {
        Error::Invalid(format!(
            "the date field does not take {text:?}; write a date in its range as YYYY-MM-DD"
        ))
    };
    let date = parse_date(text).ok_or_else(refused)?;
    let tap = |key: Key| {
        input::press(call, key.into())?;
        settle::drain(call)?;
        Ok::<_, Error>(parse_date(&native::date(call, picker)?))
    };
    focus(call, picker)?;
    for _ in 0..FIELDS {
        for (away, back) in [(Key::UP, Key::DOWN), (Key::DOWN, Key::UP)] {
            if !native::set_date(call, picker, date)? {
                return Err(refused());
            }
            if tap(away)? != Some(date) && tap(back)? == Some(date) {
                return Ok(());
            }
        }
        tap(Key::RIGHT)?;
    }
    Err(refused())
}
