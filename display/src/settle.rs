//! Waiting for the screen to be quiet.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Cursor, Frame, Window};
use diorama_error::Result;
use image::RgbImage;
use tokio::time::Instant;

use crate::caret::change_beyond_caret;
use crate::view::View;

pub const DEFAULT_SETTLE_MS: u64 = 80;
/// The maximum delay that an endless animation adds to an action.
const MAX_SETTLE_TIME: Duration = Duration::from_secs(1);
/// How often to check on an app that is still computing when the quiet time is up.
const BUSY_INTERVAL: Duration = Duration::from_millis(20);
/// A little more than the time between two frames.
const FRAME: Duration = Duration::from_millis(18);
/// How long an app may compute after a movement of the pointer. Games never stop, and their answer has to do.
const PATIENCE: Duration = Duration::from_millis(150);
/// How long a browser may compute after a movement. Its answer proves less, since another process handles the input.
const BROWSER_PATIENCE: Duration = Duration::from_secs(3);

/// Waits until nothing but a caret has changed for `quiet`, on the screen or in `window`. False at the deadline.
pub async fn await_quiet(view: View<'_>, window: Option<&Window>, quiet: Duration, deadline: Instant) -> Result<bool> {
    let mut watch = view.watch_until(deadline);
    let mut last = pixels(view, window).await?;
    let mut quiet_at = Instant::now() + quiet;
    loop {
        let woken = watch.changed_before(quiet_at).await?;
        let now = pixels(view, window).await?;
        if change_beyond_caret(&last, &now).is_some() {
            quiet_at = Instant::now() + quiet;
        }
        last = now;
        if !woken && (Instant::now() >= quiet_at || Instant::now() >= deadline) {
            return Ok(Instant::now() >= quiet_at);
        }
    }
}

async fn pixels(view: View<'_>, window: Option<&Window>) -> Result<Arc<RgbImage>> {
    match window {
        Some(window) => Ok(view.capture_window(window, Cursor::Hidden).await?.cropped().into()),
        None => view.pixels().await,
    }
}

/// Returns the screen after an action, and whether it settled. It does not wait for an app to become idle if that
/// `was_busy` before the action, as some games always are.
pub(crate) async fn settle(view: View<'_>, quiet: Duration, was_busy: bool) -> Result<(Frame, bool)> {
    let screen = view.screen;
    // A Wine program that works through a backlog may draw nothing meanwhile.
    if screen.await_wine(MAX_SETTLE_TIME).await? == Some(false) {
        return Ok((screen.frame(Cursor::Hidden).await?, false));
    }
    let deadline = Instant::now() + MAX_SETTLE_TIME.max(quiet * 2);
    loop {
        let mut settled = await_quiet(view, None, quiet, deadline).await?;
        let frame = screen.frame(Cursor::Hidden).await?;
        // On a loaded machine a quiet screen may only mean that the app has not been scheduled yet.
        while settled && !was_busy && screen.is_busy(frame.scene.focused()) {
            tokio::time::sleep(BUSY_INTERVAL).await;
            settled = Instant::now() < deadline;
        }
        let last = screen.frame(Cursor::Hidden).await?;
        if !settled || change_beyond_caret(&frame.image, &last.image).is_none() {
            return Ok((last, settled));
        }
    }
}

/// After an app has answered a movement of the pointer, waits until what that caused is on the screen. False if the
/// app stayed busy. `has_tree` says that the app itself will be asked what is under the pointer.
pub(crate) async fn await_paint(view: View<'_>, window: Option<&Window>, has_tree: bool) -> Result<bool> {
    let quirks = window.map(|window| window.app_kind().quirks()).unwrap_or_default();
    // Win32 moves and renames controls within the handler, so their tree is current before they are painted.
    if quirks.queues_input_in_wineserver && view.screen.await_wine(MAX_SETTLE_TIME).await? != Some(false) && has_tree {
        return Ok(true);
    }
    let (frames, patience) = if quirks.acknowledges_keys_early { (4, BROWSER_PATIENCE) } else { (1, PATIENCE) };
    let deadline = Instant::now() + patience;
    let idle = async || {
        while view.screen.is_busy(window) {
            if Instant::now() >= deadline {
                return false;
            }
            tokio::time::sleep(FRAME / 8).await;
        }
        true
    };
    // An app handles the movement, sleeps until the next frame is due, and then draws.
    let has_handled = idle().await;
    tokio::time::sleep(FRAME * frames).await;
    Ok(has_handled && idle().await)
}

/// Waits until the screen is quiet and the focused app has stopped computing, or until the view's deadline.
pub async fn await_idle(view: View<'_>, quiet: Duration) -> Result<()> {
    while !settle(view, quiet, false).await?.1 && Instant::now() < view.timeout.deadline() {}
    Ok(())
}
