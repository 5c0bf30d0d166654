//! A request to stop, which every wait in this process notices.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Asks everything to stop, and says whether that had been asked before.
pub fn request() -> bool {
    REQUESTED.swap(true, Ordering::SeqCst)
}

/// Whether a stop has been asked for.
pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::SeqCst)
}

/// Withdraws the request, so that steps which tidy up can run. Says whether there was one.
pub fn withdraw() -> bool {
    REQUESTED.swap(false, Ordering::SeqCst)
}
