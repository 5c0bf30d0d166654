//! Elements that change by themselves: clocks, counters, tickers.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use wfth_model::Timestamp;

use crate::lines::{Change, Property};
use crate::volatile;

const MOST_TRACKED: usize = 10_000;

struct Record {
    last: Timestamp,
    /// How many actions had begun by then.
    actions: u64,
    pause: Option<Duration>,
    /// How many changes in a row came with no action between them.
    unprompted: u32,
}

#[derive(Default)]
pub struct Restless {
    records: HashMap<u64, Record>,
    pub elements: BTreeSet<u64>,
}

impl Restless {
    /// Notes a change seen at `ts`, after so many actions and the end of the last of them.
    /// `credited` says that one of them has it.
    pub fn note(
        &mut self,
        change: &Change,
        ts: Timestamp,
        (actions, busy_until): (u64, Option<Timestamp>),
        credited: bool,
    ) {
        if self.records.len() > MOST_TRACKED {
            self.records.clear();
        }
        let record = self.records.entry(change.element).or_insert(Record {
            last: ts,
            actions: u64::MAX,
            pause: None,
            unprompted: 0,
        });
        let is_clock =
            change.property == Property::Name && change.to.as_str().is_some_and(volatile::has_time);
        let mut is_restless = is_clock;
        if record.last < ts {
            let pause = ts.since(record.last);
            let is_regular = record
                .pause
                .is_some_and(|last| last.abs_diff(pause) < last.min(pause) / 3);
            // Each key of one run of text changes its field anew.
            let is_during = change
                .seen
                .zip(busy_until)
                .is_some_and(|(seen, end)| seen.since <= end);
            record.unprompted = if record.actions == actions && !is_during {
                record.unprompted + 1
            } else {
                0
            };
            is_restless |=
                record.unprompted >= 3 || (record.unprompted >= 1 && (is_regular || !credited));
            record.pause = Some(pause);
        }
        (record.last, record.actions) = (ts, actions);
        if is_restless && self.elements.len() < MOST_TRACKED {
            self.elements.insert(change.element);
        }
    }
}
