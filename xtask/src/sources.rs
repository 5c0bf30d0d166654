//! Finding the checkout's source files by language.

use std::{
    fs,
    path::{Path, PathBuf},
};

use wfth_lab::{Result, workspace_dir};

const SKIPPED_FOLDERS: &[&str] = &[
    ".git",
    ".venv",
    "node_modules",
    "obj",
    "target",
    "wfth-runs",
];

/// The files with one of `extensions`, relative to the workspace and in order.
pub fn with_extension(extensions: &[&str]) -> Result<Vec<PathBuf>> {
    matching(|path| extensions.iter().any(|one| has_extension(path, one)))
}

/// The files named `*.sh`, and those without an extension that start like a shell script.
pub fn shell_scripts() -> Result<Vec<PathBuf>> {
    let has_shebang = |path: &Path| {
        let text = fs::read_to_string(path).unwrap_or_default();
        let first = text.lines().next().unwrap_or_default();
        first.starts_with("#!") && first.ends_with("sh")
    };
    matching(|path| has_extension(path, "sh") || (path.extension().is_none() && has_shebang(path)))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}

fn matching(wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let root = workspace_dir();
    let mut files = Vec::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder))? {
            let entry = entry?;
            let name = entry.file_name();
            if !entry.file_type()?.is_dir() {
                files.extend(wanted(&entry.path()).then(|| folder.join(name)));
            } else if !SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped) {
                folders.push(folder.join(name));
            }
        }
    }
    files.sort();
    Ok(files)
}
