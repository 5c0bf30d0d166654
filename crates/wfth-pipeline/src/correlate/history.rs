//! The readings around the action in hand.

use std::collections::VecDeque;

use wfth_model::ndjson::Error;
use wfth_model::{Timestamp, Tree};

use super::diff;
use super::ordered::{Lines, Ordered};
use super::reading::Reading;
use crate::lines::Diff;

const REORDER: usize = 4;
const MOST_AHEAD: usize = 24;
const MOST_REMEMBERED: usize = 8;

pub struct History {
    file: Ordered<Reading>,
    readings: VecDeque<Reading>,
    /// How many of `readings` have had their differences taken.
    credited: usize,
    /// The last readings that showed windows which have since closed, the latest first.
    remembered: VecDeque<Reading>,
    closed_a_window: VecDeque<bool>,
    last_number: u64,
}

impl History {
    pub fn new(file: Option<Lines>) -> Self {
        Self {
            file: Ordered::new(file, REORDER, Reading::parse),
            readings: VecDeque::new(),
            credited: 0,
            remembered: VecDeque::new(),
            closed_a_window: VecDeque::new(),
            last_number: 0,
        }
    }

    /// Loads the readings that end by `limit`, and one more.
    pub fn look_ahead(&mut self, limit: Timestamp) -> Result<(), Error> {
        while self.readings.len() < self.credited + MOST_AHEAD
            && self.readings.back().is_none_or(|last| last.end <= limit)
            && self.load()?
        {}
        Ok(())
    }

    /// Takes the differences of the next reading, if it ends before `limit`.
    pub fn next_diff(&mut self, limit: Timestamp) -> Result<Option<(Timestamp, Diff)>, Error> {
        if self.credited == self.readings.len() && !self.load()? {
            return Ok(None);
        }
        let reading = &mut self.readings[self.credited];
        if reading.end >= limit {
            return Ok(None);
        }
        let taken = (reading.end, std::mem::take(&mut reading.diff));
        self.credited += 1;
        if self.credited > 1 {
            self.forget_first();
        }
        Ok(Some(taken))
    }

    /// The last reading that ended by `ts`.
    pub fn before(&self, ts: Timestamp) -> Option<&Reading> {
        self.readings.iter().take_while(|it| it.end <= ts).last()
    }

    /// The loaded readings that end after `ts`.
    pub fn after(&self, ts: Timestamp) -> impl Iterator<Item = &Reading> {
        self.readings.iter().skip_while(move |it| it.end <= ts)
    }

    pub fn remembered(&self) -> impl Iterator<Item = &Reading> {
        self.remembered.iter()
    }

    fn load(&mut self) -> Result<bool, Error> {
        let Some(mut reading) = self.file.next_if(|_| true)? else {
            return Ok(false);
        };
        if let Some(last) = self.readings.back_mut() {
            last.confirmed = reading.unchanged.unwrap_or(last.start).max(last.start);
        }
        diff::compare(self.readings.back(), &mut reading, &mut self.last_number);
        let root = reading.number(Tree::ROOT);
        let mut removed = reading.diff.removed.iter();
        let closed = removed.any(|it| it.element == it.window && it.element != root);
        self.closed_a_window.push_back(closed);
        self.readings.push_back(reading);
        Ok(true)
    }

    fn forget_first(&mut self) {
        self.credited -= 1;
        self.closed_a_window.pop_front();
        if let Some(first) = self.readings.pop_front()
            && self.closed_a_window.front() == Some(&true)
        {
            self.remembered.truncate(MOST_REMEMBERED - 1);
            self.remembered.push_front(first);
        }
    }
}
