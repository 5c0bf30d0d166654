//! `wfth serve`.

use crate::exit::{Exit, Result};
use crate::terminal;

/// Run steps for a client in another language: a line of JSON in, a line of JSON out
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  wfth serve < requests.ndjson

where the file has lines such as:
  {"op":"open","launch":"bin/SampleApp.exe"}
  {"op":"step","step":{"expect":{"id":"lblStatus","text":"全8件"}}}
  {"op":"close"}"#)]
pub struct Args {}

pub fn run(_: Args) -> Result {
    terminal::stop_on_interrupt();
    wfth_serve::serve()?;
    Ok(Exit::Success)
}
