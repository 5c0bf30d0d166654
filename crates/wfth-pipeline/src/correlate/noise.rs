//! Actions that are no part of the task.

use std::time::Duration;

use wfth_model::{Point, Timestamp};

use crate::lines::{Action, ActionKind, Noise, Source, Surface};

const SAME_PLACE: f64 = 5.0;
const DUPLICATE: Duration = Duration::from_millis(500);

/// The action before the one that is judged, if it was a click.
#[derive(Clone, Copy)]
pub struct LastClick {
    ts: Timestamp,
    point: Point,
    element: Option<u64>,
}

impl LastClick {
    pub fn of(action: &Action) -> Option<Self> {
        matches!(action.kind, ActionKind::Click | ActionKind::DoubleClick).then_some(())?;
        Some(Self {
            ts: action.ts,
            point: action.input.start()?.0,
            element: action.target.as_ref()?.element,
        })
    }
}

/// What the judge knows besides the action.
pub struct Evidence {
    pub last_click: Option<LastClick>,
    /// Something changed or was logged that did not do so by itself.
    pub had_effect: bool,
    /// The tree was being read, so a change would have been seen.
    pub was_watched: bool,
}

/// The kind of noise that `action` may be, how likely that is, and why.
pub fn judge(action: &Action, evidence: &Evidence) -> Option<(Noise, f64, &'static str)> {
    let target = action.target.as_ref()?;
    let (point, _) = action.input.start()?;
    let unless_effect = |confidence| if evidence.had_effect { 0.4 } else { confidence };
    let is_click = action.kind == ActionKind::Click;
    let is_drag = action.kind == ActionKind::DragAndDrop;

    if is_drag
        && action
            .input
            .end()
            .is_some_and(|(end, _)| end.distance(point) < SAME_PLACE)
    {
        return Some((
            Noise::AccidentalDrag,
            unless_effect(0.8),
            "it ended where it began",
        ));
    }
    if target.surface == Some(Surface::Frame) && (is_click || is_drag) {
        let closed = !action.uia_diff.removed.is_empty();
        let confidence = if closed && is_click { 0.4 } else { 0.95 };
        return Some((
            Noise::WindowMove,
            confidence,
            "it is on a window's title bar or border",
        ));
    }
    if !is_click {
        return None;
    }
    let is_operable = target.control_type.is_some_and(|role| role.is_operable());
    if evidence.last_click.is_some_and(|last| {
        action.ts.since(last.ts) <= DUPLICATE
            && last.point.distance(point) < SAME_PLACE
            && last.element == target.element
    }) {
        return Some((
            Noise::DuplicateClick,
            unless_effect(0.9),
            "it repeats the click just before it",
        ));
    }
    if is_operable || evidence.had_effect {
        return None;
    }
    let is_unseen = target
        .fallback_reason
        .as_ref()
        .is_some_and(|it| it.starts_with("no reading"));
    let confidence = match target.source {
        _ if !evidence.was_watched || is_unseen || target.doubt.is_some() => 0.5,
        _ if target.surface == Some(Surface::Canvas) => 0.6,
        Source::Coordinate => 0.8,
        Source::Tree => 0.9,
    };
    Some((
        Noise::EmptyClick,
        confidence,
        "nothing changed and nothing was logged",
    ))
}
