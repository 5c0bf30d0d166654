//! The apps under test.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{Result, cache::Part, command::output, dotnet, error::At, handover, workspace_dir};

/// The checkout's `samples` folder.
pub fn samples_dir() -> PathBuf {
    workspace_dir().join("samples")
}

/// The WinForms sample's `SampleApp.exe`, built first if its sources are new to the cache.
pub fn winforms_sample() -> Result<PathBuf> {
    if let Some(path) = handover::WINFORMS.get() {
        return Ok(path);
    }
    let project = samples_dir().join("winforms");
    let sources = read_sources(&project)?;
    let part = Part {
        name: "winforms",
        what: "a build of the WinForms sample",
        recipe: &sources.iter().map(String::as_str).collect::<Vec<_>>(),
    };
    let dir = part.ensure(|dir| {
        output(
            dotnet::command(&dir.join("artifacts"))?
                .arg("build")
                .arg(project.join("SampleApp.csproj"))
                .args(["--configuration", "Release", "--output"])
                .arg(dir.join("bin")),
        )
        .map(drop)
    })?;
    Ok(dir.join("bin").join("SampleApp.exe"))
}

/// The name and text of each file that a build of the project in `dir` reads, in a fixed order.
fn read_sources(dir: &Path) -> Result<Vec<String>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(dir).at(dir)? {
        let entry = entry.at(dir)?;
        let (name, path) = (entry.file_name(), entry.path());
        let extension = path.extension().unwrap_or_default();
        if path.is_dir() && name != "bin" && name != "obj" {
            sources.extend(read_sources(&path)?);
        } else if extension == "cs" || extension == "csproj" || extension == "manifest" {
            let text = fs::read(&path).at(&path)?;
            sources.push(format!("{}\n{}", name.display(), text.escape_ascii()));
        }
    }
    sources.sort();
    Ok(sources)
}
