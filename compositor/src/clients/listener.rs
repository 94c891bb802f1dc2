//! The socket on which Wayland apps connect.

use std::io;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use smithay::reexports::calloop::generic::Generic;
use smithay::reexports::calloop::timer::{TimeoutAction, Timer};
use smithay::reexports::calloop::{Interest, Mode, PostAction};
use wayland_server::ListeningSocket;

use super::Role;
use crate::display::{Failure, State};

/// How long the socket is ignored after a failure. It stays readable, so trying again at once would spin.
const PAUSE: Duration = Duration::from_millis(100);

pub fn bind(path: &Path) -> Result<ListeningSocket, Failure> {
    ListeningSocket::bind_absolute(path.to_owned())
        .map_err(|error| format!("the socket {} could not be made ({error})", path.display()).into())
}

impl State {
    pub fn listen(&mut self, socket: ListeningSocket) -> Result<(), Failure> {
        // One client per loop iteration, so that quotas are checked after each.
        let source = Generic::new(socket, Interest::READ, Mode::Level);
        let token = self.event_loop.insert_source(source, |_, socket, state| {
            let Err(error) = state.accept_client(socket) else { return Ok(PostAction::Continue) };
            tracing::debug!(%error, "a Wayland client could not be accepted");
            let resume = state.event_loop.insert_source(Timer::from_duration(PAUSE), |_, (), state| {
                match state.clients.listener.map(|token| state.event_loop.enable(&token)) {
                    Some(Err(_)) => TimeoutAction::ToDuration(PAUSE),
                    _ => TimeoutAction::Drop,
                }
            });
            resume.map(|_| PostAction::Disable).map_err(|error| io::Error::other(error.error))
        })?;
        self.clients.listener = Some(token);
        Ok(())
    }

    /// Creates the relay's sockets first, so that a client waits and is not disconnected when descriptors run out.
    fn accept_client(&mut self, socket: &ListeningSocket) -> io::Result<()> {
        let relay_sockets = UnixStream::pair()?;
        socket.accept()?.map_or(Ok(()), |stream| self.add_client(stream, relay_sockets, Role::App).map(drop))
    }
}
