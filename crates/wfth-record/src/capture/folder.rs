//! A folder of numbered pictures, none of which is ever overwritten.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use wfth_model::{Rect, Timestamp};
use wfth_pipeline::correlate::Album;
use wfth_pipeline::lines::{Screenshot, Timing};

use crate::Error;

/// A folder of numbered pictures.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    /// What lines call it.
    shown: PathBuf,
}

impl Folder {
    /// The folder at `path`, which lines name as it is given here.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            shown: path.clone(),
            path,
        }
    }

    /// The folder `name` in `parent`, which lines name from there, so that `parent` can be moved.
    pub(crate) fn within(parent: &Path, name: &str) -> Self {
        Self {
            path: parent.join(name),
            shown: name.into(),
        }
    }

    /// The absolute path of a picture that a session in `folder` calls `file`.
    pub fn find(file: &str, folder: &Path) -> PathBuf {
        let beside = Some(folder.join(file)).filter(|path| path.exists());
        beside
            .or_else(|| std::path::absolute(file).ok())
            .unwrap_or_else(|| file.into())
    }

    /// Makes it, and gives the highest number that its files have.
    pub(crate) fn prepare(&self) -> Result<u32, Error> {
        fs::create_dir_all(&self.path).map_err(Error::at(&self.path))?;
        Ok(self
            .files()
            .filter_map(|(name, _)| name.split('_').next()?.parse().ok())
            .max()
            .unwrap_or(0))
    }

    /// Writes a new file called `name`, or `name` with a count if that is taken, and says what lines
    /// call it.
    pub(crate) fn save(&self, name: &str, extension: &str, bytes: &[u8]) -> Result<String, Error> {
        let mut attempt = 1;
        loop {
            let name = match attempt {
                1 => format!("{name}.{extension}"),
                _ => format!("{name}-{attempt}.{extension}"),
            };
            let path = self.path.join(&name);
            match File::create_new(&path).and_then(|mut file| file.write_all(bytes)) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(Error::File(path, error));
                }
                Err(_) if fs::read(&path).ok().as_deref() != Some(bytes) => attempt += 1,
                _ => return Ok(self.show(&name)),
            }
        }
    }

    fn show(&self, name: &str) -> String {
        let path = self.shown.join(name).to_string_lossy().into_owned();
        path.replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn files(&self) -> impl Iterator<Item = (String, fs::DirEntry)> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry)))
    }
}

/// The last part of a path that any system may have written.
fn file_name(file: &str) -> &str {
    file.rsplit(['/', '\\']).next().unwrap_or(file)
}

impl Album for Folder {
    fn list(&self) -> Vec<(Timestamp, Screenshot)> {
        let picture = |(name, entry): (String, fs::DirEntry)| {
            let timing = match name.split_once('_')?.1 {
                "before.png" | "before.jpg" => Timing::Before,
                "after.png" | "after.jpg" => Timing::After,
                _ => return None,
            };
            let age = entry
                .metadata()
                .ok()?
                .modified()
                .ok()?
                .duration_since(UNIX_EPOCH)
                .ok()?;
            let shot = Screenshot {
                timing: Some(timing),
                file: Some(self.show(&name)),
                ..Screenshot::default()
            };
            Some((Timestamp::default() + age, shot))
        };
        self.files().filter_map(picture).collect()
    }

    fn locate(&self, file: &str) -> String {
        match self.path.join(file_name(file)).is_file() {
            true => self.show(file_name(file)),
            false => file.into(),
        }
    }

    fn cut(&mut self, shot: &Screenshot, area: Rect) -> Option<String> {
        let (name, rect) = (file_name(shot.file.as_ref()?), shot.rect?);
        let cut = || -> Result<Option<String>, Error> {
            let stored = wfth_vision::load(&self.path.join(name))?;
            let factor = f64::from(rect.w) / f64::from(stored.rect.w);
            if !(0.9..=4.0).contains(&factor) {
                return Ok(None);
            }
            let mut whole = wfth_vision::scale(&stored, factor);
            (whole.rect.x, whole.rect.y) = (rect.x, rect.y);
            // A blank patch could be anywhere, so it names nothing.
            let part = wfth_vision::crop(&whole, area)
                .filter(|part| wfth_vision::Template::new(part.clone()).is_ok());
            let number = name.split('_').next().unwrap_or(name);
            part.map(|part| {
                self.save(
                    &format!("{number}_target"),
                    "png",
                    &wfth_vision::encode_png(&part)?,
                )
            })
            .transpose()
        };
        cut()
            .inspect_err(|error| tracing::warn!("no reference image: {error}"))
            .ok()?
    }
}
