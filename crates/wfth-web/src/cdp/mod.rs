//! A thin client for the Chrome DevTools Protocol: it knows calls and events, and no domain.

mod connection;
mod json;
mod transport;

pub use connection::{Connection, Event, Link, Observer, Reply, Ticket};
pub use json::parse;
pub use transport::Transport;
