//! What this machine lacks for driving Windows apps.

use std::time::Duration;

use wfth_model::Deadline;
use wfth_model::driver::{Diagnosis, Error, Result};

use crate::foreground;
use crate::sys::automation::Automation;
use crate::sys::hooks::{Device, Hooks};
use crate::sys::process::Process;
use crate::sys::screen::{self, PhysicalPixels};
use crate::worker::Worker;

const HIGH_INTEGRITY: u32 = 0x3000;

type Check = fn() -> Result<String>;

/// Checks the desktop, scaling, hooks, UI Automation and this process's rights.
pub fn doctor() -> Vec<Diagnosis> {
    let checks: [(&str, Check); 5] = [
        ("desktop", desktop),
        ("scaling", scaling),
        ("input hooks", hooks),
        ("UI Automation", automation),
        ("rights", rights),
    ];
    let mut worker = Worker::default();
    let diagnose = |(name, check): (&str, _)| {
        let outcome = worker.run("checking", Deadline::after(Duration::from_secs(20)), check);
        Diagnosis {
            name: name.into(),
            ok: outcome.is_ok(),
            detail: outcome.unwrap_or_else(|error| error.to_string()),
            fix: None,
        }
    };
    checks.into_iter().map(diagnose).collect()
}

fn desktop() -> Result<String> {
    foreground::check_desktop().map(|()| "unlocked, and takes input".into())
}

fn scaling() -> Result<String> {
    if !PhysicalPixels::enter().is_in_force() {
        let needed = "clicks miss on a scaled screen before Windows 10 version 1703";
        return Err(Error::Unsupported(needed.into()));
    }
    let monitors = screen::monitors().into_iter();
    let sizes = monitors.map(|it| format!("{}x{} at {}%", it.rect.w, it.rect.h, it.dpi * 100 / 96));
    Ok(sizes.collect::<Vec<_>>().join(", "))
}

fn hooks() -> Result<String> {
    match Hooks::start(&[], &[Device::Mouse, Device::Keyboard], drop) {
        Ok(_) => Ok("can be installed".into()),
        Err(error) => Err(Error::Blocked(format!("recording will not work: {error}"))),
    }
}

fn automation() -> Result<String> {
    Automation::new().map(|_| "available".into())
}

fn rights() -> Result<String> {
    let level = Process::open(std::process::id()).and_then(|it| it.integrity());
    Ok(match level {
        Some(HIGH_INTEGRITY..) => "administrator, so any app can be driven".into(),
        _ => "ordinary, so an app that runs as administrator can't be driven".into(),
    })
}
