//! Everything that changed in a session, in the order in which it was seen.
//!
//! Steps are placed by these times rather than by the action that a change was credited to, since a
//! reading may end after the next action has begun.

use std::collections::HashMap;

use wfth_model::{Role, Timestamp};

use crate::lines::{Action, Change, Element, Property, Seen};

#[derive(Clone, Copy)]
pub enum What<'a> {
    Added(&'a Element),
    Removed(&'a Element),
    Changed(&'a Change),
}

pub struct Fact<'a> {
    pub what: What<'a>,
    pub seen: Seen,
    pub element: u64,
    pub window: u64,
    /// The next fact that makes this one untrue.
    pub overturned_by: Option<usize>,
}

pub struct Timeline<'a> {
    pub facts: Vec<Fact<'a>>,
    by_element: HashMap<u64, Vec<usize>>,
    /// For each window that opened, whether it holds nothing but a message and buttons.
    message_boxes: HashMap<u64, bool>,
}

/// A state of an element that a reading showed.
#[derive(Clone, Copy)]
pub struct Sighting<T> {
    pub value: T,
    pub seen: Seen,
    /// When the last reading began that still showed it.
    pub held: Timestamp,
}

const FOREVER: Timestamp = Timestamp::from_micros(i64::MAX);

impl<'a> Timeline<'a> {
    pub fn new(actions: &'a [Action]) -> Self {
        let mut facts: Vec<_> = actions.iter().flat_map(facts_of).collect();
        facts.sort_by_key(|fact| fact.seen.end);
        let mut by_element = HashMap::<u64, Vec<usize>>::new();
        let mut message_boxes = HashMap::new();
        let mut closed = HashMap::new();
        for index in 0..facts.len() {
            let (what, seen) = (facts[index].what, facts[index].seen);
            let own = by_element.entry(facts[index].element).or_default();
            for earlier in own.iter().rev().take(64) {
                let earlier = &mut facts[*earlier];
                if earlier.overturned_by.is_none()
                    && earlier.seen.end < seen.end
                    && overturns(what, earlier.what)
                {
                    earlier.overturned_by = Some(index);
                }
            }
            own.push(index);
            match what {
                What::Removed(it) if it.element == it.window => _ = closed.insert(&it.path, index),
                What::Added(it) if it.element == it.window => {
                    message_boxes.insert(it.window, it.control_type == Role::Window);
                    if let Some(closing) = closed.remove(&it.path) {
                        facts[closing].overturned_by = Some(index);
                    }
                }
                What::Added(it)
                    if it.control_type.is_operable()
                        && !matches!(it.control_type, Role::Button | Role::MenuItem) =>
                {
                    message_boxes.insert(it.window, false);
                }
                _ => {}
            }
        }
        Self {
            facts,
            by_element,
            message_boxes,
        }
    }

    pub fn is_message_box(&self, window: u64) -> bool {
        self.message_boxes.get(&window) == Some(&true)
    }

    /// The facts about `element`, with their places.
    pub fn about(&self, element: u64) -> impl Iterator<Item = (usize, &Fact<'a>)> {
        let places = self.by_element.get(&element).into_iter().flatten();
        places.map(|index| (*index, &self.facts[*index]))
    }

    /// When `element` was last seen to be there, if it went.
    pub fn last_seen(&self, element: u64) -> Option<Timestamp> {
        let mut facts = self.about(element).map(|(_, fact)| fact);
        facts
            .find(|fact| matches!(fact.what, What::Removed(_)))
            .map(|fact| fact.seen.since)
    }

    /// The values that `element` was seen to take.
    pub fn values(&self, element: u64) -> Vec<Sighting<&'a str>> {
        self.sightings(element, |what| match what {
            What::Added(it) => it.value.as_deref(),
            What::Changed(it) if it.property == Property::Value => it.to.as_str(),
            _ => None,
        })
    }

    /// The states that a flag of `element` was seen to take.
    pub fn flags(&self, element: u64, property: Property) -> Vec<Sighting<bool>> {
        self.sightings(element, |what| match what {
            What::Added(it) if property == Property::Checked => it.checked,
            What::Changed(it) if it.property == property => it.to.as_bool(),
            _ => None,
        })
    }

    fn sightings<T>(
        &self,
        element: u64,
        state: impl Fn(What<'a>) -> Option<T>,
    ) -> Vec<Sighting<T>> {
        let sighting = |(_, fact): (usize, &Fact<'a>)| {
            Some(Sighting {
                value: state(fact.what)?,
                seen: fact.seen,
                held: fact
                    .overturned_by
                    .map_or(FOREVER, |it| self.facts[it].seen.since),
            })
        };
        self.about(element).filter_map(sighting).collect()
    }
}

fn facts_of(action: &Action) -> impl Iterator<Item = Fact<'_>> {
    let diff = &action.uia_diff;
    let removed = diff
        .removed
        .iter()
        .map(|it| (What::Removed(it), it.seen, it.element, it.window));
    let added = diff
        .added
        .iter()
        .map(|it| (What::Added(it), it.seen, it.element, it.window));
    let changed = diff
        .changed
        .iter()
        .map(|it| (What::Changed(it), it.seen, it.element, it.window));
    (removed.chain(added).chain(changed)).filter_map(|(what, seen, element, window)| {
        Some(Fact {
            what,
            seen: seen?,
            element,
            window,
            overturned_by: None,
        })
    })
}

fn overturns(later: What, earlier: What) -> bool {
    match (later, earlier) {
        (What::Removed(_), _) => true,
        (What::Changed(later), What::Added(it)) => match later.property {
            Property::Name => it.control_type == Role::Text,
            property => matches!(property, Property::Value | Property::Checked),
        },
        (What::Changed(later), What::Changed(earlier)) => {
            (later.property, later.row) == (earlier.property, earlier.row)
                || (later.property, earlier.property) == (Property::RowCount, Property::Row)
        }
        _ => false,
    }
}
