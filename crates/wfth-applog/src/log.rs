//! The log of one app, from both of its sources.

use std::path::PathBuf;
use std::{env, fmt, io};

use tempfile::TempPath;
use wfth_model::driver::{Launch, Target};

use crate::Entry;
use crate::follow::Follower;
#[cfg(windows)]
use crate::pipe::{Address, Server};

const FILE_VARIABLE: &str = "WFTH_APP_LOG";

/// Something that came from the app, or happened to its log. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// A line of the log.
    Entry(Entry),
    /// A line was skipped, for this reason.
    Skipped(String),
    /// A client of the pipe was dropped before it was trusted, for this reason.
    Refused(String),
    /// A logger went away without saying goodbye, so its last entries may be missing.
    Disconnected,
    /// So many notices were dropped because nobody took them.
    Overflow(u64),
}

impl Notice {
    pub(crate) fn of(line: Result<Entry, String>) -> Self {
        line.map_or_else(Self::Skipped, Self::Entry)
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry(entry) => entry.fmt(f),
            Self::Skipped(why) => write!(f, "a line of the app's log was skipped: {why}"),
            Self::Refused(why) => write!(f, "a client of the logger's pipe was dropped: {why}"),
            Self::Disconnected => f.write_str("the app's logger has disconnected"),
            Self::Overflow(count) => write!(
                f,
                "{count} lines of the app's log were dropped, as it writes too fast"
            ),
        }
    }
}

/// The log of one app. It listens until it is dropped.
pub struct AppLog {
    file: Option<Follower>,
    /// The app writes this unscrubbed, so it is kept out of the results and goes when we do.
    _own_file: Option<TempPath>,
    #[cfg(windows)]
    pipe: Option<Server>,
}

impl AppLog {
    /// Listens for `target`. An app that is to be launched gets the variables that say where to log.
    pub fn for_target(target: &mut Target) -> io::Result<Self> {
        match target {
            Target::Launch(launch) => Self::for_launch(launch),
            _ => Self::for_attached(),
        }
    }

    /// A file that `WFTH_APP_LOG` names already, in `launch` or for this process, is followed in
    /// place of a temporary one.
    fn for_launch(launch: &mut Launch) -> io::Result<Self> {
        let given = launch.env.iter().rfind(|(name, _)| name == FILE_VARIABLE);
        let given = given.map(|(_, file)| launch.cwd.clone().unwrap_or_default().join(file));
        let (path, own_file) = match given.or_else(named_file) {
            Some(path) => (std::path::absolute(path)?, None),
            None => {
                let mut names = tempfile::Builder::new();
                let file = names.prefix("wfth-app-log-").suffix(".ndjson").tempfile()?;
                (file.path().to_owned(), Some(file.into_temp_path()))
            }
        };
        #[cfg(windows)]
        let pipe = {
            let address = Address::random()?;
            let server = Server::start(&address)?;
            launch.env.extend(address.variables());
            Some(server)
        };
        launch
            .env
            .push((FILE_VARIABLE.into(), path.to_string_lossy().into()));
        Ok(Self {
            file: Some(Follower::new(path)),
            _own_file: own_file,
            #[cfg(windows)]
            pipe,
        })
    }

    /// Listens for an app that is running already, where the variables that it was started with
    /// are set for this process too.
    fn for_attached() -> io::Result<Self> {
        Ok(Self {
            file: named_file().map(Follower::new),
            _own_file: None,
            #[cfg(windows)]
            pipe: Address::from_env()?
                .as_ref()
                .map(Server::start)
                .transpose()?,
        })
    }

    /// What has come since the last call. It does not wait.
    pub fn take(&mut self) -> Vec<Notice> {
        self.collect(false)
    }

    /// Gives a connected logger the time to send what it has queued.
    pub fn settle(&self) {
        #[cfg(windows)]
        self.pipe.iter().for_each(Server::settle);
    }

    /// Stops listening, and returns the rest.
    pub fn finish(mut self) -> Vec<Notice> {
        #[cfg(windows)]
        self.pipe.iter_mut().for_each(Server::stop);
        self.collect(true)
    }

    fn collect(&mut self, is_last: bool) -> Vec<Notice> {
        let notices = self.file.iter_mut().flat_map(|file| file.look(is_last));
        #[cfg(windows)]
        let notices = notices.chain(self.pipe.iter().flat_map(Server::take));
        notices.collect()
    }
}

fn named_file() -> Option<PathBuf> {
    env::var_os(FILE_VARIABLE)
        .filter(|it| !it.is_empty())
        .map(PathBuf::from)
}
