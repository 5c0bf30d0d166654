//! The logger: by itself, and while `wfth record` listens.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;
use wfth_lab::{Wine, windows_wfth, winforms_sample};
use wfth_process::Child;

use super::builds;
use crate::support::{Project, Ran, assert_has, eventually};

#[test]
fn the_loggers_own_checks_pass_on_dotnet_8() {
    let checks = builds::of_sources("dotnet/tests/Logger", "E2ETest").join("LoggerChecks.exe");
    let release = builds::of_sources("samples/winforms", "Release");
    let wine = Wine::start().unwrap();
    let ran = Ran::of(wine.command(checks).arg(wine.path(release)));
    assert_has(
        &ran.stdout,
        &[
            "ok APasswordIsInNoEntry",
            "ok AReleaseBuildHasEmptyMethodsAndNoCalls",
        ],
    );
    ran.expect(0, &[]);
}

/// A person at the sample, which `wfth record --session` has launched.
struct Recording {
    recorder: Child,
    wine: Wine,
    project: Project,
}

impl Recording {
    fn start() -> Self {
        let (sample, wfth) = (winforms_sample().unwrap(), windows_wfth().unwrap());
        let (project, wine) = (Project::new(), Wine::start().unwrap());
        let mut record = wine.command(wfth);
        record.args([
            "record",
            "--session",
            "s",
            "--launch-timeout",
            "90s",
            "--launch",
            &wine.path(sample),
        ]);
        record
            .current_dir(project.path(""))
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        let recorder =
            Child::spawn(record.stderr(fs::File::create(project.path("stderr")).unwrap())).unwrap();
        let recording = Self {
            recorder,
            wine,
            project,
        };
        recording.wait_for("stderr", "press Ctrl+C");
        recording.wait_for("s/app-log.ndjson", "MainForm");
        recording
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.project.path(file)).unwrap_or_default()
    }

    #[track_caller]
    fn wait_for(&self, file: &str, part: &str) {
        eventually(&format!("{part} in {file}"), || {
            self.read(file).contains(part).then_some(())
        });
    }

    fn xdotool(&self, words: &str) {
        self.wine.display().xdotool(words.split(' ')).unwrap();
    }

    /// Clicks an element once the recorder has seen it, and waits until the app has logged that.
    #[track_caller]
    fn click(&self, id: &str) {
        let rect = eventually(id, || {
            let trees = self.read("s/uia.ndjson");
            let root: wfth_model::Node = serde_json::from_str(trees.lines().last()?).ok()?;
            root.walk().find(|node| node.automation_id == id)?.rect
        });
        let at = rect.center();
        self.xdotool(&format!("mousemove {} {} click 1", at.x, at.y));
        self.wait_for(
            "s/app-log.ndjson",
            &format!(r#""control":"{id}","event":"Click""#),
        );
    }

    /// The logger's default files.
    fn fallback(&self) -> String {
        let logs = r#"cat "$WINEPREFIX"/drive_c/users/*/AppData/Local/Temp/WinFormsTestHarness/logs/applog_*.ndjson"#;
        Ran::of(self.wine.host_command("sh").args(["-c", logs])).stdout
    }
}

#[test]
fn a_recording_has_the_apps_log_on_the_right_actions_and_no_password() {
    let recording = Recording::start();
    recording.click("tsbAdd");
    for (field, text) in [
        ("txtName", "Taro"),
        ("txtPassword", "zq7hunter"),
        ("txtPin", "zq7391"),
    ] {
        recording.click(field);
        recording.xdotool(&format!("type {text}"));
        if field == "txtName" {
            // The recorder masks keys that it can't tell from those of the password that follows.
            recording.wait_for("s/uia.ndjson", r#""value":"Taro""#);
        }
    }
    recording.click("btnCancel");
    recording.wait_for("s/app-log.ndjson", "form_close");
    assert_eq!(recording.fallback(), "", "everything came by the pipe");
    Command::new("kill")
        .args(["-INT", &recording.recorder.id().to_string()])
        .status()
        .unwrap();
    recording.wait_for("stderr", "wrote ");

    let session = recording.read("s/session.ndjson");
    let actions: Vec<Value> = session
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let log = |kind: &str, id: &str| {
        let action = actions
            .iter()
            .find(|it| it["type"] == kind && it["target"]["automationId"] == id);
        action.unwrap_or_else(|| panic!("no {kind} on {id} in {session}"))["appLog"].to_string()
    };
    assert_has(
        &log("Click", "tsbAdd"),
        &[
            r#""control":"tsbAdd","event":"Click""#,
            r#""form":"EditForm","owner":"MainForm","modal":true"#,
        ],
    );
    assert_has(&log("TextInput", "txtName"), &[r#""new":"Taro""#]);
    assert_has(&log("TextInput", "txtPin"), &[r#""new":"***""#]);
    assert_has(&log("Click", "btnCancel"), &[r#""result":"Cancel""#]);
    for file in recording
        .project
        .files("")
        .iter()
        .filter(|file| file.extension().is_none_or(|it| it != "png"))
    {
        assert!(
            !fs::read_to_string(file).unwrap().contains("zq"),
            "{file:?}"
        );
    }
}

#[test]
fn killing_the_recorder_moves_the_log_to_the_fallback_file_and_the_app_goes_on() {
    let recording = Recording::start();
    recording.click("tsbSearch");
    recording.click("txtSearchCondition");
    Command::new("kill")
        .args(["-KILL", &recording.recorder.id().to_string()])
        .status()
        .unwrap();
    eventually("the app to log to its file", || {
        recording.xdotool("key a");
        recording
            .fallback()
            .contains(r#""control":"txtSearchCondition","prop":"Text""#)
            .then_some(())
    });
    recording.xdotool("key Escape");
    eventually("the form to close", || {
        recording
            .fallback()
            .contains(r#""type":"form_close","form":"SearchForm""#)
            .then_some(())
    });
    assert!(!recording.fallback().contains("tsbSearch"));
}
