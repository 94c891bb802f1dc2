//! One call's input: sending it, waiting for the app's acknowledgment, and settling.

mod behind_dialog;
mod cells;
mod controls;
mod dates;
mod dialogs;
mod drawn_field;
mod drop_down;
mod field_text;
mod inner_focus;
mod list_rows;
mod menu;
mod motion;
mod new_popups;
mod paste;
mod pointer;
mod rows;
mod set_field;
mod sliders;
mod submitted_lines;
mod typing;
mod wheel;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use diorama_accessibility::Node;
use diorama_compositor::{Button, Combo, ComboError, Cursor, Frame, InputScope, Key, Press, WindowId};
use diorama_error::{Code, Result};
use diorama_geometry::{Point, Rect};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::{Instant, sleep_until};

pub use self::motion::Motion;
pub use self::typing::Entered;
use crate::caret::change_beyond_caret;
use crate::display::{Display, HUNG_AFTER, Held, SeatLock};
use crate::faults::FaultWatch;
use crate::locator::Target;
use crate::settle::{DEFAULT_SETTLE_MS, Expectation, Outcome, settle};
use crate::view::View;

/// How long a press lasts by default: a frame and a half of a program that polls 30 times a second.
pub const PRESS: Duration = Duration::from_millis(50);
/// Time for a program that polls input state to do so after it has read its events.
const POLL_TIME: Duration = Duration::from_millis(20);
/// How long an app may take to acknowledge input, unless the caller chose a timeout.
const ACKNOWLEDGMENT_TIMEOUT: Duration = Duration::from_secs(5);
/// A release that drops data waits for the source and the target, for several steps.
const RELEASE_TIMEOUT: Duration = Duration::from_secs(30);

pub struct InputOptions {
    /// The window to raise and focus first, outside of which the input is refused.
    pub window: Option<WindowId>,
    /// How long the screen must be quiet afterwards, if not the display's default. Zero skips settling.
    pub settle: Option<Duration>,
    pub acknowledgment_timeout: Option<Duration>,
    /// Set once the call has done more than move the pointer and bring its target into view.
    pub has_acted: Arc<AtomicBool>,
}

/// What input did to the screen.
#[derive(Clone, Copy, JsonSchema, Serialize)]
pub struct Settling {
    /// The area that changed; null if nothing did.
    pub changed: Option<Rect>,
    /// True if the app had answered and the screen was quiet when the reply was sent.
    pub settled: bool,
    /// Present, and false, if the app was still busy with the input. Its effect may yet come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered: Option<bool>,
}

/// Holds the seat lock. If it is dropped before [`Self::finish`], it releases what it pressed.
pub struct InputGuard<'a> {
    pub display: &'a Display,
    pub(crate) view: View<'a>,
    scope: InputScope,
    quiet: Duration,
    acknowledgment_timeout: Duration,
    /// The screen before the input, and whether the app was computing then. `None` if the call does not settle.
    before: Option<(Frame, bool)>,
    /// The window that the pointer has moved or scrolled on since the last press, which need not have the focus.
    hovered: Mutex<Option<WindowId>>,
    keep_held: Held,
    /// The text field that the call before this one has set without giving it the focus.
    unfocused_field: Option<Node>,
    has_acted: Arc<AtomicBool>,
    faults: FaultWatch,
    _lock: SeatLock<'a>,
}

impl<'a> InputGuard<'a> {
    pub async fn begin(
        display: &'a Display,
        view: View<'a>,
        lock: SeatLock<'a>,
        options: InputOptions,
    ) -> Result<Self> {
        let (quiet, faults) = (options.settle.unwrap_or(display.settle), display.faults.watch());
        let frame = if quiet.is_zero() { None } else { Some(view.screen.frame(Cursor::Hidden).await?) };
        let before = frame.map(|frame| (frame.clone(), view.screen.is_busy(frame.scene.focused())));
        if let Some(window) = options.window {
            display.request(display.compositor.focus(window)).await?;
        }
        Ok(Self {
            display,
            view,
            scope: display.input_scope(view.filter, options.window),
            quiet,
            acknowledgment_timeout: options
                .acknowledgment_timeout
                .map_or(ACKNOWLEDGMENT_TIMEOUT, |it| it.max(PRESS * 10)),
            before,
            hovered: Mutex::default(),
            keep_held: display.held(),
            unfocused_field: display.seat.unfocused_field.lock().take(),
            has_acted: options.has_acted,
            faults,
            _lock: lock,
        })
    }

    fn note_action(&self) {
        self.has_acted.store(true, Ordering::Relaxed);
    }

    /// Refuses a point that is not on the window that the caller named, before the pointer hovers over another.
    pub async fn check_reach(&self, point: Point) -> Result<()> {
        let Some(window) = self.scope.window else { return Ok(()) };
        self.display.request(self.display.compositor.check_reach(point, window)).await
    }

    /// Moves the pointer to a target, and returns its position.
    pub async fn move_onto(&self, target: &Target) -> Result<Point> {
        let Some(point) = target.point else { return Ok(self.display.scene().await?.pointer) };
        self.move_within_reach(point).await
    }

    async fn move_within_reach(&self, point: Point) -> Result<Point> {
        self.check_reach(point).await?;
        self.move_to(point).await
    }

    async fn move_to(&self, point: Point) -> Result<Point> {
        let at = self.display.request(self.display.compositor.move_pointer(point, self.scope.clone())).await?;
        *self.hovered.lock() = self.view.window_id_at(at);
        Ok(at)
    }

    pub async fn button(&self, button: Button, press: Press) -> Result<Option<WindowId>> {
        let request = self.display.compositor.button(button, press, self.scope.clone());
        let outcome = self.track(button, press, |held| &mut held.buttons, request).await;
        *self.display.seat.last_click.lock() = Some(Instant::now());
        // A drop that an app does not answer is cancelled, and the button is released all the same.
        if press == Press::Up && outcome.as_ref().is_err_and(|error| error.code == Code::Unresponsive) {
            self.display.seat.held.lock().buttons.retain(|held| *held != button);
            self.display.compositor.release(&[], &[button]);
        }
        outcome
    }

    pub async fn scroll(&self, dx: i32, dy: i32) -> Result<Option<WindowId>> {
        let receiver = self.display.request(self.display.compositor.scroll(dx, dy, self.scope.clone())).await?;
        *self.hovered.lock() = receiver;
        Ok(receiver)
    }

    /// Presses keys in order. A modifier that an earlier call left down stays as it is.
    pub async fn press(&self, keys: &[Key]) -> Result<Option<WindowId>> {
        let mut receiver = None;
        for &key in keys {
            if !(key.is_modifier() && self.display.held().keys.contains(&key)) {
                receiver = self.key(key, Press::Down).await?;
            }
        }
        Ok(receiver)
    }

    /// Releases what [`Self::press`] pressed.
    pub async fn release(&self, keys: &[Key]) -> Result<()> {
        for &key in keys.iter().rev() {
            if !(key.is_modifier() && self.keep_held.keys.contains(&key)) {
                self.key(key, Press::Up).await?;
            }
        }
        Ok(())
    }

    /// Presses and releases a shortcut, such as `ctrl+a`.
    async fn tap(&self, combo: &str) -> Result<Option<WindowId>> {
        let keys = parse_combo(combo)?.keys;
        let receiver = self.press(&keys).await?;
        self.release(&keys).await.map(|()| receiver)
    }

    /// Presses Escape, and waits for its effect.
    async fn escape(&self) -> Result<()> {
        self.tap("Escape").await?;
        self.await_effect().await.map(drop)
    }

    pub async fn key(&self, key: Key, press: Press) -> Result<Option<WindowId>> {
        let request = self.display.compositor.key(key, press, self.scope.clone());
        self.track(key, press, |held| &mut held.keys, request).await
    }

    /// A press is recorded before it is sent and a release after, so that a cancelled call leaves nothing down.
    async fn track<T: Copy + PartialEq, R>(
        &self,
        pressed: T,
        press: Press,
        list: fn(&mut Held) -> &mut Vec<T>,
        request: impl Future<Output = diorama_compositor::Result<R>>,
    ) -> Result<R> {
        if press == Press::Down && !list(&mut self.display.held()).contains(&pressed) {
            list(&mut self.display.seat.held.lock()).push(pressed);
        }
        let timeout = if press == Press::Up { RELEASE_TIMEOUT } else { HUNG_AFTER };
        let receiver = self.display.request_within(timeout, request).await?;
        *self.hovered.lock() = None;
        self.note_action();
        if press == Press::Up {
            list(&mut self.display.seat.held.lock()).retain(|other| *other != pressed);
        }
        Ok(receiver)
    }

    /// Holds keys and buttons for `time`, or longer if the app lags and would otherwise miss their state.
    pub async fn hold(&self, time: Duration) -> Result<()> {
        if !time.is_zero() {
            let end = Instant::now() + time;
            self.display.request(self.display.compositor.wait_for_input_read()).await?;
            sleep_until(end.max(Instant::now() + time.min(POLL_TIME))).await;
        }
        Ok(())
    }

    /// Waits until the apps have acknowledged the input sent so far.
    pub async fn acknowledged(&self) -> Result<()> {
        let (display, timeout) = (self.display, self.acknowledgment_timeout);
        display.request_within(timeout + HUNG_AFTER, display.compositor.acknowledged(timeout)).await.map_err(|error| {
            error.and("The input was sent, and the app may still act on it: look before sending it again.")
        })
    }

    /// Waits for the effect of input on which the same call's next input depends, even if settling is off.
    pub async fn await_effect(&self) -> Result<Frame> {
        Ok(self.view.blank(self.await_outcome().await?.0))
    }

    /// The same, with whether the app has answered. Blocked windows are not blanked in the frame.
    async fn await_outcome(&self) -> Result<(Frame, Outcome)> {
        self.acknowledged().await?;
        self.settle(Duration::from_millis(DEFAULT_SETTLE_MS)).await
    }

    async fn settle(&self, quiet: Duration) -> Result<(Frame, Outcome)> {
        let was_busy = self.before.as_ref().is_some_and(|(_, was_busy)| *was_busy);
        let expectation = Expectation { window: *self.hovered.lock(), was_busy };
        let (frame, outcome) = settle(self.view, quiet, expectation).await?;
        self.view.screen.state().history.lock().record_settled((outcome == Outcome::Settled).then_some(&frame.image));
        Ok((frame, outcome))
    }

    /// Waits for the screen to settle, unless settling is off. Keys and buttons that are down stay down.
    pub async fn finish(&mut self) -> Result<Option<Settling>> {
        let mut settling = None;
        if let Some((before, _)) = &self.before {
            self.faults.unless_failed(self.acknowledged()).await?;
            let (after, outcome) = self.settle(self.quiet).await?;
            let visible = |frame: &Frame| self.view.blank(frame.clone()).image;
            settling = Some(Settling {
                changed: change_beyond_caret(&visible(before), &visible(&after)),
                settled: outcome == Outcome::Settled,
                answered: (outcome == Outcome::Unanswered).then_some(false),
            });
        }
        self.keep_held = self.display.held();
        Ok(settling)
    }
}

impl Drop for InputGuard<'_> {
    fn drop(&mut self) {
        self.display.release_since(&self.keep_held);
    }
}

pub fn parse_combo(text: &str) -> Result<Combo> {
    crate::libraries::require()?;
    text.parse().map_err(|error: ComboError| Code::InvalidArgument.because(error.to_string()))
}

/// Sleeps, but skips a zero duration, which tokio's timer would round up to a millisecond.
pub async fn pause(time: Duration) {
    if !time.is_zero() {
        tokio::time::sleep(time).await;
    }
}
