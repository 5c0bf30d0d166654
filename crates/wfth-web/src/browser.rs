//! The connection to a browser, with calls that end in the driver's errors.

use std::sync::{Arc, MutexGuard};

use serde_json::Value;
use wfth_model::Deadline;
use wfth_model::driver::{Error, Result};

use crate::cdp::{Connection, Reply, Ticket, Transport};
use crate::state::{Page, State};

/// A browser. Clones share one connection.
#[derive(Clone)]
pub struct Browser {
    pub connection: Arc<Connection<State>>,
}

impl Browser {
    pub fn connect(transport: Transport, wanted_page: Option<String>) -> Self {
        let state = State {
            wanted_page,
            ..State::default()
        };
        Self {
            connection: Connection::start(transport, state),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.connection.state()
    }

    /// Fails once the last page has closed or crashed.
    pub fn check(&self) -> Result<()> {
        self.state().ended.clone().map_or(Ok(()), Err)
    }

    pub fn front_page(&self) -> Result<Page> {
        self.check()?;
        self.state().front_page().cloned().ok_or(Error::Stale)
    }

    pub fn send(&self, session: &str, method: &str, params: Value) -> Ticket {
        self.connection.link.send(session, method, params)
    }

    /// Waits until `ready` has an answer. `what` is the complaint if the deadline comes first.
    pub fn wait<T>(
        &self,
        deadline: Deadline,
        what: &str,
        mut ready: impl FnMut(&mut State) -> Option<T>,
    ) -> Result<T> {
        let outcome = self.connection.wait(deadline, |state| match &state.ended {
            Some(error) => Some(Err(error.clone())),
            None => ready(state).map(Ok),
        });
        outcome.unwrap_or_else(|| Err(Error::Unresponsive(what.to_owned())))
    }

    /// Makes a call, and gives the browser's refusal apart from other failures.
    pub fn try_call(
        &self,
        session: &str,
        method: &str,
        params: Value,
        deadline: Deadline,
    ) -> Result<Reply> {
        let ticket = self.send(session, method, params);
        let what = format!("the browser has not answered {method}");
        self.wait(deadline, &what, |state| {
            let is_gone = !session.is_empty() && !state.sessions.contains_key(session);
            let reply = ticket.take().map(Ok);
            reply.or(is_gone.then_some(Err(Error::Stale)))
        })?
    }

    pub fn call(
        &self,
        session: &str,
        method: &str,
        params: Value,
        deadline: Deadline,
    ) -> Result<Value> {
        self.try_call(session, method, params, deadline)?
            .map_err(|why| Error::Failed(format!("the browser refused {method}: {why}")))
    }

    /// Brings a page to the front, where it gets the keys.
    pub fn raise(&self, page: &str) {
        let mut state = self.state();
        if state.front_page().is_some_and(|front| front.id == page) {
            return;
        }
        let serial = state.next_serial();
        if let Some(page) = state.page_mut(page) {
            page.raised = serial.into();
            self.send(&page.session, "Page.bringToFront", serde_json::json!({}));
        }
    }
}
