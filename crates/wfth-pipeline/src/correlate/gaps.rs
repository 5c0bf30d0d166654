//! The stretches in which the recording may be missing something.

use std::time::Duration;

use wfth_model::Timestamp;

use crate::lines::{Action, ActionKind, Input, System};

/// A gap, which may not have ended yet.
pub struct Gap {
    pub action: Action,
    /// The `action` of the line that ends it, and the hook that it is about.
    awaits: Option<(&'static str, Option<String>)>,
}

impl Gap {
    /// The gap that `line` begins or reports.
    pub fn from_line(ts: Timestamp, line: &System) -> Option<Self> {
        const UNHEARD: &str = "input in this period may be missing from the recording";
        let (reason, awaited, note) = match &*line.action {
            "hook_lost" => ("hook_lost", Some("hook_recovered"), UNHEARD),
            "hook_recovered" => ("hook_lost", None, UNHEARD),
            "queue_overflow" if line.lost == Some(0) => return None,
            "queue_overflow" => ("queue_overflow", None, UNHEARD),
            "app_hung" => (
                "app_hung",
                Some("app_responsive"),
                "the app did not respond, so targets and changes in this period may be wrong",
            ),
            "ipc_disconnected" => (
                "ipc_disconnected",
                None,
                "the app's own log may be missing from here on",
            ),
            _ => return None,
        };
        let duration = line.gap.unwrap_or_default();
        let input = Input {
            reason: Some(reason.into()),
            duration: Some(duration),
            dropped: line.dropped,
            ..Input::default()
        };
        let began = ts - Duration::try_from_secs_f64(duration).unwrap_or_default();
        let mut action = Action::new(began, ActionKind::SystemGap, input);
        action.note = Some(note.into());
        Some(Self {
            action,
            awaits: awaited.map(|awaited| (awaited, line.hook_type.clone())),
        })
    }

    pub fn is_open(&self) -> bool {
        self.awaits.is_some()
    }

    pub fn is_ended_by(&self, line: &System) -> bool {
        let awaits = self.awaits.as_ref();
        awaits.is_some_and(|(action, hook)| {
            line.action == *action && (hook.is_none() || *hook == line.hook_type)
        })
    }

    /// Ends it at `ts`, unless its length is stated.
    pub fn end(&mut self, ts: Timestamp, stated: Option<f64>) {
        if self.awaits.take().is_some() {
            self.action.input.duration = stated.or(Some(ts.since(self.action.ts).as_secs_f64()));
        }
    }
}
