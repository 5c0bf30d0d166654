//! An app's life: how it starts, and how it ends.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wfth::{App, By, ErrorKind, Result};

use crate::support::{Sample, assert_has, report};

on_desktop_samples!(
    the_window_of_a_launchers_child_is_followed_past_a_splash_screen,
    a_crash_is_reported_with_its_code_and_absence_does_not_pass,
    a_crash_over_the_last_action_fails_the_test,
    an_app_may_be_closed_by_its_own_menu,
    the_app_gets_its_directory_and_is_ended_by_a_panic,
);

fn the_window_of_a_launchers_child_is_followed_past_a_splash_screen(sample: Sample) -> Result<()> {
    sample
        .search(&["--launcher", "--splash", "700"])?
        .id("lblCount")
        .should()
        .have_text("1件")
}

fn a_crash_is_reported_with_its_code_and_absence_does_not_pass(sample: Sample) -> Result<()> {
    let app = sample.search(&["--fault", "crash-on-search"])?;
    let error = app.id("SearchForm").should().not_exist().unwrap_err();
    assert_eq!(
        (error.kind(), error.exit_code()),
        (ErrorKind::Crash, Some(42)),
        "{error}"
    );
    Ok(())
}

fn a_crash_over_the_last_action_fails_the_test(sample: Sample) -> Result<()> {
    let running = sample.search(&["--fault", "crash-on-search"])?;
    let panic = catch_unwind(AssertUnwindSafe(|| drop(running))).unwrap_err();
    assert_has(
        panic.downcast_ref::<String>().unwrap(),
        &["exited with code 42"],
    );
    Ok(())
}

fn an_app_may_be_closed_by_its_own_menu(sample: Sample) -> Result<()> {
    let running = sample.start(&[])?;
    running.menu(["ファイル", "終了"])?;
    running.app.close()
}

fn the_app_gets_its_directory_and_is_ended_by_a_panic(sample: Sample) -> Result<()> {
    let dir = tempfile::tempdir().unwrap();
    let stage = sample.stage(&["--data", "here.json"]);
    let app = stage.launch().current_dir(dir.path()).start()?;
    let button = app.find(By::id("tsbAdd"));
    button.click()?;
    assert!(dir.path().join("here.json").is_file());
    _ = catch_unwind(AssertUnwindSafe(move || {
        let _app = app;
        panic!("the test has a bug");
    }));
    assert_has(&report(button.click(), ErrorKind::Invalid), &["closed"]);
    Ok(())
}

#[test]
fn a_missing_app_is_not_found() {
    assert_has(
        &report(App::launch("no/such/app.exe"), ErrorKind::AppNotFound),
        &["app.exe"],
    );
}

#[cfg(windows)]
#[test]
fn an_attached_app_is_left_running() -> Result<()> {
    let stage = Sample::WinForms.stage(&[]);
    let owner = stage.driver();
    for launch in [
        wfth::Launch::pid(owner.about().pid),
        wfth::Launch::process("sampleap"),
    ] {
        launch
            .start()?
            .find(By::id("lblStatus"))
            .should()
            .have_text("全8件")?;
    }
    Ok(())
}

#[test]
fn two_tests_at_once_each_get_their_own_input() {
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                Sample::NATIVE
                    .search(&[])
                    .unwrap()
                    .id("lblCount")
                    .should()
                    .have_text("1件")
                    .unwrap()
            });
        }
    });
}
