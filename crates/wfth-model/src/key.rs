//! Keys and shortcuts. A key is known by its Windows virtual-key code on every platform.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use crate::text;

/// A key of the keyboard, by its Windows virtual-key code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u16);

/// The first name of a code is the one that is written.
#[rustfmt::skip]
const NAMES: &[(&str, u16)] = &[
    ("Backspace", 0x08), ("Back", 0x08), ("Tab", 0x09), ("Enter", 0x0D), ("Return", 0x0D),
    ("Shift", 0x10), ("Control", 0x11), ("Ctrl", 0x11), ("Alt", 0x12), ("Pause", 0x13),
    ("CapsLock", 0x14), ("Kana", 0x15), ("Kanji", 0x19), ("Escape", 0x1B), ("Esc", 0x1B),
    ("Convert", 0x1C), ("NonConvert", 0x1D), ("Space", 0x20), ("PageUp", 0x21), ("PgUp", 0x21),
    ("PageDown", 0x22), ("PgDn", 0x22), ("End", 0x23), ("Home", 0x24),
    ("Left", 0x25), ("Up", 0x26), ("Right", 0x27), ("Down", 0x28),
    ("ArrowLeft", 0x25), ("ArrowUp", 0x26), ("ArrowRight", 0x27), ("ArrowDown", 0x28),
    ("PrintScreen", 0x2C), ("Insert", 0x2D), ("Ins", 0x2D), ("Delete", 0x2E), ("Del", 0x2E),
    ("MetaLeft", 0x5B), ("Meta", 0x5B), ("Win", 0x5B), ("MetaRight", 0x5C),
    ("ContextMenu", 0x5D), ("Apps", 0x5D),
    ("NumpadMultiply", 0x6A), ("NumpadAdd", 0x6B), ("NumpadSubtract", 0x6D),
    ("NumpadDecimal", 0x6E), ("NumpadDivide", 0x6F), ("NumLock", 0x90), ("ScrollLock", 0x91),
    ("ShiftLeft", 0xA0), ("ShiftRight", 0xA1), ("ControlLeft", 0xA2), ("ControlRight", 0xA3),
    ("AltLeft", 0xA4), ("AltRight", 0xA5),
    ("Semicolon", 0xBA), ("Equal", 0xBB), ("Plus", 0xBB), ("Comma", 0xBC), ("Minus", 0xBD),
    ("Period", 0xBE), ("Slash", 0xBF), ("Backquote", 0xC0), ("BracketLeft", 0xDB),
    ("Backslash", 0xDC), ("BracketRight", 0xDD), ("Quote", 0xDE),
    ("Process", 0xE5), ("Packet", 0xE7),
];

/// What the punctuation keys type on a US keyboard. The first of a code needs no Shift.
#[rustfmt::skip]
const PUNCTUATION: &[(char, u16)] = &[
    (' ', 0x20), (';', 0xBA), ('=', 0xBB), ('+', 0xBB), (',', 0xBC), ('-', 0xBD), ('.', 0xBE),
    ('/', 0xBF), ('`', 0xC0), ('[', 0xDB), ('\\', 0xDC), (']', 0xDD), ('\'', 0xDE),
];

#[allow(missing_docs)]
impl Key {
    pub const BACKSPACE: Self = Self(0x08);
    pub const TAB: Self = Self(0x09);
    pub const ENTER: Self = Self(0x0D);
    pub const ESCAPE: Self = Self(0x1B);
    pub const SPACE: Self = Self(0x20);
    pub const PAGE_UP: Self = Self(0x21);
    pub const PAGE_DOWN: Self = Self(0x22);
    pub const END: Self = Self(0x23);
    pub const HOME: Self = Self(0x24);
    pub const LEFT: Self = Self(0x25);
    pub const UP: Self = Self(0x26);
    pub const RIGHT: Self = Self(0x27);
    pub const DOWN: Self = Self(0x28);
    pub const DELETE: Self = Self(0x2E);
    pub const META: Self = Self(0x5B);
    pub const F2: Self = Self(0x71);
    pub const SHIFT: Self = Self(0xA0);
    pub const CONTROL: Self = Self(0xA2);
    pub const ALT: Self = Self(0xA4);
    /// A key that an input method took.
    pub const PROCESS: Self = Self(0xE5);
    /// A character that came from no key of the layout.
    pub const PACKET: Self = Self(0xE7);
}

impl Key {
    /// Its name: `T`, `5`, `Enter`, `F2`, `ShiftLeft`, or `VK_F3` for a code without one.
    pub fn name(self) -> Cow<'static, str> {
        match self.0 {
            code @ (0x30..=0x39 | 0x41..=0x5A) => char::from(code as u8).to_string().into(),
            code @ 0x60..=0x69 => format!("Numpad{}", code - 0x60).into(),
            code @ 0x70..=0x87 => format!("F{}", code - 0x6F).into(),
            code => match NAMES.iter().find(|it| it.1 == code) {
                Some((name, _)) => (*name).into(),
                None => format!("VK_{code:02X}").into(),
            },
        }
    }

    /// The key that types `c` on a US keyboard.
    pub fn from_char(c: char) -> Option<Self> {
        if c.is_ascii_alphanumeric() {
            return Some(Self(c.to_ascii_uppercase() as u16));
        }
        PUNCTUATION.iter().find(|it| it.0 == c).map(|it| Self(it.1))
    }

    /// What it types on a US keyboard without Shift.
    pub fn to_char(self) -> Option<char> {
        match self.0 {
            code @ (0x30..=0x39 | 0x41..=0x5A) => Some(char::from(code as u8).to_ascii_lowercase()),
            code => PUNCTUATION.iter().find(|it| it.1 == code).map(|it| it.0),
        }
    }

    /// The modifier that it is, if it is one.
    pub fn modifier(self) -> Option<Modifiers> {
        let none = Modifiers::default();
        match self.0 {
            0x10 | 0xA0 | 0xA1 => Some(Modifiers {
                shift: true,
                ..none
            }),
            0x11 | 0xA2 | 0xA3 => Some(Modifiers { ctrl: true, ..none }),
            0x12 | 0xA4 | 0xA5 => Some(Modifiers { alt: true, ..none }),
            0x5B | 0x5C => Some(Modifiers { meta: true, ..none }),
            _ => None,
        }
    }
}

impl FromStr for Key {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let upper = name.to_ascii_uppercase();
        let numbered = |prefix: &str| upper.strip_prefix(prefix)?.parse::<u16>().ok();
        let single = name.parse().ok().and_then(Self::from_char);
        single
            .or_else(|| {
                NAMES
                    .iter()
                    .find(|it| it.0.eq_ignore_ascii_case(name))
                    .map(|it| Self(it.1))
            })
            .or_else(|| {
                numbered("F")
                    .filter(|n| (1..=24).contains(n))
                    .map(|n| Self(0x6F + n))
            })
            .or_else(|| {
                numbered("NUMPAD")
                    .filter(|n| *n < 10)
                    .map(|n| Self(0x60 + n))
            })
            .or_else(|| {
                Some(Self(
                    u8::from_str_radix(upper.strip_prefix("VK_")?, 16)
                        .ok()?
                        .into(),
                ))
            })
            .ok_or_else(
                || match text::nearest(name, NAMES.iter().map(|it| it.0)).first() {
                    Some(near) => format!("unknown key `{name}`; did you mean `{near}`?"),
                    None => format!("unknown key `{name}`; to enter text, use `type` or `fill`"),
                },
            )
    }
}

/// The modifier keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Modifiers {
    pub ctrl: bool,
    pub alt: bool,
    pub shift: bool,
    pub meta: bool,
}

impl Modifiers {
    fn held(self) -> impl DoubleEndedIterator<Item = (&'static str, Key)> {
        [
            (self.ctrl, "Ctrl", Key::CONTROL),
            (self.alt, "Alt", Key::ALT),
            (self.shift, "Shift", Key::SHIFT),
            (self.meta, "Win", Key::META),
        ]
        .into_iter()
        .filter_map(|(held, name, key)| held.then_some((name, key)))
    }

    /// Their names: `Ctrl`, `Alt`, `Shift`, `Win`.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.held().map(|it| it.0)
    }

    /// The keys to hold, in the order to press them.
    pub fn keys(self) -> impl DoubleEndedIterator<Item = Key> {
        self.held().map(|it| it.1)
    }

    /// Whether none is held.
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// These and `other` together.
    pub fn and(self, other: Self) -> Self {
        Self {
            ctrl: self.ctrl || other.ctrl,
            alt: self.alt || other.alt,
            shift: self.shift || other.shift,
            meta: self.meta || other.meta,
        }
    }

    /// The modifiers with these names.
    pub fn from_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        names.into_iter().try_fold(Self::default(), |all, name| {
            match name.trim().parse::<Key>().ok().and_then(Key::modifier) {
                Some(one) => Ok(all.and(one)),
                None => Err(format!("`{name}` is not one of Ctrl, Alt, Shift and Win")),
            }
        })
    }
}

/// A key pressed with modifiers held, written like `Ctrl+S`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chord {
    /// What is held.
    pub modifiers: Modifiers,
    /// What is pressed.
    pub key: Key,
}

impl From<Key> for Chord {
    fn from(key: Key) -> Self {
        Self {
            modifiers: Modifiers::default(),
            key,
        }
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        // The last character belongs to the key even when it is a plus sign.
        let last = text.char_indices().last().map_or(0, |(at, _)| at);
        match text[..last].rfind('+') {
            Some(at) => Ok(Self {
                modifiers: Modifiers::from_names(text[..at].split('+'))?,
                key: text[at + 1..].trim().parse()?,
            }),
            None => text.parse::<Key>().map(Self::from),
        }
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.modifiers
            .names()
            .try_for_each(|name| write!(f, "{name}+"))?;
        f.write_str(&self.key.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_read_back_from_its_name() {
        for code in 1..=0xFF {
            assert_eq!(Key(code).name().parse(), Ok(Key(code)));
        }
    }

    #[test]
    fn shortcuts_are_read_as_people_write_them() {
        for (text, written) in [
            ("ctrl + s", "Ctrl+S"),
            ("Shift+Control+esc", "Ctrl+Shift+Escape"),
            ("Ctrl++", "Ctrl+Equal"),
        ] {
            assert_eq!(text.parse::<Chord>().unwrap().to_string(), written);
        }
        assert!("Entr".parse::<Chord>().unwrap_err().contains("`Enter`"));
        assert!("A+B".parse::<Chord>().is_err());
        assert!("".parse::<Chord>().is_err());
    }
}
