//! What the hooks have got, on its way to the interpreter.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use wfth_model::Timestamp;
use wfth_model::driver::{Error, Result};
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::sys::hooks::{Device, Hooks, Raw};
use crate::sys::window::Window;

const EVENTS: &[(u32, u32)] = &[
    (EVENT_SYSTEM_FOREGROUND, EVENT_SYSTEM_FOREGROUND),
    (EVENT_OBJECT_DESTROY, EVENT_OBJECT_HIDE),
    (EVENT_OBJECT_FOCUS, EVENT_OBJECT_FOCUS),
];

/// Something that a hook got, and how things stood then.
#[derive(Clone, Copy, Debug)]
pub struct Caught {
    pub at: Timestamp,
    pub raw: Raw,
    /// For a key, the window that had the keyboard.
    pub front: Option<Window>,
}

pub struct Queue {
    pub hooks: Hooks,
    incoming: Receiver<Caught>,
    /// What has been looked ahead to.
    pub backlog: VecDeque<Caught>,
}

/// All that a hook's callback does. Waking the interpreter costs several times as much as the
/// rest, so that is left until the input has gone on its way.
fn callback(sender: Sender<Caught>) -> impl Fn(Raw) + Send {
    let waiting = RefCell::new(Vec::with_capacity(64));
    move |raw| {
        if raw == Raw::Pause {
            for caught in waiting.borrow_mut().drain(..) {
                let _ = sender.send(caught);
            }
            return;
        }
        let is_key = matches!(raw, Raw::Key { .. });
        let caught = Caught {
            at: Timestamp::now(),
            raw,
            front: is_key.then(Window::foreground).flatten(),
        };
        waiting.borrow_mut().push(caught);
    }
}

/// For the benchmark: how long the callback takes for each of `count` keys, as a typist sends them.
#[doc(hidden)]
pub fn time_hook_callback(count: usize) -> Vec<Duration> {
    let (sender, incoming) = mpsc::channel();
    std::thread::spawn(|| incoming.into_iter().count());
    let callback = callback(sender);
    let time = |_| {
        std::thread::sleep(Duration::from_millis(1));
        let started = std::time::Instant::now();
        callback(Raw::Key {
            code: 0x41,
            scan: 0,
            down: true,
        });
        let taken = started.elapsed();
        callback(Raw::Pause);
        taken
    };
    (0..count).map(time).collect()
}

impl Queue {
    pub fn start() -> Result<Self> {
        let (sender, incoming) = mpsc::channel();
        let hooks = Hooks::start(EVENTS, &[Device::Mouse, Device::Keyboard], callback(sender))
            .map_err(|error| {
                Error::Blocked(format!("can't hook the mouse and keyboard: {error}"))
            })?;
        Ok(Self {
            hooks,
            incoming,
            backlog: VecDeque::new(),
        })
    }

    pub fn next(&mut self, timeout: Duration) -> Result<Caught, RecvTimeoutError> {
        self.backlog
            .pop_front()
            .map_or_else(|| self.incoming.recv_timeout(timeout), Ok)
    }

    /// Moves all that has happened so far into the backlog.
    pub fn look_ahead(&mut self) {
        const PATIENCE: Duration = Duration::from_secs(5);
        self.hooks.mark();
        let arrivals = std::iter::from_fn(|| self.incoming.recv_timeout(PATIENCE).ok());
        self.backlog
            .extend(arrivals.take_while(|it| it.raw != Raw::Mark));
    }
}
