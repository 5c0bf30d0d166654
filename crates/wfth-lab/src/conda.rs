//! Packages from conda-forge, through micromamba or else PyPI's py-rattler.

use std::{path::Path, process::Command};

use crate::{
    Result,
    cache::script,
    command::{find_program, output},
    python,
};

/// Installs `specs` and what they depend on, for this machine.
pub(crate) fn install(prefix: &Path, specs: &[&str]) -> Result<()> {
    output(installer(prefix)?.args(specs)).map(drop)
}

/// Unpacks exactly `specs`, as built for `platform`.
pub(crate) fn unpack(prefix: &Path, platform: &str, specs: &[&str]) -> Result<()> {
    let options = ["--no-deps", "--platform", platform];
    output(installer(prefix)?.args(options).args(specs)).map(drop)
}

fn installer(prefix: &Path) -> Result<Command> {
    let mut command;
    if let Some(micromamba) = find_program("micromamba") {
        command = Command::new(micromamba);
        command.args(["create", "--yes", "--quiet", "--override-channels"]);
        command.args(["--channel", "conda-forge"]);
    } else {
        command = Command::new(python::venv("rattler", &["py-rattler"])?);
        command.arg(script("conda_install.py"));
    }
    command.arg("--prefix").arg(prefix);
    Ok(command)
}
