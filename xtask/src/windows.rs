//! `cargo xtask windows`, `cross` and `wine`: Windows programs on a Linux machine.

use std::{
    env,
    process::{Command, ExitCode},
};

use wfth_lab::{Error, Result, Wine, cross};

use crate::process::pass_through;

/// Runs the Windows build of `wfth`.
pub fn wfth(args: &[String]) -> Result<ExitCode> {
    let (dpi, args) = split_options(args)?;
    let wfth = wfth_lab::windows_wfth()?;
    if cfg!(windows) && dpi.is_none() {
        return pass_through(Command::new(wfth).args(args));
    }
    let wine = desktop(dpi)?;
    pass_through(wine.command(wfth).args(args))
}

/// Runs cargo for the Windows target.
pub fn cross(args: &[String]) -> Result<ExitCode> {
    pass_through(cargo()?.args(args))
}

/// Runs a host command beside a Wine desktop.
pub fn wine(args: &[String]) -> Result<ExitCode> {
    let (dpi, [program, args @ ..]) = split_options(args)? else {
        return Err(Error::new("name a command: cargo xtask wine -- bash"));
    };
    let wine = desktop(dpi)?;
    pass_through(wine.host_command(program).args(args))
}

/// Cargo for the Windows target, giving each program that it runs a Wine desktop of its own.
pub fn cargo() -> Result<Command> {
    let mut cargo = cross::cargo()?;
    if !cfg!(windows) {
        // As a list, unlike an environment variable, the runner's path may hold spaces.
        let xtask = env::current_exe()?.display().to_string();
        cargo.arg("--config").arg(format!(
            "target.{}.runner = [{xtask:?}, 'wine', '--', 'wine']",
            cross::TARGET
        ));
    }
    Ok(cargo)
}

fn desktop(dpi: Option<u32>) -> Result<Wine> {
    dpi.map_or_else(Wine::start, Wine::with_dpi)?.with_samples()
}

/// Splits `[--dpi N] [--] REST`.
fn split_options(args: &[String]) -> Result<(Option<u32>, &[String])> {
    let (dpi, rest) = match args {
        [flag, rest @ ..] if flag == "--dpi" => {
            let dpi = rest.first().and_then(|dpi| dpi.parse().ok());
            let dpi = dpi.ok_or_else(|| Error::new("--dpi takes a number, such as 144"))?;
            (Some(dpi), &rest[1..])
        }
        _ => (None, args),
    };
    match rest {
        [dashes, rest @ ..] if dashes == "--" => Ok((dpi, rest)),
        _ => Ok((dpi, rest)),
    }
}
