//! Waits for an app's process to be idle, by sampling its state.

use std::time::{Duration, Instant};

use crate::activity::{MainThread, event_waits, is_process_busy};
use crate::display::Pause;
use crate::{Compositor, Result};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(1);
/// These samples span a frame, since a browser with a backlog still sleeps until its next one.
const IDLE_SAMPLES: u32 = 3;
const IDLE_SAMPLE_INTERVAL: Duration = Duration::from_millis(8);

/// One wait for events by an app's main thread. If a key is sent while it lasts, a window that then opens is the
/// key's effect.
#[derive(Clone, Copy)]
pub struct EventWait {
    pid: u32,
    number: u64,
}

impl EventWait {
    /// Whether the thread has not woken since.
    pub fn lasts(self) -> bool {
        event_waits(self.pid) == Some(self.number)
    }
}

impl Compositor {
    /// Waits until a process and its descendants are idle, for `max` at most.
    pub async fn wait_until_idle(&self, pid: u32, max: Duration) -> Result<()> {
        let deadline = Instant::now() + max;
        let mut idle_samples = 0;
        while idle_samples < IDLE_SAMPLES && Instant::now() < deadline {
            self.wait(IDLE_SAMPLE_INTERVAL, |_| Ok(Pause)).await?;
            idle_samples = if is_process_busy(pid) { 0 } else { idle_samples + 1 };
        }
        Ok(())
    }

    /// Waits until a process's main thread neither runs nor waits for a core.
    pub(super) async fn await_sleep(&self, pid: u32, max: Duration) -> Result<()> {
        let deadline = Instant::now() + max;
        while MainThread::of(pid) == MainThread::Running && Instant::now() < deadline {
            self.wait(SAMPLE_INTERVAL, |_| Ok(Pause)).await?;
        }
        Ok(())
    }

    /// Waits for a sleep that outlasts an exchange with X11. By then we know of the windows that the app opened before
    /// it, and it is no wait for a reply from X11.
    pub(super) async fn await_event_loop(&self, pid: Option<u32>, max: Duration) -> Result<Option<EventWait>> {
        let deadline = Instant::now() + max;
        while let Some(pid) = pid.filter(|_| Instant::now() < deadline) {
            let event_wait = event_waits(pid).map(|number| EventWait { pid, number });
            self.wait(SAMPLE_INTERVAL, |_| Ok(Pause)).await?;
            if event_wait.is_some_and(EventWait::lasts) {
                self.catch_up_with_x11().await;
                if event_wait.is_some_and(EventWait::lasts) {
                    return Ok(event_wait);
                }
            }
        }
        Ok(None)
    }
}
