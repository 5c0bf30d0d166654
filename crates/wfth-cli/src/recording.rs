//! The flags and errors that the recording commands share.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::time::Duration;

use wfth_engine::interrupt;
use wfth_model::Locator;

use crate::exit::{Error, Result};
use crate::terminal;

/// For commands that follow an app until they are stopped.
#[derive(clap::Args)]
pub struct LiveArgs {
    /// Treat this field as a password too, such as '{id: txtToken}'; may be repeated
    #[arg(long = "secret", value_name = "LOCATOR", value_parser = secret)]
    pub secrets: Vec<Locator>,
    /// Also stop when stdin is closed, for scripts that can't send Ctrl+C
    #[arg(long)]
    stop_on_eof: bool,
}

impl LiveArgs {
    /// Starts to watch for a request to stop, and gives the test for one.
    pub fn stop_requested(&self) -> fn() -> bool {
        terminal::stop_on_interrupt();
        if self.stop_on_eof {
            std::thread::spawn(|| {
                _ = io::copy(&mut io::stdin(), &mut io::sink());
                interrupt::request();
            });
        }
        interrupt::is_requested
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Quality {
    /// JPEG at half size
    Low,
    /// PNG at three quarters
    Medium,
    /// PNG at full size
    High,
    /// The same as high
    Full,
}

impl From<Quality> for wfth_record::Quality {
    fn from(quality: Quality) -> Self {
        match quality {
            Quality::Low => Self::Low,
            Quality::Medium => Self::Medium,
            Quality::High | Quality::Full => Self::Full,
        }
    }
}

fn secret(text: &str) -> std::result::Result<Locator, String> {
    let locator = wfth_flow::parse_locator(text).map_err(|error| error.to_string())?;
    match locator
        .strategies()
        .iter()
        .any(|it| it.is_visual() || it.cell.is_some())
    {
        true => Err("name a secret by id, name, role, class, path or css".into()),
        false => Ok(locator),
    }
}

/// A number of milliseconds, or a duration with its unit.
pub fn milliseconds(text: &str) -> std::result::Result<Duration, String> {
    match text.parse::<u64>() {
        Ok(_) => wfth_model::parse_duration(&format!("{text}ms")),
        Err(_) => wfth_model::parse_duration(text),
    }
}

/// A percentage, as a share from 0 to 1.
pub fn percent(text: &str) -> std::result::Result<f64, String> {
    let number = text.trim_end_matches('%').parse::<f64>().ok();
    let number = number.filter(|it| (0.0..=100.0).contains(it));
    Ok(number.ok_or("it must be a percentage from 0 to 100")? / 100.0)
}

/// The file at `path`, or stdin for none or `-`, and what messages call it.
pub fn input(path: Option<&Path>) -> Result<(Box<dyn Read + Send>, String)> {
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => match File::open(path) {
            Ok(file) => Ok((Box::new(file), path.display().to_string())),
            Err(error) => Err(Error::bad_input(format!(
                "can't read {}: {error}",
                path.display()
            ))),
        },
        None if io::stdin().is_terminal() => Err(Error::bad_input("name a file, or pipe one in")),
        None => Ok((Box::new(io::stdin()), "stdin".into())),
    }
}

/// Creates the file that `--out` names.
pub fn create(path: &Path) -> Result<File> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    let file = folder.and_then(|()| File::create(path));
    file.map_err(|error| Error::bad_input(format!("can't write {}: {error}", path.display())))
}

impl From<wfth_pipeline::Error> for Error {
    fn from(error: wfth_pipeline::Error) -> Self {
        match error {
            wfth_pipeline::Error::Write(error) => error.into(),
            error => Self::bad_input(error),
        }
    }
}

impl From<wfth_record::Error> for Error {
    fn from(error: wfth_record::Error) -> Self {
        match error {
            wfth_record::Error::Driver(error) => error.into(),
            wfth_record::Error::Output(error) => error.into(),
            wfth_record::Error::Exists(_) => Self::bad_input(error),
            error => Self::runtime(error),
        }
    }
}
