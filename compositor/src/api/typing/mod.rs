//! Exact typing: text goes out in small batches, and each counts once the app has provably taken it.

mod batches;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use self::batches::{Batches, FAST_ACK_TIME};
use super::idle::EventWait;
use crate::display::{State, Then};
use crate::input::acknowledgment::{Acknowledgment, Level};
use crate::input::key_read::KeyRead;
use crate::input::recipient::{Interruption, Painted, Recipient};
use crate::input::taps::{Tap, taps};
use crate::{Compositor, Error, InputScope, Result, Window, WindowId};

/// How often a batch is made ready, if a program keeps replacing the keymap or the app keeps waking before a command.
const ATTEMPTS: usize = 5;

/// For the app to answer a ping, before anything is sent.
const FIRST_TIMEOUT: Duration = Duration::from_secs(5);
/// For the app to work through a batch.
const BATCH_TIMEOUT: Duration = Duration::from_secs(15);
/// For a window that the app has just opened to be painted.
const PAINT_TIMEOUT: Duration = Duration::from_secs(2);
/// For each key that an app has acknowledged early. An animated page may never go idle, and then costs this in full.
const TIME_PER_QUEUED_KEY: Duration = Duration::from_millis(50);
/// For an app to move its focus at a Tab or a Return, which may store the field that it leaves.
const TIME_TO_MOVE_FOCUS: Duration = Duration::from_secs(2);
/// For the work that an app has put off until it has no input.
const TIME_FOR_IDLE_WORK: Duration = Duration::from_millis(100);
/// For each key of a large batch, if the app answers pings before it handles them.
const TIME_PER_READ_KEY: Duration = Duration::from_millis(1);

/// A text on its way. Call [`Self::send`] and [`Self::confirm`] in turn until it [`Self::is_done`].
pub struct Typing<'a> {
    compositor: &'a Compositor,
    scope: InputScope,
    /// How long the caller lets the app stall, if that is longer than our own timeouts.
    max_stall: Duration,
    recipient: Recipient,
    batches: Batches<'a>,
}

pub struct Confirmed {
    pub characters: usize,
    /// The window closed before it acknowledged them. That is their effect, unless its app has crashed.
    pub has_closed: bool,
    /// They are one key that is meant to open or close something.
    pub is_command: bool,
    /// A window that opened at a command, but perhaps just before it and so in time to take it.
    pub opened_while_busy: Option<WindowId>,
}

/// Knows of what the compositor cannot see, such as a dialog inside a window.
pub trait CommandCheck {
    /// Whether a command should wait. It must not wake the app's main thread.
    fn must_wait(&mut self) -> impl Future<Output = bool> + Send;
}

impl CommandCheck for () {
    async fn must_wait(&mut self) -> bool {
        false
    }
}

impl Compositor {
    /// Types `text` into the focused window, and returns the window that got its end.
    ///
    /// `typed` counts the characters that the app has acknowledged, so it is valid after an error or a cancellation.
    pub async fn type_text(&self, text: &str, scope: InputScope, typed: &AtomicUsize) -> Result<WindowId> {
        let mut typing = self.begin_typing(text, scope, Duration::ZERO).await?;
        while !typing.is_done() {
            typing.send(usize::MAX).await?;
            typed.fetch_add(typing.confirm(false).await?.characters, Ordering::Relaxed);
        }
        Ok(typing.window().id)
    }

    /// Waits until the focused app responds. One that does not is sent nothing, and so the count is exact.
    pub async fn begin_typing<'a>(
        &'a self,
        text: &'a str,
        scope: InputScope,
        max_stall: Duration,
    ) -> Result<Typing<'a>> {
        let mut typing = Typing {
            compositor: self,
            recipient: self.recipient(scope.clone()).await?,
            scope,
            max_stall,
            batches: Batches::new(text),
        };
        typing.acknowledgment(FIRST_TIMEOUT, Level::Text(0)).await?;
        typing.follow_focus().await?;
        self.take_over_xtest_modifiers().await?;
        typing.batches.look_ahead(&typing.recipient.window)?;
        Ok(typing)
    }

    /// Types one keystroke of a person without waiting for acknowledgment, since they can see the result.
    pub async fn type_unconfirmed(&self, text: &str, scope: InputScope) -> Result<()> {
        let window = self.recipient(scope.clone()).await?.window;
        for tap in taps(text, &window)? {
            self.ready_for_keys(vec![tap.key], Duration::ZERO).await?;
            let (window, scope) = (window.clone(), scope.clone());
            self.call(move |state| state.tap_keys(&[tap], &window, &scope)).await?;
        }
        Ok(())
    }

    async fn recipient(&self, scope: InputScope) -> Result<Recipient> {
        self.call(move |state| {
            let recipient = Recipient::focused(state, &scope)?;
            // Another app that has not acknowledged earlier input must not fail this text.
            state.recipients.retain(|id| *id == recipient.window.id);
            Ok(recipient)
        })
        .await
    }
}

impl Typing<'_> {
    /// The window that gets the keys.
    pub fn window(&self) -> &Window {
        &self.recipient.window
    }

    /// Whether every key has been sent.
    pub fn is_done(&self) -> bool {
        self.batches.is_empty()
    }

    /// Sends a batch of at most `max_keys`, and waits until the app has read it.
    pub async fn send(&mut self, max_keys: usize) -> Result<()> {
        self.send_unless(max_keys, &mut ()).await.map(drop)
    }

    /// The same, but a command is not sent if `check` says at the last moment that it must wait.
    /// Returns whether it was sent.
    pub async fn send_unless(&mut self, max_keys: usize, check: &mut impl CommandCheck) -> Result<bool> {
        if self.batches.sent.is_command {
            self.follow_focus().await?;
        }
        let fixed = if self.scope.single_keys { Some(1) } else { self.window().app_kind().quirks().key_buffer };
        let (length, is_command) = self.batches.next(fixed.unwrap_or(self.batches.size).min(max_keys));
        let Some((keys, was_app_busy)) = self.tap(length, is_command, check).await? else { return Ok(false) };
        let sent = Instant::now();
        self.batches.take(keys, is_command, was_app_busy);
        self.batches.look_ahead(&self.recipient.window)?;

        self.acknowledgment(BATCH_TIMEOUT, Level::Text(keys)).await?;
        let quirks = self.window().app_kind().quirks();
        if let Some(pid) = self.window().pid.filter(|_| quirks.acknowledges_keys_early) {
            let may_move_focus = quirks.moves_focus_late
                && self.batches.sent.last.is_some_and(|it| it.is('\t') || it.submits())
                && !self.is_done();
            let max = if may_move_focus { TIME_TO_MOVE_FOCUS } else { TIME_PER_QUEUED_KEY * keys as u32 };
            self.compositor.wait_until_idle(pid, max).await?;
        }
        let is_fast = sent.elapsed() < FAST_ACK_TIME;
        if let Some(pid) = self.window().pid.filter(|_| quirks.answers_pings_first) {
            // This answer usually comes after the keys, which spares sampling the process while it works.
            self.acknowledgment(BATCH_TIMEOUT, Level::Text(0)).await?;
            self.compositor.await_sleep(pid, TIME_FOR_IDLE_WORK.max(TIME_PER_READ_KEY * keys as u32)).await?;
        }
        self.batches.adapt_size(is_fast, sent.elapsed());
        Ok(true)
    }

    /// Fails unless the last batch has reached the window. `is_handled` says that the caller has seen the app empty its
    /// queue. Otherwise that takes a second acknowledgment: an app can answer a ping before it handles the keys that it
    /// has read together with it.
    pub async fn confirm(&mut self, is_handled: bool) -> Result<Confirmed> {
        let (recipient, scope, batch) = (self.recipient.clone(), self.scope.clone(), self.batches.sent);
        let (window, is_last) = (recipient.window.id, self.is_done());
        let judge = move |state: &mut State| {
            let interruption = recipient.interruption(state);
            let opened_while_busy = match interruption {
                Some(Interruption::Opened(other)) if batch.was_app_busy => Some(other),
                _ => None,
            };
            let confirmed = |has_closed| {
                Ok(Confirmed {
                    characters: batch.characters,
                    has_closed,
                    is_command: batch.is_command,
                    opened_while_busy,
                })
            };
            if is_handled {
                state.keyboard.unread.clear_keys(window);
            }
            match interruption {
                None => confirmed(false),
                Some(changed @ Interruption::KeymapChanged)
                    if !batch.last.is_some_and(Tap::fits_any_layout) || !batch.is_command =>
                {
                    state.cancel_dead_key();
                    Err(recipient.error(state, &scope, changed))
                }
                Some(opened @ Interruption::Opened(other)) if state.keyboard.key_read.follows(other) => {
                    Err(recipient.error(state, &scope, opened))
                }
                Some(Interruption::Closed) if batch.is_command || is_last && batch.keys == 1 => confirmed(true),
                Some(other) if batch.is_command && other != Interruption::XwaylandCrashed => confirmed(false),
                Some(other) => match recipient.error(state, &scope, other) {
                    // Single keys are sent so that none follows the one that opens a blocked window.
                    Error::Blocked(_) if scope.single_keys => confirmed(false),
                    error => Err(error),
                },
            }
        };
        let level = Level::Text(if is_handled { 0 } else { batch.keys });
        let wait = move |state: &mut State| {
            Ok(Then::new(Acknowledgment::new(state, [window], level).of_handled_keys(), judge))
        };
        self.compositor.wait(BATCH_TIMEOUT.max(self.max_stall), wait).await
    }

    /// Whether a program has changed the layout, so that the last batch may have ended with a dead key.
    pub async fn has_lost_layout(&self) -> Result<bool> {
        let recipient = self.recipient.clone();
        self.compositor.call(move |state| Ok(recipient.interruption(state) == Some(Interruption::KeymapChanged))).await
    }

    /// Returns how many of the next keys it has sent: those up to the first that has to wait. For a
    /// command after other keys, it also returns whether the app was at work.
    async fn tap(
        &self,
        length: usize,
        is_command: bool,
        check: &mut impl CommandCheck,
    ) -> Result<Option<(usize, bool)>> {
        let (window, needs_idle_app) = (self.window().id, is_command && self.batches.sent.last.is_some());
        for attempt in 1.. {
            let upcoming = self.batches.upcoming().map(|tap| tap.key).collect();
            self.compositor.ready_for_keys(upcoming, self.max_stall).await?;
            let event_wait = if needs_idle_app { self.await_idle_work().await? } else { None };
            if needs_idle_app && check.must_wait().await {
                return Ok(None);
            }
            let batch: Vec<Tap> = self.batches.first(length).collect();
            let (recipient, scope) = (self.recipient.clone(), self.scope.clone());
            let tap = move |state: &mut State| match recipient.interruption(state) {
                None => match event_wait.map(EventWait::lasts) {
                    Some(false) if attempt < ATTEMPTS => Ok(None),
                    lasts => {
                        state.keyboard.key_read =
                            if is_command { KeyRead::watch(state, window) } else { KeyRead::Unknown };
                        Ok(Some((
                            state.tap_keys(&batch, &recipient.window, &scope)?,
                            needs_idle_app && lasts != Some(true),
                        )))
                    }
                },
                Some(Interruption::KeymapChanged) if attempt < ATTEMPTS => Ok(None),
                Some(interruption) => Err(recipient.error(state, &scope, interruption)),
            };
            if let Some(sent) = self.compositor.call(tap).await? {
                return Ok(Some(sent));
            }
        }
        unreachable!("the last attempt fails")
    }

    /// Turns to the window that has the focus once the app's new windows are painted. It must be of the same app.
    async fn follow_focus(&mut self) -> Result<()> {
        let (former, scope) = (self.recipient.clone(), self.scope.clone());
        let (id, pid) = (former.window.id, former.window.pid);
        let choose = move |state: &mut State| match (Recipient::focused(state, &scope), former.interruption(state)) {
            (Ok(next), _) if next.window.pid == pid => Ok(next),
            (_, Some(interruption)) => Err(former.error(state, &scope, interruption)),
            (outcome, None) => outcome,
        };
        self.recipient = self.compositor.wait(PAINT_TIMEOUT, move |_| Ok(Then::new(Painted(pid), choose))).await?;
        if self.window().id != id {
            self.acknowledgment(FIRST_TIMEOUT, Level::Text(0)).await?;
        }
        Ok(())
    }

    /// A dialog that the app has begun to open must be seen before a command, or it would pass for the command's effect.
    /// The acknowledgment shows that the app is not asleep inside a handler.
    async fn await_idle_work(&self) -> Result<Option<EventWait>> {
        self.compositor.await_event_loop(self.window().pid, TIME_FOR_IDLE_WORK).await?;
        self.acknowledgment(BATCH_TIMEOUT, Level::Text(0)).await?;
        self.compositor.await_event_loop(self.window().pid, TIME_FOR_IDLE_WORK).await
    }

    async fn acknowledgment(&self, timeout: Duration, level: Level) -> Result<()> {
        let window = self.window().id;
        self.compositor
            .wait(timeout.max(self.max_stall), move |state| Ok(Acknowledgment::new(state, [window], level)))
            .await
    }
}
