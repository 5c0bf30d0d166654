//! Scripts that keep servers running for as long as their owner lives.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use crate::{
    Error, Result,
    command::{line, not_started},
};

/// A script that starts servers, prints one line when they are ready, and stops them when its
/// stdin closes. The system closes that pipe however this process ends, so nothing is left behind
/// by Ctrl+C, a kill or a value that is never dropped.
#[derive(Debug)]
pub(crate) struct Keeper(Child);

impl Keeper {
    /// Starts the script, and returns it with the line that it printed.
    pub fn start(command: &mut Command) -> Result<(Self, String)> {
        // Out of the terminal's process group, Ctrl+C cannot cut the script's clean-up short.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut keeper = Self(spawned.map_err(|error| not_started(command, &error))?);

        let mut ready = String::new();
        if let Some(stdout) = keeper.0.stdout.take() {
            BufReader::new(stdout).read_line(&mut ready)?;
        }
        if ready.trim().is_empty() {
            return Err(Error::new(format!(
                "`{}` ended before it was ready; its messages are on stderr",
                line(command)
            )));
        }
        Ok((keeper, ready.trim().to_owned()))
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        // An error means that the script is gone already.
        let _ = self.0.wait();
    }
}
