//! A D-Bus connection that keeps many calls in flight.
//!
//! It has no thread. Replies and signals are read in the order they were sent, so once an app has
//! answered a call, every event that it sent before is in [`Bus::take_signals`].

use std::collections::HashMap;
use std::io::{self, ErrorKind, Read, Write};
use std::num::NonZeroU32;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{SocketAddr, UnixStream};

use rustix::event::PollFlags;
use wfth_model::Deadline;
use wfth_model::driver::{Error, Result};
use zbus::address::transport::{Transport, UnixSocket};
use zbus::message::{PrimaryHeader, Type};
use zbus::{Address, Message};

use super::calls;
use crate::wait;

/// The bus searches a list of the unanswered calls for each message, so more would be slower.
const MOST_IN_FLIGHT: usize = 256;

type Decode<T> = fn(&Message) -> Option<T>;

/// A method call whose answer is a `T`.
pub struct Call<T> {
    /// `None` if the app gave a malformed name for the object.
    pub(super) message: Option<Message>,
    pub(super) decode: Decode<T>,
}

/// Calls to be made together.
#[derive(Default)]
pub struct Batch(Vec<Option<Message>>);

/// Where in the [`Replies`] to a batch one answer is.
pub struct Slot<T>(usize, Decode<T>);

/// The answers to a batch.
pub struct Replies(Vec<Option<Message>>);

impl Batch {
    pub fn add<T>(&mut self, call: Call<T>) -> Slot<T> {
        self.0.push(call.message);
        Slot(self.0.len() - 1, call.decode)
    }
}

impl Replies {
    /// `None` if there was no such call, or the object is gone or has no such method.
    pub fn get<T>(&self, slot: impl Into<Option<Slot<T>>>) -> Option<T> {
        let Slot(index, decode) = slot.into()?;
        decode(self.0[index].as_ref()?)
    }
}

pub struct Bus {
    socket: UnixStream,
    unsent: Vec<u8>,
    unparsed: Vec<u8>,
    chunk: Vec<u8>,
    signals: Vec<Message>,
}

impl Bus {
    /// Connects to the first of the addresses in `address` that answers.
    pub fn connect(address: &str, deadline: Deadline) -> Result<Self> {
        let mut socket = Err(io::Error::from(ErrorKind::InvalidInput));
        for one in address.split(';') {
            socket = socket.or_else(|_| authenticate(dial(one)?, deadline));
        }
        let refused =
            |error| Error::Blocked(format!("can't connect to the bus at {address}: {error}"));
        let mut bus = Self {
            socket: socket.map_err(refused)?,
            unsent: Vec::new(),
            unparsed: Vec::new(),
            chunk: vec![0; 64 * 1024],
            signals: Vec::new(),
        };
        bus.ask(calls::hello(), deadline)?;
        Ok(bus)
    }

    pub fn ask<T>(&mut self, call: Call<T>, deadline: Deadline) -> Result<Option<T>> {
        Ok(self.ask_all([call], deadline)?.pop().flatten())
    }

    pub fn ask_all<T>(
        &mut self,
        calls: impl IntoIterator<Item = Call<T>>,
        deadline: Deadline,
    ) -> Result<Vec<Option<T>>> {
        let mut batch = Batch::default();
        let slots: Vec<_> = calls.into_iter().map(|call| batch.add(call)).collect();
        let replies = self.run(batch, deadline)?;
        Ok(slots.into_iter().map(|slot| replies.get(slot)).collect())
    }

    /// Makes a call whose answer may not come until a dialog is closed.
    pub fn tell<T>(&mut self, call: Call<T>) -> Result<()> {
        if let Some(message) = call.message {
            self.unsent.extend_from_slice(message.data());
        }
        self.write()
    }

    pub fn run(&mut self, batch: Batch, deadline: Deadline) -> Result<Replies> {
        let mut replies = vec![None; batch.0.len()];
        let numbered = batch.0.into_iter().enumerate();
        let mut waiting = numbered
            .filter_map(|(index, call)| Some((index, call?)))
            .peekable();
        let mut in_flight = HashMap::new();
        loop {
            if in_flight.len() <= MOST_IN_FLIGHT / 2 {
                for (index, call) in waiting.by_ref().take(MOST_IN_FLIGHT - in_flight.len()) {
                    in_flight.insert(call.primary_header().serial_num(), index);
                    self.unsent.extend_from_slice(call.data());
                }
            }
            if in_flight.is_empty() {
                return Ok(Replies(replies));
            }
            self.write()?;
            let flags = match self.unsent.is_empty() {
                true => PollFlags::IN,
                false => PollFlags::IN | PollFlags::OUT,
            };
            wait::until_ready(&[(self.socket.as_fd(), flags)], deadline);
            for (serial, reply) in self.read()? {
                if let Some(index) = in_flight.remove(&serial) {
                    replies[index] = (reply.message_type() == Type::MethodReturn).then_some(reply);
                }
            }
            if deadline.has_passed() && (!in_flight.is_empty() || waiting.peek().is_some()) {
                return Err(Error::Unresponsive(
                    "it did not answer questions about its controls in time".into(),
                ));
            }
        }
    }

    /// The signals that have come, without waiting for more.
    pub fn take_signals(&mut self) -> Result<Vec<Message>> {
        self.read()?;
        Ok(std::mem::take(&mut self.signals))
    }

    pub fn has_signals(&self) -> bool {
        !self.signals.is_empty()
    }

    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    fn write(&mut self) -> Result<()> {
        while !self.unsent.is_empty() {
            match self.socket.write(&self.unsent) {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) if is_transient(&error) => break,
                Err(error) => return Err(lost(error)),
            }
        }
        Ok(())
    }

    /// Reads what has come, keeps the signals, and returns the replies.
    fn read(&mut self) -> Result<Vec<(NonZeroU32, Message)>> {
        loop {
            match self.socket.read(&mut self.chunk) {
                Ok(0) => return Err(lost("it was closed")),
                Ok(count) => {
                    self.unparsed.extend_from_slice(&self.chunk[..count]);
                    if count < self.chunk.len() {
                        break;
                    }
                }
                Err(error) if is_transient(&error) => break,
                Err(error) => return Err(lost(error)),
            }
        }
        let mut replies = Vec::new();
        let mut rest = self.unparsed.as_slice();
        while let Ok((_, length)) = PrimaryHeader::parse_with_len(rest)
            && let Some((bytes, after)) = rest.split_at_checked(length)
        {
            rest = after;
            let Ok(message) = Message::from_parts(bytes.to_vec(), &mut Vec::new()) else {
                continue;
            };
            if message.message_type() == Type::Signal {
                self.signals.push(message);
            } else if let Some(serial) = message.header().reply_serial() {
                replies.push((serial, message));
            }
        }
        let parsed = self.unparsed.len() - rest.len();
        self.unparsed.drain(..parsed);
        Ok(replies)
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn lost(cause: impl std::fmt::Display) -> Error {
    Error::Blocked(format!(
        "the connection to the accessibility bus was lost: {cause}"
    ))
}

fn dial(address: &str) -> io::Result<UnixStream> {
    let address: Address = address.parse().map_err(io::Error::other)?;
    let socket = match address.transport() {
        Transport::Unix(unix) => Some(unix.path()),
        _ => None,
    };
    match socket {
        Some(UnixSocket::File(path)) => UnixStream::connect(path),
        Some(UnixSocket::Abstract(name)) => {
            UnixStream::connect_addr(&SocketAddr::from_abstract_name(name.as_bytes())?)
        }
        _ => Err(io::Error::other("it is not a Unix socket")),
    }
}

fn authenticate(mut socket: UnixStream, deadline: Deadline) -> io::Result<UnixStream> {
    let user = rustix::process::geteuid().as_raw().to_string();
    let user: String = user.bytes().map(|digit| format!("{digit:02x}")).collect();
    socket.set_read_timeout(Some(deadline.remaining().max(wait::GLANCE)))?;
    socket.write_all(format!("\0AUTH EXTERNAL {user}\r\n").as_bytes())?;
    let mut answer = Vec::new();
    while !answer.ends_with(b"\n") {
        let mut byte = [0];
        socket.read_exact(&mut byte)?;
        answer.extend(byte);
    }
    if !answer.starts_with(b"OK ") {
        return Err(io::Error::other("it does not admit this user"));
    }
    socket.write_all(b"BEGIN\r\n")?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}
