//! Trusted mouse and key events, through the browser's own input path.

use serde_json::{Value, json};
use wfth_model::driver::{Button, Error, Input, Result};
use wfth_model::{Chord, Deadline, Key, Modifiers, Point};

use crate::browser::Browser;
use crate::cdp::Ticket;
use crate::keys::{char_events, key_event, modifier_bits};

const MOUSE: &str = "Input.dispatchMouseEvent";
const KEYS: &str = "Input.dispatchKeyEvent";
/// How far one notch of the wheel scrolls, in CSS pixels.
const NOTCH: i32 = 100;

/// The pointer and the keyboard of one browser.
pub struct Hands {
    pub browser: Browser,
    pointer: Point,
    held: Vec<Button>,
    /// What the page has not handled yet. It all went to one session by one method, since the
    /// browser keeps only such events in order.
    pending: Vec<Ticket>,
    lane: (String, &'static str),
}

fn name_and_bit(button: Button) -> (&'static str, u8) {
    match button {
        Button::Left => ("left", 1),
        Button::Right => ("right", 2),
        Button::Middle => ("middle", 4),
    }
}

impl Hands {
    pub fn new(browser: Browser) -> Self {
        Self {
            browser,
            pointer: Point::default(),
            held: Vec::new(),
            pending: Vec::new(),
            lane: (String::new(), MOUSE),
        }
    }

    pub fn send(&mut self, inputs: &[Input], deadline: Deadline) -> Result<()> {
        self.browser.check()?;
        let mut follows_selection = false;
        for input in inputs {
            // Earlier input may open a popup or a message box, which then gets what follows.
            if !std::mem::replace(&mut follows_selection, *input == Input::SelectAll) {
                self.await_handled(deadline)?;
            }
            if let Input::Move(at) | Input::Click { at, .. } | Input::Wheel { at, .. } = input {
                self.pointer = *at;
            }
            self.browser.state().loading.stir();
            if !self.browser.give_to_dialog(input, self.pointer, deadline)? {
                self.send_one(input, deadline)?;
            }
        }
        Ok(())
    }

    /// Waits until the page's handlers have run for all that was sent, or have opened a message box.
    pub fn await_handled(&mut self, deadline: Deadline) -> Result<()> {
        let what = "the page has not handled the input";
        self.browser.wait(deadline, what, |state| {
            while self.pending.pop_if(|last| last.is_answered()).is_some() {}
            let is_over = state.dialog.is_some() || !state.sessions.contains_key(&self.lane.0);
            (is_over || self.pending.is_empty()).then_some(())
        })?;
        self.pending.clear();
        Ok(())
    }

    fn send_one(&mut self, input: &Input, deadline: Deadline) -> Result<()> {
        let none = Modifiers::default();
        match input {
            Input::Move(_) => self.mouse(json!({ "type": "mouseMoved" }), none, deadline),
            Input::Click {
                button,
                count,
                modifiers,
                ..
            } => self.holding(*modifiers, deadline, |hands| {
                hands.mouse(json!({ "type": "mouseMoved" }), *modifiers, deadline)?;
                for click in 1..=*count {
                    hands.button(*button, true, click, *modifiers, deadline)?;
                    hands.button(*button, false, click, *modifiers, deadline)?;
                }
                Ok(())
            }),
            Input::Down(button) => self.button(*button, true, 1, none, deadline),
            Input::Up(button) => self.button(*button, false, 1, none, deadline),
            Input::Wheel { down, right, .. } => {
                self.mouse(json!({ "type": "mouseMoved" }), none, deadline)?;
                let (x, y) = (right.saturating_mul(NOTCH), down.saturating_mul(NOTCH));
                let wheel = json!({ "type": "mouseWheel", "deltaX": x, "deltaY": y });
                self.browser.state().loading.owes_frames = true;
                self.mouse(wheel, none, deadline)
            }
            Input::Press(Chord { modifiers, key }) => self.holding(*modifiers, deadline, |hands| {
                let events = [true, false].map(|down| key_event(*key, *modifiers, down));
                hands.keys(events, deadline)
            }),
            Input::Text(text) => self.type_text(text, deadline),
            Input::SelectAll => {
                let ctrl = Modifiers { ctrl: true, ..none };
                let mut events = [true, false].map(|down| key_event(Key(0x41), ctrl, down));
                events[0]["commands"] = json!(["selectAll"]);
                self.keys(events, deadline)
            }
        }
    }

    fn type_text(&mut self, text: &str, deadline: Deadline) -> Result<()> {
        // Enter and Tab may move the focus to another frame, or open a message box.
        let text = text.replace("\r\n", "\n");
        for (index, run) in text.split_inclusive(['\n', '\t']).enumerate() {
            if index > 0 {
                self.await_handled(deadline)?;
            }
            let typed = Input::Text(run.to_owned());
            if !self
                .browser
                .give_to_dialog(&typed, self.pointer, deadline)?
            {
                self.keys(run.chars().flat_map(char_events), deadline)?;
            }
        }
        Ok(())
    }

    /// Runs `act` with modifier keys down.
    fn holding(
        &mut self,
        modifiers: Modifiers,
        deadline: Deadline,
        act: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if modifiers.is_empty() {
            return act(self);
        }
        let downs = modifiers.keys().map(|key| key_event(key, modifiers, true));
        let outcome = self.keys(downs, deadline).and_then(|()| act(self));
        let ups = modifiers.keys().rev();
        let ups = ups.map(|key| key_event(key, Modifiers::default(), false));
        outcome.and(self.keys(ups, deadline))
    }

    fn keys(&mut self, events: impl IntoIterator<Item = Value>, deadline: Deadline) -> Result<()> {
        let session = self.browser.front_page()?.session;
        events
            .into_iter()
            .try_for_each(|event| self.dispatch(&session, KEYS, event, deadline))
    }

    fn button(
        &mut self,
        button: Button,
        down: bool,
        count: u8,
        modifiers: Modifiers,
        deadline: Deadline,
    ) -> Result<()> {
        self.held.retain(|held| *held != button);
        self.held.extend(down.then_some(button));
        let event = json!({
            "type": if down { "mousePressed" } else { "mouseReleased" },
            "button": name_and_bit(button).0,
            "clickCount": count,
        });
        self.mouse(event, modifiers, deadline)
    }

    fn mouse(&mut self, mut event: Value, modifiers: Modifiers, deadline: Deadline) -> Result<()> {
        let state = self.browser.state();
        let under = state.layout().find(|(_, rect)| rect.contains(self.pointer));
        let Some((page, rect)) = under.map(|(page, rect)| (page.clone(), rect)) else {
            let Point { x, y } = self.pointer;
            return Err(Error::NotInFront(format!("{x},{y} is outside the page")));
        };
        drop(state);
        if event["type"] == "mousePressed" {
            self.browser.raise(&page.id);
        }
        let held = self.held.iter().map(|button| name_and_bit(*button));
        event["x"] = (f64::from(self.pointer.x - rect.x) / page.view.scale).into();
        event["y"] = (f64::from(self.pointer.y - rect.y) / page.view.scale).into();
        event["modifiers"] = modifier_bits(modifiers).into();
        event["buttons"] = held.clone().map(|it| it.1).sum::<u8>().into();
        if let Some((name, _)) = held.clone().next_back() {
            event["force"] = 0.5.into();
            if event["type"] == "mouseMoved" {
                event["button"] = name.into();
            }
        }
        self.dispatch(&page.session, MOUSE, event, deadline)
    }

    fn dispatch(
        &mut self,
        session: &str,
        method: &'static str,
        event: Value,
        deadline: Deadline,
    ) -> Result<()> {
        if (self.lane.0.as_str(), self.lane.1) != (session, method) {
            self.await_handled(deadline)?;
            self.lane = (session.to_owned(), method);
        }
        self.pending.push(self.browser.send(session, method, event));
        Ok(())
    }

    /// Releases the buttons that are still down.
    pub fn release(&mut self, deadline: Deadline) {
        for button in self.held.clone() {
            _ = self.button(button, false, 1, Modifiers::default(), deadline);
        }
    }
}
