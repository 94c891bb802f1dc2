//! Waiting for the screen to be quiet.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Frame, Scene, is_at_work};
use image::RgbImage;
use tokio::time::Instant;

use super::{Display, caret};
use crate::Result;

pub(crate) const DEFAULT_SETTLE_MS: u64 = 80;
/// The most that an endless animation costs an action.
const RESTLESS_LIMIT: Duration = Duration::from_secs(1);
/// How much longer to give an app that is still computing when the quiet time is up.
const GRACE: Duration = Duration::from_millis(20);

/// Waits until nothing but a caret has changed in the part that `look` sees for `quiet`. False if `deadline` came first.
pub(crate) async fn await_quiet<F: Future<Output = Result<Arc<RgbImage>>>>(
    display: &Display,
    quiet: Duration,
    deadline: Instant,
    look: impl Fn() -> F,
) -> Result<bool> {
    let mut watch = display.watch(deadline);
    let mut last = look().await?;
    let mut quiet_at = Instant::now() + quiet;
    loop {
        let woken = watch.changed_before(quiet_at).await?;
        let now = look().await?;
        if caret::change(&last, &now).is_some() {
            quiet_at = Instant::now() + quiet;
        }
        last = now;
        if !woken && (Instant::now() >= quiet_at || Instant::now() >= deadline) {
            return Ok(Instant::now() >= quiet_at);
        }
    }
}

/// The state of a display just before an action, to settle against afterwards.
pub(super) struct Before {
    pub frame: Frame,
    /// An app that computes all the time, as some games do, says nothing by doing so after the action.
    was_busy: bool,
}

impl Before {
    pub async fn take(display: &Display) -> Result<Self> {
        let frame = display.frame().await?;
        Ok(Self { was_busy: is_busy(display, &frame.scene), frame })
    }

    /// The screen after the action, and whether it came to rest.
    pub async fn settle(&self, display: &Display, quiet: Duration) -> Result<(Frame, bool)> {
        // A Wine program that works through a backlog may draw nothing meanwhile.
        if display.await_wine(RESTLESS_LIMIT).await? == Some(false) {
            return Ok((display.frame().await?, false));
        }
        let deadline = Instant::now() + RESTLESS_LIMIT.max(quiet * 2);
        loop {
            let mut settled = await_quiet(display, quiet, deadline, || display.pixels()).await?;
            let frame = display.frame().await?;
            // On a loaded machine a quiet screen may only mean that the app has not had its turn yet.
            while settled && !self.was_busy && is_busy(display, &frame.scene) {
                tokio::time::sleep(GRACE).await;
                settled = Instant::now() < deadline;
            }
            let last = display.frame().await?;
            if !settled || caret::change(&frame.image, &last.image).is_none() {
                return Ok((last, settled));
            }
        }
    }
}

impl Display {
    /// Waits until the screen is still and the focused app has stopped computing, or until the deadline.
    pub async fn come_to_rest(&self, quiet: Duration, deadline: Instant) -> Result<()> {
        let start = Before { frame: self.frame().await?, was_busy: false };
        while !start.settle(self, quiet).await?.1 && Instant::now() < deadline {}
        Ok(())
    }
}

/// Whether the focused app or the X server is running, or waiting for a core or the disk.
fn is_busy(display: &Display, scene: &Scene) -> bool {
    let focused = scene.focused().and_then(|window| window.pid);
    focused.into_iter().chain(display.compositor.x11().map(|server| server.pid)).any(is_at_work)
}
