//! Exact typing: text goes out in small batches, and each counts once the app has provably taken it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::activity::MainThread;
use crate::display::{Pause, State, Then};
use crate::input::acknowledgment::{Acknowledgment, Level};
use crate::input::recipient::{Interruption, Painted, Recipient};
use crate::input::taps::{Tap, taps};
use crate::{Compositor, Error, InputScope, Result, Window, WindowId};

/// An unpaced burst overflows a client's socket, which disconnects it.
const BATCH_KEYS: usize = 32;
/// An app that acknowledges a batch within [`FAST_ACK_TIME`] gets twice as many keys in the next, up to this many.
const MAX_BATCH_KEYS: usize = 128;
const FAST_ACK_TIME: Duration = Duration::from_millis(15);
/// How far ahead a new keymap is planned, so that it seldom takes away a key that is about to be needed.
const LOOKAHEAD_KEYS: usize = 512;
/// A text up to this long may fill in several dialogs. In a longer one, sending each Return alone would cost too much.
const MAX_FORM_CHARACTERS: usize = 256;
/// How often the keymap is sent again for one batch, if a program keeps replacing it.
const KEYMAP_ATTEMPTS: usize = 5;

/// For the app to answer a ping, before anything is sent.
const FIRST_TIMEOUT: Duration = Duration::from_secs(5);
/// For the app to work through a batch.
const BATCH_TIMEOUT: Duration = Duration::from_secs(15);
/// For a window that the app has just opened to be painted.
const PAINT_TIMEOUT: Duration = Duration::from_secs(2);
/// For each key that an app has acknowledged early. An animated page may never go idle, and then costs this in full.
const TIME_PER_QUEUED_KEY: Duration = Duration::from_millis(50);
/// For the work that an app has put off until it has no input.
const TIME_FOR_IDLE_WORK: Duration = Duration::from_millis(100);
const SAMPLE_INTERVAL: Duration = Duration::from_millis(1);

/// A text on its way. Call [`Self::send`] and [`Self::confirm`] in turn until it [`Self::is_done`].
pub struct Typing<'a> {
    compositor: &'a Compositor,
    scope: InputScope,
    /// How long the caller lets the app stall, if that is longer than our own timeouts.
    patience: Duration,
    recipient: Recipient,
    /// The next keys, and the text after them.
    taps: VecDeque<Tap>,
    rest: &'a str,
    is_form: bool,
    batch_keys: usize,
    batch: Batch,
}

/// The keys that were sent last.
#[derive(Clone, Copy, Default)]
struct Batch {
    keys: usize,
    characters: usize,
    last: Option<Tap>,
    /// It is one key that is meant to open or close a window, so that is no interruption.
    is_command: bool,
}

pub struct Confirmed {
    pub characters: usize,
    /// The window closed before it acknowledged them. That is their effect, unless its app has crashed.
    pub has_closed: bool,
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
        patience: Duration,
    ) -> Result<Typing<'a>> {
        let mut typing = Typing {
            compositor: self,
            recipient: self.recipient(scope.clone()).await?,
            scope,
            patience,
            taps: VecDeque::new(),
            rest: text,
            is_form: text.chars().nth(MAX_FORM_CHARACTERS).is_none(),
            batch_keys: BATCH_KEYS,
            batch: Batch::default(),
        };
        typing.acknowledgment(FIRST_TIMEOUT, Level::Text(0)).await?;
        typing.follow_focus().await?;
        self.take_over_xtest_modifiers().await?;
        typing.look_ahead()?;
        Ok(typing)
    }

    /// Types one keystroke of a person without waiting for acknowledgment, since they can see the result.
    pub async fn type_unconfirmed(&self, text: &str, scope: InputScope) -> Result<()> {
        for tap in taps(text, &self.recipient(scope.clone()).await?.window)? {
            self.ready_for_keys(vec![tap.key]).await?;
            let scope = scope.clone();
            self.call(move |state| state.tap_keys(&[tap], &scope)).await?;
        }
        Ok(())
    }

    async fn recipient(&self, scope: InputScope) -> Result<Recipient> {
        self.call(move |state| Recipient::focused(state, &scope)).await
    }
}

impl Typing<'_> {
    /// The window that gets the keys.
    pub fn window(&self) -> &Window {
        &self.recipient.window
    }

    /// Whether every key has been sent.
    pub fn is_done(&self) -> bool {
        self.taps.is_empty()
    }

    /// Sends a batch of at most `max_keys`, and waits until the app has read it.
    pub async fn send(&mut self, max_keys: usize) -> Result<()> {
        if self.batch.is_command {
            self.follow_focus().await?;
        }
        let fixed = if self.scope.single_keys { Some(1) } else { self.window().app_kind().quirks().key_buffer };
        let (length, is_command) = self.next_batch(fixed.unwrap_or(self.batch_keys).min(max_keys));
        if is_command && self.batch.last.is_some() {
            self.await_idle_work().await?;
        }
        let keys = self.tap(length).await?;
        let sent = Instant::now();
        let characters = self.taps.range(..keys).map(|tap| tap.characters).sum();
        self.batch = Batch { keys, characters, last: self.taps.drain(..keys).next_back(), is_command };
        self.look_ahead()?;

        self.acknowledgment(BATCH_TIMEOUT, Level::Text(keys)).await?;
        if let Some(pid) = self.window().pid.filter(|_| self.window().app_kind().quirks().acknowledges_keys_early) {
            self.compositor.wait_until_idle(pid, TIME_PER_QUEUED_KEY * keys as u32).await?;
        }
        let is_fast = sent.elapsed() < FAST_ACK_TIME;
        self.batch_keys = if is_fast { MAX_BATCH_KEYS.min(self.batch_keys * 2) } else { BATCH_KEYS };
        Ok(())
    }

    /// Fails unless the last batch has reached the window. `is_handled` says that the caller has seen the app empty its
    /// queue. Otherwise that takes a second acknowledgment: an app can answer a ping before it handles the keys that it
    /// has read together with it.
    pub async fn confirm(&mut self, is_handled: bool) -> Result<Confirmed> {
        let (recipient, scope, batch) = (self.recipient.clone(), self.scope.clone(), self.batch);
        let (window, is_last) = (recipient.window.id, self.is_done());
        let judge = move |state: &mut State| {
            let confirmed = |has_closed| Ok(Confirmed { characters: batch.characters, has_closed });
            let interruption = recipient.interruption(state);
            if interruption == Some(Interruption::KeymapChanged) && !batch.is_command {
                state.cancel_dead_key();
            }
            match interruption {
                None => confirmed(false),
                Some(Interruption::Closed) if batch.is_command || is_last => confirmed(true),
                Some(other) if batch.is_command && other != Interruption::XwaylandCrashed => confirmed(false),
                Some(other) => match recipient.error(state, &scope, other) {
                    // Single keys are sent so that none follows the one that opens a blocked window.
                    Error::Blocked(_) if scope.single_keys => confirmed(false),
                    error => Err(error),
                },
            }
        };
        let level = Level::Text(if is_handled { 0 } else { batch.keys });
        let wait = move |state: &mut State| Ok(Then::new(Acknowledgment::new(state, [window], level), judge));
        self.compositor.wait(BATCH_TIMEOUT.max(self.patience), wait).await
    }

    /// The length of the next batch, and whether it is a command. A command and the text's last key go alone, so that a
    /// window which opens or closes at them is told from one that took the keys before them.
    fn next_batch(&self, max_keys: usize) -> (usize, bool) {
        let goes_alone = |(index, tap): (usize, &Tap)| index + 1 == self.taps.len() || self.is_form && tap.submits();
        match (self.taps.iter().enumerate().take(max_keys).position(goes_alone), self.taps.front()) {
            (Some(0), Some(tap)) => {
                // A text of one character is a shortcut, and a space after a Tab presses a button.
                let acts = self.batch.last.is_none_or(|previous| previous.is('\t') && tap.is(' '));
                (1, acts || tap.submits() || tap.is('\t'))
            }
            (position, _) => (position.unwrap_or(max_keys).min(self.taps.len()), false),
        }
    }

    /// Returns how many of the next keys it has sent: those up to the first that needs another keymap.
    async fn tap(&self, length: usize) -> Result<usize> {
        for attempt in 1.. {
            self.compositor.ready_for_keys(self.taps.iter().take(LOOKAHEAD_KEYS).map(|tap| tap.key).collect()).await?;
            let batch: Vec<Tap> = self.taps.range(..length).copied().collect();
            let (recipient, scope) = (self.recipient.clone(), self.scope.clone());
            let tap = move |state: &mut State| match recipient.interruption(state) {
                None => state.tap_keys(&batch, &scope).map(Some),
                Some(Interruption::KeymapChanged) if attempt < KEYMAP_ATTEMPTS => Ok(None),
                Some(interruption) => Err(recipient.error(state, &scope, interruption)),
            };
            if let Some(keys) = self.compositor.call(tap).await? {
                return Ok(keys);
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

    /// A dialog that the text so far has caused must be seen before a command, or it would pass for the command's effect.
    async fn await_idle_work(&self) -> Result<()> {
        let deadline = Instant::now() + TIME_FOR_IDLE_WORK;
        while self.window().pid.map(MainThread::of) == Some(MainThread::Running) && Instant::now() < deadline {
            self.compositor.wait(SAMPLE_INTERVAL, |_| Ok(Pause)).await?;
        }
        self.acknowledgment(BATCH_TIMEOUT, Level::Text(0)).await
    }

    async fn acknowledgment(&self, timeout: Duration, level: Level) -> Result<()> {
        let window = self.window().id;
        self.compositor
            .wait(timeout.max(self.patience), move |state| Ok(Acknowledgment::new(state, [window], level)))
            .await
    }

    /// Converts more of the text to keys. A CR LF stays together, as one line break.
    fn look_ahead(&mut self) -> Result<()> {
        while self.taps.len() < LOOKAHEAD_KEYS && !self.rest.is_empty() {
            let mut end = self.rest.char_indices().nth(LOOKAHEAD_KEYS).map_or(self.rest.len(), |(index, _)| index);
            if self.rest[..end].ends_with('\r') && self.rest[end..].starts_with('\n') {
                end += 1;
            }
            let chunk;
            (chunk, self.rest) = self.rest.split_at(end);
            self.taps.extend(taps(chunk, &self.recipient.window)?);
        }
        Ok(())
    }
}
