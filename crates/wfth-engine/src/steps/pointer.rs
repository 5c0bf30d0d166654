//! Clicking, pointing and dragging.

use std::time::Duration;

use wfth_model::driver::{Action, Button, Input};
use wfth_model::{Locator, Modifiers, Point};

use crate::FailureKind;
use crate::actor::Actor;
use crate::aim::require_enabled;
use crate::problem::{Attempt, Problem};

/// A drag passes through this many points: toolkits start and track one by its moves.
const DRAG_POINTS: i32 = 8;
/// An app in a drag loop may answer nothing until the button is released.
const DRAG_PATIENCE: Duration = Duration::from_millis(200);

impl Actor<'_> {
    pub(super) fn click_step(
        &mut self,
        target: &Locator,
        button: Button,
        count: u8,
        modifiers: Modifiers,
    ) -> Attempt<()> {
        self.until(|actor| {
            let found = actor.find(target)?;
            actor.click(&found, button, count, modifiers)
        })
    }

    pub(super) fn point_at(
        &mut self,
        target: &Locator,
        input: impl Fn(Point) -> Input,
    ) -> Attempt<()> {
        self.until(|actor| {
            let found = actor.find(target)?;
            let aim = actor.aim(&found)?;
            actor.send(&[input(aim.point)])
        })
    }

    pub(super) fn invoke(&mut self, target: &Locator) -> Attempt<()> {
        self.until(|actor| {
            let found = actor.find(target)?;
            if found.is_visual {
                return Err(Problem::fatal(
                    FailureKind::Invalid,
                    "what is found in a picture can only be clicked",
                ));
            }
            require_enabled(&found.node)?;
            Ok(actor.perform(&found.node, &Action::Invoke)?)
        })
    }

    pub(super) fn drag(&mut self, from: &Locator, to: &Locator) -> Attempt<()> {
        let (start, end) = self.until(|actor| {
            let end = actor.find(to)?;
            let end = actor.aim(&end)?.point;
            let source = actor.find(from)?;
            require_enabled(&source.node)?;
            let start = actor.aim(&source)?;
            let start = actor.apart_from_last_click(start)?;
            // Bringing the source into view may have moved the destination.
            let has_scrolled =
                source.node.offscreen || source.node.rect.is_some_and(|it| !it.contains(start));
            if has_scrolled {
                let message = format!("{from} and {to} can't be brought into view together");
                return Err(Problem::not_yet(FailureKind::Action, message).soon());
            }
            actor.send(&[Input::Move(start), Input::Down(Button::Left)])?;
            Ok((start, end))
        })?;
        let along = |from: i32, to: i32, step: i32| {
            from + (to - from) * step.min(DRAG_POINTS) / DRAG_POINTS
        };
        let moved = (1..=DRAG_POINTS + 1).try_for_each(|step| {
            _ = self.app.driver.settle(self.deadline.at_most(DRAG_PATIENCE));
            self.send(&[Input::Move(Point::new(
                along(start.x, end.x, step),
                along(start.y, end.y, step),
            ))])
        });
        let released = self.send(&[Input::Up(Button::Left)]);
        moved.and(released)
    }
}
