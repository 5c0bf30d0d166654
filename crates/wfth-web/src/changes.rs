//! What agents say unasked, and waiting for a change.

use std::sync::Arc;

use serde::Deserialize;
use wfth_model::Deadline;
use wfth_model::driver::Result;

use crate::browser::Browser;
use crate::cdp::{Event, parse};
use crate::events::text;
use crate::grid::GridReading;
use crate::listen::Report;
use crate::state::{State, View};
use crate::tree::Entry;

/// A document as it was when a message box stopped it. It can't change until that is answered.
#[derive(Deserialize)]
pub struct Frozen {
    pub entries: Vec<Entry>,
    pub grids: Vec<(u32, GridReading)>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Message {
    Changed,
    View(View),
    Frozen(Frozen),
    Heard(Report),
}

impl State {
    pub fn told(&mut self, event: &Event) {
        let id = event.params["executionContextId"].as_i64();
        let mut contexts = self.contexts.iter_mut();
        let sender = contexts.find(|it| it.session == event.session && Some(it.id) == id);
        let (Some(sender), Ok(message)) = (sender, parse(text(&event.params["payload"]))) else {
            return;
        };
        match message {
            Message::Changed => {
                sender.frozen = None;
                self.changed = true;
            }
            Message::Frozen(frozen) => sender.frozen = Some(Arc::new(frozen)),
            Message::View(view) => {
                let page = sender.page.clone();
                if let Some(page) = self.page_mut(&page) {
                    page.view = view;
                }
                self.changed = true;
            }
            Message::Heard(report) => {
                let sender = sender.clone();
                self.hear(&sender, report);
            }
        }
    }
}

impl Browser {
    pub fn wait_for_change(&self, deadline: Deadline) -> Result<bool> {
        self.check()?;
        let changed = self.connection.wait(deadline, |state| {
            (std::mem::take(&mut state.changed) || state.ended.is_some()).then_some(())
        });
        Ok(changed.is_some())
    }
}
