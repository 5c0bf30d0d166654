//! `wfth aggregate`.

use std::io::stdout;
use std::path::PathBuf;
use std::time::Duration;

use wfth_pipeline::aggregate::{self, Timeouts};

use crate::exit::{Exit, Result};
use crate::recording::{input, milliseconds};
use crate::terminal;

/// Join recorded input into actions: clicks, drags, text and keys
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wfth aggregate < record.ndjson > actions.ndjson")]
pub struct Args {
    /// The recording [default: stdin]
    file: Option<PathBuf>,
    /// A longer pause ends a run of text
    #[arg(long, value_name = "MS", default_value = "500", value_parser = milliseconds)]
    text_timeout: Duration,
    /// A longer press is a click with `held`
    #[arg(long, value_name = "MS", default_value = "300", value_parser = milliseconds)]
    click_timeout: Duration,
    /// The longest time between the presses of a double click
    #[arg(long, value_name = "MS", default_value = "500", value_parser = milliseconds)]
    dblclick_timeout: Duration,
}

pub fn run(args: Args) -> Result {
    let (source, name) = input(args.file.as_deref())?;
    // Ctrl+C reaches every command of a pipeline, and the recorder still has its last lines to send.
    terminal::stop_on_interrupt();
    let timeouts = Timeouts {
        text: args.text_timeout,
        click: args.click_timeout,
        double_click: args.dblclick_timeout,
    };
    aggregate::run(source, &name, stdout().lock(), timeouts)?;
    Ok(Exit::Success)
}
