//! What the `wfth-*` commands do: run the `wfth` that is installed beside them.

use std::env;
use std::io;
use std::process::{Command, ExitCode};

const RUNTIME_ERROR: u8 = 3;

/// Runs `wfth subcommand` with this process's arguments.
pub fn to(subcommand: &str) -> ExitCode {
    let name = format!("wfth{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|own| own.with_file_name(&name));
    let program = beside.ok().filter(|it| it.is_file()).unwrap_or(name.into());
    let mut command = Command::new(&program);
    command.arg(subcommand).args(env::args_os().skip(1));
    hand_over(command).unwrap_or_else(|error| {
        eprintln!("error: can't run {}: {error}", program.display());
        ExitCode::from(RUNTIME_ERROR)
    })
}

#[cfg(unix)]
fn hand_over(mut command: Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over(mut command: Command) -> io::Result<ExitCode> {
    // Ctrl+C reaches both processes, and this one must outlast the other's clean stop.
    _ = ctrlc::set_handler(|| {});
    let code = command
        .status()?
        .code()
        .and_then(|code| u8::try_from(code).ok());
    Ok(ExitCode::from(code.unwrap_or(RUNTIME_ERROR)))
}
