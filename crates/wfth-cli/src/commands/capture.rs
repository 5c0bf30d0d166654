//! `wfth capture`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use wfth_record::{CaptureOptions, Folder, Level, Schedule};

use crate::exit::{Error, Exit, Result};
use crate::recording::{LiveArgs, Quality, create, milliseconds, percent};
use crate::target::TargetArgs;

/// Take a picture of an app, once or whenever it changes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wfth capture --process SampleApp --once --out-dir screenshots")]
pub struct Args {
    /// Take one picture [default]
    #[arg(long, conflicts_with = "interval")]
    once: bool,
    /// Look this often, and keep the pictures that show a change, until Ctrl+C or the app's exit
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    interval: Option<Duration>,
    /// How pictures are stored
    #[arg(long, value_enum, default_value = "medium")]
    quality: Quality,
    /// How much of a thumbnail must differ, unless the tree has changed too
    #[arg(long, value_name = "PERCENT", default_value = "2", value_parser = percent)]
    diff_threshold: f64,
    /// Keep every picture
    #[arg(long)]
    no_diff: bool,
    /// The folder for numbered pictures
    #[arg(long, value_name = "DIR", default_value = "screenshots")]
    out_dir: PathBuf,
    /// The file for the one picture if it ends in .png or .jpg, else for the lines [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    live: LiveArgs,
    #[command(flatten)]
    target: TargetArgs,
}

pub fn run(args: Args) -> Result {
    let is_picture = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        ["png", "jpg", "jpeg"]
            .iter()
            .any(|it| extension.eq_ignore_ascii_case(it))
    };
    let schedule = match (args.interval, args.out.clone().filter(is_picture)) {
        (Some(_), Some(_)) => {
            return Err(Error::bad_input(
                "--interval takes many pictures; use --out-dir for them",
            ));
        }
        (Some(interval), None) => Schedule::Every(interval),
        (None, Some(file)) => Schedule::OnceInto(file),
        (None, None) => Schedule::Once,
    };
    let options = CaptureOptions {
        level: Level::All,
        quality: args.quality.into(),
        folder: Folder::new(args.out_dir),
        delay: Duration::ZERO,
        threshold: (!args.no_diff).then_some(args.diff_threshold),
    };
    let stop = args.live.stop_requested();
    let mut app = args.target.open()?;
    let sink: Box<dyn Write> = match args.out.filter(|path| !is_picture(path)) {
        Some(path) => Box::new(create(&path)?),
        None => Box::new(stdout()),
    };
    wfth_record::capture(
        app.as_mut(),
        &schedule,
        &options,
        &args.live.secrets,
        &stop,
        sink,
    )?;
    Ok(Exit::Success)
}
