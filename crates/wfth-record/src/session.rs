//! The folder of `record --session`, and the flow that it ends in.

use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use wfth_applog::AppLog;
use wfth_model::ndjson::Reader;
use wfth_pipeline::codegen::{self, Script, Session};
use wfth_pipeline::{aggregate, correlate};

use crate::{Error, Folder, LogCopier, Outputs};

const RECORD: &str = "record.ndjson";
const TREES: &str = "uia.ndjson";
const APP_LOG: &str = "app-log.ndjson";
const SESSION: &str = "session.ndjson";
const FLOW: &str = "flow.yaml";
const PICTURES: &str = "screenshots";
/// A person waits for a slow result, and so should the flow.
const WINDOW: Duration = Duration::from_secs(60);

/// A folder that holds everything about one recording.
pub struct SessionFolder(PathBuf);

impl SessionFolder {
    /// Takes `path`, unless it holds an earlier session. Nothing is made yet.
    pub fn claim(path: &Path) -> Result<Self, Error> {
        if path.is_file() {
            return Err(Error::Exists(path.into()));
        }
        let mut files = [RECORD, TREES, APP_LOG, SESSION, FLOW]
            .into_iter()
            .map(|name| path.join(name));
        match files.find(|file| file.exists()) {
            Some(file) => Err(Error::Exists(file)),
            None => Ok(Self(path.into())),
        }
    }

    /// Where its pictures go.
    pub fn pictures(&self) -> Folder {
        Folder::within(&self.0, PICTURES)
    }

    /// Where its flow goes.
    pub fn flow(&self) -> PathBuf {
        self.0.join(FLOW)
    }

    /// Makes the folder, and the files that are written while recording.
    pub fn outputs(&self, log: AppLog) -> Result<Outputs, Error> {
        fs::create_dir_all(&self.0).map_err(Error::at(&self.0))?;
        Ok(Outputs {
            events: Box::new(self.create(RECORD)?),
            trees: Some(Box::new(self.create(TREES)?)),
            app_log: Some(LogCopier::new(log, Box::new(self.create(APP_LOG)?))),
        })
    }

    /// Writes the session and the flow from what was recorded. `pictures` is where those went.
    pub fn finish(&self, pictures: Option<Folder>) -> Result<Script, Error> {
        let mut actions = Vec::new();
        aggregate::run(
            self.open(RECORD)?,
            RECORD,
            &mut actions,
            aggregate::Timeouts::default(),
        )?;
        let lines = |name| {
            self.open(name)
                .map(|file| Reader::new(Box::new(file) as Box<dyn Read>, name))
        };
        let has_log = fs::metadata(self.0.join(APP_LOG)).is_ok_and(|it| it.len() > 0);
        let sources = correlate::Sources {
            trees: Some(lines(TREES)?),
            app_log: has_log.then(|| lines(APP_LOG)).transpose()?,
            album: pictures.map(|folder| Box::new(folder) as _),
        };
        let options = correlate::Options {
            window: WINDOW,
            ..correlate::Options::default()
        };
        correlate::run(
            Cursor::new(actions),
            "the actions",
            sources,
            self.create(SESSION)?,
            options,
        )?;

        let folder = std::path::absolute(&self.0).map_err(Error::at(&self.0))?;
        let session = Session::read(lines(SESSION)?, |file| Folder::find(file, &folder))?;
        let script = codegen::generate(&session);
        let written = self
            .create(FLOW)?
            .write_all(script.to_flow(&folder).as_bytes());
        written.map_err(Error::at(&self.flow()))?;
        Ok(script)
    }

    fn create(&self, name: &str) -> Result<File, Error> {
        let path = self.0.join(name);
        File::create_new(&path).map_err(Error::at(&path))
    }

    fn open(&self, name: &str) -> Result<File, Error> {
        let path = self.0.join(name);
        File::open(&path).map_err(Error::at(&path))
    }
}
