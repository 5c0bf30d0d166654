//! Waiting until the app has handled its input.
//!
//! A thread is given sent messages first, then posted ones, then input, and a paint message only
//! when none of those is left. So a sent or posted message overtakes a click, but once a spot that
//! was marked for painting has been painted, all earlier input has been taken. A sent message
//! after that is answered when the thread next looks at its queue, which it does when the last
//! handler has returned or has opened a dialog or a menu.
//!
//! A .NET thread also paints and answers while a handler waits for a lock, a task or the end of the
//! process. It takes no posted message then, so a WinForms app is given one of those to answer.

use std::sync::atomic::Ordering;
use std::time::Duration;

use wfth_model::driver::{Error, Result};
use wfth_model::{Key, Point};
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::app::{Call, lock};
use crate::native;
use crate::sys::window::{self, Window};
use crate::sys::{keyboard, screen};

/// How often a thread that may have reason not to paint must answer to count as idle.
const ANSWERS_WITHOUT_PAINT: u32 = 25;
/// How long an app without windows gets to exit or to show another.
const LAST_BREATH: Duration = Duration::from_secs(10);

pub fn settle(call: Call) -> Result<()> {
    if lock(&call.app.sent).unsettled > 0 || call.app.is_heard.load(Ordering::Relaxed) {
        return drain(call);
    }
    for group in one_for_each_thread(&windows_or_exit(call)?) {
        match call.to(group[0]).ping() {
            Err(Error::Stale) => return drain(call),
            answer => answer?,
        }
    }
    Ok(())
}

/// A process loses its windows some time before the system tells that it has ended, and how.
fn windows_or_exit(call: Call) -> Result<Vec<Window>> {
    let mut windows = Vec::new();
    // The rest of the time is for the caller.
    let patience = LAST_BREATH.min(call.deadline.remaining() / 2);
    call.within(patience).poll(|| {
        windows = call.app.windows();
        Ok(!windows.is_empty() || call.app.check_running().map(|()| false)?)
    })?;
    Ok(windows)
}

/// Returns once each of the app's threads has emptied its queue.
pub fn drain(call: Call) -> Result<()> {
    let events = lock(&call.app.sent).unsettled;
    // A handler that repaints its own window gives a false sign, with more input still queued.
    // Each round sees at least one event through, so the rounds go on while the app keeps changing.
    let mut earlier = None;
    for round in 0.. {
        let groups = one_for_each_thread(&windows_or_exit(call)?);
        if groups.is_empty() {
            break;
        }
        let signs = || {
            let states = groups.iter().map(|it| window::input_state(it[0].thread()));
            (call.app.changes.count(), states.collect::<Vec<_>>())
        };
        let probes: Result<Vec<_>> = groups.iter().map(|it| await_paint(call, it)).collect();
        let before_answer = signs();
        let answered =
            probes.and_then(|it| it.into_iter().try_for_each(|it| await_answer(call, it)));
        let is_sure = answered.is_ok();
        unless_gone(answered)?;
        call.app.check_running()?;
        if is_sure && (round >= events || earlier == Some(signs())) {
            break;
        }
        earlier = Some(before_answer);
        call.check_time("waiting for it to handle input")?;
    }
    let mut sent = lock(&call.app.sent);
    sent.unsettled = sent.unsettled.saturating_sub(events);
    Ok(())
}

fn unless_gone(result: Result<()>) -> Result<()> {
    result.or_else(|error| {
        if error == Error::Stale {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn one_for_each_thread(windows: &[Window]) -> Vec<Vec<Window>> {
    let mut threads: Vec<_> = windows.iter().map(|it| (it.thread(), *it)).collect();
    threads.sort_by_key(|it| it.0);
    let groups = threads.chunk_by(|a, b| a.0 == b.0);
    groups
        .map(|group| group.iter().map(|it| it.1).collect())
        .collect()
}

/// Gives the window that was painted. `Stale` if that went away, which tells nothing.
fn await_paint(call: Call, windows: &[Window]) -> Result<Window> {
    let Some((probe, spot)) = windows.iter().find_map(|it| spot_in(*it)) else {
        // Nothing of this thread is on the screen to be painted, or to be clicked.
        return call.to(windows[0]).ping().map(|()| windows[0]);
    };
    probe.invalidate(spot);
    let mut answers = 0;
    let is_painted = call.poll(|| {
        call.to(probe).ping()?;
        answers += 1;
        if !probe.awaits_painting() {
            return Ok(true);
        }
        if !probe.is_visible() {
            return Err(Error::Stale);
        }
        Ok(answers >= ANSWERS_WITHOUT_PAINT && may_never_paint(probe))
    })?;
    if !is_painted {
        let title = probe.root().title();
        return Err(Error::Unresponsive(format!(
            "its window {title:?} is still busy"
        )));
    }
    Ok(probe)
}

fn await_answer(call: Call, probe: Window) -> Result<()> {
    // A loop that follows the mouse while a button is down may leave posted messages alone too.
    let is_button_down = [Key(1), Key(2)].into_iter().any(keyboard::is_down);
    if is_button_down || !native::echo(call, probe)? {
        call.to(probe).ping()?;
    }
    probe.is_visible().then_some(()).ok_or(Error::Stale)
}

/// A loop that tracks a drag may take only input, and a layered window may draw without being told.
fn may_never_paint(probe: Window) -> bool {
    let is_dragging = window::input_state(probe.thread()).capture.is_some();
    is_dragging || probe.root().extended_style().contains(WS_EX_LAYERED)
}

/// A window in `top` and a point of its client area that is on the screen and under no child.
fn spot_in(top: Window) -> Option<(Window, Point)> {
    if top.style().contains(WS_MINIMIZE) {
        return None;
    }
    let (mut probe, mut area) = (top, screen::bounds());
    loop {
        let client = probe.client_rect()?;
        area = client.intersect(area)?;
        // A corner is where a form is least likely to have a control, or anything to draw.
        let corner = Point::new(
            area.x - client.x,
            (area.bottom() - 2).max(area.y) - client.y,
        );
        match probe.child_at(corner) {
            Some(child) => probe = child,
            None => return Some((probe, corner)),
        }
    }
}
