//! `wfth correlate`.

use std::io::{Read, stdout};
use std::path::{Path, PathBuf};
use std::time::Duration;

use wfth_model::ndjson::Reader;
use wfth_pipeline::correlate::{self, Options, Sources};
use wfth_record::Folder;

use crate::exit::{Error, Exit, Result};
use crate::recording::{input, milliseconds};
use crate::terminal;

/// Give each action its target, its effects and its pictures
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  wfth aggregate < record.ndjson | wfth correlate --uia uia.ndjson > session.ndjson"
)]
pub struct Args {
    /// The actions [default: stdin]
    file: Option<PathBuf>,
    /// The trees that `wfth inspect watch` wrote
    #[arg(long, value_name = "FILE")]
    uia: Option<PathBuf>,
    /// The app's own log
    #[arg(long, value_name = "FILE")]
    app_log: Option<PathBuf>,
    /// The folder of the recording's pictures; reference images are added to it
    #[arg(long, value_name = "DIR")]
    screenshots: Option<PathBuf>,
    /// How long after its end an action may still have effects
    #[arg(long, value_name = "MS", default_value = "2000", value_parser = milliseconds)]
    window: Duration,
    /// Keep the actions that are judged to be noise, marked as such
    #[arg(long)]
    include_noise: bool,
    /// The confidence, from 0 to 1, from which an action is noise
    #[arg(long, value_name = "N", default_value = "0.7", value_parser = share)]
    noise_threshold: f64,
    /// Add the reasons for each judgement
    #[arg(long)]
    explain: bool,
}

fn share(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it| (0.0..=1.0).contains(it));
    number.ok_or("it must be a number from 0 to 1")
}

fn lines(path: Option<&Path>) -> Result<Option<Reader<Box<dyn Read>>>> {
    let open =
        |path| input(Some(path)).map(|(file, name)| Reader::new(file as Box<dyn Read>, name));
    path.map(open).transpose()
}

pub fn run(args: Args) -> Result {
    if let Some(path) = args.screenshots.as_ref().filter(|path| !path.is_dir()) {
        return Err(Error::bad_input(format!(
            "{} is not a folder",
            path.display()
        )));
    }
    let sources = Sources {
        trees: lines(args.uia.as_deref())?,
        app_log: lines(args.app_log.as_deref())?,
        album: args
            .screenshots
            .map(|path| Box::new(Folder::new(path)) as _),
    };
    let options = Options {
        window: args.window,
        include_noise: args.include_noise,
        noise_threshold: args.noise_threshold,
        explain: args.explain,
    };
    let (source, name) = input(args.file.as_deref())?;
    // Ctrl+C reaches every command of a pipeline, and the recorder still has its last lines to send.
    terminal::stop_on_interrupt();
    correlate::run(source, &name, sources, stdout().lock(), options)?;
    Ok(Exit::Success)
}
