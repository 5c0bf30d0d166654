//! `wfth serve`: one request to a line in, and one reply to a line out.
//!
//! [`serve`] reads the lines, and hands each request to a conversation that holds at most one open
//! app in a [`Session`](wfth_engine::Session). A client needs no waiting or matching of its own.

mod conversation;
mod request;
mod stream;

pub use stream::serve;
