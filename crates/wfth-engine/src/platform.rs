//! Choosing the driver. This is the only file of the engine that knows there are platforms.

use std::time::Duration;

use wfth_model::Deadline;
use wfth_model::driver::{Diagnosis, Driver, Result, Settings, Target, WindowInfo};

#[cfg(not(windows))]
use wfth_linux as desktop;
#[cfg(windows)]
use wfth_windows as desktop;

/// Starts or attaches to `target`, and returns once it has a window.
pub fn open(target: &Target, settings: &Settings, timeout: Duration) -> Result<Box<dyn Driver>> {
    let deadline = Deadline::after(timeout);
    match target {
        Target::Url(_) | Target::Cdp(_) => wfth_web::open(target, settings, deadline),
        _ => desktop::open(target, settings, deadline),
    }
}

/// The top-level windows of this desktop.
pub fn list(settings: &Settings, timeout: Duration) -> Result<Vec<WindowInfo>> {
    desktop::list(settings, Deadline::after(timeout))
}

/// What works on this machine, under a heading for each part of wfth.
pub fn doctor() -> Vec<(&'static str, Vec<Diagnosis>)> {
    vec![
        ("desktop", desktop::doctor()),
        ("web", wfth_web::doctor()),
        ("ocr", wfth_vision::diagnose()),
    ]
}

/// The name of the pointer and keyboard that `target` would share with other apps.
pub(crate) fn shared_desktop(target: &Target, settings: &Settings) -> Option<String> {
    match target {
        Target::Url(_) | Target::Cdp(_) => None,
        _ if cfg!(windows) => Some(std::env::var("SESSIONNAME").unwrap_or_default()),
        Target::Launch(_) if settings.headless => None,
        _ => settings
            .display
            .clone()
            .or_else(|| std::env::var("DISPLAY").ok())
            .filter(|it| !it.is_empty()),
    }
}
