//! Which action a change or a log line belongs to.

use std::collections::VecDeque;
use std::time::Duration;

use wfth_model::Timestamp;

use super::item::LogEntry;
use super::restless::Restless;
use crate::lines::{Action, Change, Diff, Target};

/// An action's window opens this long before it, as clocks and hooks are not exact.
pub const EARLY: Duration = Duration::from_millis(50);
/// For this long, naming an action's target counts for more than a later action.
pub const NAMED: Duration = Duration::from_secs(2);
/// An action lists at most this many entries of each kind.
const MOST_ENTRIES: usize = 2000;

/// An action that has its target, and is collecting what it did.
pub struct Account {
    pub action: Box<Action>,
    /// How its target was chosen.
    pub how: &'static str,
    pub was_watched: bool,
}

pub struct Ledger {
    pub accounts: VecDeque<Account>,
    pub restless: Restless,
    /// How many actions have been opened in all.
    pub opened: u64,
    window: Duration,
}

impl Ledger {
    pub fn new(window: Duration) -> Self {
        Self {
            accounts: VecDeque::new(),
            restless: Restless::default(),
            opened: 0,
            window,
        }
    }

    pub fn open(&mut self, account: Account) {
        self.opened += 1;
        self.accounts.push_back(account);
    }

    /// Takes the first action, once nothing after `credited` can belong to it.
    pub fn close(&mut self, credited: Timestamp) -> Option<Account> {
        let end = self.accounts.front()?.action.end();
        let is_followed = self
            .accounts
            .get(1)
            .is_some_and(|next| next.action.ts < credited);
        let open_for = if is_followed {
            NAMED.min(self.window)
        } else {
            self.window
        };
        self.accounts.pop_front_if(|_| credited > end + open_for)
    }

    pub fn credit_diff(&mut self, ts: Timestamp, diff: Diff) {
        let latest = self.latest(ts);
        let not_begun = self
            .accounts
            .iter()
            .rev()
            .take_while(|it| it.action.ts > ts)
            .count();
        let begun = self.accounts.len() - not_begun;
        let busy_until = (begun.checked_sub(1)).map(|last| self.accounts[last].action.end());
        for change in diff.changed {
            let is_named = |target: &Target| {
                target.element == Some(change.element)
                    || target.owner.as_ref().is_some_and(|it| {
                        it.element == change.element
                            && change.row.is_none()
                            && change.first_row.is_none()
                    })
            };
            let owner = self.named(ts, ts, is_named).or(latest);
            let actions = self.opened - not_begun as u64;
            self.restless
                .note(&change, ts, (actions, busy_until), owner.is_some());
            if let Some(index) = owner {
                merge(
                    &mut self.accounts[index].action.uia_diff.changed,
                    change,
                    owner == latest,
                );
            }
        }
        if let Some(own) = latest.map(|index| &mut self.accounts[index].action.uia_diff) {
            for (list, more) in [
                (&mut own.added, diff.added),
                (&mut own.removed, diff.removed),
            ] {
                let room = MOST_ENTRIES.saturating_sub(list.len());
                list.extend(more.into_iter().take(room));
            }
        }
    }

    pub fn credit_log(&mut self, entry: LogEntry) {
        let is_named = |target: &Target| {
            let names = |id: &String| entry.control.as_ref() == Some(id) && !id.is_empty();
            let own = target.locator.as_ref().and_then(|it| it.id.as_ref());
            target.automation_id.iter().chain(own).any(names)
        };
        let owner = self
            .named(entry.ts, entry.ts + EARLY, is_named)
            .or(self.latest(entry.ts));
        if let Some(log) = owner.map(|index| &mut self.accounts[index].action.app_log)
            && log.len() < MOST_ENTRIES
        {
            log.push(entry.fields);
        }
    }

    /// The latest action before `ts` whose window holds it, or else one that is about to begin.
    fn latest(&self, ts: Timestamp) -> Option<usize> {
        let begun = self.accounts.partition_point(|it| it.action.ts <= ts);
        let before = begun
            .checked_sub(1)
            .filter(|index| ts <= self.accounts[*index].action.end() + self.window);
        before.or_else(|| (self.accounts.get(begun)?.action.ts <= ts + EARLY).then_some(begun))
    }

    /// The latest action that began by `begun` and has a target that `is_named`.
    fn named(
        &self,
        ts: Timestamp,
        begun: Timestamp,
        is_named: impl Fn(&Target) -> bool,
    ) -> Option<usize> {
        self.accounts.iter().rposition(|Account { action, .. }| {
            action.ts <= begun
                && ts <= action.end() + NAMED.min(self.window)
                && action.target.as_ref().is_some_and(&is_named)
        })
    }
}

/// Adds `change`. With no other action since, it joins the last change of the same property.
fn merge(changes: &mut Vec<Change>, change: Change, is_latest: bool) {
    let is_same = |it: &&mut Change| {
        (it.element, it.property, it.row) == (change.element, change.property, change.row)
    };
    let is_full = changes.len() >= MOST_ENTRIES;
    match changes.iter_mut().rfind(is_same).filter(|_| is_latest) {
        Some(earlier) => {
            *earlier = Change {
                from: earlier.from.take(),
                ..change
            }
        }
        None if is_full => {}
        None => changes.push(change),
    }
}
