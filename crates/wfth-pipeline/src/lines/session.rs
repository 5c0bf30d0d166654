//! What `correlate` writes.
//!
//! Elements are numbered. An element keeps its number for as long as it is in the tree, whatever
//! happens to its name.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wfth_model::{Rect, Role, Timestamp};

use super::{ActionKind, Input, Place, is_false};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    #[serde(default)]
    pub seq: u64,
    pub ts: Timestamp,
    #[serde(rename = "type")]
    pub kind: ActionKind,
    pub input: Input,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drop_target: Option<Box<Target>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshots: Option<Pictures>,
    #[serde(default, skip_serializing_if = "Diff::is_empty")]
    pub uia_diff: Diff,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub app_log: Vec<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<Noise>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(
        rename = "_explain",
        skip_deserializing,
        skip_serializing_if = "Option::is_none"
    )]
    pub explain: Option<Value>,
}

impl Action {
    pub(crate) fn new(ts: Timestamp, kind: ActionKind, input: Input) -> Self {
        Self {
            seq: 0,
            ts,
            kind,
            input,
            target: None,
            drop_target: None,
            screenshots: None,
            uia_diff: Diff::default(),
            app_log: Vec::new(),
            noise: None,
            confidence: None,
            note: None,
            explain: None,
        }
    }

    /// The time of its last event.
    pub(crate) fn end(&self) -> Timestamp {
        self.input.end_ts.unwrap_or(self.ts).max(self.ts)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    #[serde(rename = "UIA")]
    Tree,
    #[default]
    #[serde(rename = "coordinate", other)]
    Coordinate,
}

/// What an action was done to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Target {
    pub source: Source,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub automation_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_type: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<Rect>,
    #[serde(skip_serializing_if = "is_false")]
    pub is_password: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locator: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<u64>,
    /// The number of its window.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u64>,
    /// Its value before the action, if a reading showed that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Whether it was ticked before the action, if a reading showed that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Box<Owner>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surface: Option<Surface>,
    /// Why this may be the wrong element.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_image: Option<String>,
}

/// The grid, list, tab strip, tree or menu that a target is an item of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Owner {
    pub control_type: Role,
    pub element: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locator: Option<Place>,
    /// The names that lead from it to the target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub item: Vec<String>,
}

/// What kind of place was hit, where the control type does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Surface {
    /// A window's title bar or border.
    Frame,
    /// The space between the controls of a container.
    Background,
    /// An area that the app draws by itself.
    Canvas,
    /// A list or a calendar that drops down from a field.
    Popup,
    /// A button of a field, such as a spin box's arrow.
    Part,
    /// A scroll bar.
    Scroller,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pictures {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diff {
    pub added: Vec<Element>,
    pub removed: Vec<Element>,
    pub changed: Vec<Change>,
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }
}

/// An element that came or went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Element {
    pub automation_id: String,
    pub name: String,
    pub control_type: Role,
    pub path: String,
    /// Given for what a test could expect to come or go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locator: Option<Place>,
    pub element: u64,
    pub window: u64,
    /// The number of the grid that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Property {
    Name,
    Value,
    Enabled,
    Checked,
    Selected,
    Expanded,
    RowCount,
    /// The texts of one row of a grid.
    Row,
    #[default]
    #[serde(other)]
    Other,
}

/// A property that changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Change {
    pub automation_id: String,
    pub property: Property,
    pub from: Value,
    pub to: Value,
    pub control_type: Role,
    pub path: String,
    /// Given for what a test could check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locator: Option<Place>,
    pub element: u64,
    pub window: u64,
    /// For `Row`, its number from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<usize>,
    /// For `RowCount`, a text that tells the first row from the others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_row: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen>,
}

/// When a change was seen. It happened between `since` and `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    /// When the last reading began that did not show it.
    pub since: Timestamp,
    /// When the reading began that showed it.
    pub start: Timestamp,
    /// When that reading ended.
    pub end: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Noise {
    EmptyClick,
    WindowMove,
    DuplicateClick,
    AccidentalDrag,
}
