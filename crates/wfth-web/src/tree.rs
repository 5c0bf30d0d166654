//! One tree from the documents of all pages and frames.

use std::cmp::Reverse;
use std::iter::Peekable;

use serde::Deserialize;
use serde_json::{Value, json};
use wfth_model::driver::{Error, Query, Result};
use wfth_model::{Deadline, Handle, Node, Role};

use crate::document::{Document, Documents, Place};
use crate::state::{Page, View};

/// One node as an agent lists it.
#[derive(Clone, Deserialize)]
pub struct Entry {
    depth: usize,
    handle: u32,
    node: Node,
    #[serde(default)]
    css: Vec<String>,
    frame: Option<Place>,
}

/// More than the layers that an agent tells apart within one page.
const LAYERS: u32 = 16;

impl Entry {
    fn into_node(self, document: &Document) -> Node {
        Node {
            handle: document.context.handle(self.handle),
            css_matches: self.css,
            rect: self.node.rect.map(|rect| document.shift(rect)),
            ..self.node
        }
    }
}

fn encode(query: &Query) -> Value {
    let wanted = query.wanted.iter().map(|it| {
        json!({ "id": it.id, "name": it.name, "roles": it.roles, "class": it.class, "css": it.css })
    });
    json!([{ "hidden": query.hidden, "wanted": wanted.collect::<Vec<_>>() }])
}

impl Documents {
    pub fn tree(&mut self, query: &Query, deadline: Deadline) -> Result<Node> {
        self.browser.check()?;
        let pages = self.browser.state().pages.clone();
        let mut windows = Vec::new();
        for page in &pages {
            let behind = pages.iter().filter(|it| it.raised < page.raised).count() as u32;
            let first = windows.len();
            windows.push(self.page_tree(page, query, deadline)?);
            let mut floating = Vec::new();
            lift_floating(&mut windows[first], &mut floating);
            windows.append(&mut floating);
            for window in &mut windows[first..] {
                window.z_order = Some(behind * LAYERS + window.z_order.unwrap_or(0));
            }
        }
        let state = self.browser.state();
        if let Some(dialog) = &state.dialog {
            windows.push(Node {
                z_order: Some(u32::MAX),
                ..dialog.node()
            });
        } else if windows
            .iter()
            .flat_map(Node::walk)
            .any(|it| it.children_omitted)
        {
            // The message box that hid a part of the page was closed meanwhile.
            return Err(Error::Stale);
        }
        assemble(windows).ok_or(Error::Stale)
    }

    fn page_tree(&mut self, page: &Page, query: &Query, deadline: Deadline) -> Result<Node> {
        let document = self.of_frame(&page.id, &page.session, None, deadline)?;
        if let (Some(document), 0) = (&document, page.view.width) {
            self.measure(document, deadline)?;
        }
        let root = self.document_tree(document.as_ref(), query, deadline)?;
        let mut state = self.browser.state();
        let root = root.unwrap_or_else(|| Node {
            name: page.title.clone(),
            control_type: Role::Window,
            rect: Some(state.rect_of(&page.id)),
            children_omitted: true,
            ..Node::default()
        });
        if let Some(page) = state.page_mut(&page.id) {
            page.title.clone_from(&root.name);
        }
        Ok(Node {
            hwnd: Some(page.window),
            ..root
        })
    }

    /// Learns the size of a page that has not told it.
    fn measure(&self, document: &Document, deadline: Deadline) -> Result<()> {
        let view: Option<View> = self.ask(document, "view", json!([]), deadline)?;
        if let (Some(view), Some(page)) =
            (view, self.browser.state().page_mut(&document.context.page))
        {
            page.view = view;
        }
        Ok(())
    }

    /// `None` if a message box stopped the document before it could describe itself.
    fn document_tree(
        &mut self,
        document: Option<&Document>,
        query: &Query,
        deadline: Deadline,
    ) -> Result<Option<Node>> {
        let Some(document) = document else {
            return Ok(None);
        };
        let live: Option<Vec<Entry>> = self.ask(document, "tree", encode(query), deadline)?;
        // Only the browser can match a selector.
        let is_partial = live.is_none() && query.wanted.iter().any(|it| it.css.is_some());
        let Some(entries) = live.or_else(|| self.frozen_entries(document, query.hidden)) else {
            return Ok(None);
        };
        let mut entries = entries.into_iter().peekable();
        let first = entries.next().ok_or(Error::Stale)?;
        let mut root = self.branch(document, first, &mut entries, query, deadline)?;
        root.children_omitted = is_partial;
        Ok(Some(root))
    }

    fn frozen_entries(&self, document: &Document, hidden: bool) -> Option<Vec<Entry>> {
        let state = self.browser.state();
        let frozen = state.context(document.context.serial)?.frozen.as_ref()?;
        let mut entries = Vec::new();
        // What is shown inside something hidden moves up to the nearest node that is kept.
        let mut kept_depths: Vec<usize> = Vec::new();
        for entry in &frozen.entries {
            kept_depths.retain(|depth| *depth < entry.depth);
            if hidden || !entry.node.hidden {
                entries.push(Entry {
                    depth: kept_depths.len(),
                    ..entry.clone()
                });
                kept_depths.push(entry.depth);
            }
        }
        Some(entries)
    }

    fn branch(
        &mut self,
        document: &Document,
        entry: Entry,
        rest: &mut Peekable<impl Iterator<Item = Entry>>,
        query: &Query,
        deadline: Deadline,
    ) -> Result<Node> {
        let (depth, local, frame) = (entry.depth, entry.handle, entry.frame);
        let mut node = entry.into_node(document);
        while let Some(child) = rest.next_if(|next| next.depth > depth) {
            let child = self.branch(document, child, rest, query, deadline)?;
            node.children.push(child);
        }
        if let Some(place) = frame {
            let inner = self.inside(document, local, place, deadline)?;
            match self.document_tree(inner.as_ref(), query, deadline)? {
                Some(root) => {
                    node.children = root.children;
                    node.children_omitted = root.children_omitted;
                }
                None => node.children_omitted = true,
            }
        }
        Ok(node)
    }

    pub fn element(&self, handle: Handle, deadline: Deadline) -> Result<Node> {
        if let Some(node) = self.browser.dialog_part(handle) {
            return Ok(node);
        }
        let (document, local) = self.holding(handle, deadline)?;
        let live: Option<Entry> = self.ask(&document, "element", json!([local]), deadline)?;
        let frozen = || {
            let entries = self.frozen_entries(&document, true)?;
            entries.into_iter().find(|entry| entry.handle == local)
        };
        let entry = live.or_else(frozen).ok_or(Error::Stale)?;
        Ok(entry.into_node(&document))
    }

    pub fn focused(&mut self, deadline: Deadline) -> Result<Option<Node>> {
        let page = self.browser.front_page()?;
        let mut inner = self.of_frame(&page.id, &page.session, None, deadline)?;
        while let Some(document) = inner {
            let entry: Option<Option<Entry>> =
                self.ask(&document, "focused", json!([]), deadline)?;
            let Some(entry) = entry.flatten() else { break };
            match entry.frame {
                Some(place) => inner = self.inside(&document, entry.handle, place, deadline)?,
                None => return Ok(Some(entry.into_node(&document))),
            }
        }
        let dialog = self.browser.state().dialog.as_ref().map(|it| it.node());
        Ok(dialog.and_then(|it| it.children.into_iter().find(|part| part.focused)))
    }
}

/// Moves the dialogs and menus inside `node` to `lifted`.
fn lift_floating(node: &mut Node, lifted: &mut Vec<Node>) {
    for mut child in std::mem::take(&mut node.children) {
        let place = lifted.len();
        lift_floating(&mut child, lifted);
        if child.top_level {
            lifted.insert(place, child);
        } else {
            node.children.push(child);
        }
    }
}

/// The first window with the others as its last children. `z_order` comes in as a height.
fn assemble(mut windows: Vec<Node>) -> Option<Node> {
    let mut order: Vec<_> = (0..windows.len()).collect();
    order.sort_by_key(|at| Reverse((windows[*at].z_order, *at)));
    for (in_front, at) in (0..).zip(order) {
        windows[at].z_order = Some(in_front);
        windows[at].top_level = at > 0;
    }
    let mut windows = windows.into_iter();
    let mut root = windows.next()?;
    root.children.extend(windows);
    Some(root)
}
