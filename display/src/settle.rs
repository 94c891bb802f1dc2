//! Waiting until an app has answered and the screen is quiet.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Cursor, Frame, Window, WindowId};
use diorama_error::{Error, Result};
use image::RgbImage;
use tokio::time::Instant;

use crate::caret::change_beyond_caret;
use crate::view::{View, Watch};

pub const DEFAULT_SETTLE_MS: u64 = 80;
/// The maximum delay that an endless animation adds to an action.
const MAX_SETTLE_TIME: Duration = Duration::from_secs(1);
/// A little more than the time between two frames.
const FRAME: Duration = Duration::from_millis(18);
/// An app that has left its handler sleeps until the next frame is due, and then draws.
const PAINT_TIME: Duration = FRAME.saturating_mul(2);
/// Java may hold back what it has drawn for 100 ms.
const JAVA_PAINT_TIME: Duration = Duration::from_millis(100).saturating_add(PAINT_TIME);
/// How long an idle app takes to answer. It is asked this much earlier, so that asking costs no time.
const ANSWER_TIME: Duration = Duration::from_millis(8);
/// An app that is asked just before the deadline gets this long.
const MIN_ANSWER_TIMEOUT: Duration = Duration::from_millis(200);
/// How long an app may compute after a movement of the pointer. Games never stop, so their answer must suffice.
const BUSY_TIMEOUT: Duration = Duration::from_millis(150);
/// How long a browser may compute after a movement. Its answer proves less, since another process handles the input.
const BROWSER_BUSY_TIMEOUT: Duration = Duration::from_secs(3);

/// How a wait for the screen to settle ended.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Outcome {
    Settled,
    /// The screen kept changing, or the app kept computing in the background.
    Changing,
    /// The app did not come back to its event loop.
    Unanswered,
}

/// Whose effects to wait for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expectation {
    /// The focused window if this is `None`, or has closed.
    pub window: Option<WindowId>,
    /// Its app was computing before the action, as some games always are, so it will not become idle.
    pub was_busy: bool,
}

/// Keeps the time at which anything but a caret last changed, on the screen or in one window.
struct Stillness<'a> {
    view: View<'a>,
    window: Option<&'a Window>,
    watch: Watch<'a>,
    deadline: Instant,
    last: Arc<RgbImage>,
    changed_at: Instant,
}

impl<'a> Stillness<'a> {
    async fn observe(view: View<'a>, window: Option<&'a Window>, deadline: Instant) -> Result<Self> {
        let watch = view.watch_until(deadline);
        Ok(Self { view, window, watch, deadline, last: pixels(view, window).await?, changed_at: Instant::now() })
    }

    /// Returns at the first change, or else at `limit` or the deadline. True for a change.
    async fn changes_before(&mut self, limit: Instant) -> Result<bool> {
        loop {
            let woken = self.watch.changed_before(limit).await?;
            let now = pixels(self.view, self.window).await?;
            let earlier = std::mem::replace(&mut self.last, now);
            if change_beyond_caret(&earlier, &self.last).is_some() {
                self.changed_at = Instant::now();
                return Ok(true);
            }
            if !woken {
                return Ok(false);
            }
        }
    }

    /// Waits until nothing has changed for `quiet`. False at the deadline.
    async fn lasts(&mut self, quiet: Duration) -> Result<bool> {
        while self.changes_before(self.changed_at + quiet).await? && Instant::now() < self.deadline {}
        Ok(Instant::now() >= self.changed_at + quiet)
    }
}

/// Waits until nothing but a caret has changed for `quiet`, on the screen or in `window`. False at the deadline.
pub async fn await_quiet(view: View<'_>, window: Option<&Window>, quiet: Duration, deadline: Instant) -> Result<bool> {
    Stillness::observe(view, window, deadline).await?.lasts(quiet).await
}

async fn pixels(view: View<'_>, window: Option<&Window>) -> Result<Arc<RgbImage>> {
    match window {
        Some(window) => Ok(view.capture_window(window, Cursor::Hidden).await?.cropped().into()),
        None => view.pixels().await,
    }
}

/// Returns the screen after an action, and whether it settled.
pub(crate) async fn settle(view: View<'_>, quiet: Duration, expectation: Expectation) -> Result<(Frame, Outcome)> {
    let outcome = await_settled(view, quiet, expectation).await?;
    Ok((view.screen.frame(Cursor::Hidden).await?, outcome))
}

/// A quiet screen and a sleeping process prove nothing, since the app may be blocked in a handler. Nor does the first
/// acknowledgment, which many toolkits send before they run that handler. So the app is asked again late in the quiet
/// time, and the rest of that time lets it paint.
async fn await_settled(view: View<'_>, quiet: Duration, expectation: Expectation) -> Result<Outcome> {
    let screen = view.screen;
    // A Wine program that works through a backlog may draw nothing meanwhile.
    if screen.await_wine(MAX_SETTLE_TIME).await? == Some(false) {
        let Some(window) = screen.last_scene().focused().cloned() else { return Ok(Outcome::Changing) };
        return Ok(if screen.await_answer(&window, Duration::ZERO).await? {
            Outcome::Changing
        } else {
            Outcome::Unanswered
        });
    }
    let deadline = Instant::now() + MAX_SETTLE_TIME.max(quiet * 2);
    let mut stillness = Stillness::observe(view, None, deadline).await?;
    while Instant::now() < deadline && stillness.lasts(quiet.saturating_sub(PAINT_TIME + ANSWER_TIME)).await? {
        let scene = screen.last_scene();
        let window = expectation.window.and_then(|id| scene.window(id)).or(scene.focused());
        let answers = async || match window.filter(|_| !screen.is_frozen()) {
            Some(window) => screen.await_answer(window, MIN_ANSWER_TIMEOUT.max(deadline - Instant::now())).await,
            None => Ok(true),
        };
        // An app with no ping answers by waking and falling asleep, which a busy one does for other reasons too.
        let was_computing = screen.is_busy(window);
        if !answers().await? {
            return Ok(Outcome::Unanswered);
        }
        let has_event_thread = window.is_some_and(|it| it.app_kind().quirks().event_thread.is_some());
        // Such a thread answers by falling asleep, which it also does on locks in the middle of its work.
        if has_event_thread && !await_sleep(view, window, deadline).await {
            return Ok(if answers().await? { Outcome::Changing } else { Outcome::Unanswered });
        }
        let paint_time = if has_event_thread { JAVA_PAINT_TIME } else { PAINT_TIME.min(quiet) };
        let painted_at = (stillness.changed_at + quiet).max(Instant::now() + paint_time);
        if stillness.changes_before(painted_at).await? || Instant::now() < painted_at {
            continue;
        }
        // On a loaded machine a quiet screen may only mean that the app has not been scheduled yet. One that is never
        // idle shows by another answer that it has finished the frame that it was drawing.
        // The answer of an event thread counts only once the app is idle. If it is slow, a handler was still running.
        let asked_at = Instant::now();
        let time_to_show = match (was_computing || screen.is_busy(window), expectation.was_busy && !has_event_thread) {
            (false, _) if has_event_thread && !answers().await? => return Ok(Outcome::Unanswered),
            (false, _) if has_event_thread && asked_at.elapsed() > PAINT_TIME => JAVA_PAINT_TIME,
            (false, _) => Duration::ZERO,
            (true, false) => continue,
            (true, true) if answers().await? => FRAME,
            (true, true) => return Ok(Outcome::Unanswered),
        };
        let shown_at = Instant::now() + time_to_show;
        if !stillness.changes_before(shown_at).await? && Instant::now() >= shown_at {
            return Ok(Outcome::Settled);
        }
    }
    Ok(Outcome::Changing)
}

/// After an app has answered a movement of the pointer, waits until what that caused is on the screen. False if the
/// app stayed busy. `has_tree` says that the app itself will be asked what is under the pointer.
pub(crate) async fn await_paint(view: View<'_>, window: Option<&Window>, has_tree: bool) -> Result<bool> {
    let quirks = window.map(|window| window.app_kind().quirks()).unwrap_or_default();
    // Win32 moves and renames controls within the handler, so their tree is current before they are painted.
    if quirks.queues_input_in_wineserver && view.screen.await_wine(MAX_SETTLE_TIME).await? != Some(false) && has_tree {
        return Ok(true);
    }
    let (frames, busy_timeout) =
        if quirks.handles_input_elsewhere { (4, BROWSER_BUSY_TIMEOUT) } else { (1, BUSY_TIMEOUT) };
    let deadline = Instant::now() + busy_timeout;
    // An app handles the movement, sleeps until the next frame is due, and then draws.
    let has_handled = await_sleep(view, window, deadline).await;
    tokio::time::sleep(FRAME * frames).await;
    Ok(has_handled && await_sleep(view, window, deadline).await)
}

/// Waits until a window's app is not computing. False at the deadline.
async fn await_sleep(view: View<'_>, window: Option<&Window>, deadline: Instant) -> bool {
    while view.screen.is_busy(window) {
        if Instant::now() >= deadline {
            return false;
        }
        tokio::time::sleep(FRAME / 8).await;
    }
    true
}

/// Waits until the screen is quiet and the focused app has stopped computing, or until the view's deadline.
pub async fn await_idle(view: View<'_>, quiet: Duration) -> Result<()> {
    let is_settled =
        async || Ok::<_, Error>(await_settled(view, quiet, Expectation::default()).await? == Outcome::Settled);
    while !is_settled().await? && Instant::now() < view.timeout.deadline() {}
    Ok(())
}
