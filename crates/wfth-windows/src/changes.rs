//! Waiting for the app to change, by its accessibility events.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use wfth_model::Deadline;
use wfth_model::driver::{Error, Result};
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::app::{App, lock};
use crate::sys::hooks::{Hooks, Raw, WinEvent};

const EVENTS: &[(u32, u32)] = &[
    (EVENT_SYSTEM_ALERT, EVENT_SYSTEM_MINIMIZEEND),
    (EVENT_OBJECT_DESTROY, EVENT_OBJECT_VALUECHANGE),
    // UI Automation's events and property changes, for the toolkits that raise only those.
    (EVENT_UIA_EVENTID_START, EVENT_UIA_EVENTID_END),
    (EVENT_UIA_PROPID_START, EVENT_UIA_PROPID_END),
];

/// How often to look whether the app has exited, which raises no event if it was killed.
const EXIT_CHECK: Duration = Duration::from_millis(50);

/// How many changes there have been.
#[derive(Default)]
pub struct Changes {
    count: Mutex<u64>,
    grown: Condvar,
}

impl Changes {
    pub fn count(&self) -> u64 {
        *lock(&self.count)
    }

    pub fn note(&self) {
        *lock(&self.count) += 1;
        self.grown.notify_all();
    }

    fn await_more_than(&self, seen: u64, timeout: Duration) -> u64 {
        let waited = self
            .grown
            .wait_timeout_while(lock(&self.count), timeout, |it| *it == seen);
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

/// Counts the app's events for as long as it lives.
pub struct Watch {
    _hooks: Hooks,
    seen: u64,
    has_seen_exit: bool,
}

impl Watch {
    pub fn start(app: &Arc<App>) -> Result<Self> {
        let app = Arc::downgrade(app);
        let hooks = Hooks::start(EVENTS, &[], move |raw| {
            if let (Raw::Event(event), Some(app)) = (raw, app.upgrade())
                && concerns(&app, event)
            {
                app.changes.note();
            }
        });
        Ok(Self {
            _hooks: hooks
                .map_err(|error| Error::Failed(format!("can't watch for events: {error}")))?,
            seen: 0,
            has_seen_exit: false,
        })
    }

    pub fn wait(&mut self, app: &App, deadline: Deadline) -> Result<bool> {
        loop {
            if let Err(exited) = app.check_running() {
                let is_news = !std::mem::replace(&mut self.has_seen_exit, true);
                return if is_news { Ok(true) } else { Err(exited) };
            }
            let count = app
                .changes
                .await_more_than(self.seen, deadline.remaining().min(EXIT_CHECK));
            if std::mem::replace(&mut self.seen, count) != count {
                return Ok(true);
            }
            if deadline.has_passed() {
                return Ok(false);
            }
        }
    }
}

fn concerns(app: &App, event: WinEvent) -> bool {
    let is_caret_or_pointer = [OBJID_CARET.0, OBJID_CURSOR.0].contains(&event.object);
    // Nobody can tell any more whose a destroyed window was.
    !is_caret_or_pointer && (app.owns(event.window) || !event.window.exists())
}
