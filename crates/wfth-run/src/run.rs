//! Checking the cases of a run, and running them in order.

use std::path::PathBuf;

use wfth_engine::journal::Entry;
use wfth_engine::{Failure, FailureKind, Journal, Options, Outcome, Session, interrupt, run_flow};
use wfth_flow::{Flow, Inputs};
use wfth_model::driver::Settings;

/// What to run, and how.
#[derive(Clone, Debug)]
pub struct Request {
    /// The flows.
    pub files: Vec<PathBuf>,
    /// The run directory. By default it is a new folder under `wfth-runs`.
    pub out: Option<PathBuf>,
    /// Values for parameters.
    pub set: Vec<(String, String)>,
    /// If not empty, only flows with one of these tags.
    pub only: Vec<String>,
    /// The effects that flows may have.
    pub allow: Vec<String>,
    /// How apps are opened.
    pub settings: Settings,
    /// How steps are run.
    pub options: Options,
}

/// Why a run could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A flow has a mistake.
    #[error(transparent)]
    Flow(#[from] wfth_flow::Error),
    /// The request makes no sense.
    #[error("{0}")]
    Request(String),
    /// The run directory can't be written.
    #[error("can't write to {}: {source}", dir.display())]
    Directory {
        /// The directory.
        dir: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
}

/// A run that has been checked, and can start.
pub struct Run {
    request: Request,
    flows: Vec<Flow>,
}

impl Run {
    /// Reads and checks every flow.
    pub fn prepare(request: Request) -> Result<Self, Error> {
        let mut flows = request
            .files
            .iter()
            .map(|file| Flow::load(file))
            .collect::<Result<Vec<_>, _>>()?;
        flows.retain(|flow| {
            request.only.is_empty() || flow.tags().iter().any(|tag| request.only.contains(tag))
        });
        if flows.is_empty() {
            return Err(Error::Request(format!(
                "no flow has the tag {}",
                request.only.join(" or ")
            )));
        }
        if let Some((name, _)) = request
            .set
            .iter()
            .find(|(name, _)| !flows.iter().any(|flow| flow.accepts(name)))
        {
            return Err(Error::Request(format!(
                "--set {name}: no flow has such a parameter"
            )));
        }
        let run = Self { request, flows };
        for flow in &run.flows {
            if flow
                .start(&run.inputs(PathBuf::from(".")))?
                .apps()
                .is_empty()
            {
                return Err(Error::Request(format!(
                    "{} has no `app` to run on",
                    flow.path().display()
                )));
            }
        }
        Ok(run)
    }

    /// Makes the run directory and starts its journal, which `watcher` sees line by line.
    pub fn open_journal(
        &self,
        watcher: impl Fn(&Entry) + Send + Sync + 'static,
    ) -> Result<Journal, Error> {
        let dir = self
            .request
            .out
            .clone()
            .unwrap_or_else(|| "wfth-runs".into());
        let journal = if self.request.out.is_some() {
            Journal::create(&dir)
        } else {
            Journal::create_under(&dir)
        };
        match journal {
            Ok(journal) => Ok(journal.watched_by(watcher)),
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists && dir.is_dir() => {
                Err(Error::Request(format!(
                    "{} holds a run already; name a new folder",
                    dir.display()
                )))
            }
            Err(source) => Err(Error::Directory { dir, source }),
        }
    }

    /// Runs the cases, until all have run or a stop is asked for.
    pub fn execute(&self, journal: &Journal) -> Vec<Outcome> {
        let cases = self
            .flows
            .iter()
            .enumerate()
            .take_while(|_| !interrupt::is_requested());
        cases
            .map(|(index, flow)| self.run_case(journal, &case_id(index, flow), flow))
            .collect()
    }

    fn run_case(&self, journal: &Journal, id: &str, flow: &Flow) -> Outcome {
        let options = self.request.options.clone();
        let mut session =
            match Session::begin(options, journal.clone(), id, flow.name(), flow.covers()) {
                Ok(session) => session,
                Err(failure) => {
                    return Outcome {
                        failure: Some(failure),
                        ..Outcome::default()
                    };
                }
            };
        let blocked = |message| Box::new(Failure::new(FailureKind::Blocked, message));
        let mut attempt = || {
            if let Some(effect) = flow
                .effects()
                .iter()
                .find(|effect| !self.request.allow.contains(effect))
            {
                return Err(blocked(format!(
                    "it has the effect {effect}; run it with --allow {effect}"
                )));
            }
            let dir = journal.dir().join("cases").join(id);
            let dir = std::fs::create_dir_all(&dir)
                .and_then(|()| std::path::absolute(&dir))
                .map_err(|error| blocked(format!("can't make {}: {error}", dir.display())))?;
            let cursor = flow
                .start(&self.inputs(dir.clone()))
                .map_err(|error| Failure::new(FailureKind::Invalid, error.to_string()))?;
            run_flow(&mut session, cursor, &self.request.settings)
        };
        let failure = attempt().err();
        session.end(failure)
    }

    fn inputs(&self, case_dir: PathBuf) -> Inputs {
        let mut inputs = Inputs::new(case_dir);
        inputs.set = self.request.set.clone();
        inputs
    }
}

fn case_id(index: usize, flow: &Flow) -> String {
    let stem = flow
        .path()
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    format!(
        "{:03}-{}",
        index + 1,
        stem.replace(|c: char| !c.is_alphanumeric(), "-")
    )
}
