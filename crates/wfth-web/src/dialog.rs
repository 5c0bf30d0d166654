//! `alert`, `confirm`, `prompt` and the question before leaving a page, as modal windows.
//!
//! They are the browser's own, and the protocol tells only their text. So their nodes are laid out
//! here, and input that lands on them becomes an answer.

use std::fmt;

use serde_json::{Value, json};
use wfth_model::driver::{Button, Input, Result};
use wfth_model::{Deadline, Handle, Key, Node, Point, Rect, Role, WindowId};

use crate::browser::Browser;
use crate::cdp::Event;
use crate::events::text;
use crate::state::State;

/// An open message box.
#[derive(Clone)]
pub struct Dialog {
    pub serial: u32,
    pub page: String,
    session: String,
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    message: String,
    /// What a prompt's field holds.
    pub entry: String,
    is_entry_selected: bool,
    rect: Rect,
    /// The answer came from us, not from a person.
    pub is_answered_by_us: bool,
}

/// The parts of a dialog. The number is the part's in its handle.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Window,
    Message,
    Entry,
    Ok,
    Cancel,
}

impl Dialog {
    pub fn rect_of(&self, part: Part) -> Rect {
        let Rect { x, y, .. } = self.rect;
        match part {
            Part::Window => self.rect,
            Part::Message => Rect::new(x + 20, y + 20, 360, 50),
            Part::Entry => Rect::new(x + 20, y + 75, 360, 28),
            Part::Ok => Rect::new(x + 200, y + 115, 80, 30),
            Part::Cancel => Rect::new(x + 300, y + 115, 80, 30),
        }
    }

    fn has(&self, part: Part) -> bool {
        match part {
            Part::Entry => self.kind == "prompt",
            Part::Cancel => self.kind != "alert",
            _ => true,
        }
    }

    pub fn node(&self) -> Node {
        let part = |part: Part, role, name: &str| Node {
            control_type: role,
            name: name.to_owned(),
            rect: Some(self.rect_of(part)),
            enabled: Some(true),
            value: (part == Part::Entry).then(|| self.entry.clone()),
            focused: part
                == if self.has(Part::Entry) {
                    Part::Entry
                } else {
                    Part::Ok
                },
            handle: Handle(u64::from(self.serial) << 32 | part as u64),
            ..Node::default()
        };
        let parts = [
            (Part::Message, Role::Text, self.message.as_str()),
            (Part::Entry, Role::Edit, self.message.as_str()),
            (Part::Ok, Role::Button, "OK"),
            (Part::Cancel, Role::Button, "Cancel"),
        ];
        let parts = parts.into_iter().filter(|it| self.has(it.0));
        Node {
            class_name: self.kind.clone(),
            top_level: true,
            modal: true,
            hwnd: Some(WindowId(self.serial.into())),
            children: parts.map(|(it, role, name)| part(it, role, name)).collect(),
            ..part(Part::Window, Role::Window, &self.kind)
        }
    }

    fn answer_at(&self, point: Point) -> Option<bool> {
        let is_on = |part| self.has(part) && self.rect_of(part).contains(point);
        [(Part::Ok, true), (Part::Cancel, false)]
            .into_iter()
            .find_map(|(part, answer)| is_on(part).then_some(answer))
    }

    fn type_text(&mut self, text: &str) {
        if std::mem::take(&mut self.is_entry_selected) {
            self.entry.clear();
        }
        self.entry.push_str(text);
    }

    /// Takes one input, and gives the answer if that closes the dialog.
    fn take(&mut self, input: &Input, pointer: Point) -> Option<bool> {
        match input {
            Input::Click { button, .. } | Input::Up(button) if *button == Button::Left => {
                self.is_entry_selected = false;
                return self.answer_at(pointer);
            }
            Input::SelectAll => self.is_entry_selected = true,
            Input::Text(text) => {
                self.type_text(text.split('\n').next().unwrap_or_default());
                return text.contains('\n').then_some(true);
            }
            Input::Press(chord) => match chord.key {
                Key::ENTER => return Some(true),
                Key::ESCAPE => return Some(false),
                Key::SPACE if !self.has(Part::Entry) => return Some(true),
                Key::BACKSPACE if !self.is_entry_selected => _ = self.entry.pop(),
                Key::BACKSPACE | Key::DELETE => self.type_text(""),
                key if chord.modifiers.ctrl => self.is_entry_selected |= key.to_char() == Some('a'),
                key => {
                    if let Some(typed) = crate::keys::typed_by(key, chord.modifiers) {
                        self.type_text(&typed.to_string());
                    }
                }
            },
            _ => {}
        }
        None
    }
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = wfth_model::text::excerpt(&self.message);
        write!(f, "the page's {} box {message}", self.kind)
    }
}

impl State {
    pub fn dialog_opened(&mut self, event: &Event) {
        let Some(page) = self.sessions.get(&event.session).cloned() else {
            return;
        };
        let area = self.rect_of(&page);
        let kind = text(&event.params["type"]);
        self.dialog = Some(Dialog {
            serial: self.next_serial(),
            page,
            session: event.session.clone(),
            kind: kind.to_owned(),
            message: match kind {
                "beforeunload" => "Leave this page? Changes may not be saved.".to_owned(),
                _ => text(&event.params["message"]).to_owned(),
            },
            entry: text(&event.params["defaultPrompt"]).to_owned(),
            is_entry_selected: true,
            rect: Rect::new(area.x + (area.w - 400).max(0) / 2, 0, 400, 160),
            is_answered_by_us: false,
        });
        self.hear_dialog_open();
    }

    pub fn dialog_closed(&mut self, params: &Value) {
        for context in &mut self.contexts {
            context.frozen = None;
        }
        if let Some(dialog) = self.dialog.take() {
            let accepted = params["result"] == true;
            if dialog.kind == "beforeunload" && !accepted {
                self.loading.forget_frame(&dialog.page);
            }
            self.hear_answer(&dialog, accepted, text(&params["userInput"]));
        }
    }
}

impl Browser {
    /// The node of `handle`, if that is a part of the open dialog.
    pub fn dialog_part(&self, handle: Handle) -> Option<Node> {
        let window = self.state().dialog.as_ref()?.node();
        window
            .walk()
            .find(|it| it.handle == handle)
            .map(Node::shallow)
    }

    /// Gives `input` to the open dialog, and says whether there is one.
    pub fn give_to_dialog(
        &self,
        input: &Input,
        pointer: Point,
        deadline: Deadline,
    ) -> Result<bool> {
        let mut state = self.state();
        let Some(dialog) = &mut state.dialog else {
            return Ok(false);
        };
        let Some(accept) = dialog.take(input, pointer) else {
            return Ok(true);
        };
        dialog.is_answered_by_us = true;
        let serial = dialog.serial;
        let answer = json!({ "accept": accept, "promptText": dialog.entry });
        self.send(&dialog.session, "Page.handleJavaScriptDialog", answer);
        drop(state);
        self.wait(deadline, "the message box has not closed", |state| {
            let is_open = state.dialog.as_ref().is_some_and(|it| it.serial == serial);
            (!is_open).then_some(true)
        })
    }
}
