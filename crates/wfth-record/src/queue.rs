//! The queue between a driver's hooks and the thread that writes.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};

use wfth_model::driver::{Event, Heard, Sink};
use wfth_pipeline::lines::System;

const CAPACITY: usize = 4096;
const THIN_FROM: usize = CAPACITY * 80 / 100;
const DROP_FROM: usize = CAPACITY * 95 / 100;
/// While thinning, one in this many moves and wheel notches is kept.
const KEEP_ONE_IN: usize = 4;
/// Presses and keys may overrun the capacity up to here, where the writer must have stopped.
const CEILING: usize = 64 * CAPACITY;

/// Takes events without ever waiting. When it fills up, it sheds moves and wheel notches, and keeps
/// presses and keys.
///
/// The reader polls, since waking it would be a system call in the hook.
pub struct Queue {
    sender: Sender<Heard>,
    receiver: Mutex<Receiver<Heard>>,
    length: AtomicUsize,
    thinned: AtomicUsize,
    dropped: AtomicU64,
    lost: AtomicU64,
}

impl Default for Queue {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self {
            sender,
            receiver: Mutex::new(receiver),
            length: AtomicUsize::new(0),
            thinned: AtomicUsize::new(0),
            dropped: AtomicU64::new(0),
            lost: AtomicU64::new(0),
        }
    }
}

impl Sink for Queue {
    fn push(&self, heard: Heard) {
        let is_move = matches!(heard.event, Event::Move { .. });
        let is_lossy = is_move || matches!(heard.event, Event::Wheel { .. });
        let keeps = match self.length.load(Relaxed) {
            CEILING.. => false,
            DROP_FROM.. => !is_lossy,
            THIN_FROM.. => {
                !is_lossy
                    || self
                        .thinned
                        .fetch_add(1, Relaxed)
                        .is_multiple_of(KEEP_ONE_IN)
            }
            _ => true,
        };
        if keeps {
            self.length.fetch_add(1, Relaxed);
            _ = self.sender.send(heard);
        } else {
            self.lost.fetch_add(u64::from(!is_move), Relaxed);
            self.dropped.fetch_add(1, Relaxed);
        }
    }
}

impl Queue {
    /// Takes all that is waiting, and the lines that report how full it was and what it dropped.
    pub fn drain(&self) -> (Vec<Heard>, Vec<System>) {
        let length = self.length.load(Relaxed);
        let receiver = self.receiver.lock().unwrap_or_else(PoisonError::into_inner);
        let heard: Vec<_> = receiver.try_iter().take(length).collect();
        self.length.fetch_sub(heard.len(), Relaxed);
        let mut reports = Vec::new();
        if length >= THIN_FROM {
            reports.push(System {
                usage: Some((length * 100 / CAPACITY) as f64 / 100.0),
                ..System::new("queue_pressure")
            });
        }
        if let dropped @ 1.. = self.dropped.swap(0, Relaxed) {
            reports.push(System {
                dropped: Some(dropped),
                lost: Some(self.lost.swap(0, Relaxed)),
                ..System::new("queue_overflow")
            });
        }
        (heard, reports)
    }
}

#[cfg(test)]
mod tests {
    use wfth_model::driver::Button;
    use wfth_model::{Point, Timestamp};

    use super::*;

    fn push(queue: &Queue, count: usize, is_press: bool) {
        let (at, window) = (Point::default(), Point::default());
        for _ in 0..count {
            let event = match is_press {
                true => Event::Button {
                    button: Button::Left,
                    down: true,
                    at,
                    window,
                },
                false => Event::Move { at, window },
            };
            queue.push(Heard {
                at: Timestamp::default(),
                event,
            });
        }
    }

    #[test]
    fn moves_are_thinned_at_80_percent_and_dropped_at_95() {
        let queue = Queue::default();
        push(&queue, THIN_FROM + 400, false);
        let (heard, reports) = queue.drain();
        assert_eq!(heard.len(), THIN_FROM + 100);
        assert_eq!(
            (reports[0].usage, reports[1].dropped),
            (Some(0.82), Some(300))
        );

        push(&queue, DROP_FROM, true);
        push(&queue, 50, false);
        let (heard, reports) = queue.drain();
        assert_eq!(heard.len(), DROP_FROM);
        assert_eq!((reports[1].dropped, reports[1].lost), (Some(50), Some(0)));
        assert_eq!(queue.drain(), (vec![], vec![]));
    }

    #[test]
    fn no_press_is_lost_in_a_burst_larger_than_the_queue() {
        let queue = Queue::default();
        for _ in 0..10_000 {
            push(&queue, 1, true);
            push(&queue, 2, false);
        }
        let (heard, _) = queue.drain();
        let presses = heard
            .iter()
            .filter(|it| matches!(it.event, Event::Button { .. }));
        assert_eq!(presses.count(), 10_000);
    }
}
