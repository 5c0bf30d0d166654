//! The shortest locator that names one node and no other.

use super::Locator;
use crate::{Node, NodeId, Tree, text};

/// A longer name is content rather than a caption.
const LONGEST_NAME: usize = 80;

impl Node {
    /// The id to write in a locator, unless it looks as if it may differ in the next run.
    pub fn stable_id(&self) -> Option<&str> {
        let own = (!self.generated_id).then_some(self.automation_id.as_str());
        [Some(self.alt_id.as_str()), own]
            .into_iter()
            .flatten()
            .find(|id| !looks_generated(id))
    }
}

/// Window handles, GUIDs, hashes and the counters of web frameworks.
fn looks_generated(id: &str) -> bool {
    const COUNTED: [&str; 9] = [
        "ember",
        "ext-gen",
        "mui-",
        "radix-",
        "headlessui-",
        "react-select-",
        "ui-id-",
        "mat-input-",
        "cdk-",
    ];
    let is_hash = |part: &str| {
        let digits = part.bytes().filter(u8::is_ascii_digit).count();
        part.len() >= 8 && digits >= 3
    };
    let has_digit = id.contains(|c: char| c.is_ascii_digit());
    id.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
        || id.split(|c: char| !c.is_ascii_hexdigit()).any(is_hash)
        || (id.starts_with([':', '«']) && id.ends_with([':', '»']))
        || (id.starts_with("_r_") && id.ends_with('_'))
        || (has_digit && COUNTED.iter().any(|prefix| id.starts_with(prefix)))
}

impl Tree<'_> {
    /// The shortest locator that matches `id` alone. It uses `nth` only when nothing else will do.
    pub fn locator(&self, id: NodeId) -> Locator {
        self.choose(id, true)
    }

    /// Like [`locator`](Self::locator), for a node whose name is what changes or is to be checked.
    pub fn locator_without_name(&self, id: NodeId) -> Locator {
        self.choose(id, false)
    }

    fn choose(&self, id: NodeId, by_name: bool) -> Locator {
        let matches = |locator: &Locator| {
            let found = self.search_among(locator, |it| it == id || !self.is_hidden(it));
            found.matches().to_vec()
        };
        let own = descriptions(&self[id], by_name);
        if let Some(locator) = own.iter().find(|locator| matches(locator) == [id]) {
            return locator.clone();
        }

        // The window is the scope that a reader knows, so it comes first; then the nearest.
        let window = Some(self.window(id)).filter(|window| *window != id);
        let holders = window.into_iter().chain(self.containers(id));
        let scopes: Vec<_> = holders
            .filter_map(|it| Some((it, self.scope(it)?)))
            .collect();
        // A main window's title changes with its document. Its nodes come first in any count, so
        // a role does without it.
        let steady = |(holder, scope): &(NodeId, Locator)| {
            (*holder != Self::ROOT || scope.id.is_some()).then(|| Box::new(scope.clone()))
        };
        let by_role = Locator::by_role(self[id].control_type);
        let described = own.iter().flat_map(|locator| {
            scopes
                .iter()
                .map(|(_, scope)| locator.clone().inside(scope.clone()))
        });
        let by_role_in = scopes.iter().map(|scope| Locator {
            within: steady(scope),
            ..by_role.clone()
        });
        if let Some(locator) = described
            .chain(by_role_in)
            .find(|locator| matches(locator) == [id])
        {
            return locator;
        }

        let within = scopes.get(1).or(scopes.first()).and_then(steady);
        let mut last = own
            .into_iter()
            .chain([by_role.clone()])
            .filter_map(|locator| {
                let locator = Locator {
                    within: within.clone(),
                    ..locator
                };
                let found = matches(&locator);
                let place = found.iter().position(|it| *it == id)?;
                Some(Locator {
                    nth: (found.len() > 1).then_some(place + 1),
                    ..locator
                })
            });
        last.next().unwrap_or(by_role)
    }

    /// A value of `in` that means `id` alone.
    fn scope(&self, id: NodeId) -> Option<Locator> {
        descriptions(&self[id], true)
            .into_iter()
            .find(|scope| self.scopes(scope) == [id])
    }
}

/// What can be said of a node without its surroundings, the best first.
fn descriptions(node: &Node, by_name: bool) -> Vec<Locator> {
    let name = text::fold(&node.name).into_owned();
    let name = (by_name && (1..=LONGEST_NAME).contains(&name.chars().count())).then_some(name);
    let mut all = Vec::new();
    all.extend(node.stable_id().map(Locator::by_id));
    all.extend(name.clone().map(Locator::by_name));
    if name.is_some() {
        all.push(Locator {
            name,
            ..Locator::by_role(node.control_type)
        });
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::app;

    #[test]
    fn every_shown_node_gets_a_locator_that_matches_it_alone() {
        let root = app();
        let tree = Tree::new(&root);
        for id in tree.ids().filter(|id| !tree.is_hidden(*id)) {
            for locator in [tree.locator(id), tree.locator_without_name(id)] {
                assert_eq!(tree.search(&locator).matches(), [id], "{locator}");
            }
        }
    }

    #[test]
    fn locators_are_short_and_avoid_generated_ids() {
        let root = app();
        let tree = Tree::new(&root);
        let all: Vec<_> = tree.ids().map(|id| tree.locator(id).to_string()).collect();
        for expected in [
            "{ id: tsbSearch }",
            "{ name: 検索, in: { id: SearchForm } }",
            "{ name: 複製, in: 左 }",
            "{ name: 閉じる(C) }",
            "{ role: Image, in: { id: MainForm }, nth: 2 }",
        ] {
            assert!(
                all.iter().any(|it| it == expected),
                "{expected} is not in {all:#?}"
            );
        }
    }

    #[test]
    fn a_nameless_field_does_not_depend_on_the_main_windows_title() {
        use crate::Role;
        use crate::testing::node;
        let root = node(Role::Window, "", "Untitled", [node(Role::Edit, "", "", [])]);
        let tree = Tree::new(&root);
        assert_eq!(
            tree.locator(tree.ids().last().unwrap()).to_string(),
            "{ role: Edit }"
        );
    }

    #[test]
    fn made_up_ids_are_told_from_written_ones() {
        for id in [
            "",
            "65872",
            ":r1f:",
            "mui-42",
            "row-3f2a9c71e0",
            "a1b2c3d4-0000-4000-8000-00aa",
        ] {
            assert!(looks_generated(id), "{id}");
        }
        for id in [
            "button1",
            "txtAddress2",
            "id_username",
            "btnFeedback",
            "opt459",
        ] {
            assert!(!looks_generated(id), "{id}");
        }
    }
}
