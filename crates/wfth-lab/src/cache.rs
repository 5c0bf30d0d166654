//! The cache folder, and the parts that are installed in it.

use std::{
    env,
    fs::{self, File, TryLockError},
    path::{self, Path, PathBuf},
};

use crate::{Error, Result, command::announce, error::At, handover};

/// The root of the checkout.
pub fn workspace_dir() -> PathBuf {
    handover::WORKSPACE.get().unwrap_or_else(|| {
        let mut dir = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
        dir.pop();
        dir.pop();
        dir
    })
}

/// One of the files in this crate's `scripts` folder.
pub(crate) fn script(name: &str) -> PathBuf {
    let parts = ["crates", "wfth-lab", "scripts", name];
    workspace_dir().join(parts.iter().collect::<PathBuf>())
}

/// Where the lab keeps everything: `WFTH_LAB`, or `wfth-lab` in the user's cache folder.
pub fn cache_dir() -> Result<PathBuf> {
    let var = |name| {
        env::var_os(name)
            .filter(|v| !v.is_empty())
            .map(PathBuf::from)
    };
    let user_cache = if cfg!(windows) {
        var("LOCALAPPDATA")
    } else {
        var("XDG_CACHE_HOME").or_else(|| Some(var("HOME")?.join(".cache")))
    };
    let dir = var("WFTH_LAB")
        .or_else(|| Some(user_cache?.join("wfth-lab")))
        .ok_or_else(|| Error::new("this user has no cache folder: set WFTH_LAB to a folder"))?;
    fs::create_dir_all(&dir).at(&dir)?;
    path::absolute(&dir).at(&dir)
}

/// Waits until no other process or thread holds the lock `name`, and holds it until dropped.
pub(crate) fn lock(cache: &Path, name: &str) -> Result<File> {
    let dir = cache.join("locks");
    fs::create_dir_all(&dir).at(&dir)?;
    let path = dir.join(name);
    let file = File::create(&path).at(&path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            announce(&format!("waiting for another run to set up {name}"));
            file.lock().at(&path)?;
        }
        Err(TryLockError::Error(error)) => return Err(error).at(&path),
    }
    Ok(file)
}

/// Something that is installed once, into a folder of its own.
pub(crate) struct Part<'a> {
    pub name: &'a str,
    /// What the person is told is about to be installed.
    pub what: &'a str,
    /// All that decides the folder's content. It is hashed into the folder's name, so checkouts
    /// that want different content do not disturb each other.
    pub recipe: &'a [&'a str],
}

impl Part<'_> {
    /// The part's folder. `install` is called to create it, unless an earlier call has succeeded.
    pub fn ensure(&self, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        self.ensure_in(&cache_dir()?, install)
    }

    fn ensure_in(
        &self,
        cache: &Path,
        install: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let name = format!("{}-{:016x}", self.name, hash(self.recipe));
        let dir = cache.join(&name);
        let stamp = dir.join(".complete");
        if stamp.exists() {
            return Ok(dir);
        }
        let _lock = lock(cache, &name)?;
        if stamp.exists() {
            return Ok(dir);
        }
        announce(&format!("installing {} into {}", self.what, dir.display()));
        if dir.exists() {
            fs::remove_dir_all(&dir).at(&dir)?;
        }
        install(&dir)
            .map_err(|error| Error::new(format!("cannot install {}: {error}", self.what)))?;
        write(&stamp, "")?;
        Ok(dir)
    }
}

/// Writes a file, creating its folder if need be.
pub(crate) fn write(path: &Path, content: &str) -> Result<()> {
    if let Some(dir) = path.parent() {
        fs::create_dir_all(dir).at(dir)?;
    }
    fs::write(path, content).at(path)
}

/// Copies the files in `from` that have one of `extensions` into `to`.
pub(crate) fn copy_files(from: &Path, extensions: &[&str], to: &Path) -> Result<()> {
    fs::create_dir_all(to).at(to)?;
    for entry in fs::read_dir(from).at(from)? {
        let entry = entry.at(from)?;
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        if extensions.iter().any(|wanted| extension == *wanted) {
            fs::copy(&path, to.join(entry.file_name())).at(&path)?;
        }
    }
    Ok(())
}

/// FNV-1a, because the standard library's hash may change with the compiler.
fn hash(texts: &[&str]) -> u64 {
    let bytes = texts.iter().flat_map(|text| text.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

#[cfg(test)]
mod tests {
    use std::{
        sync::atomic::{AtomicUsize, Ordering},
        thread,
    };

    use super::*;

    const PART: Part = Part {
        name: "tool",
        what: "a test's tool",
        recipe: &["1.0"],
    };

    #[test]
    fn callers_that_race_install_a_part_once() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let installs = AtomicUsize::new(0);
        let ensure = || {
            let dir = PART.ensure_in(cache.path(), |dir| {
                installs.fetch_add(1, Ordering::SeqCst);
                write(&dir.join("tool"), "")
            });
            assert!(dir.unwrap().join("tool").exists());
        };
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(ensure);
            }
        });
        assert_eq!(installs.into_inner(), 1);
        Ok(())
    }

    #[test]
    fn an_interrupted_install_is_redone_from_nothing() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let failure = PART.ensure_in(cache.path(), |dir| {
            write(&dir.join("half"), "")?;
            Err(Error::new("the disk is full"))
        });
        assert_eq!(
            failure.unwrap_err().to_string(),
            "cannot install a test's tool: the disk is full"
        );

        let dir = PART.ensure_in(cache.path(), |dir| write(&dir.join("whole"), ""))?;
        assert!(dir.join("whole").exists());
        assert!(!dir.join("half").exists());
        Ok(())
    }

    #[test]
    fn a_new_recipe_leaves_the_old_install_alone() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let newer = Part {
            recipe: &["2.0"],
            ..PART
        };
        let old = PART.ensure_in(cache.path(), |dir| write(&dir.join("version"), "1.0"))?;
        let new = newer.ensure_in(cache.path(), |dir| write(&dir.join("version"), "2.0"))?;
        assert_eq!(fs::read_to_string(old.join("version"))?, "1.0");
        assert_eq!(fs::read_to_string(new.join("version"))?, "2.0");
        Ok(())
    }
}
