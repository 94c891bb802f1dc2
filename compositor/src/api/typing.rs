//! Exact typing: text goes out in small batches, and the app confirms each before the next.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::display::{Pause, State};
use crate::input::receipt::{Depth, Receipt};
use crate::input::spelling::taps;
use crate::input::toolkit::Toolkit;
use crate::{Compositor, InputScope, Key, Result, Window, WindowId, is_at_work};

/// An unpaced burst overflows a client's socket, which disconnects it.
const BATCH_KEYS: usize = 32;
/// An app that confirms a batch within [`PROMPT`] gets twice as many keys in the next, up to this many.
const MAX_BATCH_KEYS: usize = 128;
const PROMPT: Duration = Duration::from_millis(15);
/// An emulated PC keyboard holds a few scan codes, 32 in DOSBox 0.74, and drops the rest without a word.
const EMULATOR_BATCH_KEYS: usize = 2;
/// How far ahead a new keymap is planned, so that it seldom takes away a key that is about to be needed.
const LOOKAHEAD_KEYS: usize = 512;
/// For the app to show that it is listening, before anything is sent.
const FIRST_PATIENCE: Duration = Duration::from_secs(5);
/// For the app to work through a batch.
const BATCH_PATIENCE: Duration = Duration::from_secs(15);
/// For a key that an app has confirmed early. A page that animates may never rest, and then costs this in full.
const TIME_PER_QUEUED_KEY: Duration = Duration::from_millis(50);
/// These looks span a frame, since a browser with a backlog still sleeps until its next one.
const LOOKS_FOR_REST: u32 = 3;
const LOOK_INTERVAL: Duration = Duration::from_millis(8);

impl Compositor {
    /// Types `text` into the focused window, and answers with that window.
    ///
    /// `typed` counts the characters that the app is known to have taken, so it holds after an error or a cancellation.
    pub async fn type_text(&self, text: &str, scope: InputScope, typed: &AtomicUsize) -> Result<WindowId> {
        let (target, deaths) = self.keyboard_target(scope.clone()).await?;
        let toolkit = Toolkit::of(&target);
        let (taps, mut window) = (taps(text, toolkit, target.shell)?, target.id);
        let (least, most) = match toolkit {
            _ if scope.single_keys => (1, 1),
            Toolkit::Emulator => (EMULATOR_BATCH_KEYS, EMULATOR_BATCH_KEYS),
            _ => (BATCH_KEYS, MAX_BATCH_KEYS),
        };
        let mut batch_keys = least;
        // Asking first means that a stopped app is sent nothing, and so the count is exact.
        self.wait(FIRST_PATIENCE, move |state| Ok(Receipt::new(state, [window], Depth::Input))).await?;

        let mut rest = taps.as_slice();
        while !rest.is_empty() {
            self.ready_for_keys(rest.iter().take(LOOKAHEAD_KEYS).map(|tap| tap.key).collect()).await?;
            let next = rest[..rest.len().min(batch_keys)].to_vec();
            let sent = Instant::now();
            let count;
            // Text follows the focus where its own keys move it, but not to a window that has merely outlived Xwayland.
            let mut narrowed = scope.clone();
            let tap = move |state: &mut State| {
                narrowed.window = narrowed.window.or((state.xwayland_deaths() != deaths).then_some(window));
                state.tap_keys(&next, &narrowed)
            };
            (window, count) = self.call(tap).await?;
            // An app can answer a ping as it reads it, before it has handled the key that it read together with it.
            for _ in 0..if scope.single_keys { 2 } else { 1 } {
                self.wait(BATCH_PATIENCE, move |state| Ok(Receipt::new(state, [window], Depth::Text(count)))).await?;
            }
            if let Some(pid) = target.pid.filter(|_| toolkit.confirms_early()) {
                self.let_rest(pid, TIME_PER_QUEUED_KEY * count as u32).await?;
            }
            batch_keys = if sent.elapsed() < PROMPT { most.min(batch_keys * 2) } else { least };

            let batch;
            (batch, rest) = rest.split_at(count);
            typed.fetch_add(batch.iter().map(|tap| tap.characters).sum(), Ordering::Relaxed);
        }
        Ok(window)
    }

    /// Types the few characters of one keystroke of a person, who sees for themselves whether the app takes them.
    pub async fn type_unconfirmed(&self, text: &str, scope: InputScope) -> Result<()> {
        let (target, _) = self.keyboard_target(scope.clone()).await?;
        for tap in taps(text, Toolkit::of(&target), target.shell)? {
            self.ready_for_keys(vec![tap.key]).await?;
            let scope = scope.clone();
            self.call(move |state| state.tap_keys(&[tap], &scope)).await?;
        }
        Ok(())
    }

    /// The window that keys go to, and how often Xwayland has died so far.
    async fn keyboard_target(&self, scope: InputScope) -> Result<(Window, u32)> {
        self.call(move |state| Ok((state.window(state.keyboard_target(&scope)?)?, state.xwayland_deaths()))).await
    }

    /// Waits until a process and those below it have nothing to do, or for `most` if they always have.
    pub async fn let_rest(&self, pid: u32, most: Duration) -> Result<()> {
        let deadline = Instant::now() + most;
        let mut idle_looks = 0;
        while idle_looks < LOOKS_FOR_REST && Instant::now() < deadline {
            self.wait(LOOK_INTERVAL, |_| Ok(Pause)).await?;
            idle_looks = if is_at_work(pid) { 0 } else { idle_looks + 1 };
        }
        Ok(())
    }

    /// Sees to it that X11 has caught up with the focus, and that the keymap has the first of `upcoming`.
    pub(super) async fn ready_for_keys(&self, upcoming: Vec<Key>) -> Result<()> {
        let plan = move |state: &mut State| Ok(state.keyboard.layout_for(&upcoming));
        let Some(layout) = self.send_input(|state| Ok(state.windows.stack.focus()), plan).await? else { return Ok(()) };
        // An X11 app looks a key up when it gets round to it, in whatever keymap holds by then.
        self.wait(BATCH_PATIENCE, |state| {
            let windows = state.keyboard.take_x11_readers();
            Ok(Receipt::new(state, windows, Depth::Keymap))
        })
        .await?;
        self.call(|state| state.set_layout(layout)).await
    }
}
