//! What a key was and what it typed, worked out without touching the keyboard's state.

use std::collections::HashMap;

use wfth_model::Key;
use wfth_model::driver::Event;
use x11rb::protocol::xproto::{Keycode, ModMask};

use crate::x11::keymap::{self, CAPS_LOCK, GROUP_SHIFT, Keymap, SHIFT};
use crate::x11::keys::{self, KEYCODE_OFFSET};

pub struct Keyboard {
    layout: Keymap,
    /// Meanings that a program gave to keys. They may be gone again by the time the layout is read.
    remapped: HashMap<Keycode, Vec<u32>>,
    down: HashMap<Keycode, Key>,
    dead: Option<u32>,
}

impl Keyboard {
    pub fn new(layout: Keymap) -> Self {
        Self {
            layout,
            remapped: HashMap::new(),
            down: HashMap::new(),
            dead: None,
        }
    }

    pub fn set_layout(&mut self, layout: Keymap) {
        self.layout = layout;
    }

    /// Takes recorded `ChangeKeyboardMapping` requests.
    pub fn note_requests(&mut self, mut requests: &[u8]) {
        while let &[_, count, low, high, first, width, ..] = requests
            && let Some((request, rest)) =
                requests.split_at_checked(usize::from(u16::from_ne_bytes([low, high])).max(2) * 4)
        {
            requests = rest;
            let keysyms: Vec<_> = request[8..]
                .as_chunks()
                .0
                .iter()
                .map(|it| u32::from_ne_bytes(*it))
                .collect();
            for (code, keysyms) in (first..=Keycode::MAX)
                .zip(keysyms.chunks(usize::from(width.max(1))))
                .take(count.into())
            {
                // Many keys with many levels are a new layout, which is read whole.
                match keysyms[0] != 0 && (count == 1 || width <= 2) {
                    true => self.remapped.insert(code, keysyms.to_vec()),
                    false => self.remapped.remove(&code),
                };
            }
        }
    }

    pub fn translate(&mut self, code: Keycode, state: u16, down: bool) -> Option<Event> {
        let (key, text) = match down {
            true => self.press(code, state)?,
            false => (self.down.remove(&code)?, None),
        };
        let scan = if key == Key::PACKET {
            0
        } else {
            code.saturating_sub(KEYCODE_OFFSET).into()
        };
        Some(Event::Key {
            key,
            scan,
            down,
            text: text.map(String::from),
            secret: false,
        })
    }

    fn press(&mut self, code: Keycode, state: u16) -> Option<(Key, Option<char>)> {
        let (keysym, key) = match self.remapped.get(&code) {
            Some(keysyms) => {
                let shifted = keysyms.get(1).filter(|it| **it != 0 && state & SHIFT != 0);
                let keysym = *shifted.unwrap_or(&keysyms[0]);
                (keysym, keys::key_of(keysym))
            }
            None => {
                // Num Lock decides what a key of the keypad is, but Shift does not rename a key.
                let plain = state & !(SHIFT | CAPS_LOCK | u16::from(ModMask::M5));
                let latin = plain & !(3 << GROUP_SHIFT);
                let named = [plain, latin]
                    .into_iter()
                    .find_map(|it| keys::key_of(self.layout.keysym(code, it)?));
                (
                    self.layout.keysym(code, state)?,
                    named.or_else(|| keys::key_at(code)),
                )
            }
        };
        let mut text = keymap::text_of(keysym);
        if keys::is_dead(keysym) {
            self.dead = Some(keysym);
        } else if key.and_then(Key::modifier).is_none()
            && let Some(dead) = self.dead.take()
        {
            text = text.map(|letter| keys::accented(dead, letter).unwrap_or(letter));
        }
        let key = key.or(text.map(|_| Key::PACKET))?;
        // AltGr only chooses a character, and would be taken for Alt and make a shortcut of it.
        if keysym == xkeysym::key::ISO_Level3_Shift {
            return None;
        }
        self.down.insert(code, key);
        let is_shortcut = state & u16::from(ModMask::CONTROL | ModMask::M1 | ModMask::M4) != 0;
        Some((key, text.filter(|_| !is_shortcut)))
    }
}
