//! The app's windows as they were when an event happened, which may be a little while ago.

use wfth_model::driver::{Event, WindowChange};
use wfth_model::{Point, Rect};

use crate::app::{self, App};
use crate::sys::window::Window;

struct Shown {
    window: Window,
    rect: Rect,
    title: String,
    class: String,
    modal: bool,
    is_popup: bool,
}

#[derive(Default)]
pub struct Screen {
    /// The latest to appear comes last.
    shown: Vec<Shown>,
    active: Option<Window>,
    /// The last few that have gone, since a key may have been pressed just before.
    gone: Vec<Window>,
}

impl Shown {
    fn event(&self, change: WindowChange) -> Option<Event> {
        (!self.is_popup).then(|| Event::Window {
            change,
            id: self.window.id(),
            title: self.title.clone(),
            class: self.class.clone(),
            modal: self.modal,
        })
    }
}

impl Screen {
    pub fn new(app: &App) -> Self {
        let mut screen = Self::default();
        app.windows()
            .into_iter()
            .rev()
            .for_each(|it| screen.appeared(app, it));
        screen.active = Window::foreground().filter(|it| screen.find(*it).is_some());
        screen
    }

    fn find(&self, window: Window) -> Option<&Shown> {
        self.shown.iter().find(|it| it.window == window)
    }

    /// Whether `window` is or lately was the app's.
    pub fn belongs(&self, app: &App, window: Window) -> bool {
        self.find(window).is_some()
            || app.owns(window)
            || (self.gone.contains(&window) && !window.exists())
    }

    pub fn appeared(&mut self, app: &App, window: Window) {
        let Some(rect) = window
            .rect()
            .filter(|_| window.parent().is_none() && app.owns(window))
        else {
            return;
        };
        let class = window.class();
        if rect.is_empty() || class.contains("tooltips_class32") || class == "SysShadow" {
            return;
        }
        self.shown.retain(|it| it.window != window);
        self.shown.push(Shown {
            window,
            rect,
            title: window.title(),
            class,
            modal: app::is_modal(window, &app.windows()),
            is_popup: app::is_popup(window),
        });
    }

    pub fn vanished(&mut self, window: Window) -> Option<Event> {
        const REMEMBERED: usize = 16;
        let shown = self.shown.extract_if(.., |it| it.window == window).next()?;
        self.active.take_if(|it| *it == window);
        self.gone.insert(0, window);
        self.gone.truncate(REMEMBERED);
        shown.event(WindowChange::Closed)
    }

    pub fn activated(&mut self, app: &App, window: Window) -> Vec<Event> {
        if self.active == Some(window) || app::is_popup(window) {
            return Vec::new();
        }
        let left = self
            .active
            .take()
            .and_then(|it| self.find(it)?.event(WindowChange::Deactivated));
        self.appeared(app, window);
        let entered = self
            .find(window)
            .and_then(|it| it.event(WindowChange::Activated));
        self.active = entered.as_ref().map(|_| window);
        left.into_iter().chain(entered).collect()
    }

    /// The corner of the app's window that was at `point`, if one was.
    pub fn corner_at(&mut self, app: &App, point: Point) -> Option<Point> {
        for shown in &mut self.shown {
            shown.rect = shown.window.rect().unwrap_or(shown.rect);
        }
        let mut there = self.shown.iter().rev().filter(|it| it.rect.contains(point));
        // The click itself may have closed its window by now, or opened another over it.
        if let Some(closed) = there.clone().find(|it| !it.window.is_visible()) {
            return Some(closed.rect.origin());
        }
        let now = Window::at(point)
            .map(Window::root)
            .filter(|it| app.owns(*it))?;
        let then = self.find(now).or_else(|| there.next());
        then.map(|it| it.rect)
            .or_else(|| now.rect())
            .map(Rect::origin)
    }
}
