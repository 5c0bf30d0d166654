//! Picking from a combo box, a list, a tab strip, a tree, a group of radio buttons or a grid.

use wfth_model::driver::{Action, Error, Wanted};
use wfth_model::{CellRef, Handle, Locator, Node, NodeId, Pick, Role, Tree, text};

use crate::FailureKind;
use crate::actor::Actor;
use crate::aim::require_enabled;
use crate::find::{Found, ambiguous};
use crate::problem::{Attempt, Problem};

/// The role of the items of a control with this role.
pub fn item_role(control: Role) -> Option<Role> {
    match control {
        Role::List | Role::ComboBox => Some(Role::ListItem),
        Role::Tab => Some(Role::TabItem),
        Role::Tree => Some(Role::TreeItem),
        Role::Group | Role::Pane => Some(Role::RadioButton),
        _ => None,
    }
}

/// The shown items of the control at `handle`, not those of another such control inside it.
pub fn items_of(tree: &Tree<'_>, handle: Handle, role: Role) -> Vec<NodeId> {
    let is_own = |id: NodeId| {
        let is_like_it = |up: &NodeId| {
            role != Role::RadioButton && item_role(tree[*up].control_type) == Some(role)
        };
        let owner = tree
            .containers(id)
            .find(|up| tree[*up].handle == handle || is_like_it(up));
        owner.is_some_and(|owner| tree[owner].handle == handle)
    };
    tree.ids()
        .filter(|id| tree[*id].control_type == role && !tree.is_hidden(*id) && is_own(*id))
        .collect()
}

/// The places in `names` that `wanted` means: those with that very text, or else with that caption.
fn places_of<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Vec<usize> {
    let having = |test: &dyn Fn(&str) -> bool| -> Vec<_> {
        names
            .clone()
            .enumerate()
            .filter(|(_, name)| test(name))
            .map(|(at, _)| at)
            .collect()
    };
    let exact = having(&|name| text::fold(name) == text::fold(wanted));
    if exact.is_empty() {
        having(&|name| text::name_matches(name, wanted))
    } else {
        exact
    }
}

fn no_such_option<'a>(
    control: &Node,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Problem {
    let near = text::nearest(wanted, names.clone());
    let shown = if near.is_empty() {
        names.collect()
    } else {
        near
    };
    let message = format!("{control} has no option {}", text::excerpt(wanted));
    Problem::not_yet(FailureKind::ElementNotFound, message)
        .suggesting(shown.into_iter().map(text::excerpt))
}

fn item_named(tree: &Tree<'_>, control: &Node, items: &[NodeId], wanted: &str) -> Attempt<NodeId> {
    let names = items.iter().map(|id| tree[*id].name.as_str());
    let matches: Vec<_> = places_of(names.clone(), wanted)
        .into_iter()
        .map(|at| items[at])
        .collect();
    match matches.as_slice() {
        [one] => Ok(*one),
        [] => Err(no_such_option(control, wanted, names)),
        several => Err(ambiguous(
            &format_args!("the option {}", text::excerpt(wanted)),
            tree,
            several,
        )),
    }
}

fn not_selected(control: &Node, wanted: &str, actual: Option<&str>) -> Problem {
    Problem::not_yet(
        FailureKind::Action,
        format!("{control} did not take the choice"),
    )
    .comparing(
        text::excerpt(wanted),
        actual.map_or_else(|| "not selected".into(), text::excerpt),
    )
}

impl Actor<'_> {
    pub(super) fn select(&mut self, target: &Locator, path: &[String]) -> Attempt<()> {
        let control = self.until(|actor| actor.find(target))?;
        match (control.node.control_type, path) {
            (Role::ComboBox, [option]) => self.select_in_combo(target, control, option),
            (Role::DataGrid, [option]) => self.select_row(target, option),
            (role, [_, rest @ ..]) if rest.is_empty() || role == Role::Tree => {
                match item_role(role) {
                    Some(items) => self.select_item(target, items, path),
                    None => Err(Problem::fatal(
                        FailureKind::Action,
                        format!("{} has no options to select", control.node),
                    )),
                }
            }
            _ => Err(Problem::fatal(
                FailureKind::Invalid,
                format!("{} takes one option, not a path", control.node),
            )),
        }
    }

    fn select_in_combo(
        &mut self,
        target: &Locator,
        first_look: Found,
        option: &str,
    ) -> Attempt<()> {
        let mut first_look = Some(first_look);
        let (combo, is_chosen) = self.until(|actor| {
            let combo = first_look.take().map_or_else(|| actor.find(target), Ok)?;
            require_enabled(&combo.node)?;
            let Some(options) = actor.app.driver.options(combo.node.handle, actor.call())? else {
                if combo.node.expanded != Some(true) {
                    actor.click_then(&combo, Vec::new())?;
                }
                return Ok((combo, false));
            };
            let names = options.iter().map(String::as_str);
            let index = match places_of(names.clone(), option).as_slice() {
                [one] => *one,
                [] => return Err(no_such_option(&combo.node, option, names)),
                several => {
                    let message = format!(
                        "{} has {} options {}",
                        combo.node,
                        several.len(),
                        text::excerpt(option)
                    );
                    return Err(Problem::not_yet(FailureKind::Ambiguous, message));
                }
            };
            actor.aim(&combo)?;
            actor.perform(&combo.node, &Action::Choose(index))?;
            Ok((combo, true))
        })?;

        if !is_chosen {
            self.until(|actor| {
                let root = actor.read(vec![Wanted::roles([
                    Role::List,
                    Role::ListItem,
                    Role::ComboBox,
                ])])?;
                let tree = Tree::new(&root);
                let shown = tree
                    .ids()
                    .filter(|id| tree[*id].control_type == Role::ListItem && !tree.is_hidden(*id));
                let (mut near, far): (Vec<_>, Vec<_>) = shown.partition(|id| {
                    let window = &tree[tree.window(*id)];
                    (window.top_level && window.handle != combo.window.0)
                        || tree
                            .containers(*id)
                            .any(|up| tree[up].handle == combo.node.handle)
                });
                if near.is_empty() {
                    near = far;
                }
                let item = item_named(&tree, &combo.node, &near, option)?;
                actor.click_then(&Found::at(&tree, item), Vec::new())
            })?;
        }
        self.until(|actor| match actor.reread(&combo, target)?.value {
            Some(value) if text::name_matches(&value, option) => Ok(()),
            Some(value) => Err(not_selected(&combo.node, option, Some(&value))),
            None => actor.unchecked_choice(&combo.node),
        })
    }

    fn select_row(&mut self, grid: &Locator, text: &str) -> Attempt<()> {
        let cell = CellRef {
            row: Some(Pick::Text(text.to_owned())),
            column: None,
        };
        let row = Locator {
            cell: Some(cell),
            ..grid.clone()
        };
        self.until(|actor| {
            let found = actor.find(&row)?;
            actor.click_then(&found, Vec::new())
        })?;
        self.until(|actor| {
            let row = actor.find(&row)?.node;
            match row.selected {
                Some(true) => Ok(()),
                Some(false) => Err(not_selected(&row, text, None)),
                None => actor.unchecked_choice(&row),
            }
        })
    }

    fn select_item(&mut self, target: &Locator, role: Role, path: &[String]) -> Attempt<()> {
        let mut opened = Vec::new();
        let (control, item) = self.until(|actor| {
            let (control, item) = actor.walk_to(target, role, path, &mut opened)?;
            require_enabled(&control)?;
            actor.click_then(&item, Vec::new())?;
            Ok((control, item.node))
        })?;
        self.until(|actor| {
            let now = match actor.app.driver.element(item.handle, actor.call()) {
                Err(Error::Stale) => actor.walk_to(target, role, path, &mut opened)?.1.node,
                now => now?,
            };
            match if role == Role::RadioButton {
                now.checked
            } else {
                now.selected
            } {
                Some(true) => Ok(()),
                Some(false) => Err(not_selected(&control, &item.name, None)),
                None => actor.unchecked_choice(&control),
            }
        })
    }

    /// The control and its item at the end of `path`. Each closed branch on the way is opened
    /// once, and noted in `opened`.
    fn walk_to(
        &mut self,
        target: &Locator,
        role: Role,
        path: &[String],
        opened: &mut Vec<Handle>,
    ) -> Attempt<(Node, Found)> {
        let holders = Role::ALL
            .iter()
            .filter(|it| role != Role::RadioButton && item_role(**it) == Some(role));
        let parts = Wanted::roles(holders.copied().chain([role]).collect::<Vec<_>>());
        let (control, root) = self.find_with(target, vec![parts])?;
        let tree = Tree::new(&root);
        let all = items_of(&tree, control.node.handle, role);
        let parent_item = |id: NodeId| {
            tree.containers(id)
                .find(|up| tree[*up].control_type == role)
        };

        let mut at = None;
        for name in path {
            if let Some(branch) = at
                .map(|id| tree.node(id))
                .filter(|it| it.expanded == Some(false))
            {
                if !opened.contains(&branch.handle) {
                    self.set_expanded(branch, true)?;
                    opened.push(branch.handle);
                }
                return Err(Problem::not_yet(
                    FailureKind::Action,
                    format!("{branch} did not open"),
                )
                .soon());
            }
            let mut choices: Vec<_> = all
                .iter()
                .copied()
                .filter(|id| parent_item(*id) == at)
                .collect();
            // One name may be at any depth, and some trees show their items in one flat row.
            let is_open = at.is_some_and(|id| tree[id].expanded == Some(true));
            let is_flat = is_open && all.iter().all(|id| parent_item(*id).is_none());
            if path.len() == 1 || is_flat {
                choices = all.iter().copied().filter(|id| Some(*id) > at).collect();
            }
            at = Some(item_named(&tree, &control.node, &choices, name)?);
        }
        let item =
            at.ok_or_else(|| Problem::fatal(FailureKind::Invalid, "`select` needs an option"))?;
        Ok((control.node, Found::at(&tree, item)))
    }

    fn unchecked_choice(&mut self, control: &Node) -> Attempt<()> {
        self.warn(format!(
            "what {control} has selected can't be read, so the choice was not checked"
        ));
        Ok(())
    }
}
