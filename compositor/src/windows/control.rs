//! What the display's owner does to windows.

use std::time::Duration;

use diorama_geometry::Size;
use wayland_server::Resource;

use super::stack::{Entry, Visibility};
use super::{Backend, ConfiguredState, Windows};
use crate::display::{State, Wait};
use crate::protocols::scale::scale_of;
use crate::xwayland::messages::Command;
use crate::{Error, Rearrangement, Result, Transition, Window, WindowId, X11Mode};

const UNMANAGED: &str =
    "This display does not manage X11 windows: that one is the whole X11 screen. Use the apps' own window manager.";

impl State {
    pub fn focus(&mut self, id: WindowId) -> Result<Window> {
        self.windows.stack.switch_to(id);
        self.refresh();
        self.window(id)
    }

    /// Also returns the windows that their apps now have to redraw.
    pub fn rearrange(&mut self, operation: &Rearrangement) -> Result<(Transition, Vec<Resizing>)> {
        if let Rearrangement::Focus(id) | Rearrangement::Change(id, _) = operation {
            self.window(*id)?;
        }
        if matches!(operation, Rearrangement::Change(id, _) if self.is_unmanaged(*id)) {
            return Err(Error::Fixed(UNMANAGED));
        }
        let shapes = |windows: &Windows| -> Vec<_> {
            let shape =
                |config: ConfiguredState| (config.rect.size(), config.maximized, config.fullscreen, config.minimized);
            windows.toplevels.keys().filter_map(|&id| Some((id, shape(windows.configured_state(id)?)))).collect()
        };
        let former = shapes(&self.windows);
        let transition = self.windows.stack.rearrange(operation);
        let reshaped = shapes(&self.windows)
            .into_iter()
            .filter(|shape @ (_, (.., minimized))| !minimized && !former.contains(shape));
        Ok((transition, reshaped.map(|(id, (size, ..))| Resizing { id, size }).collect()))
    }

    pub fn request_close(&mut self, id: WindowId) -> Result<()> {
        match self.managed_backend(id)? {
            Backend::Wayland(toplevel) => toplevel.send_close(),
            Backend::X11(window) => self.command_x11(Command::Close(window.xid)),
        }
        self.recipients.insert(id);
        Ok(())
    }

    pub fn disconnect(&mut self, id: WindowId) -> Result<()> {
        match self.managed_backend(id)? {
            Backend::Wayland(toplevel) => {
                if let Some(client) = toplevel.wl_surface().client() {
                    self.disconnect_client(client.id());
                }
            }
            Backend::X11(window) => self.command_x11(Command::Disconnect(window.xid)),
        }
        Ok(())
    }

    fn is_unmanaged(&self, id: WindowId) -> bool {
        self.x11_mode() == Some(X11Mode::Unmanaged) && self.windows.is_x11(id)
    }

    fn managed_backend(&self, id: WindowId) -> Result<&Backend> {
        if self.is_unmanaged(id) {
            Err(Error::Fixed(UNMANAGED))
        } else {
            self.windows.backend(id).ok_or(Error::NoWindow(id))
        }
    }
}

/// Waits for a window to be drawn at a new size. Its app may choose another, so that it never is.
pub struct Resizing {
    pub id: WindowId,
    pub size: Size,
}

impl Wait for Resizing {
    type Output = ();

    fn poll(&mut self, state: &mut State) -> Option<Result<()>> {
        let stack = &state.windows.stack;
        let is_drawn = |entry: &&Entry| entry.visibility != Visibility::Minimized || !state.windows.is_x11(entry.id);
        let Some(entry) = stack.get(self.id).filter(is_drawn) else { return Some(Ok(())) };
        // An X11 app that wants another size asks for it, and has done so by now.
        let expected = if state.windows.is_x11(self.id) { stack.rect(entry).size() } else { self.size };
        let stacked = state.stacked_window(entry)?;
        let in_units = |size: Size| scale_of(&stacked.surface).to_units(size.into());
        (in_units(stacked.layer.rect.size()) == in_units(expected)).then_some(Ok(()))
    }

    fn expire(&mut self, _state: &mut State, _timeout: Duration) -> Result<()> {
        Ok(())
    }
}
