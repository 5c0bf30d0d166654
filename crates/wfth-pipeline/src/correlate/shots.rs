//! Which pictures belong to an action.

use std::collections::VecDeque;
use std::time::Duration;

use wfth_model::{Point, Rect, Timestamp};

use super::reading::FOREVER;
use crate::lines::{Action, ActionKind, Pictures, Screenshot, Source, Surface, Timing};

const MOST_WAITING: usize = 4096;
/// How long after its input a picture's line may come, on a busy machine.
const LATEST: Duration = Duration::from_secs(60);
/// The size of a reference image.
const REFERENCE: (i32, i32) = (96, 64);

/// The folder of a recording's pictures.
pub trait Album {
    /// Its pictures, timed by their files. These count only when the recording names none.
    fn list(&self) -> Vec<(Timestamp, Screenshot)>;

    /// Where the file that the recording calls `file` is now.
    fn locate(&self, file: &str) -> String;

    /// Saves the part of `shot` that shows `area` of the screen, and gives the new file's path.
    fn cut(&mut self, shot: &Screenshot, area: Rect) -> Option<String>;
}

pub struct Shots {
    album: Option<Box<dyn Album>>,
    waiting: VecDeque<(Timestamp, Screenshot)>,
    from_folder: bool,
}

impl Shots {
    pub fn new(album: Option<Box<dyn Album>>) -> Self {
        let mut listed = album.as_ref().map(|album| album.list()).unwrap_or_default();
        listed.sort_by_key(|(ts, _)| *ts);
        Self {
            album,
            waiting: listed.into(),
            from_folder: true,
        }
    }

    pub fn push(&mut self, ts: Timestamp, mut shot: Screenshot) {
        if std::mem::take(&mut self.from_folder) {
            self.waiting.clear();
        }
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        shot.file = shot.file.or(shot.reuse_from.take());
        if let Some((album, file)) = self.album.as_ref().zip(shot.file.as_mut()) {
            *file = album.locate(file);
        }
        let ts = shot.input_ts.unwrap_or(ts);
        let place = self.waiting.partition_point(|(other, _)| *other <= ts);
        self.waiting.insert(place, (ts, shot));
    }

    /// The time up to which all pictures have come, when the recording has been read up to `now`.
    pub fn complete_until(&self, now: Timestamp) -> Timestamp {
        if self.album.is_some() && now != FOREVER {
            now - LATEST
        } else {
            FOREVER
        }
    }

    /// Gives `action` its pictures. `next` is when the action after it began.
    pub fn attach(&mut self, action: &mut Action, next: Option<Timestamp>, window: Duration) {
        let (mut before, mut after) = (None::<(Timestamp, Screenshot)>, None);
        let (start, end) = (action.ts, action.end());
        let apart = |a: Timestamp, b: Timestamp| a.since(b).max(b.since(a));
        let mut others = Vec::new();
        let is_due = |(ts, _): &mut (Timestamp, _)| {
            *ts <= end + window && next.is_none_or(|next| *ts < next)
        };
        while let Some((ts, shot)) = self.waiting.pop_front_if(is_due) {
            match shot.timing {
                Some(Timing::Before)
                    if ts > end && next.is_some_and(|next| apart(ts, next) < apart(ts, start)) =>
                {
                    others.push((ts, shot));
                }
                Some(Timing::Before) => {
                    let nearest = before
                        .as_ref()
                        .map_or(window, |(other, _)| apart(*other, start));
                    if apart(ts, start) <= nearest {
                        before = Some((ts, shot));
                    }
                }
                Some(Timing::After) if ts >= start && (ts <= end || after.is_none()) => {
                    after = shot.file
                }
                _ => {}
            }
        }
        others
            .into_iter()
            .rev()
            .for_each(|other| self.waiting.push_front(other));
        let before = before.map(|(_, shot)| shot);
        if let Some(shot) = &before {
            self.cut_reference(action, shot);
        }
        let pictures = Pictures {
            before: before.and_then(|shot| shot.file),
            after,
        };
        action.screenshots = Some(pictures).filter(|it| *it != Pictures::default());
    }

    fn cut_reference(&mut self, action: &mut Action, shot: &Screenshot) -> Option<()> {
        use ActionKind::*;
        matches!(action.kind, Click | DoubleClick | RightClick).then_some(())?;
        let ((point, corner), target) = action.input.start().zip(action.target.as_mut())?;
        (target.source == Source::Coordinate || target.surface == Some(Surface::Canvas))
            .then_some(())?;
        let mut shot = shot.clone();
        // Other recorders picture the window that `rx` and `ry` are measured from, at full size.
        shot.rect = shot.rect.or_else(|| {
            Some(Rect::new(
                corner?.x,
                corner?.y,
                shot.w?.try_into().ok()?,
                shot.h?.try_into().ok()?,
            ))
        });
        let bounds = target.rect.unwrap_or(shot.rect?).intersect(shot.rect?)?;
        target.reference_image = self.album.as_mut()?.cut(&shot, centred(point, bounds)?);
        Some(())
    }
}

/// The area around `point` within `bounds`. A replay clicks its middle, so it shrinks evenly.
fn centred(point: Point, bounds: Rect) -> Option<Rect> {
    let across = (point.x - bounds.x)
        .min(bounds.right() - point.x)
        .min(REFERENCE.0 / 2);
    let down = (point.y - bounds.y)
        .min(bounds.bottom() - point.y)
        .min(REFERENCE.1 / 2);
    (across.min(down) >= 4)
        .then(|| Rect::new(point.x - across, point.y - down, 2 * across, 2 * down))
}
