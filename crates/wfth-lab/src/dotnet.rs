//! .NET 8: an SDK that can build Windows programs, and the runtime that Wine runs them with.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    Error, Result,
    cache::{Part, script},
    command::{find_program, output},
    conda,
};

const SDK: &[&str] = &["dotnet-sdk=8.0.408", "dotnet-runtime=8"];
const WINDOWS_VERSION: &str = "8.0.29";
const WINDOWS_SDK: &str = "dotnet-sdk=8.0.423";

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
            ("NuGetAudit", "false"),
        ]);
    Ok(command)
}
