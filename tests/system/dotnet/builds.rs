//! Builds of the C# projects, each kept until its sources change.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use wfth_lab::{Result, dotnet, output, workspace_dir};

const PACKAGES: [&str; 2] = [
    "dotnet/WinFormsTestHarness.Core",
    "dotnet/WinFormsTestHarness.Logger",
];

/// The analyzers are `cargo xtask lint`'s to run.
fn dotnet(dir: &Path, verb: &str, project: &str) -> Result<Command> {
    let mut command = dotnet::framework_command(&dir.join("artifacts"))?;
    command
        .arg(verb)
        .arg(workspace_dir().join(project))
        .arg("-property:RunAnalyzers=false");
    // NuGet would otherwise keep the first package of this version that it ever saw.
    command.env("NUGET_PACKAGES", dir.join("packages"));
    Ok(command)
}

/// The output folder of `project`, built from the sources.
pub fn of_sources(project: &str, configuration: &str) -> PathBuf {
    let built = dotnet::cached("dotnet-build", &[project], &[configuration], |dir| {
        output(
            dotnet(dir, "build", project)?
                .args(["-c", configuration, "-o"])
                .arg(dir.join("bin")),
        )
        .map(drop)
    });
    built.unwrap().join("bin")
}

/// The output folder of `project`, built from the packages in a local feed, with `more` as further
/// source files.
pub fn of_packages(project: &str, configuration: &str, more: &[&str]) -> PathBuf {
    let feed = feed().display().to_string();
    let inputs = [&[configuration, &feed], more].concat();
    let built = dotnet::cached(
        "dotnet-build",
        &[project, "dotnet/tests/Packages.props"],
        &inputs,
        |dir| {
            let generated = dir.join("generated");
            fs::create_dir_all(&generated)?;
            for (index, source) in more.iter().enumerate() {
                fs::write(generated.join(format!("{index}.cs")), source)?;
            }
            let mut build = dotnet(dir, "build", project)?;
            build
                .env("WfthFeed", &feed)
                .env("GeneratedTests", generated);
            output(build.args(["-c", configuration, "-o"]).arg(dir.join("bin"))).map(drop)
        },
    );
    built.unwrap().join("bin")
}

fn feed() -> PathBuf {
    let packed = dotnet::cached("dotnet-feed", &PACKAGES, &[], |dir| {
        PACKAGES.iter().try_for_each(|project| {
            output(
                dotnet(dir, "pack", project)?
                    .arg("-o")
                    .arg(dir.join("feed")),
            )
            .map(drop)
        })
    });
    packed.unwrap().join("feed")
}
