//! Reading actions and writing the session as it becomes certain.

use std::io::{Read, Write};
use std::time::Duration;

use wfth_model::ndjson::Reader;

use super::Album;
use super::correlator::Correlator;
use super::item::Item;
use crate::Error;
use crate::feed::{Feed, Next};

/// How to correlate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// How long after its end an action may still have effects.
    pub window: Duration,
    /// Write actions that are judged to be noise, marked as such.
    pub include_noise: bool,
    /// The confidence, from 0 to 1, from which an action is noise.
    pub noise_threshold: f64,
    /// Give the reasons for each judgement.
    pub explain: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            window: Duration::from_secs(2),
            include_noise: false,
            noise_threshold: 0.7,
            explain: false,
        }
    }
}

/// What was recorded beside the input.
#[derive(Default)]
pub struct Sources {
    /// The readings of the app's tree.
    pub trees: Option<Reader<Box<dyn Read>>>,
    /// The app's own log.
    pub app_log: Option<Reader<Box<dyn Read>>>,
    /// The pictures.
    pub album: Option<Box<dyn Album>>,
}

/// Writes the session for the actions in `source`, which messages call `name`.
pub fn run(
    source: impl Read + Send + 'static,
    name: &str,
    sources: Sources,
    sink: impl Write,
    options: Options,
) -> Result<(), Error> {
    let mut feed = Feed::new(source, name);
    let mut correlator = Correlator::new(sources, sink, options);
    loop {
        match feed.next(Item::parse)? {
            Next::Line(item) => correlator.push(item)?,
            Next::Silence(_) => correlator.out.flush()?,
            Next::End => return correlator.finish(),
        }
    }
}
