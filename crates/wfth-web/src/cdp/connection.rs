//! Calls that can be pipelined, and events that update a shared state in the order they came.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use serde::Deserialize;
use serde_json::{Value, json};
use wfth_model::Deadline;

use super::{Transport, parse};

/// A call's result, or the browser's words for why there is none.
pub type Reply = Result<Value, String>;

/// Where the reply to one call arrives.
#[derive(Clone, Default)]
pub struct Ticket(Arc<Mutex<Option<Reply>>>);

/// Something that the browser reports unasked.
pub struct Event {
    pub method: String,
    /// Empty for the browser itself.
    pub session: String,
    pub params: Value,
}

/// What is known of the browser. It is updated on the reading thread, so it never waits.
pub trait Observer: Send + 'static {
    fn event(&mut self, event: &Event, link: &Link);
    fn disconnected(&mut self);
}

/// The sending side. Sending never blocks.
pub struct Link {
    outbox: mpsc::Sender<Option<String>>,
    last_id: AtomicU64,
    awaited: Mutex<HashMap<u64, Ticket>>,
}

/// An open connection, and the state that its events have built.
pub struct Connection<S> {
    pub link: Link,
    state: Mutex<S>,
    changed: Condvar,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Incoming {
    id: Option<u64>,
    result: Value,
    error: Option<Value>,
    method: String,
    session_id: String,
    params: Value,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Ticket {
    pub fn is_answered(&self) -> bool {
        lock(&self.0).is_some()
    }

    pub fn take(&self) -> Option<Reply> {
        lock(&self.0).take()
    }
}

impl Link {
    /// Sends a call to a session, or with an empty one to the browser.
    pub fn send(&self, session: &str, method: &str, params: Value) -> Ticket {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        let ticket = Ticket::default();
        lock(&self.awaited).insert(id, ticket.clone());
        _ = self.outbox.send(Some(message.to_string()));
        ticket
    }

    /// Hangs up once all that was sent has left.
    pub fn close(&self) {
        _ = self.outbox.send(None);
    }
}

impl<S: Observer> Connection<S> {
    pub fn start(transport: Transport, state: S) -> Arc<Self> {
        let Transport {
            mut receive,
            mut send,
        } = transport;
        let (outbox, outgoing) = mpsc::channel();
        let connection = Arc::new(Self {
            link: Link {
                outbox,
                last_id: AtomicU64::new(0),
                awaited: Mutex::default(),
            },
            state: Mutex::new(state),
            changed: Condvar::new(),
        });
        thread::spawn(move || outgoing.iter().map_while(|it| it).all(&mut send));
        let reader = Arc::clone(&connection);
        thread::spawn(move || {
            while let Some(message) = receive() {
                if let Ok(incoming) = parse(&message) {
                    reader.deliver(incoming);
                }
            }
            reader.state().disconnected();
            reader.changed.notify_all();
        });
        connection
    }

    fn deliver(&self, incoming: Incoming) {
        // A waiter looks at its ticket under this lock, so it can't miss the wake-up.
        let mut state = self.state();
        match incoming.id {
            Some(id) => {
                let reply = match incoming.error {
                    Some(error) => Err(error["message"].as_str().unwrap_or_default().to_owned()),
                    None => Ok(incoming.result),
                };
                if let Some(ticket) = lock(&self.link.awaited).remove(&id) {
                    *lock(&ticket.0) = Some(reply);
                }
            }
            None => {
                let event = Event {
                    method: incoming.method,
                    session: incoming.session_id,
                    params: incoming.params,
                };
                state.event(&event, &self.link);
            }
        }
        drop(state);
        self.changed.notify_all();
    }

    pub fn state(&self) -> MutexGuard<'_, S> {
        lock(&self.state)
    }

    /// Asks `ready` after each message until it has an answer, or gives `None` at the deadline.
    pub fn wait<T>(
        &self,
        deadline: Deadline,
        mut ready: impl FnMut(&mut S) -> Option<T>,
    ) -> Option<T> {
        let mut state = self.state();
        loop {
            let answer = ready(&mut state);
            if answer.is_some() || deadline.has_passed() {
                return answer;
            }
            let woken = self.changed.wait_timeout(state, deadline.remaining());
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}
