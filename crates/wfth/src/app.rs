//! The app under test.

use std::path::Path;

use wfth_model::Step;

use crate::case::Case;
use crate::{Element, Error, Launch, Locator, Page, Result, Scope, Text};

/// A running program or page.
///
/// An app that was launched is closed when this is dropped, also by a panic, and is killed if it
/// will not close or if the test process dies. An app that was attached to is left running.
///
/// # Panics
/// Dropping it panics if the app crashed or hung over the last action, so that the test can't pass.
/// [`close`](Self::close) returns that as an error instead.
#[derive(Debug)]
pub struct App(pub(crate) Case);

impl App {
    /// Starts a desktop program and waits for its window. [`Launch`] has more options.
    pub fn launch(program: impl AsRef<Path>) -> Result<Self> {
        Launch::program(program).start()
    }

    /// Opens a web page in a new browser.
    pub fn open(url: impl Into<String>) -> Result<Self> {
        Launch::url(url).start()
    }

    /// Attaches to the running app with this in its process name.
    pub fn attach(process: impl Into<String>) -> Result<Self> {
        Launch::process(process).start()
    }

    /// The element that `locator` means, in any of the app's windows.
    pub fn find(&self, locator: impl Into<Locator>) -> Element {
        Element::new(self.0.clone(), locator.into())
    }

    /// Waits for the page's window, and returns the page.
    #[track_caller]
    pub fn page<P: Page>(&self) -> Result<P> {
        let window = P::window();
        let keys = window.keys()?;
        self.0
            .with(None, |session, context| session.await_scope(&keys, context))?;
        Ok(P::new(Scope(self.find(window))))
    }

    /// Follows a path from the menu bar, or from the menu that is open.
    #[track_caller]
    pub fn menu(&self, path: impl IntoIterator<Item = impl Into<String>>) -> Result<()> {
        self.run(Step::Menu(path.into_iter().map(Into::into).collect()))
    }

    /// Presses a key or a shortcut, such as `Enter` or `Ctrl+S`.
    #[track_caller]
    pub fn press(&self, keys: &str) -> Result<()> {
        self.run(Step::Press(keys.parse().map_err(Error::invalid)?))
    }

    /// Types into whatever has the focus.
    #[track_caller]
    pub fn type_text(&self, text: impl Into<Text>) -> Result<()> {
        self.run(Step::Type(text.into().0))
    }

    /// Opens a URL, which may be relative to the current one.
    #[track_caller]
    pub fn goto(&self, url: impl Into<String>) -> Result<()> {
        self.run(Step::Goto(url.into()))
    }

    /// Adds a picture of the app to the evidence, which is then kept.
    #[track_caller]
    pub fn screenshot(&self) -> Result<()> {
        self.run(Step::Screenshot {
            target: None,
            baseline: None,
            mask: Vec::new(),
            tolerance: 0.0,
        })
    }

    /// Closes the app. It is an error if it crashed or hung over the last action.
    pub fn close(self) -> Result<()> {
        self.0.end()
    }

    #[track_caller]
    fn run(&self, step: Step) -> Result<()> {
        self.0.run(&step, None).map(drop)
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if let Err(error) = self.0.end() {
            panic!("{error}");
        }
    }
}
