//! Reading a recording and writing its actions as they are finished.

use std::io::{Read, Write};
use std::time::Duration;

use wfth_model::ndjson::Writer;

use super::event::Event;
use super::machine::Machine;
use crate::Error;
use crate::feed::{Feed, Next};

/// How long an action may be continued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timeouts {
    /// A longer pause ends a run of text, or of wheel notches.
    pub text: Duration,
    /// A longer press is a click with `held`, and is no part of a double click.
    pub click: Duration,
    /// The longest time from the first press of a double click to the second.
    pub double_click: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            text: Duration::from_millis(500),
            click: Duration::from_millis(300),
            double_click: Duration::from_millis(500),
        }
    }
}

/// Writes the actions of the recording in `source`, which messages call `name`. When `source` is a
/// live pipe, an action is written as soon as its timeout has passed.
pub fn run(
    source: impl Read + Send + 'static,
    name: &str,
    sink: impl Write,
    timeouts: Timeouts,
) -> Result<(), Error> {
    let mut feed = Feed::new(source, name);
    let mut out = Writer::new(sink);
    let mut machine = Machine::new(timeouts);
    let outcome = loop {
        match feed.next(Event::parse) {
            Ok(Next::Line(event)) => {
                machine.push(event);
                machine.write(&mut out)?;
            }
            Ok(Next::Silence(silence)) => {
                machine.wait(silence);
                machine.write(&mut out)?;
                out.flush()?;
            }
            Ok(Next::End) => break Ok(()),
            Err(error) => break Err(error.into()),
        }
    };
    machine.finish();
    machine.write(&mut out)?;
    out.flush()?;
    outcome
}
