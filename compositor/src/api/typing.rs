//! Exact typing: text goes out in small batches, and the app confirms each before the next.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::display::{Pause, State};
use crate::input::acknowledgment::{Acknowledgment, Level};
use crate::input::taps::taps;
use crate::{Compositor, InputScope, Key, Result, Window, WindowId, is_process_busy};

/// An unpaced burst overflows a client's socket, which disconnects it.
const BATCH_KEYS: usize = 32;
/// An app that acknowledges a batch within [`FAST_ACK_TIME`] gets twice as many keys in the next, up to this many.
const MAX_BATCH_KEYS: usize = 128;
const FAST_ACK_TIME: Duration = Duration::from_millis(15);

/// How far ahead a new keymap is planned, so that it seldom takes away a key that is about to be needed.
const LOOKAHEAD_KEYS: usize = 512;
/// For the app to answer a ping, before anything is sent.
const FIRST_TIMEOUT: Duration = Duration::from_secs(5);
/// For the app to work through a batch.
const BATCH_TIMEOUT: Duration = Duration::from_secs(15);
/// For each key that an app has acknowledged early. An animated page may never go idle, and then costs this in full.
const TIME_PER_QUEUED_KEY: Duration = Duration::from_millis(50);
/// These samples span a frame, since a browser with a backlog still sleeps until its next one.
const IDLE_SAMPLES: u32 = 3;
const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);

impl Compositor {
    /// Types `text` into the focused window, and returns that window.
    ///
    /// `typed` counts the characters that the app has acknowledged, so it is valid after an error or a cancellation.
    pub async fn type_text(&self, text: &str, scope: InputScope, typed: &AtomicUsize) -> Result<WindowId> {
        let (target, crashes) = self.keyboard_target(scope.clone()).await?;
        let (quirks, taps, mut window) = (target.app_kind().quirks(), taps(text, &target)?, target.id);
        let fixed_batch = if scope.single_keys { Some(1) } else { quirks.key_buffer };
        let (min, max) = fixed_batch.map_or((BATCH_KEYS, MAX_BATCH_KEYS), |keys| (keys, keys));
        let mut batch_keys = min;
        // Pinging first means that a stopped app is sent nothing, and so the count is exact.
        self.wait(FIRST_TIMEOUT, move |state| Ok(Acknowledgment::new(state, [window], Level::Input))).await?;

        let mut rest = taps.as_slice();
        while !rest.is_empty() {
            self.ready_for_keys(rest.iter().take(LOOKAHEAD_KEYS).map(|tap| tap.key).collect()).await?;
            let next = rest[..rest.len().min(batch_keys)].to_vec();
            let sent = Instant::now();
            let count;
            // Text follows the focus where its own keys move it, but not where an Xwayland crash moves it.
            let mut narrowed = scope.clone();
            let tap = move |state: &mut State| {
                narrowed.window = narrowed.window.or((state.xwayland_crashes() != crashes).then_some(window));
                state.tap_keys(&next, &narrowed)
            };
            (window, count) = self.call(tap).await?;
            // An app can answer a ping as it reads it, before it has handled the key that it read together with it.
            for _ in 0..if scope.single_keys { 2 } else { 1 } {
                self.wait(BATCH_TIMEOUT, move |state| Ok(Acknowledgment::new(state, [window], Level::Text(count))))
                    .await?;
            }
            if let Some(pid) = target.pid.filter(|_| quirks.acknowledges_keys_early) {
                self.wait_until_idle(pid, TIME_PER_QUEUED_KEY * count as u32).await?;
            }
            batch_keys = if sent.elapsed() < FAST_ACK_TIME { max.min(batch_keys * 2) } else { min };

            let batch;
            (batch, rest) = rest.split_at(count);
            typed.fetch_add(batch.iter().map(|tap| tap.characters).sum(), Ordering::Relaxed);
        }
        Ok(window)
    }

    /// Types one keystroke of a person without waiting for acknowledgment, since they can see the result.
    pub async fn type_unconfirmed(&self, text: &str, scope: InputScope) -> Result<()> {
        let (target, _) = self.keyboard_target(scope.clone()).await?;
        for tap in taps(text, &target)? {
            self.ready_for_keys(vec![tap.key]).await?;
            let scope = scope.clone();
            self.call(move |state| state.tap_keys(&[tap], &scope)).await?;
        }
        Ok(())
    }

    /// The window that keys go to, and how often Xwayland has crashed so far.
    async fn keyboard_target(&self, scope: InputScope) -> Result<(Window, u32)> {
        self.call(move |state| Ok((state.window(state.keyboard_target(&scope)?)?, state.xwayland_crashes()))).await
    }

    /// Waits until a process and its descendants are idle, for `max` at most.
    pub async fn wait_until_idle(&self, pid: u32, max: Duration) -> Result<()> {
        let deadline = Instant::now() + max;
        let mut idle_samples = 0;
        while idle_samples < IDLE_SAMPLES && Instant::now() < deadline {
            self.wait(SAMPLE_INTERVAL, |_| Ok(Pause)).await?;
            idle_samples = if is_process_busy(pid) { 0 } else { idle_samples + 1 };
        }
        Ok(())
    }

    /// Ensures that X11 has caught up with the focus, and that the keymap has the first of `upcoming`.
    pub(super) async fn ready_for_keys(&self, upcoming: Vec<Key>) -> Result<()> {
        let plan = move |state: &mut State| Ok(state.keyboard.layout_for(&upcoming));
        let Some(layout) = self.send_input(|state| Ok(state.windows.stack.focus()), plan).await? else { return Ok(()) };
        // An X11 app translates a keycode only when it handles the event, with the keymap that is current then.
        self.wait(BATCH_TIMEOUT, |state| {
            let windows = state.keyboard.take_x11_readers();
            Ok(Acknowledgment::new(state, windows, Level::Keymap))
        })
        .await?;
        self.call(|state| state.set_layout(layout)).await
    }
}
