//! The journal: one line for each thing that happened, from which every result is computed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use wfth_model::driver::Note;
use wfth_model::{Rect, Timestamp, ndjson};

use crate::{Failure, Place};

/// The version of the journal's format.
pub const VERSION: u32 = 1;

/// The journal's name in a run directory.
pub const FILE_NAME: &str = "journal.ndjson";

/// One line of the journal. Paths of evidence in it are relative to the run directory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// When it was written.
    pub ts: Timestamp,
    /// The case that it belongs to.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub case: String,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
}

/// What happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    tag = "type",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
#[allow(missing_docs)]
pub enum Event {
    /// The first line.
    Journal { version: u32, wfth: String },
    /// A case began.
    CaseStart {
        name: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        covers: Vec<String>,
    },
    /// An app was opened. `source` is where its trees come from.
    App {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        app: String,
        process: String,
        pid: u32,
        cmdline: String,
        source: String,
    },
    /// A step ended.
    Step(Box<StepRecord>),
    /// The app said these things during the last step.
    Output { notes: Vec<Note> },
    /// The app logged these lines, each with its own time. They may come a step late.
    AppLog {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        app: String,
        entries: Vec<serde_json::Map<String, serde_json::Value>>,
    },
    /// Something deserves a look, though it failed nothing.
    Warning { message: String },
    /// A case ended. It passed if it has no failure.
    CaseEnd {
        duration: f64,
        /// How many assertions ran and held. A pass without any proves nothing.
        assertions: usize,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        failure: Option<Box<Failure>>,
    },
}

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum StepStatus {
    Passed,
    #[default]
    Failed,
    /// Its `when` was false.
    Skipped,
}

/// What is known of one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct StepRecord {
    /// Its number in the case, from 1.
    pub index: usize,
    /// The step, as a line of a flow.
    pub step: String,
    /// Where it is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// How it ended.
    pub status: StepStatus,
    /// Whether passing it says something about the app.
    pub assertion: bool,
    /// The requirements that it alone covers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<String>,
    /// How long it took, in seconds.
    pub duration: f64,
    /// What its locator found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched: Option<Matched>,
    /// What it read, or what an expectation saw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// What deserves a look, such as a locator that needed its fallback.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The picture that it took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<PathBuf>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
}

/// What a locator found, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Matched {
    /// The keys that matched.
    pub strategy: String,
    /// 0 for the locator's own keys, and from 1 for the entries of its `or`.
    pub fallback: usize,
    /// The element, in a few words.
    pub element: String,
    /// Where it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<Rect>,
}

type Watcher = dyn Fn(&Entry) + Send + Sync;

/// The journal of a run directory. Clones write to the same file.
#[derive(Clone)]
pub struct Journal {
    dir: PathBuf,
    writer: Arc<Mutex<ndjson::Writer<File>>>,
    watcher: Option<Arc<Watcher>>,
}

impl Journal {
    /// Starts a journal in `dir`, which is made if need be. One that is there is never overwritten.
    pub fn create(dir: &Path) -> io::Result<Self> {
        fs::create_dir_all(dir)?;
        let file = File::create_new(dir.join(FILE_NAME))?;
        let writer = Arc::new(Mutex::new(ndjson::Writer::new(file)));
        let journal = Self {
            dir: dir.to_owned(),
            writer,
            watcher: None,
        };
        journal.write(
            "",
            Event::Journal {
                version: VERSION,
                wfth: env!("CARGO_PKG_VERSION").into(),
            },
        )?;
        Ok(journal)
    }

    /// Starts a journal in a new folder of `parent`, named for this moment.
    pub fn create_under(parent: &Path) -> io::Result<Self> {
        let moment = Timestamp::now().to_string()[..19]
            .replace(['-', ':'], "")
            .replace('T', "-");
        let mut name = moment.clone();
        fs::create_dir_all(parent)?;
        for count in 2.. {
            match fs::create_dir(parent.join(&name)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    name = format!("{moment}-{count}");
                }
                made => {
                    made?;
                    break;
                }
            }
        }
        Self::create(&parent.join(name))
    }

    /// Also shows each entry to `watcher`, once it is written.
    pub fn watched_by(self, watcher: impl Fn(&Entry) + Send + Sync + 'static) -> Self {
        Self {
            watcher: Some(Arc::new(watcher)),
            ..self
        }
    }

    /// The run directory.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Appends one line.
    pub fn write(&self, case: &str, mut event: Event) -> io::Result<()> {
        let (failure, screenshot) = match &mut event {
            Event::Step(step) => (step.failure.as_mut(), step.screenshot.as_mut()),
            Event::CaseEnd { failure, .. } => (failure.as_deref_mut(), None),
            _ => (None, None),
        };
        for file in failure
            .into_iter()
            .flat_map(Failure::files_mut)
            .chain(screenshot)
        {
            if let Ok(inside) = file.strip_prefix(&self.dir) {
                *file = inside.to_string_lossy().replace('\\', "/").into();
            }
        }
        let entry = Entry {
            ts: Timestamp::now(),
            case: case.to_owned(),
            event,
        };
        self.writer
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write(&entry)?;
        if let Some(watcher) = &self.watcher {
            watcher(&entry);
        }
        Ok(())
    }
}
