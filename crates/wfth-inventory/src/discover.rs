//! Picking the inputs and the tab strips out of a tree.

use wfth_model::{Locator, NodeId, Role, Step, Tree, text};

use crate::input::{Input, Kind, Page};
use crate::values;

/// The shown nodes inside `scope`, without the parts of another control.
fn controls(tree: &Tree<'_>, scope: NodeId) -> impl Iterator<Item = NodeId> {
    let is_whole = |up: NodeId| tree[up].control_type.holds_value() || tree[up].summary.is_some();
    tree.ids().filter(move |id| {
        !tree.is_hidden(*id)
            && tree.containers(*id).any(|up| up == scope)
            && !tree.containers(*id).any(is_whole)
    })
}

/// Each tab strip, with the names of its enabled tabs and of the selected one.
pub fn strips(tree: &Tree<'_>, scope: NodeId) -> Vec<(Locator, Vec<String>, Option<String>)> {
    let strip_of = |id: NodeId| {
        tree.containers(id)
            .find(|up| tree[*up].control_type == Role::Tab)
    };
    let tabs: Vec<_> = controls(tree, scope)
        .filter(|id| tree[*id].control_type == Role::TabItem)
        .collect();
    let strips = controls(tree, scope).filter(|id| tree[*id].control_type == Role::Tab);
    let describe = |strip| {
        let own = tabs
            .iter()
            .filter(|tab| strip_of(**tab) == Some(strip))
            .map(|tab| tree.node(*tab));
        let names = own
            .clone()
            .filter(|tab| tab.enabled != Some(false))
            .map(|tab| tab.name.clone())
            .collect();
        let selected = own
            .clone()
            .find(|tab| tab.selected == Some(true))
            .map(|tab| tab.name.clone());
        // A strip is often named after its selected tab.
        (tree.locator_without_name(strip), names, selected)
    };
    strips.map(describe).collect()
}

/// The inputs that are shown. Their names are not unique yet.
pub fn inputs(tree: &Tree<'_>, scope: NodeId, page: &Page) -> Vec<Input> {
    let mut found = Vec::new();
    let mut controls = controls(tree, scope)
        .filter(|id| kind(tree, *id).is_some())
        .peekable();
    while let Some(id) = controls.next() {
        let Some(kind) = kind(tree, id) else { continue };
        let mut members = vec![id];
        // A group is a run of radio buttons in one container, of which one is checked.
        while let Some(next) = controls.next_if(|next| {
            let is_checked = |id: &NodeId| tree[*id].checked == Some(true);
            kind == Kind::Radio
                && tree[*next].control_type == Role::RadioButton
                && holder(tree, *next) == holder(tree, id)
                && !(is_checked(next) && members.iter().any(is_checked))
        }) {
            members.push(next);
        }
        found.push(describe(tree, kind, &members, page));
    }
    found
}

/// The nearest container of a radio button that holds another too. Each may have a wrapper of its own.
fn holder(tree: &Tree<'_>, radio: NodeId) -> Option<NodeId> {
    let radios = |up: &NodeId| {
        tree[*up]
            .walk()
            .filter(|it| it.control_type == Role::RadioButton)
    };
    tree.containers(radio)
        .find(|up| radios(up).nth(1).is_some())
}

fn kind(tree: &Tree<'_>, id: NodeId) -> Option<Kind> {
    Some(match tree[id].control_type {
        Role::CheckBox => Kind::Check,
        Role::RadioButton => Kind::Radio,
        Role::ComboBox => Kind::Choice,
        Role::Spinner | Role::Slider => Kind::Number,
        Role::Calendar => Kind::Date,
        Role::Edit if tree[id].is_password => Kind::Password,
        Role::Edit => Kind::Text,
        _ => return None,
    })
}

fn describe(tree: &Tree<'_>, kind: Kind, members: &[NodeId], page: &Page) -> Input {
    let (first, node) = (members[0], tree.node(members[0]));
    // A control without a label may be named after its value, which is about to change.
    let is_named_by_value = node.value.as_ref().is_some_and(|value| *value == node.name);
    let locator = if is_named_by_value {
        tree.locator_without_name(first)
    } else {
        tree.locator(first)
    };
    let group = holder(tree, first)
        .filter(|up| kind == Kind::Radio && tree[*up].control_type == Role::Group);
    let named = group
        .map(|up| tree.node(up))
        .filter(|it| !it.name.is_empty() || it.stable_id().is_some())
        .unwrap_or(node);
    let label = text::bare_caption(&text::fold(&named.name)).to_owned();

    let mut input = Input {
        name: parameter_name(named.stable_id().unwrap_or(&label), kind),
        label,
        kind,
        locator,
        page: page.clone(),
        handles: members.iter().map(|id| tree[*id].handle).collect(),
        values: Vec::new(),
        original: None,
        options: Vec::new(),
        bounds: None,
        enabled_when: vec![Vec::new()],
        condition: None,
    };
    if kind == Kind::Radio {
        let buttons = members.iter().map(|id| {
            (
                tree[*id].name.clone(),
                Step::Check {
                    target: tree.locator(*id),
                    to: true,
                },
            )
        });
        input.values = values::labelled(buttons);
        input.original = members
            .iter()
            .position(|id| tree[*id].checked == Some(true));
    }
    input
}

/// A name that both a model and a flow can carry.
fn parameter_name(text: &str, kind: Kind) -> String {
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let name: String = words
        .collect::<Vec<_>>()
        .join("_")
        .chars()
        .take(40)
        .collect();
    let is_keyword = ["if", "not", "in", "and", "or", "then", "else", "like"]
        .contains(&name.to_lowercase().as_str());
    if name.starts_with(char::is_alphabetic) && !is_keyword {
        name
    } else {
        format!("{kind:?}{name}")
    }
}
