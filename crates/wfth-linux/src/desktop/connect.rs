//! Finding or making the desktop for an app.

use std::process::Command;

use wfth_model::Deadline;
use wfth_model::driver::{Error, Result, Settings};

use super::choice::{Place, Session};
use super::private::Services;
use crate::atspi::bus::Bus;
use crate::atspi::calls;
use crate::processes;
use crate::x11::connection::X11;

pub struct Desktop {
    pub display: String,
    /// The address of the accessibility bus.
    pub accessibility: String,
    session_bus: Option<String>,
    is_private: bool,
    services: Option<Services>,
    /// The session bus on which accessibility was switched on, to be switched off again.
    switched_on: Option<Bus>,
}

/// Asks a session bus where the accessibility bus is, which starts it.
fn accessibility_bus(session_bus: &str, deadline: Deadline) -> Result<String> {
    let address = Bus::connect(session_bus, deadline)?.ask(calls::accessibility_bus(), deadline);
    address.ok().flatten().ok_or_else(|| {
        Error::Blocked(
            "the accessibility bus does not start; `wfth doctor` says what is missing".into(),
        )
    })
}

impl Desktop {
    pub fn for_launch(session: &Session, settings: &Settings, deadline: Deadline) -> Result<Self> {
        let (display, bus) = match session.place(settings) {
            Place::Own { display, bus } => (Some(display), bus),
            Place::Other(display) => (Some(display), None),
            Place::Private => (None, None),
        };
        if let Some((display, bus)) = display.as_ref().zip(bus)
            && let Ok(accessibility) = accessibility_bus(&bus, deadline)
        {
            return Ok(Self::existing(display.clone(), accessibility, Some(bus)));
        }
        let mut services = Services::new()?;
        let is_private = display.is_none();
        let display = display.map_or_else(|| services.start_display(deadline), Ok)?;
        let bus = services.start_bus(&display, deadline)?;
        let mut desktop = Self::existing(display, accessibility_bus(&bus, deadline)?, Some(bus));
        (desktop.is_private, desktop.services) = (is_private, Some(services));
        Ok(desktop)
    }

    /// The desktop of a running process, whose own environment knows best which bus it is on.
    pub fn of_process(
        pid: u32,
        display: String,
        x11: &X11,
        session: &Session,
        deadline: Deadline,
    ) -> Result<Self> {
        let own = Session::from_variables(|name| processes::variable(pid, name));
        let session_bus = own.bus.clone().or_else(|| session.bus.clone());
        let answers = |address: &String| Bus::connect(address, deadline).is_ok();
        let found = processes::variable(pid, "AT_SPI_BUS_ADDRESS")
            .filter(answers)
            .or_else(|| x11.root_text(x11.atoms.AT_SPI_BUS).filter(answers))
            .or_else(|| accessibility_bus(session_bus.as_ref()?, deadline).ok());
        if let Some(accessibility) = found {
            return Ok(Self::existing(display, accessibility, session_bus));
        }
        // Without a bus there are still its windows, input and pictures.
        Self::for_launch(
            &Session::default(),
            &Settings {
                display: Some(display),
                ..Settings::default()
            },
            deadline,
        )
    }

    fn existing(display: String, accessibility: String, session_bus: Option<String>) -> Self {
        Self {
            display,
            accessibility,
            session_bus,
            is_private: false,
            services: None,
            switched_on: None,
        }
    }

    /// Whether a running app can be on its accessibility bus.
    pub fn was_running(&self) -> bool {
        self.services.is_none()
    }

    /// Asks the running apps to join the accessibility bus, as a screen reader does.
    pub fn switch_on(&mut self, deadline: Deadline) -> Result<()> {
        if let Some(address) = &self.session_bus
            && let Ok(mut bus) = Bus::connect(address, deadline)
            && bus.ask(calls::is_enabled(), deadline)? == Some(false)
        {
            bus.ask(calls::set_enabled(true), deadline)?;
            self.switched_on = Some(bus);
        }
        Ok(())
    }

    /// Sets the environment that puts an app on this desktop and makes it accessible.
    pub fn prepare(&self, command: &mut Command) {
        command
            .env("DISPLAY", &self.display)
            .env("AT_SPI_BUS_ADDRESS", &self.accessibility);
        command.envs([
            ("GDK_BACKEND", "x11"),
            ("QT_QPA_PLATFORM", "xcb"),
            ("XDG_SESSION_TYPE", "x11"),
        ]);
        command.envs([
            ("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"),
            ("QT_ACCESSIBILITY", "1"),
        ]);
        for name in ["WAYLAND_DISPLAY", "NO_AT_BRIDGE", "GTK_A11Y"] {
            command.env_remove(name);
        }
        if let Some(bus) = &self.session_bus {
            command.env("DBUS_SESSION_BUS_ADDRESS", bus);
        }
        if self.services.is_some() {
            // Each of these would start more services on a bus that has none.
            command.envs([("GIO_USE_VFS", "local"), ("GTK_USE_PORTAL", "0")]);
        }
        if self.is_private {
            command.envs([
                ("GSK_RENDERER", "cairo"),
                ("GTK_IM_MODULE", "gtk-im-context-simple"),
                ("QT_IM_MODULE", "compose"),
            ]);
            command
                .env_remove("XMODIFIERS")
                .env_remove("SESSION_MANAGER");
        }
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if let Some(bus) = &mut self.switched_on {
            _ = bus.ask(
                calls::set_enabled(false),
                Deadline::after(std::time::Duration::from_secs(1)),
            );
        }
    }
}
