//! What each kind of X11 app must do to show that it has handled its events.
//!
//! Most toolkits answer `_NET_WM_PING` in event order, which is enough. xterm and other Xt programs have no ping, and
//! Wine 8 answers while the input still queues in wineserver. Those are polled until their process is idle.
//! Tk has no ping either, and may be asleep inside a handler: that shows in that an event does not wake it, and in
//! [`super::event_loops`]. Java reads events in one thread and handles them in another, which an exposure must wake.

use std::time::{Duration, Instant};

use super::Managed;
use super::event_loops::EventLoop;
use crate::activity::{Activity, Sleeps};
use crate::input::acknowledgment::Level;
use crate::xwayland::messages::AppProbe;

/// A sleep this long counts as idle, and not as a wait on another process.
const IDLE_SLEEP: Duration = Duration::from_millis(20);
/// An animating app is never idle, so a watch ends after a time that suffices for the work in question.
const TIME_FOR_INPUT: Duration = Duration::from_millis(100);
const TIME_PER_WINE_KEY: Duration = Duration::from_millis(100);

/// Until the process is first seen asleep.
pub const AWAIT_SLEEP: Step = Step::AwaitIdle { sleep: Duration::ZERO, max: Some(TIME_FOR_INPUT) };

#[derive(Clone, Copy)]
pub enum Step {
    Ping,
    Pong(u32),
    AwaitIdle {
        sleep: Duration,
        max: Option<Duration>,
    },
    Sampling(Watch),
    Wake,
    Woken(Option<Sleeps>),
    /// Gives work to the thread of this name.
    Expose(&'static str),
    Exposed {
        thread: &'static str,
        sleeps: Option<u64>,
    },
    Request,
    Requested {
        number: u32,
        sleeps: Option<Sleeps>,
        since: Instant,
    },
    Read(u32),
}

#[derive(Clone, Copy)]
pub struct Watch {
    sleep: Duration,
    deadline: Option<Instant>,
    seen: Activity,
    seen_since: Instant,
}

impl Watch {
    pub fn new(sleep: Duration, max: Option<Duration>, seen: Activity) -> Self {
        let now = Instant::now();
        Self { sleep, deadline: max.map(|max| now + max), seen, seen_since: now }
    }

    pub fn is_over(&mut self, now: Activity) -> bool {
        let unchanged = std::mem::replace(&mut self.seen, now) == now;
        if !unchanged {
            self.seen_since = Instant::now();
        }
        match now {
            Activity::Stopped => false,
            Activity::Asleep { .. } if unchanged && self.seen_since.elapsed() >= self.sleep => true,
            _ => self.deadline.is_some_and(|deadline| Instant::now() >= deadline),
        }
    }
}

/// For [`Level::Keymap`] no step ends merely because time has passed.
pub fn steps_for(app: &Managed, AppProbe { level, is_queued, event_thread, .. }: AppProbe) -> Vec<Step> {
    let idle = |max| Step::AwaitIdle { sleep: IDLE_SLEEP, max };
    // Java's own windows have no ping. Its file dialog is one of GTK's, on another thread.
    if let (Level::Listening, Some(thread), false) = (level, event_thread, app.properties.protocols.ping) {
        return vec![Step::Expose(thread); 2];
    }
    match (app.properties.protocols.ping, level) {
        (true, Level::Text(keys @ 1..)) if is_queued => vec![Step::Ping, idle(Some(TIME_PER_WINE_KEY * keys as u32))],
        // One sleep could be a wait for a wineserver that gets no processor. The second ping would find that out.
        (true, Level::Keymap) if is_queued => [Step::Ping, idle(None)].repeat(2),
        // An app can answer a ping before it handles the keys that it has read together with it.
        (true, Level::Keymap) => vec![Step::Ping; 2],
        (true, _) => vec![Step::Ping],
        // The first sleep may be that of a handler which has only just begun.
        (false, Level::Listening) if app.event_loop == EventLoop::Refuses => vec![Step::Request; 2],
        (false, Level::Listening) => vec![Step::Wake, Step::Request],
        (false, Level::Text(_)) => vec![Step::Request],
        (false, Level::Keymap) if app.event_loop == EventLoop::Refuses => vec![Step::Request],
        (false, Level::Keymap) => vec![Step::Request, idle(None), Step::Request],
        (false, _) => vec![AWAIT_SLEEP],
    }
}

/// Whether the app itself answers, in the order of its events. Of any other we only see what its process does.
pub fn answers_in_order(app: &Managed, probe: AppProbe) -> bool {
    !probe.is_queued && (app.properties.protocols.ping || app.event_loop == EventLoop::Refuses)
}
