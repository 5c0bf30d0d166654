//! The processes that make up the target.

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use wfth_model::driver::{Error, Note, Result};
use wfth_process::Child;

/// A launched program with all that it starts, or one process that was attached to. Clones share it.
#[derive(Clone)]
pub struct Processes(Arc<Mutex<Kind>>);

enum Kind {
    Launched {
        child: Box<Child>,
        verdicts: HashMap<u32, bool>,
        /// The first process ended while others went on, so its exit code is not the app's.
        was_launcher: bool,
    },
    Attached(u32),
}

impl Processes {
    pub fn launched(child: Child) -> Self {
        Self(Arc::new(Mutex::new(Kind::Launched {
            child: Box::new(child),
            verdicts: HashMap::new(),
            was_launcher: false,
        })))
    }

    pub fn attached(pid: u32) -> Self {
        Self(Arc::new(Mutex::new(Kind::Attached(pid))))
    }

    fn kind(&self) -> MutexGuard<'_, Kind> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_launched(&self) -> bool {
        matches!(*self.kind(), Kind::Launched { .. })
    }

    pub fn contains(&self, pid: u32) -> bool {
        match &mut *self.kind() {
            Kind::Launched {
                child, verdicts, ..
            } => *verdicts.entry(pid).or_insert_with(|| child.contains(pid)),
            Kind::Attached(own) => *own == pid,
        }
    }

    /// [`Error::Exited`] once the app has ended. `owner` is the process of its main window, if it
    /// has had one: when that crashes, a helper that it leaves behind is not the app.
    pub fn check(&self, owner: Option<u32>) -> Result<()> {
        match &mut *self.kind() {
            Kind::Attached(pid) if is_running(*pid) => Ok(()),
            Kind::Attached(_) => Err(Error::Exited(None)),
            Kind::Launched {
                child,
                was_launcher,
                ..
            } => {
                let Some(code) = child.exit_code() else {
                    return Ok(());
                };
                let has_crashed = code != 0 && owner == Some(child.id());
                if !has_crashed && (owner.is_some_and(is_running) || !child.has_ended()) {
                    *was_launcher |= owner != Some(child.id());
                    return Ok(());
                }
                Err(Error::Exited((!*was_launcher || code != 0).then_some(code)))
            }
        }
    }

    pub fn notes(&self) -> Vec<Note> {
        match &mut *self.kind() {
            Kind::Launched { child, .. } => child.notes(),
            Kind::Attached(_) => Vec::new(),
        }
    }

    /// Ends a launched app.
    pub fn stop(&self, grace: Duration) {
        if let Kind::Launched { child, .. } = &mut *self.kind() {
            child.stop(grace);
        }
    }
}

fn read(pid: u32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default())
        .into_owned()
}

pub fn is_running(pid: u32) -> bool {
    read(pid, "stat")
        .rsplit_once(") ")
        .is_some_and(|(_, rest)| !rest.starts_with(['Z', 'X']))
}

/// Whether it has begun to exit. It gives up its memory before its sockets, and both before its
/// parent can know.
pub fn is_leaving(pid: u32) -> bool {
    read(pid, "cmdline").is_empty()
}

pub fn name(pid: u32) -> String {
    let short = read(pid, "comm").trim_end().to_owned();
    // The kernel keeps only 15 bytes of a name.
    let arguments = read(pid, "cmdline");
    let mut programs = arguments
        .split('\0')
        .take(2)
        .filter_map(|it| it.rsplit('/').next());
    programs
        .find(|it| short.len() == 15 && it.starts_with(&short))
        .map_or(short.clone(), str::to_owned)
}

pub fn command_line(pid: u32) -> String {
    read(pid, "cmdline")
        .trim_end_matches('\0')
        .replace('\0', " ")
}

/// A variable of the environment that it started with.
pub fn variable(pid: u32, name: &str) -> Option<String> {
    let all = read(pid, "environ");
    let value = all
        .split('\0')
        .find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
    value.filter(|it| !it.is_empty()).map(str::to_owned)
}

/// Whether it has loaded a toolkit that can tell of its controls.
pub fn has_toolkit(pid: u32) -> bool {
    let libraries = read(pid, "maps");
    ["libQt5Gui", "libQt6Gui", "libgtk-3", "libgtk-4"]
        .iter()
        .any(|it| libraries.contains(it))
}
