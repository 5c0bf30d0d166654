//! The body of the test.

use std::time::Duration;

use wfth_model::{Check, Locator, Step};

use super::syntax::{Chain, RESERVED, string};
use super::values::Values;
use crate::codegen::naming::{self, Names, pascal_case, snake_case};
use crate::codegen::pages::Pages;
use crate::codegen::program::{Statement, comment, has_variables, whole_of};
use crate::codegen::{Program, Unwritable};

type Result<T> = std::result::Result<T, Unwritable>;

/// What a page and its members are called.
pub(super) struct PageNames {
    pub structure: String,
    pub local: String,
    pub members: Vec<String>,
    taken: Names,
}

pub(super) struct Body<'a> {
    program: &'a Program,
    pub values: Values<'a>,
    /// The local variable of each app.
    pub apps: Vec<String>,
    pub pages: Pages,
    pub names: Vec<PageNames>,
    pub lines: Vec<String>,
    structures: Names,
    /// The index of the app that steps go to.
    app: usize,
    /// The current step's, if it is not the usual one.
    timeout: Option<Duration>,
}

impl<'a> Body<'a> {
    pub fn of(program: &'a Program, mut values: Values<'a>) -> Result<Self> {
        let apps = program.apps.iter();
        let apps = apps.map(|app| {
            values
                .locals
                .claim(&naming::words(&app.name), "app", snake_case)
        });
        let mut body = Self {
            program,
            apps: apps.collect(),
            values,
            pages: Pages::default(),
            names: Vec::new(),
            lines: Vec::new(),
            structures: Names::new(RESERVED),
            app: 0,
            timeout: None,
        };
        for statement in &program.statements {
            match statement {
                Statement::Comment(text) => body.remark(text),
                Statement::Use(app) => body.app = *app,
                Statement::Step(step, timeout) => {
                    body.timeout = timeout.filter(|_| *timeout != program.timeout);
                    body.step(step)?;
                }
            }
        }
        Ok(body)
    }

    fn remark(&mut self, text: &str) {
        self.lines.push(format!("// {}", comment(text)));
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        let values = &mut self.values;
        let (target, method, argument) = match step {
            Step::Click { target, modifiers } if !modifiers.is_empty() => (
                Some(target),
                "click_with",
                string(&modifiers.names().collect::<Vec<_>>().join("+")),
            ),
            Step::Click { target, .. }
            | Step::DoubleClick(target)
            | Step::RightClick(target)
            | Step::Hover(target)
            | Step::Invoke(target)
            | Step::Check { target, .. } => (Some(target), step.kind(), String::new()),
            Step::Fill { target, with } => (Some(target), "fill", values.input(with)),
            Step::Select { target, option } => match option.as_slice() {
                [one] => (Some(target), "select", values.text(one)),
                path => (Some(target), "select_path", values.texts(path)),
            },
            Step::Expand { target, to } => (Some(target), "set_expanded", to.to_string()),
            Step::Scroll {
                target,
                down,
                right,
            } => (Some(target), "scroll", format!("{down}, {right}")),
            Step::Drag { from, to } => (
                Some(from),
                "drag_to",
                format!("&{}", self.element(to)?.inline()),
            ),
            Step::Menu(path) => (None, "menu", values.texts(path)),
            Step::Type(text) => (None, "type_text", values.input(text)),
            Step::Press(chord) => (None, "press", string(&chord.to_string())),
            Step::Goto(url) => (None, "goto", values.text(url)),
            Step::Screenshot { baseline: None, .. } => (None, "screenshot", String::new()),
            Step::Screenshot {
                target,
                baseline: Some(baseline),
                mask,
                tolerance,
            } => {
                let Some(target) = target.as_ref().filter(|_| *tolerance == 0.0) else {
                    return Err(Unwritable::Unsupported(
                        "a `baseline` with a `tolerance` or without a locator".into(),
                    ));
                };
                let masks = mask.iter().map(|mask| Ok(self.element(mask)?.inline()));
                let masks = masks.collect::<Result<Vec<_>>>()?.join(", ");
                let arguments = format!("{}, &[{masks}]", self.values.path(baseline));
                return self.assert(target, "look_like", arguments);
            }
            Step::Read { target, into } => return self.read(target, into),
            Step::Expect { target, checks } => {
                return checks.iter().try_for_each(|check| {
                    let (method, argument) = assertion(&mut self.values, check);
                    self.assert(target, method, argument)
                });
            }
        };
        let receiver = match target {
            Some(target) => self.timed(target)?,
            None if self.timeout.is_some() => {
                self.remark("CHECK: the flow gave the next step a timeout of its own, which it cannot have here.");
                Chain::new(&self.apps[self.app])
            }
            None => Chain::new(&self.apps[self.app]),
        };
        self.lines
            .push(receiver.call(method, argument).lines() + "?;");
        Ok(())
    }

    fn assert(&mut self, target: &Locator, method: &str, argument: String) -> Result<()> {
        let should = self.timed(target)?.call("should", "");
        self.lines
            .push(should.call(method, argument).lines() + "?;");
        Ok(())
    }

    fn read(&mut self, target: &Locator, into: &str) -> Result<()> {
        let text = self.timed(target)?.call("text", "").lines();
        let local = self
            .values
            .locals
            .claim(&naming::words(into), "text", snake_case);
        self.lines.push(format!("let {local} = {text}?;"));
        self.values.variables.insert(into.into(), local);
        Ok(())
    }

    fn timed(&mut self, target: &Locator) -> Result<Chain> {
        let element = self.element(target)?;
        Ok(match self.timeout {
            Some(timeout) => element.call("timeout", self.values.duration(timeout)),
            None => element,
        })
    }

    fn element(&mut self, locator: &Locator) -> Result<Chain> {
        let whole = self.member(&whole_of(locator)?);
        let cell = locator.cell.clone().unwrap_or_default();
        let [row, column] = [cell.row, cell.column].map(|pick| Some(self.values.pick(&pick?)));
        Ok(match (row, column) {
            (Some(row), Some(column)) => whole.call("cell", format!("{row}, {column}")),
            (Some(row), None) => whole.call("row", row),
            (None, Some(column)) => whole.call("column", column),
            (None, None) => whole,
        })
    }

    /// The element of a locator that has no `cell`, from its page.
    fn member(&mut self, whole: &Locator) -> Chain {
        let (own, scope) = self.program.split_scope(whole);
        // Making a page waits for its window, but only for the usual time.
        let is_awaited = self.timeout.is_some()
            && scope.is_some()
            && self.pages.find(self.app, scope.as_ref()).is_none();
        if is_awaited || has_variables(whole) {
            return Chain::new(&self.apps[self.app]).call("find", self.values.locator(whole));
        }
        let words = naming::element(&own);
        let (page, member) = self.pages.place(self.app, scope, own);
        if page == self.names.len() {
            self.open_page(page);
        }
        let names = &mut self.names[page];
        if member == names.members.len() {
            names
                .members
                .push(names.taken.claim(&words, "element", snake_case));
        }
        Chain::new(&names.local).call(&names.members[member], "")
    }

    fn open_page(&mut self, page: usize) {
        let (scope, app) = (&self.pages.0[page].scope, &self.apps[self.app]);
        let words = scope
            .as_ref()
            .map_or_else(|| naming::words(app), naming::page);
        let local = self.values.locals.claim(&words, "page", snake_case);
        let structure =
            self.structures
                .claim(&[words, vec!["page".into()]].concat(), "page", pascal_case);
        if self
            .lines
            .last()
            .is_some_and(|line| !line.starts_with("//"))
        {
            self.lines.push(String::new());
        }
        self.lines.push(match scope {
            Some(_) => format!("let {local} = {app}.page::<{structure}>()?;"),
            None => format!("let {local} = {structure}(&{app});"),
        });
        self.names.push(PageNames {
            structure,
            local,
            members: Vec::new(),
            taken: Names::new(RESERVED),
        });
    }
}

fn assertion(values: &mut Values<'_>, check: &Check) -> (&'static str, String) {
    let either = |flag: &bool, yes, no| (if *flag { yes } else { no }, String::new());
    match check {
        Check::Text(text) => ("have_text", values.text(text)),
        Check::Contains(text) => ("contain_text", values.text(text)),
        Check::Matches(pattern) => ("match_text", values.pattern(pattern)),
        Check::Exists(flag) => either(flag, "exist", "not_exist"),
        Check::Visible(flag) => either(flag, "be_visible", "be_hidden"),
        Check::Enabled(flag) => either(flag, "be_enabled", "be_disabled"),
        Check::Checked(flag) => either(flag, "be_checked", "be_unchecked"),
        Check::Selected(flag) => either(flag, "be_selected", "be_unselected"),
        Check::Rows(count) => ("have_rows", count.to_string()),
        Check::Values(texts) => ("have_values", values.texts(texts)),
    }
}
