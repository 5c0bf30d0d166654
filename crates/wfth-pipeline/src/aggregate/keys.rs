//! Key presses into text, special keys and shortcuts.

use std::time::Duration;

use wfth_model::{Key, Modifiers, Timestamp};

use super::Timeouts;
use super::event::KeyEvent;
use super::outbox::{Outbox, Start, Turn};
use crate::lines::{ActionKind, Input, MASK};

/// A longer run of text, in bytes, is cut in two.
const LONGEST_TEXT: usize = 64 << 10;
const ALT_RIGHT: Key = Key(0xA5);

struct Text {
    start: Start,
    text: String,
    last: Timestamp,
    masked: bool,
    composed: bool,
}

#[derive(Default)]
pub struct Keys {
    held: Vec<Key>,
    text: Option<Text>,
    /// Alt went down, and nothing has been pressed since. Alone, it opens the menu bar.
    lone_alt: Option<Start>,
}

impl Keys {
    pub fn modifiers(&self) -> Modifiers {
        let held = self.held.iter().filter_map(|key| key.modifier());
        held.fold(Modifiers::default(), Modifiers::and)
    }

    /// Takes one event, and says whether it was a press of more than a modifier.
    pub fn push(&mut self, mut start: Start, event: KeyEvent, out: &mut Outbox) -> bool {
        if let Some(key) = event.key.filter(|key| key.modifier().is_some()) {
            self.modifier(start, key, event.down, out);
            return false;
        }
        if !event.down {
            return false;
        }
        self.lone_alt = None;
        start.modifiers = start.modifiers.and(event.modifiers);
        let Modifiers {
            ctrl, alt, meta, ..
        } = start.modifiers;
        let is_alt_gr = (ctrl && alt) || self.held.contains(&ALT_RIGHT);
        // Some recorders give Ctrl+S the character `s`; what AltGr types is never the key's own.
        let is_own = |text: &str| {
            let own = event.key.and_then(Key::to_char);
            own.is_some_and(|own| text.eq_ignore_ascii_case(own.encode_utf8(&mut [0; 4])))
        };
        let is_plain = !(ctrl || alt || meta);
        let is_text = match (&event.text, event.key) {
            _ if event.masked => true,
            (_, Some(Key::PROCESS | Key::PACKET)) => true,
            (Some(text), _) => is_plain || (is_alt_gr && !is_own(text)),
            (None, Some(key)) => is_plain && is_dead(key),
            (None, None) => false,
        };
        if is_text {
            self.append(start, event, out);
            return true;
        }
        self.finish(out);
        let input = Input {
            key: event
                .key
                .map(|key| key.name().into_owned())
                .or(event.name)
                .or(event.text),
            ..start.input()
        };
        out.action(start.turn, ActionKind::SpecialKey, input);
        true
    }

    pub fn expire(&mut self, now: Timestamp, limits: &Timeouts, out: &mut Outbox) {
        const LONGEST_TAP: Duration = Duration::from_millis(500);
        self.lone_alt
            .take_if(|alt| now.since(alt.turn.ts) > LONGEST_TAP);
        if let Some(text) = self.text.take_if(|text| now.since(text.last) > limits.text) {
            text.finish(out);
        }
    }

    pub fn finish(&mut self, out: &mut Outbox) {
        self.lone_alt = None;
        if let Some(text) = self.text.take() {
            text.finish(out);
        }
    }

    /// Takes the modifiers to be up, where their release may have gone unheard.
    pub fn release_all(&mut self) {
        self.held.clear();
        self.lone_alt = None;
    }

    /// The turn of the earliest action that is not finished.
    pub fn open(&self) -> Option<Turn> {
        let text = self.text.as_ref().map(|text| text.start.turn);
        text.or(self.lone_alt.map(|alt| alt.turn))
    }

    fn modifier(&mut self, start: Start, key: Key, down: bool, out: &mut Outbox) {
        if !down {
            self.held.retain(|held| held.modifier() != key.modifier());
            if let Some(alt) = self.lone_alt.take() {
                self.finish(out);
                let input = Input {
                    key: Some("Alt".into()),
                    ..alt.input()
                };
                out.action(alt.turn, ActionKind::SpecialKey, input);
            }
        } else if !self.held.contains(&key) {
            let is_alt = key != ALT_RIGHT && key.modifier().is_some_and(|it| it.alt);
            self.lone_alt = (is_alt && self.held.is_empty()).then_some(start);
            self.held.push(key);
        }
    }

    fn append(&mut self, start: Start, event: KeyEvent, out: &mut Outbox) {
        let is_other =
            |text: &mut Text| text.masked != event.masked || text.text.len() > LONGEST_TEXT;
        if let Some(text) = self.text.take_if(is_other) {
            text.finish(out);
        }
        let text = self.text.get_or_insert_with(|| Text {
            start,
            text: String::new(),
            last: start.turn.ts,
            masked: event.masked,
            composed: false,
        });
        text.last = text.last.max(start.turn.ts);
        text.composed |= event.key == Some(Key::PROCESS);
        if !event.masked {
            text.text.extend(event.text);
        }
    }
}

/// A key for punctuation that typed nothing is waiting to put its accent on the next one.
fn is_dead(key: Key) -> bool {
    matches!(key.0, 0x30..=0x39 | 0xBA..=0xC0 | 0xDB..=0xDF | 0xE2)
}

impl Text {
    fn finish(self, out: &mut Outbox) {
        let input = Input {
            text: Some(if self.masked { MASK.into() } else { self.text }),
            start_ts: Some(self.start.turn.ts),
            end_ts: Some(self.last),
            masked: self.masked,
            composed: self.composed,
            app_hung: self.start.hung,
            ..Input::default()
        };
        out.action(self.start.turn, ActionKind::TextInput, input);
    }
}
