//! A run of actions that means one thing, and what a reader of such runs has to go by.

use std::time::Duration;

use wfth_model::{Chord, Key, Locator, Role, Timestamp};

use super::Item;
use super::timeline::{Sighting, Timeline};
use crate::lines::{Action, ActionKind, Surface, Target};

/// An app has handled an input by the time a reading begins that is this much later.
pub const HANDLED: Duration = Duration::from_millis(30);
/// An app that has not reacted after this long is not going to.
pub const PATIENCE: Duration = Duration::from_millis(600);
pub const FOREVER: Timestamp = Timestamp::from_micros(i64::MAX);

/// What the first `count` of the remaining actions are written as.
pub struct Phrase {
    pub count: usize,
    pub items: Vec<Item>,
}

impl Phrase {
    pub fn new(count: usize, item: impl Into<Item>) -> Self {
        Self {
            count,
            items: vec![item.into()],
        }
    }

    pub fn nothing(count: usize) -> Self {
        Self {
            count,
            items: Vec::new(),
        }
    }

    /// The same, after a comment if there is a doubt.
    pub fn doubted(mut self, doubt: Option<impl std::fmt::Display>) -> Self {
        self.items.splice(..0, doubt.map(Item::doubt));
        self
    }
}

/// The actions that are still to be written.
#[derive(Clone, Copy)]
pub struct Rest<'a> {
    pub actions: &'a [Action],
    pub timeline: &'a Timeline<'a>,
}

/// When a phrase began and ended, and when the next action began.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: Timestamp,
    pub end: Timestamp,
    pub next: Timestamp,
}

impl<'a> Rest<'a> {
    pub fn first(self) -> &'a Action {
        &self.actions[0]
    }

    pub fn skip(self, count: usize) -> Self {
        Self {
            actions: &self.actions[count..],
            ..self
        }
    }

    pub fn span(self, count: usize) -> Span {
        Span {
            start: self.first().ts,
            end: self.actions[count - 1].end(),
            next: self.actions.get(count).map_or(FOREVER, |next| next.ts),
        }
    }
}

impl Span {
    /// The state that the phrase left, if it was seen to change one: the last that was seen before
    /// the next action, or the one after if that may be from before the next action too.
    pub fn outcome<T: Copy>(self, sightings: &[Sighting<T>]) -> Option<Sighting<T>> {
        let since = || {
            sightings
                .iter()
                .filter(|it| it.seen.end > self.start)
                .copied()
        };
        let own = since().take_while(|it| it.seen.end <= self.next).last();
        let late = since().find(|it| it.seen.end > self.next);
        own.filter(|it| it.held >= self.end + HANDLED)
            .or(late.filter(|it| it.seen.since < self.next.max(self.end + PATIENCE)))
            .or(own)
    }
}

impl Action {
    pub(super) fn element(&self) -> Option<u64> {
        self.target.as_ref()?.element
    }

    pub(super) fn role(&self) -> Option<Role> {
        self.target.as_ref()?.control_type
    }

    pub(super) fn surface(&self) -> Option<Surface> {
        self.target.as_ref()?.surface
    }

    pub(super) fn doubt(&self) -> Option<&str> {
        self.target.as_ref()?.doubt.as_deref()
    }

    /// The number of what its target is an item of.
    pub(super) fn owner(&self) -> Option<u64> {
        Some(self.target.as_ref()?.owner.as_ref()?.element)
    }

    /// Whether it is this key, with no modifier.
    pub(super) fn is_key(&self, key: Key) -> bool {
        self.input.chord() == Some(Chord::from(key))
    }

    pub(super) fn is_tab(&self) -> bool {
        self.input
            .chord()
            .is_some_and(|it| it.key == Key::TAB && !it.modifiers.ctrl && !it.modifiers.alt)
    }

    /// A click of the left button, or a press that slid but stayed on its target.
    pub(super) fn is_plain_click(&self) -> bool {
        let stayed = || {
            self.element().is_some()
                && self.drop_target.as_ref().and_then(|it| it.element) == self.element()
        };
        self.input.modifiers.is_empty()
            && self
                .input
                .button
                .is_none_or(|it| it == crate::lines::Button::Left)
            && match self.kind {
                ActionKind::Click => true,
                ActionKind::DragAndDrop => {
                    self.surface().is_none() && self.role() != Some(Role::Slider) && stayed()
                }
                _ => false,
            }
    }
}

impl Target {
    pub(super) fn to_locator(&self) -> Option<Locator> {
        Some(self.locator.as_ref()?.locator())
    }
}
