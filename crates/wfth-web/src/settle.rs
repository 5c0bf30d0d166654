//! Waiting until the pages have handled all input, with what it made them load and render.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use wfth_model::Deadline;
use wfth_model::driver::{Error, Result};

use crate::browser::Browser;
use crate::input::Hands;
use crate::state::Context;

/// A request that the page's loading started and that takes longer is one that is held open.
const LOAD_PATIENCE: Duration = Duration::from_secs(3);
/// A request that input started gets half of the caller's time, up to this.
const MOST_PATIENCE: Duration = Duration::from_secs(30);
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
    let patience = (deadline.remaining() / 2).clamp(LOAD_PATIENCE, MOST_PATIENCE);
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
        let marks = match browser.await_work(&worlds, patience, frames, &mut refused, deadline) {
            Err(Error::Stale) if !deadline.has_passed() => continue,
            other => other?,
        };
        let mut state = browser.state();
        if state.dialog.is_some() {
            return Ok(());
        }
        if state.loading.activity == activity {
            state.loading.rest();
            for (world, mark) in marks {
                let rest = "(mark) => window[Symbol.for('wfth')].rest(mark)";
                world.run(&browser.connection.link, rest, &[mark.into()], true);
            }
            return Ok(());
        }
    }
}

impl Browser {
    fn await_loading(&self, deadline: Deadline) -> Result<()> {
        loop {
            let mut state = self.state();
            let is_stopped = state.dialog.is_some();
            let Some(pending) = state.loading.next().filter(|_| !is_stopped).cloned() else {
                return Ok(());
            };
            let activity = state.loading.activity;
            drop(state);
            let until = pending.expiry.map_or(deadline, |it| it.min(deadline));
            let outcome = self.wait(until, &pending.what, |state| {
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

    /// Waits for the timers and requests of each world, and gives the marks to put them to rest with.
    fn await_work<'a>(
        &self,
        worlds: &'a [Context],
        patience: Duration,
        frames: u32,
        refused: &mut Option<u32>,
        deadline: Deadline,
    ) -> Result<Vec<(&'a Context, u64)>> {
        let options = [json!({
            "patience": patience.as_millis() as u64,
            "loadPatience": LOAD_PATIENCE.as_millis() as u64,
            "limit": deadline.remaining().saturating_sub(MARGIN).as_millis() as u64,
            "frames": frames,
        })];
        let function = "(options) => window[Symbol.for('wfth')]?.settle(options)";
        let ask = |world: &Context| world.run(&self.connection.link, function, &options, true);
        let tickets: Vec<_> = worlds.iter().map(ask).collect();
        let mut marks = Vec::new();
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
            for what in work.abandoned {
                let text = format!("wfth no longer waits for {what}, which seems to be held open");
                self.state().notes.add("network", &text, false);
            }
            if let Some(what) = work.busy {
                return Err(Error::Unresponsive(format!(
                    "the page is waiting for {what}"
                )));
            }
            marks.extend(work.mark.map(|mark| (world, mark)));
        }
        Ok(marks)
    }
}
