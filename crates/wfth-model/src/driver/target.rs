//! What to open, and how.

use std::path::PathBuf;

use crate::WindowId;

/// An app to start or to attach to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// Start a desktop program. The windows of the processes that it starts count as its own, also
    /// after it has exited.
    Launch(Launch),
    /// The running app whose process name has this in it, in any letter case. A whole name wins
    /// over a part, and several equal matches are an error that lists them.
    Process(String),
    /// The running app with this process id.
    Pid(u32),
    /// The running app that owns this window, which becomes the root.
    Window(WindowId),
    /// Start a browser on this page.
    Url(String),
    /// The front page of the browser at this debugging endpoint.
    Cdp(String),
}

/// A program to start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// An absolute path, or a bare name for the system to look up.
    pub program: PathBuf,
    /// Its arguments.
    pub args: Vec<String>,
    /// Its working directory.
    pub cwd: Option<PathBuf>,
    /// Variables to add to its environment.
    pub env: Vec<(String, String)>,
}

/// How to open a target. A driver ignores what does not apply to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Start the app on a private display. That also happens where there is no display.
    pub headless: bool,
    /// The X display to use in place of `DISPLAY`.
    pub display: Option<String>,
    /// Where trees come from on Windows.
    pub backend: Backend,
    /// A saved browser login, in Playwright's storage-state format.
    pub auth: Option<PathBuf>,
}

/// Where trees come from on Windows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// MSAA for WinForms and Win32 windows, and UI Automation for the rest.
    #[default]
    Auto,
    /// UI Automation.
    Uia,
    /// MSAA and Win32 messages.
    Msaa,
}

impl std::str::FromStr for Backend {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "uia" => Ok(Self::Uia),
            "msaa" => Ok(Self::Msaa),
            _ => Err(format!("`{name}` is not one of auto, uia and msaa")),
        }
    }
}
