//! Judging one check on one element.

use std::hash::{DefaultHasher, Hash, Hasher};

use regex::Regex;
use wfth_model::driver::Wanted;
use wfth_model::{Check, Locator, Node, Role, Tree, text};

use super::select::{item_role, items_of};
use crate::FailureKind;
use crate::actor::Actor;
use crate::find::{Found, GridPart, Scan};
use crate::problem::{Attempt, Problem};

/// How many of a list's texts a message shows.
const SHOWN: usize = 24;

pub struct Reading {
    pub holds: bool,
    /// What was seen, as `property: value`.
    pub actual: String,
    /// A hash of what was seen but is too long for `actual`.
    pub contents: u64,
    /// Whether it would hold in many states of the element.
    pub is_loose: bool,
}

impl Reading {
    fn of(holds: bool, actual: String) -> Self {
        Self {
            holds,
            actual,
            contents: 0,
            is_loose: false,
        }
    }
}

pub fn unreadable(property: &str, node: &Node) -> Problem {
    let why = if node.is_password {
        ": it is a password"
    } else {
        ""
    };
    Problem::not_yet(
        FailureKind::Expectation,
        format!("`{property}` can't be read from {node}{why}"),
    )
}

fn listed(texts: &[String]) -> String {
    let shown: Vec<_> = texts
        .iter()
        .take(SHOWN)
        .map(|text| text::excerpt(text))
        .collect();
    format!(
        "[{}{}]",
        shown.join(", "),
        if texts.len() > SHOWN { ", …" } else { "" }
    )
}

/// Whether `node`, whose text is `actual`, shows the whole text `wanted`.
fn has_text(node: &Node, actual: &str, wanted: &str) -> bool {
    let (actual, wanted) = (text::fold(actual), text::fold(wanted));
    // Only a caption has an access key. In data, a lost `&` is a fault.
    let is_caption = node.value.is_none() && node.cell.is_none();
    actual == wanted
        || (is_caption && text::drop_mnemonics(&actual) == wanted)
        || (is_caption
            && node.control_type.is_operable()
            && text::drop_mnemonics(&wanted) == actual)
}

impl Actor<'_> {
    pub(super) fn judge(
        &mut self,
        found: &Found,
        target: &Locator,
        check: &Check,
    ) -> Attempt<Reading> {
        let node = &found.node;
        let name = check.field().0;
        let flag = |now: Option<bool>, wanted: &bool| match now {
            Some(now) => Ok(Reading::of(now == *wanted, format!("{name}: {now}"))),
            None => Err(unreadable(name, node)),
        };
        match check {
            Check::Exists(wanted) => flag(Some(true), wanted),
            Check::Visible(wanted) => flag(Some(!node.hidden), wanted),
            Check::Enabled(wanted) => flag(node.enabled, wanted),
            Check::Checked(wanted) => flag(node.checked, wanted),
            Check::Selected(wanted) => flag(node.selected, wanted),
            Check::Text(wanted) if found.is_visual => {
                self.judge_text(found, |actual| actual == wfth_vision::normalise(wanted))
            }
            Check::Text(wanted) => self.judge_text(found, |actual| has_text(node, actual, wanted)),
            Check::Contains(part) => {
                let part = if found.is_visual {
                    wfth_vision::normalise(part).into()
                } else {
                    text::fold(part)
                };
                if part.is_empty() {
                    return Err(Problem::fatal(
                        FailureKind::Invalid,
                        "`contains` with no text can never fail",
                    ));
                }
                self.judge_any_text(found, |actual| text::fold(actual).contains(&*part))
            }
            Check::Matches(pattern) => {
                let pattern = Regex::new(pattern).map_err(|error| {
                    Problem::fatal(FailureKind::Invalid, format!("bad pattern: {error}"))
                })?;
                self.judge_any_text(found, |actual| pattern.is_match(&text::fold(actual)))
            }
            Check::Rows(wanted) => {
                let rows = match node.summary {
                    Some(size) => size.rows,
                    None if node.control_type == Role::List => self.values(found, target)?.len(),
                    None => return Err(unreadable(name, node)),
                };
                Ok(Reading::of(rows == *wanted, format!("rows: {rows}")))
            }
            Check::Values(wanted) => {
                let values = self.values(found, target)?;
                let holds = values
                    .iter()
                    .map(|it| text::fold(it))
                    .eq(wanted.iter().map(|it| text::fold(it)));
                let mut hasher = DefaultHasher::new();
                values.hash(&mut hasher);
                Ok(Reading {
                    contents: hasher.finish(),
                    ..Reading::of(holds, format!("values: {}", listed(&values)))
                })
            }
        }
    }

    /// The text of `found` for a message. What a field made of a secret is secret too.
    pub(super) fn shown(&self, found: &Found, actual: &str) -> String {
        if self.app.secret_fields.contains(&found.node.handle) && !actual.is_empty() {
            return "(secret)".into();
        }
        text::excerpt(&self.secrets.scrub(actual))
    }

    fn judge_text(&self, found: &Found, test: impl Fn(&str) -> bool) -> Attempt<Reading> {
        let actual = self.text_of(found)?;
        let shown = self.shown(found, actual);
        let mut hasher = DefaultHasher::new();
        actual.hash(&mut hasher);
        Ok(Reading {
            contents: hasher.finish(),
            ..Reading::of(test(actual), format!("text: {shown}"))
        })
    }

    /// Tests its text, or each cell of a grid, a row or a column until one passes.
    fn judge_any_text(&mut self, found: &Found, test: impl Fn(&str) -> bool) -> Attempt<Reading> {
        let (grid, column) = match found.part.filter(|_| !found.is_visual) {
            Some(GridPart {
                row: Some(_),
                column: None,
                ..
            }) => {
                let cells = row_texts(found);
                let holds = cells.iter().any(|cell| test(cell));
                return Ok(Reading::of(holds, format!("cells: {}", listed(&cells))));
            }
            Some(GridPart {
                grid,
                row: None,
                column,
            }) => (grid, column),
            None if found.node.summary.is_some() => (found.node.handle, None),
            _ => return self.judge_text(found, test),
        };
        let (mut hit, mut first, mut hasher) = (None, Vec::new(), DefaultHasher::new());
        let total = self.scan(grid, |row, _| {
            let cells = row
                .cells
                .iter()
                .enumerate()
                .filter(|(at, _)| column.is_none_or(|it| it == *at));
            for (_, cell) in cells {
                cell.text.hash(&mut hasher);
                if first.len() <= SHOWN {
                    first.push(cell.text.clone());
                }
                if hit.is_none() && test(&cell.text) {
                    hit = Some(format!(
                        "{} in row {}",
                        text::excerpt(&cell.text),
                        row.index + 1
                    ));
                }
            }
            if hit.is_some() {
                Scan::Break(())
            } else {
                Scan::Continue(())
            }
        })?;
        let actual = format!(
            "rows: {total}, cells: {}",
            hit.clone().unwrap_or_else(|| listed(&first))
        );
        Ok(Reading {
            holds: hit.is_some(),
            actual,
            contents: hasher.finish(),
            is_loose: true,
        })
    }

    /// The texts of a row, of a column, or of a control's items.
    pub fn values(&mut self, found: &Found, target: &Locator) -> Attempt<Vec<String>> {
        let node = &found.node;
        match (found.part, item_role(node.control_type)) {
            (
                Some(GridPart {
                    row: Some(_),
                    column: None,
                    ..
                }),
                _,
            ) => Ok(row_texts(found)),
            (
                Some(GridPart {
                    grid,
                    row: None,
                    column: Some(column),
                }),
                _,
            ) => {
                let mut texts = Vec::new();
                self.scan(grid, |row, _| {
                    texts.extend(row.cells.get(column).map(|cell| cell.text.clone()));
                    Scan::Continue(())
                })?;
                Ok(texts)
            }
            (None, _) if node.control_type == Role::ComboBox => self
                .app
                .driver
                .options(node.handle, self.call())?
                .ok_or_else(|| unreadable("values", node)),
            (None, Some(role)) => {
                let (found, root) =
                    self.find_with(target, vec![Wanted::roles([node.control_type, role])])?;
                let tree = Tree::new(&root);
                Ok(items_of(&tree, found.node.handle, role)
                    .iter()
                    .map(|id| tree[*id].name.clone())
                    .collect())
            }
            _ => Err(unreadable("values", node)),
        }
    }
}

fn row_texts(row: &Found) -> Vec<String> {
    row.node
        .children
        .iter()
        .map(|cell| cell.name.clone())
        .collect()
}
