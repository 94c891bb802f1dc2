//! The pointer input that the locator needs to reach a target.

use diorama_accessibility::Interaction;
use diorama_compositor::{Button, InputScope, Press, PressCheck, WindowId};
use diorama_error::Result;
use diorama_geometry::Point;
use tokio::time::Instant;

use super::{InputGuard, PRESS};
use crate::display::HUNG_AFTER;
use crate::locator::{Place, Pointer, Push, Reached, ScrolledAway, Target};
use crate::screen::Async;

impl Pointer for InputGuard<'_> {
    fn hover(&self, point: Point) -> Async<'_, ()> {
        Box::pin(async move {
            self.move_within_reach(point).await?;
            let time = self.acknowledgment_timeout.max(self.view.timeout.deadline() - Instant::now());
            let answer = self.display.request_within(time + HUNG_AFTER, self.display.compositor.listening(time));
            answer.await.map_err(|error| error.and("Nothing was pressed."))
        })
    }

    fn scroll_towards<'a>(&'a self, control: &'a ScrolledAway, by_wheel: bool) -> Async<'a, bool> {
        Box::pin(async move {
            if by_wheel || !self.perform(&control.node, &Interaction::ScrollIntoView).await? {
                let Some((point, notches)) = control.wheel else { return Ok(false) };
                self.move_to_scroll(point).await?;
                self.scroll(notches.x, notches.y).await?;
            }
            self.await_effect().await.map(|_| true)
        })
    }

    fn push<'a>(&'a self, push: &'a Push, at: Option<Point>, check: Option<PressCheck>) -> Async<'a, Option<WindowId>> {
        Box::pin(async move {
            if let Some(point) = at {
                self.move_within_reach(point).await?;
            }
            self.press(&push.keys).await?;
            let scope = InputScope { press_check: check, ..self.scope.clone() };
            let request = self.display.compositor.button(push.button, Press::Down, scope);
            self.track(push.button, Press::Down, |held| &mut held.buttons, request).await
        })
    }
}

impl InputGuard<'_> {
    /// Clicks a target with the left button, and keeps the seat.
    pub async fn click(&self, place: &Place, target: Target) -> Result<Reached> {
        let push = Push { button: Button::Left, keys: Vec::new() };
        let reached = place.reach_with(self.view, target, Some(&push), self).await?;
        self.hold(PRESS).await?;
        self.button(Button::Left, Press::Up).await.map(|_| reached)
    }
}
