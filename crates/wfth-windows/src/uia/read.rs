//! A window's elements as nodes.

use wfth_model::driver::{Error, Query, Result};
use wfth_model::{Node, Role};
use windows::Win32::UI::Accessibility::*;

use super::node;
use super::session::Found;
use crate::app::Call;
use crate::element::Element;
use crate::native::{self, Identity, Kind};
use crate::sys::automation::{Automated, Automation};
use crate::sys::window::Window;
use crate::tree::{Place, Reading};

/// An element with its properties.
struct Branch {
    element: Automated,
    /// All below it was fetched with it.
    is_whole: bool,
}

struct Walk<'a> {
    reading: Reading<'a>,
    client: &'a Automation,
}

pub fn read(reading: Reading, window: Window, place: Place) -> Result<Vec<Node>> {
    let client = reading.call.app.automation.client()?;
    let branch = Branch {
        element: client.fetch(&client.of(window)?)?,
        is_whole: false,
    };
    Walk { reading, client }.window(window, &branch, place)
}

impl Walk<'_> {
    /// Fetches all below `branch` in one request, unless that would go through the rows of a grid.
    fn children(&self, branch: &Branch) -> Result<Vec<Branch>> {
        self.reading.call.check_time("reading its tree")?;
        let element = &branch.element;
        let whole = match branch.is_whole {
            true => Some(element.clone()),
            false if self.client.has_grid(element)? == Some(false) => {
                self.client.fetch_subtree(element)?
            }
            false => None,
        };
        let children = match &whole {
            Some(whole) => whole.fetched_children()?,
            None => self.client.fetch_children(element)?,
        };
        let is_whole = whole.is_some();
        Ok(children
            .into_iter()
            .map(|element| Branch { element, is_whole })
            .collect())
    }

    /// A window is named by UI Automation. What a standard control holds is still asked for with
    /// messages, since every Windows answers those alike.
    fn window(&self, window: Window, branch: &Branch, place: Place) -> Result<Vec<Node>> {
        let (reading, element) = (self.reading, &branch.element);
        let control = reading.call.app.control(window);
        let (id, alt_id, generated_id) = node::ids(element);
        let role = match control
            .standard_role(reading.call)?
            .unwrap_or(node::role(element))
        {
            Role::Window | Role::Custom => Role::Pane,
            role => role,
        };
        let identity = Identity {
            // The system's stand-in for a window's provider makes up an id from the handle.
            id: match id.is_empty() || id == window.bits().to_string() {
                true => control.id(reading.call)?.into(),
                false => id,
            },
            role,
            name: Some(node::text(element, UIA_NamePropertyId)),
        };
        let query = Query::default();
        let always = Reading {
            query: &query,
            ..reading
        };
        let mut node = native::describe(always, &control, identity, place)?.ok_or(Error::Stale)?;
        (node.alt_id, node.generated_id) = (alt_id, generated_id);
        let mut windows = native::inner_windows(reading, &control, place)?;
        if reading.stops_at(place) {
            node.children_omitted = role.is_container();
            return Ok(vec![node]);
        }
        node.children = native::items_of(reading, &control, place)?;
        let mut branches = Vec::new();
        if matches!(control.kind(reading.call)?, Kind::Other | Kind::Dialog) && !is_leaf(role) {
            let has_classic_bar = !node.children.is_empty();
            for child in self.children(branch)? {
                match (node::window(&child.element), node::role(&child.element)) {
                    (Some(inner), _) if inner != window => branches.push((inner, child)),
                    (_, Role::MenuBar) if has_classic_bar => {}
                    _ => self.add(window, &child, None, place.below(), &mut node.children)?,
                }
            }
        }
        native::name_items(reading.call, &control, &mut node.children)?;
        node.focused &= !node
            .children
            .iter()
            .flat_map(Node::walk)
            .any(|it| it.focused);
        native::sort_windows(&mut windows);
        for (inner, place) in windows {
            node.children
                .extend(match branches.iter().find(|it| it.0 == inner) {
                    Some((_, branch)) => self.window(inner, branch, place)?,
                    None => reading.window(inner, place)?,
                });
        }
        Ok(vec![node])
    }

    /// Adds the node of an element that is no window to `siblings`.
    fn add(
        &self,
        window: Window,
        branch: &Branch,
        parent: Option<&[i32]>,
        place: Place,
        siblings: &mut Vec<Node>,
    ) -> Result<()> {
        let (reading, element) = (self.reading, &branch.element);
        let mut node = node::describe(element, place);
        let role = node.control_type;
        let is_furniture = matches!(role, Role::TitleBar | Role::ScrollBar | Role::Thumb);
        let is_window = node::window(element).is_some_and(|it| it != window);
        if is_furniture || is_window || (node.hidden && !reading.query.hidden) {
            return Ok(());
        }
        let id = node::runtime_id(element).ok_or(Error::Stale)?;
        let before = siblings.last().filter(|it| it.control_type == Role::Text);
        let label = before
            .filter(|_| node.name.is_empty() && role.holds_value())
            .map(|it| it.name.clone());
        node.name = label.clone().unwrap_or(node.name);
        node.handle = reading
            .call
            .app
            .handle(Element::Automated(window, id.clone()));
        if reading.query.wanted.is_empty() || reading.query.wanted.iter().any(|it| it.fits(&node)) {
            node::add_value(element, &mut node)?;
        }
        let found = Found {
            element: element.clone(),
            parent: parent.map(<[i32]>::to_vec),
            label,
            is_password: node.is_password,
        };
        reading
            .call
            .app
            .automation
            .remember(window, id.clone(), found);
        let inside = Place {
            hidden: node.hidden || node.expanded == Some(false),
            ..place.below()
        };
        if role == Role::DataGrid || reading.stops_at(place) {
            node.children_omitted = node.summary.is_none() && role.is_container();
        } else if !is_leaf(role) && reading.shows(inside) && !is_closed_menu(&node, window) {
            for child in self.children(branch)? {
                self.add(window, &child, Some(&id), inside, &mut node.children)?;
            }
        }
        siblings.push(node);
        Ok(())
    }
}

/// What is inside these is only their own text and buttons, or a grid's rows.
fn is_leaf(role: Role) -> bool {
    use Role::*;
    role.holds_value()
        || matches!(
            role,
            Button | CheckBox | DataGrid | Image | RadioButton | Separator | Text
        )
}

/// An open menu is a window of its own, and is read as that.
fn is_closed_menu(node: &Node, window: Window) -> bool {
    node.control_type == Role::MenuItem && !window.class().starts_with("HwndWrapper[")
}

pub fn element(reading: Reading, window: Window, id: &[i32], place: Place) -> Result<Node> {
    let app = reading.call.app;
    let found = app.automation.recall(window, id)?;
    let element = app.automation.client()?.fetch(&found.element)?;
    let mut node = node::describe(&element, place);
    node.name = found
        .label
        .filter(|_| node.name.is_empty())
        .unwrap_or(node.name);
    node.handle = app.handle(Element::Automated(window, id.to_vec()));
    node::add_value(&element, &mut node)?;
    native::name_items(
        reading.call,
        &app.control(window),
        std::slice::from_mut(&mut node),
    )?;
    Ok(node)
}

/// The element inside `window` that has the focus.
pub fn focus_in(call: Call, window: Window) -> Result<Option<Element>> {
    let session = &call.app.automation;
    let client = session.client()?;
    if let Some(focused) = client.focused()?
        && focused.ask(UIA_ProcessIdPropertyId)?.integer() == Some(window.pid() as i32)
    {
        let element = client.fetch(&focused)?;
        if let (Some(id), None) = (node::runtime_id(&element), node::window(&element)) {
            if session.recall(window, &id).is_err() {
                let is_password = element.get(UIA_IsPasswordPropertyId).flag() == Some(true);
                let found = Found {
                    element,
                    parent: None,
                    label: None,
                    is_password,
                };
                session.remember(window, id.clone(), found);
            }
            return Ok(Some(Element::Automated(window, id)));
        }
    }
    // The system names only the focus of the foreground app, if that.
    let query = Query::default();
    let nodes = read(
        Reading::new(call, &query, window),
        window,
        Place::of(window),
    )?;
    let focused = nodes
        .iter()
        .flat_map(Node::walk)
        .filter(|it| it.focused)
        .last();
    focused.map(|it| call.app.element(it.handle)).transpose()
}
