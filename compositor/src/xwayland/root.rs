//! The surfaces of Xwayland that are no window: the root, if it is rootful, and otherwise one that only takes keys.

use std::time::Duration;

use smithay::backend::renderer::utils::with_renderer_surface_state;
use smithay::wayland::shell::xdg::ToplevelSurface;
use wayland_server::Resource;
use wayland_server::protocol::wl_surface::WlSurface;

use super::messages::Command;
use super::{CaughtUp, Server};
use crate::display::{State, Wait};
use crate::protocols::ping::Ping;
use crate::protocols::surface::content_area;
use crate::{Result, X11Mode};

/// More than Xwayland has in use at one time.
const MAX_OUTDATED: usize = 8;

impl State {
    pub fn x11_mode(&self) -> Option<X11Mode> {
        self.xwayland.as_ref().map(|xwayland| xwayland.config.mode)
    }

    pub fn is_rootful(&self) -> bool {
        self.x11_mode().is_some_and(X11Mode::is_rootful)
    }

    /// Keeps a new toplevel if it is Xwayland's root, and otherwise gives it back.
    pub fn claim_x11_root(&mut self, toplevel: ToplevelSurface) -> Option<ToplevelSurface> {
        let client = toplevel.wl_surface().client();
        let Some(server) = self.x11_server_mut().filter(|it| Some(&it.client) == client.as_ref()) else {
            return Some(toplevel);
        };
        toplevel.send_configure();
        server.root = Some(toplevel.wl_surface().clone());
        None
    }

    /// The surface in which a rootful Xwayland draws all of its windows.
    pub fn x11_root(&self) -> Option<WlSurface> {
        self.xwayland.as_ref()?.server()?.root.clone().filter(Resource::is_alive)
    }

    /// After a resize, Xwayland 22.1 goes on drawing into each buffer of the former size that we release.
    pub fn withhold_outdated_root(&mut self, committed: &WlSurface) {
        if self.x11_root().as_ref() != Some(committed) || !self.is_root_outdated() {
            return;
        }
        let buffer = with_renderer_surface_state(committed, |state| state.buffer().cloned()).flatten();
        if let Some(server) = self.x11_server_mut() {
            server.outdated.extend(buffer);
            server.outdated.drain(..server.outdated.len().saturating_sub(MAX_OUTDATED));
        }
        self.command_x11(Command::DamageRoot);
    }

    fn is_root_outdated(&self) -> bool {
        let server = self.xwayland.as_ref().and_then(|xwayland| xwayland.server()).filter(|it| it.follows_outputs);
        server
            .and_then(|it| it.root.as_ref())
            .is_some_and(|root| content_area(root).size() != self.windows.stack.screen())
    }

    /// The surface through which X11 gets keys while no window has the focus, for global hotkeys.
    pub fn x11_keyboard_surface(&self) -> Option<WlSurface> {
        self.x11_root().or_else(|| self.x11_surface(self.xwayland.as_ref()?.server()?.keyboard_surface))
    }
}

/// Waits until the root's picture shows the windows where the scene has them. X11 executes our commands a little
/// later, and Xwayland then holds the picture back until its next frame callback.
pub struct RootPainted {
    changes: u64,
    phase: PaintPhase,
}

enum PaintPhase {
    Done,
    Executing(CaughtUp),
    Committing(Ping),
}

impl RootPainted {
    pub fn new(state: &mut State) -> Self {
        match state.x11_server_mut().filter(|server| server.root.is_some() && server.painted < server.changes) {
            Some(&mut Server { changes, .. }) => Self { changes, phase: PaintPhase::Executing(CaughtUp::new(state)) },
            None => Self { changes: 0, phase: PaintPhase::Done },
        }
    }

    fn finish(&self, state: &mut State) -> Result<()> {
        if let Some(server) = state.x11_server_mut() {
            server.painted = self.changes.clamp(server.painted, server.changes);
        }
        Ok(())
    }
}

impl Wait for RootPainted {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        match &mut self.phase {
            PaintPhase::Done => Some(Ok(())),
            PaintPhase::Executing(caught_up) => {
                caught_up.poll(state)?.ok();
                state.end_frame_now();
                self.phase =
                    state.xwayland.as_ref().and_then(|it| it.ping()).map_or(PaintPhase::Done, PaintPhase::Committing);
                self.poll(state)
            }
            PaintPhase::Committing(ping) => (ping.poll() && !state.is_root_outdated()).then(|| self.finish(state)),
        }
    }

    /// A stopped Xwayland must not prevent a capture, nor delay every one.
    fn expire(&mut self, state: &mut State, _timeout: Duration) -> Result<()> {
        self.finish(state)
    }
}
