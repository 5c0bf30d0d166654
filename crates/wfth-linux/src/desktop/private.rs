//! A display, a window manager and a session bus of our own. Any number can run side by side.

use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rustix::event::PollFlags;
use tempfile::TempDir;
use wfth_model::Deadline;
use wfth_model::driver::{Error, Result};
use wfth_process::Child;
use x11rb::protocol::xproto::{ConnectionExt as _, Family, HostMode};
use x11rb::rust_connection::{DefaultStream, RustConnection};

use crate::wait;
use crate::x11::connection::{OrLost, X11};
use crate::x11::keymap;

const SCREEN: &str = "1920x1080x24";
/// Nobody can press these here, and as spare keys they let a hundred characters be typed at a time.
const MEDIA_KEYS: [std::ops::RangeInclusive<u8>; 2] = [149..=202, 208..=255];
const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";
/// The first of these that is installed is used.
pub const MANAGERS: &[&str] = &["openbox", "icewm", "xfwm4", "metacity", "fluxbox"];

/// Programs that serve an app, and the folder that they keep their sockets in.
pub struct Services {
    programs: Vec<Child>,
    folder: TempDir,
}

impl Drop for Services {
    fn drop(&mut self) {
        // The display goes last.
        while self.programs.pop().is_some() {}
    }
}

pub fn find_program(name: &str) -> Option<PathBuf> {
    let is_program = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    };
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(is_program)
}

fn missing(what: &str) -> Error {
    Error::Blocked(format!(
        "{what} is not installed; `wfth doctor` gives the command that installs it"
    ))
}

impl Services {
    pub fn new() -> Result<Self> {
        let owner_only = std::fs::Permissions::from_mode(0o700);
        let mut builder = tempfile::Builder::new();
        builder.prefix("wfth-desktop-").permissions(owner_only);
        // A socket's path can't be much longer than 100 bytes.
        let folder = match std::env::temp_dir().as_os_str().len() {
            ..50 => builder.tempdir(),
            _ => builder.tempdir_in("/tmp"),
        };
        Ok(Self {
            programs: Vec::new(),
            folder: folder.map_err(|error| {
                Error::Blocked(format!("can't make a temporary folder: {error}"))
            })?,
        })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Starts a display with a window manager, and returns its name.
    pub fn start_display(&mut self, deadline: Deadline) -> Result<String> {
        let manager = MANAGERS
            .iter()
            .find_map(|name| find_program(name))
            .ok_or_else(|| missing("a window manager (openbox)"))?;
        let (authority, cookie) = self.write_authority()?;
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-dpi",
            "96",
            "-screen",
            "0",
            SCREEN,
        ]);
        let number = self.start(command.arg("-auth").arg(authority), deadline)?;
        admit_this_user(&number, &cookie)?;
        let display = format!(":{number}");

        let mut x11 = X11::connect(&display)?;
        x11.watch()?;
        keymap::remap(&x11, MEDIA_KEYS.into_iter().flatten().map(|code| (code, 0)))?;
        x11.sync()?;
        let settings = self.folder().join("openbox");
        std::fs::create_dir(&settings)
            .and_then(|()| std::fs::write(settings.join("rc.xml"), include_str!("openbox.xml")))
            .map_err(|error| {
                Error::Blocked(format!("can't write to {}: {error}", settings.display()))
            })?;
        let mut command = Command::new(&manager);
        // The person's own key bindings would take keys from the app.
        command
            .env("DISPLAY", &display)
            .env("XDG_CONFIG_HOME", self.folder())
            .env("XDG_CACHE_HOME", self.folder());
        command
            .env_remove("SESSION_MANAGER")
            .env_remove("DBUS_SESSION_BUS_ADDRESS")
            .env_remove("WAYLAND_DISPLAY");
        let mut child = Child::launch(&mut command)?;
        while !x11.has_manager() {
            if child.exit_code().is_some() || deadline.has_passed() {
                return Err(failed(&manager.to_string_lossy(), &mut child));
            }
            x11.await_event(deadline.at_most(wait::GLANCE * 5), |_| true)?;
        }
        self.programs.push(child);
        x11.await_first_answer(deadline)?;
        Ok(display)
    }

    /// Starts a session bus, and returns its address. What that starts belongs to `display`.
    pub fn start_bus(&mut self, display: &str, deadline: Deadline) -> Result<String> {
        let mut command = Command::new("dbus-daemon");
        command.args(["--session", "--nofork", "--nopidfile", "--print-address=1"]);
        let path = self.folder().join("bus");
        let escaped: String = path
            .as_os_str()
            .as_encoded_bytes()
            .iter()
            .map(|byte| format!("%{byte:02x}"))
            .collect();
        command.arg(format!("--address=unix:path={escaped}"));
        command
            .env("DISPLAY", display)
            .env("XDG_RUNTIME_DIR", self.folder())
            .env("GSETTINGS_BACKEND", "memory");
        command
            .env_remove("AT_SPI_BUS_ADDRESS")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("DBUS_SESSION_BUS_ADDRESS");
        self.start(&mut command, deadline)
    }

    /// Starts a program that prints one line when it is ready, and returns that line.
    fn start(&mut self, command: &mut Command, deadline: Deadline) -> Result<String> {
        let name = command.get_program().to_string_lossy().into_owned();
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = Child::spawn(command).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => missing(&name),
            _ => Error::Blocked(format!("can't start {name}: {error}")),
        })?;
        let Some(mut output) = child.take_stdout() else {
            return Err(failed(&name, &mut child));
        };
        child.keep_output();
        let mut line = Vec::new();
        while !line.ends_with(b"\n") {
            let mut bytes = [0; 512];
            let is_ready = wait::until_ready(&[(output.as_fd(), PollFlags::IN)], deadline);
            match is_ready.then(|| output.read(&mut bytes)) {
                Some(Ok(count @ 1..)) => line.extend(&bytes[..count]),
                None if !deadline.has_passed() => {}
                _ => return Err(failed(&name, &mut child)),
            }
        }
        self.programs.push(child);
        Ok(String::from_utf8_lossy(&line).trim().into())
    }

    /// With a file of cookies, the server admits nobody else unasked.
    fn write_authority(&self) -> Result<(PathBuf, [u8; 16])> {
        const ANY_HOST: [u8; 2] = [0xFF; 2];
        let unwritten = |error: std::io::Error| {
            Error::Blocked(format!("can't make the display's key: {error}"))
        };
        let mut cookie = [0; 16];
        rustix::rand::getrandom(&mut cookie, rustix::rand::GetRandomFlags::empty())
            .map_err(|it| unwritten(it.into()))?;
        let mut entry = ANY_HOST.to_vec();
        for field in [b"", b"", COOKIE_KIND, &cookie] {
            entry.extend((field.len() as u16).to_be_bytes());
            entry.extend(field);
        }
        let path = self.folder().join("authority");
        std::fs::write(&path, entry).map_err(unwritten)?;
        Ok((path, cookie))
    }
}

/// Lets every program of this user in without the cookie, and still no other user's.
fn admit_this_user(number: &str, cookie: &[u8]) -> Result<()> {
    let socket =
        std::os::unix::net::UnixStream::connect(format!("/tmp/.X11-unix/X{number}")).or_lost()?;
    let (stream, _) = DefaultStream::from_unix_stream(socket).or_lost()?;
    let connection = RustConnection::connect_to_stream_with_auth_info(
        stream,
        0,
        COOKIE_KIND.into(),
        cookie.into(),
    )
    .or_lost()?;
    let user = format!("localuser\0#{}", rustix::process::geteuid().as_raw());
    connection
        .change_hosts(
            HostMode::INSERT,
            Family::SERVER_INTERPRETED,
            user.as_bytes(),
        )
        .or_lost()?
        .check()
        .or_lost()
}

fn failed(name: &str, child: &mut Child) -> Error {
    let said: Vec<_> = child
        .notes()
        .into_iter()
        .map(|note| note.text)
        .filter(|it| !it.is_empty())
        .collect();
    Error::Blocked(match said.is_empty() {
        true => format!("{name} did not start in time"),
        false => format!("{name} did not start: {}", said.join(" ")),
    })
}
