//! What a locator says, and how it is written.

use std::fmt;
use std::path::PathBuf;

use super::ElementPath;
use crate::driver::Wanted;
use crate::{RoleFilter, yaml};

/// A description of an element. All of its keys must hold; only `or` falls back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locator {
    /// One of the element's ids.
    pub id: Option<String>,
    /// Its whole name.
    pub name: Option<String>,
    /// Its control type.
    pub role: Option<RoleFilter>,
    /// Its class name.
    pub class: Option<String>,
    /// Its path from the root.
    pub path: Option<ElementPath>,
    /// A CSS selector, on the web.
    pub css: Option<String>,
    /// A picture to find, inside the element that the other keys name if there are any.
    pub image: Option<PathBuf>,
    /// A regular expression for text to find by OCR, likewise.
    pub ocr: Option<String>,
    /// A part of the grid that the other keys name.
    pub cell: Option<CellRef>,
    /// Which of several matches, from 1.
    pub nth: Option<usize>,
    /// What it is inside of.
    pub within: Option<Box<Locator>>,
    /// What to try, in order, when the keys above match nothing. These inherit `within`, and
    /// unless they are visual, `cell`.
    pub or: Vec<Locator>,
}

/// A cell, or with only one of the two, a row or a column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellRef {
    /// The row, by the whole text of one of its cells or by number.
    pub row: Option<Pick>,
    /// The column, by its header or by number.
    pub column: Option<Pick>,
}

/// One of a grid's rows or columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pick {
    /// Counting from 1.
    Number(usize),
    /// By its text.
    Text(String),
}

impl Locator {
    /// The element with this id.
    pub fn by_id(id: impl Into<String>) -> Self {
        Self {
            id: Some(id.into()),
            ..Self::default()
        }
    }

    /// The element with this name.
    pub fn by_name(name: impl Into<String>) -> Self {
        Self {
            name: Some(name.into()),
            ..Self::default()
        }
    }

    /// The element with this role.
    pub fn by_role(role: impl Into<RoleFilter>) -> Self {
        Self {
            role: Some(role.into()),
            ..Self::default()
        }
    }

    /// The same, inside `scope`.
    pub fn inside(self, scope: Self) -> Self {
        Self {
            within: Some(Box::new(scope)),
            ..self
        }
    }

    /// Whether it has a key that is matched against the tree.
    pub fn names_a_node(&self) -> bool {
        self.id.is_some()
            || self.name.is_some()
            || self.role.is_some()
            || self.class.is_some()
            || self.path.is_some()
            || self.css.is_some()
    }

    /// Whether it has a key that is matched against a picture.
    pub fn is_visual(&self) -> bool {
        self.image.is_some() || self.ocr.is_some()
    }

    /// The locator itself and then its fallbacks, each without an `or` of its own.
    pub fn strategies(&self) -> Vec<Self> {
        let mut all = vec![Self {
            or: Vec::new(),
            ..self.clone()
        }];
        for mut fallback in self.or.iter().flat_map(Self::strategies) {
            fallback.within = fallback.within.or_else(|| self.within.clone());
            if !fallback.is_visual() {
                fallback.cell = fallback.cell.or_else(|| self.cell.clone());
            }
            all.push(fallback);
        }
        all.retain(|it| it.names_a_node() || it.is_visual() || it.cell.is_some());
        all
    }

    /// What a driver has to report for this locator, its scopes and its fallbacks to be matched.
    pub fn wanted(&self) -> Vec<Wanted> {
        let mut wanted = Vec::new();
        for strategy in self.strategies() {
            wanted.extend(strategy.within.iter().flat_map(|scope| scope.wanted()));
            if strategy.path.is_some() {
                wanted.push(Wanted::default());
            }
            let roles = match (strategy.role, &strategy.cell) {
                (Some(role), _) => role.roles().collect(),
                (None, Some(_)) => vec![crate::Role::DataGrid],
                (None, None) if strategy.names_a_node() => Vec::new(),
                (None, None) => continue,
            };
            let Self {
                id,
                name,
                class,
                css,
                ..
            } = strategy;
            let scope = strategy.within.as_deref().filter(|it| it.or.is_empty());
            wanted.push(Wanted {
                below: scope.and_then(|it| it.id.clone()),
                id,
                name,
                roles,
                class,
                css,
            });
        }
        wanted
    }

    /// Its keys, with their values as YAML.
    pub fn fields(&self) -> Vec<(&'static str, String)> {
        let text = |value: &Option<String>| value.as_deref().map(yaml::value);
        [
            ("id", text(&self.id)),
            ("role", self.role.map(|role| role.to_string())),
            ("name", text(&self.name)),
            ("class", text(&self.class)),
            (
                "path",
                self.path
                    .as_ref()
                    .map(|path| yaml::value(&path.to_string())),
            ),
            ("css", text(&self.css)),
            (
                "image",
                self.image
                    .as_ref()
                    .map(|file| yaml::value(&file.to_string_lossy())),
            ),
            ("ocr", text(&self.ocr)),
            ("cell", self.cell.as_ref().map(CellRef::to_string)),
            ("in", self.within.as_ref().map(|scope| scope.brief())),
            ("nth", self.nth.map(|nth| nth.to_string())),
            (
                "or",
                (!self.or.is_empty()).then(|| yaml::list(self.or.iter().map(Self::to_string))),
            ),
        ]
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
    }

    /// As YAML, with a lone name as a bare string.
    pub fn brief(&self) -> String {
        match self.fields().as_slice() {
            [("name", name)] => name.clone(),
            fields => yaml::map(fields),
        }
    }
}

/// As YAML: `{ role: Button, name: 検索, in: 顧客検索 }`.
impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&yaml::map(&self.fields()))
    }
}

impl fmt::Display for CellRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<_> = [("row", &self.row), ("column", &self.column)]
            .into_iter()
            .filter_map(|(key, pick)| Some((key, pick.as_ref()?.to_string())))
            .collect();
        f.write_str(&yaml::map(&fields))
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            // Only quotes tell the text "3" from the third.
            Self::Text(text) if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                f.write_str(&yaml::quoted(text))
            }
            Self::Text(text) => f.write_str(&yaml::value(text)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fallback_for_a_cell_never_stands_for_the_whole_grid() {
        let cell = Some(CellRef {
            row: Some(Pick::Number(2)),
            column: None,
        });
        let locator = Locator {
            cell: cell.clone(),
            or: vec![Locator::by_name("一覧")],
            ..Locator::by_id("grid")
        };
        assert_eq!(locator.strategies()[1].cell, cell);
    }
}
