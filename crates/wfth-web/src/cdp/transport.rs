//! The two ways in which messages travel: a pair of pipes, or a WebSocket.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};

use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

/// Both directions of a connection, each for a thread of its own.
pub struct Transport {
    /// Waits for the next message, and gives `None` at the end.
    pub(super) receive: Box<dyn FnMut() -> Option<String> + Send>,
    /// Sends a message, and says whether it could. Dropping it hangs up.
    pub(super) send: Box<dyn FnMut(String) -> bool + Send>,
}

/// Ends the socket for its reader too.
struct Sender(WebSocket<TcpStream>);

impl Drop for Sender {
    fn drop(&mut self) {
        _ = self.0.get_ref().shutdown(Shutdown::Both);
    }
}

impl Transport {
    /// Pipes on which each message ends in a NUL.
    pub fn pipes(from: impl Read + Send + 'static, mut to: impl Write + Send + 'static) -> Self {
        let mut from = BufReader::with_capacity(1 << 16, from);
        Self {
            receive: Box::new(move || {
                let mut message = Vec::new();
                from.read_until(0, &mut message).ok()?;
                message.pop_if(|last| *last == 0)?;
                Some(String::from_utf8_lossy(&message).into_owned())
            }),
            send: Box::new(move |message| to.write_all((message + "\0").as_bytes()).is_ok()),
        }
    }

    /// Opens the WebSocket at `url` on `stream`, whose timeouts limit only the handshake.
    pub fn websocket(url: &str, stream: TcpStream) -> io::Result<Self> {
        let config = WebSocketConfig::default()
            .max_message_size(None)
            .max_frame_size(None);
        let (mut reader, _) = tungstenite::client::client_with_config(url, stream, Some(config))
            .map_err(|error| io::Error::other(error.to_string()))?;
        let stream = reader.get_ref();
        stream.set_read_timeout(None)?;
        stream.set_nodelay(true)?;
        let socket = WebSocket::from_raw_socket(stream.try_clone()?, Role::Client, None);
        let mut sender = Sender(socket);
        Ok(Self {
            receive: Box::new(move || {
                loop {
                    if let Message::Text(text) = reader.read().ok()? {
                        return Some(text.as_str().to_owned());
                    }
                }
            }),
            send: Box::new(move |message| sender.send(message)),
        })
    }
}

impl Sender {
    fn send(&mut self, message: String) -> bool {
        self.0.send(Message::text(message)).is_ok()
    }
}
