//! What an app logs about itself, made fit for the journal.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use wfth_applog::{AppLog, Entry, Notice};
use wfth_model::Timestamp;
use wfth_model::driver::Target;

use crate::Secrets;

/// How many entries a failure shows.
const LAST_ENTRIES: usize = 12;
/// How far the app's clock may be off ours.
const CLOCK_ERROR: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Diary {
    source: Option<AppLog>,
    /// When secrets were being typed. A field then logs each beginning of one, which no search for
    /// the whole would find.
    typing: Vec<(Timestamp, Option<Timestamp>)>,
    /// The controls that have held a secret, and so may hold a part of it.
    secret_controls: HashSet<String>,
    last: VecDeque<Entry>,
    has_warned: bool,
}

/// What has come since the last look.
#[derive(Default)]
pub struct News {
    pub entries: Vec<Entry>,
    pub warning: Option<String>,
}

impl Diary {
    /// Listens for `target`, and if that is to be launched, tells it where to log.
    pub fn open(target: &mut Target) -> std::io::Result<Self> {
        Ok(Self {
            source: Some(AppLog::for_target(target)?),
            ..Self::default()
        })
    }

    pub fn begin_secret(&mut self) {
        self.typing.push((Timestamp::now() - CLOCK_ERROR, None));
    }

    /// The app has handled all the input that it was sent.
    pub fn end_secrets(&mut self) {
        for (_, end) in &mut self.typing {
            end.get_or_insert_with(|| Timestamp::now() + CLOCK_ERROR);
        }
    }

    pub fn settle(&self) {
        self.source.iter().for_each(AppLog::settle);
    }

    pub fn take(&mut self, secrets: &Secrets) -> News {
        let notices = self.source.as_mut().map(AppLog::take);
        self.digest(notices.unwrap_or_default(), secrets)
    }

    pub fn finish(&mut self, secrets: &Secrets) -> News {
        let notices = self.source.take().map(AppLog::finish);
        self.digest(notices.unwrap_or_default(), secrets)
    }

    pub fn last(&self) -> impl Iterator<Item = &Entry> {
        self.last.iter()
    }

    fn digest(&mut self, notices: Vec<Notice>, secrets: &Secrets) -> News {
        let mut news = News::default();
        for notice in notices {
            match notice {
                Notice::Entry(mut entry) => {
                    self.scrub(&mut entry, secrets);
                    self.remember(&entry);
                    news.entries.push(entry);
                }
                // The app has been killed or has crashed, which is known better elsewhere.
                Notice::Disconnected => {}
                _ if self.has_warned => {}
                fault => {
                    news.warning = Some(fault.to_string());
                    self.has_warned = true;
                }
            }
        }
        news
    }

    fn scrub(&mut self, entry: &mut Entry, secrets: &Secrets) {
        if secrets.is_empty() {
            return;
        }
        let had_secret = entry.scrub(|text| secrets.scrub(text));
        let control = entry.text("control");
        if had_secret && entry.text("type") == Some("prop") {
            self.secret_controls.extend(control.map(str::to_owned));
        }
        let ts = entry.ts();
        let was_typing = self
            .typing
            .iter()
            .any(|(from, to)| ts >= *from && to.is_none_or(|to| ts <= to));
        if was_typing || control.is_some_and(|name| self.secret_controls.contains(name)) {
            entry.mask();
        }
    }

    /// Of a run of changes to one property, such as typing makes, the last is enough.
    fn remember(&mut self, entry: &Entry) {
        let repeats = |last: &Entry| {
            entry.text("prop").is_some()
                && ["control", "prop"]
                    .iter()
                    .all(|key| last.text(key) == entry.text(key))
        };
        if self.last.back().is_some_and(repeats) {
            self.last.pop_back();
        } else if self.last.len() == LAST_ENTRIES {
            self.last.pop_front();
        }
        self.last.push_back(entry.clone());
    }
}
