//! Reading a session file.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::PathBuf;

use serde::Deserialize;
use wfth_model::ndjson::Reader;

use crate::Error;
use crate::lines::{Action, ActionKind, Head, Place, Seen, SessionMark, Source};

/// A whole session.
#[derive(Debug, Default)]
pub struct Session {
    pub(super) start: Option<SessionMark>,
    pub(super) stop: Option<SessionMark>,
    pub(super) actions: Vec<Action>,
    /// The elements that change by themselves.
    pub(super) restless: HashSet<u64>,
    /// The numbers of the lines that could not be read, each with the count of actions before it.
    pub(super) unread: Vec<(usize, u64)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    #[serde(default)]
    self_changing: Vec<u64>,
}

#[derive(Deserialize)]
struct Numbered {
    seq: Option<serde::de::IgnoredAny>,
}

enum Line {
    Mark(Box<SessionMark>),
    Action(Box<Action>),
    Summary(Summary),
    /// A line of an earlier stage, and the command that takes it.
    Early(&'static str),
    Other,
}

fn parse(line: &str) -> Result<Line, String> {
    let is_numbered = || serde_json::from_str(line).is_ok_and(|it: Numbered| it.seq.is_some());
    match &*Head::parse(line)?.kind.0 {
        "session" => serde_json::from_str(line).map(Line::Mark),
        "summary" => serde_json::from_str(line).map(Line::Summary),
        "mouse" | "key" => Ok(Line::Early("`wfth aggregate` and `wfth correlate`")),
        name if ActionKind::from_name(name).is_none() => match is_numbered() {
            true => return Err(format!("unknown type of action {name:?}")),
            false => Ok(Line::Other),
        },
        _ if !is_numbered() => Ok(Line::Early("`wfth correlate`")),
        _ => serde_json::from_str(line).map(Line::Action),
    }
    .map_err(|error| error.to_string())
}

impl Session {
    /// Reads the session in `reader`. `locate` says where a picture that it names is.
    pub fn read(
        mut reader: Reader<impl Read>,
        locate: impl Fn(&str) -> PathBuf,
    ) -> Result<Self, Error> {
        let mut session = Self::default();
        let mut skipped = 0;
        loop {
            let line = reader.read_with(parse)?;
            if std::mem::replace(&mut skipped, reader.skipped()) < skipped {
                session
                    .unread
                    .push((session.actions.len(), reader.line_number()));
            }
            match line {
                None => break,
                Some(Line::Mark(mark)) if mark.action == "start" => session.start = Some(*mark),
                Some(Line::Mark(mark)) => session.stop = Some(*mark),
                Some(Line::Action(action)) if action.noise.is_none() => {
                    session.actions.push(*action)
                }
                Some(Line::Summary(summary)) => session.restless.extend(summary.self_changing),
                Some(Line::Early(commands)) => {
                    let hint =
                        format!("this is not a session yet; pass it through {commands} first");
                    return Err(Error::WrongInput(hint));
                }
                Some(Line::Action(_) | Line::Other) => {}
            }
        }
        let targets = session
            .actions
            .iter_mut()
            .filter_map(|action| action.target.as_mut());
        for image in targets.filter_map(|target| target.reference_image.as_mut()) {
            *image = locate(image).to_string_lossy().into_owned();
        }
        session.complete();
        Ok(session)
    }

    /// Fills in what the sessions of other tools lack, from ids and names.
    fn complete(&mut self) {
        let mut numbers = HashMap::new();
        let mut identify = |id: &str, name: &str| {
            let place = match id {
                "" if name.is_empty() => return (None, 0),
                "" => Place {
                    name: Some(name.into()),
                    ..Place::default()
                },
                _ => Place {
                    id: Some(id.into()),
                    ..Place::default()
                },
            };
            let next = u64::MAX - numbers.len() as u64;
            let number = *numbers
                .entry((place.id.clone(), place.name.clone()))
                .or_insert(next);
            (Some(place), number)
        };
        for action in &mut self.actions {
            let end = action.end();
            let seen = Some(Seen {
                since: end,
                start: end,
                end,
            });
            if let Some(target) = action
                .target
                .as_mut()
                .filter(|it| it.source == Source::Tree && it.element.is_none())
            {
                let text = |text: &Option<String>| text.clone().unwrap_or_default();
                let (place, number) = identify(&text(&target.automation_id), &text(&target.name));
                (target.locator, target.element) = (place, Some(number));
            }
            for change in action
                .uia_diff
                .changed
                .iter_mut()
                .filter(|it| it.seen.is_none())
            {
                (change.locator, change.element) = identify(&change.automation_id, "");
                change.seen = seen;
            }
        }
    }
}
