//! Private X displays.

use std::{ffi::OsStr, process::Command};

use crate::{Error, Result, apt, cache::script, command::output, keeper::Keeper};

/// An Xvfb display with the openbox window manager. It ends when dropped.
#[derive(Debug)]
pub struct Display {
    name: String,
    _keeper: Keeper,
}

impl Display {
    /// The width and height of the screen that [`Display::start`] makes.
    pub const SIZE: (u32, u32) = (1280, 1024);

    /// Starts a display, and waits until its window manager is at work.
    pub fn start() -> Result<Self> {
        Self::with_size(Self::SIZE.0, Self::SIZE.1)
    }

    /// Starts a display whose screen has this size in pixels.
    pub fn with_size(width: u32, height: u32) -> Result<Self> {
        if cfg!(windows) {
            return Err(Error::new("a private display needs Linux"));
        }
        apt::install(apt::DISPLAY)?;
        let mut command = Command::new("bash");
        command.arg(script("display.sh"));
        let (keeper, name) = Keeper::start(command.arg(format!("{width}x{height}")))?;
        Ok(Self {
            name,
            _keeper: keeper,
        })
    }

    /// The value of `DISPLAY` for this display, such as `:3`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A command whose windows open on this display.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.name)
            .env("LC_ALL", "C.UTF-8")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XMODIFIERS");
        command
    }

    /// Runs xdotool on this display and returns what it printed.
    pub fn xdotool(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String> {
        output(self.command("xdotool").args(args))
    }
}
