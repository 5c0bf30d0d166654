//! What `record`, `capture` and `inspect watch` write.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wfth_model::driver::Monitor;
use wfth_model::{Node, Rect, Role, Timestamp, WindowId};

use super::is_false;

/// One line of a recording.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    pub ts: Timestamp,
    #[serde(flatten)]
    pub event: Event,
    #[serde(skip_serializing_if = "is_false")]
    pub app_hung: bool,
}

impl Line {
    pub fn new(ts: Timestamp, event: Event) -> Self {
        Self {
            ts,
            event,
            app_hung: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Event {
    Session(Box<SessionMark>),
    Mouse(Mouse),
    Key(KeyEvent),
    Window(Window),
    Focus(Focus),
    Navigate { url: String },
    System(System),
    Screenshot(Screenshot),
}

/// The first and the last line: `action` is `start` or `stop`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SessionMark {
    pub action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hwnd: Option<WindowId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cmdline: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monitors: Option<Vec<Monitor>>,
    /// Where trees come from. A recording that has it measures `rx` and `ry` from the very window
    /// that took the click.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<Launched>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
}

/// How the recorder started the app.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launched {
    pub program: PathBuf,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MouseAction {
    LeftDown,
    LeftUp,
    RightDown,
    RightUp,
    MiddleDown,
    MiddleUp,
    Move,
    WheelUp,
    WheelDown,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mouse {
    pub action: MouseAction,
    pub sx: i32,
    pub sy: i32,
    pub rx: i32,
    pub ry: i32,
    #[serde(skip_serializing_if = "is_false")]
    pub drag: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dpi: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monitor: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct KeyEvent {
    /// `down` or `up`.
    pub action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vk: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scan: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub char: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub modifier: bool,
    /// Modifiers that are held, and whose own lines were left out as part of a secret.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<&'static str>,
    #[serde(skip_serializing_if = "is_false")]
    pub masked: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Window {
    /// `activated`, `deactivated` or `closed`.
    pub action: &'static str,
    pub hwnd: WindowId,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub modal: bool,
}

/// The element that the keyboard focus moved to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Focus {
    pub automation_id: String,
    pub control_type: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<Rect>,
}

impl Focus {
    pub fn of(node: &Node) -> Self {
        Self {
            automation_id: node.automation_id.clone(),
            control_type: node.control_type,
            rect: node.rect,
        }
    }

    pub(crate) fn is(&self, node: &Node) -> bool {
        (self.control_type, self.rect) == (node.control_type, node.rect)
            && self.automation_id == node.automation_id
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct System {
    pub action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped: Option<u64>,
    /// How many of the dropped events were more than moves of the pointer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hung_duration: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl System {
    pub fn new(action: &str) -> Self {
        Self {
            action: action.into(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Timing {
    Before,
    After,
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Screenshot {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub w: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub h: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    pub skipped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reuse_from: Option<String>,
    /// The part of the screen that it shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<Rect>,
    /// The `ts` of the input that it was taken for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_ts: Option<Timestamp>,
}

/// One reading of the tree that differs from the one before.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot<'a> {
    /// When the reading ended.
    pub ts: Timestamp,
    /// When it began.
    pub read_ts: Timestamp,
    /// When the last reading began that still showed the previous tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchanged_ts: Option<Timestamp>,
    #[serde(flatten)]
    pub root: &'a Node,
}
