//! One call's turn at a display's keyboard and pointer.

use std::time::Duration;

use diorama_compositor::{Button, Frame, InputScope, Key, Press, Rearrangement, Transition, Window, WindowId};
use diorama_geometry::{Point, Rect};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep_until};

use super::settle::Before;
use super::trouble::Alarm;
use super::{Display, STUCK_AFTER, caret};
use crate::Result;
use crate::call::Call;

/// How long a press lasts by default: a frame and a half of a program that polls 30 times a second.
pub(crate) const PRESS: Duration = Duration::from_millis(50);
/// For a program that has just read its events to look at the state that they left.
const GLIMPSE: Duration = Duration::from_millis(20);
/// How long an app may leave its input untaken, unless the caller chose a timeout.
const PATIENCE: Duration = Duration::from_secs(5);

/// Keys and buttons that are down, in the order in which they were pressed.
#[derive(Clone, Default)]
pub(crate) struct Held {
    pub keys: Vec<Key>,
    pub buttons: Vec<Button>,
}

impl Display {
    /// Waits until no person has control, and no other call is sending input or arranging windows. Each holder has
    /// its own deadlines.
    pub async fn turn(&self, call: &Call) -> Result<MutexGuard<'_, ()>> {
        loop {
            self.give_way(call).await?;
            let turn = self.closed.run_until_cancelled(self.turn.lock()).await.ok_or_else(|| self.gone())?;
            if self.audience.seat(call) {
                return Ok(turn);
            }
        }
    }

    /// Waits for the end of the turn that is being taken.
    pub async fn seat_vacated(&self) {
        drop(self.turn.lock().await);
    }

    /// Carries out a window operation in its turn.
    pub async fn rearrange(&self, call: &Call, operation: Rearrangement) -> Result<Transition> {
        let _turn = self.turn(call).await?;
        self.ask(self.compositor.rearrange(operation)).await
    }

    pub fn held(&self) -> Held {
        self.held.lock().clone()
    }

    /// Lets go of whatever has been pressed since `earlier`.
    pub fn release_since(&self, earlier: &Held) {
        let mut held = self.held.lock();
        let mut keys: Vec<_> = held.keys.extract_if(.., |key| !earlier.keys.contains(key)).collect();
        let buttons: Vec<_> = held.buttons.extract_if(.., |button| !earlier.buttons.contains(button)).collect();
        keys.reverse();
        if !keys.is_empty() || !buttons.is_empty() {
            self.compositor.release(&keys, &buttons);
        }
    }
}

/// An input operation's reply, with what the action did to the screen.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Acted<R> {
    #[serde(flatten)]
    pub reply: R,
    /// Absent when the caller did not wait, and null when nothing changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "serde_json::Value")]
    pub changed: Option<Option<Rect>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settled: Option<bool>,
}

/// While it lives no other call sends input. Dropped early, it lets go of what it pressed.
pub(crate) struct Hand<'a> {
    call: &'a Call,
    pub display: &'a Display,
    /// The window that the caller named, and those that the profile blocks.
    pub scope: InputScope,
    before: Option<Before>,
    to_leave_down: Held,
    alarm: Alarm,
    _turn: MutexGuard<'a, ()>,
}

impl<'a> Hand<'a> {
    /// Waits for the turn, then focuses and raises `window`.
    pub async fn take(call: &'a Call, window: Option<&Window>) -> Result<Self> {
        let display = call.display()?;
        let turn = display.turn(call).await?;
        let aim = window.map(|window| window.id);
        let mut hand = Self {
            call,
            display,
            scope: call.policy.input_scope(display, aim),
            before: None,
            to_leave_down: display.held(),
            alarm: display.trouble.alarm(),
            _turn: turn,
        };
        if !hand.quiet_time().is_zero() {
            hand.before = Some(Before::take(display).await?);
        }
        if let Some(window) = aim {
            display.ask(display.compositor.focus(window)).await?;
        }
        Ok(hand)
    }

    fn quiet_time(&self) -> Duration {
        self.call.shared.settle_ms.map_or(self.display.settle, Duration::from_millis)
    }

    /// Refuses a point that is not on the window that the caller named, before the pointer hovers over another.
    pub async fn check_reach(&self, point: Point) -> Result<()> {
        let Some(aim) = self.scope.window else { return Ok(()) };
        self.display.ask(self.display.compositor.check_reach(point, aim)).await
    }

    pub async fn move_to(&self, point: Point) -> Result<Point> {
        self.display.ask(self.display.compositor.move_pointer(point, self.scope.clone())).await
    }

    pub async fn button(&mut self, button: Button, press: Press) -> Result<Option<WindowId>> {
        let request = self.display.compositor.button(button, press, self.scope.clone());
        self.track(button, press, |held| &mut held.buttons, request).await
    }

    pub async fn scroll(&self, dx: i32, dy: i32) -> Result<Option<WindowId>> {
        self.display.ask(self.display.compositor.scroll(dx, dy, self.scope.clone())).await
    }

    /// Presses keys in order. A modifier that an earlier call left down stays as it is.
    pub async fn press(&mut self, keys: &[Key]) -> Result<Option<WindowId>> {
        let mut receiver = None;
        for &key in keys {
            if !(key.is_modifier() && self.display.held().keys.contains(&key)) {
                receiver = self.key(key, Press::Down).await?;
            }
        }
        Ok(receiver)
    }

    /// Undoes [`Self::press`].
    pub async fn unpress(&mut self, keys: &[Key]) -> Result<()> {
        for &key in keys.iter().rev() {
            if !(key.is_modifier() && self.to_leave_down.keys.contains(&key)) {
                self.key(key, Press::Up).await?;
            }
        }
        Ok(())
    }

    pub async fn key(&mut self, key: Key, press: Press) -> Result<Option<WindowId>> {
        let request = self.display.compositor.key(key, press, self.scope.clone());
        self.track(key, press, |held| &mut held.keys, request).await
    }

    /// A press is noted before it is sent and a release after, so that a cancelled call errs towards letting go.
    async fn track<T: Copy + PartialEq>(
        &self,
        pressed: T,
        press: Press,
        list: fn(&mut Held) -> &mut Vec<T>,
        request: impl Future<Output = Result<Option<WindowId>, diorama_compositor::Error>>,
    ) -> Result<Option<WindowId>> {
        if matches!(press, Press::Down) && !list(&mut self.display.held()).contains(&pressed) {
            list(&mut self.display.held.lock()).push(pressed);
        }
        let receiver = self.display.ask(request).await?;
        if matches!(press, Press::Up) {
            list(&mut self.display.held.lock()).retain(|other| *other != pressed);
        }
        Ok(receiver)
    }

    /// Leaves keys and buttons as they are for `time`, and longer if the app lags so that it would not see them so.
    pub async fn linger(&self, time: Duration) -> Result<()> {
        if !time.is_zero() {
            let end = Instant::now() + time;
            self.display.ask(self.display.compositor.let_input_sink_in()).await?;
            sleep_until(end.max(Instant::now() + time.min(GLIMPSE))).await;
        }
        Ok(())
    }

    /// Fails if a part of the display has failed since the turn began, or does so before `input` is done.
    pub async fn unless_upset<T>(&self, input: impl Future<Output = Result<T>>) -> Result<T> {
        self.alarm.guard(input).await
    }

    /// Waits until the apps have taken the input sent so far.
    pub async fn acknowledged(&self) -> Result<()> {
        let patience = self.call.chosen_timeout().map_or(PATIENCE, |chosen| chosen.max(PRESS * 10));
        let taken =
            self.display.ask_within(patience + STUCK_AFTER, self.display.compositor.acknowledged(patience)).await;
        taken.map_err(|error| {
            error.and("The input was sent, and the app may still act on it: look before sending it again.")
        })
    }

    /// Settles, unless the caller declined to, and adds the outcome to `reply`. What is down now stays down.
    pub async fn finish<R>(&mut self, reply: R) -> Result<Acted<R>> {
        let mut acted = Acted { reply, changed: None, settled: None };
        if let Some(before) = &self.before {
            self.unless_upset(self.acknowledged()).await?;
            let (after, settled) = before.settle(self.display, self.quiet_time()).await?;
            let visible = |frame: &Frame| self.call.policy.blank(self.display, frame.clone()).image;
            acted.changed = Some(caret::change(&visible(&before.frame), &visible(&after)));
            acted.settled = Some(settled);
            self.display.memory.lock().note_settled(settled.then_some(&after));
        }
        self.to_leave_down = self.display.held();
        Ok(acted)
    }
}

impl Drop for Hand<'_> {
    fn drop(&mut self) {
        self.display.release_since(&self.to_leave_down);
    }
}
