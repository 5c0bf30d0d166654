//! Finished lines, waiting for the actions that began before them.

use std::collections::VecDeque;
use std::io::{self, Write};

use serde::Serialize;
use wfth_model::ndjson::Writer;
use wfth_model::{Modifiers, Timestamp};

use crate::lines::{ActionKind, Input};

/// A line's place in the output: by time, and then by the order in which events came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub ts: Timestamp,
    pub number: u64,
}

/// What every action takes from its first event.
#[derive(Clone, Copy)]
pub struct Start {
    pub turn: Turn,
    pub modifiers: Modifiers,
    pub hung: bool,
}

impl Start {
    pub fn input(self) -> Input {
        Input {
            modifiers: self.modifiers.names().map(String::from).collect(),
            app_hung: self.hung,
            ..Input::default()
        }
    }
}

#[derive(Serialize)]
struct ActionLine {
    ts: Timestamp,
    #[serde(rename = "type")]
    kind: ActionKind,
    #[serde(flatten)]
    input: Input,
}

enum Finished {
    Action(Box<ActionLine>),
    Json(String),
}

#[derive(Default)]
pub struct Outbox(VecDeque<(Turn, Finished)>);

impl Outbox {
    pub fn action(&mut self, turn: Turn, kind: ActionKind, input: Input) {
        let ts = turn.ts;
        self.insert(
            turn,
            Finished::Action(Box::new(ActionLine { ts, kind, input })),
        );
    }

    pub fn pass(&mut self, turn: Turn, json: String) {
        self.insert(turn, Finished::Json(json));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Writes the lines whose turn comes before `limit`.
    pub fn write(&mut self, limit: Option<Turn>, out: &mut Writer<impl Write>) -> io::Result<()> {
        let is_due = |(turn, _): &mut (Turn, Finished)| limit.is_none_or(|limit| *turn < limit);
        while let Some((_, line)) = self.0.pop_front_if(is_due) {
            match line {
                Finished::Action(action) => out.queue(&action)?,
                Finished::Json(json) => out.queue_json(&json)?,
            }
        }
        Ok(())
    }

    fn insert(&mut self, turn: Turn, line: Finished) {
        let place = self.0.partition_point(|(other, _)| *other <= turn);
        self.0.insert(place, (turn, line));
    }
}
