//! Waiting for Xwayland and its apps.

use std::time::Duration;

use futures::channel::oneshot;

use super::RunState;
use super::messages::{AppProbe, Command};
use crate::display::{State, Wait};
use crate::input::acknowledgment::Acknowledgment;
use crate::{Error, Result, WindowId};

pub struct Ready;

impl Wait for Ready {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        match state.xwayland.as_ref().map(|xwayland| &xwayland.status) {
            None | Some(RunState::Unstarted(..)) => Some(Ok(())),
            Some(RunState::Running(server, _)) => server.ready.then_some(Ok(())),
            Some(RunState::Lost(reason)) => Some(Err(Error::Start(reason.clone()))),
        }
    }

    fn expire(&mut self, _state: &mut State, timeout: Duration) -> Result<()> {
        Err(unresponsive(timeout))
    }
}

/// Waits until Xwayland has answered a number of pings, each sent after the answer to the one before.
pub struct RoundTrips {
    current: Acknowledgment,
    left: usize,
}

impl RoundTrips {
    pub fn new(state: &State, count: usize) -> Self {
        Self { current: Acknowledgment::of_xwayland(state), left: count }
    }
}

impl Wait for RoundTrips {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        while self.left > 0 {
            self.current.poll(state)?.ok();
            *self = Self::new(state, self.left - 1);
        }
        Some(Ok(()))
    }

    fn expire(&mut self, _state: &mut State, timeout: Duration) -> Result<()> {
        Err(unresponsive(timeout))
    }
}

/// Waits until X11 has executed all commands so far, and we have its events up to that point.
#[derive(Default)]
pub struct CaughtUp {
    /// `None` if there is nothing to wait for.
    answer: Option<oneshot::Receiver<bool>>,
    commands: u64,
    /// Whether the app has proved that it has caught up, and is not only assumed to have.
    pub is_proof: bool,
}

impl CaughtUp {
    pub fn new(state: &mut State) -> Self {
        Self::ask(state, None)
    }

    pub fn with_app(state: &mut State, probe: AppProbe) -> Self {
        Self::ask(state, Some(probe))
    }

    /// Input takes another path than commands, and could overtake them. Costs nothing unless that can happen.
    pub fn before_input(state: &mut State, target: Option<WindowId>) -> Self {
        if Self::is_needed_before_input(state, target) { Self::new(state) } else { Self::default() }
    }

    pub fn is_needed_before_input(state: &mut State, target: Option<WindowId>) -> bool {
        let is_behind = state.x11_server_mut().is_some_and(|server| server.done < server.sent);
        is_behind && target.is_some_and(|id| state.windows.is_x11(id))
    }

    fn ask(state: &mut State, app: Option<AppProbe>) -> Self {
        // An Xwayland that is still starting has no apps, and executes its commands before it accepts any.
        let Some(server) = state.x11_server_mut().filter(|server| server.ready) else { return Self::default() };
        let (waiter, answer) = oneshot::channel();
        let _ = server.commands.send(Command::CatchUp(app, waiter));
        Self { answer: Some(answer), commands: server.sent, is_proof: false }
    }
}

impl Wait for CaughtUp {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        match (self.answer.as_mut().map(oneshot::Receiver::try_recv), state.x11_server_mut()) {
            (Some(Ok(None)), _) => return None,
            (Some(Ok(Some(is_proof))), Some(server)) => {
                (server.done, self.is_proof) = (self.commands.clamp(server.done, server.sent), is_proof);
            }
            // There was nothing to wait for, or Xwayland has died and its windows have closed.
            _ => {}
        }
        Some(Ok(()))
    }

    fn expire(&mut self, _state: &mut State, timeout: Duration) -> Result<()> {
        Err(unresponsive(timeout))
    }
}

pub fn unresponsive(timeout: Duration) -> Error {
    Error::Unresponsive(format!(
        "Xwayland has not responded in {timeout:.1?}; it is stopped, or an X11 app has grabbed it."
    ))
}
