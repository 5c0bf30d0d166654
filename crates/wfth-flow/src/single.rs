//! One step or one locator, as given on a command line or in JSON.

use std::path::Path;

use wfth_model::{Locator, Step};

use crate::document;
use crate::entry::Entry;
use crate::error::{Result, Source};
use crate::node::Node;
use crate::reader::LITERAL;

fn parse(label: &str, text: &str, folder: &Path) -> Result<Node> {
    document::parse(Source {
        label: label.into(),
        folder: std::path::absolute(folder.join(".")).unwrap_or_else(|_| folder.into()),
        text: text.into(),
    })
}

/// Reads one step, such as `click: Save` or `{"click": {"id": "btnSave"}}`. Its paths are relative
/// to `base_dir`. It can have no variables, and none of `timeout`, `when`, `covers` and `effects`.
pub fn parse_step(text: &str, base_dir: &Path) -> Result<Step> {
    let root = parse("step", text, base_dir)?;
    let [item] = root.items() else {
        return Err(root.is_not("one step"));
    };
    let entry = Entry::new(item)?;
    match entry.options.map("")? {
        [] => LITERAL.step(&entry.kind, &entry.value),
        [option, ..] => Err(option
            .spot
            .error(format!("`{}` works only in a flow file", option.key))),
    }
}

/// Reads one locator, such as `Save`, `id: btnSave` or `{"role": "Button", "name": "Save"}`. Its
/// paths are relative to the current folder, and it can have no variables.
pub fn parse_locator(text: &str) -> Result<Locator> {
    LITERAL.locator(&parse("locator", text, Path::new("."))?)
}
