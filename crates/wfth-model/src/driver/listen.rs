//! Hearing what a person does to an app.

use std::time::Duration;

use super::Button;
use crate::{Handle, Key, Point, Timestamp, WindowId};

/// Where a driver puts what it hears.
pub trait Sink: Send + Sync {
    /// Takes one event. It never blocks, and may be called from any thread.
    fn push(&self, heard: Heard);
}

/// Listening goes on until this is dropped. The drop returns once all that was heard is pushed.
pub trait Listening: Send {}

/// Something that happened to the app, and when. Input meant for other apps is never reported.
#[derive(Clone, Debug, PartialEq)]
pub struct Heard {
    /// When it happened, by this machine's clock.
    pub at: Timestamp,
    /// What happened.
    pub event: Event,
}

/// What a driver can hear. `at` is in the pixels of node rectangles, and `window` is the outer
/// corner of the app's window under the pointer.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Event {
    /// A button went down over one of the app's windows, active or not, or came up after that.
    Button {
        button: Button,
        down: bool,
        at: Point,
        window: Point,
    },
    /// The pointer moved over the app, or anywhere during a drag that began there.
    Move { at: Point, window: Point },
    /// The wheel turned, by 120 for each notch away from the person.
    Wheel {
        delta: i32,
        at: Point,
        window: Point,
    },
    /// A key went down, repeated or came up while the app had the keyboard. `text` is what it
    /// typed, on the way down, and never a control character; finding it out leaves dead keys
    /// alone. Text from no key of the layout, such as an input method's, comes with
    /// [`Key::PACKET`], and a key that an input method took is [`Key::PROCESS`]. `secret` says that
    /// the driver knows it went to a password field.
    Key {
        key: Key,
        scan: u32,
        down: bool,
        text: Option<String>,
        secret: bool,
    },
    /// The keyboard focus moved, to this element if the driver can name it.
    Focus {
        handle: Option<Handle>,
        is_password: bool,
    },
    /// One of the app's windows changed.
    Window {
        change: WindowChange,
        id: WindowId,
        title: String,
        class: String,
        modal: bool,
    },
    /// The person went to a URL by the browser's own controls, not by the page's.
    Navigated(String),
    /// The system stopped reporting this kind of input: `mouse` or `keyboard`.
    HookLost(&'static str),
    /// It is reported again, after a gap this long.
    HookRecovered(&'static str, Duration),
}

/// What happened to a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum WindowChange {
    Activated,
    Deactivated,
    Closed,
}
