//! Which display to use, given the session that wfth runs in.

use wfth_model::driver::{Error, Settings};

/// What the environment says of the person's desktop.
#[derive(Clone, Debug, Default)]
pub struct Session {
    pub display: Option<String>,
    pub bus: Option<String>,
    pub is_wayland: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Place {
    /// The person's own display, with their session bus if they have one.
    Own {
        display: String,
        bus: Option<String>,
    },
    /// A display that is running, but not this session's.
    Other(String),
    Private,
}

impl Session {
    pub fn current() -> Self {
        Self::from_variables(|name| std::env::var(name).ok().filter(|it| !it.is_empty()))
    }

    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let usual_bus = || {
            let path = format!("{}/bus", variable("XDG_RUNTIME_DIR")?);
            std::fs::exists(&path)
                .ok()?
                .then(|| format!("unix:path={path}"))
        };
        Self {
            display: variable("DISPLAY"),
            bus: variable("DBUS_SESSION_BUS_ADDRESS").or_else(usual_bus),
            is_wayland: variable("WAYLAND_DISPLAY").is_some()
                || variable("XDG_SESSION_TYPE").as_deref() == Some("wayland"),
        }
    }

    /// Where to launch an app. In a Wayland session, the display is XWayland's.
    pub fn place(&self, settings: &Settings) -> Place {
        match (&settings.display, &self.display) {
            _ if settings.headless => Place::Private,
            (Some(asked), own) if own.as_ref() != Some(asked) => Place::Other(asked.clone()),
            (_, Some(display)) => Place::Own {
                display: display.clone(),
                bus: self.bus.clone(),
            },
            _ => Place::Private,
        }
    }

    /// Why there is nothing to attach to without a display.
    pub fn no_display(&self) -> Error {
        Error::Blocked(match self.is_wayland {
            true => format!("this Wayland session has no XWayland. {WAYLAND_ADVICE}"),
            false => "there is no display to look for running apps on: set DISPLAY, or let wfth launch the app".into(),
        })
    }

    /// Adds to the news that an app has no window on the display what Wayland has to do with it.
    pub fn explain(&self, error: Error) -> Error {
        match error {
            Error::NotFound(text) if self.is_wayland => {
                Error::NotFound(format!("{text}. {WAYLAND_ADVICE}"))
            }
            other => other,
        }
    }
}

const WAYLAND_ADVICE: &str = "wfth can't attach to an app that runs natively on Wayland, which lets no program send \
    input to another or see its windows. Let wfth launch it, or start it with `GDK_BACKEND=x11 QT_QPA_PLATFORM=xcb`";

#[cfg(test)]
mod tests {
    use super::*;

    fn session(variables: &[(&str, &str)]) -> Session {
        Session::from_variables(|name| {
            variables
                .iter()
                .find(|it| it.0 == name)
                .map(|it| it.1.to_owned())
        })
    }

    #[test]
    fn a_wayland_session_launches_under_xwayland_or_else_on_a_private_display() {
        let with = session(&[("WAYLAND_DISPLAY", "wayland-0"), ("DISPLAY", ":0")]);
        assert_eq!(
            with.place(&Settings::default()),
            Place::Own {
                display: ":0".into(),
                bus: None
            }
        );
        let without = session(&[("WAYLAND_DISPLAY", "wayland-0")]);
        assert_eq!(without.place(&Settings::default()), Place::Private);
    }

    #[test]
    fn an_app_that_is_not_found_in_a_wayland_session_is_explained() {
        let missing = || Error::NotFound("no window".into());
        let wayland = session(&[("XDG_SESSION_TYPE", "wayland"), ("DISPLAY", ":0")]);
        assert!(
            wayland
                .explain(missing())
                .to_string()
                .contains("natively on Wayland")
        );
        assert!(wayland.no_display().to_string().contains("GDK_BACKEND=x11"));
        assert_eq!(session(&[("DISPLAY", ":0")]).explain(missing()), missing());
    }

    #[test]
    fn another_display_does_not_get_this_sessions_bus() {
        let own = session(&[
            ("DISPLAY", ":0"),
            ("DBUS_SESSION_BUS_ADDRESS", "unix:path=/run/bus"),
        ]);
        let mut settings = Settings {
            display: Some(":7".into()),
            ..Settings::default()
        };
        assert_eq!(own.place(&settings), Place::Other(":7".into()));
        settings.headless = true;
        assert_eq!(own.place(&settings), Place::Private);
    }
}
