//! Real input, which only ever goes to the app.

use std::thread;
use std::time::Instant;

use wfth_model::driver::{Button, Error, Input, Result};
use wfth_model::{Chord, Key, Modifiers, Point};
use windows::Win32::UI::Controls::EM_SETSEL;
use windows::Win32::UI::WindowsAndMessaging::{SM_CXDOUBLECLK, SM_CYDOUBLECLK};

use crate::app::{App, Call, lock};
use crate::native::Kind;
use crate::sys::screen;
use crate::sys::send_input::{self, Stroke};
use crate::sys::window::{self, Window};
use crate::{foreground, settle};

/// How many characters go out before the foreground is checked again.
const BATCH: usize = 64;

/// What has been sent so far.
#[derive(Default)]
pub struct Sent {
    /// How many events the app is not yet known to have handled.
    pub unsettled: usize,
    /// Whether those may move the focus, or close a window.
    may_move_focus: bool,
    held: Vec<Button>,
    last_press: Option<(Point, Instant)>,
}

impl Sent {
    /// When a press at `point` will no longer make a double click with the last one, if not now.
    pub fn double_click_ends(&self, point: Point) -> Option<Instant> {
        let (last, when) = self.last_press?;
        let is_near = 2 * (last.x - point.x).abs() <= screen::metric(SM_CXDOUBLECLK)
            && 2 * (last.y - point.y).abs() <= screen::metric(SM_CYDOUBLECLK);
        // The system's clock is coarse.
        let end = when + send_input::double_click_time() * 11 / 10;
        (is_near && end > Instant::now()).then_some(end)
    }
}

pub fn send(call: Call, inputs: &[Input]) -> Result<()> {
    foreground::check_desktop()?;
    inputs.iter().try_for_each(|input| match *input {
        Input::Move(at) => point(call, at, &[Stroke::move_to(at)]),
        Input::Click {
            at,
            button,
            count,
            modifiers,
        } => click(call, at, button, count, modifiers),
        Input::Down(button) => {
            let at = screen::pointer();
            press_button(call, at, &[Stroke::button(at, button, true)])?;
            lock(&call.app.sent).held.push(button);
            Ok(())
        }
        Input::Up(button) => {
            // The app must see the last move before the release, or the two are merged.
            catch_up(call)?;
            lock(&call.app.sent).held.retain(|it| *it != button);
            queue(
                call,
                &[Stroke::button(screen::pointer(), button, false)],
                true,
            )
        }
        Input::Wheel { at, down, right } => {
            let mut strokes = vec![Stroke::move_to(at)];
            strokes.extend((0..down.unsigned_abs()).map(|_| Stroke::wheel_down(at, down)));
            strokes.extend((0..right.unsigned_abs()).map(|_| Stroke::wheel_right(at, right)));
            foreground::take_keyboard(call)?;
            point(call, at, &strokes)
        }
        Input::Press(chord) => press(call, chord),
        Input::Text(ref text) => type_text(call, text),
        Input::SelectAll => select_all(call),
    })
}

pub fn release_buttons(app: &App) {
    let held = std::mem::take(&mut lock(&app.sent).held);
    for button in held {
        send_input::send(&[Stroke::button(screen::pointer(), button, false)]);
    }
}

fn queue(call: Call, strokes: &[Stroke], may_move_focus: bool) -> Result<()> {
    call.check_time("sending input")?;
    let is_sent = send_input::send(strokes);
    {
        let mut sent = lock(&call.app.sent);
        sent.unsettled += strokes.len();
        sent.may_move_focus = may_move_focus;
    }
    call.app.changes.note();
    if is_sent {
        return Ok(());
    }
    foreground::check_desktop()?;
    Err(Error::Blocked(
        "Windows refused the input; another program may be blocking it".into(),
    ))
}

/// Waits for earlier input that decides where the next goes.
fn catch_up(call: Call) -> Result<()> {
    let is_behind = {
        let sent = lock(&call.app.sent);
        sent.unsettled > 0 && sent.may_move_focus
    };
    if is_behind {
        settle::drain(call)
    } else {
        Ok(())
    }
}

/// Sends `strokes` if `at` is on the app, or if a drag that began there is going on.
fn point(call: Call, at: Point, strokes: &[Stroke]) -> Result<()> {
    catch_up(call)?;
    let is_dragging = !lock(&call.app.sent).held.is_empty();
    match Window::at(at) {
        _ if is_dragging => {}
        Some(window) if call.app.owns(window) => {}
        other => {
            let place = other.map_or("no window".into(), |it| foreground::describe(it.root()));
            let Point { x, y } = at;
            return Err(Error::NotInFront(format!(
                "{x},{y} is not on the app but on {place}"
            )));
        }
    }
    queue(call, strokes, true)
}

fn press_button(call: Call, at: Point, strokes: &[Stroke]) -> Result<()> {
    let double_click_ends = lock(&call.app.sent).double_click_ends(at);
    if let Some(end) = double_click_ends {
        thread::sleep(
            end.saturating_duration_since(Instant::now())
                .min(call.deadline.remaining()),
        );
    }
    point(call, at, strokes)?;
    lock(&call.app.sent).last_press = Some((at, Instant::now()));
    Ok(())
}

fn click(call: Call, at: Point, button: Button, count: u8, modifiers: Modifiers) -> Result<()> {
    if !modifiers.is_empty() {
        foreground::take_keyboard(call)?;
    }
    let mut strokes = vec![Stroke::move_to(at)];
    for _ in 0..count {
        strokes.extend([true, false].map(|down| Stroke::button(at, button, down)));
    }
    press_button(call, at, &with_modifiers(modifiers, &strokes))
}

/// The whole is sent in one piece, so no error can leave a key down.
fn with_modifiers(modifiers: Modifiers, strokes: &[Stroke]) -> Vec<Stroke> {
    let down = modifiers.keys().map(|key| Stroke::key(key, true));
    let up = modifiers.keys().rev().map(|key| Stroke::key(key, false));
    down.chain(strokes.iter().copied()).chain(up).collect()
}

fn keys(call: Call, strokes: &[Stroke], may_move_focus: bool) -> Result<()> {
    catch_up(call)?;
    foreground::take_keyboard(call)?;
    queue(call, strokes, may_move_focus)
}

pub fn press(call: Call, chord: Chord) -> Result<()> {
    let strokes = [true, false].map(|down| Stroke::key(chord.key, down));
    keys(call, &with_modifiers(chord.modifiers, &strokes), true)
}

fn type_text(call: Call, text: &str) -> Result<()> {
    let mut has_begun = false;
    type_pieces(call, text, &mut has_begun).map_err(|error| match error {
        // Trying again would type the beginning twice.
        Error::NotInFront(why) if has_begun => {
            Error::Blocked(format!("only a part of the text was typed: {why}"))
        }
        error => error,
    })
}

fn type_pieces(call: Call, text: &str, has_begun: &mut bool) -> Result<()> {
    let text = text.replace("\r\n", "\n");
    for piece in text.split_inclusive(['\n', '\r', '\t']) {
        let plain = piece.trim_end_matches(['\n', '\r', '\t']);
        let characters: Vec<_> = plain.chars().collect();
        for (index, batch) in characters.chunks(BATCH).enumerate() {
            if index > 0 {
                // A thread's queue has a limit, past which input is lost.
                settle::drain(call)?;
            }
            let batch = String::from_iter(batch);
            let strokes = batch
                .encode_utf16()
                .flat_map(|unit| [true, false].map(|down| Stroke::unit(unit, down)));
            keys(call, &strokes.collect::<Vec<_>>(), false)?;
            *has_begun = true;
        }
        match &piece[plain.len()..] {
            "" => {}
            "\t" => press(call, Key::TAB.into())?,
            _ => press(call, Key::ENTER.into())?,
        }
        *has_begun = true;
    }
    Ok(())
}

fn select_all(call: Call) -> Result<()> {
    settle::settle(call)?;
    foreground::take_keyboard(call)?;
    match window::input_state(0).focus {
        // Many edit controls ignore Ctrl+A, and an app may have its own use for it.
        Some(focus) if call.app.control(focus).kind(call)? == Kind::Edit => {
            call.to(focus).send(EM_SETSEL, 0, -1).map(drop)
        }
        _ => {
            let modifiers = Modifiers {
                ctrl: true,
                ..Modifiers::default()
            };
            let key = Key(b'A'.into());
            press(call, Chord { modifiers, key })
        }
    }
}
