//! Handing the terminal to another program.

use std::process::{Command, ExitCode};

use wfth_lab::{Error, Result};

/// Runs `command` with this process's stdio, and returns its exit code.
pub fn pass_through(command: &mut Command) -> Result<ExitCode> {
    let status = command.status().map_err(|error| {
        let program = command.get_program().display();
        Error::new(format!("cannot start `{program}`: {error}"))
    })?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
