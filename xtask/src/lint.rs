//! `cargo xtask lint`: formatters and static checks for every language in the checkout.

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::{Command, ExitCode},
};

use wfth_lab::{Error, Result, cargo, cross, dotnet, linters, workspace_dir};

use crate::{checklist::Checklist, sources};

type Check = fn() -> Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("rustfmt", rustfmt),
    ("clippy", clippy),
    ("clippy-windows", clippy_windows),
    ("ruff", ruff),
    ("mypy", mypy),
    ("eslint", eslint),
    ("tsc", tsc),
    ("csharp", csharp),
    ("shellcheck", shellcheck),
    ("actionlint", actionlint),
];

const CLIPPY: [&str; 6] = [
    "clippy",
    "--workspace",
    "--all-targets",
    "--keep-going",
    "--",
    "--deny=warnings",
];
const JAVASCRIPT: &[&str] = &["js", "mjs", "cjs"];

pub fn run(args: &[String]) -> Result<ExitCode> {
    let names: Vec<_> = CHECKS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = args.iter().find(|arg| !names.contains(&arg.as_str())) {
        let names = names.join(", ");
        return Err(Error::new(format!(
            "there is no check `{unknown}`; choose from: {names}"
        )));
    }
    let mut checklist = Checklist::default();
    for (name, check) in CHECKS {
        if args.is_empty() || args.iter().any(|arg| arg == name) {
            checklist.check(name, check);
        }
    }
    Ok(checklist.finish())
}

fn rustfmt() -> Result<()> {
    in_workspace(cargo().args(["fmt", "--all", "--check"]))
}

fn clippy() -> Result<()> {
    in_workspace(cargo().args(CLIPPY))
}

fn clippy_windows() -> Result<()> {
    in_workspace(cross::cargo()?.args(CLIPPY))
}

fn ruff() -> Result<()> {
    let check = in_workspace(python_tool("ruff")?.args(["check", "--no-cache"]));
    let format = in_workspace(python_tool("ruff")?.args(["format", "--no-cache", "--diff"]));
    check.and(format)
}

/// Checks each folder by itself, since the samples use the same module names.
fn mypy() -> Result<()> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    let files = sources::with_extension(&["py"])?;
    for file in &files {
        folders.entry(file.parent()).or_default().push(file);
    }
    each(folders.values(), |files| {
        let mut mypy = python_tool("mypy")?;
        mypy.arg("--cache-dir").arg(scratch("mypy")?);
        in_workspace(mypy.args(files))
    })
}

fn eslint() -> Result<()> {
    let files = sources::with_extension(JAVASCRIPT)?;
    in_workspace(linters::eslint()?.arg("--max-warnings=0").args(files))
}

/// Runs tsc on a copy of `tsconfig.json` that also says where the lab keeps packages.
fn tsc() -> Result<()> {
    let modules = linters::node_modules()?;
    let quoted = |path: PathBuf| format!("{:?}", path.display().to_string());
    let base = quoted(workspace_dir().join("tsconfig.json"));
    let packages = quoted(modules.join("*"));
    let types = quoted(modules.join("@types"));
    let options = format!(r#"{{"paths": {{"*": [{packages}]}}, "typeRoots": [{types}]}}"#);
    let project = scratch("tsc")?.join("tsconfig.json");
    let text = format!(r#"{{"extends": {base}, "compilerOptions": {options}}}"#);
    fs::write(&project, text)?;
    in_workspace(linters::tsc()?.arg("--project").arg(project))
}

/// Builds each project, which runs its analyzers and the style rules of `.editorconfig`.
fn csharp() -> Result<()> {
    let options = [
        "-warnaserror",
        "-property:EnforceCodeStyleInBuild=true",
        "-property:E2ETestEnabled=true",
    ];
    each(sources::with_extension(&["csproj"])?, |project| {
        let mut dotnet = dotnet::framework_command(&scratch("dotnet")?)?;
        in_workspace(dotnet.arg("build").arg(project).args(options))
    })
}

fn shellcheck() -> Result<()> {
    in_workspace(linters::shellcheck()?.args(sources::shell_scripts()?))
}

fn actionlint() -> Result<()> {
    let mut workflows = sources::with_extension(&["yml", "yaml"])?;
    workflows.retain(|path| path.starts_with(".github/workflows"));
    in_workspace(linters::actionlint()?.args(workflows))
}

/// Checks every item, and returns the first failure.
fn each<T>(items: impl IntoIterator<Item = T>, check: impl Fn(T) -> Result<()>) -> Result<()> {
    let results: Vec<_> = items.into_iter().map(check).collect();
    results.into_iter().collect()
}

fn python_tool(module: &str) -> Result<Command> {
    let mut python = Command::new(wfth_lab::python()?);
    python.args(["-m", module]);
    Ok(python)
}

fn scratch(name: &str) -> Result<PathBuf> {
    let dir = workspace_dir().join("target").join("lint").join(name);
    fs::create_dir_all(&dir)?;
    Ok(dir)
}

fn in_workspace(command: &mut Command) -> Result<()> {
    wfth_lab::run(command.current_dir(workspace_dir()))
}
