//! Waiting on sockets.

use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use wfth_model::Deadline;

/// How often to look at something that announces no change, such as a process's exit.
pub const GLANCE: Duration = Duration::from_millis(20);

/// Waits until one of `sockets` is ready in its way, and says so, or until the deadline or a signal.
pub fn until_ready(sockets: &[(BorrowedFd<'_>, PollFlags)], deadline: Deadline) -> bool {
    let mut sockets: Vec<_> = sockets
        .iter()
        .map(|(socket, flags)| PollFd::from_borrowed_fd(*socket, *flags))
        .collect();
    poll(
        &mut sockets,
        Timespec::try_from(deadline.remaining()).ok().as_ref(),
    )
    .is_ok_and(|ready| ready > 0)
}

/// Lets a moment pass before the next look.
pub fn glance(deadline: Deadline) {
    std::thread::sleep(deadline.remaining().min(GLANCE));
}
