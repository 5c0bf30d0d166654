//! Finding and running Tesseract.

use std::env;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;

use wfth_model::Deadline;
use wfth_process::Child;

use crate::{Error, Result};

/// Names the program, where it is in none of the usual places.
pub(super) const OVERRIDE: &str = "WFTH_TESSERACT";

pub(super) fn find() -> Option<PathBuf> {
    if let Some(path) = env::var_os(OVERRIDE).filter(|path| !path.is_empty()) {
        return Some(path.into());
    }
    // Its Windows installer does not add it to the path.
    let installed = [
        ("ProgramFiles", ""),
        ("ProgramFiles(x86)", ""),
        ("LOCALAPPDATA", "Programs"),
        ("LOCALAPPDATA", ""),
    ];
    let installed = installed.into_iter().filter_map(|(root, folder)| {
        Some(
            Path::new(&env::var_os(root)?)
                .join(folder)
                .join("Tesseract-OCR"),
        )
    });
    let path = env::var_os("PATH").unwrap_or_default();
    let name = format!("tesseract{}", env::consts::EXE_SUFFIX);
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders
        .chain(installed)
        .map(|folder| folder.join(&name))
        .find(|file| file.is_file())
}

/// What `program` prints when it is given `input`.
pub(super) fn run(
    program: &Path,
    args: &[&str],
    input: Vec<u8>,
    deadline: Deadline,
) -> Result<String> {
    let mut command = Command::new(program);
    // Its threads only wait for each other on pictures of this size.
    command.args(args).env("OMP_THREAD_LIMIT", "1");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = Child::spawn(&mut command)
        .map_err(|why| Error::Ocr(format!("cannot start {}: {why}", program.display())))?;
    let (stdin, stdout, stderr) = child.take_pipes();
    // If it stops reading, its exit code says why.
    thread::spawn(move || stdin.map(|mut pipe| pipe.write_all(&input)));
    let (output, complaints) = (drain(stdout), drain(stderr));
    let output = output
        .recv_timeout(deadline.remaining())
        .map_err(|_| Error::OcrTimeout)?;
    child.wait(deadline);
    match child.exit_code() {
        Some(0) => Ok(output),
        Some(code) => {
            let complaints = complaints
                .recv_timeout(deadline.remaining())
                .unwrap_or_default();
            Err(Error::Ocr(format!(
                "exit code {code}: {}",
                wfth_model::text::excerpt(complaints.trim())
            )))
        }
        None => Err(Error::OcrTimeout),
    }
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receiver
}
