//! Getting Wine 10 or later, and the prefix that desktops are copied from.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    Display, Result, apt,
    cache::{Part, script},
    command::{find_program, output},
    error::At,
};

const OLDEST_VERSION: u32 = 10;
const SUITE: &str = "trixie";
const PACKAGES: &str = "wine,wine64,locales,fonts-ipafont-gothic,fonts-liberation,libxcomposite1,\
    libxcursor1,libxfixes3,libxi6,libxrandr2,libxrender1,libxinerama1,libfreetype6,libfontconfig1";

/// The environment of everything that runs under Wine.
pub(crate) const ENVIRONMENT: [(&str, &str); 2] = [
    ("WINEDEBUG", "-all"),
    ("WINEDLLOVERRIDES", "mshtml=;winemenubuilder.exe="),
];

/// A Wine that is recent enough.
#[derive(Debug)]
pub(crate) struct Installation {
    /// The Debian system that holds it, unless it is the machine's own.
    pub root: Option<PathBuf>,
    pub loader: PathBuf,
    server: PathBuf,
    version: String,
}

impl Installation {
    /// The machine's own Wine if that will do, else one in the cache.
    pub fn get() -> Result<Self> {
        match Self::on_path() {
            Some(own) => apt::install(&["locales"]).map(|()| own),
            None => Self::in_cache(),
        }
    }

    fn on_path() -> Option<Self> {
        let (loader, server) = (find_program("wine")?, find_program("wineserver")?);
        let version = output(Command::new(&loader).arg("--version")).ok()?;
        let major = version.strip_prefix("wine-")?.split('.').next()?;
        (major.parse::<u32>().ok()? >= OLDEST_VERSION).then_some(Self {
            root: None,
            loader,
            server,
            version,
        })
    }

    fn in_cache() -> Result<Self> {
        apt::install(&["bubblewrap"])?;
        let part = Part {
            name: "wine",
            what: "Wine 10 in a Debian 13 system of its own (1.1 GB)",
            recipe: &[SUITE, PACKAGES],
        };
        let dir = part.ensure(bootstrap)?;
        Ok(Self {
            root: Some(dir.join("root")),
            loader: "/usr/lib/wine/wine64".into(),
            server: "/usr/lib/wine/wineserver64".into(),
            version: SUITE.to_owned(),
        })
    }

    /// One of the scripts that take Wine's loader and server, set to run where those work.
    pub fn script(&self, name: &str, display: &Display) -> Command {
        let mut command = display.command("bash");
        if let Some(root) = &self.root {
            command.arg(script("sandbox.sh")).arg(root).arg("/bin/bash");
        }
        command
            .arg(script(name))
            .args([&self.loader, &self.server])
            .envs(ENVIRONMENT)
            .env_remove("LD_LIBRARY_PATH")
            // Debian's Wine aborts when this is set.
            .env_remove("TMPDIR");
        command
    }

    /// The prefix that desktops are copied from.
    pub fn template(&self) -> Result<PathBuf> {
        let part = Part {
            name: "wine-prefix",
            what: "a Japanese Wine prefix",
            recipe: &[
                &self.version,
                include_str!("../scripts/wine-prefix.sh"),
                include_str!("../scripts/wine.reg"),
            ],
        };
        part.ensure(|dir| {
            let display = Display::start()?;
            let mut command = self.script("wine-prefix.sh", &display);
            output(command.arg(script("wine.reg")).env("WINEPREFIX", dir)).map(drop)
        })
    }
}

fn bootstrap(dir: &Path) -> Result<()> {
    let mirror = apt::debian_mirror()?;
    apt::install(&["mmdebstrap", "debian-archive-keyring"])?;
    fs::create_dir_all(dir).at(dir)?;
    let mut command = apt::as_root("bash")?;
    command.arg(script("wine-root.sh")).arg(dir);
    output(command.args([SUITE, &mirror, PACKAGES])).map(drop)
}
