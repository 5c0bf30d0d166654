//! Tesseract for Wine desktops. Neither Debian nor conda-forge builds it for Windows, so a small
//! Windows program passes each call over the loopback to the host's.

use std::{
    fs,
    hash::{BuildHasher, RandomState},
    io::{self, BufRead, BufReader, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::PathBuf,
    process::{Command, Stdio},
    sync::Mutex,
    thread,
};

use crate::{
    Error, Result, apt,
    cache::{self, Part},
    command::output,
    cross,
    error::At,
};

const SOURCE: &str = include_str!("bin/tesseract_relay.rs");

/// The Windows program.
pub(crate) fn program() -> Result<PathBuf> {
    let part = Part {
        name: "tesseract-relay",
        what: "a tesseract.exe that calls this machine's Tesseract",
        recipe: &[SOURCE],
    };
    let dir = part.ensure(|dir| {
        let work = dir.join("work");
        cache::write(&work.join("Cargo.toml"), cross::BARE_PACKAGE)?;
        cache::write(&work.join("src/main.rs"), SOURCE)?;
        output(
            cross::cargo()?
                .args(["build", "--release", "--manifest-path"])
                .arg(work.join("Cargo.toml"))
                .env("CARGO_TARGET_DIR", &work),
        )?;
        let built = work.join(cross::TARGET).join("release/bare.exe");
        fs::rename(&built, dir.join("tesseract.exe")).at(&built)?;
        fs::remove_dir_all(&work).at(&work)
    })?;
    Ok(dir.join("tesseract.exe"))
}

/// The address and password at which this process answers that program, for as long as it runs.
pub(crate) fn serve() -> Result<String> {
    static SERVING: Mutex<Option<String>> = Mutex::new(None);

    let mut serving = SERVING.lock().unwrap_or_else(|poison| poison.into_inner());
    if let Some(contact) = &*serving {
        return Ok(contact.clone());
    }
    apt::install(apt::OCR)?;
    let failed = |error| Error::new(format!("cannot listen on the loopback: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(failed)?;
    let password = format!("{:016x}", RandomState::new().hash_one(()));
    let contact = format!("{} {password}", listener.local_addr().map_err(failed)?);
    thread::spawn(move || {
        for caller in listener.incoming().flatten() {
            let password = password.clone();
            thread::spawn(move || {
                answer(&caller, &password).or_else(|error| write!(&caller, "1 0\n{error}"))
            });
        }
    });
    Ok(serving.insert(contact).clone())
}

fn answer(mut caller: &TcpStream, password: &str) -> io::Result<()> {
    let mut request = BufReader::new(caller);
    let mut lines = (&mut request).lines().map_while(io::Result::ok);
    if lines.next().as_deref() != Some(password) {
        return Ok(());
    }
    let mut tesseract = Command::new("tesseract")
        .args(lines.take_while(|line| !line.is_empty()))
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    if let Some(mut stdin) = tesseract.stdin.take() {
        // It reads all before it writes. If it stops reading, its exit code says why.
        let _ = io::copy(&mut request, &mut stdin);
    }
    let ran = tesseract.wait_with_output()?;
    let head = format!("{} {}\n", ran.status.code().unwrap_or(1), ran.stdout.len());
    caller.write_all(&[head.into_bytes(), ran.stdout, ran.stderr].concat())
}
