//! From a target that was found to a press that lands on it: bring it into view, move there, confirm, press.
//!
//! The pointer's arrival can change what is under it, and so can an app that was busy. So the target is confirmed once
//! the app has answered and painted, and the compositor refuses the press if its pixels have changed since.

use std::time::Duration;

use diorama_accessibility::{Extent, TREE_POLL_INTERVAL};
use diorama_compositor::{Button, Cursor, Frame, Key, PressCheck, Window, WindowId};
use diorama_error::{Code, Result};
use diorama_geometry::Point;
use tokio::time::Instant;

use super::choose::Stage;
use super::last_checks::{Answer, Setback, ask_app, press_check};
use super::scrolling::ScrolledAway;
use super::tree_reads::LOOKUP_TIMEOUT;
use super::{Element, Locator, Place, Reached, Selector, Target};
use crate::screen::Async;
use crate::settle::await_paint;
use crate::view::{View, WaitKind};

/// An element that was found longer ago than this is checked again before an action that confirms nothing itself.
const RECHECK_AFTER: Duration = Duration::from_millis(100);
/// A target whose pixels differ this many times in a row, while it is found at the same place, is animated.
const ANIMATED_AFTER: usize = 3;
/// How many attempts a call gets however short its timeout is, since hovering alone may cost one.
const MIN_ATTEMPTS: usize = ANIMATED_AFTER + 1;
/// How many times scrolling may have no effect. Some toolkits say that they have scrolled, and have not.
const MAX_IDLE_SCROLLS: usize = 3;

/// The input that reaching a target needs. Unit tests implement it with a fake.
pub trait Pointer: Sync {
    /// Moves the pointer, and waits until the app has answered.
    fn hover(&self, point: Point) -> Async<'_, ()>;

    /// Scrolls towards a control, by its toolkit if it can and `by_wheel` is not set, and waits for the screen to
    /// settle. False if there is no way to.
    fn scroll_towards<'a>(&'a self, control: &'a ScrolledAway, by_wheel: bool) -> Async<'a, bool>;

    /// Asks a Wayland app to close its menus, or closes a list `by_key`, and waits for the screen to settle.
    fn close_popup(&self, by_key: bool) -> Async<'_, ()>;

    /// Moves to `at`, and presses the keys and the button unless `check` refuses. Returns the window that got it.
    fn push<'a>(&'a self, push: &'a Push, at: Option<Point>, check: Option<PressCheck>) -> Async<'a, Option<WindowId>>;
}

/// A button to press on a target, with keys that are held meanwhile.
pub struct Push {
    pub button: Button,
    pub keys: Vec<Key>,
}

/// What was found once the pointer had arrived.
enum UnderPointer {
    /// The screen on which the target was confirmed.
    Target(Frame),
    /// Something that scrolling this way moves the target out from under.
    Cover(Box<ScrolledAway>),
    Setback(Setback),
}

/// Attempts to reach one target.
struct Approach<'a> {
    view: View<'a>,
    place: Place,
    push: Option<&'a Push>,
    target: Target,
    attempts: usize,
    changes_in_place: usize,
    idle_scrolls: usize,
    last_scroll: Option<ScrolledAway>,
    has_uncovered: bool,
    has_tried_to_show_all: bool,
    has_aimed_low: bool,
    /// It is an image that looks different under the pointer.
    changes_on_hover: bool,
}

impl Place {
    /// Brings the target into view and, with `push`, presses it. `lock` locks the seat and raises a window. The seat is
    /// free while a target that has changed is found again.
    pub async fn reach<Guard: Pointer, Locking: Future<Output = Result<Guard>>>(
        &self,
        view: View<'_>,
        target: Target,
        push: Option<&Push>,
        lock: impl Fn(Option<Window>) -> Locking,
    ) -> Result<(Guard, Reached)> {
        let mut approach = Approach::new(view, self, target, push);
        loop {
            let guard = lock(approach.target.raise.clone()).await?;
            match approach.attempt(&guard).await? {
                Ok(reached) => return Ok((guard, reached)),
                Err(setback) => {
                    drop(guard);
                    approach.recover(setback).await?;
                }
            }
        }
    }

    /// As [`Self::reach`], for a caller who has locked the seat and keeps it throughout.
    pub async fn reach_with(
        &self,
        view: View<'_>,
        target: Target,
        push: Option<&Push>,
        seat: &dyn Pointer,
    ) -> Result<Reached> {
        let mut approach = Approach::new(view, self, target, push);
        loop {
            match approach.attempt(seat).await? {
                Ok(reached) => return Ok(reached),
                Err(setback) => approach.recover(setback).await?,
            }
        }
    }
}

impl<'a> Approach<'a> {
    fn new(view: View<'a>, place: &Place, target: Target, push: Option<&'a Push>) -> Self {
        Self {
            view,
            place: place.clone(),
            push,
            target,
            attempts: 0,
            changes_in_place: 0,
            idle_scrolls: 0,
            last_scroll: None,
            has_uncovered: false,
            has_tried_to_show_all: false,
            has_aimed_low: false,
            changes_on_hover: false,
        }
    }

    fn is_animated(&self) -> bool {
        self.changes_in_place >= ANIMATED_AFTER
    }

    async fn attempt(&mut self, pointer: &dyn Pointer) -> Result<Result<Reached, Setback>> {
        self.attempts += 1;
        let mut reached = Reached::new(&self.place, self.target.clone());
        let (Some(element), Place::Locator(locator, _)) = (&self.target.element, &self.place) else {
            if let Some(push) = self.push {
                reached.receiver = pointer.push(push, self.target.point, None).await?;
            }
            return Ok(Ok(reached));
        };
        if let Some(control) = element.scrolled_away.clone() {
            let control = self.last_scroll.insert(control.measured_after(self.last_scroll.as_ref()));
            self.idle_scrolls +=
                if pointer.scroll_towards(control, self.idle_scrolls > 0).await? { 0 } else { MAX_IDLE_SCROLLS };
            return Ok(Err(Setback::Scrolled));
        }
        let Some(push) = self.push else {
            return Ok(if self.has_changed(element).await? { Err(Setback::Changed) } else { Ok(reached) });
        };
        let cut_off = element.control.as_ref().filter(|_| !self.has_tried_to_show_all);
        if let Some(control) = cut_off.and_then(|it| ScrolledAway::cut_off(&self.view.screen.last_scene(), it)) {
            self.has_tried_to_show_all = true;
            if pointer.scroll_towards(&control, false).await? {
                return Ok(Err(self.scrolled(control)));
            }
        }
        let is_beside_menu = || locator.menu.is_none() && element.is_beside_menu(&self.view.screen.last_scene());
        let has_list = element.is_beside_list(self.view).await?;
        let takes_key = element.window.as_ref().is_some_and(|it| !it.app_kind().quirks().passes_escape_to_dialog);
        if has_list || is_beside_menu() && element.control.is_some() {
            pointer.close_popup(has_list && takes_key).await?;
        }
        reached.was_beside_menu = is_beside_menu() || has_list && element.is_beside_list(self.view).await?;
        let frame = match self.confirm_under_pointer(pointer, element, &mut reached).await? {
            UnderPointer::Target(frame) => frame,
            UnderPointer::Setback(Setback::Changed)
                if !self.has_aimed_low && element.may_be_under_drawn_pointer(&*self.view.pixels().await?) =>
            {
                self.has_aimed_low = true;
                self.target.aim_low();
                return Box::pin(self.attempt(pointer)).await;
            }
            UnderPointer::Setback(setback) => return Ok(Err(setback)),
            UnderPointer::Cover(way_out) => {
                self.has_uncovered = true;
                pointer.scroll_towards(&way_out, true).await?;
                return Ok(Err(self.scrolled(*way_out)));
            }
        };

        let watched = if self.is_animated() { Vec::new() } else { element.watched() };
        let (check, outcome) = press_check(frame, element.found.point(), watched);
        let pushed = pointer.push(push, None, Some(check)).await;
        match outcome.lock().take() {
            Some((_, false)) => return Ok(Err(Setback::Refused)),
            Some((frame, true)) if self.is_animated() => reached.check_later(locator, element, frame),
            Some((frame, true)) if let Some(unproven) = &mut reached.unproven => {
                unproven.uncovered = element.was_under_popup().then_some(frame);
            }
            _ => {}
        }
        Ok(Ok(Reached { receiver: pushed?, ..reached }))
    }

    /// Records that a target which was in view has been scrolled, so that [`Self::recover`] follows its control.
    fn scrolled(&mut self, control: ScrolledAway) -> Setback {
        if let Some(element) = &mut self.target.element {
            element.scrolled_away = Some(control);
        }
        Setback::Scrolled
    }

    /// The check before an action that presses nothing.
    async fn has_changed(&self, element: &Element) -> Result<bool> {
        if element.found_at.elapsed() < RECHECK_AFTER {
            return Ok(false);
        }
        let Frame { image, scene } = self.view.screen.frame(Cursor::Hidden).await?;
        Ok(!(self.is_animated() || element.shows_in(&image))
            || matches!(ask_app(self.view, &scene, element, self.is_animated(), false).await, Err(Setback::Changed)))
    }

    /// Moves to the element, lets the app paint, and adds to `reached` what neither pixels nor the app confirm.
    async fn confirm_under_pointer(
        &self,
        pointer: &dyn Pointer,
        element: &Element,
        reached: &mut Reached,
    ) -> Result<UnderPointer> {
        let (view, point) = (self.view, element.found.point());
        let is_unread = element.control.is_some() && !element.is_read;
        let unhovered = if is_unread { Some(view.screen.frame(Cursor::Hidden).await?) } else { None };
        if let Some((window, Frame { scene, .. })) = element.window.as_ref().zip(unhovered.as_ref())
            && window.app_kind().quirks().guesses_first_hit_test
        {
            // The page runs the real test while the app is awaited below, and `ask_app` gets that answer.
            view.glance(scene, Some(window), Extent::At(point), LOOKUP_TIMEOUT).await;
        }
        pointer.hover(point).await?;
        if !await_paint(view, element.window.as_ref(), element.control.is_some()).await? {
            pointer.hover(point).await?;
            let may_lag = element.window.as_ref().is_some_and(|it| it.app_kind().quirks().handles_input_elsewhere);
            reached.doubts.extend(may_lag.then(|| "The app was busy, and may have changed it unseen.".to_owned()));
        }
        let frame = view.screen.frame(Cursor::Hidden).await?;
        let is_on_top =
            frame.scene.window_at(point).is_none_or(|it| element.window.as_ref().is_some_and(|own| own.id == it.id));
        if !(is_on_top && (self.is_animated() || self.changes_on_hover || element.shows_in(&frame.image))) {
            return Ok(UnderPointer::Setback(Setback::Changed));
        }
        match ask_app(view, &frame.scene, element, self.is_animated(), !self.has_uncovered).await {
            Ok(Answer { uncovering: Some(way_out), .. }) => return Ok(UnderPointer::Cover(way_out.into())),
            Ok(Answer { doubt, unproven, .. }) => {
                reached.doubts.extend(doubt);
                reached.unproven = unproven;
            }
            Err(setback) => return Ok(UnderPointer::Setback(setback)),
        }
        if let Some((unproven, before)) = reached.unproven.as_ref().zip(unhovered.as_ref())
            && unproven.is_highlighted(view, before).await?
        {
            reached.unproven = None;
        }
        reached.doubts.extend(self.changes_on_hover.then(|| "The image changed under the pointer.".to_owned()));
        Ok(UnderPointer::Target(frame))
    }

    /// Finds the target again, or gives up.
    async fn recover(&mut self, setback: Setback) -> Result<()> {
        let (view, before) = (self.view, self.target.element.as_ref().map(|element| element.found.clone()));
        let scrolled_to = self.target.element.as_ref().and_then(|element| element.scrolled_away.as_ref());
        let (Place::Locator(locator, intent), Some(before)) = (&mut self.place, before) else { return Ok(()) };
        // Scrolling changes what `nth` counts, so the control itself is followed from here on.
        if let Some(control) = scrolled_to.filter(|_| locator.narrowing.nth.is_some()) {
            **locator = Locator::of_ref(view.describe(control.node.clone()).id);
        }
        let is_late = self.attempts >= MIN_ATTEMPTS && Instant::now() >= view.timeout.deadline();
        let (stage, problem) = match &setback {
            Setback::Scrolled => (Stage::BringIntoView, "it could not be scrolled into view. Use `scroll`".to_owned()),
            Setback::Changed => (Stage::Confirm, "it changed each time the pointer came".to_owned()),
            Setback::Refused => (Stage::Press, "it changed each time it was to be pressed".to_owned()),
            Setback::Covered(other) => (Stage::Confirm, format!("the app has the {other} on top of it")),
        };
        let give_up = async |locator: &Locator, problem: &str| {
            let error = Code::NotFound.because(format!("Found {locator}, but {problem}. Nothing was pressed."));
            Err(view.diagnose(error.with("stage", stage).with("matches", [&before])).await)
        };
        // The last turn of the wheel may have brought it into view, however late.
        let has_scrolled = matches!(setback, Setback::Scrolled);
        if is_late && !has_scrolled || self.idle_scrolls >= MAX_IDLE_SCROLLS {
            return give_up(locator, &problem).await;
        }
        if let Setback::Covered(_) = setback {
            view.watch(WaitKind::Content).changed_or_after(TREE_POLL_INTERVAL).await?;
        }
        let is_hovered_image = self.push.is_some() && matches!(locator.selector, Selector::Image(_));

        match locator.resolve(if is_hovered_image { view.without_waiting() } else { view }, *intent).await {
            Ok(target) => self.target = target,
            // Games draw a button differently under the pointer, and the caller's picture is of the usual look.
            Err(error) if is_hovered_image && error.code == Code::NotFound && self.attempts == 1 => {
                self.changes_on_hover = true;
            }
            Err(error) if self.push.is_some() && !has_scrolled => {
                let seen =
                    format!("{:?} was at {}, but had changed when the pointer was there.", before.text, before.point());
                return Err(error.and(seen).and("Nothing was pressed.").with("stage", stage));
            }
            Err(error) => return Err(error),
        }
        if is_late && self.target.element.as_ref().is_some_and(Element::is_scrolled_away) {
            return give_up(locator, "time ran out while scrolling to it. Allow a longer `timeout_ms`").await;
        }
        let now = self.target.element.as_ref().map(|element| element.found.rect);
        match setback {
            Setback::Scrolled => self.idle_scrolls += usize::from(now == Some(before.rect)),
            Setback::Covered(_) => {}
            _ if now.is_some_and(|now| now.contains(before.point())) => self.changes_in_place += 1,
            _ => self.changes_in_place = 0,
        }
        Ok(())
    }
}
