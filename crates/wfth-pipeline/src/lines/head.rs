//! What can be said of any line.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Map, Value};
use wfth_model::Timestamp;

/// A string that is borrowed from its line unless it has escapes.
#[derive(Deserialize)]
pub struct Word<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// The fields that every line has.
#[derive(Deserialize)]
pub struct Head<'a> {
    #[serde(borrow)]
    ts: Option<Word<'a>>,
    #[serde(borrow, rename = "type")]
    pub kind: Word<'a>,
}

impl<'a> Head<'a> {
    pub fn parse(line: &'a str) -> Result<Self, String> {
        serde_json::from_str(line).map_err(|error| error.to_string())
    }

    pub fn ts(&self) -> Result<Timestamp, String> {
        self.ts.as_ref().ok_or("missing field `ts`")?.0.parse()
    }
}

/// A line that is passed through, as a writer here would have written it: no nulls, and `ts` in UTC.
pub fn tidy(line: &str) -> Result<Map<String, Value>, String> {
    let mut fields: Map<String, Value> =
        serde_json::from_str(line).map_err(|error| error.to_string())?;
    fields.retain(|_, value| !value.is_null());
    if let Some(Value::String(text)) = fields.get_mut("ts")
        && let Ok(ts) = text.parse::<Timestamp>()
    {
        *text = ts.to_string();
    }
    Ok(fields)
}
