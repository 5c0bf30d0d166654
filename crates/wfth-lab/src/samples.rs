//! The apps under test.

use std::path::PathBuf;

use crate::{Result, command::output, dotnet, handover, workspace_dir};

/// The checkout's `samples` folder.
pub fn samples_dir() -> PathBuf {
    workspace_dir().join("samples")
}

/// The WinForms sample's `SampleApp.exe` with its logger on, built first if its sources are new to the cache.
pub fn winforms_sample() -> Result<PathBuf> {
    if let Some(path) = handover::WINFORMS.get() {
        return Ok(path);
    }
    let dir = dotnet::cached("winforms", &["samples/winforms"], &[], |dir| {
        output(
            dotnet::command(&dir.join("artifacts"))?
                .arg("build")
                .arg(samples_dir().join("winforms").join("SampleApp.csproj"))
                .args([
                    "--configuration",
                    "Release",
                    "-property:E2ETestEnabled=true",
                    "--output",
                ])
                .arg(dir.join("bin")),
        )
        .map(drop)
    })?;
    Ok(dir.join("bin").join("SampleApp.exe"))
}
