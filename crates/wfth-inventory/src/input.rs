//! What is known of an input.

use serde::ser::{Serialize, SerializeMap, Serializer};
use wfth_model::{Handle, Locator, Step};

/// The value of a parameter whose input is disabled.
pub const NOT_APPLICABLE: &str = "N/A";

/// The inputs of one window.
#[derive(Debug, Default)]
pub struct Inventory {
    /// In the order of their tabs, and then as they are read.
    pub inputs: Vec<Input>,
    /// What was left out or could not be put back.
    pub warnings: Vec<String>,
}

/// The way to an input: each tab strip, and the tab to select in it.
pub type Page = Vec<(Locator, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Check,
    Radio,
    Choice,
    Number,
    Date,
    Text,
    Password,
}

/// One value of an input: its name in the model, and the step that sets it.
#[derive(Clone, Debug)]
pub struct Value {
    pub label: String,
    pub step: Step,
    /// Whether the app has ever taken it, once it has been tried.
    pub was_taken: Option<bool>,
}

/// Each of these inputs has one of these values.
pub type Term = Vec<(usize, Vec<usize>)>;

/// One input, or one group of radio buttons. It serialises as a line of the listing.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its name as a parameter.
    pub(crate) name: String,
    pub(crate) label: String,
    pub(crate) kind: Kind,
    pub(crate) locator: Locator,
    pub(crate) page: Page,
    /// One for each radio button, and else one.
    pub(crate) handles: Vec<Handle>,
    pub(crate) values: Vec<Value>,
    /// The value that it had at first. Without one it can't be put back, so it is not tried.
    pub(crate) original: Option<usize>,
    pub(crate) options: Vec<String>,
    pub(crate) bounds: Option<(f64, f64)>,
    /// It is enabled when one of these holds. An empty term always does.
    pub(crate) enabled_when: Vec<Term>,
    /// The same in words.
    pub(crate) condition: Option<String>,
}

impl Input {
    /// Whether it is a parameter of the model.
    pub(crate) fn is_parameter(&self) -> bool {
        !self.values.is_empty() && !self.enabled_when.is_empty()
    }

    /// The values that a row may ask for.
    pub(crate) fn offered(&self) -> impl Iterator<Item = &Value> {
        let is_offered = |(at, value): &(usize, &Value)| {
            value.was_taken != Some(false) || self.original == Some(*at)
        };
        self.values
            .iter()
            .enumerate()
            .filter(is_offered)
            .map(|(_, value)| value)
    }

    pub(crate) fn is_conditional(&self) -> bool {
        self.enabled_when.iter().all(|term| !term.is_empty())
    }
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("label", &self.label)?;
        map.serialize_entry("kind", &self.kind)?;
        map.serialize_entry("locator", &self.locator.to_string())?;
        map.serialize_entry(
            "tabs",
            &self.page.iter().map(|(_, tab)| tab).collect::<Vec<_>>(),
        )?;
        map.serialize_entry(
            "values",
            &self.offered().map(|value| &value.label).collect::<Vec<_>>(),
        )?;
        if !self.options.is_empty() {
            map.serialize_entry("options", &self.options)?;
        }
        if let Some((min, max)) = self.bounds {
            map.serialize_entry("min", &min)?;
            map.serialize_entry("max", &max)?;
        }
        if let Some(condition) = &self.condition {
            map.serialize_entry("enabledWhen", condition)?;
        }
        map.end()
    }
}
