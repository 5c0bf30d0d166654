//! Taking turns at a desktop, so that tests in parallel don't fight over its one pointer.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::interrupt;

/// The right to use a desktop, among all threads and processes. One thread may hold it many times,
/// as it does for a test of two apps.
pub struct Turn {
    _lock: Option<Arc<File>>,
}

type Holders = HashMap<(ThreadId, String), Weak<File>>;
static HOLDERS: LazyLock<Mutex<Holders>> = LazyLock::new(Mutex::default);

impl Turn {
    /// Waits for a turn at `desktop`. `None` if a stop is asked for first.
    pub fn take(desktop: &str) -> Option<Self> {
        let key = (thread::current().id(), desktop.to_owned());
        let holders = || HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(lock) = holders().get(&key).and_then(Weak::upgrade) {
            return Some(Self { _lock: Some(lock) });
        }

        let name = desktop
            .trim_end_matches(".0")
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let path = std::env::temp_dir().join(format!("wfth-desktop-{name}.lock"));
        // Another user's file can still be locked through a handle that only reads.
        let file = File::open(&path)
            .or_else(|_| File::create_new(&path))
            .or_else(|_| File::open(&path));
        let file = match file.map(wait_for_lock) {
            Ok(locked) => locked?,
            Err(error) => Err(error),
        };
        let lock = file
            .inspect_err(|error| {
                tracing::warn!(
                    "tests can't take turns at the desktop: {}: {error}",
                    path.display()
                );
            })
            .ok()
            .map(Arc::new);
        let mut holders = holders();
        holders.retain(|_, lock| lock.strong_count() > 0);
        holders.extend(lock.as_ref().map(|lock| (key, Arc::downgrade(lock))));
        Some(Self { _lock: lock })
    }
}

fn wait_for_lock(file: File) -> Option<std::io::Result<File>> {
    for tries in 0_u64.. {
        match file.try_lock() {
            Ok(()) => break,
            Err(TryLockError::Error(error)) => return Some(Err(error)),
            Err(TryLockError::WouldBlock) if interrupt::is_requested() => return None,
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(50)),
        }
        if tries == 40 {
            tracing::info!("waiting for another test to finish with the desktop");
        }
    }
    Some(Ok(file))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn threads_take_turns_but_one_thread_can_hold_two() {
        let at_the_desk = AtomicUsize::new(0);
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let _first = Turn::take("unit-test").unwrap();
                    assert_eq!(at_the_desk.fetch_add(1, Ordering::SeqCst), 0);
                    let _second = Turn::take("unit-test").unwrap();
                    (0..1000).for_each(|_| thread::yield_now());
                    assert_eq!(at_the_desk.fetch_sub(1, Ordering::SeqCst), 1);
                });
            }
        });
    }
}
