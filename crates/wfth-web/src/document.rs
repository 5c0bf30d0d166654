//! Asking the agent in a document, and finding the documents inside frames.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wfth_model::driver::{Error, Result};
use wfth_model::{Deadline, Handle, Point, Rect};

use crate::browser::Browser;
use crate::cdp::{Link, Ticket, parse};
use crate::events::text;
use crate::script::{AGENT, WORLD};
use crate::state::{Context, split};

pub const BUSY: &str = "the page is busy running a script";

/// Where a frame lies in its page.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub struct Place {
    x: i32,
    y: i32,
    scale: f64,
    view: Rect,
}

/// A document, with what is needed to ask its agent.
#[derive(Clone)]
pub struct Document {
    pub context: Context,
    /// `None` for a page's main frame.
    pub place: Option<Place>,
    /// The corner of its page, which agents don't know.
    pub origin: Point,
}

/// The documents of a browser's pages. Each call gives `None` where a message box has stopped them.
pub struct Documents {
    pub browser: Browser,
    /// The frame inside each frame element that was seen.
    frames: HashMap<Handle, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Answer<T> {
    Ok(T),
    Stale(serde::de::IgnoredAny),
    Invalid(String),
    Unsupported(String),
    Failed(String),
}

impl Context {
    /// Calls a JavaScript function in this world, and has the reply wait for its promise.
    pub fn run(&self, link: &Link, function: &str, args: &[Value], by_value: bool) -> Ticket {
        let args: Vec<_> = args.iter().map(|it| json!({ "value": it })).collect();
        let params = json!({
            "uniqueContextId": self.unique_id,
            "functionDeclaration": function,
            "arguments": args,
            "returnByValue": by_value,
            "awaitPromise": true,
            "silent": true,
        });
        link.send(&self.session, "Runtime.callFunctionOn", params)
    }

    /// Calls one of the agent's methods.
    pub fn send(&self, link: &Link, method: &str, args: Value, place: Option<Place>) -> Ticket {
        let args = [method.into(), args, json!(place)];
        self.run(link, "(...args) => wfth.call(...args)", &args, true)
    }
}

impl Browser {
    /// The result of a call into `context`, or `None` if a message box is in the way.
    pub fn result(
        &self,
        context: &Context,
        ticket: &Ticket,
        deadline: Deadline,
    ) -> Result<Option<Value>> {
        let reply = self.wait(deadline, BUSY, |state| match ticket.take() {
            // The browser refuses such a call only when its document has gone.
            Some(reply) => Some(reply.map(Some).map_err(|_| Error::Stale)),
            None if state.context(context.serial).is_none() => Some(Err(Error::Stale)),
            None => state.dialog.as_ref().map(|_| Ok(None)),
        })??;
        match reply.as_ref().and_then(|it| it.get("exceptionDetails")) {
            Some(details) => Err(Error::Failed(format!(
                "wfth's script failed in the page: {}",
                text(&details["exception"]["description"])
            ))),
            None => Ok(reply),
        }
    }
}

impl Document {
    pub fn shift(&self, rect: Rect) -> Rect {
        rect.offset(self.origin.x, self.origin.y)
    }
}

impl Documents {
    pub fn new(browser: Browser) -> Self {
        Self {
            browser,
            frames: HashMap::new(),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.browser.state().dialog.is_some()
    }

    pub fn ask<T: DeserializeOwned>(
        &self,
        document: &Document,
        method: &str,
        args: Value,
        deadline: Deadline,
    ) -> Result<Option<T>> {
        if self.is_stopped() {
            return Ok(None);
        }
        let link = &self.browser.connection.link;
        let ticket = document.context.send(link, method, args, document.place);
        let Some(reply) = self.browser.result(&document.context, &ticket, deadline)? else {
            return Ok(None);
        };
        match parse(text(&reply["result"]["value"])) {
            Ok(Answer::Ok(value)) => Ok(Some(value)),
            Ok(Answer::Stale(_)) => Err(Error::Stale),
            Ok(Answer::Invalid(why)) => Err(Error::Invalid(why)),
            Ok(Answer::Unsupported(why)) => Err(Error::Unsupported(why)),
            Ok(Answer::Failed(why)) => Err(Error::Failed(why)),
            Err(error) => Err(Error::Failed(format!(
                "the page's answer to `{method}` can't be read: {error}"
            ))),
        }
    }

    /// The present document of `frame`, which is a part of `session` unless it has its own.
    pub fn of_frame(
        &self,
        frame: &str,
        session: &str,
        place: Option<Place>,
        deadline: Deadline,
    ) -> Result<Option<Document>> {
        let existing = || {
            let state = self.browser.state();
            state.agent_of(frame).map(|context| Document {
                origin: state.origin_of(&context.page),
                context: context.clone(),
                place,
            })
        };
        if let Some(document) = existing() {
            return Ok(Some(document));
        }
        if self.is_stopped() {
            return Ok(None);
        }
        // The empty document that a frame starts with gets no agent by itself.
        let world = json!({ "frameId": frame, "worldName": WORLD });
        let method = "Page.createIsolatedWorld";
        let created = self.browser.try_call(session, method, world, deadline)?;
        let document = created.ok().and_then(|_| existing()).ok_or(Error::Stale)?;
        let install =
            json!({ "expression": *AGENT, "uniqueContextId": document.context.unique_id });
        self.browser
            .send(&document.context.session, "Runtime.evaluate", install);
        Ok(Some(document))
    }

    /// The document inside the frame element `local` of `parent`.
    pub fn inside(
        &mut self,
        parent: &Document,
        local: u32,
        place: Place,
        deadline: Deadline,
    ) -> Result<Option<Document>> {
        let owner = parent.context.handle(local);
        let known = self.frames.get(&owner);
        // A frame element that was moved in its document holds a new frame.
        let known = known.filter(|frame| self.browser.state().agent_of(frame).is_some());
        let frame = match known {
            Some(frame) => frame.clone(),
            None => {
                let Some(node) =
                    self.with_element(parent, local, "DOM.describeNode", json!({}), deadline)?
                else {
                    return Ok(None);
                };
                let frame = node["node"]["frameId"].as_str().ok_or(Error::Stale)?;
                let state = self.browser.state();
                self.frames
                    .retain(|owner, _| state.context(split(*owner).0).is_some());
                self.frames.insert(owner, frame.to_owned());
                frame.to_owned()
            }
        };
        self.of_frame(&frame, &parent.context.session, Some(place), deadline)
    }

    /// Makes a call of the protocol that takes an element as its `objectId`.
    pub fn with_element(
        &self,
        document: &Document,
        local: u32,
        method: &str,
        mut params: Value,
        deadline: Deadline,
    ) -> Result<Option<Value>> {
        let (browser, context) = (&self.browser, &document.context);
        let function = "(handle) => wfth.elementFor(handle)";
        let ticket = context.run(&browser.connection.link, function, &[local.into()], false);
        let element = match browser.result(context, &ticket, deadline) {
            Ok(Some(element)) => element,
            Err(Error::Failed(_)) => return Err(Error::Stale),
            other => return other,
        };
        let object = &element["result"]["objectId"];
        params["objectId"] = object.clone();
        let ticket = browser.send(&context.session, method, params);
        let release = json!({ "objectId": object });
        browser.send(&context.session, "Runtime.releaseObject", release);
        browser.result(context, &ticket, deadline)
    }

    /// The frame element that holds `document`, unless that is a page's own.
    pub fn owner_of(&self, context: &Context) -> Result<Option<Handle>> {
        if context.frame == context.page {
            return Ok(None);
        }
        let owner = self.frames.iter().find(|(_, it)| **it == context.frame);
        owner.map(|(owner, _)| Some(*owner)).ok_or(Error::Stale)
    }

    /// The document that `handle` is in, at the place where it is now, and the handle's number there.
    pub fn holding(&self, handle: Handle, deadline: Deadline) -> Result<(Document, u32)> {
        self.browser.check()?;
        let (serial, local) = split(handle);
        let context = self.browser.state().context(serial).cloned();
        let context = context.ok_or(Error::Stale)?;
        let mut place = None;
        if let Some(owner) = self.owner_of(&context)? {
            let (parent, owner) = self.holding(owner, deadline)?;
            place = self.ask(&parent, "placeOfFrame", json!([owner]), deadline)?;
        }
        let origin = self.browser.state().origin_of(&context.page);
        let document = Document {
            context,
            place,
            origin,
        };
        Ok((document, local))
    }
}
