//! Turning the mirror's records into nodes on the screen.

use std::collections::HashMap;

use wfth_model::driver::Query;
use wfth_model::{Handle, Node, Rect, Role, WindowId};

use crate::atspi::apps::Toolkit;
use crate::atspi::mirror::{Mirror, Record};
use crate::atspi::roles;
use crate::handles::Thing;
use crate::scene::{self, Placement};
use crate::x11::windows::TopWindow;

/// Puts nodes together.
pub struct Assembly<'a> {
    pub mirror: &'a Mirror,
    pub query: &'a Query,
    pub windows: &'a [TopWindow],
    /// The windows, which are in the tree only as such.
    pub tops: &'a [Handle],
    pub branches: &'a mut HashMap<Handle, Handle>,
    /// Menus and lists that were found inside a window, and are windows of their own.
    pub floating: Vec<Node>,
}

/// What a node inherits.
#[derive(Clone, Copy)]
struct Surroundings {
    placement: Placement,
    /// What is in view, in the toolkit's coordinates. Empty if nothing is.
    view: Option<Rect>,
    hidden: bool,
    enabled: bool,
    depth: usize,
}

pub fn hwnd(window: &TopWindow) -> WindowId {
    WindowId(window.id.into())
}

pub fn mark_window(node: &mut Node, window: Option<&TopWindow>, windows: &[TopWindow]) {
    node.top_level = true;
    node.offscreen = false;
    let own = windows.iter().filter(|it| it.is_own);
    node.z_order = Some(window.map_or(0, |window| {
        own.take_while(|it| it.id != window.id).count() as u32
    }));
    if let Some(window) = window {
        node.hwnd = Some(hwnd(window));
        node.rect = Some(window.outer);
        node.modal = window.is_modal;
        if node.class_name.is_empty() {
            node.class_name.clone_from(&window.class);
        }
    }
}

impl Surroundings {
    fn inside(self, record: &Record) -> Self {
        let view = match (self.view, record.clip()) {
            (Some(view), Some(rect)) => Some(view.intersect(rect).unwrap_or_default()),
            (view, rect) => view.or(rect),
        };
        Self {
            view,
            hidden: self.hidden || record.node.hidden,
            // A GTK tab has the states of its label, and none while the strip is hidden.
            enabled: self.enabled
                && (record.node.enabled != Some(false)
                    || record.node.control_type == Role::TabItem),
            depth: self.depth + 1,
            ..self
        }
    }
}

impl Assembly<'_> {
    /// The node of the first of `line`, whose other records are what holds it.
    pub fn innermost(&mut self, line: &[&Record], placement: Placement) -> Option<Node> {
        let (record, above) = line.split_first()?;
        let outside = Surroundings {
            placement,
            view: None,
            hidden: false,
            enabled: true,
            depth: 0,
        };
        let around = above
            .iter()
            .rev()
            .fold(outside, |around, record| around.inside(record));
        Some(self.node(record, Surroundings { depth: 0, ..around }))
    }

    /// The node with those of its descendants that are wanted.
    fn node(&mut self, record: &Record, around: Surroundings) -> Node {
        let mut node = record.node.clone();
        node.hidden |= around.hidden;
        node.enabled = node.enabled.map(|enabled| enabled && around.enabled);
        node.offscreen = !node.hidden
            && match node.rect {
                Some(rect) => {
                    !rect.is_empty()
                        && around
                            .view
                            .is_some_and(|view| view.intersect(rect).is_none())
                }
                None => record.toolkit == Toolkit::Gtk3 && around.depth > 0,
            };
        node.rect = node
            .rect
            .filter(|_| !node.hidden)
            .map(|rect| around.placement.rect(rect));
        if self.query.depth.is_some_and(|most| around.depth >= most) {
            node.children_omitted |= !record.children.is_empty();
        } else {
            self.children(record, around, &mut node.children);
        }
        node
    }

    fn children(&mut self, record: &Record, around: Surroundings, into: &mut Vec<Node>) {
        let mut inside = around.inside(record);
        if record.node.control_type == Role::Tree {
            return into.extend(self.branches(record, inside));
        }
        let mirror = self.mirror;
        let is_open_item = record.toolkit == Toolkit::Gtk3
            && record.node.expanded == Some(true)
            && record.node.control_type == Role::MenuItem;
        let mut menu = Vec::new();
        if is_open_item {
            inside.view = None;
        }
        for child in mirror.children(record) {
            let is_hidden = inside.hidden || mirror.is_hidden(child);
            if (is_hidden && !self.query.hidden)
                || self.tops.contains(&child.node.handle)
                || !mirror.is_child(child, record)
            {
                continue;
            }
            if !is_hidden && scene::floats(mirror, child) {
                let placement = scene::popup_site(child, inside.placement, self.windows).placement;
                let node = self.node(
                    child,
                    Surroundings {
                        placement,
                        view: None,
                        depth: 1,
                        ..inside
                    },
                );
                self.float(node);
                continue;
            }
            let inside = Surroundings {
                hidden: is_hidden,
                ..inside
            };
            let into = if is_open_item { &mut menu } else { &mut *into };
            // Qt has a widget for the whole and another for the strip, where others have one.
            let is_strip =
                child.role == roles::PAGE_TAB_LIST && record.node.control_type == Role::Tab;
            if !is_strip && self.is_wanted(child) {
                into.push(self.node(child, inside));
            } else {
                self.children(child, inside, into);
            }
        }
        if is_open_item {
            let rects = mirror
                .children(record)
                .filter(|it| !it.node.hidden)
                .filter_map(|it| it.node.rect);
            self.float(Node {
                control_type: Role::Menu,
                name: record.node.name.clone(),
                enabled: Some(true),
                rect: rects
                    .reduce(Rect::union)
                    .map(|rect| around.placement.rect(rect)),
                children: menu,
                handle: mirror.handles.of(Thing::MenuOf(record.node.handle)),
                ..Node::default()
            });
        }
    }

    /// What was not read in this pass is not passed off as current.
    fn is_wanted(&self, record: &Record) -> bool {
        self.query.wanted.is_empty() || self.mirror.is_fresh(record)
    }

    fn float(&mut self, mut node: Node) {
        let window = node
            .rect
            .and_then(|rect| scene::popup_at(rect, self.windows));
        mark_window(&mut node, window, self.windows);
        self.floating.push(node);
    }

    /// Toolkits list a tree's open rows flat. How far each is indented says what holds it.
    fn branches(&mut self, tree: &Record, inside: Surroundings) -> Vec<Node> {
        let mut roots = Vec::new();
        let mut open: Vec<(i32, Node)> = Vec::new();
        let mut counts = HashMap::new();
        let close = |open: &mut Vec<(i32, Node)>, roots: &mut Vec<Node>, indent: i32| {
            while let Some((_, done)) = open.pop_if(|(at, _)| *at >= indent) {
                open.last_mut()
                    .map_or(&mut *roots, |(_, holder)| &mut holder.children)
                    .push(done);
            }
        };
        let mirror = self.mirror;
        for item in mirror.children(tree) {
            if !self.is_wanted(item) || (item.node.hidden && !self.query.hidden) {
                continue;
            }
            let mut node = self.node(item, inside);
            let indent = item
                .node
                .rect
                .filter(|_| node.control_type == Role::TreeItem)
                .map_or(i32::MIN, |rect| rect.x);
            close(&mut open, &mut roots, indent);
            if node.control_type == Role::TreeItem {
                let holder = open.last().map_or(tree.node.handle, |(_, it)| it.handle);
                let nth = *counts
                    .entry((holder, &item.node.name))
                    .and_modify(|count| *count += 1)
                    .or_insert(0);
                node.handle = mirror.handles.of(Thing::Branch {
                    holder,
                    name: node.name.clone(),
                    nth,
                });
                self.branches.insert(node.handle, item.node.handle);
            }
            open.push((
                if node.expanded == Some(true) {
                    indent
                } else {
                    i32::MAX
                },
                node,
            ));
        }
        close(&mut open, &mut roots, i32::MIN);
        roots
    }
}
