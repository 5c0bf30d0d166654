//! Lines from a source that may be a live pipe, with word of when it falls silent.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use wfth_model::ndjson::{self, Reader};

const CHUNK: usize = 64 << 10;
const TICK: Duration = Duration::from_millis(50);

pub enum Next<T> {
    Line(T),
    /// Nothing has come for this long. It is said at once, and then at each tick.
    Silence(Duration),
    End,
}

pub struct Feed {
    reader: Reader<Chunks>,
    silent_since: Option<Instant>,
}

impl Feed {
    pub fn new(mut source: impl Read + Send + 'static, name: &str) -> Self {
        let (sender, receiver) = mpsc::sync_channel(4);
        std::thread::spawn(move || {
            loop {
                let mut chunk = vec![0; CHUNK];
                let outcome = match source.read(&mut chunk) {
                    Ok(0) => return,
                    Ok(count) => {
                        chunk.truncate(count);
                        Ok(chunk)
                    }
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    Err(error) => Err(error),
                };
                if sender.send(outcome).is_err() {
                    return;
                }
            }
        });
        let chunks = Chunks {
            receiver,
            current: Cursor::default(),
            patience: Duration::ZERO,
        };
        Self {
            reader: Reader::new(chunks, name),
            silent_since: None,
        }
    }

    pub fn next<T>(
        &mut self,
        parse: impl FnMut(&str) -> Result<T, String>,
    ) -> Result<Next<T>, ndjson::Error> {
        self.reader.source_mut().patience = self.silent_since.map_or(Duration::ZERO, |_| TICK);
        match self.reader.read_with(parse) {
            Ok(line) => {
                self.silent_since = None;
                Ok(line.map_or(Next::End, Next::Line))
            }
            Err(ndjson::Error::Io(_, error)) if error.kind() == ErrorKind::TimedOut => {
                let since = self.silent_since.get_or_insert_with(Instant::now);
                Ok(Next::Silence(since.elapsed()))
            }
            Err(error) => Err(error),
        }
    }
}

struct Chunks {
    receiver: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
    patience: Duration,
}

impl Read for Chunks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            match self.receiver.recv_timeout(self.patience) {
                Ok(chunk) => self.current = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.current.read(buffer)
    }
}
