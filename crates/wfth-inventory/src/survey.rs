//! The window under survey: showing its pages, reading its inputs, and setting them.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use wfth_engine::{Context, Failure, FailureKind, Session};
use wfth_model::driver::{Error, Query};
use wfth_model::{Deadline, Handle, Key, Locator, Node, NodeId, Role, Step, Tree};

use crate::input::{Input, Kind, Page};
use crate::rules::Trial;
use crate::{discover, values};

pub type Result<T> = std::result::Result<T, Box<Failure>>;

/// An input that has not taken a value in this time refuses it.
const PATIENCE: Duration = Duration::from_secs(2);
const QUIET: Duration = Duration::from_millis(30);
const READING: Duration = Duration::from_secs(60);
const DEEPEST_TABS: usize = 4;

pub struct Survey<'a> {
    session: &'a mut Session,
    scope: Locator,
    /// The app's windows when the survey began. Any other is a question about a change.
    windows: HashSet<Handle>,
    pub inputs: Vec<Input>,
    /// The value that each input has now.
    pub values: Vec<Option<usize>>,
    /// How each input looked at first.
    pub first_looks: Vec<Node>,
    pub warnings: Vec<String>,
    /// The name of the input that was changed last.
    pub last_changed: Option<String>,
    page: Page,
    /// The tab that each strip showed at first.
    first_tabs: Page,
    /// The inputs that have been seen hidden on their own page, and so can only be judged there.
    vanishing: HashSet<usize>,
}

fn failed(error: Error) -> Box<Failure> {
    Box::new(error.into())
}

impl<'a> Survey<'a> {
    /// Lists the inputs on every tab of `scope`, or else of the window in front.
    pub fn begin(session: &'a mut Session, scope: Option<Locator>) -> Result<Self> {
        if let Some(scope) = &scope {
            session.await_scope(scope, &Context::default())?;
        }
        let root = read(session, false)?;
        let tree = Tree::new(&root);
        let front = tree
            .windows()
            .into_iter()
            .find(|id| tree[*id].control_type == Role::Window);
        let mut survey = Self {
            session,
            scope: scope.unwrap_or_else(|| tree.locator(front.unwrap_or(Tree::ROOT))),
            windows: tree
                .windows()
                .into_iter()
                .map(|id| tree[id].handle)
                .collect(),
            inputs: Vec::new(),
            values: Vec::new(),
            first_looks: Vec::new(),
            warnings: Vec::new(),
            last_changed: None,
            page: Page::new(),
            first_tabs: Page::new(),
            vanishing: HashSet::new(),
        };
        survey.walk(&Page::new(), &[])?;
        Ok(survey)
    }

    /// Takes in `page`, and each tab of the strips on it that are not `known` from further out.
    fn walk(&mut self, page: &Page, known: &[Locator]) -> Result<()> {
        let root = read(self.session, false)?;
        let tree = Tree::new(&root);
        let mut strips = discover::strips(&tree, self.scope_in(&tree)?);
        strips.retain(|(strip, tabs, _)| !known.contains(strip) && !tabs.is_empty());
        // The first strip may hold the others, which are then met again on its pages.
        let Some((strip, tabs, selected)) = strips
            .into_iter()
            .next()
            .filter(|_| page.len() < DEEPEST_TABS)
        else {
            return self.take_in(&tree);
        };
        if !self.first_tabs.iter().any(|(it, _)| *it == strip) {
            self.first_tabs
                .extend(selected.map(|tab| (strip.clone(), tab)));
        }
        let known = [known, std::slice::from_ref(&strip)].concat();
        for tab in tabs {
            let inner = [page.as_slice(), &[(strip.clone(), tab)]].concat();
            self.show(&inner)?;
            self.walk(&inner, &known)?;
        }
        Ok(())
    }

    fn scope_in(&self, tree: &Tree<'_>) -> Result<NodeId> {
        let found = tree.scopes(&self.scope).first().copied();
        found.ok_or_else(|| {
            Box::new(Failure::new(
                FailureKind::ElementNotFound,
                format!("{} has gone", self.scope),
            ))
        })
    }

    /// Adds the inputs of the present page that are new.
    fn take_in(&mut self, tree: &Tree<'_>) -> Result<()> {
        for mut input in discover::inputs(tree, self.scope_in(tree)?, &self.page) {
            let is_same = |it: &&mut Input| {
                it.handles.contains(&input.handles[0])
                    || (it.page == input.page
                        && it.locator == input.locator
                        && it.label == input.label)
            };
            if let Some(known) = self.inputs.iter_mut().find(is_same) {
                known.handles = input.handles;
                continue;
            }
            let handle = input.handles[0];
            let Some(node) = tree
                .ids()
                .map(|id| tree.node(id))
                .find(|node| node.handle == handle)
            else {
                continue;
            };
            let (driver, deadline) = (self.session.driver()?, Deadline::after(READING));
            match input.kind {
                Kind::Choice => {
                    input.options = driver
                        .options(handle, deadline)
                        .map_err(failed)?
                        .unwrap_or_default()
                }
                Kind::Number => input.bounds = driver.bounds(handle, deadline).map_err(failed)?,
                _ => {}
            }
            values::choose(&mut input, node);
            let base = input.name.clone();
            let is_taken = |name: &str| {
                self.inputs
                    .iter()
                    .any(|it| it.name.to_lowercase() == name.to_lowercase())
            };
            let names =
                std::iter::once(base.clone()).chain((2..).map(|count| format!("{base}_{count}")));
            input.name = names
                .into_iter()
                .find(|name| !is_taken(name))
                .unwrap_or_default();
            self.values.push(input.original);
            self.first_looks.push(node.shallow());
            self.inputs.push(input);
        }
        Ok(())
    }

    pub fn show(&mut self, page: &Page) -> Result<()> {
        let shared = self
            .page
            .iter()
            .zip(page)
            .take_while(|(a, b)| a == b)
            .count();
        for (strip, tab) in &page[shared..] {
            self.session.run(
                &Step::Select {
                    target: strip.clone(),
                    option: vec![tab.clone()],
                },
                &Context::default(),
            )?;
        }
        self.page = page.clone();
        Ok(())
    }

    /// Shows the tabs that were showing at first, as far as they can be reached.
    pub fn show_first_tabs(&mut self) -> Result<()> {
        for (strip, tab) in self.first_tabs.clone() {
            if self.session.is_shown(&strip, &Context::default())? {
                self.attempt(&Step::Select {
                    target: strip,
                    option: vec![tab],
                })?;
            }
        }
        Ok(())
    }

    /// Runs `step`, and says whether the app took it.
    pub fn attempt(&mut self, step: &Step) -> Result<bool> {
        match self.session.run(
            step,
            &Context {
                timeout: Some(PATIENCE),
                ..Context::default()
            },
        ) {
            Ok(_) => Ok(true),
            Err(failure)
                if matches!(
                    failure.kind,
                    FailureKind::Action
                        | FailureKind::Other
                        | FailureKind::ElementNotFound
                        | FailureKind::Ambiguous
                ) =>
            {
                tracing::debug!("refused: {failure}");
                self.dismiss_questions()?;
                Ok(false)
            }
            Err(failure) => Err(failure),
        }
    }

    /// Gives `input` one of its values, and says whether it took it.
    pub fn set(&mut self, input: usize, value: usize) -> Result<bool> {
        let Input {
            page, values, kind, ..
        } = self.inputs[input].clone();
        self.show(&page)?;
        self.last_changed = Some(self.inputs[input].name.clone());
        let is_taken = self.attempt(&values[value].step)?;
        // Many apps look at a typed value only when the focus leaves it.
        if is_taken && matches!(kind, Kind::Number | Kind::Text) {
            self.attempt(&Step::Press(Key::TAB.into()))?;
            let held = self.look_at(input)?.and_then(|node| node.value);
            if held.is_some_and(|held| held.ends_with('\t')) {
                // This field takes Tab as text.
                self.attempt(&values[value].step)?;
            }
        }
        let tried = &mut self.inputs[input].values[value].was_taken;
        *tried = Some(is_taken).max(*tried);
        self.values[input] = is_taken.then_some(value);
        Ok(is_taken)
    }

    /// The element of `input` as it is now.
    pub fn look_at(&mut self, input: usize) -> Result<Option<Node>> {
        let handle = self.inputs[input].handles[0];
        Ok(self
            .session
            .driver()?
            .element(handle, Deadline::after(READING))
            .ok())
    }

    /// Sees which inputs can be used now. Other pages are shown only if that can't be told from here.
    pub fn observe(&mut self, every_page: bool) -> Result<Trial> {
        let mut usable = HashMap::new();
        // An app may enable an input only once a service has confirmed the change.
        let (driver, limit) = (self.session.driver()?, Deadline::after(PATIENCE / 4));
        while !limit.has_passed()
            && driver
                .wait_for_change(Deadline::after(QUIET))
                .unwrap_or(false)
        {}
        loop {
            let mut root = read(self.session, true)?;
            if self.dismiss(&root)? {
                root = read(self.session, true)?;
            }
            let tree = Tree::new(&root);
            self.take_in(&tree)?;
            let places: HashMap<_, _> = tree.ids().map(|id| (tree[id].handle, id)).collect();
            for (at, input) in self.inputs.iter().enumerate() {
                let ids: Vec<_> = input
                    .handles
                    .iter()
                    .filter_map(|handle| places.get(handle).copied())
                    .collect();
                let is_enabled = ids.iter().any(|id| tree[*id].enabled != Some(false));
                if input.page == self.page {
                    let is_shown = ids.iter().any(|id| !tree.is_hidden(*id));
                    self.vanishing.extend((!is_shown).then_some(at));
                    usable.insert(at, is_shown && is_enabled);
                } else if !every_page
                    && !self.vanishing.contains(&at)
                    && ids.iter().any(|id| tree[*id].enabled.is_some())
                {
                    usable.entry(at).or_insert(is_enabled);
                }
            }
            match (0..self.inputs.len()).find(|at| !usable.contains_key(at)) {
                Some(unseen) => self.show(&self.inputs[unseen].page.clone())?,
                None => break,
            }
        }
        Ok(Trial {
            values: self.values.clone(),
            usable: (0..self.inputs.len()).map(|at| usable[&at]).collect(),
        })
    }

    fn dismiss_questions(&mut self) -> Result<bool> {
        let root = read(self.session, false)?;
        self.dismiss(&root)
    }

    /// Answers a dialog that a change brought up with Escape, never with one of its buttons.
    fn dismiss(&mut self, root: &Node) -> Result<bool> {
        let is_new = |it: &&Node| it.top_level && it.modal && !self.windows.contains(&it.handle);
        let Some(dialog) = root.children.iter().find(is_new) else {
            return Ok(false);
        };
        self.warn(format!(
            "a change brought up {dialog}, which was answered with Escape"
        ));
        self.session
            .run(&Step::Press(Key::ESCAPE.into()), &Context::default())?;
        Ok(true)
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

fn read(session: &mut Session, hidden: bool) -> Result<Node> {
    let deadline = Deadline::after(READING);
    loop {
        let driver = session.driver()?;
        match driver.tree(
            &Query {
                hidden,
                ..Query::default()
            },
            deadline,
        ) {
            Err(Error::Stale) if !deadline.has_passed() => {
                _ = driver.wait_for_change(deadline.at_most(PATIENCE))
            }
            root => return root.map_err(failed),
        }
    }
}
