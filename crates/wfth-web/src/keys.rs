//! Keys as the DOM describes them, on a US keyboard.

use serde_json::{Value, json};
use wfth_model::{Key, Modifiers};

const UNSHIFTED: &str = "`1234567890-=[]\\;',./";
const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";

/// The protocol's bits for held modifiers.
pub fn modifier_bits(held: Modifiers) -> u8 {
    u8::from(held.alt)
        | u8::from(held.ctrl) << 1
        | u8::from(held.meta) << 2
        | u8::from(held.shift) << 3
}

fn translate(c: char, from: &str, to: &str) -> Option<char> {
    to.chars().nth(from.find(c)?)
}

/// The character on `key`, with or without Shift.
pub fn typed_by(key: Key, held: Modifiers) -> Option<char> {
    if let 0x60..=0x6F = key.0 {
        return "0123456789*+,-./".chars().nth(usize::from(key.0 - 0x60));
    }
    let plain = key.to_char()?;
    Some(match held.shift {
        true => translate(plain, UNSHIFTED, SHIFTED).unwrap_or(plain.to_ascii_uppercase()),
        false => plain,
    })
}

/// The DOM's `code` and `key`.
fn dom_names(key: Key, held: Modifiers) -> (String, String) {
    let name = key.name();
    let code = match key.0 {
        0x10..=0x12 => format!("{name}Left"),
        0x25..=0x28 => format!("Arrow{name}"),
        0x30..=0x39 => format!("Digit{name}"),
        0x41..=0x5A => format!("Key{name}"),
        _ => name.into_owned(),
    };
    let value = match typed_by(key, held) {
        Some(typed) => typed.to_string(),
        None if key.modifier().is_some() => code.replace("Left", "").replace("Right", ""),
        None => code.clone(),
    };
    (code, value)
}

/// The parameters of `Input.dispatchKeyEvent` for `key` going down or up.
pub fn key_event(key: Key, held: Modifiers, down: bool) -> Value {
    let (code, value) = dom_names(key, held);
    let is_shortcut = held.ctrl || held.alt || held.meta;
    let typed = typed_by(key, held).or((key == Key::ENTER).then_some('\r'));
    let text = typed.filter(|_| down && !is_shortcut).map(String::from);
    let is_modifier = key.modifier().is_some();
    json!({
        "type": match (down, &text) {
            (false, _) => "keyUp",
            (true, None) => "rawKeyDown",
            (true, Some(_)) => "keyDown",
        },
        "windowsVirtualKeyCode": match key.0 {
            sided @ 0xA0..=0xA5 => 0x10 + (sided - 0xA0) / 2,
            code => code,
        },
        "location": u8::from(is_modifier) + u8::from(is_modifier && code.ends_with("Right")),
        "isKeypad": code.starts_with("Numpad"),
        "modifiers": modifier_bits(held),
        "code": code,
        "key": value,
        "text": text.unwrap_or_default(),
    })
}

/// The events that type `c`: by its key if it has one, else as a key of some other layout.
pub fn char_events(c: char) -> [Value; 2] {
    let unshifted = translate(c, SHIFTED, UNSHIFTED);
    let held = Modifiers {
        shift: unshifted.is_some() || c.is_ascii_uppercase(),
        ..Modifiers::default()
    };
    let key = match c {
        '\n' => Some(Key::ENTER),
        '\t' => Some(Key::TAB),
        _ => Key::from_char(unshifted.unwrap_or(c)),
    };
    match key {
        Some(key) => [true, false].map(|down| key_event(key, held, down)),
        None => [
            json!({ "type": "keyDown", "key": c, "text": c }),
            json!({ "type": "keyUp", "key": c }),
        ],
    }
}

/// The key with the DOM's `keyCode`, which does not tell the left modifiers from the right ones.
pub fn key_of(code: u16, is_right: bool) -> Key {
    match code {
        0 => Key::PACKET,
        0x10..=0x12 => Key(0xA0 + (code - 0x10) * 2 + u16::from(is_right)),
        _ => Key(code),
    }
}
