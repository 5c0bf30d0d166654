//! A locator as a session holds it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use wfth_model::{CellRef, Locator, Pick};

/// The keys of a locator that a recording can give, under the names that a flow uses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A grid's row, by a cell's text or by its number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<Value>,
    /// A grid's column, by its header or by its number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<Value>,
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    pub within: Option<Box<Place>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<usize>,
}

impl From<Locator> for Place {
    fn from(locator: Locator) -> Self {
        let value = |pick| match pick {
            Pick::Number(number) => Value::from(number),
            Pick::Text(text) => Value::from(text),
        };
        let cell = locator.cell.unwrap_or_default();
        Self {
            id: locator.id,
            role: locator.role.map(|role| role.to_string()),
            name: locator.name,
            row: cell.row.map(value),
            column: cell.column.map(value),
            within: locator.within.map(|scope| Box::new((*scope).into())),
            nth: locator.nth,
        }
    }
}

impl Place {
    pub fn locator(&self) -> Locator {
        let pick = |value: &Option<Value>| match value.as_ref()? {
            Value::String(text) => Some(Pick::Text(text.clone())),
            number => Some(Pick::Number(number.as_u64()?.try_into().ok()?)),
        };
        let cell = CellRef {
            row: pick(&self.row),
            column: pick(&self.column),
        };
        Locator {
            id: self.id.clone(),
            role: self.role.as_ref().and_then(|role| role.parse().ok()),
            name: self.name.clone(),
            cell: (cell != CellRef::default()).then_some(cell),
            within: self.within.as_ref().map(|scope| Box::new(scope.locator())),
            nth: self.nth,
            ..Locator::default()
        }
    }
}
