//! Finding a browser on this machine.

use std::env;
use std::path::{Path, PathBuf};

use wfth_model::driver::{Error, Result};

const NAMES: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
];

/// The command that installs a browser.
pub const INSTALL: &str = if cfg!(windows) {
    "winget install --id Google.Chrome"
} else {
    "sudo apt-get install chromium"
};

/// The program that `WFTH_BROWSER` names, else the first on `PATH` or in a usual install folder.
pub fn browser() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("WFTH_BROWSER").filter(|it| !it.is_empty()) {
        let chosen = PathBuf::from(chosen);
        let found = on_path(&chosen).or_else(|| std::path::absolute(&chosen).ok());
        return found.filter(|it| it.is_file()).ok_or_else(|| {
            let chosen = chosen.display();
            Error::Blocked(format!(
                "WFTH_BROWSER names {chosen}, but there is no such program"
            ))
        });
    }
    let named = NAMES.iter().filter_map(|name| on_path(name.as_ref()));
    let found = named.chain(usual_places()).find(|it| it.is_file());
    found.ok_or_else(|| {
        Error::Blocked(format!(
            "no Chromium, Chrome or Edge was found; run `{INSTALL}`, or set WFTH_BROWSER to one"
        ))
    })
}

fn on_path(name: &Path) -> Option<PathBuf> {
    let mut file = name.as_os_str().to_owned();
    if name.extension().is_none() {
        file.push(env::consts::EXE_SUFFIX);
    }
    let folders = env::var_os("PATH")?;
    let mut candidates = env::split_paths(&folders).map(|folder| folder.join(&file));
    candidates.find(|it| it.is_absolute() && it.is_file())
}

fn usual_places() -> Vec<PathBuf> {
    if !cfg!(windows) {
        let places = [
            "/opt/google/chrome/chrome",
            "/opt/microsoft/msedge/msedge",
            "/snap/bin/chromium",
        ];
        return places.map(PathBuf::from).into();
    }
    let programs = [
        r"Chromium\Application\chrome.exe",
        r"Google\Chrome\Application\chrome.exe",
        r"Microsoft\Edge\Application\msedge.exe",
    ];
    let roots = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"].map(env::var_os);
    let under_roots = |program| {
        roots
            .iter()
            .flatten()
            .map(move |root| Path::new(root).join(program))
    };
    programs.into_iter().flat_map(under_roots).collect()
}
