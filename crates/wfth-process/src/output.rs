//! The latest lines that a program wrote.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use wfth_model::Timestamp;
use wfth_model::driver::Note;

const MOST_LINES: usize = 1000;
const LONGEST_LINE: u64 = 16 * 1024;

#[derive(Default)]
pub struct Output {
    lines: Arc<Mutex<VecDeque<Note>>>,
    /// Each is closed when its stream has been read to the end.
    readers: Vec<Receiver<()>>,
}

impl Output {
    /// Reads `stream` on a thread of its own, so that the program never blocks on a full pipe.
    pub fn follow(&mut self, source: &'static str, stream: impl Read + Send + 'static) {
        let lines = Arc::clone(&self.lines);
        let (reading, ended) = mpsc::channel();
        self.readers.push(ended);
        std::thread::spawn(move || {
            let _reading = reading;
            let mut stream = BufReader::new(stream);
            let mut line = Vec::new();
            while let Ok(1..) = stream
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)
            {
                if !line.ends_with(b"\n") {
                    _ = stream.skip_until(b'\n');
                }
                let text = decode(line.trim_ascii_end());
                line.clear();
                let mut lines = lines.lock().unwrap_or_else(PoisonError::into_inner);
                if lines.len() == MOST_LINES {
                    lines.pop_front();
                }
                lines.push_back(Note {
                    ts: Timestamp::now(),
                    source: source.into(),
                    text,
                    error: false,
                });
            }
        });
    }

    pub fn await_end(&mut self, patience: Duration) {
        for reader in self.readers.drain(..) {
            _ = reader.recv_timeout(patience);
        }
    }

    pub fn take(&self) -> Vec<Note> {
        self.lines
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .drain(..)
            .collect()
    }
}

/// Programs on Japanese Windows write Shift_JIS.
fn decode(line: &[u8]) -> String {
    let legacy =
        || encoding_rs::SHIFT_JIS.decode_without_bom_handling_and_without_replacement(line);
    match std::str::from_utf8(line) {
        Err(error) if error.error_len().is_some() => legacy(),
        _ => None,
    }
    .unwrap_or_else(|| String::from_utf8_lossy(line))
    .into_owned()
}
