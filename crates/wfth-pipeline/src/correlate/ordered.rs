//! A file of timed lines, put in order as far as a bounded look ahead allows.

use std::collections::VecDeque;
use std::io::Read;

use wfth_model::Timestamp;
use wfth_model::ndjson::{Error, Reader};

pub type Lines = Reader<Box<dyn Read>>;

pub struct Ordered<T> {
    reader: Option<Lines>,
    parse: fn(&str) -> Result<(Timestamp, T), String>,
    reach: usize,
    ahead: VecDeque<(Timestamp, T)>,
    given: Option<Timestamp>,
}

impl<T> Ordered<T> {
    /// A line may be up to `reach` lines out of place.
    pub fn new(
        reader: Option<Lines>,
        reach: usize,
        parse: fn(&str) -> Result<(Timestamp, T), String>,
    ) -> Self {
        Self {
            reader,
            parse,
            reach,
            ahead: VecDeque::new(),
            given: None,
        }
    }

    /// The next line, if there is one and its time passes `is_due`.
    pub fn next_if(&mut self, is_due: impl Fn(Timestamp) -> bool) -> Result<Option<T>, Error> {
        while let Some(reader) = self
            .reader
            .as_mut()
            .filter(|_| self.ahead.len() <= self.reach)
        {
            let line = reader.read_with(|line| match (self.parse)(line)? {
                (ts, _) if Some(ts) < self.given => {
                    Err("it is far out of time order; sort the file by `ts`".to_owned())
                }
                timed => Ok(timed),
            })?;
            match line {
                Some(timed) => {
                    let place = self.ahead.partition_point(|(ts, _)| *ts <= timed.0);
                    self.ahead.insert(place, timed);
                }
                None => self.reader = None,
            }
        }
        let next = self.ahead.pop_front_if(|(ts, _)| is_due(*ts));
        Ok(next.map(|(ts, line)| {
            self.given = Some(ts);
            line
        }))
    }
}
