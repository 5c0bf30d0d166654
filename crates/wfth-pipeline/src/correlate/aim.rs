//! Finds the target of each action in turn.

use std::collections::VecDeque;

use wfth_model::{Role, Timestamp};

use super::focus::{self, Typing};
use super::history::History;
use super::pointer::{self, Found, Press};
use super::reading::FOREVER;
use crate::lines::{Action, ActionKind, Focus, MASK, Surface, Target};

const MOST_MOVES: usize = 256;

#[derive(Default)]
pub struct Aim {
    /// Whether `rx` and `ry` are measured from the very window that took a click.
    pub corners_are_exact: bool,
    moves: Vec<(Timestamp, Focus)>,
    previous_end: Option<Timestamp>,
    /// When the last action that may move the focus began and ended, and the field that it clicked.
    mover: Option<(Timestamp, Timestamp)>,
    clicked: Option<Target>,
}

impl Aim {
    pub fn focus_moved(&mut self, ts: Timestamp, focus: Focus) {
        if self.moves.len() == MOST_MOVES {
            self.moves.remove(0);
        }
        self.moves.push((ts, focus));
    }

    /// Sets the targets of `action`, and says how they were chosen.
    pub fn resolve(
        &mut self,
        action: &mut Action,
        following: &VecDeque<Box<Action>>,
        history: &History,
    ) -> &'static str {
        let found = match action.kind {
            ActionKind::Navigate | ActionKind::SystemGap => None,
            ActionKind::TextInput | ActionKind::SpecialKey => {
                Some(self.keys(action, following, history))
            }
            _ => self.pointer(action, history),
        };
        let how = found.as_ref().map_or("it has none", |found| found.how);
        action.target = found.map(|found| with_state(found.target, action.ts, history));

        // Other recorders leave passwords as they were typed.
        if action.input.text.is_some() && action.target.as_ref().is_some_and(|it| it.is_password) {
            (action.input.text, action.input.masked) = (Some(MASK.into()), true);
        }

        self.previous_end = Some(action.end());
        if !action.input.edits() && action.kind != ActionKind::WheelScroll {
            self.mover = Some((action.ts, action.end()));
            self.moves.retain(|(ts, _)| *ts >= action.ts);
            let is_field = |target: &&Target| {
                target.doubt.is_none()
                    && target.surface != Some(Surface::Popup)
                    && target
                        .control_type
                        .is_some_and(|role| role.holds_value() && role != Role::ComboBox)
            };
            let target = action
                .target
                .as_ref()
                .filter(|_| !action.kind.is_keyboard());
            self.clicked = target.filter(is_field).cloned();
        }
        how
    }

    fn pointer(&self, action: &mut Action, history: &History) -> Option<Found> {
        let (point, corner) = action.input.start()?;
        let mut press = Press {
            point,
            corner: corner.filter(|_| self.corners_are_exact),
            start: action.ts,
            end: action.end(),
            previous: self.previous_end,
        };
        let found = pointer::resolve(history, &press);
        if let Some((point, _)) = action.input.end() {
            (press.point, press.corner) = (point, None);
            press.end = press.start;
            action.drop_target = Some(Box::new(pointer::resolve(history, &press).target));
        }
        Some(found)
    }

    fn keys(&self, action: &Action, following: &VecDeque<Box<Action>>, history: &History) -> Found {
        const FURTHEST: usize = 32;
        let all = || {
            std::iter::once(action)
                .chain(following.iter().map(|it| &**it))
                .take(FURTHEST)
        };
        let text = all()
            .take_while(|it| it.input.edits())
            .find(|it| {
                it.input
                    .text
                    .as_ref()
                    .is_some_and(|text| !text.trim().is_empty())
            })
            .map(|it| &it.input);
        let typing = Typing {
            start: action.ts,
            after: self.mover,
            until: all()
                .find(|it| !it.input.edits())
                .map_or(FOREVER, |it| it.ts),
            clicked: self.clicked.as_ref(),
            text: text
                .filter(|it| !it.masked)
                .and_then(|it| it.text.as_deref()),
            masked: text.is_some_and(|it| it.masked),
            moves: &self.moves,
        };
        focus::resolve(history, &typing)
    }
}

/// `target` with what it held just before `ts`. The reading that names it may be a later one.
fn with_state(mut target: Target, ts: Timestamp, history: &History) -> Target {
    let has_state = target.control_type.is_some_and(|role| {
        role.holds_value() || matches!(role, Role::CheckBox | Role::RadioButton | Role::Document)
    });
    if let Some(reading) = history.before(ts).filter(|_| has_state)
        && let Some(id) = target.element.and_then(|number| reading.numbered(number))
    {
        target.value = reading.node(id).value.clone();
        target.checked = reading.node(id).checked;
    }
    target
}
