//! Noticing that Windows has removed a hook, which it does silently when one is slow.

use std::time::{Duration, Instant};

use wfth_model::driver::Event;

use super::queue::Queue;
use crate::sys::hooks::Device;
use crate::sys::keyboard;
use crate::sys::send_input::{self, Stroke};

const INTERVAL: Duration = Duration::from_secs(3);
/// How long a hook may be silent while there is input before it is tested.
const SILENCE: Duration = Duration::from_secs(2);
/// How long a test may take to come back.
const ECHO: Duration = Duration::from_millis(150);
const REINSTALLS: u32 = 3;

/// The health of one hook.
pub struct Health {
    device: Device,
    last_heard: Instant,
    next_check: Instant,
    last_input: u32,
    is_being_tested: bool,
    /// How often it has been reinstalled since it was lost.
    attempts: Option<u32>,
}

impl Health {
    pub fn new(device: Device) -> Self {
        Self {
            device,
            last_heard: Instant::now(),
            next_check: Instant::now() + INTERVAL,
            last_input: keyboard::last_input_tick(),
            is_being_tested: false,
            attempts: None,
        }
    }

    fn name(&self) -> &'static str {
        match self.device {
            Device::Mouse => "mouse",
            Device::Keyboard => "keyboard",
        }
    }

    pub fn is_due(&self) -> bool {
        self.next_check <= Instant::now()
    }

    /// A test is input too, and must not lead to the next.
    pub fn discount_input(&mut self) {
        self.last_input = keyboard::last_input_tick();
    }

    /// The hook has got something.
    pub fn heard(&mut self) -> Option<Event> {
        let gap = std::mem::replace(&mut self.last_heard, Instant::now()).elapsed();
        if std::mem::take(&mut self.is_being_tested) {
            self.next_check = Instant::now() + INTERVAL;
        }
        self.attempts
            .take()
            .map(|_| Event::HookRecovered(self.name(), gap))
    }

    /// Tests the hook if it is due. A test that a dead hook lets through goes to the foreground
    /// window, so it is only made while `is_in_front` says that this is the app's.
    pub fn check(&mut self, queue: &mut Queue, is_in_front: bool) -> Option<Event> {
        self.next_check = Instant::now() + INTERVAL;
        let has_failed = std::mem::take(&mut self.is_being_tested);
        let is_suspect =
            keyboard::last_input_tick() != self.last_input && self.last_heard.elapsed() >= SILENCE;
        let is_news = has_failed && self.attempts.is_none();
        if is_news {
            self.attempts = Some(0);
        }
        let may_retry = self.attempts.is_some_and(|it| it < REINSTALLS);
        if is_in_front && (may_retry || (is_suspect && self.attempts.is_none())) {
            if let Some(attempts) = &mut self.attempts {
                *attempts += 1;
                queue.hooks.reinstall(self.device);
                queue.look_ahead();
            }
            self.is_being_tested = send_input::send(&[match self.device {
                Device::Mouse => Stroke::mouse_self_test(),
                Device::Keyboard => Stroke::keyboard_self_test(),
            }]);
            self.next_check = Instant::now() + if self.is_being_tested { ECHO } else { INTERVAL };
        }
        is_news.then(|| Event::HookLost(self.name()))
    }

    pub fn is_being_tested(&self) -> bool {
        self.is_being_tested
    }
}
