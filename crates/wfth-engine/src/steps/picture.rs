//! Screenshots, and their comparison with a baseline.

use std::io;
use std::path::Path;

use wfth_model::driver::{self, Picture, Query};
use wfth_model::{Locator, Rect, Tree};

use crate::FailureKind;
use crate::actor::Actor;
use crate::aim::STILL;
use crate::evidence::secret_areas;
use crate::problem::{Attempt, Problem};

fn unwritable(error: io::Error) -> Problem {
    Problem::fatal(
        FailureKind::Blocked,
        format!("can't write the picture: {error}"),
    )
}

/// A picture with its secrets blanked, and the areas of it that are not compared.
struct Shot {
    picture: Picture,
    masks: Vec<Rect>,
}

impl Actor<'_> {
    pub(super) fn screenshot(
        &mut self,
        target: Option<&Locator>,
        baseline: Option<&Path>,
        masks: &[Locator],
        tolerance: f64,
    ) -> Attempt<()> {
        let picture = match baseline {
            None => self.until(|actor| actor.shot(target, masks))?.picture,
            Some(file) if self.options.update_baselines => {
                let picture = self
                    .until(|actor| actor.steady_shot(target, masks))?
                    .picture;
                write_baseline(file, &picture).map_err(unwritable)?;
                // Nothing was compared, so nothing is proven.
                self.record.assertion = false;
                self.warn(format!("wrote the baseline {}", file.display()));
                picture
            }
            Some(file) => self.compare(target, file, masks, tolerance)?,
        };
        self.record.screenshot = Some(
            self.evidence
                .save_picture("screenshot", &picture)
                .map_err(unwritable)?,
        );
        Ok(())
    }

    fn compare(
        &mut self,
        target: Option<&Locator>,
        file: &Path,
        masks: &[Locator],
        tolerance: f64,
    ) -> Attempt<Picture> {
        if !file.exists() {
            let message = format!(
                "there is no baseline {}; --update-baselines writes it",
                file.display()
            );
            return Err(Problem::fatal(FailureKind::Expectation, message));
        }
        let baseline = wfth_vision::load(file)
            .map_err(|error| Problem::fatal(FailureKind::Invalid, error.to_string()))?;
        let mut last = None;
        let compared = self.until(|actor| {
            loop {
                let shot = actor.shot(target, masks)?;
                if let Err(mismatch) =
                    wfth_vision::compare(&shot.picture, &baseline, &shot.masks, tolerance)
                {
                    let message =
                        format!("the picture differs from {}: {mismatch}", file.display());
                    last = Some((shot.picture, mismatch.diff));
                    return Err(Problem::not_yet(FailureKind::Expectation, message));
                }
                // It may have looked like this before the action, too.
                match actor.dwell_ends().filter(|_| last.is_none()) {
                    Some(end) => actor.rest_until_change(end)?,
                    None => return Ok(shot.picture),
                }
            }
        });
        compared.map_err(|mut problem| {
            let pictures = last
                .iter()
                .flat_map(|(actual, diff)| [("actual", actual), ("diff", diff)]);
            problem.failure.files.extend(
                pictures.filter_map(|(name, it)| self.evidence.save_picture(name, it).ok()),
            );
            problem
        })
    }

    /// A shot of the app once it has had its dwell and has stopped changing.
    fn steady_shot(&mut self, target: Option<&Locator>, masks: &[Locator]) -> Attempt<Shot> {
        while let Some(end) = self.dwell_ends() {
            self.rest_until_change(end)?;
        }
        let first = self.shot(target, masks)?;
        std::thread::sleep(STILL * 3);
        let second = self.shot(target, masks)?;
        match wfth_vision::compare(&second.picture, &first.picture, &second.masks, 0.0) {
            Ok(()) => Ok(second),
            Err(_) => Err(Problem::not_yet(
                FailureKind::Action,
                "the picture keeps changing; mask what moves",
            )
            .soon()),
        }
    }

    fn shot(&mut self, target: Option<&Locator>, masks: &[Locator]) -> Attempt<Shot> {
        let element = target.map(|target| self.find(target)).transpose()?;
        let matched = self.record.matched.clone();
        let mut picture = self.picture_of(element.as_ref())?;
        if !self.secrets.is_empty() {
            let deadline = self.call();
            let root = driver::snapshot(self.app.driver.as_mut(), &Query::default(), deadline)?;
            let secrets = secret_areas(Some(&root), self.app, self.secrets);
            let is_all_secret = secrets
                .iter()
                .any(|it| it.intersect(picture.rect) == Some(picture.rect));
            if is_all_secret && self.record.assertion {
                let message =
                    "all of the picture is blanked as a secret, so any baseline would match it";
                return Err(Problem::fatal(FailureKind::Invalid, message));
            }
            wfth_vision::blank(&mut picture, &secrets);
        }
        let mut areas = Vec::new();
        for mask in masks {
            // One mask may cover many elements, but one that covers none is a mistake.
            let root = self.read(mask.wanted())?;
            let tree = Tree::new(&root);
            match tree.search(mask).matches() {
                all @ [_, _, ..] if mask.cell.is_none() && !mask.is_visual() => {
                    areas.extend(all.iter().filter_map(|id| tree[*id].rect))
                }
                _ => areas.extend(self.area_of(mask)?),
            }
        }
        self.record.matched = matched;
        Ok(Shot {
            picture,
            masks: areas,
        })
    }

    /// Where an element, or the shown cells of a part of a grid, are.
    fn area_of(&mut self, locator: &Locator) -> Attempt<Vec<Rect>> {
        let found = self.find(locator)?;
        let Some(part) = found.part else {
            return Ok(found.node.rect.into_iter().collect());
        };
        let grid = self
            .app
            .driver
            .grid(part.grid, &wfth_model::Rows::Shown, self.call())?;
        let rows = grid
            .rows
            .iter()
            .filter(|row| part.row.is_none_or(|it| it == row.index));
        let cells = rows.flat_map(|row| row.cells.iter().enumerate());
        Ok(cells
            .filter(|(at, _)| part.column.is_none_or(|it| it == *at))
            .filter_map(|(_, cell)| cell.rect)
            .collect())
    }
}

fn write_baseline(file: &Path, picture: &Picture) -> io::Result<()> {
    file.parent().map(std::fs::create_dir_all).transpose()?;
    std::fs::write(
        file,
        wfth_vision::encode_png(picture).map_err(io::Error::other)?,
    )
}
