//! Between X keysyms and the model's keys.

use wfth_model::Key;
use xkeysym::key;

use super::keymap;

/// The first keysym of a key is the one that is sent.
#[rustfmt::skip]
const NAMED: &[(u32, u16)] = &[
    (key::BackSpace, 0x08), (key::Tab, 0x09), (key::ISO_Left_Tab, 0x09), (key::Return, 0x0D),
    (key::KP_Enter, 0x0D), (key::Pause, 0x13), (key::Caps_Lock, 0x14), (key::Eisu_toggle, 0x14),
    (key::Hiragana_Katakana, 0x15), (key::Zenkaku_Hankaku, 0x19), (key::Kanji, 0x19),
    (key::Escape, 0x1B), (key::Henkan, 0x1C), (key::Muhenkan, 0x1D),
    (key::Prior, 0x21), (key::Next, 0x22), (key::End, 0x23), (key::Home, 0x24),
    (key::Left, 0x25), (key::Up, 0x26), (key::Right, 0x27), (key::Down, 0x28),
    (key::Print, 0x2C), (key::Insert, 0x2D), (key::Delete, 0x2E),
    (key::KP_Prior, 0x21), (key::KP_Next, 0x22), (key::KP_End, 0x23), (key::KP_Home, 0x24),
    (key::KP_Left, 0x25), (key::KP_Up, 0x26), (key::KP_Right, 0x27), (key::KP_Down, 0x28),
    (key::KP_Insert, 0x2D), (key::KP_Delete, 0x2E),
    (key::Super_L, 0x5B), (key::Super_R, 0x5C), (key::Menu, 0x5D),
    (key::KP_Multiply, 0x6A), (key::KP_Add, 0x6B), (key::KP_Subtract, 0x6D),
    (key::KP_Decimal, 0x6E), (key::KP_Divide, 0x6F), (key::Num_Lock, 0x90), (key::Scroll_Lock, 0x91),
    (key::Shift_L, 0xA0), (key::Shift_R, 0xA1), (key::Control_L, 0xA2), (key::Control_R, 0xA3),
    (key::Alt_L, 0xA4), (key::Alt_R, 0xA5), (key::ISO_Level3_Shift, 0xA5),
    (key::Shift_L, 0x10), (key::Control_L, 0x11), (key::Alt_L, 0x12),
];

/// What the keys of a US keyboard type, by the kernel's code of the first in each row.
const US_ROWS: [(u8, &str); 4] = [
    (2, "1234567890-="),
    (16, "qwertyuiop[]"),
    (30, "asdfghjkl;'`"),
    (43, "\\zxcvbnm,./"),
];

/// X's keycodes are the kernel's plus this.
pub const KEYCODE_OFFSET: u8 = 8;

/// For each dead key, letters and what it makes of them. A space gives the accent itself.
const ACCENTS: &[(u32, &str, &str)] = &[
    (key::dead_grave, " aeiouAEIOU", "`àèìòùÀÈÌÒÙ"),
    (key::dead_acute, " aeiouyAEIOUY", "'áéíóúýÁÉÍÓÚÝ"),
    (key::dead_circumflex, " aeiouAEIOU", "^âêîôûÂÊÎÔÛ"),
    (key::dead_tilde, " anoANO", "~ãñõÃÑÕ"),
    (key::dead_diaeresis, " aeiouyAEIOU", "\"äëïöüÿÄËÏÖÜ"),
    (key::dead_abovering, " aA", "°åÅ"),
    (key::dead_caron, " cenrszCENRSZ", "ˇčěňřšžČĚŇŘŠŽ"),
    (key::dead_cedilla, " cC", "¸çÇ"),
];

pub fn keysym_of(key: Key) -> Option<u32> {
    match key.0 {
        code @ 0x60..=0x69 => Some(key::KP_0 + u32::from(code - 0x60)),
        code @ 0x70..=0x87 => Some(key::F1 + u32::from(code - 0x70)),
        code => NAMED
            .iter()
            .find(|it| it.1 == code)
            .map(|it| it.0)
            .or_else(|| key.to_char().map(u32::from)),
    }
}

pub fn key_of(keysym: u32) -> Option<Key> {
    match keysym {
        key::KP_0..=key::KP_9 => Some(Key(0x60 + (keysym - key::KP_0) as u16)),
        key::F1..=key::F24 => Some(Key(0x70 + (keysym - key::F1) as u16)),
        _ => match NAMED.iter().find(|it| it.0 == keysym) {
            Some(named) => Some(Key(named.1)),
            None => keymap::text_of(keysym).and_then(Key::from_char),
        },
    }
}

/// The key at this place on a US keyboard, which is how Windows names the keys of other scripts.
pub fn key_at(keycode: u8) -> Option<Key> {
    let code = keycode.checked_sub(KEYCODE_OFFSET)?;
    let typed = US_ROWS
        .iter()
        .find_map(|(first, row)| row.chars().nth(code.checked_sub(*first)?.into()));
    typed.and_then(Key::from_char)
}

pub fn is_dead(keysym: u32) -> bool {
    (key::dead_grave..=key::dead_greek).contains(&keysym)
}

/// What `letter` becomes after a dead key.
pub fn accented(dead: u32, letter: char) -> Option<char> {
    let (_, plain, accented) = ACCENTS.iter().find(|it| it.0 == dead)?;
    accented
        .chars()
        .nth(plain.chars().position(|it| it == letter)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_that_can_be_sent_is_heard_as_itself() {
        for key in (0..=0xFF)
            .map(Key)
            .filter(|key| !(0x10..=0x12).contains(&key.0))
        {
            if let Some(keysym) = keysym_of(key) {
                assert_eq!(key_of(keysym), Some(key), "{}", key.name());
            }
        }
    }

    #[test]
    fn each_dead_key_has_one_result_for_each_letter() {
        assert!(
            ACCENTS
                .iter()
                .all(|it| it.1.chars().count() == it.2.chars().count())
        );
        assert_eq!(accented(key::dead_acute, 'e'), Some('é'));
    }
}
