//! `wfth codegen`.

use std::fs::File;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf, absolute};

use wfth_model::ndjson::Reader;
use wfth_pipeline::codegen::{self, Script, Session};
use wfth_record::Folder;

use crate::exit::{Error, Exit, Result};
use crate::recording::input;

/// Write a test from a session
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wfth codegen session.ndjson --lang flow > flow.yaml")]
pub struct Args {
    /// The session, or its folder; `-` is stdin
    file: PathBuf,
    /// The language to write
    #[arg(long, value_enum, default_value = "flow")]
    lang: Language,
    /// Write this new file; paths in the test are relative to it [default: stdout, with paths
    /// relative to the current folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Flow,
}

pub fn run(args: Args) -> Result {
    let script = read_session(&args.file)?;
    let folder = match &args.out {
        Some(file) => folder_of(file)?,
        None => std::env::current_dir()?,
    };
    let text = match args.lang {
        Language::Flow => script.to_flow(&folder),
    };
    match &args.out {
        Some(path) => File::create_new(path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .map_err(|error| {
                Error::bad_input(format!("can't write {}: {error}", path.display()))
            })?,
        None => stdout().write_all(text.as_bytes())?,
    }
    warn_of_doubts(&script);
    Ok(Exit::Success)
}

fn folder_of(file: &Path) -> Result<PathBuf> {
    let file = absolute(file).map_err(Error::bad_input)?;
    Ok(file.parent().unwrap_or(&file).into())
}

fn read_session(path: &Path) -> Result<Script> {
    let path = if path.is_dir() {
        &path.join("session.ndjson")
    } else {
        path
    };
    let (source, name) = input(Some(path))?;
    let folder = folder_of(path)?;
    let session = Session::read(Reader::new(source, name), |file| {
        Folder::find(file, &folder)
    })?;
    Ok(codegen::generate(&session))
}

pub fn warn_of_doubts(script: &Script) {
    match script.items.iter().filter(|item| item.is_doubt()).count() {
        0 => {}
        1 => tracing::warn!("1 place is in doubt; look for the comment CHECK"),
        count => tracing::warn!("{count} places are in doubt; look for the comments CHECK"),
    }
}
