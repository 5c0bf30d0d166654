//! Keeping the mirror honest: what each of the app's events casts doubt on.

use std::collections::HashSet;

use wfth_model::driver::Result;
use wfth_model::{Deadline, Handle, Role};

use super::apps::Toolkit;
use super::bus::Batch;
use super::calls::{LABEL_FOR, Object};
use super::mirror::Mirror;
use super::roles;

/// How far above a new element a known one is looked for.
const MOST_LEVELS: usize = 64;

/// An element that has appeared, on the way up to one that is known.
struct Arrival {
    handle: Handle,
    role: u32,
    above: Object,
}

impl Mirror {
    /// Takes in the events that have come, without calling the app.
    pub fn collect_events(&mut self, deadline: Deadline) -> Result<()> {
        for signal in self.apps.signals(deadline)? {
            self.has_changed = true;
            match (signal.kind.as_str(), signal.detail.as_str()) {
                ("StateChanged", "focused") if signal.on => self.focus = Some(signal.source),
                ("PropertyChange", "accessible-value") if !self.moved.contains(&signal.source) => {
                    self.moved.push(signal.source);
                }
                ("StateChanged", "showing" | "visible")
                | ("PropertyChange", "accessible-name" | "accessible-parent" | "accessible-role")
                | ("ChildrenChanged", _) => self.pending.push(signal),
                _ => {}
            }
        }
        Ok(())
    }

    /// If this fails, the events stay pending.
    pub(super) fn apply_events(&mut self, deadline: Deadline) -> Result<()> {
        self.collect_events(deadline)?;
        let (mut appeared, mut renamed) = (HashSet::new(), HashSet::new());
        let mut doubted = Vec::new();
        for signal in &self.pending {
            // Only Qt is ever read from the mirror.
            if self.apps.toolkit_of(&signal.source) != Toolkit::Qt {
                continue;
            }
            let handle = self.handle(&signal.source);
            doubted.push(handle);
            match signal.detail.as_str() {
                "showing" | "visible" if !signal.on => {
                    appeared.remove(&signal.source);
                    self.popups.retain(|popup| *popup != handle);
                }
                "showing" | "visible" | "accessible-parent" => {
                    _ = appeared.insert(signal.source.clone())
                }
                "accessible-name" => _ = renamed.insert(signal.source.clone()),
                _ => {}
            }
        }
        doubted.extend(self.named_after(&renamed, deadline)?);
        for handle in doubted {
            self.doubt(handle);
        }
        self.place(appeared, deadline)?;
        self.pending.clear();
        Ok(())
    }

    /// The fields that have their names from these labels.
    fn named_after(
        &mut self,
        renamed: &HashSet<Object>,
        deadline: Deadline,
    ) -> Result<Vec<Handle>> {
        let is_label = |it: &Handle| {
            self.get(*it)
                .is_some_and(|it| it.node.control_type == Role::Text)
        };
        let labels: Vec<_> = renamed
            .iter()
            .map(|it| self.handle(it))
            .filter(is_label)
            .collect();
        if labels.is_empty() {
            return Ok(Vec::new());
        }
        let calls: Vec<_> = labels
            .iter()
            .filter_map(|it| Some(self.get(*it)?.object.relations()))
            .collect();
        let relations = self
            .apps
            .bus
            .ask_all(calls, deadline)?
            .into_iter()
            .flatten()
            .flatten();
        let tied = relations
            .filter(|it| it.0 == LABEL_FOR)
            .map(|it| self.handle(&it.1));
        let beside = self
            .records
            .values()
            .filter(|it| it.label.is_some_and(|it| labels.contains(&it)));
        Ok(tied.chain(beside.map(|it| it.node.handle)).collect())
    }

    /// Doubts the nearest known ancestor of each new element, so that a reading comes across it.
    fn place(&mut self, appeared: HashSet<Object>, deadline: Deadline) -> Result<()> {
        let mut batch = Batch::default();
        let asked: Vec<_> = appeared
            .iter()
            .map(|it| {
                (
                    self.handle(it),
                    batch.add(it.role()),
                    batch.add(it.parent()),
                )
            })
            .collect();
        let replies = self.apps.bus.run(batch, deadline)?;
        let mut arrivals = Vec::new();
        for (handle, role, parent) in asked {
            let Some((role, above)) = replies.get(role).zip(replies.get(parent)) else {
                continue;
            };
            if (role == roles::POPUP_MENU || above.is_root()) && !self.popups.contains(&handle) {
                self.popups.push(handle);
                // Items that were read as their menu closed get no event when it opens again.
                let items = self.get(handle).map(|it| it.children.clone());
                items.into_iter().flatten().for_each(|it| self.doubt(it));
            }
            arrivals.push(Arrival {
                handle,
                role,
                above,
            });
        }
        for level in 0..MOST_LEVELS {
            arrivals.retain(|arrival| !arrival.above.is_root() && !self.adopt(arrival, level));
            if arrivals.is_empty() {
                break;
            }
            let above: HashSet<_> = arrivals.iter().map(|it| it.above.clone()).collect();
            let parents = self
                .apps
                .bus
                .ask_all(above.iter().map(Object::parent), deadline)?;
            let parents: std::collections::HashMap<_, _> = above.into_iter().zip(parents).collect();
            arrivals.retain_mut(|it| {
                parents[&it.above]
                    .clone()
                    .map(|above| it.above = above)
                    .is_some()
            });
        }
        Ok(())
    }

    /// Whether the element `level + 1` steps above the arrival is known.
    fn adopt(&mut self, arrival: &Arrival, level: usize) -> bool {
        let holder = self.handle(&arrival.above);
        let Some(record) = self.get(holder) else {
            return false;
        };
        let role = roles::control_type(arrival.role);
        let is_control = role.is_operable() && !role.is_container() && role != Role::ScrollBar;
        // A table's editor is a child of its viewport, which no table lists.
        if record.scrolls() && is_control && level == 1 {
            let embedded = self.embedded.entry(holder).or_default();
            if !embedded.contains(&arrival.handle) {
                embedded.push(arrival.handle);
            }
        }
        self.doubt(holder);
        true
    }
}
