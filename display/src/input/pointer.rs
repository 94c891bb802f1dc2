//! The pointer input that the locator needs to reach a target.

use std::sync::atomic::Ordering;
use std::time::Duration;

use diorama_accessibility::Interaction;
use diorama_compositor::{Button, InputScope, Key, LayerKind, Press, PressCheck, Scene, Shell, WindowId};
use diorama_error::Result;
use diorama_geometry::{Point, Rect};
use tokio::time::Instant;

use super::{InputGuard, PRESS};
use crate::display::HUNG_AFTER;
use crate::locator::{Place, Pointer, Push, Reached, ScrolledAway, Target};
use crate::screen::Async;

/// How long a tooltip may stay after the pointer has left.
const TOOLTIP_TIMEOUT: Duration = Duration::from_secs(2);

impl Pointer for InputGuard<'_> {
    fn hover(&self, point: Point) -> Async<'_, ()> {
        Box::pin(async move {
            self.leave_tooltip_at(point).await?;
            self.leave_popup_at(point).await?;
            self.move_within_reach(point).await?;
            let time = self.acknowledgment_timeout.max(self.view.timeout.deadline() - Instant::now());
            let answer = self.display.request_within(time + HUNG_AFTER, self.display.compositor.listening(time));
            answer.await.map_err(|error| error.and("Nothing was pressed."))
        })
    }

    fn scroll_towards<'a>(&'a self, control: &'a ScrolledAway, by_wheel: bool) -> Async<'a, bool> {
        Box::pin(async move {
            if by_wheel || !self.perform(&control.node, &Interaction::ScrollIntoView).await? {
                let (Some(point), notches) = (control.wheel_at, control.notches()) else { return Ok(false) };
                self.move_to_scroll(point).await?;
                let scene = self.display.scene().await?;
                let quirks = scene.window(control.node.window).map(|it| it.app_kind().quirks()).unwrap_or_default();
                if notches.x != 0 && quirks.scrolls_across_with_shift {
                    // The key is only a part of scrolling.
                    let had_acted = self.has_acted.load(Ordering::Relaxed);
                    self.press(&[Key::SHIFT]).await?;
                    self.scroll(0, notches.x).await?;
                    self.release(&[Key::SHIFT]).await?;
                    self.has_acted.store(had_acted, Ordering::Relaxed);
                } else {
                    self.scroll(notches.x, notches.y).await?;
                }
            }
            self.await_effect().await.map(|_| true)
        })
    }

    fn close_popup(&self, by_key: bool) -> Async<'_, ()> {
        Box::pin(async move {
            if by_key {
                return self.escape().await;
            }
            self.display.compositor.dismiss_menus();
            self.await_effect().await.map(drop)
        })
    }

    fn push<'a>(&'a self, push: &'a Push, at: Option<Point>, check: Option<PressCheck>) -> Async<'a, Option<WindowId>> {
        Box::pin(async move {
            let scope = InputScope { press_check: check, ..self.scope.clone() };
            if let Some(point) = at {
                if push.keys.is_empty() {
                    return Ok(self.press_at(point, push.button, false, scope).await?.0);
                }
                self.leave_popup_at(point).await?;
                self.move_within_reach(point).await?;
            }
            self.press(&push.keys).await?;
            let request = self.display.compositor.button(push.button, Press::Down, scope);
            self.track(push.button, Press::Down, |held| &mut held.buttons, request).await
        })
    }
}

impl InputGuard<'_> {
    /// Clicks a point without holding the button, and returns the window that got the press.
    pub async fn click_at(&self, point: Point, button: Button) -> Result<Option<WindowId>> {
        let (receiver, state) = self.press_at(point, button, true, self.scope.clone()).await?;
        match state {
            Press::Down => _ = self.button(button, Press::Up).await?,
            Press::Up => {
                self.display.seat.held.lock().buttons.retain(|held| *held != button);
                *self.display.seat.last_click.lock() = Some(Instant::now());
            }
        }
        Ok(receiver)
    }

    async fn press_at(
        &self,
        point: Point,
        button: Button,
        may_release: bool,
        scope: InputScope,
    ) -> Result<(Option<WindowId>, Press)> {
        self.check_reach(point).await?;
        self.leave_popup_at(point).await?;
        let request = self.display.compositor.press_at(point, button, may_release, scope);
        self.track(button, Press::Down, |held| &mut held.buttons, request).await
    }

    /// Another window's tooltip stays above the one that was raised until its app has seen the pointer leave.
    async fn leave_tooltip_at(&self, point: Point) -> Result<()> {
        let Some(own) = self.scope.window else { return Ok(()) };
        let layer_at = |scene: &Scene, point| scene.layer_at(point).copied();
        let is_covered = |scene: &Scene| {
            layer_at(scene, point)
                .is_some_and(|it| it.kind == LayerKind::Popup && it.window.is_some_and(|id| id != own))
        };
        let scene = self.display.compositor.last_scene();
        let Some(window) = scene.window(own).filter(|_| is_covered(&scene)) else { return Ok(()) };
        let is_own = |point: &Point| layer_at(&scene, *point).is_some_and(|it| it.window == Some(own));
        if let Some(free) = [scene.pointer, window.rect.center(), window.rect.origin()].into_iter().find(is_own) {
            self.move_to(free).await?;
        }
        let mut watch = self.view.watch_until(Instant::now() + TOOLTIP_TIMEOUT);
        while is_covered(&self.display.scene().await?) && watch.changed().await? {}
        Ok(())
    }

    /// If the popup at `point` has opened under the pointer, and its app may not know that, takes the pointer out of it.
    async fn leave_popup_at(&self, point: Point) -> Result<()> {
        let scene = self.display.compositor.last_scene();
        let popup = scene.layer_at(point).filter(|it| it.kind == LayerKind::Popup);
        let is_new = std::mem::replace(&mut *self.display.seat.entered_popup.lock(), popup.copied()).as_ref() != popup;
        let is_inside = popup.is_some() && is_new && popup == scene.layer_at(scene.pointer);
        let Some(window) = scene.window_at(point).filter(|it| is_inside && it.shell == Shell::X11) else {
            return Ok(());
        };
        if !window.app_kind().quirks().misses_pointer_in_new_popup || !self.display.seat.held.lock().buttons.is_empty()
        {
            return Ok(());
        }
        let screen = Rect::from(scene.size);
        let ends = |rect: Rect| [rect.origin(), Point::new(rect.right() - 1, rect.bottom() - 1)];
        let is_free = |it: &Point| {
            screen.contains(*it) && !scene.is_in_popup(*it) && scene.window_at(*it).is_none_or(|it| it.id == window.id)
        };
        if let Some(free) = [window.rect, screen].into_iter().flat_map(ends).find(is_free) {
            self.move_to(free).await?;
        }
        Ok(())
    }

    /// Clicks a target with the left button, and keeps the seat.
    pub async fn click(&self, place: &Place, target: Target) -> Result<Reached> {
        let push = Push { button: Button::Left, keys: Vec::new() };
        let reached = place.reach_with(self.view, target, Some(&push), self).await?;
        self.hold(PRESS).await?;
        self.button(Button::Left, Press::Up).await.map(|_| reached)
    }
}
