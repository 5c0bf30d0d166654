//! Connecting to a browser that was started with `--remote-debugging-port`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use serde_json::Value;
use wfth_model::Deadline;
use wfth_model::driver::{Error, Result};

use crate::cdp::{Transport, parse};
use crate::events::text;

const LARGEST_ANSWER: u64 = 8 << 20;

/// Connects to `endpoint`, and names the page to drive. It is a port, `host:port`, an `http://`
/// URL, or the `ws://` URL of the browser or of one page.
pub fn attach(endpoint: &str, deadline: Deadline) -> Result<(Transport, String)> {
    let (address, path) = split(endpoint).ok_or_else(|| {
        Error::Invalid(format!(
            "`{endpoint}` is not a debugging endpoint such as 9222 or http://127.0.0.1:9222"
        ))
    })?;
    let unreachable = |error: io::Error| {
        Error::NotFound(format!(
            "no browser answers at {address} ({error}); start one with --remote-debugging-port and its own --user-data-dir"
        ))
    };
    let page = match path.strip_prefix("devtools/page/") {
        Some(id) => id.to_owned(),
        None => {
            // The list begins with the page that was used last.
            let targets = get(&address, "json/list", deadline).map_err(unreachable)?;
            let mut targets = targets.as_array().into_iter().flatten();
            let page = targets
                .find(|it| it["type"] == "page" && !text(&it["url"]).starts_with("devtools:"));
            let no_page = || Error::NotFound(format!("the browser at {address} has no page open"));
            text(&page.ok_or_else(no_page)?["id"]).to_owned()
        }
    };
    let version = get(&address, "json/version", deadline).map_err(unreachable)?;
    // Only the path is taken, so that we never go to another host than the one that was named.
    let (_, path) = split(text(&version["webSocketDebuggerUrl"]))
        .ok_or_else(|| unreachable(io::Error::other("it names no WebSocket")))?;
    let transport = connect(&address, deadline)
        .and_then(|stream| Transport::websocket(&format!("ws://{address}/{path}"), stream));
    Ok((transport.map_err(unreachable)?, page))
}

/// `host:port`, and the path without its first slash.
fn split(endpoint: &str) -> Option<(String, &str)> {
    let rest = match endpoint.split_once("://") {
        Some(("http" | "ws", rest)) => rest,
        Some(_) => return None,
        None => endpoint,
    };
    let (address, path) = rest.split_once('/').unwrap_or((rest, ""));
    let (host, port) = address.rsplit_once(':').unwrap_or(("127.0.0.1", address));
    let port: u16 = port.parse().ok()?;
    let is_host = !host.is_empty() && host.chars().all(|c| c.is_ascii_graphic());
    is_host.then(|| (format!("{host}:{port}"), path))
}

fn connect(address: &str, deadline: Deadline) -> io::Result<TcpStream> {
    let patience = || deadline.remaining().max(Duration::from_millis(1));
    let mut stream = Err(io::Error::other("the host has no address"));
    for candidate in address.to_socket_addrs()? {
        stream = stream.or_else(|_| TcpStream::connect_timeout(&candidate, patience()));
    }
    let stream = stream?;
    stream.set_read_timeout(Some(patience()))?;
    Ok(stream)
}

/// The browser's small server always gives a length, and keeps the connection open.
fn get(address: &str, path: &str, deadline: Deadline) -> io::Result<Value> {
    let mut stream = connect(address, deadline)?;
    stream.write_all(format!("GET /{path} HTTP/1.1\r\nHost: {address}\r\n\r\n").as_bytes())?;
    let mut answer = BufReader::new(stream.take(LARGEST_ANSWER));
    let mut length = 0;
    for line in answer.by_ref().lines() {
        let line = line?.to_ascii_lowercase();
        match line.strip_prefix("content-length:") {
            Some(number) => length = number.trim().parse().unwrap_or(0),
            None if line.is_empty() => break,
            None => {}
        }
    }
    parse(&io::read_to_string(answer.take(length))?)
        .map_err(|_| io::Error::other("what answers is not a browser's debugging port"))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn an_endpoint_is_a_port_an_address_or_a_url() {
        assert_eq!(split("9222"), Some(("127.0.0.1:9222".into(), "")));
        assert_eq!(
            split("http://localhost:1/"),
            Some(("localhost:1".into(), ""))
        );
        assert_eq!(
            split("ws://[::1]:2/devtools/page/A"),
            Some(("[::1]:2".into(), "devtools/page/A"))
        );
        for bad in [
            "",
            "localhost",
            "https://localhost:1",
            "a b:1",
            ":1",
            "99999",
        ] {
            assert_eq!(split(bad), None, "{bad}");
        }
    }
}
