//! Reading the app's state for a caller that wants a value rather than a verdict.

use wfth_model::{Locator, Node, Tree};

use crate::actor::Actor;
use crate::find::{Among, Sighting};
use crate::problem::{Attempt, Problem};
use crate::session::Result;
use crate::{Context, FailureKind, Session};

impl Session {
    /// Waits for the element that `target` means, and returns it.
    pub fn element(&mut self, target: &Locator, context: &Context) -> Result<Node> {
        self.ask(target, context, |actor| Ok(actor.find(target)?.node))
    }

    /// Whether the element is shown, once the app has handled all input. It does not wait for it.
    pub fn is_shown(&mut self, target: &Locator, context: &Context) -> Result<bool> {
        self.ask(target, context, |actor| {
            Ok(matches!(
                actor.look(target, Among::Shown, true)?,
                Sighting::Present(_)
            ))
        })
    }

    /// The texts of a grid's row or column, or of a list's items.
    pub fn values(&mut self, target: &Locator, context: &Context) -> Result<Vec<String>> {
        self.ask(target, context, |actor| {
            let found = actor.find(target)?;
            actor.values(&found, target)
        })
    }

    /// Waits until `scope`, as the value of `in`, names something.
    pub fn await_scope(&mut self, scope: &Locator, context: &Context) -> Result<()> {
        self.ask(scope, context, |actor| {
            let root = actor.read(scope.wanted())?;
            if Tree::new(&root).scopes(scope).is_empty() {
                return Err(Problem::not_yet(
                    FailureKind::ElementNotFound,
                    format!("no window or panel matches {scope}"),
                ));
            }
            Ok(())
        })
    }

    fn ask<T>(
        &mut self,
        target: &Locator,
        context: &Context,
        question: impl FnMut(&mut Actor<'_>) -> Attempt<T>,
    ) -> Result<T> {
        let answer = self.acting(context, &mut Default::default(), |actor| {
            actor.until(question)
        })?;
        answer.map_err(|mut problem| {
            problem.failure.place = context.place.clone();
            self.explain_current(*problem.failure, Some(target))
        })
    }
}
