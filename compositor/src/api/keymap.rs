//! Keeps the keymap fit for the next keys, and waits for processes that read them.

use std::time::{Duration, Instant};

use crate::display::{Pause, State};
use crate::input::unread::NextLayout;
use crate::xwayland::CaughtUp;
use crate::{Compositor, Error, Key, Result, is_process_busy};

/// For X11 apps to look up the keys that they got in the old keymap. After it, those keys are left as they are.
const READ_TIMEOUT: Duration = Duration::from_secs(2);
/// For the same, if no other key is free.
const LAST_READ_TIMEOUT: Duration = Duration::from_secs(5);
/// An app that has grabbed the X server still gets keys, and may be waiting for one.
const CATCH_UP_TIMEOUT: Duration = Duration::from_millis(200);
/// These samples span a frame, since a browser with a backlog still sleeps until its next one.
const IDLE_SAMPLES: u32 = 3;
const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);

impl Compositor {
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

    /// An X11 client may have changed the keymap, or opened a window, so lately that the window manager has not told us.
    pub async fn catch_up_with_x11(&self) {
        let catch_up = |state: &mut State| {
            let is_x11 = state.windows.stack.focus().is_some_and(|id| state.windows.is_x11(id));
            Ok(if is_x11 { CaughtUp::new(state) } else { CaughtUp::default() })
        };
        self.wait(CATCH_UP_TIMEOUT, catch_up).await.ok();
    }

    /// Ensures that X11 has caught up with the focus, and that the keymap has the first of `upcoming`.
    /// `patience` is how long the caller lets an app stall.
    pub(super) async fn ready_for_keys(&self, upcoming: Vec<Key>, patience: Duration) -> Result<()> {
        let first = upcoming.first().copied();
        let is_needed = move |state: &mut State| Ok(first.is_some_and(|key| state.needs_layout_for(key)));
        if !self.send_input(|state| Ok(state.windows.stack.focus()), is_needed).await? {
            return Ok(());
        }
        let plan = |timeout, upcoming: Vec<Key>| self.wait(timeout, move |state| Ok(NextLayout::new(state, upcoming)));
        let layout = match plan(READ_TIMEOUT, upcoming.clone()).await {
            Err(Error::Unresponsive(_)) => plan(LAST_READ_TIMEOUT.max(patience), upcoming).await?,
            outcome => outcome?,
        };
        self.call(|state| state.set_layout(layout)).await
    }
}
