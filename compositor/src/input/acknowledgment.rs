//! Waits for apps to acknowledge the input that was sent to them.

use std::rc::Rc;
use std::time::Duration;

use crate::display::{State, Wait};
use crate::protocols::ping::Ping;
use crate::windows::Backend;
use crate::xwayland::messages::{AppProbe, Xid};
use crate::xwayland::{self, CaughtUp};
use crate::{Error, Result, WindowId};

/// What an X11 app must acknowledge. A Wayland app's pong satisfies every level.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Level {
    /// It has read its input.
    Input,
    /// It has read its input, and is not inside a handler. An app with no ping must show that by waking for an event.
    Listening,
    /// It has read this many typed keys. A second such acknowledgment shows that it has handled them too.
    Text(usize),
    /// It has looked up every key, so the keymap may change. An app that cannot prove that never acknowledges.
    Keymap,
}

pub struct Acknowledgment {
    level: Level,
    outstanding: Vec<Query>,
    /// An answer that is proof shows that the app has looked up its keys.
    clears_unread: bool,
}

struct Query {
    /// `None` for Xwayland itself.
    window: Option<WindowId>,
    phase: QueryPhase,
}

enum QueryPhase {
    WaylandApp(Ping),
    /// First Xwayland must have read our events. Then the X11 app is asked, if there is one.
    Xwayland(Ping, Option<Xid>),
    X11(CaughtUp),
}

impl Acknowledgment {
    pub fn new(state: &State, windows: impl IntoIterator<Item = WindowId>, level: Level) -> Self {
        let ask = |id| {
            let phase = match state.windows.backend(id)? {
                Backend::Wayland(toplevel) => QueryPhase::WaylandApp(Ping::new(Rc::new(toplevel.client()))),
                Backend::X11(window) => QueryPhase::Xwayland(state.xwayland.as_ref()?.ping()?, Some(window.xid)),
            };
            Some(Query { window: Some(id), phase })
        };
        Self { level, outstanding: windows.into_iter().filter_map(ask).collect(), clears_unread: false }
    }

    /// For [`Level::Keymap`], or the second acknowledgment of a text.
    pub fn of_handled_keys(self) -> Self {
        Self { clears_unread: true, ..self }
    }

    /// The windows that have not answered yet.
    pub fn awaited(&self) -> impl Iterator<Item = WindowId> {
        self.outstanding.iter().filter_map(|query| query.window)
    }

    pub fn of_xwayland(state: &State) -> Self {
        let ping = state.xwayland.as_ref().and_then(|xwayland| xwayland.ping());
        let query = ping.map(|ping| Query { window: None, phase: QueryPhase::Xwayland(ping, None) });
        Self { level: Level::Input, outstanding: query.into_iter().collect(), clears_unread: false }
    }
}

/// Two acknowledgments in turn. An app can give the first before it handles the events that it has read with the ping.
pub struct DoubleAcknowledgment(Vec<Acknowledgment>);

impl DoubleAcknowledgment {
    pub fn new(state: &State, window: Option<WindowId>, level: Level) -> Self {
        Self([(); 2].map(|()| Acknowledgment::new(state, window, level)).into())
    }

    /// `Some` once both have come.
    pub fn poll(&mut self, state: &mut State) -> Option<()> {
        while let Some(acknowledgment) = self.0.last_mut() {
            acknowledgment.poll(state)?.ok();
            self.0.pop();
        }
        Some(())
    }
}

impl Query {
    /// Whether its answer is proof, and does not rest on time having passed.
    fn is_proof(&self, state: &State) -> bool {
        let is_closed = self.window.is_some_and(|id| state.windows.backend(id).is_none());
        is_closed || matches!(&self.phase, QueryPhase::X11(probe) if probe.is_proof)
    }

    fn is_answered(&mut self, state: &mut State, level: Level) -> bool {
        if self.window.is_some_and(|id| state.windows.backend(id).is_none()) {
            return true;
        }
        match &mut self.phase {
            QueryPhase::WaylandApp(ping) => ping.poll(),
            QueryPhase::Xwayland(ping, xid) => {
                if !ping.poll() {
                    return false;
                }
                let Some(xid) = *xid else { return true };
                // A click by coordinates that does not settle need not pay for identifying the app.
                let window = self.window.filter(|_| level != Level::Input).and_then(|id| state.window(id).ok());
                let quirks = window.map(|window| window.app_kind().quirks()).unwrap_or_default();
                let (is_queued, event_thread) = (quirks.queues_input_in_wineserver, quirks.event_thread);
                let probe = AppProbe { window: xid, level, is_queued, event_thread };
                self.phase = QueryPhase::X11(CaughtUp::with_app(state, probe));
                self.is_answered(state, level)
            }
            QueryPhase::X11(probe) => probe.poll(state).is_some(),
        }
    }
}

impl Wait for Acknowledgment {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        self.outstanding.retain_mut(|query| {
            let is_answered = query.is_answered(state, self.level);
            if let Some(id) = query.window.filter(|_| is_answered && self.clears_unread && query.is_proof(state)) {
                state.keyboard.unread.clear(id);
            }
            !is_answered
        });
        self.outstanding.is_empty().then_some(Ok(()))
    }

    fn expire(&mut self, state: &mut State, timeout: Duration) -> Result<()> {
        match self.outstanding.first() {
            None => Ok(()),
            Some(Query { window: Some(id), phase: QueryPhase::WaylandApp(_) | QueryPhase::X11(_) }) => {
                let title = state.window(*id).map(|window| window.title).unwrap_or_default();
                Err(Error::Unresponsive(format!(
                    "The app of {id} ({title:?}) has not responded in {timeout:.1?}; it is busy, stopped or hung."
                )))
            }
            Some(_) => Err(xwayland::unresponsive(timeout)),
        }
    }
}
