//! One client of the pipe, from its hello to its goodbye.

use std::time::Duration;

use serde_json::{Map, Value, json};
use wfth_model::{Deadline, Timestamp};

use super::address::nonce;
use super::server::{Shared, TICK};
use super::sys::Pipe;
use crate::lines::{Line, Lines};
use crate::{Entry, Notice};

const VERSION: u64 = 1;
const HANDSHAKE: Duration = Duration::from_secs(30);
/// The first rounds are slow while the client compiles its code. The quickest one counts.
pub const SYNC_ROUNDS: usize = 4;

enum End {
    /// The client closed the pipe.
    Gone,
    /// The deadline has passed, or the server is stopping.
    Over,
}

struct Client<'a> {
    pipe: Pipe,
    lines: Lines,
    shared: &'a Shared,
}

pub fn serve(pipe: Pipe, shared: &Shared) {
    let mut client = Client {
        pipe,
        lines: Lines::default(),
        shared,
    };
    match client.shake_hands(Deadline::after(HANDSHAKE)) {
        Ok(offset) => client.listen(offset),
        Err(_) if shared.closing().is_some() => {}
        Err(why) => shared.post(Notice::Refused(why)),
    }
}

impl Client<'_> {
    /// Returns how many microseconds the client's clock is ahead.
    fn shake_hands(&mut self, deadline: Deadline) -> Result<i64, String> {
        let hello = self.expect("hello", deadline)?;
        if hello.get("version").is_some_and(|it| *it != VERSION) {
            return Err(format!(
                "its protocol is not version {VERSION}; update wfth"
            ));
        }
        let (theirs, ours) = (
            text(&hello, "nonce"),
            nonce().map_err(|error| error.to_string())?,
        );
        self.send(json!({"type": "challenge", "nonce": ours}), deadline)?;
        let response = self.expect("response", deadline)?;
        let address = &self.shared.address;
        if !address.is_clients_proof(text(&response, "proof"), theirs, &ours) {
            return Err("its proof of the secret is wrong".into());
        }

        let proof = address.proof("server", theirs, &ours);
        let mut best = (i64::MAX, 0);
        for _ in 0..SYNC_ROUNDS {
            let sent = Timestamp::now();
            self.send(
                json!({"type": "sync_request", "serverTs": sent, "proof": proof}),
                deadline,
            )?;
            let answer = self.expect("sync_response", deadline)?;
            let rtt = Timestamp::now().micros() - sent.micros();
            let clock = text(&answer, "clientTs").parse::<Timestamp>();
            let clock = clock.map_err(|_| "its `clientTs` is not a time")?;
            best = best.min((rtt, clock.micros() - sent.micros() - rtt / 2));
        }
        let (rtt, offset) = best;
        // An offset within the error of the measurement would only put a right clock wrong.
        let offset = if offset.abs() <= rtt / 2 + 1 {
            0
        } else {
            offset
        };
        let seconds = |micros: i64| micros as f64 / 1e6;
        self.send(
            json!({"type": "sync_ack", "offset": seconds(offset), "rtt": seconds(rtt)}),
            deadline,
        )?;
        Ok(offset)
    }

    fn listen(&mut self, offset: i64) {
        loop {
            match self.receive(None) {
                Ok(Ok(line)) if text(&line, "type") == "bye" => return,
                Ok(line) => self
                    .shared
                    .post(Notice::of(line.and_then(|it| Entry::new(it, offset)))),
                Err(End::Gone) => return self.shared.post(Notice::Disconnected),
                Err(End::Over) => return,
            }
        }
    }

    fn send(&self, message: Value, deadline: Deadline) -> Result<(), String> {
        let sent = self.pipe.write(
            format!("{message}\n").as_bytes(),
            deadline.at_most(TICK * 10).remaining(),
        );
        sent.map_err(|_| "it left during the handshake".into())
    }

    fn expect(&mut self, kind: &str, deadline: Deadline) -> Result<Map<String, Value>, String> {
        match self.receive(Some(deadline)) {
            Ok(Ok(line)) if text(&line, "type") == kind => Ok(line),
            Ok(Ok(_)) => Err(format!("it sent something other than `{kind}`")),
            Ok(Err(why)) => Err(format!("its `{kind}` is no good: {why}")),
            Err(End::Gone) => Err(format!("it left before its `{kind}`")),
            Err(End::Over) => Err(format!("it sent no `{kind}` in time")),
        }
    }

    /// A server that is stopping reads on until the client falls silent.
    fn receive(&mut self, deadline: Option<Deadline>) -> Result<Line, End> {
        let mut buffer = [0; 8192];
        loop {
            if let Some(line) = self.lines.pop() {
                return Ok(line);
            }
            let closing = self.shared.closing();
            if deadline
                .into_iter()
                .chain(closing)
                .any(Deadline::has_passed)
            {
                return Err(End::Over);
            }
            match self.pipe.read(&mut buffer, TICK).map_err(|_| End::Gone)? {
                Some(count) => self.lines.push(&buffer[..count]),
                None if closing.is_some() => return Err(End::Over),
                None => {}
            }
        }
    }
}

fn text<'a>(line: &'a Map<String, Value>, key: &str) -> &'a str {
    line.get(key).and_then(Value::as_str).unwrap_or_default()
}
