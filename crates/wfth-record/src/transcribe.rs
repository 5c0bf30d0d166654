//! What a driver heard, as the lines of a recording.

use wfth_model::driver::{About, Button, Event, WindowChange};
use wfth_model::{Key, Point};
use wfth_pipeline::lines::{self, KeyEvent, Mouse, MouseAction, System, Window};

use crate::mask::Passed;
use crate::{Filter, Options};

pub struct Transcriber<'a> {
    about: &'a About,
    options: &'a Options,
    pressed: Vec<Button>,
}

impl<'a> Transcriber<'a> {
    pub fn new(about: &'a About, options: &'a Options) -> Self {
        Self {
            about,
            options,
            pressed: Vec::new(),
        }
    }

    /// The line for `passed`, unless the options leave it out.
    pub fn line(&mut self, passed: Passed) -> Option<lines::Event> {
        let line = match passed {
            Passed::Line(line) => line,
            Passed::Masked(down) => lines::Event::Key(KeyEvent {
                action: direction(down),
                masked: true,
                ..KeyEvent::default()
            }),
            Passed::Heard(event, hides_shift) => self.heard(event, hides_shift)?,
        };
        let is_wanted = match &line {
            lines::Event::Mouse(mouse)
                if mouse.action == MouseAction::Move && !mouse.drag && !self.options.moves =>
            {
                false
            }
            lines::Event::Mouse(_) => self.options.filter != Filter::Keyboard,
            lines::Event::Key(_) | lines::Event::Focus(_) => self.options.filter != Filter::Mouse,
            _ => true,
        };
        is_wanted.then_some(line)
    }

    fn heard(&mut self, event: Event, hides_shift: bool) -> Option<lines::Event> {
        Some(match event {
            Event::Button {
                button,
                down,
                at,
                window,
            } => {
                self.pressed.retain(|it| *it != button);
                self.pressed.extend(down.then_some(button));
                self.mouse(button_action(button, down), at, window, None)
            }
            Event::Move { at, window } => self.mouse(MouseAction::Move, at, window, None),
            Event::Wheel { delta, at, window } => {
                let action = if delta > 0 {
                    MouseAction::WheelUp
                } else {
                    MouseAction::WheelDown
                };
                self.mouse(action, at, window, Some(delta))
            }
            Event::Key {
                key,
                scan,
                down,
                text,
                ..
            } => lines::Event::Key(KeyEvent {
                action: direction(down),
                vk: Some(key.0),
                key: Some(key.name().into()),
                // The scan code of a packet is its character, which is in `char` already.
                scan: Some(if key == Key::PACKET { 0 } else { scan }),
                char: text,
                modifier: key.modifier().is_some(),
                modifiers: if hides_shift && down {
                    vec!["Shift"]
                } else {
                    Vec::new()
                },
                masked: false,
            }),
            Event::Window {
                change,
                id,
                title,
                class,
                modal,
            } => lines::Event::Window(Window {
                action: match change {
                    WindowChange::Activated => "activated",
                    WindowChange::Deactivated => "deactivated",
                    WindowChange::Closed => "closed",
                },
                hwnd: id,
                title,
                class: Some(class).filter(|class| !class.is_empty()),
                modal,
            }),
            Event::Navigated(url) => lines::Event::Navigate {
                url: without_login(&url),
            },
            Event::HookLost(hook) => lines::Event::System(System {
                hook_type: Some(hook.into()),
                ..System::new("hook_lost")
            }),
            Event::HookRecovered(hook, gap) => lines::Event::System(System {
                hook_type: Some(hook.into()),
                gap: Some(gap.as_secs_f64()),
                ..System::new("hook_recovered")
            }),
            Event::Focus { .. } => return None,
        })
    }

    fn mouse(
        &self,
        action: MouseAction,
        at: Point,
        window: Point,
        delta: Option<i32>,
    ) -> lines::Event {
        let is_move = action == MouseAction::Move;
        let monitor = self.about.monitor_at(at).filter(|_| !is_move);
        lines::Event::Mouse(Mouse {
            action,
            sx: at.x,
            sy: at.y,
            rx: at.x.saturating_sub(window.x),
            ry: at.y.saturating_sub(window.y),
            drag: is_move && !self.pressed.is_empty(),
            delta,
            dpi: monitor.map(|it| it.dpi),
            monitor: monitor.map(|it| it.index),
        })
    }
}

fn direction(down: bool) -> &'static str {
    if down { "down" } else { "up" }
}

pub fn button_action(button: Button, down: bool) -> MouseAction {
    match (button, down) {
        (Button::Left, true) => MouseAction::LeftDown,
        (Button::Left, false) => MouseAction::LeftUp,
        (Button::Right, true) => MouseAction::RightDown,
        (Button::Right, false) => MouseAction::RightUp,
        (Button::Middle, true) => MouseAction::MiddleDown,
        (Button::Middle, false) => MouseAction::MiddleUp,
    }
}

/// `url` without the `user:password@` that it may have.
pub fn without_login(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else {
        return url.into();
    };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    format!(
        "{scheme}://{}",
        &rest[authority.rfind('@').map_or(0, |at| at + 1)..]
    )
}
