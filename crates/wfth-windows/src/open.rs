//! Listing windows, and starting or attaching to an app.

use std::collections::HashMap;
use std::sync::Arc;

use wfth_model::Deadline;
use wfth_model::driver::{Driver, Error, Result, Settings, Target, WindowInfo};
use wfth_process::{Child, command_for, select_window};

use crate::app::{self, App, Call, Processes, lock};
use crate::driver::WindowsDriver;
use crate::foreground;
use crate::sys::process::{ELEVATED, Process};
use crate::sys::window::{self, Window};

/// The top-level windows that a person can see, the frontmost first.
pub fn list(_: &Settings, _: Deadline) -> Result<Vec<WindowInfo>> {
    let mut windows = shown_windows();
    windows.retain(|window| !window.title.is_empty());
    Ok(windows)
}

fn shown_windows() -> Vec<WindowInfo> {
    let mut names = HashMap::new();
    let shown = window::top_levels()
        .into_iter()
        .filter(|it| app::is_shown(*it));
    shown
        .map(|window| {
            let pid = window.pid();
            let name = || Process::open(pid).map(|it| it.name()).unwrap_or_default();
            WindowInfo {
                hwnd: window.id(),
                title: window.title(),
                process: names.entry(pid).or_insert_with(name).clone(),
                pid,
            }
        })
        .collect()
}

/// Starts or attaches to `target`, and returns once it has a window.
pub fn open(target: &Target, settings: &Settings, deadline: Deadline) -> Result<Box<dyn Driver>> {
    let (processes, chosen) = match target {
        Target::Launch(launch) => {
            let child = Child::launch(&mut command_for(launch))?;
            if settings.survives_kill {
                child.survive_our_kill();
            }
            (Processes::Launched(child), None)
        }
        _ => {
            let windows = shown_windows();
            let found = select_window(&windows, target)?;
            let process = Process::open(found.pid).ok_or(Error::Blocked(ELEVATED.into()))?;
            let chosen =
                Window::from_bits(found.hwnd.0).filter(|_| matches!(target, Target::Window(_)));
            (Processes::Attached(found.pid, process), chosen)
        }
    };
    let app = Arc::new(App::new(processes, chosen, settings.backend));
    let main = await_window(Call {
        app: &app,
        deadline,
    })?;
    foreground::check_rights(main)?;
    let mut driver = WindowsDriver::new(app, main)?;
    driver.warm_up(deadline);
    Ok(Box::new(driver))
}

fn await_window(call: Call) -> Result<Window> {
    let mut main = None;
    let waited = call.poll(|| {
        call.app.check_running()?;
        main = call.app.main();
        Ok(main.is_some())
    });
    let Some(main) = main else {
        let what = match waited {
            Err(error) => format!("{error} before it showed a window"),
            Ok(_) => "the app showed no window in time".into(),
        };
        return Err(Error::NotFound(what + &last_words(call.app)));
    };
    Ok(main)
}

fn last_words(app: &App) -> String {
    const LINES: usize = 10;
    let Processes::Launched(child) = &mut *lock(&app.processes) else {
        return String::new();
    };
    let notes = child.notes();
    let last = &notes[notes.len().saturating_sub(LINES)..];
    last.iter()
        .map(|note| format!("\n  {}", note.text))
        .collect()
}
