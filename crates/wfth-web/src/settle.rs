//! Waiting until the pages have handled all input, with what it made them load and render.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use wfth_model::Deadline;
use wfth_model::driver::{Error, Result};

use crate::browser::Browser;
use crate::input::Hands;
use crate::state::Context;

/// A request without an answer gets nine tenths of the caller's time, which leaves some to read the
/// page in. It gets at least this, so that a hurried caller does not end the wait for the next one.
const LEAST_PATIENCE: Duration = Duration::from_secs(8);
/// The body of an answer may be a stream that never ends, and gets a third as long.
const BODY_SHARE: u32 = 3;
/// Lets the page say what it is waiting for before the deadline comes.
const MARGIN: Duration = Duration::from_millis(50);

/// The answer of `settle` in `page/work.js`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Work {
    busy: Option<String>,
    abandoned: Vec<String>,
    mark: Option<u64>,
}

pub fn settle(hands: &mut Hands, deadline: Deadline) -> Result<()> {
    let patience = (deadline.remaining() / 10 * 9).max(LEAST_PATIENCE);
    hands.await_handled(deadline)?;
    let browser = &hands.browser;
    let mut refused = None;
    // A script may start a navigation and a new document may start scripts, so this goes on until
    // the pages' work has ended without the browser starting or ending anything meanwhile.
    loop {
        browser.await_loading(deadline)?;
        let mut state = browser.state();
        if state.dialog.is_some() {
            return Ok(());
        }
        let activity = state.loading.activity;
        let frames = if std::mem::take(&mut state.loading.owes_frames) {
            3
        } else {
            0
        };
        let worlds = state.contexts.iter().filter(|it| !it.is_agent);
        let worlds: Vec<_> = worlds.cloned().collect();
        drop(state);
        let works = match browser.await_work(&worlds, patience, frames, &mut refused, deadline) {
            Err(Error::Stale) if !deadline.has_passed() => continue,
            other => other?,
        };
        let mut state = browser.state();
        if state.dialog.is_some() {
            return Ok(());
        }
        if state.loading.activity == activity {
            state.loading.rest();
            for (
                world,
                Work {
                    mark, abandoned, ..
                },
            ) in works
            {
                abandoned.iter().for_each(|it| state.notes.give_up(it));
                if mark.is_some() || !abandoned.is_empty() {
                    let rest = "(...args) => window[Symbol.for('wfth')].rest(...args)";
                    let args = [mark.into(), abandoned.len().into()];
                    world.run(&browser.connection.link, rest, &args, true);
                }
            }
            return Ok(());
        }
    }
}

impl Browser {
    fn await_loading(&self, deadline: Deadline) -> Result<()> {
        loop {
            let mut state = self.state();
            for url in state.loading.take_overdue() {
                state.notes.give_up(&format!("the loading of {url}"));
            }
            let is_stopped = state.dialog.is_some();
            let Some(pending) = state.loading.next().filter(|_| !is_stopped).cloned() else {
                return Ok(());
            };
            let activity = state.loading.activity;
            drop(state);
            let until = pending.expiry.map_or(deadline, |it| it.min(deadline));
            let what = format!("{} is still loading", pending.url);
            let outcome = self.wait(until, &what, |state| {
                let has_moved =
                    state.loading.activity != activity || state.loading.next().is_none();
                (has_moved || state.dialog.is_some()).then_some(())
            });
            match outcome {
                Err(Error::Unresponsive(_)) if !deadline.has_passed() => {}
                other => other?,
            }
        }
    }

    /// Waits for the timers and requests of each world.
    fn await_work<'a>(
        &self,
        worlds: &'a [Context],
        patience: Duration,
        frames: u32,
        refused: &mut Option<u32>,
        deadline: Deadline,
    ) -> Result<Vec<(&'a Context, Work)>> {
        let options = [json!({
            "patience": patience.as_millis() as u64,
            "bodyPatience": (patience / BODY_SHARE).as_millis() as u64,
            "limit": deadline.remaining().saturating_sub(MARGIN).as_millis() as u64,
            "frames": frames,
        })];
        let function = "(options) => window[Symbol.for('wfth')]?.settle(options)";
        let ask = |world: &Context| world.run(&self.connection.link, function, &options, true);
        let tickets: Vec<_> = worlds.iter().map(ask).collect();
        let mut works = Vec::new();
        for (world, ticket) in worlds.iter().zip(&tickets) {
            let reply = match self.result(world, ticket, deadline) {
                Err(Error::Stale) => {
                    // A world that is refused twice has gone, though the browser has not said so.
                    if refused.replace(world.serial) == Some(world.serial) {
                        self.state().contexts.retain(|it| it.serial != world.serial);
                    }
                    return Err(Error::Stale);
                }
                other => other?.unwrap_or_default(),
            };
            let work = Work::deserialize(&reply["result"]["value"]).unwrap_or_default();
            if let Some(what) = work.busy {
                return Err(Error::Unresponsive(format!(
                    "the page is waiting for {what}"
                )));
            }
            works.push((world, work));
        }
        Ok(works)
    }
}
