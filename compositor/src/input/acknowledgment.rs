//! Proof that apps have taken what was sent to them.

use std::rc::Rc;
use std::time::Duration;

use crate::display::{State, Wait};
use crate::protocols::ping::Ping;
use crate::windows::Backend;
use crate::xwayland::messages::Xid;
use crate::xwayland::{self, CaughtUp};
use crate::{Error, Result, WindowId};

/// How sure to be of an X11 app. A Wayland app's pong always settles it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Depth {
    /// It has read its input.
    Input,
    /// It has dealt with this many typed keys, and is ready for more.
    Text(usize),
    /// It has looked up every key, so the keymap may change.
    Keymap,
}

pub struct Receipt {
    depth: Depth,
    outstanding: Vec<Question>,
}

struct Question {
    /// `None` for Xwayland itself.
    window: Option<WindowId>,
    stage: Stage,
}

enum Stage {
    WaylandApp(Ping),
    /// First Xwayland must have read our events. Then the X11 app is asked, if there is one.
    Xwayland(Ping, Option<Xid>),
    X11(CaughtUp),
}

impl Receipt {
    pub fn new(state: &State, windows: impl IntoIterator<Item = WindowId>, depth: Depth) -> Self {
        let ask = |id| {
            let stage = match state.windows.backend(id)? {
                Backend::Wayland(toplevel) => Stage::WaylandApp(Ping::new(Rc::new(toplevel.client()))),
                Backend::X11(window) => Stage::Xwayland(state.xwayland.as_ref()?.ping()?, Some(window.xid)),
            };
            Some(Question { window: Some(id), stage })
        };
        Self { depth, outstanding: windows.into_iter().filter_map(ask).collect() }
    }

    pub fn of_xwayland(state: &State) -> Self {
        let ping = state.xwayland.as_ref().and_then(|xwayland| xwayland.ping());
        let question = ping.map(|ping| Question { window: None, stage: Stage::Xwayland(ping, None) });
        Self { depth: Depth::Input, outstanding: question.into_iter().collect() }
    }
}

impl Question {
    fn is_answered(&mut self, state: &mut State, depth: Depth) -> bool {
        if self.window.is_some_and(|id| state.windows.backend(id).is_none()) {
            return true;
        }
        match &mut self.stage {
            Stage::WaylandApp(ping) => ping.poll(),
            Stage::Xwayland(ping, xid) => {
                if !ping.poll() {
                    return false;
                }
                let Some(xid) = *xid else { return true };
                self.stage = Stage::X11(CaughtUp::with_app(state, xid, depth));
                self.is_answered(state, depth)
            }
            Stage::X11(probe) => probe.poll(state).is_some(),
        }
    }
}

impl Wait for Receipt {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        self.outstanding.retain_mut(|question| !question.is_answered(state, self.depth));
        self.outstanding.is_empty().then_some(Ok(()))
    }

    fn expire(&mut self, state: &mut State, patience: Duration) -> Result<()> {
        // A window that hangs in the background must not keep text from the one in front.
        if self.depth == Depth::Keymap {
            self.outstanding.retain(|question| question.window == state.windows.stack.focus());
        }
        match self.outstanding.first() {
            None => Ok(()),
            Some(Question { window: Some(id), stage: Stage::WaylandApp(_) | Stage::X11(_) }) => {
                let title = state.window(*id).map(|window| window.title).unwrap_or_default();
                Err(Error::Unresponsive(format!(
                    "The app of {id} ({title:?}) has not responded in {patience:.1?}; it is busy, stopped or hung."
                )))
            }
            Some(_) => Err(xwayland::unresponsive(patience)),
        }
    }
}
