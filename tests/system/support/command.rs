//! Running the `wfth` program in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The `wfth` program, kept from the display of whoever runs the tests.
pub fn wfth() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wfth-under-test"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// A user's folder of flows.
pub struct Project(tempfile::TempDir);

/// What one command did.
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(
            tempfile::Builder::new()
                .prefix("wfth テスト ")
                .tempdir()
                .unwrap(),
        )
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn wfth(&self) -> Command {
        let mut command = wfth();
        command.current_dir(self.0.path());
        command
    }

    /// Runs `wfth` with the words of `line`.
    pub fn run(&self, line: &str) -> Ran {
        Ran::of(self.wfth().args(line.split(' ')))
    }

    /// The lines of this type in the journal of the run directory `dir`.
    pub fn journal(&self, dir: &str, kind: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path(dir).join("journal.ndjson")).unwrap_or_default();
        text.lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|it| it["type"] == kind)
            .collect()
    }

    /// Every file below `dir`.
    pub fn files(&self, dir: &str) -> Vec<PathBuf> {
        fn below(path: &Path) -> Vec<PathBuf> {
            match fs::read_dir(path) {
                Ok(entries) => entries
                    .flat_map(|entry| below(&entry.unwrap().path()))
                    .collect(),
                Err(_) => vec![path.to_owned()],
            }
        }
        below(&self.path(dir))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Asserts the exit code, and what stderr has in it.
    #[track_caller]
    pub fn expect(self, code: i32, parts: &[&str]) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        super::assert_has(&self.stderr, parts);
        self
    }
}
