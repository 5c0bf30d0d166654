//! The body of the test.

use std::time::Duration;

use wfth_model::{Check, Locator, Step};

use super::syntax::{RESERVED, camel_case, duration, string};
use super::values::Values;
use crate::codegen::naming::{self, Names, pascal_case};
use crate::codegen::pages::Pages;
use crate::codegen::program::{Statement, comment, has_variables, whole_of};
use crate::codegen::{Program, Unwritable};

type Result<T> = std::result::Result<T, Unwritable>;

/// What a page's class, its local variable and its properties are called.
pub(super) struct PageClass {
    pub name: String,
    local: String,
    pub properties: Vec<String>,
    taken: Names,
}

pub(super) struct Body<'a> {
    program: &'a Program,
    pub values: Values<'a>,
    /// The expression for each app.
    pub apps: Vec<String>,
    pub pages: Pages,
    pub classes: Vec<PageClass>,
    pub lines: Vec<String>,
    /// The fixture's members and the test's local variables.
    names: Names,
    app: usize,
    /// The current step's, if it is not the usual one.
    timeout: Option<Duration>,
}

impl<'a> Body<'a> {
    pub fn of(program: &'a Program, values: Values<'a>, mut names: Names) -> Result<Self> {
        let others = program.apps[1..]
            .iter()
            .map(|app| names.claim(&naming::words(&app.name), "app", camel_case));
        let apps = ["App".into()].into_iter().chain(others).collect();
        let mut body = Self {
            program,
            values,
            apps,
            pages: Pages::default(),
            classes: Vec::new(),
            lines: Vec::new(),
            names,
            app: 0,
            timeout: None,
        };
        for statement in &program.statements {
            match statement {
                Statement::Step(step, timeout) => {
                    body.timeout = timeout.filter(|it| Some(*it) != program.timeout);
                    body.step(step)?;
                }
                Statement::Use(app) => body.app = *app,
                Statement::Comment(text) => body.lines.push(format!("// {}", comment(text))),
            }
        }
        Ok(body)
    }

    fn step(&mut self, step: &Step) -> Result<()> {
        let values = &mut self.values;
        let (target, method, arguments) = match step {
            Step::Click { target, modifiers } => {
                let keys = modifiers.names().collect::<Vec<_>>().join("+");
                (
                    Some(target),
                    "Click",
                    if keys.is_empty() { keys } else { string(&keys) },
                )
            }
            Step::DoubleClick(target) => (Some(target), "DoubleClick", String::new()),
            Step::RightClick(target) => (Some(target), "RightClick", String::new()),
            Step::Hover(target) => (Some(target), "Hover", String::new()),
            Step::Invoke(target) => (Some(target), "Invoke", String::new()),
            Step::Fill { target, with } => (Some(target), "SetText", values.input(with)),
            Step::Select { target, option } => (Some(target), "Select", values.texts(option)),
            Step::Check { target, to } => (Some(target), "SetChecked", to.to_string()),
            Step::Expand { target, to } => (Some(target), "SetExpanded", to.to_string()),
            Step::Scroll {
                target,
                down,
                right,
            } => (Some(target), "Scroll", format!("{down}, {right}")),
            Step::Drag { from, to } => (Some(from), "DragTo", self.element(to)?),
            Step::Menu(path) => (None, "Menu", values.texts(path)),
            Step::Type(text) => (None, "Type", values.input(text)),
            Step::Press(chord) => (None, "Press", string(&chord.to_string())),
            Step::Goto(url) => (None, "Goto", values.text(url)),
            Step::Screenshot { baseline: None, .. } => (None, "Screenshot", String::new()),
            Step::Screenshot {
                target,
                baseline: Some(baseline),
                mask,
                tolerance,
            } => {
                let mut arguments = vec![values.path(baseline), tolerance.to_string()];
                for mask in mask {
                    arguments.push(self.element(mask)?);
                }
                let method = if target.is_some() {
                    "Should().LookLike"
                } else {
                    "LookLike"
                };
                (target.as_ref(), method, arguments.join(", "))
            }
            Step::Read { target, into } => {
                let element = self.receiver(Some(target))?;
                let local = self.names.claim(&naming::words(into), "text", camel_case);
                self.lines
                    .push(format!("var {local} = await {element}.GetTextAsync();"));
                self.values.variables.insert(into.clone(), local);
                return Ok(());
            }
            Step::Expect { target, checks } => {
                return checks.iter().try_for_each(|check| {
                    let (method, arguments) = assertion(&mut self.values, check);
                    self.call(Some(target), &format!("Should().{method}"), &arguments)
                });
            }
        };
        self.call(target, method, &arguments)
    }

    fn call(&mut self, target: Option<&Locator>, method: &str, arguments: &str) -> Result<()> {
        let receiver = self.receiver(target)?;
        self.lines
            .push(format!("await {receiver}.{method}Async({arguments});"));
        Ok(())
    }

    fn receiver(&mut self, target: Option<&Locator>) -> Result<String> {
        let Some(target) = target else {
            if self.timeout.is_some() {
                self.lines.push(
                    "// CHECK: the next step waits the usual time, and not what the flow says."
                        .into(),
                );
            }
            return Ok(self.apps[self.app].clone());
        };
        let timeout = self
            .timeout
            .map(|it| format!(".WithTimeout({})", duration(it)));
        Ok(self.element(target)? + &timeout.unwrap_or_default())
    }

    fn element(&mut self, locator: &Locator) -> Result<String> {
        let mut element = self.member(&whole_of(locator)?)?;
        let cell = locator.cell.clone().unwrap_or_default();
        for (method, pick) in [("Row", cell.row), ("Column", cell.column)] {
            element.extend(pick.map(|pick| format!(".{method}({})", self.values.pick(&pick))));
        }
        Ok(element)
    }

    fn member(&mut self, locator: &Locator) -> Result<String> {
        if has_variables(locator) {
            return Ok(format!(
                "{}.Find({})",
                self.apps[self.app],
                self.values.strategies(locator)?
            ));
        }
        let (own, scope) = self.program.split_scope(locator);
        let words = naming::element(&own);
        let (page, member) = self.pages.place(self.app, scope, own);
        if page == self.classes.len() {
            self.open_page(page);
        }
        let class = &mut self.classes[page];
        if member == class.properties.len() {
            class
                .properties
                .push(class.taken.claim(&words, "element", pascal_case));
        }
        Ok(format!("{}.{}", class.local, class.properties[member]))
    }

    fn open_page(&mut self, page: usize) {
        let app = &self.apps[self.app];
        let words = self.pages.0[page]
            .scope
            .as_ref()
            .map_or_else(|| naming::words(app), naming::page);
        let words = [words, vec!["page".into()]].concat();
        let name = self.names.claim(&words, "page", pascal_case);
        let local = self
            .names
            .claim(&words[..words.len() - 1], "page", camel_case);
        if self
            .lines
            .last()
            .is_some_and(|line| !line.starts_with("//"))
        {
            self.lines.push(String::new());
        }
        let timeout = self.timeout.map(duration).unwrap_or_default();
        self.lines.push(format!(
            "var {local} = await {app}.WaitForFormAsync<{name}>({timeout});"
        ));
        self.classes.push(PageClass {
            // A member can't have the name of its class.
            taken: Names::new(&format!("{RESERVED} {name}")),
            name,
            local,
            properties: Vec::new(),
        });
    }
}

fn assertion(values: &mut Values<'_>, check: &Check) -> (&'static str, String) {
    let state = match *check {
        Check::Text(ref text) => return ("HaveText", values.text(text)),
        Check::Contains(ref text) => return ("ContainText", values.text(text)),
        Check::Matches(ref pattern) => return ("MatchText", values.pattern(pattern)),
        Check::Values(ref texts) => return ("HaveValues", values.texts(texts)),
        Check::Rows(count) => return ("HaveRows", count.to_string()),
        Check::Exists(true) => "Exist",
        Check::Exists(false) => "NotExist",
        Check::Visible(true) => "BeVisible",
        Check::Visible(false) => "BeHidden",
        Check::Enabled(true) => "BeEnabled",
        Check::Enabled(false) => "BeDisabled",
        Check::Checked(true) => "BeChecked",
        Check::Checked(false) => "BeUnchecked",
        Check::Selected(true) => "BeSelected",
        Check::Selected(false) => "BeUnselected",
    };
    (state, String::new())
}
