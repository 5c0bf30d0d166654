//! Which windows UI Automation reads, and the elements that it has found.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};

use wfth_model::driver::{Backend, Error, Result};

use crate::app::{Call, lock};
use crate::native::{Kind, once};
use crate::sys::automation::{self, Automated, Automation};
use crate::sys::window::Window;

/// How the window classes begin of toolkits that draw their own controls.
const TOOLKITS: &[&str] = &[
    "ApplicationFrameWindow",
    "Avalonia",
    "Chrome_",
    "GlassWndClass",
    "HwndWrapper[",
    "Microsoft.UI.",
    "MozillaWindowClass",
    "Qt5",
    "Qt6",
    "WinUIDesktop",
    "Windows.UI.",
];

/// An element that has been given a handle.
#[derive(Clone)]
pub struct Found {
    pub element: Automated,
    /// The runtime id of the element around it, unless that is its window.
    pub parent: Option<Vec<i32>>,
    /// The name that a label beside it gives it.
    pub label: Option<String>,
    /// It has been seen to mask its text.
    pub is_password: bool,
}

#[derive(Default)]
pub struct Session {
    client: OnceLock<Automation>,
    found: Mutex<HashMap<(Window, Vec<i32>), Found>>,
    has_served: AtomicBool,
}

fn is_toolkit(class: &str) -> bool {
    TOOLKITS.iter().any(|it| class.starts_with(it))
}

/// Whether UI Automation is to read `window`.
pub fn serves(call: Call, window: Window, is_top: bool) -> Result<bool> {
    let serves = match call.app.backend {
        Backend::Auto => is_automated(call, window, is_top)?,
        backend => backend == Backend::Uia,
    };
    call.app
        .automation
        .has_served
        .fetch_or(serves, Ordering::Relaxed);
    Ok(serves)
}

/// Whether the controls in `window` are elements of UI Automation, and not windows.
pub fn draws_own_controls(call: Call, window: Window) -> Result<bool> {
    Ok(call.app.backend != Backend::Msaa && is_automated(call, window, window.parent().is_none())?)
}

fn is_automated(call: Call, window: Window, is_top: bool) -> Result<bool> {
    let control = call.app.control(window);
    let ask = || {
        let is_unknown = is_top && !control.is_winforms() && control.kind(call)? == Kind::Other;
        Ok(is_toolkit(&control.class) || (is_unknown && automation::has_provider(window)))
    };
    once(&control.is_automated, ask).copied()
}

impl Session {
    pub fn sources(&self, backend: Backend, main: Window) -> &'static str {
        match backend {
            Backend::Uia => "uia",
            Backend::Auto if is_toolkit(&main.class()) => "uia",
            Backend::Auto if self.has_served.load(Ordering::Relaxed) => "msaa+uia",
            _ => "msaa",
        }
    }

    pub(super) fn client(&self) -> Result<&Automation> {
        once(&self.client, Automation::new)
    }

    pub(super) fn remember(&self, window: Window, id: Vec<i32>, found: Found) {
        let replaced = lock(&self.found).insert((window, id), found);
        drop(replaced);
    }

    pub(super) fn recall(&self, window: Window, id: &[i32]) -> Result<Found> {
        lock(&self.found)
            .get(&(window, id.to_vec()))
            .cloned()
            .ok_or(Error::Stale)
    }

    /// Whether a password field has been found in a top-level window.
    pub fn has_seen_password(&self, top: Window) -> bool {
        lock(&self.found)
            .iter()
            .any(|(key, found)| found.is_password && key.0.root() == top)
    }

    pub fn forget(&self, is_gone: impl Fn(Window) -> bool) {
        // Releasing an element may wait for the app, so it happens after the lock is let go.
        let gone: Vec<_> = lock(&self.found)
            .extract_if(|key, _| is_gone(key.0))
            .collect();
        drop(gone);
    }
}
