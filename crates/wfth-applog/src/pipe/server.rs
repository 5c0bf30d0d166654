//! Accepting clients, and keeping what they say until it is taken.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use wfth_model::Deadline;

use super::sys::Pipe;
use super::{Address, client};
use crate::Notice;

/// How often a thread looks up from the pipe. It is longer than the logger's usual flush interval.
pub const TICK: Duration = Duration::from_millis(150);
/// How long clients that keep talking are heard out at the end.
const LAST_WORDS: Duration = Duration::from_secs(2);
const MOST_CLIENTS: usize = 64;
const MOST_NOTICES: usize = 100_000;

pub struct Server {
    shared: Arc<Shared>,
    acceptor: Option<JoinHandle<()>>,
}

pub struct Shared {
    pub address: Address,
    inbox: Mutex<Inbox>,
    clients: AtomicUsize,
    closing: OnceLock<Deadline>,
}

#[derive(Default)]
struct Inbox {
    notices: VecDeque<Notice>,
    dropped: u64,
}

impl Server {
    /// Fails if the name is taken, since its owner would then get some of the clients.
    pub fn start(address: &Address) -> io::Result<Self> {
        let first = Pipe::create(&address.path(), true).map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("can't make the pipe {}: {error}", address.path()),
            )
        })?;
        let shared = Arc::new(Shared {
            address: address.clone(),
            inbox: Mutex::default(),
            clients: AtomicUsize::new(0),
            closing: OnceLock::new(),
        });
        let theirs = shared.clone();
        let acceptor = Some(thread::Builder::new().spawn(move || accept(first, &theirs))?);
        Ok(Self { shared, acceptor })
    }

    pub fn take(&self) -> Vec<Notice> {
        let Inbox { notices, dropped } = std::mem::take(&mut *self.shared.inbox());
        let overflow = (dropped > 0).then_some(Notice::Overflow(dropped));
        overflow.into_iter().chain(notices).collect()
    }

    pub fn settle(&self) {
        if self.shared.clients.load(SeqCst) > 0 {
            thread::sleep(TICK);
        }
    }

    pub fn stop(&mut self) {
        _ = self.shared.closing.set(Deadline::after(LAST_WORDS));
        if let Some(acceptor) = self.acceptor.take() {
            _ = acceptor.join();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Shared {
    pub fn post(&self, notice: Notice) {
        let mut inbox = self.inbox();
        if inbox.notices.len() == MOST_NOTICES {
            inbox.notices.pop_front();
            inbox.dropped += 1;
        }
        inbox.notices.push_back(notice);
    }

    /// By when clients must be done, once the server is stopping.
    pub fn closing(&self) -> Option<Deadline> {
        self.closing.get().copied()
    }

    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn accept(mut listening: Pipe, shared: &Shared) {
    thread::scope(|scope| {
        while shared.closing().is_none() {
            // An error is a client that has come and gone, which reading will show.
            if let Ok(false) = listening.accept(TICK) {
                continue;
            }
            // The next instance is made first, so that the name is never free for another to take.
            let pipe = match Pipe::create(&shared.address.path(), false) {
                Ok(next) => std::mem::replace(&mut listening, next),
                Err(error) => {
                    return shared.post(Notice::Refused(format!("the pipe failed: {error}")));
                }
            };
            if shared.clients.load(SeqCst) >= MOST_CLIENTS {
                shared.post(Notice::Refused(format!("there are {MOST_CLIENTS} already")));
                continue;
            }
            shared.clients.fetch_add(1, SeqCst);
            scope.spawn(|| {
                client::serve(pipe, shared);
                shared.clients.fetch_sub(1, SeqCst);
            });
        }
    });
}
