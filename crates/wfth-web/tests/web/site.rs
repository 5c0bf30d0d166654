//! Servers on loopback: the web sample, and the pages in `pages/`.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, thread};

use wfth_process::Child;

/// Starts the web sample, and gives its URL.
pub fn sample(args: &[&str]) -> (Child, String) {
    let mut command = Command::new(wfth_lab::python().unwrap());
    command.arg(wfth_lab::samples_dir().join("web/server.py"));
    command.args(["--port", "0"]).args(args);
    let mut server = Child::spawn(command.stdout(Stdio::piped())).unwrap();
    let stdout = BufReader::new(server.take_pipes().1.unwrap());
    (server, stdout.lines().next().unwrap().unwrap())
}

/// The URL of a file in `pages/`.
pub fn page(name: &str) -> String {
    static PORT: LazyLock<u16> = LazyLock::new(|| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                thread::spawn(move || answer(&stream));
            }
        });
        port
    });
    format!("http://127.0.0.1:{}/{name}", *PORT)
}

/// Serves a file. `?slow` makes a server that is slow, `?late` one that takes seconds, `?held` one
/// that never answers, `?endless` one that sends only headers, and `?broken` one that fails.
fn answer(mut stream: &TcpStream) -> Option<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request = lines.next()?;
    lines.find(String::is_empty);
    let target = request.split(' ').nth(1)?.trim_start_matches('/');
    let (name, query) = target.split_once('?').unwrap_or((target, ""));
    match query {
        "slow" => thread::sleep(Duration::from_millis(300)),
        "late" => thread::sleep(Duration::from_secs(4)),
        "endless" => {
            let head = "HTTP/1.1 200 -\r\nContent-Type: application/json\r\nCache-Control: no-store\r\n\r\n";
            stream.write_all(head.as_bytes()).ok()?;
            return lines.last().map(drop);
        }
        "held" => return lines.last().map(drop),
        _ => {}
    }
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/web/pages");
    let (status, body) = match fs::read(file.join(name)) {
        Ok(_) if query == "broken" => (500, Vec::new()),
        Ok(body) => (200, body),
        Err(_) => (404, Vec::new()),
    };
    let kind = if name.ends_with(".js") {
        "javascript"
    } else {
        "html"
    };
    let head = format!(
        "HTTP/1.1 {status} -\r\nContent-Type: text/{kind}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.into_bytes(), body].concat()).ok()
}
