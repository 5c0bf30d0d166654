//! The tasks that are programs of their own, because they link the product and xtask must build fast.

use std::process::ExitCode;

use wfth_lab::{Result, cargo};

use crate::process::pass_through;

pub fn demo(args: &[String]) -> Result<ExitCode> {
    pass_through(
        cargo()
            .args(["run", "--package", "wfth-tests", "--bin", "wfth-demo", "--"])
            .args(args),
    )
}

pub fn bench(args: &[String]) -> Result<ExitCode> {
    let packages = ["--package", "wfth-cli", "--package", "wfth-bench"];
    let built = pass_through(
        cargo()
            .args(["build", "--release", "--bin", "wfth-bench"])
            .args(packages),
    )?;
    if built != ExitCode::SUCCESS {
        return Ok(built);
    }
    // `cargo run` takes one package, and would build the dependencies again with fewer features.
    let release = std::env::current_exe()?.with_file_name("../release/wfth-bench");
    pass_through(std::process::Command::new(release).args(args))
}
