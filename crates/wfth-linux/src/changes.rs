//! Waiting until the app may have changed.

use std::time::Duration;

use rustix::event::PollFlags;
use wfth_model::Deadline;
use wfth_model::driver::Result;

use crate::app::App;
use crate::wait;

/// How soon the exit of an app without a window is noticed. With one, the window's end tells.
const EXIT_CHECK: Duration = Duration::from_millis(100);
/// The bus itself is asked who sent an event, and it answers even when the app hangs.
const BUS_PATIENCE: Duration = Duration::from_secs(5);

impl App {
    pub fn wait_for_change(&mut self, deadline: Deadline) -> Result<bool> {
        loop {
            self.mirror
                .collect_events(deadline.at_least(BUS_PATIENCE))?;
            self.x11.drain()?;
            let has_windows_changed = self.reported_upheavals != self.x11.upheavals;
            self.reported_upheavals = self.x11.upheavals;
            if std::mem::take(&mut self.mirror.has_changed)
                || has_windows_changed
                || self.check_alive().is_err()
            {
                return Ok(true);
            }
            if deadline.has_passed() {
                return Ok(false);
            }
            let bus = &self.mirror.apps.bus;
            if !bus.has_signals() {
                let sockets = [
                    (bus.socket(), PollFlags::IN),
                    (self.x11.socket(), PollFlags::IN),
                ];
                wait::until_ready(&sockets, deadline.at_most(EXIT_CHECK));
            }
        }
    }
}
