//! A home folder that can be thrown away.

/// The variables that make a program keep its settings in `dir`, as far as variables can. On
/// Windows they reach neither the registry nor a program that asks the system for its folders.
pub fn throwaway_home(dir: &str) -> Vec<(String, String)> {
    let folders: &[&str] = if cfg!(windows) {
        &["APPDATA", "LOCALAPPDATA", "HOME"]
    } else {
        &[
            "HOME",
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
            "XDG_STATE_HOME",
            "XDG_CACHE_HOME",
        ]
    };
    // GSettings would otherwise go through a service, which writes to the real home.
    let backend = ("GSETTINGS_BACKEND".to_owned(), "keyfile".to_owned());
    folders
        .iter()
        .map(|name| ((*name).to_owned(), dir.to_owned()))
        .chain([backend])
        .collect()
}
