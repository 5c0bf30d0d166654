//! Running other programs, with errors that name the command.

use std::{
    env,
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
    process::{Command, Stdio},
};

use crate::{Error, Result, workspace_dir};

/// Runs `command` to its end, showing its output on stderr, and fails unless it succeeds.
///
/// Stdout is left alone because it may be carrying the data of `cargo xtask windows`.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .status()
        .map_err(|error| not_started(command, &error))?;
    if status.success() {
        return Ok(());
    }
    Err(Error::new(format!("`{}` failed ({status})", line(command))))
}

/// Runs `command` to its end and returns its stdout. On failure the error holds all its output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| not_started(command, &error))?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    if output.status.success() {
        return Ok(stdout.trim_end().to_owned());
    }
    Err(Error::new(format!(
        "`{}` failed ({}):\n{stdout}{}",
        line(command),
        output.status,
        String::from_utf8_lossy(&output.stderr)
    )))
}

/// Cargo, in the workspace's root.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(workspace_dir());
    // Cargo describes the running package in these. Build scripts watch some of them, so passing
    // them on would rebuild crates that a plain `cargo build` has just built.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// Looks `name` up on `PATH`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) {
        &[".exe", ".cmd"]
    } else {
        &[""]
    };
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|dir| {
            endings
                .iter()
                .map(move |end| dir.join(format!("{name}{end}")))
        })
        .find(|path| path.is_file())
}

/// `PATH` with `dir` put first.
pub(crate) fn path_with(dir: PathBuf) -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::join_paths([dir].into_iter().chain(env::split_paths(&path)))
        .map_err(|error| Error::new(format!("cannot extend PATH: {error}")))
}

/// Tells the person what is going on. Unlike `eprintln!`, the test harness does not hide this.
pub(crate) fn announce(message: &str) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "lab: {message}");
}

pub(crate) fn not_started(command: &Command, error: &io::Error) -> Error {
    Error::new(format!("cannot start `{}`: {error}", line(command)))
}

pub(crate) fn line(command: &Command) -> String {
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}
