//! Runs the Windows tests that depend on the desktop's settings on Wine desktops that have others.

use std::path::PathBuf;

use wfth_lab::{Wine, cross, output};

fn windows_tests() -> PathBuf {
    let mut build = cross::cargo().unwrap();
    build.args(["test", "--package", "wfth-windows", "--test", "windows"]);
    let messages = output(build.args(["--no-run", "--message-format", "json"])).unwrap();
    let executable = |line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    };
    messages.lines().rev().find_map(executable).unwrap()
}

fn pass_on(wine: Wine, module: &str) {
    let mut tests = wine
        .with_samples()
        .map(|wine| (wine.command(windows_tests()), wine))
        .unwrap();
    let ran = tests.0.args([module, "--test-threads=1"]).output().unwrap();
    let report = String::from_utf8_lossy(&ran.stdout);
    assert!(
        ran.status.success() && !report.contains(" 0 passed"),
        "{report}"
    );
}

#[test]
fn at_150_percent() {
    pass_on(Wine::with_dpi(144).unwrap(), "scaling::");
}

#[test]
fn at_200_percent() {
    pass_on(Wine::with_dpi(192).unwrap(), "scaling::");
}

#[test]
fn with_a_french_keyboard() {
    let wine = Wine::start().unwrap();
    output(wine.display().command("setxkbmap").arg("fr")).unwrap();
    pass_on(wine, "keyboard::the_same_text");
}
