//! Which pictures to take, and how.

use std::time::Duration;

use super::Folder;

/// Which pictures a recording takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// None at all.
    None,
    /// One after each click, special key and shortcut.
    After,
    /// One before each of those too.
    BeforeAndAfter,
    /// Also around typing and the wheel.
    All,
}

/// How a picture is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// JPEG 70 at half size.
    Low,
    /// PNG at three quarters.
    Medium,
    /// PNG at full size.
    Full,
}

/// Which pictures to take, and how.
#[derive(Clone, Debug)]
pub struct CaptureOptions {
    /// When, in a recording.
    pub level: Level,
    /// How they are stored.
    pub quality: Quality,
    /// Where.
    pub folder: Folder,
    /// How long after input its "after" picture is taken.
    pub delay: Duration,
    /// The share of a thumbnail, from 0 to 1, above which a picture has changed. A change near the
    /// input or in the tree counts too. With `None`, every picture is stored.
    pub threshold: Option<f64>,
}
