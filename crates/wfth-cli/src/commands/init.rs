//! `wfth init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::exit::{Error, Exit, Result};

const IGNORED: &str = include_str!("starter/gitignore");
const FILES: [(&str, &str); 4] = [
    ("flows/example.yaml", include_str!("starter/example.yaml")),
    ("flows/example.html", include_str!("starter/example.html")),
    ("flow.schema.json", wfth_flow::SCHEMA),
    (".gitignore", IGNORED),
];

/// Write a starter project: a flow that runs as it is, the schema for editors, and a .gitignore
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wfth init gui-tests\n  wfth run gui-tests/flows/example.yaml")]
pub struct Args {
    /// Where to write it; files that are there already are kept
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(args: Args) -> Result {
    for (name, contents) in FILES {
        let path = args.dir.join(name);
        let is_new = create(&path, contents).map_err(|error| {
            Error::bad_input(format!("can't write {}: {error}", path.display()))
        })?;
        match is_new {
            true => tracing::info!("wrote {}", path.display()),
            false => tracing::info!("kept {}, which was there already", path.display()),
        }
    }
    let ignored = fs::read(args.dir.join(".gitignore")).unwrap_or_default();
    let ignored = String::from_utf8_lossy(&ignored);
    let is_missing = |wanted: &&str| {
        !wanted.starts_with('#') && !ignored.lines().any(|line| line.trim() == *wanted)
    };
    for line in IGNORED.lines().filter(is_missing) {
        tracing::warn!("add `{line}` to .gitignore");
    }
    tracing::info!("next: wfth run {}", args.dir.join(FILES[0].0).display());
    Ok(Exit::Success)
}

/// Writes the file unless it is there, and says whether it did.
fn create(path: &Path, contents: &str) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    match File::create_new(path) {
        Ok(mut file) => file.write_all(contents.as_bytes()).map(|()| true),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}
