//! .NET 8: an SDK that can build Windows programs, and the runtime that Wine runs them with.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    Error, Result, apt,
    cache::{Part, copy_files, script, write},
    command::{find_program, output},
    conda,
    error::At,
    workspace_dir,
};

const SDK: &[&str] = &["dotnet-sdk=8.0.408", "dotnet-runtime=8"];
const WINDOWS_VERSION: &str = "8.0.29";
const WINDOWS_SDK: &str = "dotnet-sdk=8.0.423";
const FRAMEWORKS: &[&str] = &["4.6.2", "4.7.2"];
const NUNIT: &str = "/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll";
const PACKAGE_SOURCES: &[&str] = &[
    "dotnet/Directory.Build.props",
    "dotnet/Shared",
    "dotnet/WinFormsTestHarness.Logger",
];

/// `dotnet`, set up so that its builds make 64-bit Windows programs and need nothing from NuGet.
///
/// A project's intermediate and output files go under `artifacts`, not into the checkout.
pub fn command(artifacts: &Path) -> Result<Command> {
    let mut command = if cfg!(windows) {
        installed()?
    } else {
        cross_compiler()?
    };
    // MSBuild reads properties from the environment, which also reaches `dotnet format`.
    command.env("ArtifactsPath", artifacts).envs([
        ("UseArtifactsOutput", "true"),
        ("UseSharedCompilation", "false"),
        ("MSBUILDDISABLENODEREUSE", "1"),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
        ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
        ("DOTNET_NOLOGO", "1"),
    ]);
    Ok(command)
}

/// Like [`command`], for projects that are built for .NET Framework too, or that use NUnit.
pub fn framework_command(artifacts: &Path) -> Result<Command> {
    let mut command = command(artifacts)?;
    if !cfg!(windows) {
        apt::install(apt::NUNIT)?;
        command
            .env("TargetFrameworkRootPath", framework_references()?)
            .env("WfthNUnitAssembly", NUNIT);
    }
    Ok(command)
}

/// A folder of the cache that `make` has filled. It is made anew when the logger's sources have
/// changed, or those in `folders` of the checkout, or `inputs`.
pub fn cached(
    name: &str,
    folders: &[&str],
    inputs: &[&str],
    make: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let mut sources = Vec::new();
    for path in PACKAGE_SOURCES.iter().chain(folders) {
        read_sources(&workspace_dir().join(path), &mut sources)?;
    }
    sources.sort();
    let recipe: Vec<_> = sources
        .iter()
        .map(String::as_str)
        .chain(inputs.iter().copied())
        .collect();
    let what = &format!("the .NET build `{name}`");
    Part {
        name,
        what,
        recipe: &recipe,
    }
    .ensure(make)
}

/// Adds the name and text of each file at or below `path` that a build reads.
fn read_sources(path: &Path, sources: &mut Vec<String>) -> Result<()> {
    let (name, extension) = (
        path.file_name().unwrap_or_default(),
        path.extension().unwrap_or_default(),
    );
    if path.is_dir() && name != "bin" && name != "obj" {
        for entry in fs::read_dir(path).at(path)? {
            read_sources(&entry.at(path)?.path(), sources)?;
        }
    } else if ["cs", "csproj", "manifest", "props", "targets"]
        .iter()
        .any(|it| extension == *it)
    {
        let text = fs::read(path).at(path)?;
        sources.push(format!("{}\n{}", name.display(), text.escape_ascii()));
    }
    Ok(())
}

/// Mono's reference assemblies for .NET Framework, laid out as MSBuild looks for them.
fn framework_references() -> Result<PathBuf> {
    let part = Part {
        name: "framework-references",
        what: "Mono's reference assemblies for .NET Framework",
        recipe: FRAMEWORKS,
    };
    part.ensure(|dir| {
        let mono = dir.join("mono");
        apt::unpack("mono-devel", &mono)?;
        for version in FRAMEWORKS {
            let from = mono.join(format!("usr/lib/mono/{version}-api"));
            let to = dir.join(format!(".NETFramework/v{version}"));
            copy_files(&from, &["dll"], &to)?;
            copy_files(&from.join("Facades"), &["dll"], &to.join("Facades"))?;
            let list = format!("<FileList Name=\".NET Framework {version}\" />\n");
            write(&to.join("RedistList/FrameworkList.xml"), &list)?;
        }
        fs::remove_dir_all(&mono).at(&mono)
    })
}

/// Microsoft's .NET for Windows: the value of `DOTNET_ROOT` under Wine.
pub(crate) fn windows_root() -> Result<PathBuf> {
    let runtime = format!("dotnet-runtime={WINDOWS_VERSION}");
    let desktop = format!("dotnet-desktop={WINDOWS_VERSION}");
    let part = Part {
        name: "windows-dotnet",
        what: ".NET 8 for Windows",
        recipe: &[WINDOWS_SDK, &runtime, &desktop],
    };
    let dir = part.ensure(|dir| conda::unpack(dir, "win-64", part.recipe))?;
    Ok(dir.join("dotnet"))
}

fn installed() -> Result<Command> {
    let has_sdk = |dotnet: &PathBuf| {
        output(Command::new(dotnet).arg("--list-sdks"))
            .is_ok_and(|sdks| sdks.lines().any(|sdk| sdk.starts_with("8.")))
    };
    let dotnet = find_program("dotnet").filter(has_sdk).ok_or_else(|| {
        Error::new("the .NET 8 SDK is missing. Install it: winget install Microsoft.DotNet.SDK.8")
    })?;
    Ok(Command::new(dotnet))
}

fn cross_compiler() -> Result<Command> {
    let part = Part {
        name: "dotnet",
        what: "the .NET 8 SDK",
        recipe: SDK,
    };
    let sdk = part.ensure(|dir| conda::install(dir, SDK))?;
    let root = sdk.join("lib/dotnet");
    let mut command = Command::new(root.join("dotnet"));
    command
        .env("DOTNET_ROOT", &root)
        .env("LD_LIBRARY_PATH", sdk.join("lib"))
        .env("NetCoreTargetingPackRoot", windows_root()?.join("packs"))
        .env("CustomAfterMicrosoftCommonTargets", script("Cross.targets"))
        .env("WfthWindowsPackVersion", WINDOWS_VERSION)
        // A folder without packages stands in for NuGet.
        .env("RestoreSources", script("bin"))
        .envs([
            ("RuntimeIdentifier", "win-x64"),
            ("SelfContained", "false"),
            ("EnableWindowsTargeting", "true"),
            ("DisableTransitiveFrameworkReferenceDownloads", "true"),
            ("EnableRuntimePackDownload", "false"),
            ("AutomaticallyUseReferenceAssemblyPackages", "false"),
            ("NuGetAudit", "false"),
        ]);
    Ok(command)
}
