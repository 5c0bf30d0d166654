//! A tree as indented text, with a locator that is ready to paste for each element.

use std::fmt::Write;

use crate::{CellRef, Locator, Node, NodeId, Pick, Role, Tree, text};

/// The outline of `root`, down to `depth` levels below it. Locators are unique in the whole tree.
pub fn render(root: &Node, depth: Option<usize>) -> String {
    let tree = Tree::new(root);
    let mut out = String::new();
    for id in tree.ids() {
        let level = tree.ancestors(id).count();
        if depth.is_some_and(|depth| level > depth) {
            continue;
        }
        let node = &tree[id];
        _ = write!(
            out,
            "{:indent$}{}",
            "",
            node.control_type,
            indent = level * 2
        );
        if !node.name.is_empty() {
            _ = write!(out, " {}", text::excerpt(&node.name));
        }
        if let Some(value) = &node.value {
            _ = write!(out, " = {}", text::excerpt(value));
        }
        let is_cut = node.children_omitted || (depth == Some(level) && !node.children.is_empty());
        let states = states(node, is_cut);
        if !states.is_empty() {
            _ = write!(out, " ({})", states.join(", "));
        }
        _ = writeln!(out, "  {}", ready_locator(&tree, id));
    }
    out
}

/// The locator for `id`, which for a part of a grid is its address.
pub fn ready_locator(tree: &Tree<'_>, id: NodeId) -> Locator {
    let grid = tree
        .containers(id)
        .find(|above| tree[*above].control_type == Role::DataGrid);
    match (tree[id].cell, grid) {
        (Some(address), Some(grid)) => {
            let (row, column) = (
                address.row.map(Pick::Number),
                address.column.map(Pick::Number),
            );
            Locator {
                cell: Some(CellRef { row, column }),
                ..tree.locator(grid)
            }
        }
        _ => tree.locator(id),
    }
}

fn states(node: &Node, is_cut: bool) -> Vec<String> {
    let flags = [
        (node.modal, "modal"),
        (node.is_password, "password"),
        (node.enabled == Some(false), "disabled"),
        (node.checked == Some(true), "checked"),
        (node.checked == Some(false), "unchecked"),
        (node.selected == Some(true), "selected"),
        (node.expanded == Some(true), "expanded"),
        (node.focused, "focused"),
        (node.offscreen, "offscreen"),
        (node.hidden, "hidden"),
        (is_cut, "children omitted"),
    ];
    let size = node
        .summary
        .map(|size| format!("{} rows, {} columns", size.rows, size.columns));
    size.into_iter()
        .chain(flags.iter().filter(|it| it.0).map(|it| it.1.to_owned()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::node;

    #[test]
    fn an_apps_text_stays_on_its_own_line() {
        let root = node(
            Role::Window,
            "w",
            "a\nb\u{1b}[2J",
            [node(Role::Button, "", "${x}", [])],
        );
        assert_eq!(
            render(&root, None),
            "Window \"a\\nb\\u{1b}[2J\"  { id: w }\n  Button \"${x}\"  { name: \"$${x}\" }\n"
        );
    }
}
