//! Detects when an app with no ping has handled its input. That it sleeps is no evidence: it may do so in a handler.
//!
//! It is asked for a selection that it does not own. Tk refuses that in event order, which is as good
//! as a pong. An app that ignores the request, as xterm does, must wake for it and then wait for events again.

use std::time::Duration;

use crate::activity::MainThread;

/// For an app that draws without a pause to get to its events.
const TIME_FOR_FRAME: Duration = Duration::from_millis(50);
/// An app that used to wait for events, and has computed or polled for this long, is taken to do so for good.
const TIME_FOR_HANDLER: Duration = Duration::from_secs(3);

/// What a window's app has shown of its event loop.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub enum EventLoop {
    /// It polls between sleeps or frames, as far as we know.
    #[default]
    Polls,
    /// It waits for events when it has nothing to do, so a timed sleep is inside a handler.
    Waits,
    /// It refuses our requests, so nothing else counts.
    Refuses,
}

impl EventLoop {
    /// Whether the process shows that it has read a request which it got `elapsed` ago. Polling is no proof, since a
    /// handler can do that too.
    pub fn has_read(&mut self, has_woken: bool, main: MainThread, elapsed: Duration, needs_proof: bool) -> bool {
        let is_overdue = match self {
            Self::Refuses => return false,
            Self::Waits => elapsed >= TIME_FOR_HANDLER,
            Self::Polls => elapsed >= TIME_FOR_FRAME,
        };
        *self = match (has_woken, main) {
            (true, MainThread::Waiting) => Self::Waits,
            _ if needs_proof => return false,
            (true, MainThread::Sleeping) if *self == Self::Polls || is_overdue => Self::Polls,
            (_, MainThread::Running) if is_overdue => Self::Polls,
            _ => return false,
        };
        true
    }
}
