//! `cargo xtask test`: every test, on every platform that this machine can run.

use std::process::{Command, ExitCode};

use wfth_lab::{Error, Result, cargo, output};

use crate::{checklist::Checklist, process::pass_through, setup, windows};

/// The packages whose code differs on Windows. Wine would only repeat the others' results.
const WINDOWS_PACKAGES: &[&str] = &[
    "wfth-lab",
    "wfth-process",
    "wfth-applog",
    "wfth-windows",
    "wfth-engine",
    "wfth-tests",
];

/// The tests of one Windows program share a desktop, with its one pointer and keyboard.
const ONE_AT_A_TIME: &str = "--test-threads=1";

pub fn run(args: &[String]) -> Result<ExitCode> {
    if args.len() > 1 || args.iter().any(|arg| arg.starts_with('-')) {
        return Err(Error::new(
            "give at most one filter: a part of a test's name",
        ));
    }
    setup::for_tests()?;
    let members = members()?;
    let is_member = |name: &str| members.iter().any(|member| member == name);

    let mut checklist = Checklist::default();
    if is_member("wfth-cli") {
        // Tests under Wine cannot call cargo.
        checklist.check("build wfth.exe", || wfth_lab::windows_wfth().map(drop));
    }
    checklist.check("tests on this machine", || {
        let mut cargo = cargo();
        cargo.args(["test", "--no-fail-fast", "--workspace", "--"]);
        succeed(
            cargo
                .args(args)
                .args(cfg!(windows).then_some(ONE_AT_A_TIME)),
        )
    });
    if !cfg!(windows) {
        checklist.check("tests under Wine", || {
            let mut cargo = windows::cargo()?;
            cargo.args(["test", "--no-fail-fast"]);
            for package in WINDOWS_PACKAGES.iter().filter(|name| is_member(name)) {
                cargo.args(["--package", package]);
            }
            succeed(cargo.args(["--", ONE_AT_A_TIME]).args(args))
        });
    }
    Ok(checklist.finish())
}

fn succeed(cargo: &mut Command) -> Result<()> {
    if pass_through(cargo)? == ExitCode::SUCCESS {
        return Ok(());
    }
    Err(Error::new("not every test built and passed"))
}

/// The names of the workspace's packages.
fn members() -> Result<Vec<String>> {
    let tree = output(cargo().args(["tree", "--workspace", "--depth=0", "--prefix=none"]))?;
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    Ok(names.map(str::to_owned).collect())
}
