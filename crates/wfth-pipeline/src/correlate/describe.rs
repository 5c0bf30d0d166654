//! A node of a reading as the target of an action.

use serde_json::Value;
use wfth_model::{Node, NodeId, Point, Role, Tree, text};

use super::reading::Reading;
use crate::lines::{Owner, Place, Source, Surface, Target};

/// A smaller element does the same wherever it is clicked.
const SMALLEST_CANVAS: i32 = 64;
const TITLE_BAR: i32 = 32;
const BORDER: i32 = 8;

/// The target that a click on `hit`, or a key sent to it, has.
pub fn target(reading: &Reading, hit: NodeId, point: Option<Point>) -> Target {
    let mut target = (reading.targets.borrow_mut().entry(hit))
        .or_insert_with(|| describe(reading, hit))
        .clone();
    let node = reading.node(hit);
    if let Some((point, rect)) = point.zip(node.rect)
        && node.control_type == Role::Window
        && !node
            .children
            .iter()
            .any(|child| child.control_type == Role::Document)
    {
        let rim = (point.x - rect.x)
            .min(rect.right() - point.x)
            .min(rect.bottom() - point.y);
        if point.y - rect.y < TITLE_BAR || rim < BORDER {
            target.surface = Some(Surface::Frame);
        }
    }
    target
}

/// The control that `hit` is a part of, or that it labels, or else `hit` itself.
pub fn control(reading: &Reading, hit: NodeId) -> NodeId {
    const COMPOUND: [Role; 3] = [Role::ComboBox, Role::Spinner, Role::Calendar];
    let (tree, node) = (reading.tree(), reading.node(hit));
    if node.control_type == Role::ListItem {
        return hit;
    }
    let labelled = || {
        let is_label = matches!(node.control_type, Role::Text | Role::Group | Role::Custom);
        let around = if node.children.is_empty() {
            tree.parent(hit)?
        } else {
            hit
        };
        let mut boxes = reading.children(around).filter(|_| is_label).filter(|id| {
            matches!(tree[*id].control_type, Role::CheckBox | Role::RadioButton)
                && !node.name.is_empty()
                && text::name_matches(&tree[*id].name, &node.name)
                && tree[*id].rect.zip(node.rect).is_some_and(|(it, label)| {
                    (it.center().y - label.center().y).abs() < label.h && it.x <= label.right()
                })
        });
        boxes.next()
    };
    reading
        .container(hit, &COMPOUND)
        .or_else(labelled)
        .unwrap_or(hit)
}

fn describe(reading: &Reading, hit: NodeId) -> Target {
    let id = control(reading, hit);
    let (tree, node) = (reading.tree(), reading.node(id));
    let (locator, owner) = match in_grid(reading, id) {
        Some((cell, grid)) => (cell, Some(grid)),
        None => (tree.locator(id).into(), owner(reading, id)),
    };
    Target {
        source: Source::Tree,
        automation_id: Some(node.automation_id.clone()),
        name: Some(node.name.clone()),
        control_type: Some(node.control_type),
        class_name: Some(node.class_name.clone()).filter(|class| !class.is_empty()),
        rect: node.rect,
        is_password: node.is_password,
        path: Some(tree.path(id).to_string()),
        locator: Some(locator),
        element: Some(reading.number(id)),
        window: Some(reading.number(tree.window(id))),
        owner: owner.map(Box::new),
        surface: surface(reading, hit, id),
        ..Target::default()
    }
}

fn surface(reading: &Reading, hit: NodeId, id: NodeId) -> Option<Surface> {
    let (tree, node) = (reading.tree(), reading.node(id));
    let is_or_is_in = |role| node.control_type == role || reading.container(id, &[role]).is_some();
    let window = tree.window(id);
    let is_popup = window != Tree::ROOT
        && match tree[window].control_type {
            Role::Menu => false,
            // A toolkit may give the window of a list the app's name.
            Role::Window => match tree[window].children.as_slice() {
                [only] => tree[window].name.is_empty() || only.control_type == Role::List,
                _ => false,
            },
            _ => true,
        };
    let is_large = node
        .rect
        .is_some_and(|rect| rect.w.min(rect.h) >= SMALLEST_CANVAS);
    Some(match node.control_type {
        Role::MenuItem => return None,
        Role::ListItem if is_or_is_in(Role::ComboBox) => Surface::Popup,
        _ if is_popup && (is_or_is_in(Role::List) || is_or_is_in(Role::Calendar)) => Surface::Popup,
        _ if is_or_is_in(Role::ScrollBar) => Surface::Scroller,
        Role::TitleBar => Surface::Frame,
        _ if hit != id && tree[hit].control_type == Role::Button => Surface::Part,
        Role::Document if node.value.is_some() => return None,
        Role::Custom | Role::Pane | Role::Image | Role::Group if node.children.is_empty() => {
            return is_large.then_some(Surface::Canvas);
        }
        role if role.is_container() => Surface::Background,
        _ => return None,
    })
}

fn owner(reading: &Reading, id: NodeId) -> Option<Owner> {
    let tree = reading.tree();
    let role = tree[id].control_type;
    let holder = match role {
        Role::MenuItem => return Some(menu(reading, id)),
        Role::ListItem => reading
            .container(id, &[Role::ComboBox])
            .or(reading.container(id, &[Role::List])),
        Role::TabItem => reading.container(id, &[Role::Tab]),
        Role::TreeItem => reading.container(id, &[Role::Tree]),
        _ => None,
    }?;
    let has_twin = tree.parent(id).is_some_and(|parent| {
        reading
            .children(parent)
            .any(|it| it != id && tree[it].control_type == role && tree[it].name == tree[id].name)
    });
    (!has_twin && !tree[id].name.is_empty()).then(|| Owner {
        control_type: tree[holder].control_type,
        element: reading.number(holder),
        locator: Some(tree.locator(holder).into()),
        item: names_down_to(reading, id),
    })
}

/// The names of the items of its own kind that hold `id`, and then its own.
fn names_down_to(reading: &Reading, id: NodeId) -> Vec<String> {
    let tree = reading.tree();
    let mut names: Vec<_> = std::iter::once(id)
        .chain(tree.containers(id))
        .filter(|it| tree[*it].control_type == tree[id].control_type)
        .map(|it| text::bare_caption(&text::fold(&tree[it].name)).to_owned())
        .collect();
    names.reverse();
    if let Some(own) = names
        .last_mut()
        .filter(|_| tree[id].control_type != Role::MenuItem)
    {
        *own = text::fold(&tree[id].name).into_owned();
    }
    names
}

/// The way to a menu item as far as the tree shows it. The owner is a `MenuBar` if it starts there.
fn menu(reading: &Reading, id: NodeId) -> Owner {
    const DEEPEST: usize = 8;
    let tree = reading.tree();
    let (mut top, mut item) = (id, names_down_to(reading, id));
    while reading.container(top, &[Role::MenuBar]).is_none() && item.len() < DEEPEST {
        let window = tree.window(top);
        let items = || {
            let all = tree
                .ids()
                .rev()
                .filter(|it| tree[*it].control_type == Role::MenuItem);
            all.filter(|it| tree.window(*it) != window && !tree.is_hidden(*it))
        };
        let is_named = |it: &NodeId| {
            !tree[window].name.is_empty() && text::name_matches(&tree[*it].name, &tree[window].name)
        };
        let is_open = |it: &NodeId| tree[*it].expanded == Some(true) && tree.window(*it) < window;
        let Some(opener) = items().find(is_named).or_else(|| items().find(is_open)) else {
            break;
        };
        item.splice(..0, names_down_to(reading, opener));
        top = opener;
    }
    let bar = reading.container(top, &[Role::MenuBar]);
    // A page may put an open menu beside its title rather than inside it.
    if let Some(menu) = reading
        .container(top, &[Role::Menu])
        .filter(|_| bar.is_some())
        && reading.container(menu, &[Role::MenuItem]).is_none()
        && let Some(parent) = tree.parent(menu)
        && let Some(title) = reading.children(parent).take_while(|it| *it != menu).last()
        && tree[title].control_type == Role::MenuItem
    {
        item.splice(..0, names_down_to(reading, title));
    }
    Owner {
        control_type: if bar.is_some() {
            Role::MenuBar
        } else {
            Role::Menu
        },
        element: reading.number(bar.unwrap_or(tree.window(top))),
        locator: None,
        item,
    }
}

/// The address of a cell, a row or a header, or of the cell that an editor covers.
fn in_grid(reading: &Reading, id: NodeId) -> Option<(Place, Owner)> {
    let holder = reading.container(id, &[Role::DataGrid])?;
    let (grid, node) = (reading.node(holder), reading.node(id));
    let covered = || {
        let middle = node
            .rect
            .filter(|_| node.control_type.holds_value())?
            .center();
        let mut cells = rows(grid).flat_map(|(_, row)| &row.children);
        cells
            .find(|cell| cell.rect.is_some_and(|rect| rect.contains(middle)))?
            .cell
    };
    let address = node.cell.or_else(covered)?;
    let row = address.row.map(|number| {
        let row = rows(grid).find(|it| it.0 == number);
        // The cell that is being edited may show no text, or text that is not stored yet.
        let key = row.and_then(|(_, row)| row_key(grid, row));
        key.map_or(number.into(), Value::from)
    });
    let headers = || {
        grid.children
            .iter()
            .filter(|it| it.control_type == Role::HeaderItem)
    };
    let column = address.column.map(|number| {
        let header = headers().find(|it| it.cell.is_some_and(|cell| cell.column == Some(number)));
        let name = header.map(|it| &it.name).filter(|name| {
            !name.trim().is_empty() && headers().filter(|it| it.name == **name).count() == 1
        });
        name.map_or(number.into(), |name| Value::from(&**name))
    });
    let locator = Place::from(reading.tree().locator(holder));
    let owner = Owner {
        control_type: Role::DataGrid,
        element: reading.number(holder),
        locator: Some(locator.clone()),
        item: Vec::new(),
    };
    Some((
        Place {
            row,
            column,
            ..locator
        },
        owner,
    ))
}

/// The rows of `grid` that are in view, with their numbers.
pub fn rows(grid: &Node) -> impl Iterator<Item = (usize, &Node)> {
    grid.children
        .iter()
        .filter_map(|row| Some((row.cell?.row?, row)))
}

pub fn row_texts(row: &Node) -> Vec<&str> {
    row.children.iter().map(|cell| &*cell.name).collect()
}

/// A text that only this row has among those in view: words rather than a number, if it has any.
pub fn row_key<'a>(grid: &'a Node, row: &'a Node) -> Option<&'a str> {
    const LONGEST: usize = 60;
    let unique = || {
        row_texts(row).into_iter().filter(|text| {
            (1..=LONGEST).contains(&text.trim().chars().count())
                && !crate::volatile::has_time(text)
                && !rows(grid).any(|(_, other)| {
                    other.cell != row.cell && other.children.iter().any(|cell| cell.name == **text)
                })
        })
    };
    unique()
        .find(|text| text.contains(char::is_alphabetic))
        .or_else(|| unique().next())
}
