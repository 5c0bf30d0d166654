//! `wfth doctor`.

use std::io::Write;

use crate::exit::{Exit, Result};

/// Say what works on this machine, and how to get what is missing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wfth doctor")]
pub struct Args {
    /// Write one line of JSON for each check
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result {
    let mut out = std::io::stdout().lock();
    for (part, checks) in wfth_engine::doctor() {
        if !args.json {
            writeln!(out, "{part}")?;
        }
        for check in checks {
            if args.json {
                let mut line = serde_json::to_value(&check).map_err(std::io::Error::from)?;
                line["part"] = part.into();
                writeln!(out, "{line}")?;
                continue;
            }
            writeln!(
                out,
                "  {:<8} {}: {}",
                if check.ok { "ok" } else { "missing" },
                check.name,
                check.detail
            )?;
            if let Some(fix) = check.fix.filter(|_| !check.ok) {
                writeln!(out, "           to fix: {fix}")?;
            }
        }
    }
    Ok(Exit::Success)
}
