//! The keyboard's layout: what each key types, and which key types a character.

use wfth_model::driver::Result;
use x11rb::protocol::xkb::{self, ConnectionExt as _, KeySymMap, KeyType, MapPart};
use x11rb::protocol::xproto::{ConnectionExt as _, Keycode};
use xkeysym::{Keysym, key};

use super::connection::{OrLost, X11};

pub const KEYBOARD: u16 = 0x100;
pub const SHIFT: u16 = 1;
pub const CAPS_LOCK: u16 = 2;
/// Where an event's state has the number of the layout.
pub const GROUP_SHIFT: u16 = 13;
/// A keysym from here on is a character's code plus this.
const UNICODE: u32 = 0x0100_0000;

pub struct Keymap {
    first: Keycode,
    types: Vec<KeyType>,
    keys: Vec<KeySymMap>,
}

/// The keysym to put on a spare key so that it types `c`.
pub fn keysym_for(c: char) -> u32 {
    match c {
        '\n' => key::Return,
        '\t' => key::Tab,
        '\0'..' ' | '\x7f' => Keysym::from_char(c).raw(),
        ' '..='\u{ff}' => c.into(),
        _ => UNICODE + u32::from(c),
    }
}

/// The character that a keysym types, unless that is a control character.
pub fn text_of(keysym: u32) -> Option<char> {
    Keysym::new(keysym).key_char().filter(|c| !c.is_control())
}

/// Gives keys new meanings, where 0 is none. Every program reloads the layout for each request, so
/// neighbouring keys share one.
pub fn remap(x11: &X11, meanings: impl Iterator<Item = (Keycode, u32)>) -> Result<()> {
    let mut meanings: Vec<_> = meanings.collect();
    meanings.sort_unstable();
    for run in meanings.chunk_by(|a, b| b.0 - a.0 == 1) {
        let keysyms: Vec<_> = run.iter().flat_map(|(_, keysym)| [*keysym; 2]).collect();
        x11.connection
            .change_keyboard_mapping(run.len() as u8, run[0].0, 2, &keysyms)
            .or_lost()?;
    }
    Ok(())
}

impl Keymap {
    pub fn read(x11: &X11) -> Result<Self> {
        let (parts, none) = (MapPart::KEY_TYPES | MapPart::KEY_SYMS, MapPart::default());
        let unused = xkb::VMod::default();
        let map = x11.connection.xkb_get_map(
            KEYBOARD, parts, none, 0, 0, 0, 0, 0, 0, 0, 0, unused, 0, 0, 0, 0, 0, 0,
        );
        let reply = map.or_lost()?.reply().or_lost()?;
        Ok(Self {
            first: reply.first_key_sym,
            types: reply.map.types_rtrn.unwrap_or_default(),
            keys: reply.map.syms_rtrn.unwrap_or_default(),
        })
    }

    fn keys(&self) -> impl Iterator<Item = (Keycode, &KeySymMap)> {
        (self.first..=Keycode::MAX).zip(&self.keys)
    }

    /// What `code` means with the modifiers and layout in `state`.
    pub fn keysym(&self, code: Keycode, state: u16) -> Option<u32> {
        let key = self.keys.get(usize::from(code.checked_sub(self.first)?))?;
        let group =
            usize::from(state >> GROUP_SHIFT & 3).checked_rem(usize::from(key.group_info & 0xF))?;
        let kind = self.types.get(usize::from(*key.kt_index.get(group)?))?;
        let held = state & u16::from(kind.mods_mask);
        let entry = kind
            .map
            .iter()
            .find(|it| it.active && u16::from(it.mods_mask) == held);
        let level = usize::from(entry.map_or(0, |it| it.level));
        key.syms
            .get(group * usize::from(key.width) + level)
            .copied()
            .filter(|it| *it != 0)
    }

    /// The key that gives `keysym` or its character, and whether it needs Shift.
    pub fn find(&self, keysym: u32, state: u16) -> Option<(Keycode, bool)> {
        let as_text = |it: u32| text_of(it).filter(|_| !Keysym::new(it).is_keypad_key());
        let text = as_text(keysym);
        let fits = |it: u32| it == keysym || (text.is_some() && as_text(it) == text);
        [false, true].into_iter().find_map(|shift| {
            let state = state | (u16::from(shift) * SHIFT);
            let mut codes = self.keys().map(|(code, _)| code);
            Some((
                codes.find(|code| self.keysym(*code, state).is_some_and(fits))?,
                shift,
            ))
        })
    }

    /// Keys without a meaning, and those that a run which was killed left with a borrowed one.
    pub fn spare_keys(&self) -> impl Iterator<Item = Keycode> {
        let is_spare = |key: &KeySymMap| {
            key.syms.iter().all(|it| *it == 0)
                || (key.syms.iter().all(|it| *it == key.syms[0])
                    && (UNICODE..2 * UNICODE).contains(&key.syms[0]))
        };
        // Some toolkits take the lowest code for "no key".
        self.keys()
            .skip(1)
            .filter(move |(_, key)| is_spare(key))
            .map(|(code, _)| code)
    }
}
