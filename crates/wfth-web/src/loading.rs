//! What the browser is fetching for the pages that their own scripts can't see: documents, popups,
//! scripts and style sheets.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::Value;
use wfth_model::Deadline;

use crate::cdp::Event;
use crate::events::text;
use crate::state::Page;

/// How long something that was announced may take to begin. A `mailto:` link never does.
const TO_BEGIN: Duration = Duration::from_secs(2);
/// How long a frame, a script or the rest of a page that already shows is waited for.
const TO_FINISH: Duration = Duration::from_secs(10);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Frame(String),
    Request(String),
    Popup,
}

/// Something that is under way.
#[derive(Clone)]
pub struct Pending {
    pub url: String,
    /// When to stop waiting for it. A page's next document is never given up.
    pub expiry: Option<Deadline>,
    session: String,
    has_begun: bool,
}

#[derive(Default)]
pub struct Loading {
    pending: HashMap<Subject, Pending>,
    /// Where the popups that were announced but have not appeared will go.
    popups: Vec<String>,
    /// There was input or a navigation since the pages last settled.
    is_stirred: bool,
    /// Counts what has begun or ended, so that a waiter can tell that nothing did.
    pub activity: u64,
    /// The browser is doing something of which a page hears only a frame or two later: compiling a
    /// script that has arrived, or scrolling by the wheel.
    pub owes_frames: bool,
}

impl Loading {
    pub fn stir(&mut self) {
        self.is_stirred = true;
    }

    pub fn rest(&mut self) {
        self.is_stirred = false;
    }

    /// Forgets what has taken too long, and gives the URLs of that which had begun to load.
    pub fn take_overdue(&mut self) -> Vec<String> {
        let overdue = self
            .pending
            .extract_if(|_, it| it.expiry.is_some_and(Deadline::has_passed));
        overdue
            .filter(|(_, it)| it.has_begun)
            .map(|(_, it)| it.url)
            .collect()
    }

    /// What to wait for next.
    pub fn next(&self) -> Option<&Pending> {
        self.pending.values().next()
    }

    fn begin(&mut self, subject: Subject, event: &Event, url: &Value, wait: Option<Duration>) {
        let pending = Pending {
            url: text(url).to_owned(),
            expiry: wait.map(Deadline::after),
            session: event.session.clone(),
            has_begun: wait != Some(TO_BEGIN),
        };
        self.pending.insert(subject, pending);
        self.activity += 1;
    }

    fn end(&mut self, subject: &Subject) -> bool {
        let was_pending = self.pending.remove(subject).is_some();
        self.activity += u64::from(was_pending);
        was_pending
    }

    pub fn forget_frame(&mut self, frame: &str) {
        self.end(&Subject::Frame(frame.to_owned()));
    }

    pub fn forget_session(&mut self, session: &str) {
        self.pending.retain(|_, it| it.session != session);
    }

    /// A popup appears blank, and only then goes where it was sent.
    pub fn page_opened(&mut self, id: &str) {
        let url = self.popups.pop().unwrap_or_default();
        let Some(mut pending) = self.pending.get(&Subject::Popup).cloned() else {
            return;
        };
        if self.popups.is_empty() {
            self.end(&Subject::Popup);
        }
        if !url.is_empty() && !url.starts_with("about:") {
            pending.expiry = Some(Deadline::after(TO_FINISH));
            self.pending.insert(Subject::Frame(id.to_owned()), pending);
        }
    }

    pub fn observe(&mut self, event: &Event, pages: &[Page]) {
        let params = &event.params;
        let id = text(params.pointer("/frame/id").unwrap_or(&params["frameId"]));
        let frame = || Subject::Frame(id.to_owned());
        let request = || Subject::Request(text(&params["requestId"]).to_owned());
        let is_page = pages.iter().any(|page| page.id == id);
        let is_awaited = is_page || self.is_stirred;
        match event.method.as_str() {
            "Page.frameRequestedNavigation"
                if is_awaited && params["disposition"] == "currentTab" =>
            {
                self.begin(frame(), event, &params["url"], Some(TO_BEGIN));
            }
            "Page.frameStartedNavigating" if is_awaited => {
                let is_new = !text(&params["navigationType"])
                    .to_lowercase()
                    .contains("samedocument");
                let wait =
                    (!is_page || !is_new).then_some(if is_new { TO_FINISH } else { TO_BEGIN });
                self.begin(frame(), event, &params["url"], wait);
                self.is_stirred |= is_new;
            }
            "Page.frameNavigated" if params["type"] == "BackForwardCacheRestore" => {
                _ = self.end(&frame())
            }
            "Page.frameNavigated" if self.pending.contains_key(&frame()) => {
                self.pending.retain(|subject, it| {
                    !(is_page && it.session == event.session && *subject != Subject::Popup)
                });
                self.begin(frame(), event, &params["frame"]["url"], Some(TO_FINISH));
            }
            "Page.navigatedWithinDocument"
                if self.pending.get(&frame()).is_some_and(|it| !it.has_begun) =>
            {
                self.end(&frame());
            }
            // A script's history.pushState also starts and stops loading, around its other work.
            "Page.frameStoppedLoading"
                if self.pending.get(&frame()).is_some_and(|it| it.has_begun) =>
            {
                self.end(&frame());
            }
            "Page.frameDetached" if params["reason"] != "swap" => _ = self.end(&frame()),
            "Page.downloadWillBegin" => _ = self.end(&frame()),
            "Page.windowOpen" => {
                self.popups.push(text(&params["url"]).to_owned());
                self.begin(Subject::Popup, event, &params["url"], Some(TO_BEGIN));
            }
            // A worker's script has no loader, and its end is told only to the worker.
            "Network.requestWillBeSent"
                if self.is_stirred
                    && matches!(text(&params["type"]), "Script" | "Stylesheet")
                    && !text(&params["loaderId"]).is_empty() =>
            {
                self.begin(request(), event, &params["request"]["url"], Some(TO_FINISH));
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.owes_frames |= self.end(&request());
            }
            _ => {}
        }
    }
}
