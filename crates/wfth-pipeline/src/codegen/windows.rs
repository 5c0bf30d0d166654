//! Which window each recorded element was in.

use std::collections::HashMap;

use wfth_model::{Locator, Role};

use super::Session;
use super::timeline::{Timeline, What};
use crate::lines::Place;

/// The windows that opened during a session, and what was seen in them.
#[derive(Debug, Default)]
pub(super) struct Windows {
    /// The window of each locator, unless it was seen in the main window or in several.
    homes: HashMap<String, Option<Locator>>,
}

impl Windows {
    pub fn of(session: &Session) -> Self {
        let timeline = Timeline::new(&session.actions);
        let mut windows = Self::default();
        let mut opened = HashMap::new();
        let mut seen: Vec<(&Place, u64)> = Vec::new();
        for fact in &timeline.facts {
            match fact.what {
                What::Added(it) if it.element == it.window => {
                    let place = it
                        .locator
                        .as_ref()
                        .filter(|_| it.control_type == Role::Window);
                    opened.extend(place.map(|place| (it.window, as_scope(place.locator()))));
                }
                What::Added(it) => seen.extend(it.locator.as_ref().zip(Some(it.window))),
                What::Changed(it) => seen.extend(it.locator.as_ref().zip(Some(it.window))),
                _ => {}
            }
        }
        for target in session
            .actions
            .iter()
            .filter_map(|action| action.target.as_ref())
        {
            seen.extend(target.locator.as_ref().zip(target.window));
        }
        for (place, window) in seen {
            let window = opened.get(&window);
            let home = windows
                .homes
                .entry(key(&place.locator()))
                .or_insert_with(|| window.cloned());
            home.take_if(|home| Some(&*home) != window);
        }
        windows
    }

    pub fn around(&self, locator: &Locator) -> Option<Locator> {
        // `nth` would count differently inside the window.
        self.homes
            .get(&key(locator))
            .filter(|_| locator.nth.is_none())?
            .clone()
    }
}

fn key(locator: &Locator) -> String {
    Locator {
        cell: None,
        ..locator.clone()
    }
    .to_string()
}

/// A scope's name means a container already, so it needs no role.
fn as_scope(window: Locator) -> Locator {
    match window.id.is_some() || window.name.is_some() {
        true => Locator {
            role: None,
            ..window
        },
        false => window,
    }
}
