//! The mouse and the keyboard together, with the other lines kept in time order between them.

use std::io::{self, Write};
use std::time::Duration;

use wfth_model::Timestamp;
use wfth_model::ndjson::Writer;

use super::Timeouts;
use super::event::{Body, Event, Meaning};
use super::keys::Keys;
use super::mouse::Mouse;
use super::outbox::{Outbox, Start, Turn};
use crate::lines::MouseAction;

/// An unfinished action may hold back this many lines.
const MOST_HELD: usize = 8192;
/// Going from one of the app's windows to another is quicker than this.
const AWAY: Duration = Duration::from_millis(200);

pub struct Machine {
    limits: Timeouts,
    mouse: Mouse,
    keys: Keys,
    outbox: Outbox,
    now: Timestamp,
    count: u64,
    deactivated: Option<Timestamp>,
}

impl Machine {
    pub fn new(limits: Timeouts) -> Self {
        Self {
            limits,
            mouse: Mouse::default(),
            keys: Keys::default(),
            outbox: Outbox::default(),
            now: Timestamp::default(),
            count: 0,
            deactivated: None,
        }
    }

    pub fn push(&mut self, event: Event) {
        let ts = event.ts.unwrap_or(self.now);
        if !matches!(event.body, Body::Other(..)) && self.now.since(ts) > Duration::from_secs(60) {
            // The clock was set back, or another recording follows.
            self.finish();
            self.now = ts;
        }
        self.now = self.now.max(ts);
        self.count += 1;
        self.expire(ts);
        let start = Start {
            turn: Turn {
                ts,
                number: self.count,
            },
            modifiers: self.keys.modifiers(),
            hung: event.hung,
        };
        match event.body {
            Body::Mouse(mouse) => {
                use MouseAction::*;
                if !matches!(mouse.action, Move | LeftUp | RightUp | MiddleUp) {
                    self.keys.finish(&mut self.outbox);
                }
                self.mouse
                    .push(start, &mouse, &self.limits, &mut self.outbox);
            }
            Body::Key(key) => {
                if self.keys.push(start, key, &mut self.outbox) {
                    self.mouse.interrupt(&self.limits, &mut self.outbox);
                }
            }
            Body::Other(json, meaning) => {
                self.note(ts, meaning);
                self.outbox.pass(start.turn, json);
            }
        }
        if self.outbox.len() > MOST_HELD {
            self.finish();
        }
    }

    /// Lets `silence` pass since the last line.
    pub fn wait(&mut self, silence: Duration) {
        self.expire(self.now + silence);
    }

    pub fn finish(&mut self) {
        self.mouse.finish(&self.limits, &mut self.outbox);
        self.keys.finish(&mut self.outbox);
    }

    /// Writes the lines that nothing can come before any more.
    pub fn write(&mut self, out: &mut Writer<impl Write>) -> io::Result<()> {
        if self.outbox.len() == 0 {
            return Ok(());
        }
        let open = self.mouse.open().into_iter().chain(self.keys.open()).min();
        self.outbox.write(open, out)
    }

    fn expire(&mut self, now: Timestamp) {
        self.mouse.expire(now, &self.limits, &mut self.outbox);
        self.keys.expire(now, &self.limits, &mut self.outbox);
    }

    /// After Alt+Tab, the release of Alt goes to another app and is never recorded.
    fn note(&mut self, ts: Timestamp, meaning: Meaning) {
        match meaning {
            Meaning::Deactivated => self.deactivated = Some(ts),
            Meaning::Activated => {
                if self
                    .deactivated
                    .take()
                    .is_some_and(|left| ts.since(left) > AWAY)
                {
                    self.keys.release_all();
                }
            }
            Meaning::Gap => self.keys.release_all(),
            Meaning::Nothing => {}
        }
    }
}
