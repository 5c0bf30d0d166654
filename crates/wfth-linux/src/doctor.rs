//! What the Linux driver needs, and the command that installs what is missing.

use std::process::Command;
use std::time::Duration;

use wfth_model::Deadline;
use wfth_model::driver::{Diagnosis, Result, Settings};

use crate::atspi::apps;
use crate::desktop::{Desktop, MANAGERS, Session, find_program};
use crate::x11::connection::X11;

const PATIENCE: Duration = Duration::from_secs(30);

/// Each package manager's command, in the order of the names in a [`Package`].
const INSTALLERS: [(&str, &str); 4] = [
    ("apt-get", "sudo apt-get install"),
    ("dnf", "sudo dnf install"),
    ("pacman", "sudo pacman -S"),
    ("zypper", "sudo zypper install"),
];

type Package = [&'static str; 4];

const XVFB: Package = [
    "xvfb",
    "xorg-x11-server-Xvfb",
    "xorg-server-xvfb",
    "xorg-x11-server-Xvfb",
];
const OPENBOX: Package = ["openbox"; 4];
const DBUS: Package = ["dbus", "dbus-daemon", "dbus", "dbus-1"];
const AT_SPI: Package = ["at-spi2-core"; 4];
const XWAYLAND: Package = [
    "xwayland",
    "xorg-x11-server-Xwayland",
    "xorg-xwayland",
    "xwayland",
];
const FONT: Package = [
    "fonts-ipafont-gothic",
    "ipa-gothic-fonts",
    "otf-ipafont",
    "ipa-gothic-fonts",
];

/// Checks this machine. It starts a private display for a moment, to see that one works.
pub fn doctor() -> Vec<Diagnosis> {
    let session = Session::current();
    let mut found = vec![
        program("Xvfb", &["Xvfb"], "--headless", XVFB),
        program("window manager", MANAGERS, "--headless", OPENBOX),
        program("D-Bus", &["dbus-daemon"], "--headless", DBUS),
    ];
    if found.iter().all(|it| it.ok) {
        let headless = Settings {
            headless: true,
            ..Settings::default()
        };
        found.push(desktop("private display", &session, &headless));
    }
    found.push(match (&session.display, session.is_wayland) {
        (Some(_), _) => desktop("display", &session, &Settings::default()),
        (None, true) => lacking(
            "display",
            "this Wayland session has no XWayland, so apps can run only on a private display"
                .into(),
            XWAYLAND,
        ),
        (None, false) => working(
            "display",
            "there is none, so apps run on a private one".into(),
        ),
    });
    if session.is_wayland {
        found.push(working("Wayland", "apps are launched under XWayland; one that runs natively on Wayland can't be attached to".into()));
    }
    found.extend(japanese_font());
    found
}

fn working(name: &str, detail: String) -> Diagnosis {
    Diagnosis {
        name: name.into(),
        ok: true,
        detail,
        fix: None,
    }
}

fn lacking(name: &str, detail: String, package: Package) -> Diagnosis {
    let installer = INSTALLERS
        .iter()
        .position(|it| find_program(it.0).is_some())
        .unwrap_or(0);
    let fix = format!("{} {}", INSTALLERS[installer].1, package[installer]);
    Diagnosis {
        name: name.into(),
        ok: false,
        detail,
        fix: Some(fix),
    }
}

fn program(name: &str, candidates: &[&str], needed_by: &str, package: Package) -> Diagnosis {
    match candidates.iter().find_map(|it| find_program(it)) {
        Some(path) => working(name, path.display().to_string()),
        None => lacking(
            name,
            format!("{} is not on PATH, and {needed_by} needs it", candidates[0]),
            package,
        ),
    }
}

fn desktop(name: &str, session: &Session, settings: &Settings) -> Diagnosis {
    let deadline = Deadline::after(PATIENCE);
    let lacks = || -> Result<Vec<&str>> {
        let desktop = Desktop::for_launch(session, settings, deadline)?;
        apps::subscribe(&desktop.accessibility, deadline)?;
        let x11 = X11::connect(&desktop.display)?;
        Ok(["XTEST", "RECORD"]
            .into_iter()
            .filter(|it| !x11.has_extension(it))
            .collect())
    };
    let detail = match lacks() {
        Ok(lacks) if lacks.is_empty() => {
            return working(name, "trees, input and recording work".into());
        }
        Ok(lacks) => format!("its X server lacks {}; use --headless", lacks.join(" and ")),
        Err(error) => error.to_string(),
    };
    match detail.split_once("; `wfth doctor`") {
        Some((cause, _)) if cause.contains("accessibility") => lacking(name, cause.into(), AT_SPI),
        Some((cause, _)) => lacking(name, cause.into(), DBUS),
        None => Diagnosis {
            ok: false,
            ..working(name, detail)
        },
    }
}

/// Nothing is said where there is no way to ask.
fn japanese_font() -> Option<Diagnosis> {
    let fonts = Command::new("fc-list")
        .args([":lang=ja", "family"])
        .output()
        .ok()?
        .stdout;
    Some(match String::from_utf8_lossy(&fonts).lines().next() {
        Some(font) => working("Japanese font", font.into()),
        None => lacking(
            "Japanese font",
            "there is none, so Japanese text is drawn as boxes".into(),
            FONT,
        ),
    })
}
