//! Sending a command while its app waits for events, so that a window which then opens is the command's effect.

use std::time::{Duration, Instant};

use crate::activity::{MainThread, event_waits};
use crate::display::Pause;
use crate::{Compositor, Result};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(1);

/// One sleep of an app's main thread.
#[derive(Clone, Copy)]
pub struct Rest {
    pid: u32,
    number: u64,
}

impl Rest {
    /// Whether the thread has not woken since.
    pub fn lasts(self) -> bool {
        event_waits(self.pid) == Some(self.number)
    }
}

impl Compositor {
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
    pub(super) async fn await_rest(&self, pid: Option<u32>, max: Duration) -> Result<Option<Rest>> {
        let deadline = Instant::now() + max;
        while let Some(pid) = pid.filter(|_| Instant::now() < deadline) {
            let rest = event_waits(pid).map(|number| Rest { pid, number });
            self.wait(SAMPLE_INTERVAL, |_| Ok(Pause)).await?;
            if rest.is_some_and(Rest::lasts) {
                self.catch_up_with_x11().await;
                if rest.is_some_and(Rest::lasts) {
                    return Ok(rest);
                }
            }
        }
        Ok(None)
    }
}
