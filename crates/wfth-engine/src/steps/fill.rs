//! Entering text, and reading it back.

use std::time::{Duration, Instant};

use wfth_model::driver::{Action, Button, Error, Input};
use wfth_model::{Key, Locator, Modifiers, Node, Role, Rows, Text, text};

use crate::FailureKind;
use crate::actor::Actor;
use crate::aim::require_enabled;
use crate::find::{Found, GridPart};
use crate::problem::{Attempt, Problem};

/// How long a grid gets to open its editor for F2, before a double click is tried.
const EDITOR_PATIENCE: Duration = Duration::from_secs(1);

fn takes_typing(node: &Node) -> bool {
    matches!(
        node.control_type,
        Role::Edit | Role::Spinner | Role::ComboBox
    ) || (node.control_type == Role::Document && node.value.is_some())
}

fn replacing(text: &Text) -> Vec<Input> {
    let entry = match text.expose().replace("\r\n", "\n") {
        empty if empty.is_empty() => Input::Press(Key::DELETE.into()),
        text => Input::Text(text),
    };
    vec![Input::SelectAll, entry]
}

impl Actor<'_> {
    pub(super) fn fill(&mut self, target: &Locator, text: &Text) -> Attempt<()> {
        let field = self.until(|actor| {
            let found = actor.find(target)?;
            require_enabled(&found.node)?;
            if !found.is_visual {
                actor.note_secret(&found.node, text);
            }
            actor.enter(&found, text)?;
            Ok(found)
        })?;
        if field.is_visual || field.node.is_password {
            return Ok(());
        }
        self.until(|actor| {
            let held = match field.part {
                Some(GridPart {
                    grid,
                    row: Some(row),
                    column: Some(column),
                }) => {
                    let grid =
                        actor
                            .app
                            .driver
                            .grid(grid, &Rows::Range(row..row + 1), actor.call())?;
                    grid.rows
                        .first()
                        .and_then(|row| Some(row.cells.get(column)?.text.clone()))
                }
                _ => actor.reread(&field, target)?.value,
            };
            actor.compare_entry(&field.node, text, held)
        })
    }

    pub(super) fn type_text(&mut self, text: &Text) -> Attempt<()> {
        self.until(|actor| {
            if text.stand_in().is_some()
                && let Some(field) = actor.app.driver.focused(actor.call())?
            {
                actor.note_secret(&field, text);
            }
            actor.send(&[Input::Text(text.expose().replace("\r\n", "\n"))])
        })
    }

    /// The element as it is now. If the app has rebuilt it, the new one.
    pub(super) fn reread(&mut self, found: &Found, target: &Locator) -> Attempt<Node> {
        if found.part.is_none() {
            match self.app.driver.element(found.node.handle, self.call()) {
                Err(Error::Stale) => {}
                read => return Ok(read?),
            }
        }
        Ok(self.find(target)?.node)
    }

    fn note_secret(&mut self, field: &Node, text: &Text) {
        if text.stand_in().is_some() {
            self.app.secret_fields.insert(field.handle);
        }
    }

    fn enter(&mut self, found: &Found, text: &Text) -> Attempt<()> {
        let node = &found.node;
        if let Some(part) = found.part.filter(|_| !found.is_visual) {
            return self.edit_cell(found, part, text);
        }
        if !found.is_visual && !takes_typing(node) {
            self.aim(found)?;
            match self.perform(node, &Action::Enter(text.expose().to_owned())) {
                Err(Error::Unsupported(_)) if node.value.is_some() => {}
                Err(Error::Unsupported(_)) => {
                    return Err(Problem::not_yet(
                        FailureKind::Action,
                        format!("{node} is not a field to fill"),
                    ));
                }
                done => return Ok(done?),
            }
        }
        if found.is_visual && text.stand_in().is_some() {
            self.click_then(found, Vec::new())?;
            return self.until(|actor| {
                // Without an element to blank, a picture would show it.
                let focus = actor.app.driver.focused(actor.call())?;
                actor.app.secret_fields.extend(focus.map(|it| it.handle));
                actor.send(&replacing(text))
            });
        }
        if !(node.is_password || text.stand_in().is_some()) {
            return self.click_then(found, replacing(text));
        }
        // A password can't be read back, and must not land anywhere else.
        self.click_then(found, Vec::new())?;
        self.until(|actor| {
            let focus = actor.app.driver.focused(actor.call())?;
            let is_inside = |it: &Node| {
                it.rect
                    .zip(node.rect)
                    .is_some_and(|(a, b)| a.intersect(b) == Some(a))
            };
            if focus.is_some_and(|it| it.handle == node.handle || is_inside(&it)) {
                return actor.send(&replacing(text));
            }
            Err(Problem::not_yet(
                FailureKind::Action,
                format!("{node} did not take the keyboard focus"),
            ))
        })
    }

    fn edit_cell(&mut self, cell: &Found, part: GridPart, text: &Text) -> Attempt<()> {
        if part.row.is_none() || part.column.is_none() {
            return Err(Problem::fatal(
                FailureKind::Invalid,
                "to fill a cell, name both its row and its column",
            ));
        }
        self.click_then(cell, Vec::new())?;
        let (began, patience) = (Instant::now(), self.options.scaled(EDITOR_PATIENCE));
        let (mut pressed, mut clicked_twice) = (false, false);
        self.until(|actor| {
            let focus = actor.app.driver.focused(actor.call())?;
            if let Some(editor) = focus.filter(takes_typing) {
                // The editor lies over its cell; a field elsewhere belongs to something else.
                let place = actor
                    .app
                    .driver
                    .grid(part.grid, &Rows::Shown, actor.call())?;
                let row = place.rows.iter().find(|row| Some(row.index) == part.row);
                let place = row
                    .zip(part.column)
                    .and_then(|(row, column)| row.cells.get(column)?.rect);
                if editor
                    .rect
                    .zip(place)
                    .is_none_or(|(editor, place)| editor.intersect(place).is_some())
                {
                    actor.note_secret(&editor, text);
                    return actor
                        .send(&[replacing(text), vec![Input::Press(Key::ENTER.into())]].concat());
                }
            }
            if !pressed {
                actor.send(&[Input::Press(Key::F2.into())])?;
                pressed = true;
            } else if !clicked_twice && began.elapsed() > patience {
                actor.click(cell, Button::Left, 2, Modifiers::default())?;
                clicked_twice = true;
            }
            let message = format!("{} opens no editor for F2 or a double click", cell.node);
            Err(Problem::not_yet(FailureKind::Action, message).soon())
        })
    }

    fn compare_entry(&mut self, field: &Node, text: &Text, held: Option<String>) -> Attempt<()> {
        let Some(held) = held else {
            self.warn(format!(
                "the value of {field} can't be read, so the entry was not checked"
            ));
            return Ok(());
        };
        let typed = text.expose().replace("\r\n", "\n");
        // What a field made of a secret, such as its first few characters, is secret too.
        let shown = |value: &str| {
            text.stand_in()
                .map_or_else(|| text::excerpt(value), |_| "(secret)".into())
        };
        if held == typed {
            return Ok(());
        }
        if is_reformatted(&typed, &held) {
            self.warn(format!(
                "{field} turned {} into {}",
                shown(&typed),
                shown(&held)
            ));
            return Ok(());
        }
        let hint = if field.control_type == Role::ComboBox {
            "; to pick from its list, use `select`"
        } else {
            ""
        };
        let message = format!("{field} does not hold what was typed{hint}");
        Err(Problem::not_yet(FailureKind::Action, message).comparing(shown(&typed), shown(&held)))
    }
}

/// Whether `held` is `typed` as a field with a mask or a format shows it: nothing lost, and nothing
/// added but punctuation.
fn is_reformatted(typed: &str, held: &str) -> bool {
    let number = |text: &str| text.trim().replace(',', "").parse::<f64>().ok();
    if let (Some(a), Some(b)) = (number(typed), number(held)) {
        // Leading zeros and the last digits of a long number matter in codes.
        let digits = |text: &str| {
            text.split('.')
                .next()
                .unwrap_or_default()
                .replace([',', ' '], "")
        };
        return a == b && digits(typed) == digits(held);
    }
    let (typed, held) = (typed.trim().to_lowercase(), held.to_lowercase());
    let mut typed = typed.chars().peekable();
    held.chars()
        .all(|c| typed.next_if_eq(&c).is_some() || !c.is_alphanumeric())
        && typed.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::is_reformatted;

    #[test]
    fn a_mask_may_add_punctuation_but_lose_nothing() {
        for (typed, held) in [
            ("0312345678", "03-1234-5678"),
            ("1000", "1,000.00"),
            ("ab", "AB"),
            ("", "__-__"),
        ] {
            assert!(is_reformatted(typed, held), "{typed} / {held}");
        }
        for (typed, held) in [
            ("abc", "ab"),
            ("1.5", "15"),
            ("15", "1.5"),
            ("5", "-5"),
            ("007", "7"),
            ("b", "ab"),
            ("", "x"),
        ] {
            assert!(!is_reformatted(typed, held), "{typed} / {held}");
        }
    }
}
