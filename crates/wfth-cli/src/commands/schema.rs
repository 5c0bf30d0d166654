//! `wfth schema`.

use std::io::{Write, stdout};

use crate::exit::{Exit, Result};

/// Print the JSON Schema of flow files, for an editor's completion
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wfth schema > flow.schema.json")]
pub struct Args {}

pub fn run(_: Args) -> Result {
    stdout().write_all(wfth_flow::SCHEMA.as_bytes())?;
    Ok(Exit::Success)
}
